"""A writer for a processor that has no register to spare, but can work on memory directly."""

from collections.abc import Container
from itertools import pairwise

from glasscc.arithmetic import Scalar, wrap
from glasscc.backends.writer import Writer
from glasscc.backends.x86.repertoire import REPERTOIRE, sized
from glasscc.backends.x86.target import LOW_BYTE, NO_LOW_BYTE, X86
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operands import variables_of


class X86Writer(Writer):
    def __init__(self, function: ir.Function) -> None:
        super().__init__(function, REPERTOIRE)
        self.reals: dict[Const, str] = {}  # the 387 reads constants from memory: their labels
        self._next = dict(pairwise(self.body))
        self._usable = X86.integers.temporaries + tuple(self.frame.saved_registers)
        self._in_use: set[str] = set()  # by this instruction
        self._pushed: list[str] = []
        self._last_store: tuple[int, str, str] | None = None  # lines so far, register, place

    # Registers

    def register_of(self, operand: Operand | None) -> str | None:
        return self.allocation.registers.get(operand) if isinstance(operand, Var) else None

    def _held_before(self, instruction: ir.Instruction | None) -> Container[str]:
        if instruction is None:
            return self._usable
        if self.function.tuning is None:
            return self.allocation.occupied[instruction]
        return set(filter(None, map(self.register_of, self.allocation.live_before[instruction])))

    def vacant(self, besides: Container[str] = ()) -> str | None:
        """A register that holds nothing of value, if there is one."""
        held = self._held_before(self._origin)
        free = (r for r in self._usable if r not in held and r not in self._in_use)
        return next((r for r in free if r not in besides), None)

    def borrow(self, *besides: str) -> str:
        """A register until `release`. If none is vacant, one's value waits on the stack."""
        mentioned = variables_of(self._origin) if self._origin else []
        excluded = {*besides, *self._in_use, *filter(None, map(self.register_of, mentioned))}
        if (register := self.vacant(excluded)) is None:
            register = next(r for r in X86.integers.colours() if r not in excluded)
            self.emit("push", register, note="no register is free: borrow one")
            self._pushed.append(register)
        self._in_use.add(register)
        return register

    def scratch(self, scalar: Scalar, besides: str = "") -> str:
        return self.borrow(besides, *(NO_LOW_BYTE if scalar.size == 1 else ()))

    def release(self) -> None:
        """This leaves the flags alone, so it can come between a comparison and its jump."""
        while self._pushed:
            self.emit("pop", self._pushed.pop())
        self._in_use.clear()

    def work_for(self, dest: Var, left: Operand | None = None, *besides: str) -> str:
        """Where to compute `dest`: in its own register, or in `left`'s if that dies here."""
        if (own := self.register_of(dest)) and own not in besides:
            return own
        afterwards = self._held_before(self._next.get(self._origin) if self._origin else None)
        if (used := self.register_of(left)) and used not in besides and used not in afterwards:
            return used
        return self.borrow(*besides)

    def result_for(self, dest: Var) -> str:
        return self.work_for(dest)

    def low_part(self, register: str, size: int) -> str:
        """`register` or a copy of it, such that its low `size` bytes have a name."""
        if size > 1 or register in LOW_BYTE:
            return register
        self.emit("mov", copy := self.borrow(*NO_LOW_BYTE), register)
        return copy

    def store(self, register: str, place: str, scalar: Scalar, note: str = "") -> None:
        super().store(self.low_part(register, scalar.size), place, scalar, note)
        if scalar.size == 4 and not scalar.is_float:
            self._last_store = len(self._lines), register, place

    def load(self, register: str, place: str, scalar: Scalar, note: str = "") -> None:
        """At -O1, not if the line before stored that very word from that register."""
        tuning, is_word = self.function.tuning, scalar.size == 4
        is_there = is_word and self._last_store == (len(self._lines), register, place)
        if not (is_there and tuning and tuning.peephole):
            super().load(register, place, scalar, note)

    # Operands

    def immediate(self, operand: Operand) -> str | None:
        match operand:
            case Const(value, scalar) if not scalar.is_float:
                return str(wrap(int(value)))
            case Address(variable) if variable.role == "global":
                return f"offset {self.repertoire.label_of(variable.name)}"
        return None

    def memory(self, operand: Operand) -> str | None:
        """Its place, if it is a word in memory."""
        is_word = isinstance(operand, Var) and scalar_of(operand).size == 4
        if isinstance(operand, Var) and is_word and not self.register_of(operand):
            return sized(self.home(operand), 4)
        return None

    def direct(self, operand: Operand) -> str | None:
        """How an instruction can name it with no preparation, if it can."""
        return self.register_of(operand) or self.immediate(operand) or self.memory(operand)

    def source(self, operand: Operand) -> str:
        """A register, an immediate or a word in memory."""
        return self.direct(operand) or self.fetch(operand)

    def names(self, *operands: Operand) -> str:
        """For a note: those that the instruction shows only as a place in the frame."""
        variables = (x for x in operands if isinstance(x, Var) and x.role != "global")
        return ", ".join(x.name for x in variables if not self.register_of(x))
