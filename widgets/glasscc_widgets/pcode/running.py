"""A run of the P-machine, an instruction at a time."""

from collections.abc import Mapping, Sequence

from glasscc.arithmetic import Number
from glasscc.backends.pcode.instructions import (
    INSTRUCTIONS,
    INTEGER_OPERATORS,
    REAL_OPERATORS,
    RELATIONS,
)
from glasscc.backends.pcode.machine import Machine, Stepped
from glasscc.backends.pcode.program import PProgram
from glasscc.backends.pcode.steps import MARK, Value
from glasscc.diagnostics import RunError
from glasscc_widgets.figure import shortened
from glasscc_widgets.messages import aside
from glasscc_widgets.pcode.listing import code_panel, counted
from glasscc_widgets.pcode.stacks import Entry, Move, with_stacks
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Passage, Piece, Row, Scene, Step, Table

MOST_STEPS = 500
MOST_ROWS = 1_000  # of longer code, only the instructions that ran are listed
MOST_BYTES = 200_000  # in variables that are read at every step
MOST_VARIABLES, OUTPUT_LINES = 60, 8
OPERATORS = INTEGER_OPERATORS | REAL_OPERATORS


def run_player(program: PProgram, machine: Machine, at: int | None = None) -> Picture:
    if machine.has_stopped:
        return aside("There are no instructions to run.")
    own = (v for p in program.code.procedures for v in (*p.parameters, *p.locals))
    is_small = sum(v.size for v in (*program.code.globals, *own)) <= MOST_BYTES
    story = _Story(machine, shows_variables=is_small)
    while not (machine.has_stopped or story.has_faulted) and len(story.steps) < MOST_STEPS:
        story.advance()

    figure, steps = with_stacks(story.steps, story.moves)
    count = len(machine.instructions)
    code = code_panel(machine.instructions, range(count) if count <= MOST_ROWS else story.places())
    shelf = [code, Panel("Stack", figure)]
    if story.names:
        rows = [
            Row([[f"{shortened(n)} = ", Piece("", f"value {n}")]], f"of {n}") for n in story.names
        ]
        shelf.append(Panel("Variables", Table([""], rows)))
    if machine.output:
        shelf.append(Panel("Output", Passage(Piece("", "output"))))

    notes = []
    if not (machine.has_stopped or story.has_faulted):
        notes.append(f"Only the first {MOST_STEPS} steps of the run are drawn.")
    if not is_small:
        notes.append(f"The variables are not drawn, as they take over {MOST_BYTES:,} bytes.")
    depths = [len(move.before) for move in story.moves]
    telling = len(steps) if story.has_faulted else depths.index(max(depths)) + 1
    caption = "Each instruction takes its operands from the top of the stack."
    return play(Scene("The P-machine", [shelf], steps, story.text(), caption, notes, telling), at)


