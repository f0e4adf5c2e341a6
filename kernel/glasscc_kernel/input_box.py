"""A console that reads from Jupyter's input box."""

from glasscc.machine.console import Console
from glasscc_kernel.output_area import OutputArea
from glasscc_kernel.progress import Progress
from glasscc_widgets.messages import aside

# A browser keeps Ctrl-D for itself, so the user spells it out.
END_OF_INPUT = "^D"


class InputBox(Console):
    def __init__(self, area: OutputArea, progress: Progress) -> None:
        super().__init__(ask=self._ask_user, show=area.add)
        self._area, self._progress = area, progress
        self._has_explained = False

    def read_line(self, at_most: int = -1) -> bytes:
        # This comes before the console sends the program's prompt, which belongs by the box.
        if not self._has_explained:
            self._has_explained = True
            hint = f"Type each line of input in the box. A line of just `{END_OF_INPUT}` ends it."
            self._area.add(aside(hint)._repr_mimebundle_())
        return super().read_line(at_most)

    def _ask_user(self) -> str | None:
        try:
            with self._progress.waiting():
                line = input()
        except EOFError:
            return None
        self._area.note_typed(line)
        return None if line.strip().upper() == END_OF_INPUT else line + "\n"
