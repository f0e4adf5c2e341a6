"""Analyses in Python: one of ours by name, or one that a student defines in a few lines."""

import operator
import traceback
from collections.abc import Callable, Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.ir import notation
from glasscc.ir.operands import used_by, written_by
from glasscc.ir_program import IrProgram, read_ir
from glasscc.optimize import dataflow
from glasscc.optimize.chart import By, Chart
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.study import Study, expression_text, inputs, study, written
from glasscc.optimize.subject import subject_of
from glasscc.program import Program
from glasscc.source import Span

MEETS = {"union": (operator.or_, "∪"), "intersection": (operator.and_, "∩")}


class AnalysisError(CompileError):
    """A fault in a student's analysis."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this, in place of a traceback through the solver."""
        return str(self).splitlines()


class Expression(str):
    """Text such as "a + b", which knows the variables that it `uses`."""

    uses: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Statement:
    """What a transfer function is told of a statement. Variables are their names."""

    number: str
    text: str
    defines: frozenset[str]
    uses: frozenset[str]
    expression: Expression | None  # the `a + b` of `x = a + b`
    may_define: frozenset[str]  # through a pointer, or by a call
    may_use: frozenset[str]


@dataclass(frozen=True)
class Code:
    """What a boundary or an initial value is told of the function, if it is a function itself."""

    statements: tuple[Statement, ...]
    variables: frozenset[str]
    inputs: frozenset[str]  # those that have a value at ENTRY
    expressions: frozenset[Expression]


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """`transfer(statement, value)` gives the value on the statement's other side."""

    direction: Literal["forward", "backward"]
    boundary: Any  # at ENTRY or, going backward, at EXIT
    meet: str | Callable[[Any, Any], Any]  # "union", "intersection" or a function of two values
    transfer: Callable[[Statement, Any], Any]
    initial: Any = None  # by default ∅ for a union, and otherwise ⊤, which any meet ignores
    name: str = "your analysis"

    def __post_init__(self) -> None:
        if self.direction not in ("forward", "backward"):
            raise ValueError(f'`direction` is "forward" or "backward", not {self.direction!r}')
        if not (callable(self.meet) or self.meet in tuple(MEETS)):
            raise ValueError(f'`meet` is "union", "intersection" or a function, not {self.meet!r}')
        if not callable(self.transfer):
            raise TypeError("`transfer` is a function of a statement and a value")


def analyse(
    program: Program | IrProgram | str,
    analysis: Analysis | str,
    by: By = "block",
    function: str | None = None,
) -> Study:
    """Solve `analysis` for a function: by default the only one, or `main`. Text is read as IR."""
    program = read_ir(program) if isinstance(program, str) else program
    if not isinstance(program, Program | IrProgram):
        raise TypeError(f"`analyse` takes a program or three-address text, not {program!r}")
    subject = subject_of(program)
    functions = {each.name: each for each in subject.module.functions}
    name = function or (next(iter(functions)) if len(functions) == 1 else "main")
    if name not in functions:
        known = ", ".join(functions) or "none"
        raise ValueError(f"there is no function {name!r}; `function=` chooses one of: {known}")
    if not isinstance(analysis, Analysis):
        return study(analysis, functions[name], subject.notation, by)
    return _Trial(analysis, Chart(functions[name], subject.notation, by)).solved()


