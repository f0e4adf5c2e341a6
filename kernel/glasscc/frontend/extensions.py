"""Keywords of C11 and of gcc that are outside the subset: each is refused by name, and removed."""

from collections.abc import Sequence

from glasscc.diagnostics import Report
from glasscc.frontend.tokens import INVALID, Token, closer_of

_ASSEMBLY = ("asm", "__asm", "__asm__")

# What stands in for each, with any parentheses that follow it, so that the rest still parses.
_STAND_INS = {
    **dict.fromkeys(("_Generic", "_Alignof", "__alignof__", "_Static_assert"), INVALID),
    **dict.fromkeys(_ASSEMBLY, INVALID),
    **dict.fromkeys(("__typeof__", "__typeof", "__int128", "__int64", "__auto_type"), INVALID),
    **dict.fromkeys(("__attribute__", "__attribute", "__declspec", "_Alignas", "_Pragma"), ""),
    **dict.fromkeys(("_Atomic", "_Complex", "_Imaginary", "_Thread_local", "__thread"), ""),
    **dict.fromkeys(("__extension__", "__restrict", "__restrict__", "__inline", "__inline__"), ""),
}


def refuse_extensions(tokens: Sequence[Token], report: Report) -> list[Token]:
    kept = []
    i, asm_is_a_name = 0, False
    while i < len(tokens):
        token = tokens[i]
        i += 1
        if token.text == "asm" and not asm_is_a_name:  # standard C leaves this name to the user
            following = [t.kind for t in tokens[i : i + 2]]
            asm_is_a_name = "VOLATILE" not in following and following != ["LPAREN", "STRING"]
        if token.text not in _STAND_INS or (token.text == "asm" and asm_is_a_name):
            kept.append(token)
            continue
        report.error(f"`{token.text}` is not in this subset", token.span)
        while token.text in _ASSEMBLY and i < len(tokens) and "volatile" in tokens[i].text:
            i += 1
        has_operand = i < len(tokens) and tokens[i].kind == "LPAREN"
        if has_operand and token.text != "__extension__":
            i = closer_of(tokens, i) + 1
        if _STAND_INS[token.text] or (token.text == "_Atomic" and has_operand):
            kept.append(token._replace(kind=INVALID))
    return kept
