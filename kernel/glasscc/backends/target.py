"""What the shared algorithms need to know of a processor."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from glasscc.arithmetic import Scalar
from glasscc.frontend.types import round_up
from glasscc.ir import code as ir


@dataclass(frozen=True)
class RegisterClass:
    """The registers for one kind of value, by their roles."""

    arguments: tuple[str, ...]
    result: str
    temporaries: tuple[str, ...]  # for the allocator to hand out; a call may change them
    preserved: tuple[str, ...]  # a function that uses one must put back what it held
    spare: tuple[str, ...]  # never handed out, so a value in memory can always be fetched
    size: int  # in bytes

    @property
    def caller_saved(self) -> tuple[str, ...]:
        every = dict.fromkeys([*self.temporaries, self.result, *self.arguments])
        return tuple(register for register in every if register not in self.spare)

    def colours(self, most: int | None = None) -> tuple[str, ...]:
        """The cheapest first. If there are to be only a few, some are of each sort."""
        if most is None:
            return self.caller_saved + self.preserved
        kept = self.preserved[: max(most // 2, most - len(self.caller_saved))]
        return self.caller_saved[: most - len(kept)] + kept


@dataclass(frozen=True)
class Demands:
    """What one instruction asks of the allocator. On a RISC processor, that is nothing."""

    # `x := y - z` is `mov x, y` and `sub x, z`: best if x is where y was, and not where z is.
    overwrites: ir.Operand | None = None
    reads_late: ir.Operand | None = None
    clobbers: tuple[str, ...] = ()  # nothing that is wanted afterwards may be in these
    wishes: tuple[tuple[ir.Operand, str], ...] = ()  # each saves a move, if it is granted
    bans: tuple[tuple[ir.Operand, tuple[str, ...]], ...] = ()  # where an operand must not be


NO_DEMANDS = Demands()


@dataclass(frozen=True, eq=False)
class Target:
    integers: RegisterClass
    floats: RegisterClass
    linkage: int  # bytes at the frame pointer, for the caller's one and the return address
    stack_alignment: int
    # The constants and addresses of an instruction that have to be put in a register first.
    needs_register: Callable[[ir.Instruction], Iterable[ir.Operand]]
    demands: Callable[[ir.Instruction], Demands] = lambda _: NO_DEMANDS
    pushes_arguments: bool = False  # then the stack pointer moves, and a frame pointer is needed
    linkage_below: int = 0  # as `linkage`, where the frame pointer is above those two
    widest_alignment: int = 4  # of a double in the stack
    widens_stack_arguments: bool = False  # the callee may read a narrow one as a whole word
    floats_overflow_to_integers: bool = False  # when the registers for float arguments run out

    def registers_for(self, scalar: Scalar) -> RegisterClass:
        return self.floats if scalar.is_float else self.integers

    def clobbered_by(self, instruction: ir.Instruction) -> tuple[str, ...]:
        """The registers that lose their values, apart from its result's."""
        if isinstance(instruction, ir.Call):
            return self.integers.caller_saved + self.floats.caller_saved
        return self.demands(instruction).clobbers

    def alignment_of(self, scalar: Scalar | None) -> int:
        """In the stack. None stands for an array or a struct."""
        return self.widest_alignment if scalar is Scalar.F64 else self.integers.size

    def crosses(self, scalar: Scalar, place: str | int) -> bool:
        """Whether this is a float that is passed in integer registers."""
        return scalar.is_float and place in self.integers.arguments

    def pass_arguments(self, scalars: Iterable[Scalar]) -> tuple[Sequence[str | int], int]:
        """Each argument's register or its offset from the stack pointer; and the bytes used.

        A double in an integer register goes on in the next, or after the last at offset 0.
        """
        integers, floats = iter(self.integers.arguments), iter(self.floats.arguments)
        places: list[str | int] = []
        size = 0
        for scalar in scalars:
            if register := next(floats if scalar.is_float else integers, None):
                places.append(register)
            elif self.floats_overflow_to_integers and (register := next(integers, None)):
                places.append(register)
                if scalar is Scalar.F64 and not next(integers, None):
                    size += self.integers.size
            else:
                size = round_up(size, self.alignment_of(scalar))
                places.append(size)
                size += max(scalar.size, self.integers.size)
        return places, size
