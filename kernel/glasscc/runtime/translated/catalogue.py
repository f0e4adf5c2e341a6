"""Numbers for the things that translated code must name, and where an activation keeps what."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from glasscc.backends.mips import translation_at
from glasscc.frontend.types import Struct, Type, element_of
from glasscc.ir import code as ir
from glasscc.ir.operands import read_by
from glasscc.machine.processor import address_of
from glasscc.runtime.hooks import RESULT, Hooks
from glasscc.runtime.routines import Routine
from glasscc.runtime.shadow import Region
from glasscc.runtime.translated import ledger
from glasscc.runtime.watcher import Watcher

PERMISSIONS = {
    "global": ledger.READABLE | ledger.WRITABLE,
    "literal": ledger.READABLE,
    "library": ledger.UNCHECKED,
    "local": ledger.LOCAL,
    "heap": ledger.HEAP,
}


@dataclass(frozen=True, eq=False)
class Slots:
    """Offsets in the activations of one routine."""

    routine: Routine
    tags: dict[str | int, int]  # keyed as `Activation.tags` is
    regions: dict[int, int]  # and as `Activation.regions` is
    size: int


def slots_of(hooks: Hooks) -> Slots:
    routine = hooks.routine
    homes = dict.fromkeys(routine.home(carrier) for carrier in routine.carriers)
    arrays = [step for step in routine.body if isinstance(step, ir.Allocate)]
    keys = {hooks.array_key(array) for array in arrays}
    if not routine.function.tuning:
        operands = (operand for step in routine.body for operand in read_by(step))
        addressed = [o.variable for o in operands if isinstance(o, ir.Address)]
        watched = [*addressed, *hooks.tracked, *routine.doubtful, *(a.dest for a in arrays)]
        keys.update(routine.frame.variables[v] for v in watched if v.role != "global")
    tags = {home: ledger.SLOTS + 4 * n for n, home in enumerate(sorted(homes, key=str))}
    first = ledger.SLOTS + 4 * len(tags)
    regions = {key: first + 4 * n for n, key in enumerate(sorted(keys))}
    return Slots(routine, tags | {RESULT: ledger.RESULT}, regions, first + 4 * len(regions))


def flags_of(kind: str, type_: Type | None) -> int:
    is_of_structs = type_ is not None and isinstance(element_of(type_), Struct)
    return PERMISSIONS.get(kind, 0) | ledger.OF_STRUCTS * is_of_structs


class Catalogue:
    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        self.things: list[Any] = [None]
        self.statics: list[Region] = []
        self._numbers: dict[Hashable, int] = {None: 0}
        self._static_tags: dict[Region, int] = {}
        self._slots: dict[ir.Function, Slots] = {}

    def number(self, thing: Hashable) -> int:
        if thing not in self._numbers:
            self._numbers[thing] = len(self.things)
            self.things.append(thing)
        return self._numbers[thing]

    def static_tag(self, region: Region) -> int:
        """For a region that never ends. Its record is in the same place on every visit."""
        if region not in self._static_tags:
            place = ledger.STATIC_RECORDS + ledger.RECORD.size * len(self.statics)
            self._static_tags[region] = place
            self.statics.append(region)
        return self._static_tags[region]

    def slots(self, function: ir.Function) -> Slots:
        if function not in self._slots:
            self._slots[function] = slots_of(self.watcher.hooks_of(function))
        return self._slots[function]

    @cached_property
    def return_addresses(self) -> dict[ir.Instruction | None, int]:
        image = self.watcher.machine.image
        jumps = (i for i, s in enumerate(image.statements) if s.instruction.mnemonic == "jal")
        found = {translation_at(image, index)[1].origin: address_of(index + 1) for index in jumps}
        return found | {None: 0}

    def routine_number(self, slots: Slots) -> int:
        """Below zero if it is optimised."""
        return -self.number(slots) if slots.routine.function.tuning else self.number(slots)
