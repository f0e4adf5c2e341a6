"""When a value of one type may stand where another is wanted."""

from glasscc.frontend import checked
from glasscc.frontend.checked import Expr
from glasscc.frontend.conversions import convert
from glasscc.frontend.dialects.checking.context import Course
from glasscc.frontend.types import Arithmetic, Array, Pointer, Record, Struct, Type, Unknown


def matches(course: Course, one: Type, other: Type) -> bool:
    """Type equivalence. The outermost length never counts: an array parameter takes any."""
    match one, other:
        case (Unknown(), _) | (_, Unknown()):
            return True
        case Array(x), Array(y):
            return matches(course, x, y) and (course.rules.ignores_lengths or x == y)
        case Struct(x), Struct(y) if x is not y and course.rules.structural:
            return _same_fields(course, x, y)
    return one == other


def _same_fields(course: Course, one: Record, other: Record) -> bool:
    # Remembered, or structs that each hold two of the one before would take exponential time.
    if (one, other) not in course.verdicts:
        left, right = ([f.type for f in (r.fields or {}).values()] for r in (one, other))
        agree = len(left) == len(right)
        for x, y in zip(left, right, strict=False):
            agree = agree and matches(course, x, y)
        course.verdicts[one, other] = agree
    return course.verdicts[one, other]


def fitted(course: Course, expr: Expr, wanted: Type) -> Expr | None:
    """`expr` as a value of the type `wanted`, or None if the language forbids that."""
    if course.rules.converts and all(isinstance(t, Arithmetic) for t in (expr.type, wanted)):
        return convert(expr, wanted)
    return expr if matches(course, expr.type, wanted) else None


def is_block(type_: Type) -> bool:
    return isinstance(type_, Array | Struct)


def as_passed(type_: Type) -> Type:
    """An array or a struct is passed by reference, so what travels is a pointer."""
    if isinstance(type_, Array):
        return Pointer(type_.element)
    return Pointer(type_) if isinstance(type_, Struct) else type_


def reference_to(block: Expr) -> Expr:
    if isinstance(block, checked.Dereference):  # a parameter, which is a reference already
        return block.pointer
    take = checked.Decay if isinstance(block.type, Array) else checked.AddressOf
    return take(block, type=as_passed(block.type), span=block.span)
