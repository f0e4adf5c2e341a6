"""P-code to three-address code by static simulation, and back by macro expansion."""

from collections.abc import Sequence
from itertools import pairwise

from glasscc.backends.pcode.expansion import Expanded, declarations, expand
from glasscc.backends.pcode.program import PProgram
from glasscc.backends.pcode.simulation import Saved, Simulated, place_at, simulate
from glasscc.ir import code as ir
from glasscc.ir_program import IrProgram
from glasscc.tracing import Recorder, TooLong
from glasscc_widgets.figure import Box, Colour, Figure, Part, Point, Text, shortened, text_width
from glasscc_widgets.messages import aside
from glasscc_widgets.pcode.listing import code_panel, counted
from glasscc_widgets.pcode.stacks import BOX, LARGE, Entry, Move, rightwards, with_stacks
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table

MOST_STEPS = 500
ROW = 42  # pixels
PATTERN_COLOURS: dict[str, Colour] = {"lda": "purple", "lod": "blue", "ldc": "blue"}
TOO_LONG = f"This translation is not drawn, as it takes more than {MOST_STEPS} steps."


def simulation_player(program: PProgram, at: int | None = None) -> Picture:
    recorder = Recorder(MOST_STEPS)
    try:
        result = simulate(program.code, recorder)
    except TooLong:
        return aside(TOO_LONG)
    if not recorder.events:
        return aside("There are no instructions to translate.")
    steps, moves = [], []
    stack: Sequence[str] = ()
    place = written = 0
    for event in recorder.events:
        assert isinstance(event, Saved | Simulated)
        count = 1 if isinstance(event, Saved) else len(event.lines)
        lines = [f"line {n}" for n in range(written, written + count)]
        steps.append(Step(_simulated(event), show=lines, lit=[f"code {place}", *lines]))
        before, after = _entries(stack), _entries(event.stack)
        if isinstance(event, Saved):
            pairs = enumerate(zip(stack[::-1], event.stack[::-1], strict=True))
            renamed = [n for n, (old, new) in pairs if old != new]
            moves.append(Move(f"save {event.variable}", before, after, 0, 0, renamed))
        else:
            label = str(event.instruction)
            moves.append(Move(label, before, after, len(event.popped), len(event.pushed)))
            place += 1
        stack, written = event.stack, written + count

    figure, steps = with_stacks(steps, moves)
    rows = [Row([shortened(line, 60)], f"line {n}") for n, line in enumerate(result.lines)]
    shelf = [
        code_panel(program.instructions, range(place)),
        Panel("Stack of names", figure),
        Panel("Three-address code", Table([""], rows or [Row([Piece("none", colour="quiet")])])),
    ]
    left = ", ".join(f"`{name}`" for name in result.stack)
    note = f"{counted(place, 'instruction')} became {counted(len(rows), 'statement')}"
    note += f", leaving {left} on the stack." if left else "."
    caption = "The code runs on names in place of values, and writes down what it cannot do yet."
    text = "\n".join(result.lines)
    return play(Scene("Static simulation", [shelf], steps, text, caption, [note]), at)


def _entries(names: Sequence[str]) -> list[Entry]:
    return [Entry(name, "purple" if name.startswith("&") else "text") for name in names]


def _simulated(event: Saved | Simulated) -> str:
    instruction = event.instruction
    if isinstance(event, Saved):
        name = event.variable
        return (
            f"`{instruction}` may change `{name}`, but the `{name}` on the stack means its old "
            f"value. So first write `{event.line}`, and put `{event.temporary}` in its place."
        )
    code = " and ".join(f"`{line}`" for line in event.lines)
    match instruction.op, event.popped:
        case "ldc" | "lod" | "lda" as op, _:
            what = {"ldc": "constant", "lod": "name", "lda": "address"}[op]
            does = f"pushes the {what} `{event.pushed[0]}`. No code is needed yet"
        case "sto" | "stn" as op, (address, value):
            rest = f"`{value}` stays on the stack" if op == "stn" else "both leave the stack"
            does = f"stores `{value}` in `{place_at(address)}`: write {code}, and {rest}"
        case _ if code and event.pushed:
            does = f"needs values, and has only names: write {code}, and push `{event.pushed[0]}`"
        case _ if code:
            does = f"must wait for the real run: write {code}"
        case "lab", _:
            does = "needs no code, as nothing jumps to it"
        case _:
            does = "only changes which names are on the stack, and needs no code"
    return f"`{instruction}` {does}."


