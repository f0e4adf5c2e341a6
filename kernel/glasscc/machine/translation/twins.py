"""Whoever watches a run must have a twin that does the same in translated code."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from glasscc.machine.translation.blocks import Block
    from glasscc.machine.translation.wasm import Word
    from glasscc.machine.translation.workspace import Workspace


class Twin:
    """Each method does nothing, unless a twin needs it to."""

    # While an instruction is translated

    def before(self, block: Block) -> None:
        """Add code ahead of it."""

    def after(self, block: Block) -> None:
        """Add code behind it, which runs unless it jumps."""

    def jumping(self, block: Block, target: Word) -> None:
        """Add code for a jump that links, or that goes through a register."""

    # While the translation runs

    def weight(self) -> int:
        """About how many things `arrive` has to copy."""
        return 0

    def arrive(self, workspace: Workspace) -> bool:
        """Copy the watcher's state in. False if it is in a state that only the watcher can have."""
        return True

    def tend(self, workspace: Workspace) -> None:
        """Between one slice and the next."""

    def depart(self, workspace: Workspace, is_over: bool) -> None:
        """Copy the state back. If the run `is_over`, all that matters is what a fault would say."""
