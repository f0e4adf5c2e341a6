"""Check statements: their conditions, their scopes, and where each may stand."""

from typing import assert_never

from glasscc import arithmetic
from glasscc.diagnostics import Note
from glasscc.frontend import checked, declarations, expressions, syntax, types, variable_lengths
from glasscc.frontend.checked import Statement
from glasscc.frontend.context import (
    Body,
    Context,
    OpenSwitch,
    a,
    any_invalid,
    declared_here,
    invalid,
    it_is,
    quoted,
)
from glasscc.frontend.conversions import as_if_assigned, convert, promoted
from glasscc.frontend.types import UNKNOWN, VOID


def block(context: Context, node: syntax.Block) -> checked.Block:
    """Check a block's items in the current scope."""
    statements: list[Statement] = []
    for item in node.items:
        statements += block_item(context, item)
    return checked.Block(tuple(statements), span=node.span)


def block_item(context: Context, node: syntax.Statement | syntax.Declaration) -> list[Statement]:
    if isinstance(node, syntax.Declaration):
        return declarations.declaration(context, node)
    return [statement(context, node)]


def statement(context: Context, node: syntax.Statement) -> Statement:
    span, body = node.span, context.body
    assert body is not None
    match node:
        case syntax.ExpressionStatement(expression):
            return _evaluate(context, expression) if expression else checked.Block((), span=span)
        case syntax.Block():
            with context.inner_scope("block", node):
                return block(context, node)
        case syntax.If(condition, then, otherwise):
            _warn_of_stray_semicolon(context, condition, then)
            return checked.If(
                expressions.condition(context, condition),
                statement(context, then),
                statement(context, otherwise) if otherwise else None,
                span=span,
            )
        case syntax.While(condition, inner):
            test = expressions.condition(context, condition)
            return checked.While(test, _loop_body(context, body, inner), span=span)
        case syntax.DoWhile(inner, condition):
            repeated = _loop_body(context, body, inner)
            return checked.DoWhile(repeated, expressions.condition(context, condition), span=span)
        case syntax.For():
            return _for(context, body, node)
        case syntax.Switch():
            return _switch(context, body, node)
        case syntax.Case():
            return _case(context, body, node)
        case syntax.Break():
            if not (body.loops or body.switches):
                context.fail("`break` is not inside a loop or a `switch`", span)
            return checked.Break(span=span)
        case syntax.Continue():
            if not body.loops:
                context.fail("`continue` is not inside a loop", span)
            return checked.Continue(span=span)
        case syntax.Return():
            return _return(context, body, node)
        case syntax.Invalid():
            declarations.skip(context, node)
            return checked.Evaluate(invalid(span), span=span)
        case syntax.Print() | syntax.Scan():
            raise AssertionError("in C these are calls")
        case _:
            assert_never(node)


def _evaluate(context: Context, node: syntax.Expr) -> Statement:
    expr = expressions.value(context, node)
    if isinstance(node, syntax.Binary) and node.op == "==" and not any_invalid(expr):
        fix = f"to assign, write `{node.left.span.text} = {node.right.span.text}`"
        context.report.warn("this compares, and throws the answer away", node.span, help=fix)
    return checked.Evaluate(expr, span=node.span)


def _warn_of_stray_semicolon(
    context: Context, condition: syntax.Expr, then: syntax.Statement
) -> None:
    is_empty = isinstance(then, syntax.ExpressionStatement) and then.span.text == ";"
    if is_empty and then.span.line == condition.span.line:
        message = "this `;` is all that the `if` controls, so what follows always runs"
        context.report.warn(message, then.span, help="remove the `;`")


def _loop_body(context: Context, body: Body, node: syntax.Statement) -> Statement:
    body.loops += 1
    repeated = statement(context, node)
    body.loops -= 1
    return repeated


