program links(input, output);
var g: integer;
procedure outer(n: integer);
  var x: integer;
  procedure show;
  begin writeln(g, ' ', n, ' ', x) end;
  procedure middle(k: integer);
    procedure inner;
    begin x := x + k; g := g + 1; show end;
  begin
    if k > 0 then middle(k - 1);
    inner
  end;
begin
  x := 10 * n;
  if n > 1 then outer(n - 1);
  middle(2)
end;
begin g := 0; outer(2) end.
{ prints:
1 1 10
2 1 11
3 1 13
4 2 20
5 2 21
6 2 23
}
