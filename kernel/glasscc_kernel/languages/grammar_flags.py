"""The flags of `%%grammar`, which take each name as any of the books spells it."""

import re
import unicodedata

from glasscc_kernel.flags import Refusal, Unknown
from glasscc_kernel.language import Flag

# Each name, and its other spellings once only letters and digits are left.
METHODS = {
    "ll1": "ll predictive topdown",
    "lr0": "",
    "slr": "slr1",
    "lalr": "lalr1 yacc bison",
    "lr1": "lr clr clr1 canonical canonicallr canonicallr1",
}
TRANSFORMATIONS = {
    "left-recursion": "leftrecursion leftrecursive leftrec recursion",
    "left-factor": "leftfactor leftfactoring leftfactored leftfactorisation leftfactorization "
    "factor factoring",
    "useless": "",
    "epsilon": "eps ε λ lambda empty null nullable",
    "unit": "units chain",
}
_FILLER = r"^(remove|removing|eliminate|without|no(?!n))|(rule|production|symbol|removal)s?$"


def _meaning(text: str, spellings: dict[str, str]) -> str | None:
    word = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).lower())
    word = re.sub(_FILLER, "", word)
    return next(
        (name for name, others in spellings.items() if word in (name, *others.split())), None
    )


def _method(text: str) -> str:
    return _meaning(text, METHODS) or text


def _transformations(text: str) -> tuple[str, ...]:
    names = []
    for part in filter(str.strip, re.split("[,，、;]", text)):
        # Blanks may be inside a name, as in `left recursion`, or between two.
        for word in [part] if _meaning(part, TRANSFORMATIONS) else part.split():
            if not (name := _meaning(word, TRANSFORMATIONS)):
                raise Unknown(word, f"there is no transformation `{word}`", TRANSFORMATIONS)
            names.append(name)
    if not names:
        raise Refusal("`--transform` needs a name, such as `left-recursion`")
    return tuple(names)


def _state(text: str) -> int:
    if not (number := re.fullmatch(r"[Ii]?_?(\d{1,18})", unicodedata.normalize("NFKC", text))):
        raise Refusal(f"`--state` needs the number of a state, such as 4, not `{text}`")
    return int(number[1])


def _end(text: str) -> str:
    if len(text.split()) != 1:
        raise Refusal("`--end` needs one symbol, such as `#`")
    return text.strip()


METHOD = Flag(
    "--method",
    "NAME",
    "The parser to use: `ll1`, `lr0`, `slr`, `lalr` or `lr1`.",
    _method,
    "",
    choices=tuple(METHODS),
)
TRANSFORM: Flag[tuple[str, ...]] = Flag(
    "--transform",
    "A,B",
    "Rewrite the grammar first: " + ", ".join(f"`{name}`" for name in TRANSFORMATIONS) + ".",
    _transformations,
    (),
)
RECOVER = Flag("--recover", "", "Let the parse go on after a syntax error.", lambda _: True, False)
EBNF = Flag("--ebnf", "", "Read `{ } [ ] ( ) * + ?` as EBNF's operators.", lambda _: True, False)
END = Flag("--end", "SYMBOL", "The end marker, in place of `$`.", _end, "$")
STATE: Flag[int | None] = Flag(
    "--state", "N", "Draw only the neighbourhood of this LR state.", _state, None
)
