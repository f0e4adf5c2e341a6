"""Collects one function's lines, and moves values between registers and their homes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from glasscc.arithmetic import Scalar
from glasscc.backends.plan import plan
from glasscc.backends.target import Target
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.listing import Line
from glasscc.source import Source, Span


@dataclass(frozen=True)
class Repertoire:
    """How one processor says the few things that the shared code has to say."""

    target: Target
    frame_pointer: str
    stack_pointer: str
    zero: str | None  # a register that always holds 0
    jump: str  # the mnemonics of a jump to a label, and of a call
    call: str
    lines_in_reach: int | None  # of a branch; None if the assembler sees to that

    label_of: Callable[[str], str]  # of a function or a global
    statement: Callable[..., str]  # from a mnemonic, its operands, and `note=`
    comment: Callable[[str], str]

    move: Callable[[Writer, str, str, Scalar], None]  # to, from
    constant: Callable[[Writer, str, Const], None]
    add: Callable[[Writer, str, str, int, str], None]  # to, from, a number, a note
    load: Callable[[Writer, str, str, Scalar, str], None]  # a register, a place, a note
    store: Callable[[Writer, str, str, Scalar, str], None]
    place: Callable[[Writer, int, str], str]  # so many bytes from where a register points
    static_place: Callable[[Writer, str, int], str]  # so many bytes from a label
    static_address: Callable[[Writer, str, str, int], None]  # a register gets that place's address
    # Only where floats are passed in integer registers: to, from.
    to_words: Callable[[Writer, str, str, Scalar], None] | None = None
    from_words: Callable[[Writer, str, str, Scalar], None] | None = None


class Writer:
    def __init__(self, function: ir.Function, repertoire: Repertoire) -> None:
        self.function, self.repertoire, self.target = function, repertoire, repertoire.target
        self.name = repertoire.label_of(function.name)
        self._colours = frozenset(self.target.integers.colours() + self.target.floats.colours())
        settled = plan(function, self.target)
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
            self._occupied = self._colours
        else:
            self._occupied = self.allocation.occupied[origin] if origin else frozenset()
        self.release()
        if (span.source, line := span.line) != self._quoted:
            self._quoted = span.source, line
            quote = self.repertoire.comment(f"{line}: {span.source.line_text(line).strip()}")
            self._lines.append(Line(quote, span, origin))

    def emit(self, mnemonic: str, *operands: object, note: str = "") -> None:
        text = self.repertoire.statement(mnemonic, *operands, note=note)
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
        labels, reach = dict(self._labels), self.repertoire.lines_in_reach
        for index, line in enumerate(drafted):
            branch = self._branches.get(index)
            if branch and reach and abs(labels[branch[2]] - index) > reach:
                opposite, operands, target = branch
                self._span, self._origin = line.span or self._span, line.origin
                self.emit(opposite, *operands, skip := self.fresh_label())
                self.emit(self.repertoire.jump, target, note="too far for a branch")
                self.mark(skip)
            else:
                self._lines.append(line)
        return self._lines

    # Registers

    def scratch(self, scalar: Scalar, besides: str = "") -> str:
        """A register to use until the end of this instruction."""
        registers = self.target.registers_for(scalar)
        candidates = registers.temporaries + registers.spare
        free = next(r for r in candidates if r not in self._busy and r != besides)
        self._busy.add(free)
        return free

    def fetch(self, operand: Operand) -> str:
        """A register that holds `operand`. It may be the operand's home, so leave it as it is."""
        if isinstance(operand, Var) and operand in self.allocation.registers:
            return self.allocation.registers[operand]
        is_zero = isinstance(operand, Const) and operand.value == 0 and not operand.scalar.is_float
        if is_zero and self.repertoire.zero:
            return self.repertoire.zero
        register = self.scratch(scalar_of(operand))
        self.fetch_into(register, operand)
        return register

    def release(self) -> None:
        """Give back the scratch registers."""
        self._busy = set(self._occupied)

    def fetch_into(self, register: str, operand: Operand) -> None:
        match operand:
            case Const():
                self.repertoire.constant(self, register, operand)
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
        registers = self.target.registers_for(scalar_of(dest))
        return next(r for r in registers.temporaries + registers.spare if r not in self._occupied)

    def assign(self, dest: Var, register: str) -> None:
        if dest in self.allocation.registers:
            self.move(self.allocation.registers[dest], register, scalar_of(dest))
        else:
            self.store(register, self.home(dest), scalar_of(dest), dest.name)

    def move(self, to: str, source: str, scalar: Scalar) -> None:
        if to != source:
            self.repertoire.move(self, to, source, scalar)

    def add(self, to: str, source: str, number: int, note: str = "") -> None:
        self.repertoire.add(self, to, source, number, note)

    # Memory

    def load(self, register: str, place: str, scalar: Scalar, note: str = "") -> None:
        self.repertoire.load(self, register, place, scalar, "" if note == place else note)

    def store(self, register: str, place: str, scalar: Scalar, note: str = "") -> None:
        self.repertoire.store(self, register, place, scalar, "" if note == place else note)

    def at(self, offset: int, base: str) -> str:
        """The place `offset` bytes from where `base` points, however far. Use it at once."""
        return self.repertoire.place(self, offset, base)

    def in_frame(self, offset: int) -> tuple[int, str]:
        """An offset from the frame pointer, as one from the register that this function uses."""
        if self.frame.has_frame_pointer:
            return offset, self.repertoire.frame_pointer
        return offset + self.frame.size, self.repertoire.stack_pointer

    def home(self, variable: Var, offset: int = 0) -> str:
        if variable.role == "global":
            return self.repertoire.static_place(
                self, self.repertoire.label_of(variable.name), offset
            )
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
        label = self.repertoire.label_of(variable.name)
        self.repertoire.static_address(self, register, label, offset)
