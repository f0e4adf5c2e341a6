program hanoi;
procedure move(n: integer; source, target, spare: char);
begin
  if n > 0 then begin
    move(n - 1, source, spare, target);
    write(source, target, ' ');
    move(n - 1, spare, target, source)
  end
end;
begin move(3, 'A', 'C', 'B'); writeln('done') end.
{ prints:
AC AB CB AC BA BC AC done
}
