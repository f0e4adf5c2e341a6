program closures;
procedure apply(procedure p);
  var x: integer;
begin x := -1; p end;
procedure level(x: integer; procedure earlier);
  procedure show;
  begin writeln(x) end;
begin
  if x < 3 then level(x + 1, show) else begin apply(earlier); apply(show) end
end;
procedure nothing;
begin end;
begin level(1, nothing) end.
{ prints:
2
3
}
