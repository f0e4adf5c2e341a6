"""The output of one cell, with room in it for a line of progress."""

import sys
from typing import Any
from uuid import uuid4

from glasscc_widgets.messages import aside

Bundle = dict[str, Any]
# Jupyter's server drops text that comes faster than 3 MB in 3 seconds.
MOST_TEXT_TO_REPEAT = 100_000


class OutputArea:
    """Jupyter can blank one output but not remove it, so `tidy` writes the others out afresh."""

    def __init__(self, publisher: Any, is_all_ours: bool) -> None:
        self._publisher = publisher
        self.is_all_ours = is_all_ours  # nothing is in it but what came through here
        self._outputs: list[Bundle | str] = []
        self._line: dict[str, str] | None = None  # the display that holds the line of progress

    def add(self, output: Bundle | str) -> None:
        self._outputs.append(output)
        self._send(output)

    def note_typed(self, line: str) -> None:
        """The front end shows what is typed in its input box, until the area is cleared."""
        self._outputs.append(line + "\n")

    def _send(self, output: Bundle | str) -> None:
        if isinstance(output, str):
            sys.stdout.write(output)  # the kernel sends it on within a fifth of a second
        else:
            self._publisher.publish(output)

    def draw(self, text: str) -> None:
        exists = self._line is not None
        self._line = self._line or {"display_id": uuid4().hex}
        bundle = aside(text)._repr_mimebundle_()
        self._publisher.publish(bundle, transient=self._line, update=exists)

    def erase(self) -> None:
        self._publisher.publish({}, transient=self._line, update=True)

    def tidy(self) -> None:
        """Leave the area as it would be had there been no line."""
        text = sum(len(output) for output in self._outputs if isinstance(output, str))
        if self._line and self.is_all_ours and text <= MOST_TEXT_TO_REPEAT:
            self._publisher.clear_output(wait=bool(self._outputs))
            for output in self._outputs:
                self._send(output)
        self._outputs.clear()
