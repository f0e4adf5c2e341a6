"""Choose the instructions for arithmetic, comparisons and conversions."""

from glasscc.arithmetic import COMPARISONS, Scalar
from glasscc.backends.interference import keeps_bits
from glasscc.backends.risc import RELATIONS, known_value
from glasscc.backends.riscv.repertoire import WORK, precision
from glasscc.backends.riscv.target import SIGNED, UNSIGNED, small_bound, with_immediate
from glasscc.backends.writer import Writer
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operators import COMMUTATIVE, OPPOSITE

FLOATING = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}

FLOAT_TESTS = {"==": "feq", "!=": "feq", "<": "flt", ">": "flt", "<=": "fle", ">=": "fle"}

BY_ZERO = "by_zero"  # the label, in a function that divides, from which it stops the program


def unary(out: Writer, dest: Var, op: str, operand: Operand) -> None:
    scalar, source, result = scalar_of(operand), out.fetch(operand), out.result_for(dest)
    negate = f"fneg.{precision(scalar)}" if scalar.is_float else "neg"
    out.emit(negate if op == "-" else "not", result, source)
    out.assign(dest, result)


def binary(out: Writer, dest: Var, op: str, left: Operand, right: Operand) -> None:
    scalar, result = scalar_of(left), out.result_for(dest)
    if op in COMPARISONS:
        _truth(out, result, op, left, right)
    elif scalar.is_float:
        out.emit(f"{FLOATING[op]}.{precision(scalar)}", result, out.fetch(left), out.fetch(right))
    elif isinstance(left, Const) and op in COMMUTATIVE:
        _integer(out, result, op, right, left, scalar)
    else:
        _integer(out, result, op, left, right, scalar)
    out.assign(dest, result)


def offset(out: Writer, dest: Var, base: Operand, distance: Operand) -> None:
    if isinstance(base, Address) and isinstance(distance, Const):
        out.address_into(result := out.result_for(dest), base.variable, int(distance.value))
        out.assign(dest, result)
    else:
        binary(out, dest, "+", base, distance)


def _integer(
    out: Writer, result: str, op: str, left: Operand, right: Operand, scalar: Scalar
) -> None:
    mnemonic, first = (SIGNED if scalar.is_signed else UNSIGNED)[op], out.fetch(left)
    if short := with_immediate(mnemonic, right):
        out.emit(short[0], result, first, short[1])
        return
    second = out.fetch(right)
    if op in ("/", "%") and _may_be_zero(out, right):  # the processor would just carry on
        out.branch("beqz", "bnez", second, to=out.label(BY_ZERO))
    out.emit(mnemonic, result, first, second)


def _may_be_zero(out: Writer, divisor: Operand) -> bool:
    known = known_value(out, divisor)
    return known is None or known.value == 0


def checks_a_divisor(out: Writer) -> bool:
    return any(
        isinstance(step, ir.Binary)
        and step.op in ("/", "%")
        and not scalar_of(step.left).is_float
        and _may_be_zero(out, step.right)
        for step in out.body
    )


# Comparisons


def branch(out: Writer, op: str, left: Operand, right: Operand, target: str) -> None:
    scalar = scalar_of(left)
    if scalar.is_float:
        _test_floats(out, WORK, op, left, right)
        mnemonic, opposite = ("beqz", "bnez") if op == "!=" else ("bnez", "beqz")
        out.branch(mnemonic, opposite, WORK, to=target)
        return
    ending = "" if scalar.is_signed or op in ("==", "!=") else "u"
    operands = [out.fetch(left), out.fetch(right)]
    if operands[1] == "zero" and not ending:
        ending, operands = "z", operands[:1]
    mnemonic, opposite = (f"b{RELATIONS[relation]}{ending}" for relation in (op, OPPOSITE[op]))
    out.branch(mnemonic, opposite, *operands, to=target)


