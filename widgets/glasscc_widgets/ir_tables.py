"""Three-address code as tables of quadruples and of triples, beside the text of each row."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from typing import NamedTuple

from markupsafe import Markup

from glasscc.ir import code as ir
from glasscc.ir import printer, tuples
from glasscc.ir.tuples import Entry, Quad, Target, Triple, ValueOf, entry_text
from glasscc_widgets import exports
from glasscc_widgets.colouring import IR, coloured
from glasscc_widgets.figure import shortened
from glasscc_widgets.markup import tag
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture, cut_short, fitted, picture
from glasscc_widgets.tables import html_table, text_table

MOST_DATA = 20  # lines of globals and strings, which the rows only name
COLOURS = {ValueOf: "green", Target: "blue", ir.Const: "orange"}


class _Row(NamedTuple):
    function: str
    number: int
    op: str
    entries: tuple[Entry, ...]
    code: str

    @property
    def texts(self) -> tuple[str, ...]:
        return (str(self.number), self.op, *map(entry_text, self.entries), self.code)


def quads(module: ir.Module) -> Picture:
    texts = _texts(module)
    rows = [row for f in module.functions for row in _rows(f, tuples.quadruples(f), texts)]
    caption = "Every result has a name. A jump's result is the row that it goes to."
    return _tables(module, rows, ("arg1", "arg2", "result"), "Quadruples", caption)


def triples(module: ir.Module) -> Picture:
    texts = _texts(module)
    rows = [row for f in module.functions for row in _rows(f, tuples.triples(f), texts)]
    caption = "`(2)` is the value of row 2. At the end of a jump, it is the row to go to."
    return _tables(module, rows, ("arg1", "arg2"), "Triples", caption)


def _texts(module: ir.Module) -> Mapping[ir.Instruction | None, list[str]]:
    """The lines that the listing has for each instruction."""
    texts = defaultdict(list)
    for line in printer.module_lines(module):
        texts[line.origin].append(line.text)
    return texts


def _rows(
    function: ir.Function,
    found: Sequence[Quad | Triple],
    texts: Mapping[ir.Instruction | None, list[str]],
) -> Iterator[_Row]:
    heading = f"{function.name}({', '.join(p.name for p in function.parameters)})"
    numbered = {
        origin: list(group) for origin, group in groupby(enumerate(found), lambda e: e[1].origin)
    }
    labels = ""
    for instruction in function.body:
        if isinstance(instruction, ir.Label):
            labels += f"{texts[instruction][0].split()[1]}: "
            continue
        group = numbered[instruction]
        for (number, row), code in zip_longest(group, texts[instruction][: len(group)]):
            entries = (row.arg1, row.arg2, *([row.result] if isinstance(row, Quad) else []))
            yield _Row(heading, number, row.op, entries, labels + (code or ""))
            labels = ""


def _tables(
    module: ir.Module, rows: Sequence[_Row], fields: Sequence[str], title: str, caption: str
) -> Picture:
    if not rows:
        return aside("There is no function or statement here to translate.")
    headings = ("row", "op", *fields, "three-address code")
    data = [
        shortened(line.text, 100) for line in printer.module_lines(replace(module, functions=()))
    ]
    if len(data) > MOST_DATA:
        data[MOST_DATA:] = [f"… and {len(data) - MOST_DATA:,} more"]

    if any(row.op in ("=*", "*=") for row in rows):
        caption += " `=*` loads from an address, and `*=` stores to one."

    def draw(shown: int) -> Picture:
        functions = [(name, list(own)) for name, own in groupby(rows[:shown], lambda r: r.function)]
        tables = (
            tag(
                "div",
                tag("div", tag("b", tag("code", name))),
                html_table(headings, [_cells(row) for row in own]),
                style="max-width:100%",
            )
            for name, own in functions
        )
        texts = (
            f"{name}\n{text_table([headings, *(row.texts for row in own)])}"
            for name, own in functions
        )
        return picture(
            [
                tag("pre", Markup("\n").join(coloured("\n".join(data), IR)), class_="gc-scroll")
                if data
                else None,
                tag("div", tables, style="display:flex;flex-wrap:wrap;gap:8px 32px"),
            ],
            "\n\n".join(filter(None, ["\n".join(data), *texts])),
            title=title,
            caption=caption,
            notes=cut_short(shown, len(rows), "rows"),
            exports=exports.of_table(
                ("function", *headings),
                [("" if row.number else row.function, *row.texts) for row in rows[:shown]],
            ),
        )

    return fitted(draw, len(rows))


def _cells(row: _Row) -> list[Markup]:
    def cell(text: str, colour: str) -> Markup:
        return tag("code", tag("span", text, class_=f"gc-{colour}")) if text else Markup()

    return [
        cell(str(row.number), "quiet"),
        cell(row.op, "purple"),
        *(cell(entry_text(entry), COLOURS.get(type(entry), "text")) for entry in row.entries),
        cell(row.code, "quiet"),
    ]
