"""Lower statements: structured control flow becomes labels and jumps."""

from dataclasses import dataclass, field, replace
from typing import assert_never

from glasscc import arithmetic
from glasscc.arithmetic import Scalar
from glasscc.frontend import checked, types
from glasscc.frontend.checked import Statement
from glasscc.frontend.flow import cases_of
from glasscc.ir import code as ir
from glasscc.ir.builder import Builder
from glasscc.ir.code import Address, Const
from glasscc.ir.lower_blocks import WORD, clear_block, copy_block, copy_words, moved
from glasscc.ir.lower_expressions import effect, jump, value
from glasscc.source import Span


@dataclass(frozen=True)
class Exits:
    """The labels that the enclosing loops and `switch` offer: inherited attributes."""

    on_break: str = ""
    on_continue: str = ""
    cases: dict[checked.Case, str] = field(default_factory=dict)


def statement(builder: Builder, node: Statement, exits: Exits) -> None:
    match node:
        case checked.Declare():
            _declare(builder, node)
        case checked.Allocate():
            _allocate(builder, node)
        case checked.Evaluate(expression):
            effect(builder, expression)
        case checked.Block(statements):
            for inner in statements:
                statement(builder, inner, exits)
        case checked.If():
            _if(builder, node, exits)
        case checked.While(condition, body):
            _loop(builder, condition, body, None, exits)
        case checked.For(start, condition, step, body):
            for inner in start:
                statement(builder, inner, exits)
            _loop(builder, condition, body, step, exits)
        case checked.DoWhile(body, condition):
            top, test, end = builder.label(), builder.label(), builder.label()
            builder.mark(top)
            statement(builder, body, replace(exits, on_break=end, on_continue=test))
            builder.mark(test)
            jump(builder, condition, True, top)
            builder.mark(end)
        case checked.Switch():
            _switch(builder, node, exits)
        case checked.Case(_, body):
            builder.mark(exits.cases[node])
            statement(builder, body, exits)
        case checked.Break():
            builder.emit(ir.Jump(exits.on_break, span=node.span))
        case checked.Continue():
            builder.emit(ir.Jump(exits.on_continue, span=node.span))
        case checked.Return(result):
            leave(builder, result, node.span)
        case _:
            assert_never(node)


def _if(builder: Builder, node: checked.If, exits: Exits) -> None:
    other = builder.label()
    jump(builder, node.condition, False, other)
    statement(builder, node.then, exits)
    if node.otherwise is None:
        builder.mark(other)
        return
    end = builder.label()
    if not isinstance(builder.code[-1] if builder.code else None, ir.Jump | ir.Return):
        builder.emit(ir.Jump(end, span=node.then.span.last_character))
    builder.mark(other)
    statement(builder, node.otherwise, exits)
    builder.mark(end)


def _loop(
    builder: Builder,
    condition: checked.Expr | None,
    body: Statement,
    step: checked.Expr | None,
    exits: Exits,
) -> None:
    top, end = builder.label(), builder.label()
    next_round = builder.label() if step else top
    builder.mark(top)
    if condition:
        jump(builder, condition, False, end)
    statement(builder, body, replace(exits, on_break=end, on_continue=next_round))
    if step:
        builder.mark(next_round)
        effect(builder, step)
    builder.emit(ir.Jump(top, span=step.span if step else body.span.last_character))
    builder.mark(end)


def _switch(builder: Builder, node: checked.Switch, exits: Exits) -> None:
    subject, span = value(builder, node.subject), node.subject.span
    cases = {case: builder.label() for case in cases_of(node)}
    default = end = builder.label()
    for case, label in cases.items():
        for number in case.values:
            if number is None:
                default = label
            else:
                constant = Const(number, ir.scalar_of(subject))
                builder.emit(ir.Branch("==", subject, constant, label, span=span))
    builder.emit(ir.Jump(default, span=span))
    statement(builder, node.body, replace(exits, on_break=end, cases=cases))
    builder.mark(end)


def leave(builder: Builder, result: checked.Expr | None, span: Span) -> None:
    """Return. If a number is owed and none is given, as at the end of `main`, it is 0."""
    scalar = result_of(builder.function)
    if result and types.is_scalar(result.type):
        builder.emit(ir.Return(value(builder, result), span=span))
        return
    if result and builder.result_address:
        to, source = builder.result_address, value(builder, result)
        if builder.layout.alignment_of(result.type) % WORD:
            copy_block(builder, to, source, result.type, span)
        else:  # the C-- course's simulator has no library to call
            copy_words(builder, to, source, builder.layout.size_of(result.type), span)
    elif result:
        effect(builder, result)
    zero = Const(arithmetic.convert(0, scalar), scalar) if scalar else None
    builder.emit(ir.Return(zero, span=span))


def result_of(function: checked.Function) -> Scalar | None:
    """Even a `void main` has an exit code."""
    is_main = function.symbol.name == "main"
    return Scalar.I32 if is_main else types.scalar_of(function.symbol.type.result)


def _declare(builder: Builder, node: checked.Declare) -> None:
    if node.initials is None:
        return
    variable, type_, size_of = (
        builder.variable(node.variable),
        node.variable.type,
        builder.layout.size_of,
    )
    if variable.scalar:
        first = value(builder, node.initials[0].value) if node.initials else None
        zero = Const(arithmetic.convert(0, variable.scalar), variable.scalar)
        builder.emit(ir.Copy(variable, first or zero, span=node.span))
        return
    if sum(size_of(initial.value.type) for initial in node.initials) < size_of(type_):
        clear_block(builder, Address(variable), type_, node.span)
    for initial in node.initials:
        part, span = initial.value, initial.span
        source = value(builder, part)
        place = moved(builder, Address(variable), initial.offset, span)
        if types.is_scalar(part.type):
            builder.emit(ir.Store(place, source, span=span))
        else:
            copy_block(builder, place, source, part.type, span)


def _allocate(builder: Builder, node: checked.Allocate) -> None:
    array, span = node.variable, node.span
    assert array.length and isinstance(array.type, types.Array)
    length = builder.variable(array.length)
    builder.emit(ir.Copy(length, value(builder, node.length), span=span))
    below = builder.variable(node.below) if node.below else None
    builder.emit(ir.Allocate(builder.variable(array), length, array.type.element, below, span=span))
