"""An assembler's listing: what each line of a program became."""

from collections import defaultdict

from markupsafe import Markup

from glasscc.machine.memory import SEGMENT_BASE
from glasscc.machine.processor import address_of
from glasscc.machine.program import AssembledProgram
from glasscc_widgets import colouring
from glasscc_widgets.figure import shortened
from glasscc_widgets.markup import tag
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture, cut_short, fitted, picture
from glasscc_widgets.tables import html_table, text_table

HEADINGS = ("Address", "Encoding", "Instruction", "Line", "Source")
MOST_DATA_LABELS = 12


def listing(program: AssembledProgram) -> Picture:
    """Each line of assembly, beside the address and encoding of the instructions it became."""
    image = program.image
    if not image.statements:
        return aside("There are no instructions here to list.")
    labels = defaultdict(list)
    for name, address in image.labels.items():
        labels[address].append(name)

    def row(index: int) -> tuple[str, ...]:
        address, span = address_of(index), image.statements[index].span
        machine = (f"{address:#010x}", f"{image.word(index):#010x}", image.text(index))
        if index and image.statements[index - 1].span == span:
            return (*machine, "", "")
        # A label may have stood on a line of its own, so take labels from the image instead.
        written = program.source.line_text(span.line)[span.column - 1 :].rstrip()
        label = "".join(f"{name}: " for name in labels.get(address, ()))
        return (*machine, str(span.line), shortened(f"{label:8}{written}".expandtabs(), 120))

    def draw(shown: int) -> Picture:
        rows = [row(index) for index in range(shown)]
        return picture(
            tag("div", html_table(HEADINGS, [_cells(*row) for row in rows]), class_="gc-listing"),
            text_table([HEADINGS, *rows]),
            title="Machine code",
            caption="An arrow marks each further instruction that a line needed.",
            notes=[*_data(program), *cut_short(shown, len(image.statements), "instructions")],
        )

    return fitted(draw, len(image.statements))


def _cells(address: str, encoding: str, instruction: str, line: str, source: str) -> list[Markup]:
    return [
        tag("code", address, class_="gc-quiet"),
        tag("code", encoding),
        tag("code", colouring.coloured(instruction, colouring.MIPS)),
        tag("code", line or "↳", class_="gc-quiet"),
        tag("code", colouring.coloured(source, colouring.MIPS)),
    ]


def _data(program: AssembledProgram) -> list[str]:
    places = [
        f"`{shortened(name)}` at `{address:#010x}`"
        for name, address in program.image.labels.items()
        if address >= SEGMENT_BASE
    ]
    if len(places) > MOST_DATA_LABELS:
        places[MOST_DATA_LABELS:] = [f"and {len(places) - MOST_DATA_LABELS:,} more"]
    return [f"Data: {', '.join(places)}."] if places else []
