"""Declare and define functions, and hold each header to the ones before it."""

from glasscc.diagnostics import Note
from glasscc.frontend import checked, symbols, syntax, types
from glasscc.frontend.context import Body, a, declared_here
from glasscc.frontend.dialects.checking import declarations, statements
from glasscc.frontend.dialects.checking.context import Course, Mistake
from glasscc.frontend.dialects.checking.matching import as_passed, is_block, matches
from glasscc.frontend.flow import can_finish
from glasscc.frontend.types import INT, UNKNOWN, VOID, Type
from glasscc.source import Span


def prototype(course: Course, result: Type, node: syntax.Declarator) -> None:
    with course.inner_scope("prototype", node):
        function, _ = _header(course, result, node)
    _join(course, function)


def definition(course: Course, node: syntax.FunctionDefinition) -> None:
    result = declarations.base_type(course, node.specifiers)
    with course.inner_scope("function", node):  # parameters share it with the body's variables
        function, parameters = _header(course, result, node.declarator)
        function.is_defined = True
        inner, course.scope = course.scope, course.top
        known = _join(course, function)
        course.scope, course.body = inner, Body(function)
        body = statements.block(course, node.body)
        variables, course.body = tuple(course.body.locals), None
    course.functions.append(checked.Function(known, parameters, body, variables, span=node.span))
    _check_ending(course, function, body)


def _header(
    course: Course, result: Type, node: syntax.Declarator
) -> tuple[symbols.Function, tuple[symbols.Variable, ...]]:
    name, signature = declarations.name_of(node), node.derivations[0]
    assert isinstance(signature, syntax.FunctionOf)
    written, parameters = [], []
    for parameter in signature.parameters:
        base = declarations.base_type(course, parameter.specifiers)
        written.append(type_ := declarations.declared_type(course, base, parameter.declarator))
        own = declarations.name_of(parameter.declarator)
        parameters.append(symbols.Variable(own.text, as_passed(type_), own.span, "parameter"))
        if is_block(type_):
            course.by_reference[parameters[-1]] = type_
        declarations.introduce(course, parameters[-1])
    spans = tuple(parameter.span for parameter in signature.parameters)
    type_ = types.Function(result, tuple(written))
    return symbols.Function(name.text, type_, name.span, name.text, spans), tuple(parameters)


def _join(course: Course, new: symbols.Function) -> symbols.Function:
    """Every header of one name means one function, whose type is that of the first."""
    name, first = new.name, course.routines.setdefault(new.name, new)
    if first is new:
        if (taken := course.top.own(name)) is None:
            course.add(new)
        elif not course.rules.functions_apart:
            message = f"`{name}` is declared twice in one scope"
            course.fail(message, new.span, "", *declared_here(taken, "first declared here"))
    elif first.is_defined and new.is_defined:
        notes = declared_here(first, "first defined here")
        course.refuse(Mistake.REPEATED_FUNCTION, f"`{name}` is defined twice", new.span, *notes)
    else:
        if not _agree(course, first.type, new.type):
            was, now = (types.spell(function.type, name) for function in (first, new))
            message = f"`{now}` disagrees with an earlier declaration"
            notes = declared_here(first, f"declared as `{was}`")
            course.refuse(Mistake.DISAGREEMENT, message, new.span, *notes)
        elif new.is_defined:
            first.span, first.parameter_spans = new.span, new.parameter_spans
        first.is_defined |= new.is_defined
    return first


def _agree(course: Course, one: types.Function, other: types.Function) -> bool:
    left, right = ((f.result, *(f.parameters or ())) for f in (one, other))
    pairs = zip(left, right, strict=False)
    return len(left) == len(right) and all(matches(course, x, y) for x, y in pairs)


def _check_ending(course: Course, function: symbols.Function, body: checked.Block) -> None:
    name, result = function.name, function.type.result
    if name == "main":
        is_usual = not function.type.parameters and result in (INT, VOID)
        if course.rules.main_takes_nothing and not is_usual:
            course.fail("`main` must be `void main(void)` or `int main(void)`", function.span)
    elif result not in (VOID, UNKNOWN) and can_finish(body):
        end, promise = body.span.last_character, Note(function.span, f"returns {a(result)}")
        has_return = any(isinstance(part, checked.Return) for part in syntax.walk(body))
        if course.rules.needs_a_return and not has_return:
            course.fail(f"`{name}` has no `return`", end, "", promise)
        else:
            course.report.warn(f"`{name}` can reach its end without a `return`", end, "", promise)


def finish(course: Course, unit: Span) -> None:
    """Settle what only the end of the file can."""
    for name, function in course.routines.items():
        if name in course.statics:  # the two need different labels
            course.statics[name].variable.label = f"{name}.variable"
        is_needed = course.rules.defines_all_declared or function in course.first_calls
        if is_needed and not function.is_defined:
            call = course.first_calls.get(function)
            notes = [Note(call, "called here")] if call else []
            message = f"`{name}` is declared, but never defined"
            course.refuse(Mistake.NEVER_DEFINED, message, function.span, *notes)
    main = course.routines.get("main")
    if course.rules.needs_main and not (main and main.is_defined):
        course.fail(f"a {course.rules.title} program must define `main`", unit.last_character)
