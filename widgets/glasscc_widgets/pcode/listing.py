"""P-code as rows: bare for a player, or with what each instruction does."""

from collections.abc import Sequence

from glasscc.backends.pcode.code import Instruction
from glasscc.backends.pcode.instructions import INSTRUCTIONS
from glasscc.backends.pcode.program import PProgram
from glasscc_widgets.figure import Colour, shortened
from glasscc_widgets.picture import Picture, cut_short, fitted
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Table
from glasscc_widgets.tables import text_table

OPERAND_COLOURS: dict[str, Colour] = {"constant": "orange", "bytes": "orange", "label": "blue"}
VARYING = {"cup": "a call", "csp": "a call", "ret": "a return"}


def coloured(instruction: Instruction) -> list[Piece]:
    op, blank, rest = str(instruction).partition(" ")
    colour = OPERAND_COLOURS.get(INSTRUCTIONS[op].operand, "text")
    return [Piece(op, colour="purple"), Piece(blank + shortened(rest), colour=colour)]


def code_panel(instructions: Sequence[Instruction], places: Sequence[int]) -> Panel:
    """The instructions at these places. The row of the nth has the key `code n`."""
    width = len(str(max(instructions[n].span.line for n in places)))
    rows, above = [], 0
    for n in places:
        line = instructions[n].span.line  # as an error would give it
        number = Piece(f"{line if line != above else '':>{width}}  ", colour="quiet")
        rows.append(Row([[number, *coloured(instructions[n])]], f"code {n}"))
        above = line
    return Panel("P-code", Table([""], rows))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listing(program: PProgram) -> Picture:
    instructions = program.instructions
    headings = ["line", "instruction", "stack", "what it does"]

    def draw(shown: int) -> Picture:
        rows, twin = [], [headings]
        for instruction in instructions[:shown]:
            form, line = INSTRUCTIONS[instruction.op], str(instruction.span.line)
            effect = VARYING.get(instruction.op, f"pop {form.pops}, push {form.pushes}")
            number = Piece(line, colour="quiet")
            rows.append(Row([number, coloured(instruction), effect, form.sentence]))
            twin.append([line, str(instruction), effect, form.sentence])
        caption = "`b` is the value on top of the stack, and `a` is the one beneath it."
        notes = cut_short(shown, len(instructions), "instructions")
        shelf = [Panel("", Table(headings, rows))]
        return play(Scene("Listing", [shelf], (), text_table(twin), caption, notes))

    return fitted(draw, len(instructions))
