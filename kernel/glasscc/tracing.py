"""How an algorithm tells a listener what it decides. A picture replays those events."""

from collections.abc import Callable

Emit = Callable[[object], None]


def ignore(event: object) -> None:
    """The listener that an algorithm has unless it is given another."""


class TooLong(Exception):
    """A `Recorder` has heard more events than it has room for."""


class Recorder:
    """A listener that keeps events, and abandons the algorithm if there are too many to show."""

    def __init__(self, room: int = 5_000) -> None:
        self.events: list[object] = []
        self.room = room

    def __call__(self, event: object) -> None:
        if len(self.events) == self.room:
            raise TooLong
        self.events.append(event)
