"""A data-flow analysis of one function, posed and answered in the student's terms.

Facts are text, as they would be written in an exercise: `i`, `d3`, `a + b`, `x = y`, `x: 3`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any

from glasscc.ir import code as ir
from glasscc.ir.notation import Notation, Statement
from glasscc.ir.operands import used_by, variables_of, written_by
from glasscc.optimize.analyses import available, constants, copies, liveness, reaching
from glasscc.optimize.chart import By, Chart, Node, in_order
from glasscc.optimize.dataflow import Analysis, Solution, solve
from glasscc.optimize.flow_graph import Block
from glasscc.tracing import Emit, ignore

Facts = frozenset[str]
UNDEF, NAC = "UNDEF", "NAC"


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """`IN`, `OUT`, `gen` and `kill` are by the name of the node. IN and OUT are sets of facts or,
    for constants, dictionaries from a variable to a number, "UNDEF" or "NAC"."""

    name: str
    chart: Chart
    analysis: Analysis[Any]
    plain: Callable[[Any], Any]  # one of the solver's values, in the student's terms
    meet_sign: str
    effects: Callable[[Node], tuple[Facts, Facts]] | None = None  # gen and kill, if it has them
    definitions: Mapping[str, Statement] = field(default_factory=dict)  # what d1, d2, … stand for

    def __repr__(self) -> str:
        return f"<Study: {self.name} in {self.chart.function.name}>"

    def solve(self, emit: Emit = ignore) -> Solution[Any]:
        return solve(self.chart, self.analysis, emit)

    @cached_property
    def solution(self) -> Solution[Any]:
        return self.solve()

    @property
    def nodes(self) -> list[str]:
        return [node.name for node in self.chart.nodes]

    @cached_property
    def IN(self) -> dict[str, Any]:  # noqa: N802
        return {n.name: self.plain(self.solution.at_start.get(n)) for n in self.chart.nodes}

    @cached_property
    def OUT(self) -> dict[str, Any]:  # noqa: N802
        return {n.name: self.plain(self.solution.at_end.get(n)) for n in self.chart.nodes}

    @cached_property
    def gen(self) -> dict[str, Facts]:
        return {n.name: self.effects(n)[0] for n in self.chart.nodes} if self.effects else {}

    @cached_property
    def kill(self) -> dict[str, Facts]:
        return {n.name: self.effects(n)[1] for n in self.chart.nodes} if self.effects else {}


def study(name: str, function: ir.Function, notation: Notation, by: By = "block") -> Study:
    if name not in ANALYSES:
        raise ValueError(f"there is no analysis {name!r}; choose from {', '.join(ANALYSES)}")
    return ANALYSES[name](Chart(function, notation, by))


def facts_of(value: object) -> list[str]:
    """The members of a set or the entries of a dictionary, in reading order."""
    if isinstance(value, Mapping):
        entries = {str(key): written(entry) for key, entry in value.items()}
        return [f"{key}: {entries[key]}" for key in in_order(entries)]
    return in_order(map(written, value)) if isinstance(value, set | frozenset) else []


def written(value: object) -> str:
    if isinstance(value, Mapping | set | frozenset):
        return "{" + ", ".join(facts_of(value)) + "}" if value else "∅"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(written, value)) + ")"
    return "⊤" if value is None else str(value)


def _namer(names: Mapping[Any, str]) -> Callable[[Iterable[Any]], Facts]:
    return lambda facts: frozenset(names[fact] for fact in facts if fact in names)


def _liveness(chart: Chart) -> Study:
    analysis, plain = liveness.liveness(chart, chart.aliases), _namer(chart.variables)

    def effects(node: Node) -> tuple[Facts, Facts]:
        return plain(analysis.transfer(node, frozenset())), plain(node.assigned)

    return Study("liveness", chart, analysis, plain, "∪", effects)


def _reaching(chart: Chart) -> Study:
    """A call, or a store through a pointer, may define `g`. That is d4(g), and it kills nothing."""
    names: dict[object, str] = {}
    of_variable: dict[ir.Var, set[object]] = defaultdict(set)
    definitions: dict[str, Statement] = {}
    defining = [s for s in chart.statements if _changed(chart, s) & chart.variables.keys()]
    # The student's own names stand. A definition without one takes the first that is free.
    taken = {statement.number for statement in chart.statements}
    free = (name for number in count(1) if (name := f"d{number}") not in taken)
    for statement in defining:
        name = statement.number if re.fullmatch(r"[dD]\d+", statement.number) else next(free)
        definitions[name] = statement
        for instruction in statement.instructions:
            if (dest := written_by(instruction)) and dest in chart.variables:
                names[instruction] = name
                of_variable[dest].add(instruction)
            for variable in _perhaps_defined(chart, instruction):
                names[instruction, variable] = f"{name}({chart.variables[variable]})"
                of_variable[variable].add((instruction, variable))
    by_name: Analysis[Any] = reaching.reaching(chart)
    plain = _namer(names)

    def transfer(block: Block, reached: frozenset[Any]) -> frozenset[Any]:
        if not chart.aliases.exposed:
            return frozenset(by_name.transfer(block, reached))
        for instruction in block.instructions:
            if dest := written_by(instruction):
                reached = (reached - of_variable[dest]) | {instruction}
            reached |= {(instruction, v) for v in _perhaps_defined(chart, instruction)}
        return reached

    def effects(node: Node) -> tuple[Facts, Facts]:
        """Each assignment kills the others of its variable, even those in its own block."""
        assignments = ((i, dest) for i in node.instructions if (dest := written_by(i)))
        killed = (other for i, dest in assignments for other in of_variable[dest] if other is not i)
        return plain(transfer(node, frozenset())), plain(killed)

    analysis = replace(by_name, transfer=transfer)
    return Study("reaching", chart, analysis, plain, "∪", effects, definitions)


def _perhaps_defined(chart: Chart, instruction: ir.Instruction) -> frozenset[ir.Var]:
    return chart.aliases.changed_unseen(instruction) - {written_by(instruction)}


def _changed(chart: Chart, code: Statement | Block) -> set[ir.Var]:
    changed = {dest for i in code.instructions if (dest := written_by(i))}
    return changed.union(*map(chart.aliases.changed_unseen, code.instructions))


def expression_text(chart: Chart, instruction: ir.Instruction) -> str | None:
    """The right side of an assignment that computes something from what the student wrote."""
    if not available.expression_of(instruction):
        return None
    if any(map(chart.notation.is_hidden, used_by(instruction))):
        return None
    return re.split(r"\s*(?::=|=|←|<-)\s*", chart.notation.text(instruction), maxsplit=1)[-1]


def _available(chart: Chart) -> Study:
    names: dict[Any, str] = {}
    for instruction in chart.function.body:
        if text := expression_text(chart, instruction):
            names.setdefault(available.expression_of(instruction), text)
    everything, plain = frozenset(names), _namer(names)
    analysis = replace(available.available(chart.aliases, names), first_guess=everything)

    def effects(node: Node) -> tuple[Facts, Facts]:
        spared = analysis.transfer(node, everything)
        return plain(analysis.transfer(node, frozenset())), plain(everything - spared)

    return Study("available", chart, analysis, plain, "∩", effects)


def _copies(chart: Chart) -> Study:
    names: dict[copies.Equality, str] = {}
    for instruction in chart.function.body:
        is_seen = all(variable in chart.variables for variable in variables_of(instruction))
        if is_seen and (copy := copies.copy_of(instruction)) and copy[0] != copy[1]:
            names[copy] = " = ".join(map(chart.notation.operand, copy[:2]))
    everything, plain = frozenset(names), _namer(names)
    real = copies.copies(chart.aliases)
    # The first guess has `x = y` and `x = z` at once, which no run could, so go by gen and kill.
    gen = {b: real.transfer(b, frozenset()) & everything for b in chart.blocks}
    changed = {b: _changed(chart, b) for b in chart.blocks}

    def transfer(block: Block, held: frozenset[Any]) -> frozenset[Any]:
        return gen[block].union(copy for copy in held if changed[block].isdisjoint(copy[:2]))

    def effects(node: Node) -> tuple[Facts, Facts]:
        return plain(gen[node]), plain(everything - transfer(node, everything))

    analysis = replace(real, transfer=transfer, first_guess=everything)
    return Study("copies", chart, analysis, plain, "∩", effects)


def _constants(chart: Chart) -> Study:
    def plain(values: constants.Values) -> dict[str, object]:
        return {name: level(values.get(variable)) for variable, name in chart.variables.items()}

    def level(value: ir.Const | constants.Varying | None) -> object:
        return value.value if isinstance(value, ir.Const) else NAC if value else UNDEF

    return Study("constants", chart, constants.constants(chart.aliases, inputs(chart)), plain, "∧")


def inputs(chart: Chart) -> list[ir.Var]:
    """What has a value at ENTRY: parameters, globals, and whatever a fragment never assigns."""
    given = {v for v in chart.variables if v.role in ("parameter", "global")}
    if chart.is_fragment:
        given |= chart.variables.keys() - set(map(written_by, chart.function.body))
    return [variable for variable in chart.variables if variable in given]


ANALYSES: dict[str, Callable[[Chart], Study]] = {
    "liveness": _liveness,
    "reaching": _reaching,
    "available": _available,
    "constants": _constants,
    "copies": _copies,
}
