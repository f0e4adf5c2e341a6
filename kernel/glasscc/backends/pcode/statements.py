"""Translate statements: structured control flow becomes labels and jumps."""

from dataclasses import replace
from typing import assert_never

from glasscc import arithmetic
from glasscc.backends.pcode.builder import Builder, held_as
from glasscc.backends.pcode.expressions import (
    effect,
    has_result,
    in_memory,
    jump,
    move_on,
    store,
    value,
)
from glasscc.frontend import checked, types
from glasscc.frontend.checked import Statement
from glasscc.frontend.flow import cases_of
from glasscc.ir.lower_statements import Exits
from glasscc.source import Span


def statement(builder: Builder, node: Statement, exits: Exits) -> None:
    """The stack is empty before a statement and after it."""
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
        case checked.If(condition, then, otherwise):
            jump(builder, condition, False, other := builder.label())
            statement(builder, then, exits)
            if otherwise:
                builder.emit(then.span.last_character, "ujp", end := builder.label())
                builder.mark(other)
                statement(builder, otherwise, exits)
            builder.mark(end if otherwise else other)
        case checked.While(condition, body):
            _loop(builder, condition, body, None, exits)
        case checked.For(start, test, step, body):
            for inner in start:
                statement(builder, inner, exits)
            _loop(builder, test, body, step, exits)
        case checked.DoWhile(body, condition):
            top, again, end = builder.label(), builder.label(), builder.label()
            builder.mark(top)
            statement(builder, body, replace(exits, on_break=end, on_continue=again))
            builder.mark(again)
            jump(builder, condition, True, top)
            builder.mark(end)
        case checked.Switch():
            _switch(builder, node, exits)
        case checked.Case(_, body):
            builder.mark(exits.cases[node])
            statement(builder, body, exits)
        case checked.Break():
            builder.emit(node.span, "ujp", exits.on_break)
        case checked.Continue():
            builder.emit(node.span, "ujp", exits.on_continue)
        case checked.Return(result):
            leave(builder, result, node.span)
        case _:
            assert_never(node)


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
    builder.emit(step.span if step else body.span.last_character, "ujp", top)
    builder.mark(end)


def _switch(builder: Builder, node: checked.Switch, exits: Exits) -> None:
    span, type_ = node.subject.span, node.subject.type
    builder.emit(span, "lda", subject := builder.scratch("subject", type_, span))
    store(builder, node.subject, type_, span)
    cases = {case: builder.label() for case in cases_of(node)}
    default = end = builder.label()
    for case, label in cases.items():
        for number in case.values:
            if number is None:
                default = label
                continue
            builder.emit(span, "lod", subject)
            builder.emit(span, "ldc", number)
            builder.emit(span, "neq")
            builder.emit(span, "fjp", label)
    builder.emit(span, "ujp", default)
    statement(builder, node.body, replace(exits, on_break=end, cases=cases))
    builder.mark(end)


def leave(builder: Builder, result: checked.Expr | None, span: Span) -> None:
    """Return. If a number is owed and none is given, as at the end of `main`, it is 0."""
    function = builder.function.symbol
    if result and builder.result_address:
        builder.emit(span, "lod", builder.result_address)
        store(builder, result, result.type, span)
    elif result:
        (value if has_result(function) else effect)(builder, result)
    elif has_result(function):
        builder.emit(span, "ldc", arithmetic.convert(0, held_as(function.type.result)))
    builder.emit(span, "ret")


def _declare(builder: Builder, node: checked.Declare) -> None:
    if node.initials is None:
        return
    name, type_, size_of = builder.name(node.variable), node.variable.type, builder.size_of
    if sum(size_of(initial.value.type) for initial in node.initials) < size_of(type_):
        builder.emit(node.span, "lda", name)
        if types.is_scalar(type_):
            builder.emit(node.span, "ldc", arithmetic.convert(0, held_as(type_)))
            builder.emit(node.span, "sto", None, in_memory(type_))
        else:
            builder.emit(node.span, "clr", size_of(type_))
    for initial in node.initials:
        span = node.span if types.is_scalar(type_) else initial.span
        builder.emit(span, "lda", name)
        move_on(builder, initial.offset, span)
        store(builder, initial.value, initial.value.type, span)


def _allocate(builder: Builder, node: checked.Allocate) -> None:
    array, span = node.variable, node.span
    assert array.length and isinstance(array.type, types.Array)
    builder.emit(span, "lda", builder.name(array))
    if node.below:
        builder.emit(span, "lod", builder.name(node.below))
    else:
        builder.emit(span, "ldc", 0)
    builder.emit(span, "lda", builder.name(array.length))
    store(builder, node.length, array.length.type, span, keep=True)
    builder.emit(span, "alc", builder.size_of(array.type.element))
    builder.emit(span, "sto")
