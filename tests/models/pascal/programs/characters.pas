program characters;
const greeting = 'it''s'; star = '*';
var c: char; count: array['a'..'e'] of integer;
begin
  for c := 'a' to 'e' do count[c] := ord(c) - ord('a');
  for c := 'e' downto 'a' do write(c, count[c]:2, star:2);
  writeln;
  writeln(greeting, greeting:6, greeting:2, '':3, '''', chr(65), succ('a'), pred('Z'), 'a' < 'B')
end.
{ prints:
e 4 *d 3 *c 2 *b 1 *a 0 *
it's  it'sit's   'AbYFALSE
}