class _Story:
    """Steps the machine, and keeps what the player needs to show of each step."""

    def __init__(self, machine: Machine, shows_variables: bool) -> None:
        self.machine, self.shows_variables = machine, shows_variables
        self.steps: list[Step] = []
        self.moves: list[Move] = []
        self.names: dict[str, None] = {}  # of every variable that has been in sight
        self.values: dict[str, str] = {}  # of those that are in sight now
        self.addresses: dict[Value, str] = {}  # to the machine, these are numbers like any other
        self.visited: set[int] = set()
        self.has_faulted = False

    def places(self) -> list[int]:
        return sorted(self.visited)

    def advance(self) -> None:
        machine = self.machine
        pc, before, old = machine.pc, self._entries(machine.stack), self._variables()
        instruction = machine.instructions[pc]
        self.visited.add(pc)
        lit, write = [f"code {pc}"], {}
        try:
            done = machine.step()
        except RunError as error:
            self.has_faulted = True
            sentence = f"The run stops here, with a fault: {error.diagnostics[0].message}."
            self.moves.append(Move(str(instruction), before, [Entry("fault", "red")], 0, 0))
        else:
            self._note_address(done)
            sentence = self._sentence(done) + " The run is over." * (done.next_pc is None)
            after, taken, given = self._entries(done.stack), len(done.popped), len(done.pushed)
            self.moves.append(Move(str(instruction), before, after, taken, given))
            if done.printed:
                lines = machine.output.removesuffix("\n").split("\n")
                last = ["…"] * (len(lines) > OUTPUT_LINES) + lines[-OUTPUT_LINES:]
                write["output"] = "\n".join(map(shortened, last))
                lit.append("output")
        was, self.values = self.values, self._variables()
        now = self.values
        self.names |= dict.fromkeys(now)
        write |= {f"value {name}": text for name, text in now.items() if was.get(name) != text}
        lit += [f"of {name}" for name, text in now.items() if old.get(name) != text]
        near = [f"of {instruction.operand}"] * (instruction.op == "lod")
        show = [f"of {name}" for name in now if name not in was]
        hide = [f"of {name}" for name in was if name not in now]
        self.steps.append(Step(sentence, show, hide, write, lit, near))

    def text(self) -> str:
        done = self.moves[:-1] if self.has_faulted else self.moves
        stack = " ".join(entry.text for move in done[-1:] for entry in move.after) or "empty"
        deepest = max((len(move.after) for move in done), default=0)
        lines = [f"After {counted(len(done), 'step')}, at most {deepest} deep:"]
        lines += [f"Stack: {stack}", *(f"{name} = {text}" for name, text in self.values.items())]
        return "\n".join(lines)

    def _variables(self) -> dict[str, str]:
        variables: Mapping[str, Number | list[Number]] = {}
        if self.shows_variables:
            variables = self.machine.variables()
        return {name: self._contents(variables[name]) for name in [*variables][-MOST_VARIABLES:]}

    def _contents(self, value: Number | list[Number]) -> str:
        if isinstance(value, list):
            return f"[{shortened(', '.join(map(self._name, value[:20])), 40)}]"
        return self._name(value)

    def _note_address(self, done: Stepped) -> None:
        op = done.instruction.op
        is_moved = op in ("adi", "sbi") and any(value in self.addresses for value in done.popped)
        if (op in ("lda", "ixa") or is_moved) and (place := self.machine.place_of(done.pushed[0])):
            self.addresses[done.pushed[0]] = f"&{place}"

    def _name(self, value: Value) -> str:
        return self.addresses.get(value, str(value))

    def _entries(self, stack: Sequence[Value]) -> list[Entry]:
        return [
            Entry(
                self._name(v), "green" if v is MARK else "purple" if v in self.addresses else "text"
            )
            for v in stack
        ]

    def _sentence(self, done: Stepped) -> str:
        instruction = done.instruction
        op, operand = instruction.op, instruction.operand
        popped, pushed = list(map(self._name, done.popped)), list(map(self._name, done.pushed))
        place, stored = "", ""
        if done.stored:
            address, value = done.stored
            known = self.machine.place_of(address) or self.addresses.get(address, "")[1:]
            place, stored = f"`{known}`" if known else f"address {address}", self._name(value)
        match op, popped:
            case "ldc", _:
                does = f"pushes the constant {pushed[0]}"
            case "lod", _:
                does = f"pushes the value of `{operand}`, which is {pushed[0]}"
            case "lda", _:
                does = f"pushes the address of `{operand}`, not its value"
            case "sto", _:
                does = f"pops a value and the address beneath it, and stores {stored} in {place}"
            case "stn", _:
                does = f"stores {stored} in {place}. The address goes, but the value stays"
            case "rdi", _:
                does = f"pops an address, and reads {stored} into {place}"
            case "wri", [top]:
                does = f"pops {top} and prints it"
            case _, [a, b] if op in OPERATORS:
                does = f"pops {b}, then {a}, and pushes `{a} {OPERATORS[op]} {b}`"
                does += f", which is {pushed[0]}"
            case _, [a, b] if op in RELATIONS:
                truth = "true" if done.pushed[0] else "false"
                does = f"pops {b}, then {a}. `{a} {RELATIONS[op]} {b}` is {truth}: push {pushed[0]}"
            case "ixa", [a, b]:
                does = f"moves `{a}` on by {b} × {operand} bytes, and pushes `{pushed[0]}`"
            case "ind", [top]:
                where = f"{operand} bytes past" if operand else "at"
                does = f"pops an address, and pushes the value {where} `{top}`: {pushed[0]}"
            case "fjp", [top] if done.popped[0]:
                does = f"pops {top}, which is true, so it does not jump"
            case "fjp", [top]:
                does = f"pops {top}, which is false, so it jumps to `{operand}`"
            case "ujp", _:
                does = f"jumps to `{operand}`, whatever is on the stack"
            case "lab", _:
                does = "only marks a place, and does nothing"
            case "stp", _:
                does = "stops the machine"
            case "ent", _:
                does = "begins the procedure"
            case "mst", _:
                does = "marks the stack: what is pushed next will be the arguments of a call"
            case "cup" | "csp", [_, *arguments]:
                does = f"pops down to the mark, and calls `{operand}({', '.join(arguments)})`"
                does += ". Only the new call's part of the stack is drawn" * (op == "cup")
            case "ret", _:
                does = f"returns {popped[0]}" if popped else "returns, with no result"
            case _:
                named = [f"{n} = {v}" for n, v in zip("ba", popped[::-1], strict=False)][::-1]
                return f"`{instruction}`, with {' and '.join(named)}. {INSTRUCTIONS[op].sentence}"
        return f"`{instruction}` {does}."
