"""Pictures of three-address text that was read, beside what it became."""

from glasscc.ir import printer
from glasscc.ir_program import IrProgram
from glasscc_widgets import colouring
from glasscc_widgets.panes import Pane, rows_of, side_by_side, source_pane
from glasscc_widgets.picture import Picture
from glasscc_widgets.target_panes import target_pane

CAPTION = "Point at a line to light its counterparts."


def ir(program: IrProgram) -> Picture:
    title = "Optimised" if program.options else "As it runs"
    rows = rows_of(program.lines(), program.source, {})
    return _beside_text(program, Pane(title, colouring.IR, rows, is_numbered=False), title)


def listing(program: IrProgram) -> Picture:
    lines = printer.module_lines(program.unoptimised)
    if program.is_fragment:
        lines = [line for line in lines if line.origin and line.span and line.span.text]
    rows = rows_of(lines, program.source, {})
    return _beside_text(program, Pane("As instructions", colouring.IR, rows), "Listing")


def assembly(program: IrProgram, target: str, expand: str | None = None) -> Picture:
    pane = target_pane(target, program.listing(target, expand), program.source, {}, expand)
    return _beside_text(program, pane, pane.title)


def _beside_text(program: IrProgram, pane: Pane, title: str) -> Picture:
    text = source_pane(program.source, "Three-address text", colouring.IR)
    return side_by_side([text, pane], title, CAPTION, [])
