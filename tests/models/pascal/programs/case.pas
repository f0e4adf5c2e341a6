program cases;
const top = 9;
var i: integer;
begin
  for i := -1 to 10 do
    case i of
      -1: write('minus ');
      0, 2, 4: write('even ');
      5..7: begin write('mid'); write(' ') end;
      top: ;
    else write('other'); write(' ')
    end;
  case i > 100 of true: write('never') end;
  case 'b' of 'a': writeln(1); 'b'..'z': writeln(2); end
end.
{ prints:
minus even other even other even mid mid mid other other 2
}
