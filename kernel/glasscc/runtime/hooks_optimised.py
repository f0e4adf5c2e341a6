"""The little work that goes beside optimised code: following its calls, and sizing its arrays.

Its pointers are merged, moved and stepped by the optimiser, so they carry no tags, and its loads
and stores go unwatched. The machine itself stops one that leads nowhere.
"""

from collections.abc import Iterator

from glasscc.arithmetic import Scalar
from glasscc.ir import code as ir
from glasscc.listing import Line
from glasscc.machine.registers import SP
from glasscc.runtime.hooks import LINKAGE, Hook, Hooks
from glasscc.runtime.shadow import Activation, Tag


class OptimisedHooks(Hooks):
    def at(self, line: Line, before: Line | None) -> Iterator[Hook]:
        """A function may be one instruction long, so several hooks can fall on the same one."""
        origin, words = line.origin, line.text.split()
        if before is None:
            yield self.enter()
        if isinstance(origin, ir.Allocate) and not (before and before.origin is origin):
            yield self.allocate(origin)
        elif isinstance(origin, ir.Call) and words[0] == "jal":
            if origin.function not in ir.PRIMITIVES and not self.routine.is_allocator:
                yield self.call(origin)
        elif words[:2] == ["jr", "$ra"]:
            yield self.leave()

    def enter(self) -> Hook:
        shadow, stack, registers = self.shadow, self.shadow.stack, self.registers
        function, frame, is_allocator = (
            self.routine.function,
            self.routine.frame,
            self.routine.is_allocator,
        )
        misses_stores = self.misses_stores()

        def hook() -> None:
            if frame.is_leaf and stack and stack[-1].function is function:
                return  # a leaf cannot have called itself: it may begin with a loop
            call, home, tags = shadow.passing or (None, "", [])
            shadow.passing = None
            shadow.has_missed_stores |= misses_stores
            base = registers[SP] - LINKAGE
            activation = Activation(function, frame, base, call, home, keeper=shadow.era)
            if is_allocator and call:
                self.enter_allocator(activation, tags)
            stack.append(activation)

        return hook

    def misses_stores(self) -> bool:
        """Whether it writes to the program's memory. Its own frame counts, if it lends that out."""
        function, frame = self.routine.function, self.routine.frame
        stores = any(isinstance(instruction, ir.Store) for instruction in function.body)
        return (stores or bool(frame.variables)) and not self.routine.is_allocator

    def call(self, instruction: ir.Call) -> Hook:
        """A tag in memory is void if an unseen store may have put the same address over it."""
        shadow, words, forgets = self.shadow, self.shadow.words, self.misses_stores()
        tags: list[Tag] = [None for a in instruction.arguments if a.scalar is Scalar.POINTER]
        passing = instruction, "", tags

        def hook() -> None:
            shadow.passing = passing
            if forgets and words:
                words.clear()

        return hook

    def leave(self) -> Hook:
        words, leave = self.shadow.words, super().leave()

        def forgetting() -> None:
            leave()
            words.clear()

        return forgetting if self.misses_stores() else leave

    def array_key(self, array: ir.Allocate) -> int:
        return 2 * self.routine.body.index(array) + 1