class _Trial:
    """Runs a student's functions, and turns whatever goes wrong in them into a message."""

    def __init__(self, own: Analysis, chart: Chart) -> None:
        self.own, self.chart = own, chart
        self.views = {s.number: _view(chart, s) for s in chart.statements}
        self.last_change: dataflow.Updated[Any] | None = None

    def solved(self) -> Study:
        own, chart, views = self.own, self.chart, tuple(self.views.values())
        code = Code(
            views,
            frozenset(chart.variables.values()),
            frozenset(chart.variables[variable] for variable in inputs(chart)),
            frozenset(view.expression for view in views if view.expression),
        )
        meet, sign = MEETS[own.meet] if isinstance(own.meet, str) else (own.meet, "∧")

        def given(role: str, value: Any) -> Any:
            make = (lambda: value(code)) if callable(value) else (lambda: value)
            return self._call(role, chart.function.span, make)

        initial = frozenset() if own.initial is None and sign == "∪" else own.initial
        analysis = dataflow.Analysis(
            own.direction,
            given("boundary", own.boundary),
            lambda one, other: self._call("meet", chart.function.span, meet, one, other),
            self._transfer,
            None if initial is None else given("initial", initial),
        )
        result = Study(own.name, chart, analysis, lambda value: value, sign)
        result.solve(self._watch)
        return result

    def _transfer(self, block: Block, value: Any) -> Any:
        statements = self.chart.all[block.number].statements
        for statement in statements if self.own.direction == "forward" else statements[::-1]:
            span, view = statement.instructions[-1].span, self.views[statement.number]
            value = self._call("transfer", span, self.own.transfer, view, value)
        return value

    def _call(self, role: str, span: Span, function: Callable[..., Any], *given: Any) -> Any:
        """The function gets copies, so it is free to change them."""
        try:
            value = function(*map(_thawed, given))
        except Exception as error:
            frames = [
                f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__
            ]
            where = f"it was raised in line {frames[0].lineno} of your Python" if frames else ""
            values = " and ".join(written(v)[:80] for v in given if not isinstance(v, Statement))
            message = f"your `{role}` raised {type(error).__name__}: {error}"
            label = f"given {values}" if values else ""
            raise AnalysisError(Diagnostic(message, span, label, help=where)) from None
        if value is None:
            fix = "give a value, such as `set()`; a function needs a `return` on every path"
            raise AnalysisError(Diagnostic(f"your `{role}` gave None", span, help=fix))
        if isinstance(self.own.meet, str):
            if not isinstance(value, set | frozenset) and value != {}:
                message = f"your `{role}` gave {value!r:.80}, but the {self.own.meet} needs a set"
                raise AnalysisError(Diagnostic(message, span))
            value = frozenset(value)
        if _size(value) > limits.ANALYSIS_VALUE:
            raise self._unsettled(f"a value is past the limit of {limits.ANALYSIS_VALUE:,} parts")
        return frozenset(value) if isinstance(value, set) else value

    def _watch(self, event: object) -> None:
        if isinstance(event, dataflow.Updated) and self.chart.all[event.block.number].statements:
            self.last_change = event
        elif isinstance(event, dataflow.RoundBegan) and event.number > limits.ANALYSIS_PASSES:
            raise self._unsettled(f"it is still changing after {limits.ANALYSIS_PASSES:,} passes")

    def _unsettled(self, reason: str) -> AnalysisError:
        span = self.last_change.block.last.span if self.last_change else self.chart.function.span
        fix = "values must move one way only (a monotone transfer), and only finitely far"
        message = f"{self.own.name} does not settle: {reason}"
        return AnalysisError(Diagnostic(message, span, "the last change was here", help=fix))


def _view(chart: Chart, statement: notation.Statement) -> Statement:
    def names(of: Callable[[Any], Collection[Any]], code: Collection[Any]) -> frozenset[str]:
        return frozenset(chart.variables[v] for i in code for v in of(i) if v in chart.variables)

    code, expression = statement.instructions, None
    for instruction in code:
        if text := expression_text(chart, instruction):
            expression = Expression(text)
            expression.uses = names(used_by, [instruction])
    return Statement(
        statement.number,
        statement.text,
        names(lambda instruction: [written_by(instruction)], code),
        names(used_by, code),
        expression,
        names(chart.aliases.changed_unseen, code),
        names(chart.aliases.read_unseen, code),
    )


def _thawed(value: Any) -> Any:
    if isinstance(value, frozenset):
        return set(value)
    return value if isinstance(value, Statement) else deepcopy(value)


def _size(value: object) -> int:
    if isinstance(value, Mapping):
        return sum(map(_size, value.items()))
    if isinstance(value, set | frozenset | list | tuple):
        return 1 + sum(map(_size, value))
    if isinstance(value, int):
        return 1 + value.bit_length() ** 2 // 1000  # Python refuses to print a very long number
    return 1 + len(value) // 100 if isinstance(value, str) else 1
