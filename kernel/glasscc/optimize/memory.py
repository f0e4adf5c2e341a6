"""What a load may read, and what a store or a call may change."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial

from glasscc.arithmetic import Scalar
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operands import read_by, variables_of, written_by
from glasscc.optimize.analyses.liveness import Live, live_at_entry


class Aliases:
    def __init__(
        self,
        function: ir.Function,
        is_spelt_out: bool = False,
        inputs: Callable[[], Live] | None = None,
    ) -> None:
        self.function = function
        self._inputs = inputs or partial(live_at_entry, function)
        self.is_spelt_out = is_spelt_out  # the `loads` pass has run, so that nothing is exposed

    @cached_property
    def exposed(self) -> frozenset[Var]:
        """The variables that the code names, and that a pointer or a call could reach as well."""
        if self.is_spelt_out:
            return frozenset()
        body = self.function.body
        addressed = {o.variable for i in body for o in read_by(i) if isinstance(o, Address)}
        named = (variable for instruction in body for variable in variables_of(instruction))
        return frozenset(v for v in named if v.role == "global" or v in addressed)

    def object_of(self, pointer: Operand) -> Var | None:
        """The one variable that `pointer` points into, if that is certain."""
        return pointer.variable if isinstance(pointer, Address) else self._objects.get(pointer)

    def may_change(self, instruction: ir.Instruction, pointer: Operand) -> bool:
        """Whether `instruction` could change what `pointer` points at."""
        if isinstance(instruction, ir.Call) and touches_memory(instruction):
            return True
        if isinstance(instruction, ir.Store):
            one, other = self.object_of(instruction.address), self.object_of(pointer)
            return one is None or other is None or one == other
        dest = written_by(instruction)
        return dest in self.exposed and self.object_of(pointer) in (None, dest)

    def changed_unseen(self, instruction: ir.Instruction) -> frozenset[Var]:
        """The named variables that it may change without naming them."""
        if not (self.exposed and isinstance(instruction, ir.Store | ir.Call)):
            return frozenset()
        if isinstance(instruction, ir.Call):
            return self.exposed if touches_memory(instruction) else frozenset()
        return self._reached_by(instruction.address)

    def read_unseen(self, instruction: ir.Instruction) -> frozenset[Var]:
        if isinstance(instruction, ir.Load):
            return self._reached_by(instruction.address)
        return self.changed_unseen(instruction) if isinstance(instruction, ir.Call) else frozenset()

    def _reached_by(self, pointer: Operand) -> frozenset[Var]:
        known = self.object_of(pointer)
        return self.exposed & {known} if known else self.exposed

    @cached_property
    def _objects(self) -> dict[Operand, Var]:
        """Pass each variable's address on to the pointers made from it. None stands for doubt."""
        made_from: dict[Operand, list[Var]] = defaultdict(list)
        pending: list[tuple[Var, Var | None]] = [(v, None) for v in self._inputs()]
        pending += [(variable, None) for variable in self.exposed]
        for instruction in self.function.body:
            match instruction:
                case ir.Copy(dest, base) | ir.Offset(dest, base) if isinstance(base, Var):
                    made_from[base].append(dest)
                case (
                    ir.Copy(dest, Address(variable))
                    | ir.Offset(dest, Address(variable))
                    | ir.Binary(dest, "+", Address(variable))
                ):
                    pending.append((dest, variable))
                case _ if assigned := written_by(instruction):
                    pending.append((assigned, None))
        found: dict[Operand, Var | None] = {}
        while pending:
            pointer, target = pending.pop()
            if pointer not in found or found[pointer] not in (None, target):
                found[pointer] = None if pointer in found else target
                pending += [(derived, found[pointer]) for derived in made_from.get(pointer, ())]
        return {pointer: target for pointer, target in found.items() if target}


def touches_memory(call: ir.Call) -> bool:
    """The library can reach a program's variables only through the pointers that it is given."""
    is_ours = call.function.startswith(ir.LIBRARY_PREFIX) or call.function in ir.PRIMITIVES
    return not is_ours or any(argument.scalar is Scalar.POINTER for argument in call.arguments)


def can_fault(instruction: ir.Instruction) -> bool:
    """Whether working out its value might stop the program."""
    match instruction:
        case ir.Binary(_, "/" | "%", left, divisor) if not scalar_of(left).is_float:
            return not (isinstance(divisor, Const) and divisor.value != 0)
        case ir.Load(_, address):
            return not isinstance(address, Address) or instruction.index is not None
    return False
