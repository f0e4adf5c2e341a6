"""What the shared algorithms need to know of a processor."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from glasscc.arithmetic import Scalar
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


@dataclass(frozen=True, eq=False)
class Target:
    integers: RegisterClass
    floats: RegisterClass
    linkage: int  # bytes at the frame pointer, for the caller's one and the return address
    stack_alignment: int
    # The constants and addresses of an instruction that have to be put in a register first.
    needs_register: Callable[[ir.Instruction], Iterable[ir.Operand]]

    def registers_for(self, scalar: Scalar) -> RegisterClass:
        return self.floats if scalar.is_float else self.integers

    def clobbered_by(self, instruction: ir.Instruction) -> tuple[str, ...]:
        """The registers that lose their values, apart from its result's."""
        is_call = isinstance(instruction, ir.Call)
        return self.integers.caller_saved + self.floats.caller_saved if is_call else ()

    def pass_arguments(self, scalars: Iterable[Scalar]) -> tuple[Sequence[str | int], int]:
        """Each argument's register or its offset from the stack pointer; and the bytes used."""
        integers, floats = iter(self.integers.arguments), iter(self.floats.arguments)
        places: list[str | int] = []
        size = 0
        for scalar in scalars:
            if register := next(floats if scalar.is_float else integers, None):
                places.append(register)
            else:
                places.append(size)
                size += max(scalar.size, self.integers.size)
        return places, size
