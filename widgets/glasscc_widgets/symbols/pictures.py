"""`--show symbols`: the source beside the stack of scopes, over the same table as a hash table."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import cast

from glasscc.frontend import syntax, types
from glasscc.frontend.context import count
from glasscc.program import Translation
from glasscc.source import Source, Span
from glasscc_widgets import colouring
from glasscc_widgets.figure import Colour
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Passage, Piece, Row, Scene, Step, Table
from glasscc_widgets.symbols import buckets, story, wording
from glasscc_widgets.symbols.buckets import Snapshot
from glasscc_widgets.symbols.sheet import View
from glasscc_widgets.symbols.stack import Stack
from glasscc_widgets.symbols.story import Moment
from glasscc_widgets.tables import text_table

USUAL_SIZES = {"chained": 7, "open": 11}
MOST_STEPS = 400
MOST_ENTRIES = 120
MOST_TEXT = 40_000  # characters of source

OwnedField = tuple[types.Record, types.Field]


def symbols(
    translation: Translation,
    hashing: str = "chained",
    size: int | None = None,
    at: int | None = None,
) -> Picture:
    """Step through the checker's work on names. `hashing` is "chained" or "open"."""
    moments = story.moments_of(translation)
    if len(moments) == 1:
        return aside("There is no name here, so there is no symbol table to draw.")
    size = size or USUAL_SIZES[hashing]
    shown = _how_many_fit(moments, translation.source)
    while True:
        scene = _scene(translation, moments[:shown], len(moments), hashing == "open", size)
        try:
            return play(scene, at)
        except TooBig:
            if shown == 1:
                raise
            shown //= 2


def _how_many_fit(moments: Sequence[Moment], source: Source) -> int:
    entries: set[story.Entry] = set()
    for number, moment in enumerate(moments[:MOST_STEPS]):
        entries.update(buckets.entries_in([moment]))
        is_far = any(span.source is source and span.end > MOST_TEXT for span in _marks(moment)[0])
        if is_far or len(entries) > MOST_ENTRIES:
            return number
    return min(len(moments), MOST_STEPS)


def _scene(
    translation: Translation, moments: Sequence[Moment], total: int, is_open: bool, size: int
) -> Scene:
    entries, snapshots = buckets.entries_in(moments), buckets.replay(moments, is_open, size)
    stack, table = Stack(entries), buckets.Buckets(snapshots, entries, is_open)
    listing, fields = _Listing(translation, moments, len(moments) < total), _fields_in(moments)
    steps, before = [], View()
    for moment, snapshot in zip(moments, snapshots, strict=True):
        view = View(set(), *map(listing.keys, _marks(moment)))
        stack.follow(moment, view)
        table.draw(snapshot, view)
        show, hide = view.shown - before.shown, before.shown - view.shown
        if isinstance(moment, story.Place | story.Select):
            view.lit.add(key := fields[moment.record, moment.field])
            show.update([key] * isinstance(moment, story.Place))
        steps.append(Step(wording.sentence(moment), show, hide, lit=view.lit, near=view.near))
        before = view

    method = "open addressing" if is_open else "chained"
    below = [Panel(f"The same scopes in one hash table: {method}", table.sheet.figure())]
    if fields:
        rows = [Row(wording.field_cells(*field), key) for field, key in fields.items()]
        below.append(Panel("Fields: a table for each struct", Table(wording.FIELD_HEADINGS, rows)))
    above = [Panel("Source", listing.passage()), Panel("Open scopes", stack.sheet.figure())]
    return Scene(
        "Symbol table",
        [above, below],
        steps,
        _text(moments, snapshots, list(fields), method),
        "A name is looked for in the lowest box first, then upwards. Red marks what it hides.",
        list(_notes(moments, snapshots, total)),
        _most_telling(moments, snapshots),
    )


def _marks(moment: Moment) -> tuple[list[Span], list[Span]]:
    """What a moment is about in the source, and the declaration that it uses."""
    match moment:
        case story.Open(story.Level(node=syntax.FunctionDefinition() as function)):
            return [function.declarator.span], []
        case story.Open(story.Level(node=syntax.Node(span=span), kind=kind)):
            length = len("for") if kind == "for" else 1
            return [span._replace(end=min(span.end, span.start + length))], []
        case story.Close(story.Level(node=syntax.Node(span=span))):
            return [span.last_character], []
        case story.Declare(span, entry) | story.Use(span, entry):
            return [span], [entry.span] * (entry.span != span)
        case story.Place(_, field):
            return [field.span], []
        case story.Select(span, _, field):
            return [span], [field.span]
    return [], []


