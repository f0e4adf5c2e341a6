"""Work out a statement, and write it with its values put in."""

from collections.abc import Callable
from typing import assert_never

from glasscc import limits
from glasscc.attributes import functions, operations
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
    Skip,
    Statement,
    Unary,
    depends_on_order,
)
from glasscc.attributes.operations import Refusal
from glasscc.attributes.values import Code, Term, Value, brief, measure
from glasscc.attributes.workspace import Workspace
from glasscc.diagnostics import Diagnostic, RunError
from glasscc.source import Span

__all__ = ["NOTHING", "Lookup", "Workspace", "evaluate", "substituted", "uses_order", "written"]

Lookup = Callable[[Reference | Local], Value]
NOTHING = Term("(nothing)")  # of an effect or a local name in the branch that was not taken


def uses_order(statement: Statement) -> bool:
    """Whether running it earlier or later could change any result."""
    return statement.target is None or depends_on_order(statement.formula)


def evaluate(statement: Statement, lookup: Lookup, workspace: Workspace) -> Value:
    """The value for its target; for an effect, the call as it ran. A fault raises `RunError`."""
    limits.allow_nesting()
    workspace.added = workspace.patched = ()
    run = _Run(lookup, workspace)
    formula = statement.formula
    while isinstance(formula, Conditional):
        formula = run.branch(formula)
    match statement.target, formula:
        case Reference(span=target), Skip(span):
            message = f"this `if` gives `{target.text}` no value in the branch that is taken"
            raise RunError(Diagnostic(message, span, help="give it a value in both branches"))
        case None, Call(name, arguments, span, is_new=False):
            values = run.values(arguments, name, span)
            return run.built(name, span, lambda: functions.perform(name, values, workspace))
    return run.value(formula)


class _Run:
    def __init__(self, lookup: Lookup, workspace: Workspace) -> None:
        self.lookup, self.workspace = lookup, workspace

    def value(self, formula: Formula) -> Value:
        match formula:
            case Literal(value):
                return value
            case Reference() | Local():
                if (value := self.lookup(formula)) is NOTHING:
                    message = f"`{formula.span.text}` has no value in the branch that was taken"
                    raise RunError(Diagnostic(message, formula.span))
                return value
            case Skip():
                return NOTHING
            case Bracketed(inner):
                return self.value(inner)
            case Conditional():
                return self.value(self.branch(formula))
            case Unary(op, operand, span):
                value = self.value(operand)
                return self.built(span.text, span, lambda: operations.unary(op, value))
            case Binary():
                return self.binary(formula)
            case ListOf(items, span):
                values = self.values(items, "[…]", span)
                return self.built("[…]", span, lambda: values)
            case Pieces(items, span):
                values = self.values(items, "gen", span)
                return self.built("gen", span, lambda: functions.instruction(values))
            case Call(name, arguments, span, is_new=True):
                values = self.values(arguments, name, span)
                return self.built(name, span, lambda: Term(name, values))
            case Call(name, arguments, span):
                values = self.values(arguments, name, span)
                return self.built(name, span, lambda: functions.call(name, values, self.workspace))
            case Field(record, name, span):
                value = self.value(record)
                return self.built(
                    f".{name}", span, lambda: functions.field(value, name, self.workspace)
                )
            case _:
                assert_never(formula)

    def values(self, formulas: tuple[Formula, ...], maker: str, span: Span) -> tuple[Value, ...]:
        """Measured as they come, before anything is made of them."""
        values, total = [], 0
        for formula in formulas:
            values.append(self.value(formula))
            total += measure(values[-1])[0]
            if total > limits.VALUE_SIZE:
                raise RunError(Diagnostic(f"`{maker}` {operations.TOO_LARGE}", span))
        return tuple(values)

    def binary(self, formula: Binary) -> Value:
        op, span = formula.op, formula.op_span
        left = self.value(formula.left)
        if op in ("and", "or") or (op == "||" and isinstance(left, bool)):
            if self.truth(left, span.text, span) != (op == "and"):
                return left
            return self.truth(self.value(formula.right), span.text, span)
        right = self.value(formula.right)
        if isinstance(left, Term | tuple) or isinstance(right, Term | tuple):
            self.workspace.work += measure((left, right))[0]  # to compare them, or write them out
        return self.built(span.text, span, lambda: operations.binary(op, left, right))

    def branch(self, formula: Conditional) -> Formula:
        holds = self.truth(self.value(formula.condition), "if", formula.condition.span)
        return formula.then if holds else formula.otherwise

    def truth(self, value: Value, asker: str, span: Span) -> bool:
        return bool(self.built(asker, span, lambda: operations.truth(value)))

    def built(self, maker: str, span: Span, make: Callable[[], Value]) -> Value:
        """Every new value passes here, to be measured; and every refusal, to be given a place."""
        try:
            value = make()
            self.workspace.spend(operations.cost(value, operations.checked_size(value)))
        except Refusal as refusal:
            message = f"`{maker}` {refusal.reason}"
            raise RunError(Diagnostic(message, span, help=refusal.help)) from None
        return value


