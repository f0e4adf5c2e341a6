"""The tokens of C--, under the course's names, and its lexical errors (type A)."""

import re
from dataclasses import replace

from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.frontend.dialects.scanning import COMMENT, STRAY, Lexicon
from glasscc.frontend.lexer import LOOKALIKES
from glasscc.frontend.recovery import MOST_ERRORS
from glasscc.frontend.tokens import Token, quoted
from glasscc.source import Source

KEYWORDS = {
    "int": "TYPE", "float": "TYPE",
    "struct": "STRUCT", "return": "RETURN", "if": "IF", "else": "ELSE", "while": "WHILE",
}  # fmt: skip
PUNCTUATORS = {
    ";": "SEMI", ",": "COMMA", "=": "ASSIGNOP", ".": "DOT",
    "+": "PLUS", "-": "MINUS", "*": "STAR", "/": "DIV", "!": "NOT", "&&": "AND", "||": "OR",
    "(": "LP", ")": "RP", "[": "LB", "]": "RB", "{": "LC", "}": "RC",
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), "RELOP"),
}  # fmt: skip
_MANTISSA = r"(?: [0-9]+\.[0-9]* | \.[0-9]+ )"
_PATTERNS = {
    COMMENT: r"//[^\n]* | /\*[\s\S]*?\*/",
    "UNCLOSED_COMMENT": r"/\*[\s\S]*",  # the course counts it as a syntax error
    "BARE_EXPONENT": _MANTISSA + r"[eE] (?![+-]?[0-9]) [+-]?",
    "FLOAT": _MANTISSA + r"[eE][+-]?[0-9]+ | [0-9]+\.[0-9]+",
    "INT": r"0[xX][0-9A-Za-z_]* | [0-9]+",  # wider than the course's, to take a bad number whole
    "ID": r"[A-Za-z_][A-Za-z0-9_]*",
    "DIRECTIVE": r"\#[ \t]*(?:include|define|undef|pragma|ifn?def|endif)\b [^\n]*",
    "STRING": r'"[^"\n]*"',
    "CHARACTER": r"'\\?[^\n]'",
}
LEXICON = Lexicon("C--", _PATTERNS, KEYWORDS, PUNCTUATORS)

_ONLY_IN_C = {
    "DIRECTIVE": "C-- has no preprocessor: leave this line out; `read` and `write` are built in",
    "STRING": "C-- has no strings: `write` prints one `int`",
    "CHARACTER": "C-- has no characters: write the character's code as an `int`",
    "%": "C-- has no `%`: write `a - a / b * b` for the remainder",
    "&": "C-- has no `&`, for bits or for addresses: the logical operator is `&&`",
    "|": "C-- has no `|`: the logical operator is `||`",
    "^": "C-- has no `^`, nor any other operator on bits",
    "~": "C-- has no `~`: `-x - 1` has the same value as C's `~x`",
    "?": "C-- has no `?:` operator: write it with `if` and `else`",
    ":": "C-- has no `:`, as it has no labels, `case` or `?:`",
}
# What the parser reads in place of a token that has been reported.
_STAND_INS = {"BARE_EXPONENT": "FLOAT", "STRING": "INT", "CHARACTER": "INT"}


def tokenize(source: Source, report: Report) -> list[Token]:
    tokens, last_line, errors = [], 0, 0
    for token in LEXICON.scan(source):
        if mistake := _mistake(token):
            if mistake.line != last_line:  # the course wants one report for a line
                last_line, errors = mistake.line, errors + 1
                if errors > MOST_ERRORS:
                    message = f"reading stops here, at the limit of {MOST_ERRORS} errors"
                    limit = Diagnostic(message, token.span, course_code="A")
                    raise CompileError(*report.diagnostics, limit)
                report.add(replace(mistake, course_code="A"))
            meant = PUNCTUATORS.get(token.text.translate(LOOKALIKES), token.kind)
            token = token._replace(kind=_STAND_INS.get(token.kind, meant))
        if token.kind != "DIRECTIVE":
            tokens.append(token)
    return tokens


def integer_value(text: str) -> int:
    return int(text, 16 if text[:2] in ("0x", "0X") else 8 if text[0] == "0" else 10)


def _mistake(token: Token) -> Diagnostic | None:
    if message := _ONLY_IN_C.get(token.text if token.kind == STRAY else token.kind):
        return Diagnostic(message, token.span)
    if token.kind == STRAY:
        return LEXICON.stray(token)
    if token.kind == "BARE_EXPONENT":
        return Diagnostic(f"the exponent of {quoted(token)} has no digits", token.span)
    if token.kind == "INT" and (fault := _fault_of_integer(token.text)):
        return Diagnostic(f"{quoted(token)} {fault}", token.span)
    return None


def _fault_of_integer(text: str) -> str | None:
    if text[:2] in ("0x", "0X"):
        if not re.fullmatch("[0-9a-fA-F]+", text[2:]):
            return "is not a hexadecimal number, which has the digits 0 to 9 and a to f after `0x`"
    elif text[0] == "0" and ("8" in text or "9" in text):
        return "starts with 0, so it is octal, which has no digit 8 or 9"
    if (text[0] != "0" and len(text) > 10) or integer_value(text) >= 1 << 32:
        return "does not fit in 32 bits"
    return None
