"""A figure whose parts come and go, so that later ones can take the room of earlier ones."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from glasscc_widgets.figure import Figure, Part, Shape


@dataclass
class View:
    """The keys that are to be seen at one step, and those that are marked."""

    shown: set[str] = field(default_factory=set)
    lit: set[str] = field(default_factory=set)
    near: set[str] = field(default_factory=set)


class Sheet:
    def __init__(self, name: str) -> None:
        self._name = name
        self._parts: dict[Hashable, Part] = {}
        self.width = self.height = 0.0

    def put(self, view: View, *shapes: Shape, tooltip: str = "") -> str:
        """Show these shapes in this view, and give their key. Equal ones are drawn only once."""
        if (shapes, tooltip) not in self._parts:
            self._parts[shapes, tooltip] = Part(shapes, f"{self._name}{len(self._parts)}", tooltip)
        view.shown.add(key := self._parts[shapes, tooltip].key)
        return key

    def reach(self, x: float, y: float) -> None:
        self.width, self.height = max(self.width, x), max(self.height, y)

    def figure(self) -> Figure:
        return Figure(self.width, self.height, tuple(self._parts.values()))
