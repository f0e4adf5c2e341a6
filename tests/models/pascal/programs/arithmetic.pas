program arithmetic;
var a, b: integer;
begin
  for a := -1 to 1 do
    for b := -1 to 1 do
      if b <> 0 then writeln(7 * a div (2 * b):3, 7 * a mod (3 * b):3);
  a := -5;
  writeln(abs(a), ' ', sqr(a), ' ', odd(a), ' ', succ(a), ' ', pred(a), ' ', -a mod 3, ' ', 2 * -a);
  writeln(2 + 3 * 4 - 10 - 1, ' ', 100 div 10 div 5, ' ', -2147483648)
end.
{ prints:
  3 -1
 -3 -1
  0  0
  0  0
 -3  1
  3  1
5 25 TRUE -4 -6 2 10
3 2 -2147483648
}
