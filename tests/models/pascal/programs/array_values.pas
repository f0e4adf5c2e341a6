program copies;
type row = array[1..3] of integer;
var a, b: row; i: integer;
procedure spoil(r: row; var s: row);
begin r[1] := 99; s[2] := r[1] + r[3] end;
begin
  for i := 1 to 3 do a[i] := i;
  b := a; b[3] := 30;
  spoil(a, b);
  for i := 1 to 3 do writeln(a[i]:4, b[i]:4)
end.
{ prints:
   1   1
   2 102
   3  30
}
