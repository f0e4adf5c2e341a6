"""The statements of an action: equations, effects, and `if` around either."""

from collections.abc import Collection
from dataclasses import replace

from glasscc import limits
from glasscc.attributes.formula_parser import FormulaParser
from glasscc.attributes.formula_tokens import refuse
from glasscc.attributes.formulas import (
    Binary,
    Call,
    Conditional,
    Formula,
    Literal,
    Local,
    Pieces,
    Reference,
    Skip,
    Statement,
    depends_on_order,
)
from glasscc.attributes.values import Term
from glasscc.source import Span

_ENDS_A_BLOCK = ("end", "endif", "fi")


def read_action(span: Span, local_names: Collection[str] = ()) -> list[Statement]:
    """Read the text between an action's braces, or raise `CompileError`.

    A bare name is a `Local` if this action gives it a value, or if it is among `local_names`,
    to which other actions do. Any other is a constant.
    """
    return _Reader(span, {*local_names, *names_assigned(span)}).action()


def names_assigned(span: Span) -> list[str]:
    """The local names to which an action gives values."""
    limits.allow_nesting()
    targets = (statement.target for statement in _Reader(span, ()).action())
    return list(dict.fromkeys(target.name for target in targets if isinstance(target, Local)))


class _Reader(FormulaParser):
    def action(self) -> list[Statement]:
        statements = self.sequence()
        if self.next.kind != "end":
            self.expected("an equation or a call")
        return statements

    def is_at_word(self, *words: str) -> bool:
        """`begin` and `end` are keywords only where they are not being given a value."""
        if self.next.kind != "name" or self.next.text not in words:
            return False
        return self.tokens[self.at + 1].kind not in ("=", ":=")

    def is_at_end(self) -> bool:
        return self.next.kind in ("end", "}", "else") or self.is_at_word(*_ENDS_A_BLOCK)

    def sequence(self) -> list[Statement]:
        statements: list[Statement] = []
        while not self.is_at_end():
            if self.accept(";", ","):
                continue
            statements += self.statement()
            is_separated = self.next.starts_line or self.next.kind in (";", ",")
            if not (is_separated or self.is_at_end() or self.tokens[self.at - 1].kind == "}"):
                self.expected("an operator or `;`")
        return statements

    def statement(self) -> list[Statement]:
        with self.nested():
            if self.next.kind == "if":
                return self.choice()
            if self.accept("{"):
                statements = self.sequence()
                self.expect("}")
                return statements
            if self.is_at_word("begin"):
                self.take()
                statements = self.sequence()
                if not self.is_at_word("end"):
                    self.expected("`end`")
                self.take()
                return statements
            if self.next.kind not in ("name", "occurrence"):
                self.expected("an equation or a call")
            first = self.formula(compares=False)
            return self.equation(first) if self.next.kind in ("=", ":=") else [_effect(first)]

    def equation(self, first: Formula) -> list[Statement]:
        """`A.x = f`, or `A.x = B.x = f`, which gives f to both."""
        sign = self.next.kind
        targets: list[Reference | Local] = []
        formula = first
        while self.accept(sign):
            targets.append(_target(formula))
            formula = self.formula(compares=sign == ":=")
        if isinstance(targets[-1], Local):
            formula = self.instruction_from(formula)
        span = self.since(first.span)
        # A fresh name is taken once, and then copied.
        copied = targets[0] if depends_on_order(formula) else formula
        return [Statement(t, formula if t is targets[0] else copied, span) for t in targets]

    def instruction_from(self, first: Formula) -> Formula:
        """The Dragon book's `test = E1.addr rel.op E2.addr` has pieces outside any `gen`."""
        start, items = self.at, [first]
        while self.next.kind in ("occurrence", "text") and not self.next.starts_line:
            items.append(self.primary())
        if len(items) >= 3 and isinstance(first, Reference):
            return Pieces(tuple(items), self.since(first.span))
        self.at = start
        return first

    def choice(self) -> list[Statement]:
        start = self.take().span
        if self.next.kind == "(" and not self.has_then():
            condition = self.primary()
        else:
            condition = self.formula()
            if self.next.kind != "{":
                self.expect("then")
        then = self.statement()
        if self.next.kind == ";" and self.tokens[self.at + 1].kind == "else":
            self.take()
        otherwise = self.statement() if self.accept("else") else []
        if self.is_at_word("endif", "fi"):
            self.take()
        elif not self.is_at_end():
            self.refuse_indented_sequel(start)
        statements = _merged(condition, then, otherwise, self.since(start))
        if len(statements) > 1 and depends_on_order(condition):
            message = "this condition could change between the statements that it guards"
            refuse(message, condition.span, "give its value to a local name first")
        return statements

    def has_then(self) -> bool:
        """Whether a condition goes on past its brackets, unlike C's."""
        start = self.at
        self.primary()
        goes_on = self.next.kind not in ("name", "occurrence", "if", "{")
        self.at = start
        return goes_on

    def refuse_indented_sequel(self, start: Span) -> None:
        """A statement lined up under the branch above it was surely meant to be a part of it."""
        last = next(token for token in reversed(self.tokens[: self.at]) if token.starts_line)
        sequel = next(token for token in self.tokens[self.at :] if token.kind != ";")
        is_branch = last.span.start > start.start and last.kind in ("name", "occurrence")
        is_statement = sequel.kind in ("name", "occurrence", "if") and sequel.text != "end"
        if is_branch and is_statement and sequel.span.column == last.span.column > start.column:
            message = "this statement is indented as if it were inside the `if`, but it is not"
            refuse(message, sequel.span, "put `begin … end` around a branch of several statements")


