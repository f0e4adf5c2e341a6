program sums;
function sum(function f(n: integer): integer; last: integer): integer;
begin if last = 0 then sum := 0 else sum := f(last) + sum(f, last - 1) end;
function powers(exponent: integer): integer;
  function power(n: integer): integer;
    var i, p: integer;
  begin p := 1; for i := 1 to exponent do p := p * n; power := p end;
begin powers := sum(power, 4) end;
begin writeln(powers(1), ' ', powers(2), ' ', powers(3)) end.
{ prints:
10 30 100
}
