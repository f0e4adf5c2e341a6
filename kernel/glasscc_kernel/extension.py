"""Our cells inside IPython: the kernel and `%load_ext glasscc_kernel` both use this."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any

from IPython.core.magic import no_var_expand

import glasscc
from glasscc.collector import give_back_memory
from glasscc.diagnostics import GlassError
from glasscc.source import Source
from glasscc_kernel import cells
from glasscc_kernel.bugs import describe_bug
from glasscc_kernel.commands import COMMANDS
from glasscc_kernel.language import Session
from glasscc_kernel.languages import LANGUAGES
from glasscc_kernel.magic_line import find_magic
from glasscc_kernel.output_area import OutputArea
from glasscc_kernel.progress import Progress
from glasscc_widgets.picture import Picture

if TYPE_CHECKING:
    from glasscc.machine.console import Console
    from glasscc_widgets.live import Widgets

LONG_CELL = 0.3  # seconds. It may leave a machine of hundreds of MB, which Python is slow to notice


class InternalError(Exception):
    """A bug of ours."""


class Runner:
    """Runs cells in one IPython shell, and is their front end."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.session = Session()
        self.session.python_names = self._python_names
        self._cell = ""  # the id of the cell that is running
        self._widgets: dict[str, list[Widgets]] = {}  # by the id of their cell
        self._is_in_notebook = False  # and not in a console, which cannot take output back
        self._area = OutputArea(shell.display_pub, is_all_ours=False)
        self._progress = Progress(None, "")
        shell.glasscc = self
        shell.events.register("pre_run_cell", self._before_cell)
        for name, language in LANGUAGES.items():
            self._register("cell", name, language.summary, partial(self._cell_magic, name))
        for name, command in COMMANDS.items():
            self._register("line", name, command.summary, partial(self._line_magic, name))

    def _register(self, kind: str, name: str, summary: str, magic: Callable[..., object]) -> None:
        magic.__doc__ = summary
        # Otherwise IPython would put Python's variables in place of `$t0` and `{x}`.
        self.shell.register_magic_function(no_var_expand(magic), kind, name)

    def _cell_magic(self, name: str, line: str, body: str) -> object:
        cell = f"%%{name} {line}\n{body}"
        if python_in(cell) is None:
            return self.run(cell, is_whole_cell=False)
        self.shell.run_cell(cell)
        return None

    def _line_magic(self, name: str, line: str) -> object:
        return self.run(f"%{name} {line}", is_whole_cell=False)

    def _before_cell(self, info: Any) -> None:
        # A front end that sends no ids can still run the same text again.
        self._cell = info.cell_id or info.raw_cell
        self._is_in_notebook = bool(info.cell_id)
        deleted = (getattr(info, "cell_meta", None) or {}).get("deletedCells", ())
        for cell in (self._cell, *deleted):
            for widgets in self._widgets.pop(cell, ()):
                widgets.close()
        if python_in(info.raw_cell) is not None:
            self.prepare_for_python()

    def prepare_for_python(self) -> None:
        self.shell.push({"glasscc": glasscc, "last": self.session.last})
        self.let_objects_draw_themselves()

    def _python_names(self) -> dict[str, Any]:
        self._area.is_all_ours = False  # Python may print
        return {**self.shell.user_ns, "glasscc": glasscc, "last": self.session.last}

    def let_objects_draw_themselves(self) -> None:
        from glasscc_widgets.drawing import draw

        formatter = self.shell.display_formatter.mimebundle_formatter
        for kind in draw.registry.keys() - {object}:
            formatter.for_type(kind, lambda thing: draw(thing)._repr_mimebundle_())

    def run(self, text: str, is_whole_cell: bool = True) -> cells.Value | None:
        """Whatever goes wrong, the student sees sentences and not a traceback."""
        count = getattr(self.shell.displayhook.exec_result, "execution_count", None)
        cell = Source.read(text, f"cell {count or self.shell.execution_count}")
        area = OutputArea(self.shell.display_pub, is_whole_cell and self._is_in_notebook)
        is_watched = hasattr(self.shell, "kernel") and self._has_user()
        self._area, self._progress = area, Progress(area if is_watched else None, "Reading")
        began = monotonic()
        try:
            with self._progress:
                return cells.run_cell(cell, self.session, self, self._progress)
        except GlassError as error:
            failure = _shown_as(str(error), error)
        except KeyboardInterrupt as error:
            failure = _shown_as("Interrupted. What earlier cells defined is as it was.", error)
        except Exception as error:
            message = describe_bug(error)
            failure = _shown_as(message, InternalError(message))
        finally:
            area.tidy()
            if monotonic() - began > LONG_CELL:
                give_back_memory()
        raise failure

    def _has_user(self) -> bool:
        """A notebook that is run by a script has nobody to ask, and nobody who waits."""
        return getattr(getattr(self.shell, "kernel", None), "_allow_stdin", True)

    def show(self, picture: Picture) -> None:
        self._area.add(picture._repr_mimebundle_())

    def open(self, widgets: Widgets) -> None:
        self._widgets.setdefault(self._cell, []).append(widgets)
        self._area.add(widgets._repr_mimebundle_())

    def console(self, stdin: str | None) -> Console:
        from glasscc.machine.console import Console
        from glasscc_kernel.input_box import InputBox

        if stdin is None and self._has_user():
            return InputBox(self._area, self._progress)
        return Console(stdin or "", show=self._area.add)


def _shown_as(text: str, error: BaseException) -> BaseException:
    vars(error)["_render_traceback_"] = lambda: text.split("\n")
    # IPython keeps the last error, whose frames would keep all of the work that failed.
    error.__context__ = error.__cause__ = None
    return error.with_traceback(None)


def python_in(cell: str) -> str | None:
    """A `%%py` cell as Python, with every character where it was. None for any other cell."""
    magic = find_magic(Source(cell))
    language = cells.language_of(magic)
    if not (magic and language and language.as_python):
        return None
    if magic.rest.text.split()[:1] not in ([], ["//"]):
        return None  # it takes no flags, and `run_cell` will say so
    # IPython would drop blank lines at the very top, and so misnumber the rest.
    blanked = ("#" + "\n" * (magic.span.line - 1)).ljust(magic.rest.end)
    return blanked + language.as_python(cell[magic.rest.end :])


def call_for(cell: str) -> str:
    """Python that runs `cell`, whose text is then out of reach of IPython's own rewriting."""
    return f"get_ipython().glasscc.run({cell!r})\n"


def load(shell: Any) -> None:
    """Give a Python notebook our magics."""
    if hasattr(shell, "glasscc"):
        return
    Runner(shell).let_objects_draw_themselves()
    shell.input_transformers_cleanup.insert(0, _claim_our_cells)


def _claim_our_cells(lines: list[str]) -> list[str]:
    cell = "".join(lines)
    magic = find_magic(Source(cell))
    if not (magic and cells.language_of(magic)):
        return lines
    return (python_in(cell) or call_for(cell)).splitlines(keepends=True)
