"""The words of extended C0, and what to say of the words of C that it lacks."""

import math
import re
import unicodedata
from collections.abc import Sequence

from glasscc.arithmetic import Scalar, to_single
from glasscc.diagnostics import Diagnostic, Report
from glasscc.frontend import tokens as c
from glasscc.frontend.dialects.scanning import STRAY, Lexicon
from glasscc.frontend.lexer import LOOKALIKES
from glasscc.frontend.tokens import INVALID, Token, quoted
from glasscc.source import Source, Span

_KEYWORDS = """
    case char const default do else float for if int main printf return scanf switch void while
"""
KEYWORDS = {word: word.upper() for word in _KEYWORDS.split()}
PUNCTUATORS = {text: c.PUNCTUATORS[text] for text in (*"()[]{};,:+-*/<>=", "<=", ">=", "==", "!=")}

LEXICON = Lexicon(
    "C0",
    {
        # No C0 program holds what the first five match. We match it to refuse it by name.
        "C_COMMENT": r"//[^\n]* | /\* [\s\S]*? (?:\*/|\Z)",
        "DIRECTIVE": r"\# (?:\\\n|[^\n])*+",
        "C_OPERATOR": r"(?:<<|>>|[-+*/%&|^])= | && | \|\| | << | >> | -> | !(?!=) | [%&|^~?]",
        "MEMBER": r"\. (?=[A-Za-z_])",
        "CURLY": r"""[“”＂] [^"“”＂\n]*+ ["“”＂] | [‘’＇] [^\n] ['‘’＇]""",
        "STRING": r'" [^"\n]*+ "',
        "CHARACTER": r"' (?:\\'(?=')|[^'\n])*+ '",
        "UNCLOSED": r"""["'] [^\n]*""",
        "NUMBER": r"\.?[0-9] (?:[eE][+-][0-9]|[0-9A-Za-z_.])*+",
        "ID": r"[A-Za-z_][A-Za-z0-9_]*",
    },
    KEYWORDS,
    PUNCTUATORS,
    ignores_case=True,
)

_INSTEAD_OF = {
    "&&": "put one `if` inside another",
    "||": "test each condition with an `if` of its own",
    "!": "for `!x` write `x == 0`, or turn the comparison round",
    "%": "for `a % b` write `a - a / b * b`",
    "?": "choose the value with `if` and `else`",
    "<<": "multiply by a power of two",
    ">>": "divide by a power of two",
    ".": "it has no structs; use separate variables",
    "->": "it has no structs or pointers; use separate variables",
    "&": "it has no addresses or operators on bits; use variables and arithmetic",
}
_ENDS_OPERAND = {"ID", "NUMBER", "CHARACTER", "RPAREN", "RBRACKET"}
_LARGEST_INT = Scalar.I32.greatest


def tokenize(source: Source, report: Report) -> Sequence[Token]:
    """A faulty token is reported, and left as what was meant or else as INVALID."""
    found, tokens = LEXICON.scan(source), []
    said = set[tuple[int, str]]()  # `a && b && c` is one mistake
    in_scanf = False
    for index, token in enumerate(found):
        in_scanf = token.kind == "SCANF" or (in_scanf and token.kind != "SEMICOLON")
        kind, fault = token.kind, None
        match kind:
            case "C_COMMENT":
                fault = Diagnostic("C0 has no comments", token.span, help="delete this one")
            case "DIRECTIVE":
                fault = _directive(token)
            case "C_OPERATOR" | "MEMBER":
                kind, fault = INVALID, _operator(token, in_scanf)
            case "CURLY":
                kind = "STRING" if token.text[0] in "“”＂" else "CHARACTER"
                message = f"{quoted(token)} has curly or full-width quotes"
                fault = Diagnostic(message, token.span, help="C0 needs straight ones")
            case "UNCLOSED":
                kind, fault = INVALID, _unclosed(token)
            case "STRING":
                fault = _string(token)
            case "CHARACTER":
                fault = _character(token)
            case "NUMBER":
                kind = "FLOATING" if "." in token.text else "INTEGER"
                fault = _number(token, _is_negative(found, index))
            case _ if kind == STRAY:
                kind = PUNCTUATORS.get(token.text.translate(LOOKALIKES), INVALID)
                fault = LEXICON.stray(token)
        if fault:
            mistake = (fault.line, STRAY if token.kind == STRAY else fault.message)
            if mistake not in said:
                said.add(mistake)
                report.add(fault)
        if kind not in ("C_COMMENT", "DIRECTIVE"):
            tokens.append(token._replace(kind=kind))
    return tokens


