"""The frame that every workbench shares: type in its fields, and the pictures follow.

A workbench is described by a `Bench`, which knows nothing of ipywidgets. Drawing happens while the
kernel handles a field's message, and the browser holds back a field's next message until then,
keeping only the latest. So however fast one types, stale work does not pile up.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from markupsafe import Markup

from glasscc.diagnostics import GlassError
from glasscc_widgets.markup import Content, tag
from glasscc_widgets.messages import aside, diagnostics
from glasscc_widgets.picture import ROOT_CLASSES, Picture, picture

BODY = "body"  # the key of the editor; every other field's key is the flag that it stands for
CHOICE = "--show"
PICKS = "picks"  # the `data-pick` of each thing clicked since the last edit, with blanks between
Texts = Mapping[str, str]  # what the fields hold, and the name of the chosen picture


class Widgets(Protocol):
    """A workbench or a debugger: what a cell shows that needs the kernel."""

    def _repr_mimebundle_(self) -> dict[str, Any]: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    text: str = ""
    hint: str = ""  # shown while it is empty
    rows: int = 1


@dataclass(frozen=True)
class View:
    """What a bench makes of its texts."""

    summary: Picture  # a line or two, beneath the fields
    picture: Picture
    verdicts: Picture | None = None  # beside the fields


@dataclass(frozen=True)
class Bench:
    columns: Sequence[Sequence[Field]]  # the editor comes first
    pictures: Mapping[str, str]  # each one's name, and the label of its tab
    chosen: str
    respond: Callable[[Texts], View]  # raises GlassError while the text is half-typed
    symbols: Mapping[str, str] = field(default_factory=dict)  # each button's text and meaning
    presets: Mapping[str, Texts] = field(default_factory=dict)
    hears_picks: bool = False  # whether `respond` is also given PICKS


class Workbench:
    """A bench as widgets. `as_cell` gives the text of a cell that would open it as it stands."""

    def __init__(
        self,
        bench: Bench,
        as_cell: Callable[[Texts], str],
        describe_bug: Callable[[Exception], str] = repr,
    ) -> None:
        import ipywidgets as w

        self.bench, self.as_cell, self._describe_bug = bench, as_cell, describe_bug
        self._is_loading = False
        self.shown: list[Picture] = []
        self.fields = {each.key: _input(each) for column in bench.columns for each in column}
        tabs = [(label, name) for name, label in bench.pictures.items()]
        self.fields[CHOICE] = _styled(w.ToggleButtons(options=tabs, value=bench.chosen), "tabs")
        self.presets = _styled(w.Dropdown(options=["Examples…", *bench.presets]), "presets")
        self.picks = _styled(w.Text(), "picks")  # unseen: live.js types in it
        self.summary = _styled(w.HTML(), "summary")
        self.verdicts = _styled(w.HTML(), "verdicts")
        self.cell_text = _styled(w.HTML(), "cell")
        # Unlike an HTML widget, an Output runs the scripts in what it shows.
        self.picture = _styled(w.Output(), "picture")
        self.widget = self._laid_out()
        for key, each in self.fields.items():
            each.observe(self._redraw if key == CHOICE else self._start_afresh, "value")
        self.picks.observe(self._redraw, "value")
        self.presets.observe(self._load_preset, "value")
        try:
            self._redraw()
        except KeyboardInterrupt:
            self.close()
            raise

    @property
    def texts(self) -> Texts:
        return {key: each.value for key, each in self.fields.items()}

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        """The widget and, for a terminal or an exported page, what it shows now."""
        note = aside("With a running kernel, this is a workbench that redraws as you type.")
        return {
            **self.widget._repr_mimebundle_(),
            "text/html": "".join(each.html for each in (*self.shown, note)),
            "text/plain": "\n\n".join(each.text for each in (*self.shown, note) if each.text),
        }

    def close(self) -> None:
        close_all(self.widget, self.presets)

    def _laid_out(self) -> Any:
        import ipywidgets as w

        def labelled(each: Field) -> list[Any]:
            heading = [w.HTML(_html(tag("b", each.label)))]
            if each.key == BODY:
                heading.append(_styled(w.Output(outputs=outputs_of(self._toolbar())), "symbols"))
                heading += [self.presets] * bool(self.bench.presets)
            return [_styled(w.Box(heading), "label"), self.fields[each.key]]

        columns = [
            _styled(w.Box([part for each in column for part in labelled(each)]), "column")
            for column in self.bench.columns
        ]
        top = _styled(w.Box([*columns, self.verdicts]), "fields")
        parts = [top, self.summary, self.fields[CHOICE], self.picture, self.cell_text]
        return w.Box([*parts, self.picks]).add_class("gc-bench")

    def _toolbar(self) -> Picture:
        buttons = (
            tag("button", symbol, type="button", title=meaning, data_insert=symbol)
            for symbol, meaning in self.bench.symbols.items()
        )
        return picture(buttons, "", styles=["live.css"], scripts=["live.js"])

    def _load_preset(self, change: Any) -> None:
        if (preset := self.bench.presets.get(change.new)) is None:
            return
        self._is_loading = True  # so as to draw once, and not once for each field
        for key in self.fields.keys() - {CHOICE} | preset.keys():
            self.fields[key].value = preset.get(key, "")
        self._is_loading = False
        self.presets.index = 0
        self._start_afresh()

    def _start_afresh(self, change: object = None) -> None:
        """What was picked belongs to a picture of the old texts."""
        if self.picks.value:
            self.picks.value = ""  # which redraws
        else:
            self._redraw()

    def _redraw(self, change: object = None) -> None:
        if self._is_loading:
            return
        picks = {PICKS: self.picks.value} if self.bench.hears_picks else {}
        try:
            self.cell_text.value = offered(self.as_cell(self.texts))
            view = self.bench.respond({**self.texts, **picks})
        except GlassError as error:
            self._complain(diagnostics(error.diagnostics))
        except Exception as error:  # ipywidgets would log it where no student looks
            message = self._describe_bug(error)
            self._complain(Picture(_html(tag("pre", message)), message))
        else:
            self.shown = [each for each in (view.summary, view.verdicts, view.picture) if each]
            self.summary.value = view.summary.html
            self.verdicts.value = view.verdicts.html if view.verdicts else ""
            self.picture.outputs = outputs_of(view.picture)
            self.widget.remove_class("gc-bench-stale")

    def _complain(self, complaint: Picture) -> None:
        """The last good picture stays, faded, so that nothing jumps at every other key."""
        self.shown = [complaint]
        self.summary.value = complaint.html
        self.widget.add_class("gc-bench-stale")


def _input(field: Field) -> Any:
    import ipywidgets as w

    settings = {"value": field.text, "placeholder": field.hint, "tooltip": field.label}
    box = w.Textarea(rows=field.rows, **settings) if field.rows > 1 else w.Text(**settings)
    return _styled(box, "input")


def _styled(widget: Any, role: str) -> Any:
    return widget.add_class(f"gc-bench-{role}")


def _html(*content: Content) -> Markup:
    return tag("div", content, class_=ROOT_CLASSES)


def outputs_of(shown: Picture) -> tuple[dict[str, object]]:
    return ({"output_type": "display_data", "data": shown._repr_mimebundle_(), "metadata": {}},)


def offered(cell: str) -> Markup:
    button = tag("button", "Copy as a cell", type="button", data_copy=True)
    advice = tag("small", "To keep your work, paste it over the cell.")
    return _html(tag("div", button, advice), tag("pre", cell))


def close_all(*widgets: Any) -> None:
    for part in dict.fromkeys(part for widget in widgets for part in _within(widget)):
        part.close()


def _within(widget: Any) -> Iterator[Any]:
    """A widget and all that it owns: closing it closes neither its children nor its layout."""
    yield widget
    for child in getattr(widget, "children", ()):
        yield from _within(child)
    yield from (getattr(widget, part) for part in ("layout", "style") if hasattr(widget, part))
