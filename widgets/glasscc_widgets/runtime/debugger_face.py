"""The parts of the debugger that never change: its buttons, their keys, and its empty panes."""

from markupsafe import Markup

from glasscc.runtime.debugger import Way
from glasscc_widgets.markup import Content, tag
from glasscc_widgets.picture import Picture, picture

Buttons = dict[str, tuple[str, str, str]]  # by command: the label, the key, and what it does

BACKWARDS: Buttons = {
    "start": ("Start", "Home", "Go back to the start"),
    "run back": ("◂◂ Run", "Shift+R", "Run backwards, to a breakpoint or the start"),
    "out back": ("◂ Out", "Shift+ArrowUp", "Go back to the call of this function"),
    "over back": ("◂ Over", "ArrowUp", "Step back, over calls"),
    "into back": ("◂ Into", "ArrowLeft", "Step back, into calls"),
}
FORWARDS: Buttons = {
    "into": ("Into ▸", "ArrowRight", "Step, into calls"),
    "over": ("Over ▸", "ArrowDown", "Step, over calls"),
    "out": ("Out ▸", "Shift+ArrowDown", "Finish this function"),
    "run": ("Run ▸▸", "R", "Run, to a breakpoint or the end"),
}
PAUSE: Buttons = {"pause": ("Pause", "P", "Stop running")}
STEPS: dict[str, tuple[Way, bool]] = {
    "into": ("into", False),
    "over": ("over", False),
    "out": ("out", False),
    "into back": ("into", True),
    "over back": ("over", True),
    "out back": ("out", True),
}


def face(is_compiled: bool) -> Picture:
    statement = "statement" if is_compiled else "line"
    units: Buttons = {
        "statement": (statement, "S", f"Step a {statement} at a time"),
        "instruction": ("instruction", "I", "Step a machine instruction at a time"),
    }
    bar = [
        *map(_group, [BACKWARDS, FORWARDS | PAUSE]),
        tag("span", "by", class_="gc-quiet"),
        _group(units),
        tag("input", type="range", min=0, max=0, value=0, aria_label="Timeline", title="Timeline"),
    ]
    typing = tag(
        "div",
        tag("input", type="text", aria_label="Input", placeholder="Type a line, then Enter"),
        tag("button", "End of input", type="button", data_do="end of input"),
        class_="gc-debug-typing",
        hidden=True,
    )
    arrows = _group({"arrows": ("arrows", "A", "Draw memory with arrows")})
    memory = [
        _pane("stack", "Stack", tag("small", "click a word: when did it last change?"), arrows),
        _pane("data", "Data and heap"),
        _pane("console", "Console", below=typing),
    ]
    body = tag(
        "div",
        tag("div", bar, class_="gc-debug-bar"),
        tag("div", data_part="status", role="status"),
        _pane("source", "Source", _part("source name"), tag("small", "click for a breakpoint")),
        _pane("assembly", "Assembly" if is_compiled else "Machine code"),
        _pane("encoding", "Next", _part("became")),
        _pane("registers", "Registers", tag("small", "click one: when did it last change?")),
        tag("div", memory, class_="gc-debug-memory"),
        _pane("figure", "Memory", tag("small"), arrows),
        class_="gc-debug",
        tabindex=0,
        role="group",
        aria_label="Debugger",
        data_lm_suppress_shortcuts=True,  # or JupyterLab would take our keys for its own
    )
    return picture(body, "", styles=["debugger.css"], scripts=["debugger.js"])


def _group(buttons: Buttons) -> Markup:
    drawn = (
        tag(
            "button",
            label,
            type="button",
            title=f"{meaning} ({key.replace('Arrow', '')})",
            data_do=command,
            data_key=key.lower(),
        )
        for command, (label, key, meaning) in buttons.items()
    )
    return tag("div", drawn, class_="gc-debug-group")


def _pane(name: str, title: str, *beside: Content, below: Content = None) -> Markup:
    header = tag("header", tag("b", title), beside)
    return tag("section", header, tag("div", data_part=name), below, data_pane=name)


def _part(name: str) -> Markup:
    return tag("span", data_part=name)
