"""Arithmetic, comparisons and conditions."""

from glasscc.arithmetic import COMPARISONS
from glasscc.frontend import checked, syntax, types
from glasscc.frontend.checked import Expr
from glasscc.frontend.context import any_invalid, declaration_of, invalid, it_is
from glasscc.frontend.conversions import common_type, convert, promoted
from glasscc.frontend.dialects.checking import expressions
from glasscc.frontend.dialects.checking.context import Course, Mistake, on_first_line
from glasscc.frontend.types import INT, Array
from glasscc.source import Span


def number(course: Course, operand: Expr, user: str, whole: Span | None = None) -> Expr:
    """`operand`, if it is a number. An array does not turn into a pointer here, as it does in C."""
    if types.is_scalar(operand.type) or any_invalid(operand):
        return operand
    is_array = isinstance(operand.type, Array)
    return course.refuse(
        Mistake.OPERAND_TYPE,
        f"{user} needs a number, but {it_is(operand)}",
        on_first_line(operand.span, whole or operand.span),
        *declaration_of(operand),
        help=f"{course.rules.title} has no pointers: give the array a subscript"
        if is_array
        else "",
    )


def condition(
    course: Course, node: syntax.Expr, user: str = "a condition", whole: Span | None = None
) -> Expr:
    return _tested(course, expressions.value(course, node), user, whole or node.span)


def _tested(course: Course, operand: Expr, user: str, whole: Span) -> Expr:
    match number(course, operand, user, whole):
        case checked.Conditional(test, checked.Constant(1), checked.Constant(0)):
            return test  # only its truth is wanted after all
        case checked.Typed(type=types.FLOAT) if not course.rules.converts:
            message = f"in {course.rules.title} {user} needs an `int`, but {it_is(operand)}"
            return course.refuse(Mistake.OPERAND_TYPE, message, on_first_line(operand.span, whole))
        case tested:
            return tested


def _as_number(course: Course, test: Expr) -> Expr:
    if not course.rules.truth_by_jumps:
        return test
    one, zero = (checked.Constant(n, type=INT, span=test.span) for n in (1, 0))
    return checked.Conditional(test, one, zero, type=INT, span=test.span)


def unary(course: Course, node: syntax.Unary) -> Expr:
    op, span = node.op, node.span
    if op == "!":
        operand = condition(course, node.operand, "`!`", span)
    else:
        operand = number(course, expressions.value(course, node.operand), f"`{op}`", span)
    if any_invalid(operand):
        return invalid(span)
    if op == "!":
        return _as_number(course, checked.Unary(op, operand, type=INT, span=span))
    operand = convert(operand, promoted(operand.type))
    return operand if op == "+" else checked.Unary(op, operand, type=operand.type, span=span)


def binary(course: Course, node: syntax.Binary) -> Expr:
    op, span = node.op, node.span
    left, right = expressions.value(course, node.left), expressions.value(course, node.right)
    if any_invalid(left, right):
        return invalid(span)
    suit = _tested if op in ("&&", "||") else number
    left = suit(course, left, f"`{op}`", span)
    if any_invalid(left) or any_invalid(right := suit(course, right, f"`{op}`", span)):
        return invalid(span)
    if op in ("&&", "||"):
        return checked.Logical(op, left, right, type=INT, span=span)
    return arithmetic(course, op, left, right, span)


def arithmetic(course: Course, op: str, left: Expr, right: Expr, span: Span) -> Expr:
    if any_invalid(left, right):
        return invalid(span)
    if left.type != right.type and not course.rules.converts:
        message = f"{course.rules.title} never mixes types, but {it_is(left)} and {it_is(right)}"
        return course.refuse(Mistake.OPERAND_TYPE, message, span)
    common = common_type(left.type, right.type)
    left, right = convert(left, common), convert(right, common)
    if op in COMPARISONS:
        return _as_number(course, checked.Binary(op, left, right, type=INT, span=span))
    return checked.Binary(op, left, right, type=common, span=span)


def conditional(course: Course, node: syntax.Conditional) -> Expr:
    test = condition(course, node.condition)
    then = number(course, expressions.value(course, node.then), "`?:`")
    otherwise = number(course, expressions.value(course, node.otherwise), "`?:`")
    if any_invalid(test, then, otherwise):
        return invalid(node.span)
    return checked.Conditional(test, then, otherwise, type=then.type, span=node.span)
