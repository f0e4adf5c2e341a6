"""The debugger as widgets: a face that is drawn once, hidden news for it, and hidden commands.

No command keeps the kernel for long. A move is made a slice at a time, and the browser asks for
each further slice; so Pause is heard, other cells can run, and a closed page stops the program.
"""

import json
from collections.abc import Callable
from time import monotonic
from typing import Any

from markupsafe import Markup

from glasscc.runtime.debugger import Debugger, Move, Unit, finish
from glasscc_widgets.live import close_all, outputs_of
from glasscc_widgets.markup import Content, prose, tag
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import picture
from glasscc_widgets.runtime import debugger_code as code
from glasscc_widgets.runtime import debugger_state as state
from glasscc_widgets.runtime.debugger_face import BACKWARDS, FORWARDS, STEPS, face
from glasscc_widgets.runtime.stack_view import still

PATIENCE = 0.1  # seconds of work between one answer to the browser and the next
LOOK_AHEAD = 20_000  # instructions


class DebuggerPanel:
    def __init__(self, debugger: Debugger, describe_bug: Callable[[Exception], str] = repr) -> None:
        import ipywidgets as w

        self.debugger, self._describe_bug = debugger, describe_bug
        self.unit: Unit = "statement"
        self.has_arrows = False
        self._move: Move | None = None  # the one in progress
        self._heard = 0  # the number of the last command
        self._remark = ""  # said in place of the debugger's own sentence
        self._asked_at = 0  # the time at which "when did this last change?" was asked
        self._source = debugger.source
        _make_ready(debugger)
        self._before = self._now = state.moment_of(debugger)

        self.news = w.HTML(self._news()).add_class("gc-debugger-news")
        self.commands = w.Text().add_class("gc-debugger-commands")
        self.commands.observe(self._hear, "value")
        # Unlike an HTML widget, an Output runs the scripts in what it shows.
        shown = w.Output(outputs=outputs_of(face(debugger.code.is_compiled)))
        self.widget = w.Box([shown, self.news, self.commands]).add_class("gc-debugger")

    @property
    def is_running(self) -> bool:
        return self._move is not None

    @property
    def text(self) -> str:
        """What the panes show now."""
        parts = [
            self._sentence(),
            code.as_text(self.debugger),
            state.as_text(self.debugger, self._now),
        ]
        return "\n\n".join(filter(None, parts))

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        """The widget and, for a terminal or an exported page, what it shows now."""
        note = aside("With a running kernel, this is a debugger that steps forwards and back.")
        return {
            **self.widget._repr_mimebundle_(),
            "text/html": picture(tag("pre", self.text), "").html + note.html,
            "text/plain": f"{self.text}\n\n{note.text}",
        }

    def close(self) -> None:
        close_all(self.widget)

    def _hear(self, change: Any) -> None:
        try:
            for number, name, argument in json.loads(change.new):
                if number > self._heard:
                    self._heard = number
                    self.perform(name, argument)
            self.news.value = self._news()
        except Exception as error:  # ipywidgets would log it where no student looks
            self._move = None
            self.news.value = self._report({"console": tag("pre", self._describe_bug(error))})

    def perform(self, command: str, argument: str = "") -> None:
        """Carry out a command, or the first slice of it."""
        match command:
            case "more":
                self._go_on()
            case "pause" if self.is_running:
                self._move, self._remark = None, "Paused."
            case "statement" | "instruction":
                self.unit = "statement" if command == "statement" else "instruction"
            case "arrows":
                self.has_arrows = not self.has_arrows
            case "break":
                self._toggle_breakpoint(*argument.split())
            case _ if (move := self._move_for(command, argument)) is not None:
                self._move, self._remark, self._before = move, "", self._now
                self._go_on()

    def _move_for(self, command: str, argument: str) -> Move | None:
        debugger = self.debugger
        match command:
            case "start":
                return debugger.seek(0)
            case "seek":
                return debugger.seek(int(argument))
            case "return":
                return debugger.seek(self._asked_at)
            case "run" | "run back":
                return debugger.run(backwards=command == "run back")
            case "watch":
                self._asked_at = debugger.time
                return debugger.last_change(int(argument) if argument.isdecimal() else argument)
            case "type" | "end of input":
                return debugger.type(argument if command == "type" else None)
            case _ if command in STEPS:
                return debugger.step(self.unit, *STEPS[command])
        return None

    def _go_on(self) -> None:
        deadline = monotonic() + PATIENCE
        for _ in self._move or ():
            if monotonic() >= deadline:
                break
        else:
            self._move = None
        self._now = state.moment_of(self.debugger)
        self._source = span.source if (span := self.debugger.span) else self._source

    def _toggle_breakpoint(self, pane: str, line: str) -> None:
        if pane == "source":
            found = self.debugger.toggle_source_breakpoint(int(line), self._source)
        else:
            found = self.debugger.toggle_assembly_breakpoint(int(line))
        self._remark = "" if found else "Nothing runs on that line or after it."
        if found and pane == "source" and found != int(line):
            self._remark = f"Line {line} has no code of its own, so that goes to line {found}."

    def _sentence(self) -> str:
        if self.is_running:
            return "Running…"
        return self._remark or self.debugger.sentence or code.whereabouts(self.debugger)

    def _status(self) -> Content:
        debugger = self.debugger
        has_left = debugger.change and debugger.time != self._asked_at
        way_back = tag("button", "Return to where I was", type="button", data_do="return")
        total = "" if debugger.end is None else f" of {debugger.end:,}"
        return [
            tag("div", prose(self._sentence()), class_="gc-debug-sentence"),
            way_back if has_left else None,
            tag("div", f"{debugger.time:,}{total} executed", class_="gc-debug-clock"),
        ]

    def _news(self) -> Markup:
        debugger, now, before = self.debugger, self._now, self._before
        parts: dict[str, Content] = {
            "status": self._status(),
            "source name": self._source.name,
            "source": code.source(debugger, self._source),
            "assembly": code.assembly(debugger),
            "became": code.became(debugger.instruction()),
            "encoding": code.encoding(debugger.instruction()),
            "registers": state.registers(debugger),
            "stack": state.stack(now, before),
            "data": state.data(now, before),
            "figure": still(now, before) if self.has_arrows else "",
            "console": state.console(debugger),
        }
        return self._report(parts)

    def _report(self, parts: dict[str, Content]) -> Markup:
        debugger = self.debugger
        idle = [
            *(BACKWARDS if debugger.time == 0 else ()),
            *(FORWARDS if debugger.is_over else ()),
            *(() if self.is_running else ["pause"]),
        ]
        return tag(
            "div",
            (tag("div", content, data_part=name) for name, content in parts.items()),
            data_heard=self._heard,
            data_time=debugger.time,
            data_furthest=debugger.furthest,
            data_pressed=",".join([self.unit, *["arrows"] * self.has_arrows]),
            data_idle=",".join(idle),
            data_running=self.is_running,
            data_waiting=debugger.is_waiting,
        )


def _make_ready(debugger: Debugger) -> None:
    """Look ahead, so that a short program's timeline is whole. Then go to its first line."""
    finish(debugger.seek(LOOK_AHEAD))
    finish(debugger.seek(0))
    if debugger.span is None:  # a cell's statements are called by start-up code
        finish(debugger.step())
    finish(debugger.seek(debugger.time))  # this goes nowhere, and so leaves no register lit
