"""Give each expression a type: names, assignments, subscripts, fields and calls."""

from dataclasses import replace

from glasscc import arithmetic
from glasscc.diagnostics import Note, nearest
from glasscc.frontend import checked, symbols, syntax
from glasscc.frontend.checked import Expr
from glasscc.frontend.constants import fold
from glasscc.frontend.context import (
    a,
    any_invalid,
    count,
    declaration_of,
    declared_here,
    invalid,
    it_is,
    quoted,
)
from glasscc.frontend.conversions import convert
from glasscc.frontend.dialects.checking import operators
from glasscc.frontend.dialects.checking.context import Course, Mistake, on_first_line
from glasscc.frontend.dialects.checking.matching import (
    as_passed,
    fitted,
    is_block,
    reference_to,
)
from glasscc.frontend.scope_events import FieldUsed
from glasscc.frontend.types import CHAR, FLOAT, INT, Array, Struct
from glasscc.frontend.unknown_names import MOST_GUESSES
from glasscc.source import Span

C_INPUT_AND_OUTPUT = ("printf", "scanf", "puts", "putchar", "getchar")


def value(course: Course, node: syntax.Expr) -> Expr:
    span = node.span
    match node:
        case syntax.Name():
            return _name(course, node)
        case syntax.IntegerLiteral(number):
            return checked.Constant(arithmetic.wrap(number), type=INT, span=span)
        case syntax.FloatLiteral(real):
            return checked.Constant(real, type=FLOAT, span=span)
        case syntax.CharLiteral(code):
            return checked.Constant(code, type=CHAR, span=span)
        case syntax.Parenthesised(inner):
            expr = value(course, inner)  # in C0, brackets make a `char` an `int`
            return replace(convert(expr, INT) if expr.type == CHAR else expr, span=span)
        case syntax.Unary():
            return operators.unary(course, node)
        case syntax.Binary():
            return operators.binary(course, node)
        case syntax.Conditional():
            return operators.conditional(course, node)
        case syntax.Assign(_, target, source):
            return assigned(course, place(course, target, span), value(course, source), span)
        case syntax.Subscript():
            return _subscript(course, node)
        case syntax.Member():
            return _member(course, node)
        case syntax.Call():
            return _call(course, node)
    raise AssertionError(f"no course's grammar builds a {type(node).__name__}")


def _name(course: Course, node: syntax.Name) -> Expr:
    symbol, span = course.scope.find(node.text), node.span
    course.used(symbol, node)
    match symbol:
        case symbols.Variable():
            variable = checked.Variable(symbol, type=symbol.type, span=span)
            block = course.by_reference.get(symbol)
            return checked.Dereference(variable, type=block, span=span) if block else variable
        case symbols.Constant():
            return checked.Constant(symbol.value, type=symbol.type, span=span)
    if what := "function" if symbol else course.top.own_tag(node.text) and "struct":
        message = f"`{span.text}` names a {what}, not a variable"
        return course.refuse(Mistake.UNDEFINED_VARIABLE, message, span)
    return _undeclared(course, Mistake.UNDEFINED_VARIABLE, node)


def _undeclared(course: Course, kind: Mistake, name: syntax.Name) -> Expr:
    rules, span = course.rules, name.span
    # A course that grades by the line wants each line; otherwise once is enough.
    mention = f"{kind} {name.text}", span.line if rules.numbers_errors else len(course.functions)
    if mention in course.missing:
        return invalid(span)
    course.missing.add(mention)
    if kind is Mistake.UNDEFINED_FUNCTION and name.text in C_INPUT_AND_OUTPUT:
        offered = ", ".join(f"`{built_in}`" for built_in in rules.built_ins)
        fix = f"it has {offered}" if offered else ""
        return course.refuse(kind, f"{rules.title} has no `{span.text}`", span, help=fix)
    may_guess = course.report.count < MOST_GUESSES
    guess = nearest(name.text, course.scope.visible_names()) if may_guess else None
    message = f"`{span.text}` is not declared before this point"
    return course.refuse(kind, message, span, help=f"did you mean `{guess}`?" if guess else "")


def place(course: Course, node: syntax.Expr, whole: Span) -> Expr:
    """What is assigned to, or read into."""
    while isinstance(node, syntax.Parenthesised) and course.rules.assigns_in_brackets:
        node = node.inner
    target = value(course, node)
    if not isinstance(node, syntax.Name | syntax.Subscript | syntax.Member):
        message = (
            f"{quoted(node)} is not a variable, an element or a field, so it cannot be assigned"
        )
        return course.refuse(Mistake.NOT_A_PLACE, message, on_first_line(node.span, whole))
    if isinstance(target, checked.Constant):
        return course.fail(f"{quoted(node)} is a constant, so it cannot be changed", node.span)
    return target


