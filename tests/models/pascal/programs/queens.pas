program queens;
const n = 6;
var column: array[1..n] of integer;
procedure place(row: integer);
  var c, r: integer;
  function safe: boolean;
    var r: integer;
  begin
    safe := true;
    for r := 1 to row - 1 do
      if (column[r] = c) or (abs(column[r] - c) = row - r) then safe := false
  end;
begin
  if row > n then begin for r := 1 to n do write(column[r]:2); writeln end
  else for c := 1 to n do if safe then begin column[row] := c; place(row + 1) end
end;
begin place(1) end.
{ prints:
 2 4 6 1 3 5
 3 6 2 5 1 4
 4 1 5 2 6 3
 5 3 1 6 4 2
}
