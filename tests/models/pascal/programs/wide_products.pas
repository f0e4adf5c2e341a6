program products;
var seed, i: integer;
begin
  seed := 1;
  for i := 1 to 4 do begin seed := seed * 48271 mod maxint; writeln(seed:12, seed:1, seed:-4) end;
  writeln(seed + maxint)
end.
{ prints:
       482714827148271
   182605794182605794182605794
  129139488612913948861291394886
  191472063719147206371914720637
4062204284
}
