"""The debugger's panes of code: the source, the assembly, and the next instruction's bits."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from markupsafe import Markup

from glasscc.diagnostics import Diagnostic, place_of
from glasscc.machine.processor import address_of
from glasscc.runtime.debugger import Debugger
from glasscc.runtime.debugger_views import Encoding
from glasscc.source import Source
from glasscc_widgets import colouring
from glasscc_widgets.figure import shortened
from glasscc_widgets.markup import Content, join, prose, tag
from glasscc_widgets.tables import text_table

BLOCK = 200  # a pane holds the current line's block of lines, and the block on each side
NEARBY = 3  # lines on each side of the current one, in the text twin
FIELD_COLOURS = {"opcode": "purple", "funct": "purple", "fmt": "purple"} | dict.fromkeys(
    ["immediate", "target", "shamt"], "orange"
)


def whereabouts(debugger: Debugger) -> str:
    if (span := debugger.span) is None or (row := debugger.row) is None:
        return "In the start-up code, which calls the cell's statements and then exits."
    place = f"line {span.line}" if span.source is debugger.source else place_of(span)
    if row.routine:
        return f"In the library, called from {place}."
    if debugger.time == 0:
        return f"At the start, on {place}."
    return f"On {place}: `{shortened(span.source.line_text(span.line).strip(), 90)}`"


def source(debugger: Debugger, shown: Source) -> Markup:
    lines = _coloured_lines(shown, debugger.dialect)
    span = debugger.span
    now = span.line if span and span.source is shown else None
    remarks: dict[int, list[Markup]] = {}
    elsewhere = []
    for found in _diagnostics(debugger):
        if found.span.source is shown:
            remarks.setdefault(found.line, []).append(_diagnostic(found, found.line == now))
        else:
            elsewhere.append(_diagnostic(found, False))
    window = _window((now or shown.first_line) - shown.first_line, len(lines))
    drawn = [
        [
            _line(
                f"{n:>{len(str(window.stop + shown.first_line))}}",
                lines[n - shown.first_line],
                f"source {n}",
                (shown, n) in debugger.source_breakpoints,
                "now" if n == now else "",
            ),
            remarks.get(n),
        ]
        for n in (index + shown.first_line for index in window)
    ]
    return _lines([drawn, elsewhere], window, len(lines))


def assembly(debugger: Debugger) -> Markup:
    return _generated(debugger) if debugger.code.is_compiled else _machine_code(debugger)


def _generated(debugger: Debugger) -> Markup:
    """Our own MIPS, in which all that came from the current line of C is tinted."""
    rows, now, span = [row for row in debugger.listing() if row.text], debugger.row, debugger.span
    window = _window(rows.index(now) if now else 0, len(rows))
    drawn = []
    for row in rows[window.start : window.stop]:
        is_near = span and row.span and place_of(row.span) == place_of(span)
        drawn.append(
            _line(
                f"{row.address:x}" if row.address else "",
                _mips(" ".join(row.text.split())),
                f"assembly {row.number}" if row.indexes else None,
                row.number in debugger.assembly_breakpoints,
                "now" if row == now else "near" if is_near else "",
                row.text.strip(),
            )
        )
    return _lines(drawn, window, len(rows))


def _machine_code(debugger: Debugger) -> Markup:
    """The real instructions that hand-written MIPS became."""
    image, now = debugger.code.image, debugger.row
    window = _window(debugger.machine.pc, len(image.statements))
    drawn = []
    for index in window:
        row = debugger.code.row_of[index]
        drawn.append(
            _line(
                f"{address_of(index):x}",
                _mips(image.text(index)),
                f"assembly {row.number}",
                row.number in debugger.assembly_breakpoints and index == row.indexes[0],
                "" if row != now else "now" if index == debugger.machine.pc else "near",
            )
        )
    return _lines(drawn, window, len(image.statements))


def became(next_: Encoding | None) -> Content:
    if next_ is None:
        return None
    if not next_.became:
        return tag("code", _mips(next_.text), title=next_.description)
    # A long expansion starts at the instruction in hand, which would otherwise be cut off.
    first = max(0, next_.position - 1)
    parts = [
        tag("mark" if n == next_.position else "span", tag("code", _mips(text)))
        for n, text in enumerate(next_.became[first:], first)
    ]
    written = tag("code", _mips(next_.written))
    expansion = Markup("; ").join(["…"] * bool(first) + parts)
    return tag("span", written, tag("i", " became "), expansion, title=_expansion(next_))


def encoding(next_: Encoding | None) -> Content:
    if next_ is None:
        return None
    fields = (
        tag(
            "div",
            tag("small", field.name),
            tag("b", field.bits, class_=f"gc-{FIELD_COLOURS.get(field.name, 'green')}"),
            tag("span", field.meaning),
            style=f"flex-grow:{len(field.bits)}",
        )
        for field in next_.fields
    )
    word = tag("p", tag("small", f"format {next_.format}"), f"{next_.word:#010x}")
    return tag("div", fields, word, class_="gc-debug-fields", title=next_.description)


def as_text(debugger: Debugger) -> str:
    parts = [str(found) for found in _diagnostics(debugger)]
    if span := debugger.span:
        text = span.source
        last = text.line_of(len(text.text.rstrip()))
        nearby = range(max(text.first_line, span.line - NEARBY), min(last, span.line + NEARBY) + 1)
        parts.append(
            "\n".join(
                f"{'→' if n == span.line else ' '} {n:>3}  {shortened(text.line_text(n), 120)}"
                for n in nearby
            )
        )
    if next_ := debugger.instruction():
        columns = [(field.name, field.bits, field.meaning) for field in next_.fields]
        heading = f"Next, at {next_.address:#010x}: {next_.text} = {next_.word:#010x}"
        lines = [heading, _expansion(next_), text_table(list(zip(*columns, strict=True)))]
        parts.append("\n".join(filter(None, lines)))
    return "\n\n".join(parts)


def _expansion(next_: Encoding) -> str:
    return f"{next_.written} became {'; '.join(next_.became)}" if next_.became else ""


def _diagnostics(debugger: Debugger) -> Iterator[Diagnostic]:
    yield from debugger.warnings
    if fault := debugger.fault:
        yield from fault.diagnostics


def _diagnostic(found: Diagnostic, is_here: bool) -> Markup:
    """Beneath its own line, it needs no excerpt."""
    notes = [f"{place_of(note.span)}: {note.label}" for note in found.notes]
    return tag(
        "div",
        tag("div", tag("b", found.severity, ": "), prose(found.message)),
        (tag("div", prose(note), class_="gc-quiet") for note in [found.label, *notes] if note),
        tag("div", tag("b", "help: "), prose(found.help)) if found.help else None,
        class_=f"gc-diagnostic gc-{found.severity}",
        data_here=is_here,
    )


def _line(
    margin: str, text: Markup, place: str | None, stops: bool, light: str, title: str | None = None
) -> Markup:
    return tag(
        "div",
        tag("i", "●" * stops, class_="gc-debug-stop"),
        tag("i", "▸" * (light == "now")),
        tag("small", margin),
        tag("span", text),
        class_=f"gc-debug-line gc-debug-{light}" if light else "gc-debug-line",
        title=title,
        data_break=place,
        data_here=light == "now",
    )


def _window(index: int, count: int) -> range:
    """It moves a block at a time, so that most steps leave the pane's lines where they were."""
    start = max(0, min((index // BLOCK - 1) * BLOCK, count - 3 * BLOCK))
    return range(start, min(count, start + 3 * BLOCK))


def _lines(drawn: Content, window: range, count: int) -> Markup:
    def gap(hidden: int) -> Content:
        return tag("div", f"… {hidden:,} more lines", class_="gc-debug-gap") if hidden else None

    return tag("div", gap(window.start), drawn, gap(count - window.stop), class_="gc-debug-lines")


@lru_cache(maxsize=4)
def _coloured_lines(text: Source, dialect: str) -> Sequence[Markup]:
    return colouring.coloured(
        text.text.rstrip(), colouring.SOURCE[dialect] if dialect else colouring.MIPS
    )


@lru_cache(maxsize=4 * BLOCK)
def _mips(text: str) -> Markup:
    return join(colouring.coloured(text, colouring.MIPS))
