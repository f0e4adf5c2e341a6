program reading;
var a, b, c: integer;
function gcd(u, v: integer): integer;
begin if v = 0 then gcd := u else gcd := gcd(v, u mod v) end;
begin read(a); readln(b); readln; readln(c); writeln(gcd(a, b), ' ', c) end.
{ reads:
15
 10 ignored
skipped
-3
}
{ prints:
5 -3
}
