program aliases;
var i: integer; a: array[1..2] of integer;
procedure twice(var x, y: integer);
begin x := x + 1; y := y * 10; write(i, ' ') end;
procedure relay(var z: integer);
begin i := 2; twice(z, z) end;
begin
  i := 1; twice(i, i);
  i := 1; a[1] := 5; a[2] := 7; relay(a[i]);
  writeln(a[1], ' ', a[2])
end.
{ prints:
20 2 60 7
}
