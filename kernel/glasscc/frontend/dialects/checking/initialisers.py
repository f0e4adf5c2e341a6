"""The first values of variables."""

from glasscc.frontend import checked, syntax, types
from glasscc.frontend.constants import fold
from glasscc.frontend.context import a, count, it_is
from glasscc.frontend.dialects.checking import expressions
from glasscc.frontend.dialects.checking.context import Course, Mistake, on_first_line
from glasscc.frontend.dialects.checking.matching import fitted
from glasscc.frontend.types import UNKNOWN, Array, Type

Written = syntax.Expr | syntax.InitialiserList


def initials(
    course: Course, type_: Type, node: syntax.Declarator
) -> tuple[checked.Initial, ...] | None:
    """Each scalar that the initialiser gives, with its offset; None if there is no initialiser."""
    if node.initialiser is None or node.name is None:
        return None
    name, element = node.name.text, types.element_of(type_)
    parts = []
    for index, item in enumerate(_scalars(course, name, type_, node.initialiser)):
        given = expressions.value(course, item)
        if (value := fitted(course, given, element)) is None:
            message = f"`{name}` holds {a(element)}, but {it_is(given)}"
            value = course.refuse(
                Mistake.ASSIGNED_TYPE, message, on_first_line(item.span, node.span)
            )
        span = item.span if isinstance(type_, Array) else node.span
        parts.append(checked.Initial(index * course.layout.size_of(element), value, span=span))
    return tuple(parts)


def _scalars(course: Course, name: str, type_: Type, written: Written) -> list[syntax.Expr]:
    """The initialiser's items in row-major order, if it has the shape of `type_`."""
    if not isinstance(written, syntax.InitialiserList):
        if not isinstance(type_, Array):
            return [written]
        course.fail(f"`{name}` needs a list in braces here, for {a(type_)}", written.span)
        return []
    if not isinstance(type_, Array):
        if type_ != UNKNOWN:
            course.fail(f"`{name}` needs one value here, not a list", written.span)
        return []
    given, inner = len(written.items), type_.element
    if course.rules.flat_initialisers:
        inner = types.element_of(type_)
        room = course.layout.size_of(type_) // course.layout.size_of(inner)
        if given > room:
            message = f"`{name}` has room for {count(room, 'value')}, and this list has {given}"
            course.fail(message, written.span)
    elif given != type_.length:
        wanted = count(type_.length or 0, "item")
        message = f"in {course.rules.title} a list has exactly its array's shape: "
        course.fail(f"{message}`{name}` needs {wanted} here, not {given}", written.span)
        return []
    return [scalar for item in written.items for scalar in _scalars(course, name, inner, item)]


def static_values(
    course: Course, node: syntax.Declarator, parts: tuple[checked.Initial, ...]
) -> tuple[checked.StaticValue, ...]:
    """A global's initialiser, as numbers."""
    first, values = node.initialiser, []
    is_expression = not isinstance(first, syntax.IntegerLiteral | syntax.InitialiserList | None)
    if first and is_expression and not course.rules.converts:  # C0's grammar allows only constants
        message = f"in {course.rules.title} a global's initialiser is an integer literal"
        course.fail(message, first.span, help="assign anything else inside a function")
    for part in parts:
        number, scalar = fold(part.value), types.scalar_of(part.value.type)
        if number is not None and scalar:
            values.append(checked.StaticValue(part.offset, scalar, number))
    return tuple(values)