def _truth(out: Writer, result: str, op: str, left: Operand, right: Operand) -> None:
    """Set `result` to 1 or 0. Of integers, the processor can only ask whether one is less."""
    scalar, bound = scalar_of(left), small_bound(right)
    u = "" if scalar.is_signed else "u"
    if scalar.is_float:
        _test_floats(out, result, op, left, right)
        is_opposite = op == "!="
    elif op in ("==", "!="):
        if bound != 0:
            _integer(out, result, "^", left, right, scalar)
        out.emit(f"s{RELATIONS[op]}z", result, out.fetch(left) if bound == 0 else result)
        is_opposite = False
    elif bound is not None:
        out.emit(f"slti{u}", result, out.fetch(left), bound + (op in (">", "<=")))
        is_opposite = op in (">", ">=")
    else:
        first, second = out.fetch(left), out.fetch(right)
        out.emit(f"slt{u}", result, *((second, first) if op in (">", "<=") else (first, second)))
        is_opposite = op in ("<=", ">=")
    if is_opposite:
        out.emit("xori", result, result, 1)


def _test_floats(out: Writer, result: str, op: str, left: Operand, right: Operand) -> None:
    """Each test is false of a NaN. For `!=` it is `==` that is tested."""
    first, second = out.fetch(left), out.fetch(right)
    if op in (">", ">="):
        first, second = second, first
    out.emit(f"{FLOAT_TESTS[op]}.{precision(scalar_of(left))}", result, first, second)


# Conversions. In a register, a narrow integer is always extended to 32 bits.


def convert(out: Writer, dest: Var, operand: Operand) -> None:
    old, new, result = scalar_of(operand), scalar_of(dest), out.result_for(dest)
    if keeps_bits(old, new):
        out.fetch_into(result, operand)
    elif not old.is_float and not new.is_float:
        _narrow(out, result, out.fetch(operand), new)
    elif not old.is_float:
        word = "w" if old.is_signed else "wu"
        out.emit(f"fcvt.{precision(new)}.{word}", result, out.fetch(operand))
    elif new is Scalar.U32:
        _to_unsigned(out, result, out.fetch(operand), old)
    elif not new.is_float:
        _to_integer(out, result, out.fetch(operand), old, new)
    else:
        out.emit(f"fcvt.{precision(new)}.{precision(old)}", result, out.fetch(operand))
    out.assign(dest, result)


def _narrow(out: Writer, result: str, source: str, new: Scalar) -> None:
    if new is Scalar.U8:
        out.emit("andi", result, source, "0xff", note="keep 8 bits")
        return
    out.emit("slli", result, source, 32 - new.bits, note=f"keep {new.bits} bits,")
    if new.is_signed:
        out.emit("srai", result, result, 32 - new.bits, note="and extend their sign")
    else:
        out.emit("srli", result, result, 32 - new.bits, note="and clear the rest")


def _to_integer(out: Writer, result: str, source: str, old: Scalar, new: Scalar) -> None:
    """Too large a number converts to the greatest int. Our other targets give the least."""
    p, limit = precision(old), out.scratch(old)
    out.emit(f"fcvt.w.{p}", result, source, "rtz", note="round towards zero")
    out.fetch_into(limit, Const(float(1 << 31), old))
    out.emit(f"flt.{p}", WORK, source, limit)
    out.emit("seqz", WORK, WORK)
    out.emit("add", result, result, WORK, note="too large? then wrap to the least int")
    if new.size < 4:
        _narrow(out, result, result, new)


def _to_unsigned(out: Writer, result: str, source: str, old: Scalar) -> None:
    """A negative number converts to 0. On our other targets it wraps round."""
    p, negated = precision(old), out.scratch(old)
    out.emit(f"fcvt.wu.{p}", result, source, "rtz", note="round towards zero")
    out.emit(f"fneg.{p}", negated, source)
    out.emit(f"fcvt.wu.{p}", WORK, negated, "rtz")
    out.emit("sub", result, result, WORK, note="negative? then wrap round")
