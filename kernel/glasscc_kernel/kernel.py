"""The `glasscc` kernel: IPython's, with C as the language of a plain cell."""

from importlib.metadata import version
from typing import Any

from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from traitlets import List, Type

from glasscc_kernel import editing
from glasscc_kernel.extension import Runner, call_for, python_in
from glasscc_kernel.language import Cursor

Reply = dict[str, Any]


class GlassShell(ZMQInteractiveShell):
    def transform_cell(self, raw_cell: str) -> str:
        python = python_in(raw_cell)
        return call_for(raw_cell) if python is None else super().transform_cell(python)

    def run_cell(self, *arguments: Any, **options: Any) -> Any:
        # IPython 9 keeps all that was ever printed, for `%notebook`: up to 1 MB a run.
        getattr(self.history_manager, "outputs", {}).clear()
        return super().run_cell(*arguments, **options)


class GlassKernel(IPythonKernel):
    shell_class = Type(GlassShell)
    help_links: List[dict[str, str]] = List([])
    implementation = "glasscc"
    implementation_version = version("glasscc")
    banner = f"glasscc {implementation_version}: a cell is C. Type %help for the rest."
    language_info = {
        "name": "c",
        "version": "C17",
        "mimetype": "text/x-csrc",
        "codemirror_mode": "text/x-csrc",
        "pygments_lexer": "c",
        "file_extension": ".c",
    }

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.runner = Runner(self.shell)

    @property
    def kernel_info(self) -> Reply:
        # Subshells would share one session, and the debugger is Python's.
        return {**super().kernel_info, "supported_features": []}

    def do_complete(self, code: str, cursor_pos: int | None) -> Any:
        cursor = self._cursor(code, cursor_pos)
        if python := _python_at(cursor):
            self.runner.prepare_for_python()
            return super().do_complete(python, cursor.offset)
        offered = editing.complete(cursor)
        place = {"start": offered.start, "end": cursor.offset}
        kinds = [{**place, "text": word, "type": kind} for word, kind in offered.kinds.items()]
        return {
            "status": "ok",
            "matches": list(offered.kinds),
            "cursor_start": offered.start,
            "cursor_end": cursor.offset,
            "metadata": {"_jupyter_types_experimental": kinds},
        }

    def do_inspect(
        self, code: str, cursor_pos: int | None, detail_level: int = 0, omit_sections: Any = ()
    ) -> Any:
        cursor = self._cursor(code, cursor_pos)
        if python := _python_at(cursor):
            self.runner.prepare_for_python()
            return super().do_inspect(python, cursor.offset, detail_level, omit_sections)
        text = editing.describe(cursor)
        data = {"text/plain": text} if text else {}
        return {"status": "ok", "found": bool(data), "data": data, "metadata": {}}

    def do_is_complete(self, code: str) -> Any:
        if (python := python_in(code)) and "\n" in code:
            return super().do_is_complete(python)
        if editing.is_complete(code, self.runner.session):
            return {"status": "complete"}
        line = code.rpartition("\n")[2]
        indent = line.removesuffix(line.lstrip()) + "    " * line.rstrip().endswith("{")
        return {"status": "incomplete", "indent": indent}

    def _cursor(self, code: str, offset: int | None) -> Cursor:
        offset = len(code) if offset is None else min(offset, len(code))
        return Cursor(code, offset, self.runner.session)


def _python_at(cursor: Cursor) -> str | None:
    """The cell as Python, if the cursor is below a `%%py`."""
    above = cursor.text[: cursor.offset].rpartition("\n")[0]
    return python_in(above) and python_in(cursor.text)