def _directive(token: Token) -> Diagnostic:
    help = "delete this line; `printf` and `scanf` are part of the language"
    if "define" in token.text:
        help = "give a value a name with `const`, as in `const int size = 10;`"
    return Diagnostic("C0 has no preprocessor", token.span, help=help)


def _operator(token: Token, in_scanf: bool) -> Diagnostic:
    operator = token.text
    if operator == "&" and in_scanf:
        message = "C0's `scanf` takes no `&` and no format"
        return Diagnostic(message, token.span, help="name the variables alone: `scanf(a, b);`")
    help = _INSTEAD_OF.get(operator.rstrip("="), "it has no operators on bits; use arithmetic")
    if operator in ("+=", "-=", "*=", "/="):
        help = f"for `x {operator} y` write `x = x {operator[0]} (y)`"
    return Diagnostic(f"C0 has no `{operator}`", token.span, help=help)


def _unclosed(token: Token) -> Diagnostic:
    quote = token.text[0]
    is_escaped = '\\"' in token.span.source.line_text(token.span.line)
    help = 'C0 has no escapes, so `\\"` ends a string' if is_escaped else "close it on this line"
    return Diagnostic(f"this `{quote}` is never closed", token.span, help=help)


def _string(token: Token) -> Diagnostic | None:
    if not (odd := re.search(r"[^ -~]", token.text)):
        return None
    start = token.span.start + odd.start()
    return Diagnostic(
        f"a C0 string cannot hold U+{ord(odd[0]):04X}",
        Span(token.span.source, start, start + 1),
        unicodedata.name(odd[0], "a tab or another control character").lower(),
        help="use only printable ASCII characters and plain spaces",
    )


def _character(token: Token) -> Diagnostic | None:
    if re.fullmatch(r"'[A-Za-z0-9_+*/-]'", token.text):
        return None
    help = "single quotes hold one letter, digit, `_`, `+`, `-`, `*` or `/`"
    if "\\" in token.text:
        return Diagnostic(f"C0 has no escapes such as {quoted(token)}", token.span, help=help)
    return Diagnostic(f"C0 has no character constant {quoted(token)}", token.span, help=help)


def _is_negative(tokens: Sequence[Token], index: int) -> bool:
    """Whether a number follows a `-` that is a sign, and not a subtraction."""
    before = [token.kind for token in tokens[max(0, index - 2) : index]]
    return before[-1:] == ["MINUS"] and before[0] not in _ENDS_OPERAND


def _number(token: Token, is_negative: bool) -> Diagnostic | None:
    if not re.fullmatch(r"[0-9]+(\.[0-9]*)?", token.text):
        help = "write decimal digits, as in `31` or `0.5`, with no prefix, exponent or suffix"
        return Diagnostic(f"C0 has no numbers like {quoted(token)}", token.span, help=help)
    if "." in token.text:
        if math.isinf(to_single(float(token.text))):
            return Diagnostic(f"{quoted(token)} is too large for a `float`", token.span)
    elif float(token.text) > _LARGEST_INT + is_negative:
        help = f"an `int` lies between {-_LARGEST_INT - 1} and {_LARGEST_INT}"
        return Diagnostic(f"{quoted(token)} is too large for an `int`", token.span, help=help)
    return None
