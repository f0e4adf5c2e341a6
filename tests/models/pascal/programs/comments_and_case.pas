PROGRAM Shouting; { braces (* and no nesting }
VAR Total: INTEGER; (* stars { and no nesting *)
// a line, with a ' in it
Procedure Add(N: Integer); Begin TOTAL := total + n End;
BEGIN
  total := 0; ADD(2); add(3);;
  WriteLn('(* not a comment *) // nor this ', ToTaL)
END.
{ prints:
(* not a comment *) // nor this 5
}
