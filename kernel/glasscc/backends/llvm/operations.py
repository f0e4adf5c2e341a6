"""Arithmetic and conversions, with a result even where LLVM would leave it undefined."""

from glasscc.arithmetic import COMPARISONS, Scalar, convert
from glasscc.backends.llvm.body import Body
from glasscc.backends.llvm.spelling import number
from glasscc.backends.llvm.types import scalar_type
from glasscc.ir import code as ir
from glasscc.ir.code import Const, Operand, scalar_of

REAL = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
EITHER = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor", "<<": "shl"}
SIGNED = EITHER | {"/": "sdiv", "%": "srem", ">>": "ashr"}
UNSIGNED = EITHER | {"/": "udiv", "%": "urem", ">>": "lshr"}
RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def read_as(body: Body, operand: Operand, wanted: Scalar, stem: str = "conv") -> str:
    """The operand's value, converted as `arithmetic.convert` does."""
    if isinstance(operand, Const):
        return number(convert(operand.value, operand.scalar), wanted)
    return converted(body, body.read(operand), scalar_of(operand), wanted, stem)


def converted(body: Body, value: str, given: Scalar, wanted: Scalar, stem: str = "conv") -> str:
    old, new = scalar_type(given), scalar_type(wanted)
    if old == new:
        return value
    if given is Scalar.POINTER:
        opcode = "ptrtoint"
    elif wanted is Scalar.POINTER:
        low = converted(body, value, given, Scalar.U32)
        value, old = body.compute("address", f"call i64 @sys.whole_address(i32 {low})"), "i64"
        opcode = "inttoptr"
    elif given.is_float and wanted.is_float:
        opcode = "fpext" if wanted is Scalar.F64 else "fptrunc"
    elif given.is_float:
        return _truncated(body, value, given, wanted, stem)
    elif wanted.is_float:
        opcode = "sitofp" if given.is_signed else "uitofp"
    else:
        opcode = "trunc" if wanted.size < given.size else "sext" if given.is_signed else "zext"
    return body.compute(stem, f"{opcode} {old} {value} to {new}")


def _truncated(body: Body, value: str, given: Scalar, wanted: Scalar, stem: str) -> str:
    """To LLVM a number that does not fit gives poison. To us it gives the least integer."""
    wide = Scalar.I64 if wanted is Scalar.U32 else Scalar.I32
    real, whole = scalar_type(given), scalar_type(wide)
    result = body.compute("conv", f"fptosi {real} {value} to {whole}")
    size = body.compute("size", f"call {real} @llvm.fabs.f{given.bits}({real} {value})")
    fits = body.compute("fits", f"fcmp olt {real} {size}, {number(-wide.least, given)}")
    choice = f"select i1 {fits}, {whole} {result}, {whole} {wide.least}"
    result = body.compute(stem if wanted is wide else "conv", choice)
    return converted(body, result, wide, wanted, stem)


def unary(body: Body, step: ir.Unary, stem: str) -> str:
    scalar = scalar_of(step.dest)
    kind, value = scalar_type(scalar), read_as(body, step.operand, scalar)
    if scalar.is_float:
        return body.compute(stem, f"fneg {kind} {value}")
    text = f"sub {kind} 0, {value}" if step.op == "-" else f"xor {kind} {value}, -1"
    return body.compute(stem, text)


def comparison(body: Body, step: ir.Binary | ir.Branch) -> str:
    """An `i1`. With a NaN only `!=` holds, so it alone is unordered."""
    scalar, relation = scalar_of(step.left), RELATIONS[step.op]
    left, right = body.read(step.left), read_as(body, step.right, scalar)
    if scalar.is_float:
        test = "fcmp une" if step.op == "!=" else f"fcmp o{relation}"
    elif step.op in ("==", "!="):
        test = f"icmp {relation}"
    else:
        test = f"icmp {'s' if scalar.is_signed else 'u'}{relation}"
    return body.compute("cmp", f"{test} {scalar_type(scalar)} {left}, {right}")


def binary(body: Body, step: ir.Binary, stem: str) -> str:
    """No `nsw`: our integers wrap round."""
    if step.op in COMPARISONS:
        return body.compute(stem, f"zext i1 {comparison(body, step)} to i32")
    scalar = scalar_of(step.left)
    if scalar is Scalar.POINTER:  # one less another: their low halves differ by just as much
        scalar = Scalar.I32
    left, right = read_as(body, step.left, scalar), read_as(body, step.right, scalar)
    known = int(right) if isinstance(step.right, Const) and not scalar.is_float else None
    opcode = (REAL if scalar.is_float else SIGNED if scalar.is_signed else UNSIGNED)[step.op]
    if step.op in ("<<", ">>"):
        right = body.compute("count", f"and i32 {right}, 31") if known is None else str(known % 32)
    elif step.op in ("/", "%") and not scalar.is_float:
        if not known:
            body.emit(f"call void @sys.check_divisor(i32 {right})")
        if scalar.is_signed and known in (None, -1):  # INT_MIN / -1 overflows, but not in 64 bits
            left, right = widened(body, left, "wide"), widened(body, right, "wide")
            result = body.compute("exact", f"{opcode} i64 {left}, {right}")
            return body.compute(stem, f"trunc i64 {result} to i32")
    return body.compute(stem, f"{opcode} {scalar_type(scalar)} {left}, {right}")


def widened(body: Body, value: str, stem: str) -> str:
    """From `i32` to `i64`. A constant is written the same in both."""
    return body.compute(stem, f"sext i32 {value} to i64") if value.startswith("%") else value
