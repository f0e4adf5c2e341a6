"""Check statements, and spell out the ones that C lacks."""

from glasscc.frontend import checked, syntax, types
from glasscc.frontend.checked import Expr, Statement
from glasscc.frontend.constants import fold
from glasscc.frontend.context import a, any_invalid, declared_here, it_is
from glasscc.frontend.conversions import convert
from glasscc.frontend.dialects.checking import declarations, expressions, operators
from glasscc.frontend.dialects.checking.context import Course, Mistake
from glasscc.frontend.dialects.checking.matching import fitted, is_block, reference_to
from glasscc.frontend.types import CHAR, FLOAT, INT, UNKNOWN, VOID, Array


def block(course: Course, node: syntax.Block) -> checked.Block:
    """Check a block's items in the current scope."""
    checked_items = [part for item in node.items for part in _item(course, item)]
    return checked.Block(tuple(checked_items), span=node.span)


def _item(course: Course, node: syntax.Statement | syntax.Declaration) -> list[Statement]:
    if isinstance(node, syntax.Declaration):
        return declarations.declaration(course, node)
    return [statement(course, node)]


def statement(course: Course, node: syntax.Statement) -> Statement:
    span = node.span
    match node:
        case syntax.ExpressionStatement(None):
            return checked.Block((), span=span)
        case syntax.ExpressionStatement(expression) if expression:
            return checked.Evaluate(_effect(course, expression), span=span)
        case syntax.Block():
            with course.inner_scope("block", node):
                return block(course, node)
        case syntax.If(condition, then, otherwise):
            test, yes = operators.condition(course, condition), statement(course, then)
            no = statement(course, otherwise) if otherwise else None
            return checked.If(test, yes, no, span=span)
        case syntax.While(condition, body):
            test = operators.condition(course, condition)
            return checked.While(test, _loop_body(course, body), span=span)
        case syntax.DoWhile(body, condition):
            repeated = _loop_body(course, body)
            return checked.DoWhile(repeated, operators.condition(course, condition), span=span)
        case syntax.For():
            return _for(course, node)
        case syntax.Switch():
            return _switch(course, node)
        case syntax.Break() | syntax.Continue():
            if not (course.body and course.body.loops):
                course.fail(f"`{span.text.rstrip(';').strip()}` is not inside a loop", span)
            is_break = isinstance(node, syntax.Break)
            return checked.Break(span=span) if is_break else checked.Continue(span=span)
        case syntax.Return():
            return _return(course, node)
        case syntax.Print():
            return _print(course, node)
        case syntax.Scan(targets):
            reads = (checked.Evaluate(_scan(course, name), span=span) for name in targets)
            return checked.Block(tuple(reads), span=span)
    raise AssertionError(f"no course's grammar builds a {type(node).__name__} here")


def _effect(course: Course, node: syntax.Expr) -> Expr:
    """An expression whose value is thrown away, so that it need have none."""
    expr = expressions.value(course, node)
    if is_block(expr.type) and not course.rules.assigns_blocks:
        return course.fail(f"{it_is(expr)}, which can only be subscripted or passed", expr.span)
    return expr


def _loop_body(course: Course, node: syntax.Statement) -> Statement:
    assert course.body is not None
    course.body.loops += 1
    body = statement(course, node)
    course.body.loops -= 1
    return body


def _for(course: Course, node: syntax.For) -> Statement:
    with course.inner_scope("for", node):
        start = tuple(_item(course, node.start))
        test = operators.condition(course, node.condition) if node.condition else None
        step = _effect(course, node.step) if node.step else None
        return checked.For(start, test, step, _loop_body(course, node.body), span=node.span)


