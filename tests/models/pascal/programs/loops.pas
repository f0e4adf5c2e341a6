program loops;
var i, n: integer;
begin
  n := 3;
  for i := 1 to n do begin n := n + 1; write(i) end;
  for i := 2 to 1 do write('never');
  for i := 3 downto 1 do write(i);
  for i := maxint - 1 to maxint do write('.');
  repeat n := n - 4; write(n:3) until n < 0;
  while n < 2 do n := n + 3;
  if n > 0 then if n > 100 then write('big') else write(' dangling');
  writeln(n:2)
end.
{ prints:
123321..  2 -2 dangling 4
}
