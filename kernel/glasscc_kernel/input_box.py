"""A console that reads from Jupyter's input box."""

from collections.abc import Callable

from glasscc.machine.console import Console
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture

# A browser keeps Ctrl-D for itself, so the user spells it out.
END_OF_INPUT = "^D"


class InputBox(Console):
    def __init__(self, write: Callable[[str], None], show: Callable[[Picture], None]) -> None:
        super().__init__(ask=_ask, show=write)
        self._show_picture = show
        self._has_explained = False

    def read_line(self, at_most: int = -1) -> bytes:
        # This comes before the console sends the program's prompt, which belongs by the box.
        if not self._has_explained:
            self._has_explained = True
            hint = f"Type each line of input in the box. A line of just `{END_OF_INPUT}` ends it."
            self._show_picture(aside(hint))
        return super().read_line(at_most)


def _ask() -> str | None:
    """The front end itself shows what was typed."""
    try:
        line = input()
    except EOFError:
        return None
    return None if line.strip().upper() == END_OF_INPUT else line + "\n"
