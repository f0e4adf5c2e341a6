"""The solver's passes over a flow graph, each change worded with its equations."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from glasscc.optimize.chart import Node, in_order
from glasscc.optimize.dataflow import RoundBegan, Updated
from glasscc.optimize.study import Study, facts_of, written
from glasscc.tracing import Recorder
from glasscc_widgets.figure import shortened
from glasscc_widgets.optimiser.flow_column import edge_key, node_key
from glasscc_widgets.scene import Step

EQUATIONS = "equations"
MOST_STEPS, EQUATION_WIDTH = 400, 112
MOST_NACS = 3  # more are listed together, so that the constants stand out

TITLES = {
    "liveness": "Live variables",
    "reaching": "Reaching definitions",
    "available": "Available expressions",
    "constants": "Constant propagation",
    "copies": "Available copies",
}
EFFECTS = {
    "liveness": "A node's `use` is what it may read before assigning, and `def` what it assigns.",
    "reaching": "A node's `gen` is its definitions that last to its end. Its `kill` is every other "
    "definition of a variable that it assigns.",
    "available": "A node's `gen` is the expressions that it computes and leaves valid. Its `kill` "
    "is the others whose operands it may change.",
    "copies": "A node's `gen` is the copies that it makes and leaves true. Its `kill` is the "
    "others of which it may change either side.",
}

Place = tuple[str, Node]  # IN or OUT, of a node


def effect_names(study: Study) -> tuple[str, ...]:
    if not study.effects:
        return ()
    return ("use", "def") if study.name == "liveness" else ("gen", "kill")


def shown(study: Study, value: Any) -> str:
    """A value in the student's terms. As is usual, constants leave out what is UNDEF."""
    if study.name == "constants" and isinstance(value, Mapping):
        known = {name: level for name, level in value.items() if level != "UNDEF"}
        varying = in_order(name for name, level in known.items() if level == "NAC")
        if len(varying) <= MOST_NACS:
            return written(known) if known else "all UNDEF"
        numbers = ", ".join(facts_of({name: x for name, x in known.items() if x != "NAC"}))
        return "{" + "; ".join(filter(None, [numbers, f"NAC: {', '.join(varying)}"])) + "}"
    return written(value)


