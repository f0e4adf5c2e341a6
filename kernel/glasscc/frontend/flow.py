"""Questions about what a piece of the checked tree may do when it runs."""

from collections.abc import Iterator

from glasscc.frontend import checked
from glasscc.frontend.checked import Expr, Statement
from glasscc.frontend.constants import fold
from glasscc.frontend.syntax import walk

NEVER_RETURN = ("libc.exit", "libc.abort", "sys.exit", "sys.abort")


def has_effects(expr: Expr) -> bool:
    """Whether evaluating `expr` may change a variable."""
    effects = checked.Assign | checked.Update | checked.CopyWords | checked.Call
    return any(isinstance(part, effects) for part in walk(expr))


def can_finish(statement: Statement) -> bool:
    """Whether control may run off the end of `statement`. When in doubt, it may."""
    match statement:
        case checked.Return() | checked.Break() | checked.Continue():
            return False
        case checked.Evaluate(checked.Call(function)):
            return (function.library or function).label not in NEVER_RETURN
        case checked.Evaluate(checked.Conditional(condition, _, checked.Call(function))):
            return fold(condition) != 0 or function.label not in NEVER_RETURN  # `assert(0)`
        case checked.Evaluate(checked.Invalid()):
            return False  # it may have been meant as a `return`
        case checked.Block(statements):
            reached = True
            for inner in statements:
                reached = (reached or isinstance(inner, checked.Case)) and can_finish(inner)
            return reached
        case checked.If(_, then, otherwise):
            return otherwise is None or can_finish(then) or can_finish(otherwise)
        case checked.While(test, body) | checked.For(_, test, _, body):
            return not (test is None or fold(test)) or _breaks(body)
        case checked.DoWhile(body, test):
            continues = any(isinstance(s, checked.Continue) for s in _within(body, checked.Switch))
            return _breaks(body) or (not fold(test) and (continues or can_finish(body)))
        case checked.Switch(_, body):
            has_default = any(None in case.values for case in cases_of(statement))
            return not has_default or _breaks(body) or can_finish(body)
        case checked.Case(_, body):
            return can_finish(body)
    return True


def cases_of(switch: checked.Switch) -> list[checked.Case]:
    """Its labels, wherever they are: Duff's device puts some inside a loop."""
    inside = _within(switch.body, checked.While, checked.DoWhile, checked.For)
    return [statement for statement in inside if isinstance(statement, checked.Case)]


def _breaks(body: Statement) -> bool:
    return any(isinstance(statement, checked.Break) for statement in _within(body))


def _within(body: Statement, *also_inside: type[Statement]) -> Iterator[Statement]:
    """`body` and the statements in it, in order, not entering loops or switches unless asked."""
    pending = [body]
    while pending:
        yield (statement := pending.pop())
        match statement:
            case checked.Block(statements):
                pending.extend(reversed(statements))
            case checked.If(_, then, otherwise):
                pending.extend([otherwise, then] if otherwise else [then])
            case checked.Case(_, inner):
                pending.append(inner)
            case (
                checked.While(body=inner)
                | checked.DoWhile(body=inner)
                | checked.For(body=inner)
                | checked.Switch(body=inner)
            ) if isinstance(statement, also_inside):
                pending.append(inner)
