program parity;
function isOdd(n: integer): boolean; forward;
function isEven(n: integer): boolean;
begin if n = 0 then isEven := true else isEven := isOdd(n - 1) end;
procedure report(n: integer); forward;
function isOdd;
begin if n = 0 then isOdd := false else isOdd := isEven(n - 1) end;
procedure report(n: integer);
begin writeln(n, ' ', isEven(n)) end;
begin report(10); report(7) end.
{ prints:
10 TRUE
7 FALSE
}
