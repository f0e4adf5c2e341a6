"""Read the operands on a line: registers, addresses, strings and constant expressions."""

import re
from collections.abc import Mapping

from glasscc import limits
from glasscc.arithmetic import divide, wrap
from glasscc.diagnostics import nearest
from glasscc.machine.forms import Operand
from glasscc.machine.registers import FLOAT_NUMBERS, NAMES, NUMBERS
from glasscc.machine.tokens import Gap, Mistake, Token, span_of
from glasscc.source import Span

REGISTERS = {
    **{name: Operand("register", number) for name, number in NUMBERS.items()},
    **{name: Operand("float register", number) for name, number in FLOAT_NUMBERS.items()},
}

# SPIM 8 leaves any other backslash as it stands. In MARS, `\0` is a zero whatever follows.
_ESCAPES = {
    "spim": re.compile(rb'\\([0-3][0-7][0-7]|X[0-9a-fA-F]{2}|[nt"0])'),
    "mars": re.compile(rb"\\(.)", re.DOTALL),
}
_ESCAPED = {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"b": b"\b", b"f": b"\f", b"0": b"\0"}


class OperandReader:
    def __init__(self, tokens: list[Token], constants: Mapping[str, int], flavor: str) -> None:
        self.tokens = tokens
        self.constants = constants
        self.flavor = flavor
        self.position = 0
        self.depth = 0
        self.labels: list[Token] = []  # those that the operands mention
        self.odd_strings: list[Span] = []  # those with a backslash that is not an escape

    def peek(self, ahead: int = 0) -> str:
        index = self.position + ahead
        return self.tokens[index].text if index < len(self.tokens) else ""

    def take(self, wanted: str = "an operand") -> Token:
        if self.position == len(self.tokens):
            last = self.tokens[-1]
            raise Mistake(f"expected {wanted} after `{last.text}`", last.span)
        self.position += 1
        return self.tokens[self.position - 1]

    def span_from(self, start: int) -> Span:
        return span_of(self.tokens[start : self.position])

    def all(self) -> tuple[list[Operand], list[Span]]:
        """An instruction's operands, and the place of each."""
        operands: list[Operand] = []
        spans: list[Span] = []
        while self.position < len(self.tokens):
            start, token = self.position, self.tokens[self.position]
            if register := REGISTERS.get(token.text.lower()):
                self.position += 1
                operands.append(register)
                spans.append(token.span)
                continue
            found = [Operand("integer", 0) if self.at_base() else self.value(in_list=False)]
            if self.peek() == "(" and found[0].kind == "integer":
                found.append(self.base())
            operands += found
            spans += [self.span_from(start)] * len(found)
        return operands, spans

    def at_base(self) -> bool:
        return self.peek() == "(" and self.peek(1).startswith("$")

    def base(self) -> Operand:
        self.take()
        name = self.take("a register")
        register = REGISTERS.get(name.text.lower())
        if register is None or register.kind != "register":
            message = f"an address needs a register in its brackets, and `{name.text}` is not one"
            raise Mistake(message, name.span, help=register_hint(name.text))
        self.close()
        return Operand("base", register.number)

    def close(self) -> None:
        if (token := self.take("`)`")).text != ")":
            raise Mistake(f"expected `)`, but found `{token.text}`", token.span)

    def value(self, in_list: bool = True) -> Operand:
        """A string, a real, or an integer that is kept as the 32 bits that it would have."""
        start = self.position
        value = self.sum(in_list)
        if value.kind != "integer":
            return value
        if not -(1 << 31) <= value.number < 1 << 32:
            raise _too_big(self.span_from(start))
        return Operand("integer", wrap(value.number), value.label)

    def real(self) -> Operand:
        """A value in a list of reals, where an integer may be large and two words are numbers."""
        sign = self.peek() if self.peek() in ("+", "-") else ""
        if (word := self.peek(len(sign))) in ("Infinity", "NaN"):
            self.position += len(sign) + 1
            return Operand("real", real=float(sign + word))
        return self.sum(in_list=True)

    def sum(self, in_list: bool = False) -> Operand:
        start = self.position
        left = self.product()
        while self.peek() in ("+", "-") and self.is_infix(bool(left.label) and not in_list):
            sign = 1 if self.take().text == "+" else -1
            right = self.product()
            is_integral = left.kind == right.kind == "integer"
            if not is_integral or (right.label and (left.label or sign < 0)):
                raise self.not_constant(start)
            left = Operand("integer", left.number + sign * right.number, left.label or right.label)
        return left

    def is_infix(self, follows_label: bool) -> bool:
        """`1-2` and `1 - 2` subtract, but `1 -2` and `1, -2` are lists."""
        sign, *following = self.tokens[self.position : self.position + 2]
        if sign.gap is Gap.SPACE and following:
            return follows_label or following[0].gap is not Gap.NONE
        return sign.gap is not Gap.COMMA

    def product(self) -> Operand:
        start = self.position
        left = self.factor()
        while self.peek() in ("*", "/"):
            multiplies = self.take().text == "*"
            right = self.factor()
            if not left.kind == right.kind == "integer" or left.label or right.label:
                raise self.not_constant(start)
            if not multiplies and right.number == 0:
                raise Mistake("division by zero", self.span_from(start))
            number = left.number * right.number if multiplies else divide(left.number, right.number)
            if abs(number) >> 64:
                raise _too_big(self.span_from(start))
            left = Operand("integer", number)
        return left

    def factor(self) -> Operand:
        start, token = self.position, self.take()
        match token.kind:
            case "integer":
                return Operand("integer", self.integer(token))
            case "real":
                return Operand("real", real=float(token.text.rstrip("fFdD")))
            case "character":
                return Operand("integer", _character(token.text[1:-1]))
            case "string":
                return Operand("string", string=self.string(token))
            case "name" if token.text in self.constants:
                return Operand("integer", self.constants[token.text])
            case "name" if token.text.lower() in REGISTERS:
                raise Mistake(f"expected a number, but `{token.text}` is a register", token.span)
            case "name":
                self.labels.append(token)
                return Operand("integer", 0, token.text)
        if token.text not in "(+-":
            help = "a comment starts with `#`" if token.text == "/" else ""
            raise Mistake(f"expected an operand, but found `{token.text}`", token.span, help=help)

        self.depth += 1
        if self.depth > limits.NESTING:
            raise Mistake(f"this nests deeper than the limit of {limits.NESTING:,}", token.span)
        inner = self.sum() if token.text == "(" else self.factor()
        self.depth -= 1
        if token.text == "(":
            self.close()
        elif token.text == "-":
            if inner.label or inner.kind == "string":
                raise self.not_constant(start)
            return inner._replace(number=-inner.number, real=-inner.real)
        return inner

    def integer(self, token: Token) -> int:
        text = token.text.lower()
        if len(text) > 200:
            raise _too_big(token.span)
        is_octal = self.flavor == "mars" and re.fullmatch("0[0-7]+", text)
        try:
            return int(text, 8 if is_octal else 10 if text.isdigit() else 0)
        except ValueError:
            raise Mistake(f"`{token.text}` is not a number", token.span) from None

    def string(self, token: Token) -> bytes:
        text, escape = token.text[1:-1].encode("utf-8", "replace"), _ESCAPES[self.flavor]
        if b"\\" in escape.sub(b"", text):
            self.odd_strings.append(token.span)
        return escape.sub(_unescape, text)

    def not_constant(self, start: int) -> Mistake:
        span = self.span_from(start)
        help = "arithmetic here is on whole numbers, or adds a number to a label"
        return Mistake(f"the assembler cannot work out `{span.text}`", span, help=help)


def register_hint(word: str) -> str:
    """A suggestion for a word that was probably meant to be a register."""
    if f"${word.lower()}" in REGISTERS:
        return f"a register starts with `$`: write `${word.lower()}`"
    meant = word.lower().replace("o", "0") if len(word) == 3 else ""  # `$vo` for `$v0`
    if word.startswith("$") and (near := nearest(meant or word, [*NAMES, *FLOAT_NUMBERS])):
        return f"did you mean `{near}`?"
    return ""


def _unescape(match: re.Match[bytes]) -> bytes:
    code = match[1]
    if len(code) == 3:
        return bytes([int(code, 8) if code.isdigit() else int(code[1:], 16)])
    return _ESCAPED.get(code, code)


def _character(text: str) -> int:
    if len(text) == 1:
        return ord(text)
    if re.fullmatch("[0-7]+", text[1:]):
        return int(text[1:], 8)
    escaped = _ESCAPED.get(text[1].encode("utf-8", "replace"))
    return escaped[0] if escaped else ord(text[1])


def _too_big(span: Span) -> Mistake:
    return Mistake("this number does not fit in 32 bits", span)
