"""Choose the instructions for integers and pointers. Most overwrite their first operand."""

from glasscc.arithmetic import Scalar, wrap
from glasscc.backends.interference import keeps_bits
from glasscc.backends.x86.repertoire import extension, part_of, sized
from glasscc.backends.x86.target import DIVIDEND, LOW_BYTE, NO_LOW_BYTE
from glasscc.backends.x86.writer import X86Writer
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operators import COMMUTATIVE, MIRRORED

MNEMONICS = {"+": "add", "-": "sub", "*": "imul", "&": "and", "|": "or", "^": "xor"}
SIGNED = {"==": "e", "!=": "ne", "<": "l", "<=": "le", ">": "g", ">=": "ge"}
UNSIGNED = SIGNED | {"<": "b", "<=": "be", ">": "a", ">=": "ae"}  # below and above


def copy(out: X86Writer, dest: Var, source: Operand) -> None:
    if register := out.register_of(dest):
        out.fetch_into(register, source)
    else:
        _put(out, out.home(dest), out.names(dest), source, scalar_of(dest))


def load(out: X86Writer, access: ir.Load) -> None:
    result = out.work_for(access.dest, access.address)
    if isinstance(access.address, Var) and not out.register_of(access.address):
        out.fetch_into(result, access.address)
        offset = access.index.value if isinstance(access.index, Const) else 0
        place, name = out.at(int(offset), result), ""
    else:
        place, name = out.pointee(access)
    out.load(result, place, scalar_of(access.dest), name)
    out.assign(access.dest, result)


def store(out: X86Writer, access: ir.Store) -> None:
    _put(out, *out.pointee(access), access.value, scalar_of(access.value))


def _put(out: X86Writer, place: str, name: str, value: Operand, scalar: Scalar) -> None:
    """No `mov` goes from memory to memory."""
    if (number := out.immediate(value)) and scalar.size == scalar_of(value).size:
        out.emit("mov", sized(place, scalar.size), number, note=name)
    else:
        out.store(out.fetch(value), place, scalar, name)


def unary(out: X86Writer, dest: Var, op: str, operand: Operand) -> None:
    out.fetch_into(work := out.work_for(dest, operand), operand)
    out.emit("neg" if op == "-" else "not", work)
    out.assign(dest, work)


def offset(out: X86Writer, dest: Var, base: Operand, distance: Operand) -> None:
    if not isinstance(base, Address):
        binary(out, dest, "+", base, distance)
        return
    if isinstance(distance, Const):
        out.address_into(work := out.work_for(dest), base.variable, int(distance.value))
    else:
        work = out.work_for(dest, distance)
        out.fetch_into(index := out.register_of(distance) or work, distance)
        element = out.home(base.variable).replace("]", f"+{index}]")
        out.emit("lea", work, element, note=f"an address in {base.variable.name}")
    out.assign(dest, work)


def binary(out: X86Writer, dest: Var, op: str, left: Operand, right: Operand) -> None:
    if op in ("/", "%"):
        _divide(out, dest, op, left, right)
    elif op in ("<<", ">>"):
        mnemonic = "shl" if op == "<<" else "sar" if scalar_of(left).is_signed else "shr"
        _shift(out, dest, mnemonic, left, right)
    elif op in COMMUTATIVE and _is_better_first(out, dest, right, left):
        _two_address(out, dest, op, right, left)
    else:
        _two_address(out, dest, op, left, right)


def _is_better_first(out: X86Writer, dest: Var, right: Operand, left: Operand) -> bool:
    own = out.register_of(dest)
    if right == dest or (own and own == out.register_of(right)):
        return True
    return isinstance(left, Const) or bool(out.register_of(right) and not out.register_of(left))


