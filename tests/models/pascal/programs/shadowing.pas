program shadowing;
var x: integer;
procedure show; begin write(x, ' ') end;
procedure outer;
  procedure early; begin show end;
  procedure show; begin write('inner ') end;
  var x: boolean; abs: integer;
begin x := true; abs := 3; early; show; writeln(x, abs) end;
begin x := 1; outer end.
{ prints:
1 inner TRUE3
}