def _switch(course: Course, node: syntax.Switch) -> Statement:
    """A case never falls through, so each gains a `break`."""
    subject = operators.number(course, expressions.value(course, node.subject), "`switch`")
    assert isinstance(node.body, syntax.Block)
    labels: list[Expr | None] = []
    bodies: list[Statement] = []
    for case in node.body.items:
        assert isinstance(case, syntax.Case)
        labels.append(expressions.value(course, case.values[0]) if case.values[0] else None)
        leave = checked.Break(span=case.span.last_character)
        bodies.append(checked.Block((statement(course, case.body), leave), span=case.span))
    values = [fold(label) if label else None for label in labels]
    firsts = {value: index for index, value in reversed(list(enumerate(values)))}
    for index, (label, value) in enumerate(zip(labels, values, strict=True)):
        if label and firsts[value] != index:
            course.report.warn(
                "an earlier `case` has this value, so this one never runs", label.span
            )
    if FLOAT in [subject.type, *(label.type for label in labels if label)]:
        return _switch_on_float(course, subject, labels, bodies, node)
    cases = [
        checked.Case((int(fold(label) or 0) if label else None,), body, span=body.span)
        for label, body in zip(labels, bodies, strict=True)
    ]
    inside = checked.Block(tuple(cases), span=node.body.span)
    return checked.Switch(convert(subject, INT), inside, span=node.span)


def _switch_on_float(
    course: Course,
    subject: Expr,
    labels: list[Expr | None],
    bodies: list[Statement],
    node: syntax.Switch,
) -> Statement:
    """C can switch only on an integer. This is a list of `if`s, in a loop that runs once."""
    span = node.subject.span
    kept = course.hidden_variable("subject", subject.type, span)
    keep = checked.Assign(kept, subject, type=subject.type, span=span)
    steps: list[Statement] = [checked.Evaluate(keep, span=span)]
    for label, body in zip(labels, bodies, strict=True):
        test = operators.arithmetic(course, "==", kept, label, label.span) if label else None
        steps.append(checked.If(test, body, None, span=body.span) if test else body)
    never = checked.Constant(0, type=INT, span=span)
    return checked.DoWhile(checked.Block(tuple(steps), span=node.span), never, span=node.span)


def _return(course: Course, node: syntax.Return) -> Statement:
    assert course.body is not None
    function, span = course.body.function, node.span
    name, result, notes = function.name, function.type.result, declared_here(function)
    if node.value is None:
        if result not in (VOID, UNKNOWN):
            course.fail(
                f"`{name}` returns {a(result)}, so `return` needs a value", span, "", *notes
            )
        return checked.Return(None, span=span)
    given = expressions.value(course, node.value)
    if result == VOID:
        value: Expr | None = course.fail(
            f"`{name}` is `void`, so it cannot return a value", given.span, "", *notes
        )
    elif (value := fitted(course, given, result)) is None:
        message = f"`{name}` returns {a(result)}, but {it_is(given)}"
        value = course.refuse(Mistake.RETURNED_TYPE, message, span, *notes)
    elif is_block(result) and given.type != result and not any_invalid(given):
        # Structs that match by their fields may yet differ in size.
        value = expressions.assigned(
            course, course.hidden_variable("fit", result, span), given, span
        )
    return checked.Return(value, span=span)


# C0's input and output become calls, chosen by the type of what is read or written.


def _print(course: Course, node: syntax.Print) -> Statement:
    """The string is out before the value is worked out."""
    calls: list[Expr] = []
    if node.text:
        data = node.text.value + (b"\0" if node.value else b"\n\0")
        text = checked.String(data, type=Array(CHAR, len(data)), span=node.text.span)
        calls.append(course.library_call("print_text", reference_to(text), span=node.span))
    if node.value:
        value = operators.number(course, expressions.value(course, node.value), "`printf`")
        if not any_invalid(value):
            calls.append(course.library_call(f"print_{value.type}", value, span=node.span))
    return checked.Block(tuple(checked.Evaluate(c, span=node.span) for c in calls), span=node.span)


def _scan(course: Course, name: syntax.Name) -> Expr:
    target = expressions.place(course, name, name.span)
    if not types.is_scalar(target.type):
        return operators.number(course, target, "`scanf`")
    value = course.library_call(f"scan_{target.type}", span=name.span)
    return checked.Assign(target, value, type=target.type, span=name.span)
