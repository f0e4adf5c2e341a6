program booleans;
var p, q: boolean;
function noisy(b: boolean): boolean;
begin write('!'); noisy := b end;
begin
  for p := false to true do
    for q := true downto false do
      writeln(p:6, q:6, p and q:6, p or not q:6, p < q:6, ord(p = q):2);
  if false and noisy(true) then write('no');
  if true or noisy(true) then write('yes');
  if noisy(true) and noisy(false) or noisy(true) then writeln(succ(false))
end.
{ prints:
 FALSE  TRUE FALSE FALSE  TRUE 0
 FALSE FALSE FALSE  TRUE FALSE 1
  TRUE  TRUE  TRUE  TRUE FALSE 1
  TRUE FALSE FALSE  TRUE FALSE 0
yes!!!TRUE
}
