"""The words of C that a small subset of it lacks. MiniDecaf and C-minus are such subsets.

Their lexers know all of C's tokens, so as to refuse each by name. A refused token is dropped,
or gets the kind INVALID, which no grammar reads; `subset_mistakes` takes the parser past it.
"""

import re
from collections.abc import Mapping, Sequence

from glasscc.diagnostics import Diagnostic, Report
from glasscc.frontend.dialects.scanning import COMMENT, STRAY, Lexicon
from glasscc.frontend.lexer import LOOKALIKES
from glasscc.frontend.tokens import INVALID, KEYWORDS, PUNCTUATORS, Token, quoted

Lack = tuple[str, str]  # what the language has none of, and what to do instead

# Without the digraphs, and without `--`, which may be two minus signs.
C_PUNCTUATORS = {
    text: kind
    for text, kind in PUNCTUATORS.items()
    if text not in ("<:", ":>", "<%", "%>", "%:", "%:%:", "#", "##", "--")
}
C_PATTERNS = {
    COMMENT: r"/\*[\s\S]*?\*/",
    "UNCLOSED_COMMENT": r"/\*[\s\S]*",
    "DIRECTIVE": r"\#(?:\\\n|[^\n])*",
    "STRING": r'["“](?:[^"”\\\n]|\\.)*+["”]',
    "CHARACTER": r"'(?:[^'\\\n]|\\.)*+'",
    "NUMBER": r"\.?[0-9](?:[eEpP][+-]|[\w.])*+",
    "ID": r"[\w$]+",
}

_OTHER_TYPES = ("char", "short", "long", "signed", "unsigned", "bool", "_Bool", "double")
_QUALIFIERS = "auto const extern inline register restrict static volatile _Noreturn"
LACKS: dict[str, Lack] = {  # by a token's kind or text
    "DIRECTIVE": ("preprocessor", "remove this line"),
    "CHARACTER": ("character literals", "write the character's code"),
    "++": ("`++`", "write `x = x + 1`"),
    "--": ("`--`", "write `x = x - 1`"),
    **{f"{op}=": (f"`{op}=`", f"write `x = x {op} y`") for op in "+-*/%"},
    **{f"{op}=": (f"`{op}=`", "use `=` and arithmetic") for op in ("&", "|", "^", "<<", ">>")},
    "&": ("`&`", "there are no addresses, and no bitwise and"),
    **{op: (f"`{op}`", "use arithmetic") for op in "|^"},
    "<<": ("`<<`", "multiply by a power of 2"),
    ">>": ("`>>`", "divide by a power of 2"),
    "...": ("variadic functions", "pass an array and its length"),
    **dict.fromkeys(
        ("struct", ".", "->"), ("structs", "keep each field in a variable or an array")
    ),
    "union": ("unions", "use separate variables"),
    "enum": ("enums", "use `int`"),
    "typedef": ("`typedef`", "write the type itself"),
    "sizeof": ("`sizeof`", "write the number"),
    "goto": ("`goto`", "use `if` and `while`"),
    "do": ("`do … while`", "use `while`"),
    **dict.fromkeys(("switch", "case", "default"), ("`switch`", "use `if` and `else if`")),
    **{word: (f"`{word}`", "use `int`") for word in _OTHER_TYPES},
    **{word: (f"`{word}`", "leave it out") for word in _QUALIFIERS.split()},
}
# The second of each pair is a part of the mistake that the first began.
_BEGUN_BY = {":": "?", "case": "switch", "default": "switch", ".": "struct", "->": "struct"}
TYPES = ("INT", "FLOAT", "VOID")
_AFTER_A_NAME = (";", ",", "=", "[", "(", ")")


def lacks(language: str, lack: Lack, token: Token) -> Diagnostic:
    return Diagnostic(f"{language} has no {lack[0]}: {lack[1]}", token.span)


def refuse_foreign(
    tokens: Sequence[Token], lexicon: Lexicon, lacking: Mapping[str, Lack], report: Report
) -> list[Token]:
    """Report each token that is C's alone, or that is no token at all."""
    names = _declared(tokens)
    macros: set[str] = set()
    refused: set[str] = set()
    kept: list[Token] = []
    for token in tokens:
        text = token.text
        lack = lacking.get(token.kind) or (None if text in names else lacking.get(text))
        if lack:
            follows_another = kept and kept[-1].kind == INVALID and kept[-1].text in KEYWORDS
            is_same_type = follows_another and text in KEYWORDS  # as in `unsigned long`
            if not is_same_type and _BEGUN_BY.get(text) not in refused:
                report.add(lacks(lexicon.language, lack, token))
            refused.add(text)
            if token.kind == "DIRECTIVE":
                macros.update(re.findall(r"^#\s*define\s+(\w+)", text))
            elif token.kind != "LINE_COMMENT":
                kept.append(token._replace(kind=INVALID))
        elif token.kind == "UNCLOSED_COMMENT":
            opener = token.span._replace(end=token.span.start + 2)
            help = "end it with `*/`"
            if kept and kept[-1].kind == "SLASH" and not token.follows_space:
                help = f"{lexicon.language} has no `//` comments, so `//*` opens one; {help}"
            report.error("this comment is never closed", opener, help=help)
            kept.append(token._replace(kind=INVALID))
        elif token.kind == STRAY:
            report.add(lexicon.stray(token))
            meant = text.translate(LOOKALIKES)
            kept.append(token._replace(kind=lexicon.punctuators.get(meant, INVALID)))
        elif token.kind == "NUMBER":
            report.add(_bad_number(lexicon.language, token))
            kept.append(token._replace(kind="INTEGER"))
        else:
            kept.append(token._replace(kind=INVALID) if text in macros else token)
    return kept


def _declared(tokens: Sequence[Token]) -> set[str]:
    """A keyword of C alone is an ordinary name here, in a program that declares it as one."""
    return {
        name.text
        for before, name, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if before.kind in TYPES and name.kind == "ID" and after.text in _AFTER_A_NAME
    }


def _bad_number(language: str, token: Token) -> Diagnostic:
    text = token.text.lower()
    if re.fullmatch(r"0x[0-9a-f]{1,16}|0b[01]{1,64}", text):
        base = "hexadecimal" if text[1] == "x" else "binary"
        return lacks(language, (f"{base} numbers", f"write `{int(text, 0)}`"), token)
    if re.fullmatch(r"[0-9]+[ul]+|[0-9]*\.[0-9]*[fl]", text):
        bare = quoted(token._replace(text=text.rstrip("ulf")))
        return lacks(language, ("suffixes on numbers", f"write {bare}"), token)
    if re.fullmatch(r"[0-9.]+e[+-]?[0-9]+[fl]?", text):
        return lacks(language, ("exponents", "write the number out in full"), token)
    help = "a name cannot start with a digit" if text.isalnum() else ""
    return Diagnostic(f"{quoted(token)} is not a number in {language}", token.span, help=help)


def check_integer(token: Token, language: str, greatest: int, report: Report) -> None:
    digits = token.text.lstrip("0") or "0"
    if len(digits) > len(str(greatest)) or int(digits) > greatest:
        message = f"{quoted(token)} is too large: {language} has no literal above {greatest}"
        report.error(message, token.span)
    elif int(digits) >= 2**31:
        message = f"`{digits}` does not fit in an `int`, so it wraps to {int(digits) - 2**32}"
        report.warn(message, token.span)
    elif digits != token.text and len(digits) > 1:
        report.warn(f"{language} has no octal numbers, so {quoted(token)} is {digits}", token.span)
