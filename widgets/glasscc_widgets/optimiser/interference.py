"""The `interference` picture: register allocation, for each function and class of registers."""

from collections.abc import Iterator
from dataclasses import replace

from glasscc import limits
from glasscc.backends import selection
from glasscc.backends.allocation import Problem, problem
from glasscc.backends.interference import TRIPS, interference
from glasscc.backends.mips.target import MIPS
from glasscc.backends.target import RegisterClass
from glasscc.ir import code as ir
from glasscc.ir.notation import Notation
from glasscc.ir.reading.modules import FRAGMENT
from glasscc.optimize.editor import Facts
from glasscc.optimize.memory import Aliases
from glasscc.optimize.schedule import Options, optimise
from glasscc.optimize.subject import Subject
from glasscc_widgets.optimiser.colouring_pictures import MOST_NODES, Exhibit, colouring, table
from glasscc_widgets.optimiser.colouring_story import listed
from glasscc_widgets.optimiser.live_ranges import building, lines_of
from glasscc_widgets.picture import Picture, cut_short, one_below_another, picture

MOST_LINES, MOST_PLAYERS = 150, 8
CLASSES = {"integer": MIPS.integers, "floating-point": MIPS.floats}


def compiled(subject: Subject) -> list[Exhibit]:
    """The very graphs that the back end colours. Without options, as it would at -O1."""
    module = subject.module if subject.options else optimise(subject.unoptimised, Options())
    notes = [] if subject.options else ["This is the code at `-O1`, since `-O0` colours no graph."]
    exhibits = []
    for function in module.functions:
        facts, cheap = selection.fitted(function, MIPS)
        for name, kind in CLASSES.items():
            task = problem(facts, MIPS, kind, cheap)
            held = [node for variable, node in task.nodes.items() if variable in cheap]
            halved = f"A constant costs half, since if spilled it is made afresh: {listed(held)}."
            extra = [halved] if held else []
            if task.nodes:
                exhibits.append(_exhibit(facts, task, name, subject.notation, [*notes, *extra]))
                notes = []
    return exhibits


def as_typed(subject: Subject, registers: int | None) -> list[Exhibit]:
    """The graphs of the code as it was written, before any pass."""
    exhibits = []
    for function in subject.unoptimised.functions:
        facts = Facts(replace(function, tuning=ir.Tuning(registers, peephole=False)))
        for name, kind in CLASSES.items():
            task, notes = _without_exposed(facts, kind)
            if task.nodes:
                exhibits.append(_exhibit(facts, task, name, subject.notation, notes))
    return exhibits


def _without_exposed(facts: Facts, kind: RegisterClass) -> tuple[Problem, list[str]]:
    """No pass has turned the variables that a pointer can reach into loads and stores."""
    task, reachable = problem(facts, MIPS, kind), Aliases(facts.function).exposed
    exposed = [variable.name for variable in task.nodes if variable in reachable]
    if not exposed:
        return task, []
    nodes = {v: node for v, node in task.nodes.items() if v not in reachable}
    graph = interference(facts, MIPS, nodes, task.registers)
    note = f"Kept in memory, where a pointer or a call can reach: {listed(exposed)}."
    return Problem(nodes, graph, task.registers), [note]


def _exhibit(
    facts: Facts, task: Problem, kind: str, notation: Notation, notes: list[str]
) -> Exhibit:
    function = facts.function
    clobbered = [r for r in task.registers if r in CLASSES[kind].caller_saved]
    owner = "this code" if function.name == FRAGMENT else function.name
    title = f"{kind.capitalize()} registers for {owner}"
    if facts.loops.innermost:
        notes = [*notes, f"A spill's cost counts each read and assignment, ×{TRIPS} for each loop."]
    exhibit = Exhibit(title, task.graph, task.registers, notes, clobbered)
    if len(exhibit.drawn_nodes) > MOST_NODES:
        return exhibit
    if len(function.body) > MOST_LINES:
        note = f"Live ranges are drawn for at most {MOST_LINES} instructions."
        return replace(exhibit, notes=[*notes, note])
    lines, live = lines_of(facts, task, notation), facts.live.at_start[facts.graph.entry]
    at_entry = [node for variable, node in task.nodes.items() if variable in live]
    return replace(exhibit, lines=lines, building=list(building(lines, task, at_entry, clobbered)))


def allocation(exhibits: list[Exhibit], at: int | None = None) -> Picture:
    """One beneath another. A file of a single figure holds the first."""
    if not exhibits:
        text = "No variable here needs a register."
        return picture(text, text, title="Register allocation")
    drawn = list(_within_limit(exhibits, at))
    if notes := cut_short(len(drawn), len(exhibits), "graphs"):
        drawn.append(picture(None, "", notes=notes))
    html, text = one_below_another(*drawn), "\n\n".join(p.text for p in drawn)
    return Picture(html, text, drawn[0].exports)


def _within_limit(exhibits: list[Exhibit], at: int | None) -> Iterator[Picture]:
    room = limits.PICTURE_SIZE - 20_000  # the rest is for a last note
    for index, exhibit in enumerate(exhibits):
        drawn = colouring(exhibit, at) if index < MOST_PLAYERS else None
        if drawn is None or drawn.size > room:
            drawn = table(exhibit, "there is no room for more drawings")
        if drawn.size > room and index:
            return
        room -= drawn.size
        yield drawn
