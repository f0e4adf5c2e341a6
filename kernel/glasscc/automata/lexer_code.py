"""A lexer as a C program: its minimal DFA as a table, and the loop that finds the longest match."""

import re
from string import Template

from glasscc.automata.c_code import (
    ASCII,
    DECODE,
    READ_BYTE,
    braced,
    choice,
    comment,
    indented,
)
from glasscc.automata.characters import visible
from glasscc.automata.lexer import Lexer
from glasscc.automata.lexer_rules import SKIP
from glasscc.automata.machines import DFA

STRING_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", '"': '\\"', "\\": "\\\\"}

PROGRAM = Template("""\
#include <stdio.h>

$tokens

/* The characters in one column are all treated alike. Column 0 is for those in no rule. */
static int column_of(int c) {
$columns
}

/* A row for each state, the start first. -1 means that there is no move. */
$table

/* Find the longest token at the start of text, and set *end to just after it. */
int next_token(const char *text, const char **end) {
    int state = 0;
    int token = NO_TOKEN;
    *end = text;
    while (*text != '\\0') {
$read
        state = next[state][column_of(c)];
        if (state < 0) break;
        if (accepts[state] != NO_TOKEN) {  /* the place to retreat to */
            token = accepts[state];
            *end = text;
        }
    }
    return token;
}

int main(void) {
    const char *text = $text;$hint
    while (*text != '\\0') {
        const char *end;
        int token = next_token(text, &end);
        if (token == NO_TOKEN) {
            printf("error: no token at the start of: %s\\n", text);
            return 1;
        }
        if (token != SKIPPED)
            printf("%s %.*s\\n", names[token], (int)(end - text), text);
        text = end;
    }
    return 0;
}
""")


def scanner_in_c(lexer: Lexer, text: str | None = None) -> str:
    """A whole program, which prints the tokens of `text`."""
    dfa = lexer.minimal_dfa()
    names = dict.fromkeys(rule.name for rule in lexer.rules if rule.name != SKIP)
    # The prefix keeps a token named `int` or `EOF` apart from C's own.
    constants = {"": "NO_TOKEN", SKIP: "SKIPPED"}
    constants |= {name: f"T_{name if name.isascii() else i}" for i, name in enumerate(names)}
    tokens = [
        *braced("enum", [f"{constant}," for constant in constants.values()]),
        *braced("static const char *names[] =", [f"{_string(name)}," for name in constants]),
    ]
    columns = [(symbol, f"return {i};") for i, symbol in enumerate(dfa.symbols, start=1)]
    needs_decoding = any(symbol - ASCII for symbol in dfa.symbols)
    return PROGRAM.substitute(
        tokens="\n".join(tokens),
        columns="\n".join(indented(choice(columns))),
        table="\n".join(_tables(dfa, constants)),
        read="\n".join(indented(indented([READ_BYTE, *DECODE.splitlines() * needs_decoding]))),
        text=_string(text or ""),
        hint="  /* put the text to scan here */" * (text is None),
    )


def _tables(dfa: DFA, constants: dict[str, str]) -> list[str]:
    count, rows = len(dfa.states), []
    width = max(2, len(str(count - 1)))
    for state, row in enumerate(dfa.table):
        entries = (f"{-1 if target is None else target:{width}}" for target in (None, *row))
        remark = comment(f"{state} is {visible(dfa.states[state])}")
        rows.append(f"{{{', '.join(entries)}}},  {remark}")
    verdicts = [f"{constants[dfa.accepting.get(state, '')]}," for state in range(count)]
    return [
        f"static const int next[{count}][{len(dfa.symbols) + 1}] = {{",
        *indented(rows),
        "};",
        *braced(f"static const int accepts[{count}] =", verdicts),
    ]


def _string(text: str) -> str:
    def spelt(character: str) -> str:
        if character.isprintable() or character in STRING_ESCAPES:
            return STRING_ESCAPES.get(character, character)
        return "".join(f"\\{byte:03o}" for byte in character.encode(errors="replace"))

    # `??` could start a trigraph.
    return '"' + re.sub(r"(?<=\?)\?", r"\\?", "".join(map(spelt, text))) + '"'
