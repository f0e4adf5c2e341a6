program results;
var left, result: integer;
function countdown: integer;
  var rest: integer;
  procedure answer(n: integer);
  begin countdown := n end;
begin
  left := left - 1;
  if left = 0 then answer(100) else begin rest := countdown; answer(rest + 1) end;
  result := result + 1
end;
begin left := 4; result := 0; writeln(countdown); writeln(result) end.
{ prints:
103
4
}