class Replay:
    """`history` has every text that each IN and OUT has had. Raises TooLong."""

    def __init__(self, study: Study) -> None:
        self.study, chart, analysis = study, study.chart, study.analysis
        self.is_forward = analysis.direction == "forward"
        self.near, self.far = ("IN", "OUT") if self.is_forward else ("OUT", "IN")
        self.edge = chart.start if self.is_forward else chart.exit
        self.values: dict[Place, Any] = {(self.far, self.edge): study.plain(analysis.boundary)}
        guess = study.plain(analysis.first_guess)
        self.values |= {(self.far, node): guess for node in chart.nodes}
        self.history = {place: [shown(study, value)] for place, value in self.values.items()}
        self.history |= {(self.near, node): [""] for node in chart.nodes}
        study.solve(recorder := Recorder(MOST_STEPS))
        self.steps = [*self._opening(shown(study, guess)), *self._passes(recorder.events)]

    def key(self, place: Place, version: int | None = None) -> str:
        version = len(self.history[place]) - 1 if version is None else version
        return f"{place[0]} {place[1].number} {version}"

    def _opening(self, guess: str) -> Iterator[Step]:
        study, rules = self.study, {EQUATIONS: self._rules()}
        if study.effects:
            keys = [f"{e} {n.number}" for e in effect_names(study) for n in study.chart.nodes]
            yield Step(EFFECTS[study.name], lit=keys, write=rules)
        keys = [self.key(place) for place in self.values]
        boundary = shortened(self.history[self.far, self.edge][0], 80)
        why = {"∪": ", since a union can only add", "∩": ", since an intersection can only remove"}
        start = "with everything" if study.effects and study.meet_sign == "∩" else f"as `{guess}`"
        yield Step(
            f"Facts flow {study.analysis.direction} from `{self.far}[{self.edge.name}] = "
            f"{boundary}`. Every other {self.far} starts {start}{why.get(study.meet_sign, '')}.",
            show=keys,
            lit=keys,
            write=rules,
        )

    def _rules(self) -> str:
        kind, name = ("predecessor", "P") if self.is_forward else ("successor", "S")
        word = {"∪": "union", "∩": "intersection"}.get(self.study.meet_sign, "meet")
        meet = f"the {word} of {self.far}[{name}] over each {kind} {name} of B"
        return f"{self.near + '[B]':6} = {meet}\n{self.far + '[B]':6} = {self._formula('B')}"

    def _formula(self, name: str) -> str:
        if not self.study.effects:
            return f"transfer({name}, {self.near}[{name}])"
        gen, kill = effect_names(self.study)
        return f"{gen}[{name}] ∪ ({self.near}[{name}] − {kill}[{name}])"

    def _passes(self, events: list[object]) -> Iterator[Step]:
        number = last_change = 0
        for event in events:
            if isinstance(event, RoundBegan):
                number = event.number
            elif isinstance(event, Updated):
                node = self.study.chart.all[event.block.number]
                if not node.statements:
                    continue
                if number == 1:  # the solver is silent where the first guess holds
                    yield from self._confirm(until=node)
                before = self.values[self.far, node]
                yield self._update(number, node, *map(self.study.plain, (event.met, event.result)))
                last_change = number if before != self.values[self.far, node] else last_change
            if isinstance(event, RoundBegan) and number == 2:
                yield from self._confirm()
        yield from self._confirm()
        yield Step(
            f"Pass {last_change + 1} changes no {self.far}, so every equation holds: this is the "
            "fixed point.",
            write={EQUATIONS: self._rules()},
        )

    def _confirm(self, until: Node | None = None) -> Iterator[Step]:
        nodes = self.study.chart.nodes
        for node in nodes if self.is_forward else nodes[::-1]:
            if node is until:
                return
            if (self.near, node) not in self.values:
                guess = self.values[self.far, node]
                yield self._update(1, node, guess, guess)

    def _update(self, number: int, node: Node, met: Any, result: Any) -> Step:
        chart, near, far = self.study.chart, (self.near, node), (self.far, node)
        blocks = node.predecessors if self.is_forward else node.successors
        sources = [chart.all[n] for n in sorted(block.number for block in blocks)]
        used = [self.key((self.far, source)) for source in sources if source is not node]
        for source in sources:
            ends = (source.number, node.number)
            used.append(edge_key(*(ends if self.is_forward else ends[::-1])))
        used += [f"{effect} {node.number}" for effect in effect_names(self.study)]
        equations = self._equations(node, sources, met, result)
        hidden, news = [], []
        for place, value in ((near, met), (far, result)):
            news.append(self._news(place, value))
            self.values[place] = value
            if (text := shown(self.study, value)) != self.history[place][-1]:
                hidden.append(self.key(place))
                self.history[place].append(text)
        keys = [self.key(near), self.key(far)]
        step = Step(f"Pass {number}: {news[0]}, and {news[1]}.", keys, hidden)
        return replace(step, write={EQUATIONS: equations}, lit=[node_key(node), *keys], near=used)

    def _news(self, place: Place, value: Any) -> str:
        name, before = f"`{place[0]}[{place[1].name}]`", self.values.get(place)
        if place in self.values and before == value:
            return f"{name} stays as it was"
        old, new = facts_of(before), facts_of(value)
        if before is None or not (old or new):
            return f"{name} is `{shortened(shown(self.study, value), 70)}`"
        gained, lost = [f for f in new if f not in old], [f for f in old if f not in new]
        changes = {"gains": gained, "loses": lost}
        if isinstance(value, Mapping) and gained:
            changes = {"now has": gained}
        parts = (f"{verb} `{shortened(', '.join(f), 70)}`" for verb, f in changes.items() if f)
        return f"{name} {' and '.join(parts)}"

    def _equations(self, node: Node, sources: list[Node], met: Any, result: Any) -> str:
        study, sign = self.study, f" {self.study.meet_sign} "
        names = sign.join(f"{self.far}[{source.name}]" for source in sources)
        values = sign.join(self.history[self.far, source][-1] for source in sources)
        meet = [names or "the meet of nothing", values * (len(sources) > 1), shown(study, met)]
        filled = ""
        if study.effects:
            gen, kill = written(study.gen[node.name]), written(study.kill[node.name])
            filled = f"{gen} ∪ ({written(met)} − {kill})"
        transfer = [self._formula(node.name), filled, shown(study, result)]
        width = len(node.name) + 5
        return "\n".join(
            _equation(f"{side}[{node.name}]".ljust(width), terms)
            for side, terms in ((self.near, meet), (self.far, transfer))
        )


def _equation(name: str, terms: list[str]) -> str:
    """On one line if it fits. Otherwise it is broken before an equals sign."""
    lines, indent = [name], " " * len(name)
    for term in filter(None, terms):
        if lines[-1] != name and len(lines[-1]) + len(term) + 3 > EQUATION_WIDTH:
            lines.append(indent)
        first, *rest = textwrap.wrap(term, EQUATION_WIDTH - len(name) - 3, max_lines=2) or [""]
        lines[-1] += f" = {first}"
        lines += (f"{indent}   {line}" for line in rest)
    return "\n".join(lines)
