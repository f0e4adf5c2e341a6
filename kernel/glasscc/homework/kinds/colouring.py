"""The answer is any valid colouring of the `given` interference graph."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from glasscc.backends.colouring import Graph
from glasscc.backends.graph_text import read_graph
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.homework.optimiser.colour_lists import SPILL, read_colours
from glasscc.homework.optimiser.given import forbid_tests, names_in, number_in
from glasscc.source import Source

REGISTERS, SPILLS, MOVES, PRECOLOURED = "--registers", "--spills", "--moves", "--precoloured"


@dataclass(frozen=True)
class Asked:
    graph: Graph
    nodes: Sequence[str]  # to colour
    precoloured: Sequence[str]
    count: int  # of registers
    registers: Sequence[str]  # none, if they may be called anything
    spills: int
    moves: int | None


@lru_cache(maxsize=64)
def _asked(exercise: Exercise) -> Asked:
    forbid_tests(exercise)
    if exercise.given is None:
        refuse(f"`{exercise.name}` needs a `--- given` with a graph", exercise.span)
    precoloured, registers = names_in(exercise, PRECOLOURED), names_in(exercise, REGISTERS)
    if len(registers) == 1 and registers[0].isdigit():
        count, registers = number_in(exercise, REGISTERS) or 0, ()
    else:
        registers = tuple(dict.fromkeys([*precoloured, *registers])) if registers else ()
        count = len(registers)
    if count < max(1, len(precoloured)):
        advice = f"write `{REGISTERS} 3` or `{REGISTERS} r1,r2,r3`; precoloured nodes count too"
        refuse("a `colouring` exercise needs its registers", exercise.span, advice)
    graph = read_graph(exercise.given, precoloured)
    nodes = [node for node in graph.neighbours if node not in precoloured]
    spills, moves = number_in(exercise, SPILLS) or 0, number_in(exercise, MOVES)
    return Asked(graph, nodes, precoloured, count, registers, spills, moves)


def check(exercise: Exercise, answer: Source) -> list[Check]:
    asked = _asked(exercise)
    colours = {register: _plain(register) for register in asked.precoloured}
    for node, (colour, line) in read_colours(answer, asked.nodes, asked.precoloured).items():
        colours[node] = _plain(colour)
        if asked.registers and colours[node] not in (SPILL, *map(_plain, asked.registers)):
            advice = f"choose from {', '.join(asked.registers)}, or `{SPILL}`"
            refuse(f"there is no register `{colour}`", line, advice)
    if exercise.is_sealed:
        return []
    used = Counter(colour for colour in colours.values() if colour != SPILL)
    ranked = [*map(_plain, asked.precoloured), *(colour for colour, _ in used.most_common())]
    allowed = list(dict.fromkeys(ranked))[: asked.count]
    spilled = [node for node in asked.nodes if colours.get(node) == SPILL]
    checks = []
    for node in asked.nodes:
        mistake, detail = _fault(asked, node, colours, allowed, spilled)
        checks.append(Check(f"`{node}` has a place", not mistake, detail, mistake=mistake))
    if asked.moves is not None:
        checks.append(_moves(asked.graph, asked.moves, colours, all(c.passed for c in checks)))
    return checks


def _plain(colour: str) -> str:
    return colour.lower().lstrip("$%")


def _fault(
    asked: Asked, node: str, colours: Mapping[str, str], allowed: list[str], spilled: list[str]
) -> tuple[str, str]:
    if (colour := colours.get(node)) is None:
        return "node left out", "It has no register, and is not spilled."
    if node in spilled[asked.spills :]:
        return (
            "too many spills",
            f"You spill {len(spilled)}, but may spill {asked.spills or 'none'}.",
        )
    if colour == SPILL:
        return "", ""
    if rivals := [other for other in asked.graph.neighbours[node] if colours.get(other) == colour]:
        return "neighbours clash", f"It shares a register with `{rivals[0]}`, its neighbour."
    if colour not in allowed:
        return "too many colours", f"`{colour}` is one colour too many: there are {asked.count}."
    return "", ""


def _moves(graph: Graph, most: int, colours: Mapping[str, str], is_valid: bool) -> Check:
    title = f"At most {most} of the moves are left" if most else "No move is left"
    if not is_valid:
        return Check(title, False, "Moves count only in a valid colouring.")
    left = sum(colours[a] != colours[b] or colours[a] == SPILL for a, b in graph.moves)
    if left <= most:
        return Check(title, True)
    detail = f"You leave {left}. A move goes only if its two ends share a register."
    return Check(title, False, detail, mistake="too many moves")


def starter(exercise: Exercise) -> str:
    asked = _asked(exercise)
    registers = ", ".join(asked.registers) or f"one of {asked.count} registers, such as r1"
    spills = f", or `{SPILL}` for at most {asked.spills}" * bool(asked.spills)
    return f"// Give each node {registers}{spills}.\n" + "".join(f"{n}:\n" for n in asked.nodes)


COLOURING = Kind(
    "colouring",
    "Any valid colouring of the `given` interference graph.",
    "a node a line, as `a: r1` or `a: spill`",
    check,
    options=(REGISTERS, SPILLS, MOVES, PRECOLOURED),
    starter=starter,
    needs_solution=False,
)
