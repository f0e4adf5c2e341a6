"""Work out Pascal's expressions, and find the cells that its variables stand for."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NoReturn

from glasscc import limits
from glasscc.diagnostics import Diagnostic, Note, Report, RunError
from glasscc.models.pascal import events, operators
from glasscc.models.pascal import syntax as s
from glasscc.models.pascal.records import Activation, Binding, Cell, Reference, Thunk
from glasscc.models.pascal.scopes import DynamicScope, StaticScope
from glasscc.models.pascal.symbols import (
    Array,
    Constant,
    Ordinal,
    Routine,
    Value,
    Variable,
    position_of,
    spelt,
)
from glasscc.source import Span
from glasscc.tracing import Emit

PARTS_PER_STEP = 10  # so that long expressions and large arrays count against the limit too


def fault(message: str, span: Span, *notes: Note, help: str = "") -> NoReturn:
    raise RunError(Diagnostic(message, span, notes=notes, help=help))


class Evaluator(ABC):
    def __init__(self, scope: StaticScope | DynamicScope, limit: int, emit: Emit) -> None:
        self.scope = scope
        self.limit = limit
        self.emit = emit
        self.work = 0  # in parts of a step
        self.forcing: set[Thunk] = set()
        self.warnings = Report()

    @abstractmethod
    def call(self, name: s.Name, arguments: Sequence[s.Expr], span: Span, at: Activation) -> Value:
        """Run a routine, and give its result."""

    def step(self, span: Span) -> None:
        self.work += PARTS_PER_STEP
        if self.work > self.limit * PARTS_PER_STEP:
            help = "look for a loop or a recursion that never ends, or raise `--limit`"
            fault(f"the program was stopped after {self.limit:,} steps", span, help=help)

    def value(self, expr: s.Expr, at: Activation) -> Value:
        self.work += 1
        try:
            match expr:
                case s.Name():
                    return self.value_of_name(expr, at)
                case s.Const():
                    return expr.value
                case s.Binary():
                    return self.binary(expr, at)
                case s.Index():
                    return self.fetch(self.cell(expr, at), expr.span)
                case s.Unary():
                    return operators.unary(expr.op, self.value(expr.operand, at))
                case s.Call():
                    return self.call(expr.name, expr.arguments, expr.span, at)
                case s.Padded():
                    return self.value(expr.value, at)
        except operators.NoValue as problem:
            fault(str(problem), expr.span)

    def binary(self, expr: s.Binary, at: Activation) -> Value:
        left = self.value(expr.left, at)
        if expr.op in ("and", "or"):
            return left if left == (expr.op == "or") else self.value(expr.right, at)
        # The left operand waits in the record, where recursion overwrites it if that is static.
        at.temporaries[expr] = left
        right = self.value(expr.right, at)
        return operators.binary(expr.op, at.temporaries[expr], right)

    def value_of_name(self, name: s.Name, at: Activation) -> Value:
        symbol = self.scope.meaning(name, at)
        if isinstance(symbol, Constant):
            return symbol.value
        if not isinstance(symbol, Variable):
            return self.call(name, (), name.span, at)
        binding = self.binding(symbol, name, at)
        if not isinstance(binding, Thunk):
            return self.fetch(cell_of(binding), name.span)
        self.force(binding, name)
        value = self.value(binding.argument, binding.environment)
        self.forcing.remove(binding)
        return within(symbol.type, value, symbol.name, binding.argument.span)

    def holder(self, routine: Routine, name: s.Name, at: Activation) -> Activation:
        """The record of `routine`, as seen from `at` by a use of `name`."""
        if routine is at.routine:
            return at
        found, hops = self.scope.record_of(routine, at)
        self.emit(events.Followed(name.span.text, name.span, at, found, hops, self.scope.link))
        return found

    def binding(self, symbol: Variable | Routine, name: s.Name, at: Activation) -> Binding:
        assert symbol.owner
        record = self.holder(symbol.owner, name, at)
        return record.locals.get(symbol.name) or record.parameters[symbol.name]

    def force(self, thunk: Thunk, use: s.Name) -> None:
        self.step(use.span)
        note = Note(thunk.argument.span, "its argument")
        if thunk in self.forcing:
            message = f"`{use.span.text}` is passed by name, and its argument now uses itself"
            help = "in a static environment, a recursive call overwrites its caller's parameters"
            fault(message, use.span, note, help=help)
        if len(self.forcing) >= limits.PASCAL_DEPTH:
            message = f"arguments passed by name are nested {limits.PASCAL_DEPTH:,} deep, the limit"
            fault(message, use.span, note)
        self.forcing.add(thunk)
        self.emit(events.Forced(use.span.text, use.span, thunk))

    def is_variable(self, expr: s.Expr, at: Activation) -> bool:
        if isinstance(expr, s.Name):
            return isinstance(self.scope.meaning(expr, at), Variable)
        return isinstance(expr, s.Index)

    def cell(self, expr: s.Expr, at: Activation) -> Cell:
        if isinstance(expr, s.Index):
            return self.element(expr, at)
        assert isinstance(expr, s.Name)
        symbol = self.scope.meaning(expr, at)
        if isinstance(symbol, Routine):
            result = self.holder(symbol, expr, at).result
            assert result
            return result
        assert isinstance(symbol, Variable)
        binding = self.binding(symbol, expr, at)
        if not isinstance(binding, Thunk):
            return cell_of(binding)
        argument = binding.argument
        if not self.is_variable(argument, binding.environment):
            message = (
                f"`{symbol.name}` cannot be assigned: passed by name, it stands for "
                f"`{argument.span.text}`, which is not a variable"
            )
            fault(message, expr.span, Note(argument.span, "the argument"))
        self.force(binding, expr)
        cell = self.cell(argument, binding.environment)
        self.forcing.remove(binding)
        return cell

    def element(self, expr: s.Index, at: Activation) -> Cell:
        array, subscript = self.cell(expr.array, at), self.value(expr.subscript, at)
        assert isinstance(array.type, Array)
        offset = position_of(subscript) - array.type.index.low
        if not 0 <= offset < len(array.elements):
            message = (
                f"the subscript {spelt(subscript)} is outside `{array.name}`, "
                f"whose subscripts are {array.type.index.bounds}"
            )
            fault(message, expr.subscript.span)
        return array.elements[offset]

    def fetch(self, cell: Cell, span: Span) -> Value:
        if cell.value is not None:
            return cell.value
        assert isinstance(cell.type, Ordinal)
        zero = cell.type.value(0)
        message = f"`{span.text}` is used before it is given a value"
        self.warnings.warn(message, span, f"taken to be {spelt(zero)}")
        return zero

    def store(self, cell: Cell, value: Value, span: Span) -> None:
        cell.value = within(cell.type, value, cell.name, span)
        self.emit(events.Stored(cell, span))


def cell_of(binding: Binding) -> Cell:
    cell = binding.target if isinstance(binding, Reference) else binding
    assert isinstance(cell, Cell)
    return cell


def within(type: Ordinal | Array, value: Value, name: str, span: Span) -> Value:
    assert isinstance(type, Ordinal)
    if not type.low <= position_of(value) <= type.high:
        fault(f"{spelt(value)} does not fit in `{name}`, which holds {type.bounds}", span)
    return value
