"""What the operators do, and how large a value may grow."""

import operator
from decimal import Context
from fractions import Fraction

from glasscc import limits
from glasscc.attributes.values import Code, Real, Term, Value, as_text, brief, exact, measure

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_LARGEST = 10**limits.VALUE_DIGITS
TOO_LARGE = f"would make a value past the limit of {limits.VALUE_SIZE:,} characters"
_TOO_LONG = f"would make a number past the limit of {limits.VALUE_DIGITS:,} digits"


class Refusal(Exception):
    """Why an operator or a function has no result. The interpreter says which one, and where."""

    def __init__(self, reason: str, help: str = "") -> None:
        super().__init__(reason)
        self.reason, self.help = reason, help


def described(value: Value) -> str:
    """For example, "the constant `error`"."""
    match value:
        case None | bool():
            return f"`{brief(value)}`"
        case int() | float():
            kind = "integer" if isinstance(value, int) else "real"
        case Term(_, arguments):
            kind = "term" if arguments else "constant"
        case _:
            kind = {str: "text", tuple: "list", Code: "code"}[type(value)]
    return f"the {kind} `{brief(value)}`"


def checked_size(value: Value) -> int:
    size, depth = measure(value)
    if size > limits.VALUE_SIZE:
        raise Refusal(TOO_LARGE)
    if depth > limits.NESTING:
        raise Refusal(f"would nest a value past the limit of {limits.NESTING:,} levels")
    return size


def cost(value: Value, size: int) -> int:
    """The steps that it takes to build. Text is copied fast, and a term shares its subterms."""
    match value:
        case Term(_, arguments):
            return sum([1 if isinstance(part, Term) else measure(part)[0] for part in arguments])
        case str() | Code():
            return size // 20
        case _:
            return size


def is_number(value: Value) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def truth(value: Value) -> bool:
    if not isinstance(value, bool):
        advice = "compare it with something, as in `A.x != 0`" if is_number(value) else ""
        raise Refusal(f"needs `true` or `false`, but has {described(value)}", advice)
    return value


def numbers(*values: Value) -> list[Fraction]:
    found = [exact(v) for v in values if isinstance(v, int | float) and not isinstance(v, bool)]
    if len(found) < len(values):
        wrong = next(value for value in values if not is_number(value))
        given = " and ".join(map(described, values[:2] if len(values) <= 2 else [wrong]))
        raise Refusal(f"needs numbers, but has {given}", _advice_on(wrong))
    return found


def _advice_on(value: Value) -> str:
    match value:
        case Term(name, ()):
            return f"`{name}` is a constant, because no statement gives it a value"
        case Term(name):
            return f"`{name}` is no built-in function, so calling it builds a term"
        case str() | tuple() | Code():
            return "`||` joins texts, lists and code"
        case _:
            return ""


def unary(op: str, value: Value) -> Value:
    if op == "not":
        return not truth(value)
    (number,) = numbers(value)
    return _number(-number if op == "-" else number, value)


def binary(op: str, left: Value, right: Value) -> Value:
    match op:
        case "==" | "!=":
            return equal(left, right) == (op == "==")
        case "<" | "<=" | ">" | ">=":
            is_text = isinstance(left, str) and isinstance(right, str)
            return bool(_ORDERS[op](*((left, right) if is_text else numbers(left, right))))
        case "||" | "++":
            return _joined(left, right, by_lines=op == "++")
    a, b = numbers(left, right)
    if (op in ("/", "div", "mod") and b == 0) or (op == "**" and a == 0 and b < 0):
        raise Refusal(f"divides by zero in `{brief(left)} {op} {brief(right)}`")
    match op:
        case "div" | "mod":
            if not (isinstance(left, int) and isinstance(right, int)):
                raise Refusal(f"needs integers, but has {described(left)} and {described(right)}")
            quotient = int(a / b)  # towards zero, as in C and Pascal
            return quotient if op == "div" else left - quotient * right
        case "**":
            return _number(_power(a, b), left, right)
        case _:
            return _number(_ARITHMETIC[op](a, b), left, right)


def _number(result: Fraction, *operands: Value) -> int | Real:
    """An integer if it is whole and came from integers."""
    if max(abs(result.numerator), result.denominator) >= _LARGEST:
        raise Refusal(_TOO_LONG)
    if result.denominator == 1 and all(isinstance(value, int) for value in operands):
        return result.numerator
    return Real(result)


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    bits = max(abs(base.numerator), base.denominator).bit_length() - 1
    if bits * abs(exponent) > _LARGEST.bit_length():
        raise Refusal(_TOO_LONG)
    if exponent.denominator == 1:
        return base**exponent.numerator
    if base < 0:
        raise Refusal(f"has no real result for {brief(Real(base))} and {brief(Real(exponent))}")
    # A root is seldom a fraction, so this is the one result that is rounded.
    digits = Context(prec=30)
    root = digits.power(
        digits.divide(*base.as_integer_ratio()), digits.divide(*exponent.as_integer_ratio())
    )
    return Fraction(Context(prec=16).plus(root))


def equal(left: Value, right: Value) -> bool:
    """Tokens give texts and numbers, so `int` equals `'int'`, and 8 equals `'8'`."""
    match left, right:
        case (bool(), int() | float()) | (int() | float(), bool()) if type(left) is not type(right):
            raise Refusal(f"cannot compare {described(left)} with {described(right)}")
        case (int() | float(), int() | float()):
            return exact(left) == exact(right)
        case (Term(), Term()):
            return left.name == right.name and equal(left.arguments, right.arguments)
        case (tuple(), tuple()):
            if len(left) != len(right):
                return False
            for ours, theirs in zip(left, right, strict=True):
                if isinstance(ours, bool) != isinstance(theirs, bool) or not equal(ours, theirs):
                    return False
            return True
        case (None, ()) | ((), None):
            return True
        case (str(), _) | (_, str()):
            return None not in (left, right) and as_text(left) == as_text(right)
        case _:
            return left == right


def _joined(left: Value, right: Value, by_lines: bool) -> Value:
    if isinstance(left, bool) or isinstance(right, bool):
        advice = "put brackets round a join that is compared: `(a || b) == c`"
        raise Refusal(f"cannot join {described(left)} and {described(right)}", advice)
    if left is None or right is None:
        return right if left is None else left
    if isinstance(left, tuple) and isinstance(right, tuple):
        return left + right
    if isinstance(left, tuple) != isinstance(right, tuple) and not (
        isinstance(left, str) or isinstance(right, str)
    ):
        advice = "to add to a list, write `list || [item]`"
        raise Refusal(f"cannot join {described(left)} and {described(right)}", advice)
    if by_lines or isinstance(left, Code) or isinstance(right, Code):
        return Code(_lines(left) + _lines(right))
    return as_text(left) + as_text(right)


def _lines(value: Value) -> tuple[str, ...]:
    if isinstance(value, Code):
        return value.lines
    return tuple(line for line in as_text(value).split("\n") if line)
