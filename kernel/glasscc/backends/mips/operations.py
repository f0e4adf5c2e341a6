"""Choose the instructions for arithmetic, comparisons and conversions."""

from glasscc.arithmetic import COMPARISONS, Scalar, wrap
from glasscc.backends.interference import keeps_bits
from glasscc.backends.mips.repertoire import FAR, precision
from glasscc.backends.mips.target import SIGNED, UNSIGNED, is_small_bound, with_immediate
from glasscc.backends.risc import RELATIONS, known_value
from glasscc.backends.writer import Writer
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operators import COMMUTATIVE, OPPOSITE

FLOATING = {"+": "add", "-": "sub", "*": "mul", "/": "div"}

# The `o` forms are simply false of a NaN; `c.lt` and `c.le` would raise an exception.
FLOAT_TESTS = {"==": "eq", "!=": "eq", "<": "olt", ">": "olt", "<=": "ole", ">=": "ole"}


def unary(out: Writer, dest: Var, op: str, operand: Operand) -> None:
    scalar, source, result = scalar_of(operand), out.fetch(operand), out.result_for(dest)
    negate = f"neg.{precision(scalar)}" if scalar.is_float else "negu"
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
    known = known_value(out, right)
    number = wrap(int(known.value)) if known else None
    if short := with_immediate(mnemonic, right):
        out.emit(short[0], result, first, short[1])
        return
    second = out.fetch(right)
    # SPIM skips a division of 0x80000000 by 0xffffffff, so its answer must be there already.
    if op in ("/", "%") and number in (-1, None):
        answer = first if (op == "/") == scalar.is_signed else "$zero"
        out.emit("mtlo" if op == "/" else "mthi", answer, note="in case SPIM skips the division")
    if op in ("/", "%") and second == "$zero":  # SPIM would refuse to assemble it
        out.emit("li", second := FAR, 0)
    out.emit(mnemonic, result, first, second)


# Comparisons


def branch(out: Writer, op: str, left: Operand, right: Operand, target: str) -> None:
    scalar = scalar_of(left)
    if scalar.is_float:
        out.branch(*_test_floats(out, op, left, right), to=target)
        return
    first = out.fetch(left)
    u = "" if scalar.is_signed or op in ("==", "!=") else "u"
    operands: tuple[object, ...]
    if isinstance(right, Const) and right.value == 0 and not u:
        ending, operands = "z", (first,)
    elif isinstance(right, Const) and 0 < abs(right.value) < 0x7FFF:
        if out.function.tuning and op in (">", "<="):
            op, right = {">": ">=", "<=": "<"}[op], Const(right.value + 1)  # which `slti` can test
        ending, operands = u, (first, right.value)
    else:
        ending, operands = u, (first, out.fetch(right))
    mnemonic, opposite = (f"b{RELATIONS[relation]}{ending}" for relation in (op, OPPOSITE[op]))
    out.branch(mnemonic, opposite, *operands, to=target)


def _truth(out: Writer, result: str, op: str, left: Operand, right: Operand) -> None:
    """Set `result` to 1 or 0."""
    scalar = scalar_of(left)
    if scalar.is_float:
        if_true, _ = _test_floats(out, op, left, right)
        out.emit("li", result, 1)
        out.emit(if_true, done := out.fresh_label())
        out.emit("li", result, 0)
        out.mark(done)
    else:
        u = "" if scalar.is_signed or op in ("==", "!=") else "u"
        first = out.fetch(left)
        if out.function.tuning and op in ("==", "!=") and right == Const(0, scalar):
            test = ("sltiu", result, first, 1) if op == "==" else ("sltu", result, "$zero", first)
            out.emit(*test)
        elif out.function.tuning and isinstance(right, Const) and is_small_bound(op, right):
            out.emit(f"slti{u}", result, first, right.value + (op in (">", "<=")))
            if op in (">", ">="):
                out.emit("xori", result, result, 1)
        else:
            out.emit(f"s{RELATIONS[op]}{u}", result, first, out.fetch(right))


def _test_floats(out: Writer, op: str, left: Operand, right: Operand) -> tuple[str, str]:
    """Set the condition flag. Name the branch that is taken if `op` holds, and its opposite."""
    first, second = out.fetch(left), out.fetch(right)
    if op in (">", ">="):
        first, second = second, first
    out.emit(f"c.{FLOAT_TESTS[op]}.{precision(scalar_of(left))}", first, second)
    return ("bc1f", "bc1t") if op == "!=" else ("bc1t", "bc1f")


# Conversions. In a register, a narrow integer is always extended to 32 bits.


def convert(out: Writer, dest: Var, operand: Operand) -> None:
    old, new, result = scalar_of(operand), scalar_of(dest), out.result_for(dest)
    if keeps_bits(old, new):
        out.fetch_into(result, operand)
    elif not old.is_float and not new.is_float:
        _narrow(out, result, out.fetch(operand), new)
    elif not old.is_float:
        _to_float(out, result, out.fetch(operand), old, new)
    elif not new.is_float:
        _to_integer(out, result, out.fetch(operand), old, new)
    else:
        out.emit(f"cvt.{precision(new)}.{precision(old)}", result, out.fetch(operand))
    out.assign(dest, result)


def _narrow(out: Writer, result: str, source: str, new: Scalar) -> None:
    if new.is_signed:
        out.emit("sll", result, source, 32 - new.bits, note=f"keep {new.bits} bits,")
        out.emit("sra", result, result, 32 - new.bits, note="and extend their sign")
    else:
        out.emit("andi", result, source, hex(new.greatest), note=f"keep {new.bits} bits")


def _to_float(out: Writer, result: str, source: str, old: Scalar, new: Scalar) -> None:
    out.emit("mtc1", source, result)
    if old.greatest <= Scalar.I32.greatest:
        out.emit(f"cvt.{precision(new)}.w", result, result)
        return
    out.emit("cvt.d.w", result, result)
    out.emit("bgez", source, done := out.fresh_label())
    correction = out.scratch(Scalar.F64, besides=result)
    out.emit("li.d", correction, float(1 << 32), note="the top bit was not a sign")
    out.emit("add.d", result, result, correction)
    out.mark(done)
    if new is Scalar.F32:
        out.emit("cvt.s.d", result, result)


def _to_integer(out: Writer, result: str, source: str, old: Scalar, new: Scalar) -> None:
    p, work = precision(old), out.scratch(old)
    out.emit(f"trunc.w.{p}", work, source)
    out.emit("mfc1", result, work)
    if new.size < 4:
        _narrow(out, result, result, new)
    elif not new.is_signed:
        out.emit(f"li.{p}", work, float(1 << 31), note="from here up, it is too big for `trunc`")
        out.emit(f"c.olt.{p}", source, work)
        out.emit("bc1t", done := out.fresh_label())
        out.emit(f"sub.{p}", work, source, work)
        out.emit(f"trunc.w.{p}", work, work)
        out.emit("mfc1", result, work)
        out.add(result, result, Scalar.I32.least, note="put the top bit back")
        out.mark(done)
