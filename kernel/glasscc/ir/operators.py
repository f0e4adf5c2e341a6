"""What may be done to an operator without changing the answer."""

from glasscc.ir import code as ir
from glasscc.ir.operands import changed

COMMUTATIVE = ("+", "*", "&", "|", "^", "==", "!=")
# `a < b` is `b > a`, its mirror image. Of integers, it fails just when its opposite holds.
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
OPPOSITE = {"<": ">=", ">=": "<", ">": "<=", "<=": ">", "==": "!=", "!=": "=="}


def negated(branch: ir.Branch, target: str) -> ir.Branch | None:
    """A jump to `target` when the test fails. With a NaN, `a >= b` fails as well as `a < b`."""
    if ir.scalar_of(branch.left).is_float and branch.op not in ("==", "!="):
        return None
    return changed(branch, op=OPPOSITE[branch.op], target=target)
