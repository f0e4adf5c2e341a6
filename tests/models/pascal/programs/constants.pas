program constants;
const n = 4; m = -n; size = 2 * n + 1; yes = not false;
type index = m..n; small = 0..size - 1;
var a: array[index] of small; i: index;
begin
  for i := m to n do a[i] := i + n;
  writeln(a[m], ' ', a[0], ' ', a[n], ' ', size, ' ', yes, ' ', maxint)
end.
{ prints:
0 4 8 9 TRUE 2147483647
}
