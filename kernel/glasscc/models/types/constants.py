"""Constants: the bounds of subranges, the sizes of arrays and the labels of variants."""

from glasscc.models.types.graph import Constant
from glasscc.models.types.scope import Scope
from glasscc.models.types.tokens import Cursor, refuse

MOST_DIGITS = 20


def bound(text: Cursor, scope: Scope) -> tuple[Constant, str]:
    """An ordinal constant, and how to show it."""
    first, value = text.peek(), ordinal(text, scope)
    shown = {"integer": str(value.ordinal)}.get(value.host, first.span.text)
    return value, f"'{chr(value.ordinal)}'" if value.host == "char" else shown


def ordinal(text: Cursor, scope: Scope) -> Constant:
    first, value = text.peek(), constant(text, scope)
    if value is None:
        span = text.since(first)
        refuse(f"`{span.text}` is not an integer, a character or in an enumeration", span)
    return value


def constant(text: Cursor, scope: Scope) -> Constant | None:
    """None for a real or a string, which no type can use. Integers may be added: `n - 1`."""
    first, value = text.peek(), signed(text, scope)
    while text.peek().word in ("+", "-"):
        term = signed(text, scope)
        if not (value and term and value.host == "integer"):
            refuse("only integers can be added and subtracted", text.since(first))
        value = Constant("integer", value.ordinal + term.ordinal)
        if abs(value.ordinal) >= 10**MOST_DIGITS:
            refuse(f"a number is limited to {MOST_DIGITS} digits", text.since(first))
    return value


def signed(text: Cursor, scope: Scope) -> Constant | None:
    sign = text.take().word if text.peek().word in ("+", "-") else ""
    token = text.peek()
    if token.kind == "number":
        if len(token.word) > MOST_DIGITS:
            refuse(f"a number is limited to {MOST_DIGITS} digits", token.span)
        value: Constant | None = Constant("integer", int(token.word))
    elif token.kind in ("real", "quoted"):
        letters = token.span.text[1:-1].replace("''", "'")
        is_character = token.kind == "quoted" and len(letters) == 1
        value = Constant("char", ord(letters)) if is_character else None
    elif token.is_name:
        value = scope.constant(token)
    else:
        text.expected("a constant")
    text.take()
    if sign and value and value.host != "integer":
        refuse(f"`{token.span.text}` is not a number, so it can have no sign", token.span)
    return value._replace(ordinal=-value.ordinal) if value and sign == "-" else value