def expansion_player(program: IrProgram, at: int | None = None) -> Picture:
    recorder = Recorder(MOST_STEPS)
    try:
        code = expand(program.module, recorder) if program.module.functions else []
    except TooLong:
        return aside(TOO_LONG)
    if not code:
        return aside("There are no statements to expand.")
    events = [event for event in recorder.events if isinstance(event, Expanded)]
    declared = declarations(program.module)
    texts = [shortened(program.notation.text(event.statement), 40) for event in events]
    steps = [
        Step(f"`{texts[n]}` {_shape(event)}.", [f"pattern {n}"], lit=[f"row {n}"])
        for n, event in enumerate(events)
    ]
    notes = [f"{counted(len(events), 'statement')} became {counted(len(code), 'instruction')}."]
    if reloaded := _reloaded(events):
        notes[0] += (
            f" `{reloaded}` is stored and then loaded again: no pattern sees its neighbours."
        )
    notes += [f"The P-code also needs the line `{line}`." for line in declared]
    caption = "Each statement is replaced by a fixed pattern. Read each row from left to right."
    twin = "\n".join([*declared, *map(str, code)])
    shelf = [Panel("", _patterns(texts, events))]
    return play(Scene("Macro expansion", [shelf], steps, twin, caption, notes), at)


def _patterns(texts: Sequence[str], events: Sequence[Expanded]) -> Figure:
    """A row for each statement: its text, an arrow, and a box for each instruction."""
    start = max(text_width(text, LARGE) for text in texts) + 84
    width = max(text_width(shortened(str(i)), LARGE) for e in events for i in e.pattern) + 22
    parts = []
    for number, (text, event) in enumerate(zip(texts, events, strict=True)):
        y = 6 + ROW * (number + 0.5)
        statement = Text(Point(8, y), text, size=LARGE, is_flush_left=True)
        parts.append(Part((statement, *rightwards(start - 56, start - 16, y)), f"row {number}"))
        for place, instruction in enumerate(event.pattern):
            centre = Point(start + width / 2 + place * (width + 6), y)
            colour = PATTERN_COLOURS.get(instruction.op, "text")
            name = Text(centre, shortened(str(instruction)), colour, LARGE)
            parts.append(Part((Box(centre, width, BOX, 5, colour), name), f"pattern {number}"))
    longest = max(len(event.pattern) for event in events)
    return Figure(start + longest * (width + 6) + 4, 12 + ROW * len(events), tuple(parts))


def _shape(event: Expanded) -> str:
    match event.statement:
        case ir.Binary() | ir.Offset():
            operator = event.pattern[-2]
            return f"has two operands: push the result's address and both, do `{operator}`, store"
        case ir.Unary():
            operator = event.pattern[-2]
            return f"has one operand: push the result's address and it, do `{operator}`, store"
        case ir.Load():
            return "is a load: push the result's address, then the one to read; fetch, and store"
        case ir.Store():
            return "is a store: push the address that it names, then the value, and store"
        case ir.Call(_, ir.READ):
            return "reads: push the variable's address, for `rdi` to fill"
        case ir.Call():
            return "prints: push the value, for `wri` to pop"
        case ir.Return():
            return "ends the code"
    return "is a copy: push the address of the left side and the value of the right, and store"


def _reloaded(events: Sequence[Expanded]) -> str:
    """The first name that one pattern stores and the next loads."""
    for earlier, later in pairwise(events):
        first, loaded = earlier.pattern[0], [i.operand for i in later.pattern if i.op == "lod"]
        is_assignment = first.op == "lda" and not isinstance(earlier.statement, ir.Store | ir.Call)
        if is_assignment and first.operand in loaded:
            return str(first.operand)
    return ""
