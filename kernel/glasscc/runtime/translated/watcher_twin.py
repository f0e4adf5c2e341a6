"""`watcher.py`, in translated code."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

from glasscc.backends.mips import translation_at
from glasscc.ir import code as ir
from glasscc.machine import faults
from glasscc.machine.memory import PAGE_SIZE
from glasscc.machine.translation import layout
from glasscc.machine.translation.blocks import Block
from glasscc.machine.translation.twins import Twin
from glasscc.runtime.hooks import Hooks
from glasscc.runtime.routines import routine_of
from glasscc.runtime.translated import ledger as at
from glasscc.runtime.translated.catalogue import Catalogue, flags_of
from glasscc.runtime.translated.hooks import TranslatedHooks, TranslatedOptimisedHooks
from glasscc.runtime.translated.transfer import Arrival, Departure, Unfit
from glasscc.runtime.watcher import Watcher

if TYPE_CHECKING:
    from glasscc.machine.translation.workspace import Workspace

FEWEST_TO_COLLECT = 50_000
FEW = 50_000  # things: quick enough to copy back, whether or not they will be wanted


class WatcherTwin(Twin):
    block: Block  # the one that is being translated

    def __init__(self, watcher: Watcher) -> None:
        self.watcher, self.catalogue = watcher, Catalogue(watcher)
        self._hooks: dict[ir.Function, Hooks] = {}
        self._arrival: Arrival | None = None
        self._statics_written = self._warnings_given = 0

    def before(self, block: Block) -> None:
        self.block = block
        for hook in self.watcher.hooks_at(block.index, self._hooks_of):
            hook()

    def _hooks_of(self, function: ir.Function) -> Hooks:
        if function not in self._hooks:
            kind = TranslatedOptimisedHooks if function.tuning else TranslatedHooks
            self._hooks[function] = kind(self, routine_of(function))
        return self._hooks[function]

    def weight(self) -> int:
        if self._arrival is None:
            shadow = self.watcher.shadow
            return len(shadow.stack) + len(shadow.live) + len(shadow.words)
        words = self._arrival.words
        depth = (words[at.NEXT_ACTIVATION // 4] - at.ACTIVATIONS) // at.SLOTS
        return depth + words[at.BLOCK_COUNT // 4] + words[at.TAGGED_COUNT // 4] * PAGE_SIZE // 32

    def arrive(self, workspace: Workspace) -> bool:
        if not self._is_in_step():
            return False
        arrival = Arrival(self.watcher.shadow, self.catalogue, workspace)
        try:
            arrival.copy()
        except Unfit:
            return False
        self._arrival, self._statics_written, self._warnings_given = arrival, 0, 0
        return True

    def _is_in_step(self) -> bool:
        """Whether the code that is running is the newest call's, as it is in any sane program."""
        image, pc, stack = (
            self.watcher.machine.image,
            self.watcher.machine.pc,
            self.watcher.shadow.stack,
        )
        function, _ = translation_at(image, pc)
        if function is None or pc == 0 or translation_at(image, pc - 1)[0] is not function:
            return True
        return bool(stack) and stack[-1].function is function

    def tend(self, workspace: Workspace) -> None:
        words, catalogue = workspace.words(at.LEDGER), self.catalogue
        while self._warnings_given < words[at.WARNING_COUNT // 4]:
            what, declared = words[at.WARNINGS // 4 + 2 * self._warnings_given :][:2]
            text, span = catalogue.things[what]
            self.watcher.warn(text, span, catalogue.things[declared])
            self._warnings_given += 1
        if words[at.IS_FULL // 4]:
            raise faults.block_limit()
        for region in catalogue.statics[self._statics_written :]:
            fields = region.start, region.size, flags_of(region.kind, region.type), 0, 0, 0, 0, 0
            at.RECORD.pack_into(words, catalogue.static_tag(region), *fields)
        self._statics_written = len(catalogue.statics)
        if words[at.DEAD_COUNT // 4] > min(FEWEST_TO_COLLECT + self.weight(), at.LIST_LENGTH // 4):
            self._collect(workspace)
        workspace.make_room(at.LEDGER, words[at.NEXT_RECORD // 4] + at.HEADROOM)

    def _collect(self, workspace: Workspace) -> None:
        """The record of a region that has ended can be used again, once no tag names it."""
        words, tags = workspace.words(at.LEDGER), workspace.words(at.TAGS)
        dead = set(words[at.DEAD // 4 :][: words[at.DEAD_COUNT // 4]])
        stack_end = words[at.NEXT_ACTIVATION // 4]
        named = dead.intersection(words[at.ACTIVATIONS // 4 : stack_end // 4])
        named |= dead.intersection(words[at.PASSING_TAGS // 4 :][: words[at.PASSING_COUNT // 4]])
        for page in words[at.TAGGED // 4 :][: words[at.TAGGED_COUNT // 4]]:
            named |= dead.intersection(tags[page * PAGE_SIZE // 2 + 1 :][: PAGE_SIZE // 2 : 2])
        count = words[at.SPARE_COUNT // 4]
        spare = array("i", dead - named)[: at.LIST_LENGTH - count]
        words[at.SPARE // 4 + count :][: len(spare)] = spare
        words[at.SPARE_COUNT // 4] += len(spare)
        # If very many are named, give up on some, or we would collect after every slice.
        kept = array("i", named)[: FEWEST_TO_COLLECT // 2]
        words[at.DEAD // 4 :][: len(kept)], words[at.DEAD_COUNT // 4] = kept, len(kept)

    def depart(self, workspace: Workspace, is_over: bool) -> None:
        assert self._arrival is not None
        pages = None
        if is_over and self.weight() > FEW:
            statics = (data.variable for data in self.watcher.module.globals)
            places = [layout.offset_of(self.watcher.address_of(v)) for v in statics if v.scalar]
            pages = [offset // PAGE_SIZE for offset in (*places, *range(0, layout.DATA, PAGE_SIZE))]
        arrival, self._arrival = self._arrival, None
        Departure(arrival).copy(pages)
