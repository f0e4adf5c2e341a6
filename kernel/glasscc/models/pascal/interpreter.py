"""Run Pascal's statements and calls, under a choice of passing, scope and environment."""

from collections.abc import Sequence
from typing import Literal

from glasscc import limits
from glasscc.diagnostics import Note
from glasscc.models.pascal import events, operators
from glasscc.models.pascal import syntax as s
from glasscc.models.pascal.console import Console
from glasscc.models.pascal.declarations import Checked
from glasscc.models.pascal.evaluator import Evaluator, fault, within
from glasscc.models.pascal.records import (
    Activation,
    Binding,
    Cell,
    Closure,
    Reference,
    Thunk,
    copy,
    new_cell,
)
from glasscc.models.pascal.scopes import DynamicScope, StaticScope
from glasscc.models.pascal.symbols import (
    STANDARD_FUNCTIONS,
    Array,
    Ordinal,
    Routine,
    Value,
    Variable,
    position_of,
    spelt,
)
from glasscc.source import Span
from glasscc.tracing import Emit

Passing = Literal["value", "reference", "value-result", "name"]
WORK_PER_CELL = 5


class Interpreter(Evaluator):
    def __init__(
        self,
        checked: Checked,
        passing: Passing,
        scope: StaticScope | DynamicScope,
        console: Console,
        limit: int,
        emit: Emit,
    ) -> None:
        super().__init__(scope, limit, emit)
        self.checked = checked
        self.passing = passing
        self.console = console
        self.fixed: dict[Routine, Activation] = {}  # the records of a static environment
        self.waiting: dict[Activation, Span] = {}  # the calls in progress, by their records
        self.stack: list[Activation] = []
        self.records_made = 0
        self.cells = 0
        self.place = checked.routines[0].span  # the latest statement

    def run(self, is_static: bool) -> None:
        program = self.checked.routines[0]
        if is_static:
            for routine in self.checked.routines:
                self.fixed[routine] = self.new_record(routine, routine.span)
                self.emit(events.Allocated(self.fixed[routine]))
        self.activate(
            self.fixed.get(program) or self.new_record(program, program.span), program.span
        )

    def execute(self, statement: s.Statement, at: Activation) -> None:
        match statement:
            case s.Compound():
                self.work += len(statement.statements)
                for inner in statement.statements:
                    self.execute(inner, at)
            case s.Assign():
                self.reach(statement, at)
                target = self.cell(statement.target, at)
                self.fill(target, statement.value, at)
                self.emit(events.Stored(target, statement.span))
            case s.Call():
                self.reach(statement, at)
                self.call(statement.name, statement.arguments, statement.span, at)
            case s.If():
                if self.holds(statement, at):
                    self.execute(statement.then, at)
                elif statement.otherwise:
                    self.execute(statement.otherwise, at)
            case s.While():
                while self.holds(statement, at):
                    self.execute(statement.body, at)
            case s.Repeat():
                self.execute(statement.body, at)
                while not self.holds(statement, at):
                    self.execute(statement.body, at)
            case s.For():
                self.count(statement, at)
            case s.Case():
                if chosen := self.choose(statement, at):
                    self.execute(chosen, at)

    def reach(self, statement: s.Statement, at: Activation) -> None:
        self.place = statement.span
        self.step(statement.span)
        self.emit(events.Reached(at, statement.span))
        if isinstance(self.scope, DynamicScope):
            self.work += self.scope.check(statement, at)

    def holds(self, statement: s.If | s.While | s.Repeat, at: Activation) -> bool:
        self.reach(statement, at)
        return bool(self.value(statement.condition, at))

    def fill(self, target: Cell, expr: s.Expr, at: Activation) -> None:
        if isinstance(target.type, Array):
            self.work += WORK_PER_CELL * target.type.size
            copy(self.cell(expr, at), target)
        else:
            target.value = within(target.type, self.value(expr, at), target.name, expr.span)

    def count(self, loop: s.For, at: Activation) -> None:
        self.reach(loop, at)
        value = self.value(loop.first, at)
        at.temporaries[loop] = self.value(loop.last, at)
        type = operators.ordinal_of(value)
        position = position_of(value)
        while (position_of(at.temporaries[loop]) - position) * loop.step >= 0:
            counter = self.cell(loop.counter, at)
            self.store(counter, type.value(position), loop.span)
            self.execute(loop.body, at)
            self.reach(loop, at)
            position = position_of(self.fetch(counter, loop.counter.span)) + loop.step

    def choose(self, case: s.Case, at: Activation) -> s.Statement | None:
        self.reach(case, at)
        selector = position_of(self.value(case.selector, at))
        for arm in case.arms:
            for label in arm.labels:
                self.work += 1
                low, high = self.checked.labels[label]
                if position_of(low) <= selector <= position_of(high):
                    return arm.body
        return case.otherwise

    def call(self, name: s.Name, arguments: Sequence[s.Expr], span: Span, at: Activation) -> Value:
        if not isinstance(self.scope.meaning(name, at), Routine):
            return self.call_builtin(name.key, arguments, span, at)
        self.step(span)
        closure = self.closure(name, at)
        routine, cells = closure.routine, self.cells
        record = self.fixed.get(routine) or self.new_record(routine, span)
        self.pass_arguments(record, arguments, at)
        # Within a thunk, `at` is not the top record. Dynamic scope must search from the former.
        record.control_link = at if isinstance(self.scope, DynamicScope) else self.stack[-1]
        record.access_link = closure.environment
        result = self.activate(record, span)
        self.cells = cells
        return result

    def closure(self, name: s.Name, at: Activation) -> Closure:
        """The routine that `name` means here, with the record of the routine that declares it."""
        routine = self.scope.meaning(name, at)
        assert isinstance(routine, Routine) and routine.owner
        if routine.is_parameter:
            passed = self.binding(routine, name, at)
            assert isinstance(passed, Closure)
            return passed
        if isinstance(self.scope, DynamicScope):
            return Closure(routine, None)
        return Closure(routine, self.scope.record_of(routine.owner, at)[0])

    def new_record(self, routine: Routine, span: Span) -> Activation:
        record = Activation(routine, self.records_made)
        self.records_made += 1
        for symbol in routine.names.values():
            if isinstance(symbol, Variable) and symbol.role == "local":
                record.locals[symbol.name] = self.allocate(symbol, record, span)
        if routine.result:
            record.result = new_cell(routine.name, routine.result, record)
        return record

    def allocate(self, variable: Variable, record: Activation, span: Span) -> Cell:
        self.cells += variable.type.size
        self.work += WORK_PER_CELL * variable.type.size
        if self.cells > limits.PASCAL_CELLS:
            message = (
                f"there is no room for `{variable.name}`: a program is limited to "
                f"{limits.PASCAL_CELLS:,} variables and array elements at once"
            )
            fault(message, span, Note(variable.span, "declared here"))
        return new_cell(variable.name, variable.type, record)

    def pass_arguments(
        self, record: Activation, arguments: Sequence[s.Expr], at: Activation
    ) -> None:
        # Every argument is ready before any is stored, since a static record may be `at` itself.
        bindings, copy_back = {}, dict[str, Cell]()
        for parameter, argument in zip(record.routine.parameters, arguments, strict=True):
            bindings[parameter.name] = self.bind(parameter, argument, record, at, copy_back)
        for name, binding in bindings.items():
            old = record.parameters.get(name)
            if isinstance(old, Cell) and isinstance(binding, Cell) and self.passing != "reference":
                copy(binding, old)  # a static record keeps its cells
            else:
                record.parameters[name] = binding
        record.copy_back = copy_back

    def bind(
        self,
        parameter: Variable | Routine,
        argument: s.Expr,
        record: Activation,
        at: Activation,
        copy_back: dict[str, Cell],
    ) -> Binding:
        if isinstance(parameter, Routine):
            assert isinstance(argument, s.Name)
            return self.closure(argument, at)
        passing = "reference" if parameter.role == "var" else self.passing
        if passing == "name":
            return Thunk(argument, at)
        if passing == "reference" and self.is_variable(argument, at):
            return Reference(self.cell(argument, at))
        cell = self.allocate(parameter, record, argument.span)
        if passing == "value-result" and self.is_variable(argument, at):
            copy_back[parameter.name] = self.cell(argument, at)
            transfer(copy_back[parameter.name], cell, argument.span)
        else:
            # An expression has no address, so it gets a temporary, and changes to that are lost.
            self.fill(cell, argument, at)
        return cell

    def activate(self, record: Activation, call: Span) -> Value:
        routine = record.routine
        assert routine.body
        if len(self.stack) >= limits.PASCAL_DEPTH:
            message = (
                f"runaway recursion: `{routine.name}` is called with "
                f"{limits.PASCAL_DEPTH:,} calls unfinished, which is the limit"
            )
            fault(message, call, help="check that each call comes closer to a case that stops")
        record.return_address = call if routine.owner else None
        overwritten = self.waiting.get(record)
        self.waiting[record] = call
        self.stack.append(record)
        if isinstance(self.scope, DynamicScope):
            self.scope.enter(record)
        self.emit(events.Called(record, call, overwritten))
        self.execute(routine.body, record)
        result = self.finish(record, call, routine.body.end)
        if isinstance(self.scope, DynamicScope):
            self.scope.leave(record)
        self.stack.pop()
        if overwritten:
            self.waiting[record] = overwritten
        else:
            del self.waiting[record]
        return result

    def finish(self, record: Activation, call: Span, end: Span) -> Value:
        """The return sequence. A procedure's result is never used."""
        for name, target in record.copy_back.items():
            parameter = record.parameters[name]
            assert isinstance(parameter, Cell)
            transfer(parameter, target, call)
            self.emit(events.CopiedBack(record, parameter, target))
        result = None
        if record.result:
            assert isinstance(record.result.type, Ordinal)
            if (result := record.result.value) is None:
                result = record.result.type.value(0)
                message = f"`{record.routine.name}` returns without setting its result"
                self.warnings.warn(message, end, f"taken to be {spelt(result)}")
        if record.return_address and record.return_address != call:
            self.go_astray(record, call, record.return_address, end)
        self.emit(events.Returned(record, end, result))
        return 0 if result is None else result

    def go_astray(self, record: Activation, call: Span, actual: Span, end: Span) -> None:
        # Nothing else remembers the first call's address, and only its caller could store it again.
        self.emit(events.ReturnedAstray(record, end, call, actual))
        name = record.routine.name
        fault(
            f"`{name}` returns to the wrong place: a recursive call overwrote its return address",
            end,
            Note(call, "it should go back here"),
            Note(actual, "but its one record says to go back here"),
            help="the way back to the main program is lost, so the run could never finish "
            "and was stopped. Recursion needs a record for each call",
        )

    def call_builtin(
        self, name: str, arguments: Sequence[s.Expr], span: Span, at: Activation
    ) -> Value:
        if name in STANDARD_FUNCTIONS:
            return operators.standard_function(name, self.value(arguments[0], at))
        for argument in arguments:
            if name in ("read", "readln"):
                self.store(self.cell(argument, at), self.console.read_integer(argument.span), span)
            else:
                value = self.value(argument, at)
                width = self.value(argument.width, at) if isinstance(argument, s.Padded) else 0
                self.console.write(value, int(width), argument.span)
        if name == "writeln":
            self.console.write("\n", 0, span)
        elif name == "readln":
            self.console.skip_line()
        return 0


def transfer(source: Cell, target: Cell, span: Span) -> None:
    """Copy in or out for value-result, where either end may be a subrange."""
    if source.value is not None:
        within(target.type, source.value, target.name, span)
    copy(source, target)
