"""A DFA as a C function, in the two classic styles: the state as a `switch`, or as a table's row.

Louden, *Compiler Construction*, section 2.3.3.
"""

import re
import sys
import textwrap
from collections import defaultdict
from typing import Literal

from glasscc.automata.characters import EVERYTHING, Characters, visible
from glasscc.automata.machines import DFA

CodeStyle = Literal["switch", "table"]

ASCII = Characters((0, 128))
# Names such as A and q0 can be constants: no keyword or macro, and none of our names, looks so.
CONSTANT = re.compile(r"[A-Z]{1,2}|[A-Za-z]_?[0-9]+")
C_ESCAPES = {"\n": "n", "\t": "t", "\r": "r", "\f": "f", "\v": "v", "\\": "\\", "'": "'"}
READ_BYTE = "int c = (unsigned char)*text++;"
DECODE = """\
if (c >= 0xC0) {  /* UTF-8: the first byte says how many more there are */
    int more = c >= 0xF0 ? 3 : c >= 0xE0 ? 2 : 1;
    c &= 0x3F >> more;
    for (; more > 0 && *text != '\\0'; more--)
        c = (c << 6) | (*text++ & 0x3F);
}"""


def as_c(dfa: DFA, style: CodeStyle = "switch", name: str = "matches") -> str:
    """`int matches(const char *text)`, which returns 1 if `dfa` accepts the whole of `text`."""
    if style not in ("switch", "table"):
        raise ValueError(f"the style is 'switch' or 'table', not {style!r}")
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError(f"{name!r} cannot be the name of a C function")
    if dfa.edges:
        body = _Writer(dfa).switch() if style == "switch" else _Writer(dfa).table()
    elif dfa.start in dfa.accepting:
        body = ["return *text == '\\0';  /* there are no moves */"]
    else:
        body = ["(void)text;", "return 0;  /* there is no way to an accepting state */"]
    heading = "/* Return 1 if the DFA accepts the whole of text, and 0 if not. */"
    return "\n".join([heading, f"int {name}(const char *text) {{", *indented(body), "}", ""])


class _Writer:
    def __init__(self, dfa: DFA) -> None:
        self.dfa = dfa
        self.has_enum = all(CONSTANT.fullmatch(state) for state in dfa.states)
        self.names = dfa.states if self.has_enum else tuple(map(str, range(len(dfa.states))))
        self.dead = "DEAD" if self.has_enum else "-1"

    def switch(self) -> list[str]:
        moves = defaultdict(list)
        for source, label, target in self.dfa.edges:
            assert label is not None
            moves[source].append((label, f"state = {self.names[target]};"))
        cases = []
        for state, name in enumerate(self.names):
            action = [*choice(moves[state]), "break;"] if moves[state] else ["return 0;"]
            cases += [f"case {name}:{self.remark(state)}", *indented(action)]
        tests = [f"state == {self.names[state]}" for state in sorted(self.dfa.accepting)]
        if len(tests) <= 4:
            verdict = [f"return {' || '.join(tests) or 0};"]
        else:
            finals = [f"case {self.names[state]}:" for state in sorted(self.dfa.accepting)]
            verdict = ["switch (state) {", *_filled(finals), "    return 1;", "}", "return 0;"]
        return [*self.enum([]), *self.loop(["switch (state) {", *cases, "}"]), *verdict]

    def table(self) -> list[str]:
        dfa = self.dfa
        width = max(map(len, (*self.names, *[self.dead] * any(None in r for r in dfa.table))))
        rows = []
        for state, row in enumerate(dfa.table):
            entries = (self.dead if target is None else self.names[target] for target in row)
            cells = ", ".join(entry.rjust(width) for entry in entries)
            rows.append(f"{{{cells}}},  {comment(visible(dfa.states[state]))}")
        verdicts = [f"{int(state in dfa.accepting)}," for state in range(len(dfa.states))]
        columns = [(symbol, f"column = {index};") for index, symbol in enumerate(dfa.symbols)]
        step = ["state = next[state][column];", f"if (state == {self.dead}) return 0;"]
        return [
            *self.enum(["DEAD = -1"]),
            comment(f"Columns: {'  '.join(map(str, dfa.symbols))}"),
            f"static const int next[{len(dfa.states)}][{len(dfa.symbols)}] = {{",
            *indented(rows),
            "};",
            *braced(f"static const int accepting[{len(dfa.states)}] =", verdicts),
            *self.loop(["int column;", *choice(columns), *step]),
            "return accepting[state];",
        ]

    @property
    def needs_decoding(self) -> bool:
        """If every symbol is ASCII, any byte of another character rejects, as it should."""
        return any(symbol - ASCII for symbol in self.dfa.symbols)

    def loop(self, step: list[str]) -> list[str]:
        read = [READ_BYTE, *DECODE.splitlines() * self.needs_decoding]
        start = f"int state = {self.names[self.dfa.start]};{self.remark(self.dfa.start)}"
        return [start, "while (*text != '\\0') {", *indented([*read, *step]), "}"]

    def enum(self, first: list[str]) -> list[str]:
        constants = [f"{name}," for name in (*first, *self.names)]
        return braced("enum", constants) if self.has_enum else []

    def remark(self, state: int) -> str:
        name = self.dfa.states[state]
        return "" if name == self.names[state] else f"  {comment(visible(name))}"


def choice(branches: list[tuple[Characters, str]]) -> list[str]:
    """An `if` chain. If the labels leave no character out, the widest needs no test."""
    otherwise = "return 0;"
    if Characters.union(label for label, _ in branches) == EVERYTHING:
        *branches, (_, otherwise) = sorted(branches, key=lambda branch: len(branch[0]))
    tests = [f"if ({_condition(label)}) {action}" for label, action in branches]
    first, *others = *tests, otherwise
    return [first, *(f"else {line}" for line in others)]


def _condition(label: Characters) -> str:
    is_negated = len(label) > sys.maxunicode // 2
    equal, above, below, within, between = (
        ("!=", "<", ">", "||", "&&") if is_negated else ("==", ">=", "<=", "&&", "||")
    )
    tests = []
    for start, stop in (~label if is_negated else label).ranges:
        if stop - start <= 2:
            tests += [f"c {equal} {_literal(code)}" for code in range(start, stop)]
        else:
            tests.append(f"(c {above} {_literal(start)} {within} c {below} {_literal(stop - 1)})")
    return f" {between} ".join(tests) if tests[1:] else tests[0].removeprefix("(").removesuffix(")")


def _literal(code: int) -> str:
    character = chr(code)
    if character in C_ESCAPES:
        return f"'\\{C_ESCAPES[character]}'"
    if not character.isprintable():
        return f"0x{code:02X}"
    return f"'{character}'" if character.isascii() else f"0x{code:X} {comment(character)}"


def comment(text: str) -> str:
    """Keep the text from ending the comment, opening another, or making a trigraph."""
    return f"/* {re.sub(r'(?<=[*])(?=/)|(?<=/)(?=[*])|(?<=[?])(?=[?])', ' ', text)} */"


def braced(head: str, items: list[str]) -> list[str]:
    line = f"{head} {{ {' '.join(items).removesuffix(',')} }};"
    return [line] if len(line) <= 80 else [f"{head} {{", *indented(_filled(items)), "};"]


def _filled(items: list[str]) -> list[str]:
    return textwrap.wrap(" ".join(items), 76)


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]