def assigned(course: Course, target: Expr, source: Expr, span: Span) -> Expr:
    if any_invalid(target, source):
        return invalid(span)
    if is_block(target.type) and not course.rules.assigns_blocks:
        message = f"in {course.rules.title} an array cannot be assigned, and {it_is(target)}"
        return course.fail(message, target.span, help="assign its elements one at a time")
    if (new := fitted(course, source, target.type)) is None:
        message = f"the sides of `=` differ in type: {it_is(target)}, but {it_is(source)}"
        return course.refuse(Mistake.ASSIGNED_TYPE, message, span, *declaration_of(target))
    if not is_block(target.type):
        return checked.Assign(target, new, type=target.type, span=span)
    size = min(course.layout.size_of(side.type) for side in (target, source))
    return checked.CopyWords(target, source, size, type=target.type, span=span)


def _subscript(course: Course, node: syntax.Subscript) -> Expr:
    array, given, span = value(course, node.array), value(course, node.index), node.span
    if not (isinstance(array.type, Array) or any_invalid(array)):
        message = f"only an array can be subscripted, but {it_is(array)}"
        array = course.refuse(Mistake.NOT_AN_ARRAY, message, array.span, *declaration_of(array))
    if (index := fitted(course, given, INT)) is None:
        message = f"a subscript must be an `int`, but {it_is(given)}"
        index = course.refuse(Mistake.SUBSCRIPT_TYPE, message, on_first_line(given.span, span))
    if not isinstance(array.type, Array) or any_invalid(index):
        return invalid(span)
    if course.rules.stops_at_negative_subscript and ((known := fold(index)) is None or known < 0):
        stop = course.library_call("neg_idx_except", span=span)
        index = checked.NotNegative(index, stop, type=INT, span=index.span)
    # A subscript may run past its row into the next, so only a whole variable has bounds.
    element = array.type.element
    is_whole = isinstance(array, checked.Variable) and array.type.length and not is_block(element)
    base = array if is_whole else reference_to(array)
    return checked.Subscript(base, index, type=element, span=span)


def _member(course: Course, node: syntax.Member) -> Expr:
    record, name = value(course, node.record), node.name
    if any_invalid(record):
        return invalid(node.span)
    if not isinstance(record.type, Struct):
        message = f"only a struct has fields, but {it_is(record)}"
        return course.refuse(Mistake.NOT_A_STRUCT, message, node.span, *declaration_of(record))
    definition = record.type.record
    if (field := (definition.fields or {}).get(name.text)) is None:
        guess = nearest(name.text, definition.fields or ())
        return course.refuse(
            Mistake.NO_SUCH_FIELD,
            f"`{record.type}` has no field `{name.text}`",
            on_first_line(name.span, node.span),
            Note(definition.span, "defined here"),
            help=f"did you mean `{guess}`?" if guess else "",
        )
    course.emit(FieldUsed(name, definition, field))
    return checked.Member(record, field, type=field.type, span=node.span)


def _call(course: Course, node: syntax.Call) -> Expr:
    function, span = _callee(course, node), node.span
    given = [value(course, argument) for argument in node.arguments]
    if function is None:
        return invalid(span)
    name, parameters = function.name, function.type.parameters or ()
    if len(given) != len(parameters):
        wanted = count(len(parameters), "argument")
        message = f"`{name}` takes {wanted}, but this call gives it {len(given) or 'none'}"
        return course.refuse(Mistake.ARGUMENTS, message, span, *declared_here(function))
    arguments = []
    for position, (argument, type_) in enumerate(zip(given, parameters, strict=True), 1):
        if (passed := fitted(course, argument, type_)) is None:
            message = f"`{name}` expects {a(type_)} as argument {position}, but {it_is(argument)}"
            where = on_first_line(argument.span, span)
            return course.refuse(Mistake.ARGUMENTS, message, where, *declared_here(function))
        is_reference = is_block(passed.type)
        arguments.append(
            convert(reference_to(passed), as_passed(type_)) if is_reference else passed
        )
    return checked.Call(function, tuple(arguments), type=function.type.result, span=span)


def _callee(course: Course, call: syntax.Call) -> symbols.Function | None:
    name = call.function
    assert isinstance(name, syntax.Name)
    symbol = course.scope.find(name.text)
    if symbol is course.top.own(name.text):  # at the top, a function comes before a variable
        symbol = course.routines.get(name.text, symbol)
    if isinstance(symbol, symbols.Function):
        course.used(symbol, name)
        course.first_calls.setdefault(symbol, call.span)
        return symbol
    if symbol is None:
        _undeclared(course, Mistake.UNDEFINED_FUNCTION, name)
    else:
        message = f"only a function can be called, and {quoted(name)} is not one here"
        course.refuse(Mistake.NOT_A_FUNCTION, message, call.span, *declared_here(symbol))
    return None