def _for(context: Context, body: Body, node: syntax.For) -> Statement:
    with context.inner_scope("for", node):
        start = block_item(context, node.start)
        for symbol in context.scope.symbols.values():
            if getattr(symbol, "storage", None) != "local":
                message = f"a `for` can declare only plain variables, and `{symbol.name}` is not"
                context.fail(message, node.start.span)
        if any(
            isinstance(t.type, types.Struct) and t.type.record.fields
            for t in context.scope.tags.values()
        ):
            context.fail("a `for` cannot define a struct", node.start.span)
        condition = expressions.condition(context, node.condition) if node.condition else None
        step = expressions.value(context, node.step) if node.step else None
        repeated = _loop_body(context, body, node.body)
    return checked.For(tuple(start), condition, step, repeated, span=node.span)


def _switch(context: Context, body: Body, node: syntax.Switch) -> Statement:
    subject = expressions.value(context, node.subject)
    if not (types.is_integer(subject.type) or any_invalid(subject)):
        subject = context.fail(f"`switch` needs an integer, but {it_is(subject)}", subject.span)
    if subject.type in (types.LONG_LONG, types.UNSIGNED_LONG_LONG):
        subject = context.fail("`long long` is not in this subset", subject.span)
    subject = convert(subject, promoted(subject.type))
    body.switches.append(OpenSwitch(subject.type, variable_lengths.latest(context.scope)))
    inner = statement(context, node.body)
    body.switches.pop()
    return checked.Switch(subject, inner, span=node.span)


def _case(context: Context, body: Body, node: syntax.Case) -> Statement:
    if not body.switches:
        word = "`case`" if node.values[0] else "`default`"
        context.fail(f"{word} is not inside a `switch`", node.span)
        return statement(context, node.body)
    type_, seen = body.switches[-1].type, body.switches[-1].labels
    array = variable_lengths.latest(context.scope)
    if array and array is not body.switches[-1].newest_array:
        message = f"a jump to this label would skip the making of `{array.name}`"
        context.fail(
            message, node.span, "", *declared_here(array), help="put it in a block of its own"
        )
    values: list[int | None] = []
    for label in node.values:
        value = expressions.integer_constant(context, label, "a `case` label") if label else None
        if label and value is None:
            continue
        if value is not None and (kind := types.scalar_of(type_)):
            value = arithmetic.wrap(value, kind)
        span = label.span if label else node.span
        if value in seen:
            what = f"a case for {quoted(label)}" if label else "a `default`"
            context.fail(f"this `switch` already has {what}", span, "", Note(seen[value], "here"))
        seen[value] = span
        values.append(value)
    return checked.Case(tuple(values), statement(context, node.body), span=node.span)


def _return(context: Context, body: Body, node: syntax.Return) -> Statement:
    function, span = body.function, node.span
    name, result, notes = function.name, function.type.result, declared_here(function)
    value = expressions.value(context, node.value) if node.value else None
    if not function.is_defined:
        context.fail("`return` is not inside a function", span)
    elif value is None:
        if result not in (VOID, UNKNOWN):
            context.fail(
                f"`{name}` returns {a(result)}, so `return` needs a value", span, "", *notes
            )
    elif result != VOID:
        value = as_if_assigned(context, value, result, f"`{name}` returns {a(result)}", *notes)
        _warn_of_dangling_pointer(context, value)
    elif value.type not in (VOID, UNKNOWN):
        context.fail(f"`{name}` is `void`, so it cannot return a value", value.span, "", *notes)
    return checked.Return(value, span=span)


def _warn_of_dangling_pointer(context: Context, value: checked.Expr) -> None:
    match value.operand if isinstance(value, checked.Convert) else value:
        case checked.AddressOf(checked.Variable(local)) | checked.Decay(checked.Variable(local)):
            if local.storage != "static" and isinstance(value.type, types.Pointer):
                message = f"this returns the address of `{local.name}`, which ends with the call"
                context.report.warn(message, value.span, "", *declared_here(local))
