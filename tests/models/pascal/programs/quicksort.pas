program sort(input, output);
var a: array[0..8] of integer; k: integer;
procedure quicksort(m, n: integer);
  var i: integer;
  function partition: integer;
    var j, last: integer;
    procedure exchange(var x, y: integer);
      var t: integer;
    begin t := x; x := y; y := t end;
  begin
    last := m;
    for j := m + 1 to n do
      if a[j] < a[m] then begin last := last + 1; exchange(a[last], a[j]) end;
    exchange(a[m], a[last]);
    partition := last
  end;
begin
  if n > m then begin i := partition; quicksort(m, i - 1); quicksort(i + 1, n) end
end;
begin
  for k := 0 to 8 do a[k] := (k * 37 + 11) mod 23;
  quicksort(0, 8);
  for k := 0 to 8 do write(a[k]:3);
  writeln
end.
{ prints:
  2  3  7  8 11 12 16 17 21
}
