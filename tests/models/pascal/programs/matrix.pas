program matrix;
type row = array[1..3] of integer;
var m: array[1..3] of row; t: array[1..3, 1..3] of integer; i, j: integer;
begin
  for i := 1 to 3 do for j := 1 to 3 do m[i][j] := 10 * i + j;
  m[1] := m[3];
  for i := 1 to 3 do for j := 1 to 3 do t[j, i] := m[i, j];
  for i := 1 to 3 do begin for j := 1 to 3 do write(t[i][j]:3); writeln end
end.
{ prints:
 31 21 31
 32 22 32
 33 23 33
}