def _target(formula: Formula) -> Reference | Local:
    if isinstance(formula, Literal) and isinstance(formula.value, Term):
        return Local(formula.value.name, formula.span)
    if not isinstance(formula, Reference | Local):
        message = f"`{formula.span.text}` cannot be given a value"
        refuse(message, formula.span, "the left of `=` is an attribute; to compare, write `==`")
    return formula


def _effect(formula: Formula) -> Statement:
    match formula:
        case Literal(Term("error" | "type_error" | "skip" as name)):
            return Statement(None, Call(name, (), formula.span), formula.span)
        case Binary("=="):
            refuse("`==` compares", formula.op_span, "write `=` to give a value")
    if not isinstance(formula, Call):
        message = f"`{formula.span.text}` is neither an equation nor a call"
        refuse(message, formula.span, "write, for example, `E.val = T.val` or `print(E.val)`")
    return Statement(None, formula, formula.span)


def _merged(
    condition: Formula, then: list[Statement], otherwise: list[Statement], span: Span
) -> list[Statement]:
    """Move an `if` inside its statements, so that each attribute still has one equation."""

    def guarded(yes: Statement | None, no: Statement | None) -> Statement:
        either = yes or no
        assert either is not None
        branches = [side.formula if side else Skip(span) for side in (yes, no)]
        return replace(either, formula=Conditional(condition, branches[0], branches[1], span))

    merged: list[Statement] = []
    unmatched = list(otherwise)
    promised = {_key(statement) for statement in then if statement.target}
    for statement in then:
        keys = [_key(other) for other in unmatched]
        # An effect pairs only with the very next statement, so that none overtakes another.
        if _key(statement) not in (keys if statement.target else keys[:1]):
            merged.append(guarded(statement, None))
            continue
        # What comes before its partner keeps its place, unless it has a partner still to come.
        place = keys.index(_key(statement))
        partner = unmatched.pop(place)
        for earlier in unmatched[:place]:
            if _key(earlier) not in promised:
                unmatched.remove(earlier)
                merged.append(guarded(None, earlier))
        merged.append(replace(guarded(statement, partner), span=span))
    return merged + [guarded(None, statement) for statement in unmatched]


def _key(statement: Statement) -> tuple[str, ...] | None:
    match statement.target:
        case Reference(occurrence, attribute):
            return (occurrence, attribute)
        case Local(name):
            return (name,)
        case None:
            return None
