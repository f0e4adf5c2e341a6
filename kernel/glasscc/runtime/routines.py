"""What can be settled about a function before it runs, so that most instructions need no check."""

from dataclasses import dataclass
from functools import cached_property
from weakref import ref

from glasscc.arithmetic import Scalar
from glasscc.backends.allocation import Allocation
from glasscc.backends.frames import FrameLayout
from glasscc.backends.mips.target import MIPS
from glasscc.backends.plan import plan
from glasscc.collector import cache_while_alive
from glasscc.ir import code as ir
from glasscc.ir.code import LIBRARY_PREFIX, Var
from glasscc.ir.operands import read_by, written_by

COPIERS = (LIBRARY_PREFIX + "memcpy", LIBRARY_PREFIX + "memmove")


@dataclass(frozen=True, eq=False)
class Routine:
    owner: ref[ir.Function]
    body: tuple[ir.Instruction, ...]  # the instructions that its MIPS was made from
    allocation: Allocation
    frame: FrameLayout
    carriers: frozenset[Var]  # the temporaries that have tags
    private: frozenset[Var]  # the library's temporaries that point into its own memory
    accessed: frozenset[Var]  # the temporaries that are worked out only to be loaded or stored at
    doubtful: frozenset[Var]  # the scalar locals that may be read before they are assigned
    pointed_at: frozenset[Var]  # the scalar locals that may be read through a pointer
    addressed: frozenset[Var] = frozenset()  # if it is optimised: those that stay in memory

    @property
    def function(self) -> ir.Function:
        function = self.owner()
        assert function
        return function

    @cached_property
    def is_library(self) -> bool:
        return self.function.span.source.is_library

    @cached_property
    def is_allocator(self) -> bool:
        """`malloc` and its helpers have every right to the bytes between blocks."""
        return self.is_library and self.function.span.source.name == "malloc.c"

    def home(self, temporary: Var) -> str | int:
        return self.allocation.registers.get(temporary) or self.frame.variables[temporary]


@cache_while_alive
def routine_of(function: ir.Function) -> Routine:
    settled = plan(function, MIPS)
    if function.tuning:  # then nothing in it is tracked
        none = frozenset[Var]()
        operands = (operand for step in settled.body for operand in read_by(step))
        addressed = frozenset(o.variable for o in operands if isinstance(o, ir.Address))
        return Routine(
            ref(function),
            settled.body,
            settled.allocation,
            settled.frame,
            none,
            none,
            none,
            none,
            none,
            addressed,
        )
    private = _private(function)
    return Routine(
        ref(function),
        settled.body,
        settled.allocation,
        settled.frame,
        _carriers(function) - private,
        private,
        _accessed(function),
        _doubtful(function),
        _pointed_at(function),
    )


def _carriers(function: ir.Function) -> frozenset[Var]:
    """Pointers, unless made from integers; and the words of a block that is being copied."""
    carriers, strays = set(), set()
    for instruction in function.body:
        dest = written_by(instruction)
        if dest is None or dest.role != "temporary":
            continue
        is_copy = isinstance(instruction, ir.Copy)
        if isinstance(instruction, ir.Convert) or (is_copy and read_by(instruction)[0] in strays):
            strays.add(dest)
        elif dest.scalar is Scalar.POINTER:
            carriers.add(dest)
        elif isinstance(instruction, ir.Load) and dest.scalar and dest.scalar.size == 4:
            carriers.update([dest] * (instruction.is_part_of_block or function.name in COPIERS))
    return frozenset(carriers - strays)


def _private(function: ir.Function) -> frozenset[Var]:
    if not function.span.source.is_library:
        return frozenset()
    private: set[Var] = set()
    for step in function.body:
        if isinstance(step, ir.Offset) and (
            isinstance(step.base, ir.Address) or step.base in private
        ):
            private.add(step.dest)
    return frozenset(private)


def _accessed(function: ir.Function) -> frozenset[Var]:
    """In `m[i][j] = 0` both subscripts must be in range. In `&a[n]` and `(m[i] + 1)[j]` not."""
    accessed: set[ir.Operand] = set()
    for instruction in reversed(function.body):
        match instruction:
            case ir.Load(address=address) | ir.Store(address=address):
                accessed.add(address)
            case ir.Offset(dest, base, _, part) if dest in accessed:
                if not (isinstance(part, ir.Element) and part.length is None):
                    accessed.add(base)
    return frozenset(v for v in accessed if isinstance(v, Var) and v.role == "temporary")


def _doubtful(function: ir.Function) -> frozenset[Var]:
    """All but those whose first mention is their own initialiser."""
    if function.span.source.is_library:
        return frozenset()
    first: dict[object, ir.Instruction] = {}
    for instruction in function.body:
        first.update(
            {operand: instruction for operand in read_by(instruction) if operand not in first}
        )
        first.setdefault(written_by(instruction), instruction)

    def is_initialised(variable: Var) -> bool:
        copy, name = first.get(variable), variable.span
        if not (isinstance(copy, ir.Copy) and name and copy.source != variable):
            return False
        return copy.dest == variable and copy.span.start <= name.start < copy.span.end

    return frozenset(v for v in function.locals if v.scalar and not is_initialised(v))


def _pointed_at(function: ir.Function) -> frozenset[Var]:
    if function.span.source.is_library:
        return frozenset()
    operands = (operand for instruction in function.body for operand in read_by(instruction))
    variables = (operand.variable for operand in operands if isinstance(operand, ir.Address))
    return frozenset(v for v in variables if v.scalar and v.role == "local")