def written(statement: Statement) -> str:
    """On one line. A statement from inside an `if` carries its condition with it."""
    return _equation(statement, lambda name: name.span.text)


def substituted(statement: Statement, lookup: Lookup, nextinstr: int | None = None) -> str:
    """For example, `E.val = 15 + 4`. Long values are cut short."""

    def shown(name: Reference | Local | Call) -> str:
        if isinstance(name, Call):
            return name.span.text if nextinstr is None else str(nextinstr)
        value = lookup(name)
        return f"«{brief(value)}»" if isinstance(value, Code) and value.lines else brief(value)

    return _equation(statement, shown)


def _equation(statement: Statement, shown: Callable[[Reference | Local | Call], str]) -> str:
    limits.allow_nesting()
    text = _text(statement.formula, shown)
    return f"{statement.target.span.text} = {text}" if statement.target else text


def _text(formula: Formula, shown: Callable[[Reference | Local | Call], str]) -> str:
    def each(formulas: tuple[Formula, ...], between: str = ", ") -> str:
        return between.join([_text(item, shown) for item in formulas])

    def operand(part: Formula) -> str:
        # With -2 put in, `x ** 2` must not read as -(2 ** 2).
        text = _text(part, shown)
        return f"({text})" if isinstance(part, Reference | Local) and text[:1] == "-" else text

    match formula:
        case Reference() | Local():
            return shown(formula)
        case Literal(_, span):
            return span.text
        case Skip():
            return NOTHING.name
        case Bracketed(inner):
            return f"({_text(inner, shown)})"
        case ListOf(items):
            return f"[{each(items)}]"
        case Pieces(items):
            return each(items, " ")
        case Field(record, name):
            return f"{_text(record, shown)}.{name}"
        case Unary(_, inner, op_span):
            return op_span.text + " " * op_span.text.isalpha() + operand(inner)
        case Binary(_, left, right, op_span) if op_span == right.span:  # a superscript
            return operand(left) + op_span.text
        case Binary(_, left, right, op_span):
            sign = "*" if op_span == formula.span else op_span.text  # Knuth leaves it out
            return f"{operand(left)} {sign} {operand(right)}"
        case Conditional(condition, then, otherwise):
            yes = _text(then, shown)
            is_open = isinstance(then, Conditional)
            text = f"if {_text(condition, shown)} then {f'({yes})' if is_open else yes}"
            return text if isinstance(otherwise, Skip) else f"{text} else {_text(otherwise, shown)}"
        case Call("nextinstr", ()):
            return shown(formula)
        case Call(_, (), span):
            return " ".join(span.text.split())
        case Call(name, arguments, _, is_new):
            return f"{'new ' * is_new}{name}({each(arguments)})"
        case _:
            assert_never(formula)