def _two_address(out: X86Writer, dest: Var, op: str, left: Operand, right: Operand) -> None:
    first, second = out.register_of(left), out.register_of(right)
    number = wrap(int(right.value)) if isinstance(right, Const) else None
    if op == "*" and number and number > 0 and number.bit_count() == 1:
        _shift(out, dest, "shl", left, Const(number.bit_length() - 1))
        return
    if dest == left and op != "*" and (place := out.memory(dest)):
        out.emit(
            MNEMONICS[op], place, out.immediate(right) or out.fetch(right), note=out.names(dest)
        )
        return
    # To load the left operand must not destroy the right.
    work = out.work_for(dest, left, *([second] if second and second != first else []))
    if op == "+" and first and first != work and second:
        out.emit("lea", work, f"[{first}+{second}]", note="an addition with three addresses")
    elif op in ("+", "-") and first and first != work and number is not None:
        out.add(work, first, number if op == "+" else -number)
    elif op == "*" and number is not None and (factor := first or out.memory(left)):
        out.emit("imul", work, factor, number, note=out.names(left))
    else:
        out.fetch_into(work, left)
        out.emit(MNEMONICS[op], work, out.source(right), note=out.names(right))
    out.assign(dest, work)


def _shift(out: X86Writer, dest: Var, mnemonic: str, left: Operand, right: Operand) -> None:
    if isinstance(right, Const):
        out.fetch_into(work := out.work_for(dest, left), left)
        out.emit(mnemonic, work, int(right.value) % 32)
    else:
        work = out.work_for(dest, left, "ecx", out.register_of(right) or "ecx")
        out.fetch_into(work, left)
        out.fetch_into("ecx", right)
        out.emit(mnemonic, work, "cl")
    out.assign(dest, work)


def _divide(out: X86Writer, dest: Var, op: str, left: Operand, right: Operand) -> None:
    """The 64 bits of `edx:eax` are divided, and the divisor cannot be an immediate."""
    if (divisor := out.register_of(right) or out.memory(right)) is None:
        out.fetch_into(divisor := out.borrow(*DIVIDEND), right)
    out.fetch_into("eax", left)
    if not scalar_of(left).is_signed:
        out.emit("xor", "edx", "edx")
        out.emit("div", divisor, note=out.names(right))
    else:
        done = None
        if not isinstance(right, Const) or right.value == -1:
            done = _divide_by_minus_one(out, op, divisor)
        out.emit("cdq", note="extend the sign of eax into edx")
        out.emit("idiv", divisor, note=out.names(right))
        if done:
            out.mark(done)
    out.assign(dest, "eax" if op == "/" else "edx")


def _divide_by_minus_one(out: X86Writer, op: str, divisor: str) -> str:
    """Give the label at which this case joins the usual one."""
    usual, done = out.fresh_label(), out.fresh_label()
    out.emit("cmp", divisor, -1, note="idiv would trap on INT_MIN / -1")
    out.emit("jne", usual)
    out.emit(*(("neg", "eax") if op == "/" else ("xor", "edx", "edx")))
    out.emit("jmp", done)
    out.mark(usual)
    return done


def compare(out: X86Writer, op: str, left: Operand, right: Operand) -> str:
    """Set the flags. Name the condition, as in `jle` or `setle`, under which `op` holds."""
    conditions = SIGNED if scalar_of(left).is_signed else UNSIGNED
    if out.immediate(left) and not out.immediate(right):
        op, left, right = MIRRORED[op], right, left
    if (place := out.memory(left)) and not out.memory(right):
        out.emit("cmp", place, out.source(right), note=out.names(left))
    else:
        out.emit("cmp", out.fetch(left), out.source(right), note=out.names(right))
    return conditions[op]


def truth(out: X86Writer, dest: Var, condition: str) -> None:
    """Turn the flags into 1 or 0."""
    work = out.work_for(dest, None, *NO_LOW_BYTE)
    out.emit(f"set{condition}", LOW_BYTE[work])
    out.emit("movzx", work, LOW_BYTE[work])
    out.assign(dest, work)


def convert(out: X86Writer, dest: Var, source: Operand) -> None:
    """In a register, a narrow integer is always extended to 32 bits."""
    new = scalar_of(dest)
    if isinstance(source, Const):
        copy(out, dest, Const(wrap(int(source.value), new), new))
    elif keeps_bits(scalar_of(source), new) or not out.register_of(dest):
        copy(out, dest, source)  # a store keeps only the low bytes
    else:
        work = out.result_for(dest)
        out.fetch_into(whole := out.register_of(source) or work, source)
        narrow(out, work, whole, new)


def narrow(out: X86Writer, to: str, source: str, new: Scalar) -> None:
    if new.size < 4:
        out.emit(extension(new), to, part_of(out.low_part(source, new.size), new.size))
