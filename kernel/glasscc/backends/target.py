"""What the shared algorithms need to know of a processor."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from glasscc.arithmetic import Scalar


@dataclass(frozen=True)
class RegisterClass:
    """The registers for one kind of value, by their roles."""

    arguments: tuple[str, ...]
    result: str
    temporaries: tuple[str, ...]  # for the allocator to hand out; a call may change them
    spare: tuple[str, ...]  # never handed out, so a value in memory can always be fetched
    size: int  # in bytes


@dataclass(frozen=True)
class Target:
    integers: RegisterClass
    floats: RegisterClass
    linkage: int  # bytes at the frame pointer, for the caller's one and the return address
    stack_alignment: int

    def registers_for(self, scalar: Scalar) -> RegisterClass:
        return self.floats if scalar.is_float else self.integers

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
