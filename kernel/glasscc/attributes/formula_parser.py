"""Right-hand sides, parsed by precedence climbing."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NoReturn

from glasscc import limits
from glasscc.attributes.formula_tokens import COUNTERS, Token, refuse, tokens_of
from glasscc.attributes.formulas import (
    Binary,
    Bracketed,
    Call,
    Conditional,
    Field,
    Formula,
    ListOf,
    Literal,
    Local,
    Pieces,
    Reference,
    Unary,
)
from glasscc.attributes.values import Term, Value, number_of
from glasscc.source import Span

# `||` is also C's `or`, so it binds as loosely: `a == 1 || b == 2` must not join 1 and b.
LINES, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER = range(9)
LEVELS = {
    "++": LINES, "||": OR, "or": OR, "and": AND,
    **dict.fromkeys(["=", "==", "!=", "<", "<=", ">", ">="], COMPARISON),
    "+": SUM, "-": SUM, **dict.fromkeys(["*", "/", "div", "mod"], PRODUCT), "**": POWER,
}  # fmt: skip
WORDS: dict[str, Value] = {
    "true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False,
    "null": None, "NULL": None, "nil": None, "NIL": None, "None": None, "ε": "", "ϵ": "",
}  # fmt: skip
STARTS_A_PIECE = ("occurrence", "name", "number", "text", "(")
_NEED_NO_BRACKETS = {"newtemp": "newtemp", "newlabel": "newlabel"} | dict.fromkeys(
    COUNTERS, "nextinstr"
)
_FRESH = {"Temp": "newtemp", "Label": "newlabel"}


class FormulaParser:
    def __init__(self, action: Span, local_names: Collection[str]) -> None:
        self.tokens = tokens_of(action, local_names)
        self.local_names = local_names
        self.at = 0
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.next.kind in kinds else None

    def expect(self, kind: str, help: str = "") -> Token:
        return self.accept(kind) or self.expected(f"`{kind}`", help)

    def expected(self, what: str, help: str = "") -> NoReturn:
        found = "the action ends" if self.next.kind == "end" else f"found `{self.next.span.text}`"
        refuse(f"expected {what}, but {found}", self.next.span, help)

    def since(self, start: Span) -> Span:
        return start.to(self.tokens[self.at - 1].span)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > limits.FORMULA_NESTING:
            limit = f"the limit of {limits.FORMULA_NESTING} levels"
            refuse(f"this action nests past {limit}", self.next.span)
        yield
        self.depth -= 1

    def formula(self, compares: bool = True) -> Formula:
        """Unless it `compares`, a bare `=` ends the formula, as in `A.x = B.x = 0`."""
        value = self.operation(LINES, compares)
        if not self.accept("?"):
            return value
        with self.nested():
            then = self.formula()
            self.expect(":")
            return Conditional(value, then, self.formula(compares), self.since(value.span))

    def operation(self, lowest: int, compares: bool) -> Formula:
        with self.nested():
            left = self.operand(compares)
            while LEVELS.get(self.next.kind, -1) >= lowest and (compares or self.next.kind != "="):
                op = self.take()
                level = LEVELS[op.kind]
                if level == COMPARISON and isinstance(left, Binary) and LEVELS[left.op] == level:
                    refuse("comparisons cannot be chained", op.span, "write `a < b and b < c`")
                right = self.operation(POWER if level == POWER else level + 1, compares)
                name = "==" if op.kind == "=" else op.kind
                left = Binary(name, left, right, op.span, self.since(left.span))
            return left

    def operand(self, compares: bool) -> Formula:
        if op := self.accept("-", "+", "not"):
            inner = self.operation(NOT if op.kind == "not" else SIGN, compares)
            return Unary(op.kind, inner, op.span, self.since(op.span))
        if start := self.accept("if"):
            condition = self.formula()
            self.expect("then")
            then = self.formula()
            self.expect("else", "an `if` that gives a value needs both branches")
            return Conditional(condition, then, self.formula(compares), self.since(start.span))
        if self.next.kind == "number":
            return self.multiple()
        return self.suffixed(self.primary())

    def multiple(self) -> Formula:
        """A number, or Knuth's `2v(L)`."""
        before = self.tokens[self.at - 1]
        number = self.suffixed(self.number(self.take()))
        if self.next.kind not in ("occurrence", "(") or self.next.span.start != number.span.end:
            return number
        if before.kind in ("/", "div", "mod", "**"):
            refuse("this product could be grouped in two ways", number.span, "write `*` after it")
        factor = self.operation(POWER, compares=False)
        return Binary("*", number, factor, self.since(number.span), self.since(number.span))

    def number(self, token: Token) -> Literal:
        value = number_of(token.text)
        if value is None:
            refuse(f"this number is past the limit of {limits.VALUE_DIGITS:,} digits", token.span)
        return Literal(value, token.span)

    def suffixed(self, value: Formula) -> Formula:
        while field := self.accept("field"):
            value = Field(value, field.text, self.since(value.span))
        if isinstance(value, Field) and self.next.kind == "(":
            refuse("an attribute has no methods", value.span, "write a call such as `f(A.x)`")
        if power := self.accept("superscript"):
            value = Binary("**", value, self.number(power), power.span, self.since(value.span))
            if self.next.kind == "**":
                refuse("this power could be grouped in two ways", self.next.span, "add brackets")
        return value

    def primary(self) -> Formula:
        start = self.next
        if self.accept("text"):
            return Literal(start.text, start.span)
        if self.accept("occurrence"):
            field = self.expect("field")
            if self.next.kind == "(" and self.next.span.start == field.span.end:
                return self.call(f"{start.text}.{field.text}", start.span)
            return Reference(start.text, field.text, self.since(start.span))
        if self.accept("name"):
            return self.named(start)
        if self.accept("["):
            items = self.listed("]")
            return ListOf(items, self.since(start.span))
        is_exponent = self.tokens[self.at - 1].kind == "**"
        if not (self.accept("(") or (is_exponent and self.accept("{"))):
            self.expected("a value")
        inner = self.formula()
        self.expect(")" if start.kind == "(" else "}")
        return Bracketed(inner, self.since(start.span))

    def named(self, name: Token) -> Formula:
        if name.text == "new" and self.next.kind == "name" and not self.next.starts_line:
            made = self.take().text
            arguments = self.listed(")") if self.accept("(") else ()
            if not arguments and made.capitalize() in _FRESH:
                return Call(_FRESH[made.capitalize()], (), self.since(name.span))
            return Call(made, arguments, self.since(name.span), is_new=True)
        usual = _NEED_NO_BRACKETS.get(name.text.lower().replace("_", ""))
        if self.next.kind == "(":
            return self.call(usual or name.text, name.span)
        if usual:
            return Call(usual, (), name.span)
        if name.text in WORDS:
            return Literal(WORDS[name.text], name.span)
        if name.text in self.local_names:
            return Local(name.text, name.span)
        return Literal(Term(name.text), name.span)

    def call(self, name: str, start: Span) -> Call:
        self.expect("(")
        arguments = self.listed(")", in_pieces=name in ("gen", "emit"))
        return Call(name, arguments, self.since(start))

    def listed(self, closer: str, in_pieces: bool = False) -> tuple[Formula, ...]:
        items: list[Formula] = []
        while not self.accept(closer):
            if items and not self.accept(","):
                self.expected(f"`,` or `{closer}`")
            items.append(self.pieces() if in_pieces else self.formula())
        return tuple(items)

    def pieces(self) -> Formula:
        items: list[Formula] = []
        while not items or self.next.kind in STARTS_A_PIECE:
            items.append(self.formula(compares=False))
            last = items[-1]
            is_test = isinstance(last, Binary) and LEVELS[last.op] == COMPARISON
            if is_test or self.next.kind in ("=", ":=", ":", "["):
                mark = last.op_span if is_test and isinstance(last, Binary) else self.next.span
                message = f"`{mark.text}` needs quotes to be a part of an instruction"
                refuse(message, mark, f"write `'{mark.text}'`")
        return items[0] if len(items) == 1 else Pieces(tuple(items), self.since(items[0].span))