class _Listing:
    """The source, cut into pieces wherever a mark, a colour or a line begins or ends."""

    def __init__(self, translation: Translation, moments: Sequence[Moment], is_cut: bool) -> None:
        source, language = translation.source, colouring.SOURCE[translation.dialect]
        marks = (span for moment in moments for spans in _marks(moment) for span in spans)
        spans = [span for span in marks if span.source is source]
        text = source.text[:MOST_TEXT].rstrip()
        if is_cut and (end := text.find("\n", max((s.end for s in spans), default=0))) > 0:
            text = text[:end]
        self._source, self._text = source, text
        self._colours = {m.span(): cast(Colour, m.lastgroup) for m in language.finditer(text)}
        cuts = {cut for span in spans for cut in (span.start, span.end)}
        cuts.update(source.line_starts, *self._colours)
        self._cuts = sorted({min(cut, len(text)) for cut in (*cuts, len(text))})

    def keys(self, spans: Sequence[Span]) -> set[str]:
        cuts = self._cuts
        return {
            f"text{start}"
            for span in spans
            if span.source is self._source
            for start in cuts[bisect_left(cuts, span.start) : bisect_left(cuts, span.end)]
        }

    def passage(self) -> Passage:
        source, pieces = self._source, []
        starts = {start: (end, colour) for (start, end), colour in self._colours.items()}
        width, until = len(str(source.line_of(len(self._text)))), 0
        colour: Colour = "text"
        for start, end in pairwise(self._cuts):
            if start == 0 or self._text[start - 1] == "\n":
                pieces.append(Piece(f"{source.line_of(start):{width}}  ", colour="line"))
            until, colour = starts.get(start, (until, colour if start < until else "text"))
            pieces.append(
                Piece(self._text[start:end].replace("\t", "    "), f"text{start}", colour)
            )
        return Passage(pieces)


def _fields_in(moments: Sequence[Moment]) -> dict[OwnedField, str]:
    """A key for each field that is entered here, or that is used from an earlier cell."""
    mentions = [m for m in moments if isinstance(m, story.Place | story.Select)]
    found = dict.fromkeys((moment.record, moment.field) for moment in mentions)
    return {field: f"field{number}" for number, field in enumerate(found)}


def _most_telling(moments: Sequence[Moment], snapshots: Sequence[Snapshot]) -> int:
    """The use that hides the most, in the fullest table."""

    def interest(number: int) -> tuple[int, int, bool, int]:
        moment, held = moments[number], sum(map(len, snapshots[number].buckets))
        is_use = isinstance(moment, story.Use)
        return len(moment.hides) if isinstance(moment, story.Use) else 0, held, is_use, number

    return max(range(len(moments)), key=interest) + 1


def _notes(moments: Sequence[Moment], snapshots: Sequence[Snapshot], total: int) -> Iterator[str]:
    if len(moments) < total:
        yield f"The program is long: only the first {len(moments):,} of {total:,} steps are shown."
    pairs = zip(moments, snapshots, strict=True)
    if probes := [len(now.probes) for moment, now in pairs if isinstance(moment, story.Use)]:
        yield f"In all, {count(sum(probes), 'probe')} for {count(len(probes), 'look-up')}."
    if isinstance(start := moments[0], story.Start) and start.outer:
        outer = " and ".join(map(wording.title, start.outer))
        yield f"Of the names from {outer}, only those that are mentioned here are in the tables."


def _text(
    moments: Sequence[Moment],
    snapshots: Sequence[Snapshot],
    fields: Sequence[OwnedField],
    method: str,
) -> str:
    scopes: dict[story.Level, list[Sequence[str]]] = {}
    for entry in sorted(buckets.entries_in(moments), key=lambda entry: min(entry.depth, 3)):
        scopes.setdefault(entry.level, []).append([*wording.cells(entry), wording.origin(entry)])
    declared = [
        [wording.title(level).removeprefix("the ") * (number == 0), *row]
        for level, rows in scopes.items()
        for number, row in enumerate(rows)
    ]
    uses = [
        [
            str(moment.span.line),
            wording.label(moment.entry),
            wording.origin(moment.entry),
            ", ".join(map(wording.origin, moment.hides[:4])) + ", …" * (len(moment.hides) > 4),
            str(now.hashed.bucket),
            str(len(now.probes)),
        ]
        for moment, now in zip(moments, snapshots, strict=True)
        if isinstance(moment, story.Use) and now.hashed
    ]
    tables = [
        (("scope", *wording.HEADINGS, "from"), declared),
        (wording.FIELD_HEADINGS, [wording.field_cells(*field) for field in fields]),
        (("line", "use", "means", "hides", "hash", "probes"), uses),
    ]
    heading = f"Symbol table ({method}, {count(len(snapshots[-1].buckets), 'bucket')})"
    return "\n\n".join([heading, *(text_table([head, *rows]) for head, rows in tables if rows)])
