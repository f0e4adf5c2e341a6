"""Collects one function's lines, and moves values between registers and their homes."""

from glasscc.arithmetic import Scalar, wrap
from glasscc.backends.mips import spelling
from glasscc.backends.mips.spelling import label_of
from glasscc.backends.mips.target import MIPS, fits
from glasscc.backends.plan import plan
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.printer import real_text
from glasscc.listing import Line
from glasscc.source import Source, Span

COLOURS = frozenset(MIPS.integers.colours() + MIPS.floats.colours())
FAR = "$v1"  # holds an address whose offset does not fit in an instruction

LOADS = {Scalar.I8: "lb", Scalar.U8: "lbu", Scalar.I16: "lh", Scalar.U16: "lhu"}
LOADS |= {Scalar.F32: "l.s", Scalar.F64: "l.d"}
STORES = {Scalar.I8: "sb", Scalar.U8: "sb", Scalar.I16: "sh", Scalar.U16: "sh"}
STORES |= {Scalar.F32: "s.s", Scalar.F64: "s.d"}

# SPIM's branches reach 8,192 instructions, and one of our lines may stand for six.
LINES_IN_REACH = 1_300


def precision(scalar: Scalar) -> str:
    return "s" if scalar is Scalar.F32 else "d"


class Writer:
    def __init__(self, function: ir.Function) -> None:
        self.function = function
        self.name = label_of(function.name)
        settled = plan(function, MIPS)
        self.body, self.allocation, self.frame = settled.body, settled.allocation, settled.frame
        self._lines: list[Line] = []
        self._span = function.span
        self._origin: ir.Instruction | None = None
        self._quoted: tuple[Source, int] | None = None
        self._occupied: frozenset[str] = frozenset()  # by temporaries
        self._busy: set[str] = set()  # those, and the scratch registers
        self._skips = 0
        self._labels: dict[str, int] = {}  # by name: the index of its line
        self._branches: dict[int, tuple[str, tuple[object, ...], str]] = {}

    # Lines

    def begin(self, span: Span, origin: ir.Instruction | None) -> None:
        """Start on the next instruction, under its line of C if that is a new one."""
        self._span, self._origin = span, origin
        if self.function.tuning:
            self._occupied = COLOURS
        else:
            self._occupied = self.allocation.occupied[origin] if origin else frozenset()
        self.release()
        if (span.source, line := span.line) != self._quoted:
            self._quoted = span.source, line
            quote = spelling.comment(f"{line}: {span.source.line_text(line).strip()}")
            self._lines.append(Line(quote, span, origin))

    def emit(self, mnemonic: str, *operands: object, note: str = "") -> None:
        text = spelling.statement(mnemonic, *operands, note=note)
        self._lines.append(Line(text, self._span, self._origin))

    def mark(self, label: str) -> None:
        self._labels[label] = len(self._lines)
        self._lines.append(Line(f"{label}:", self._span, self._origin))

    def label(self, name: str) -> str:
        return f"{self.name}.{name}"

    def fresh_label(self) -> str:
        self._skips += 1
        return self.label(f"skip{self._skips}")

    def branch(self, mnemonic: str, opposite: str, *operands: object, to: str) -> None:
        self._branches[len(self._lines)] = opposite, operands, to
        self.emit(mnemonic, *operands, to)

    def finish(self) -> list[Line]:
        """The lines, in which a branch that cannot reach has become a hop over a jump."""
        drafted, self._lines = self._lines, []
        labels = dict(self._labels)
        for index, line in enumerate(drafted):
            branch = self._branches.get(index)
            if branch and abs(labels[branch[2]] - index) > LINES_IN_REACH:
                opposite, operands, target = branch
                self._span, self._origin = line.span or self._span, line.origin
                self.emit(opposite, *operands, skip := self.fresh_label())
                self.emit("j", target, note="too far for a branch")
                self.mark(skip)
            else:
                self._lines.append(line)
        return self._lines

    # Registers

    def scratch(self, scalar: Scalar, besides: str = "") -> str:
        """A register to use until the end of this instruction."""
        registers = MIPS.registers_for(scalar)
        candidates = registers.temporaries + registers.spare
        free = next(r for r in candidates if r not in self._busy and r != besides)
        self._busy.add(free)
        return free

    def fetch(self, operand: Operand) -> str:
        """A register that holds `operand`. It may be the operand's home, so leave it as it is."""
        if isinstance(operand, Var) and operand in self.allocation.registers:
            return self.allocation.registers[operand]
        if isinstance(operand, Const) and operand.value == 0 and not operand.scalar.is_float:
            return "$zero"
        register = self.scratch(scalar_of(operand))
        self.fetch_into(register, operand)
        return register

    def release(self) -> None:
        """Give back the scratch registers."""
        self._busy = set(self._occupied)

    def fetch_into(self, register: str, operand: Operand) -> None:
        match operand:
            case Const(value, scalar) if scalar.is_float:
                self._real(register, value, scalar)
            case Const(value):
                self.emit("li", register, wrap(int(value)))
            case Address(variable):
                self.address_into(register, variable)
            case Var() if operand in self.allocation.registers:
                self.move(register, self.allocation.registers[operand], scalar_of(operand))
            case Var():
                self.load(register, self.home(operand), scalar_of(operand), operand.name)

    def result_for(self, dest: Var) -> str:
        """Where to compute `dest`. That may be where an operand is, so write it last."""
        if dest in self.allocation.registers:
            return self.allocation.registers[dest]
        registers = MIPS.registers_for(scalar_of(dest))
        return next(r for r in registers.temporaries + registers.spare if r not in self._occupied)

    def assign(self, dest: Var, register: str) -> None:
        if dest in self.allocation.registers:
            self.move(self.allocation.registers[dest], register, scalar_of(dest))
        else:
            self.store(register, self.home(dest), scalar_of(dest), dest.name)

    def move(self, to: str, source: str, scalar: Scalar) -> None:
        if to != source:
            self.emit(f"mov.{precision(scalar)}" if scalar.is_float else "move", to, source)

    def add(self, to: str, source: str, number: int, note: str = "") -> None:
        if fits(number):
            self.emit("addiu", to, source, number, note=note)
        else:
            self.emit("li", FAR, wrap(number))
            self.emit("addu", to, source, FAR, note=note)

    def _real(self, register: str, value: float, scalar: Scalar) -> None:
        if text := spelling.real(value, scalar):
            self.emit(f"li.{precision(scalar)}", register, text)
            return
        for half, word in enumerate(spelling.words_of(value, scalar)):
            self.emit("li", FAR, word, note=f"bits of {real_text(value, scalar)}")
            self.emit("mtc1", FAR, f"$f{int(register[2:]) + half}")

    # Memory

    def load(self, register: str, address: str, scalar: Scalar, note: str = "") -> None:
        self.emit(LOADS.get(scalar, "lw"), register, address, note="" if note == address else note)

    def store(self, register: str, address: str, scalar: Scalar, note: str = "") -> None:
        self.emit(STORES.get(scalar, "sw"), register, address, note="" if note == address else note)

    def at(self, offset: int, base: str) -> str:
        """`offset(base)`, however large the offset. Use it at once."""
        if fits(offset) and fits(offset + 4):  # SPIM may move a double as two words
            return f"{offset}({base})"
        self.add(FAR, base, offset)
        return f"0({FAR})"

    def in_frame(self, offset: int) -> tuple[int, str]:
        """An offset from the frame pointer, as one from the register that this function uses."""
        if self.frame.has_frame_pointer:
            return offset, "$fp"
        return offset + self.frame.size, "$sp"

    def home(self, variable: Var, offset: int = 0) -> str:
        if variable.role == "global":
            return label_of(variable.name) + (f"+{offset}" if offset else "")
        return self.at(*self.in_frame(self.frame.variables[variable] + offset))

    def pointee(self, access: ir.Load | ir.Store) -> tuple[str, str]:
        """The place that is accessed, and its name if it has one."""
        address, offset = access.address, 0
        if access.index:
            assert isinstance(access.index, Const), "any other index has become an addition"
            offset = int(access.index.value)
        if isinstance(address, Address) and offset >= 0:
            return self.home(address.variable, offset), address.variable.name
        return self.at(offset, self.fetch(address)), ""

    def address_into(self, register: str, variable: Var, offset: int = 0) -> None:
        if variable.role != "global":
            note = f"&{variable.name}" + (f" + {offset}" if offset else "")
            distance, base = self.in_frame(self.frame.variables[variable] + offset)
            self.add(register, base, distance, note)
            return
        self.emit("la", register, label_of(variable.name))
        if offset:
            self.add(register, register, offset)
