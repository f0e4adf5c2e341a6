program manOrBoy;
function one: integer; begin one := 1 end;
function minus: integer; begin minus := -1 end;
function zero: integer; begin zero := 0 end;
function a(k: integer; function x1: integer; function x2: integer; function x3: integer;
           function x4: integer; function x5: integer): integer;
  var t: integer;
  function b: integer;
  begin k := k - 1; b := a(k, b, x1, x2, x3, x4) end;
begin
  if k <= 0 then begin t := x4; a := t + x5 end else a := b
end;
begin writeln(a(10, one, minus, minus, one, zero)) end.
{ prints:
-67
}
