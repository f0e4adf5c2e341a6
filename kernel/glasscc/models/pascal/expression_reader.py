"""A cursor over Pascal's tokens, and the recursive descent for its expressions."""

from collections.abc import Callable
from typing import NoReturn, TypeVar

from glasscc import limits
from glasscc.models.pascal.operators import WIDEST
from glasscc.models.pascal.syntax import Binary, Call, Const, Expr, Index, Name, Padded, Unary
from glasscc.models.pascal.tokens import KEYWORDS, Token, refuse, tokens
from glasscc.source import Source, Span

Item = TypeVar("Item")

RELATIONS = ("=", "<>", "<", "<=", ">", ">=")
UNSUPPORTED = {
    "record": "records are",
    "with": "records and `with` are",
    "set": "sets are",
    "in": "sets and `in` are",
    "file": "files are",
    "goto": "`goto` is",
    "label": "labels and `goto` are",
    "uses": "units and `uses` are",
    "nil": "pointers and `nil` are",
    "^": "pointers are",
    "@": "pointers and `@` are",
    "/": "real numbers and `/` are",
    **{word: f"`{word}` is" for word in ("xor", "shl", "shr")},
}


class ExpressionReader:
    def __init__(self, source: Source) -> None:
        self.tokens = tokens(source)
        self.token = next(self.tokens)
        self.last = self.token.span  # of the token before this one
        self.depth = 0

    def advance(self) -> Token:
        taken, self.last = self.token, self.token.span
        self.token = next(self.tokens, taken)
        return taken

    def accept(self, kind: str) -> bool:
        if found := self.token.kind == kind:
            self.advance()
        return found

    def expect(self, kind: str, wanted: str = "") -> Span:
        if self.token.kind != kind:
            self.unexpected(wanted or f"`{kind}`", is_missing=kind == ";")
        return self.advance().span

    def unexpected(self, wanted: str, is_missing: bool = False, help: str = "") -> NoReturn:
        kind, span = self.token.kind, self.token.span
        if kind in UNSUPPORTED and wanted != "a name":
            help = "to divide integers, write `div`" if kind == "/" else ""
            refuse(f"{UNSUPPORTED[kind]} not supported", span, help=help)
        if kind == "end of text":
            refuse(f"expected {wanted}, but the text ends", self.last.last_character)
        if is_missing:
            refuse(
                f"expected {wanted} before `{span.text}`", self.last.last_character, "after this"
            )
        label = "a reserved word" if kind in KEYWORDS and wanted == "a name" else ""
        refuse(f"expected {wanted}, but found `{span.text}`", span, label, help)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            refuse(f"nesting is limited to {limits.NESTING:,} levels", self.token.span)

    def separated(self, item: Callable[[], Item], separator: str = ",") -> tuple[Item, ...]:
        items = [item()]
        while self.accept(separator):
            items.append(item())
        return tuple(items)

    def name(self) -> Name:
        span = self.expect("name", "a name")
        return Name(span.text.lower(), span)

    def expression(self) -> Expr:
        return self.chain(RELATIONS, self.simple_expression)

    def simple_expression(self) -> Expr:
        return self.chain(("+", "-", "or"), self.term)

    def term(self) -> Expr:
        return self.chain(("*", "div", "mod", "and"), self.factor)

    def chain(self, operators: tuple[str, ...], operand: Callable[[], Expr]) -> Expr:
        depth, left = self.depth, operand()
        while self.token.kind in operators:
            self.descend()
            op, right = self.advance().kind, operand()
            left = Binary(op, left, right, left.span.to(right.span))
        self.depth = depth
        return left

    def factor(self) -> Expr:
        kind, start = self.token.kind, self.token.span
        match kind:
            case "name":
                return self.designator()
            case "number":
                digits = self.advance().span.text.lstrip("0") or "0"
                if len(digits) > len(str(WIDEST)) or int(digits) > WIDEST:
                    refuse("this number does not fit in 64 bits", start)
                return Const(int(digits), start)
            case "string":
                return Const(self.advance().span.text[1:-1].replace("''", "'"), start)
            case "[":
                refuse("sets are not supported", start)
        if kind not in ("+", "-", "not", "("):
            self.unexpected("an expression")
        self.descend()
        self.advance()
        operand = self.expression() if kind == "(" else self.factor()
        if kind == "(":
            self.expect(")")
        self.depth -= 1
        return Unary(kind, operand, start.to(self.last))

    def designator(self) -> Expr:
        """A name, a call, or an element of an array."""
        depth, name = self.depth, self.name()
        result: Expr = name
        if self.accept("("):
            self.descend()
            arguments = () if self.token.kind == ")" else self.separated(self.argument)
            result = Call(name, arguments, name.span.to(self.expect(")", "`,` or `)`")))
        while self.accept("["):
            self.descend()
            subscripts = self.separated(self.expression)
            span = name.span.to(self.expect("]", "`,` or `]`"))
            for subscript in subscripts:
                self.descend()
                result = Index(result, subscript, span)
        self.depth = depth
        return result

    def argument(self) -> Expr:
        value = self.expression()
        if not self.accept(":"):
            return value
        width = self.expression()
        if self.token.kind == ":":
            refuse("real numbers and their decimal places are not supported", self.token.span)
        return Padded(value, width, value.span.to(width.span))
