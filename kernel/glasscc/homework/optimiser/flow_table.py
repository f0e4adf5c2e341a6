"""IN and OUT of each block or statement. Each set is one entry."""

import re
from collections.abc import Mapping
from functools import reduce
from typing import Any

from glasscc.homework.exercise import refuse
from glasscc.homework.optimiser.facts import FactReader, UnreadableError, tidy
from glasscc.homework.tables import layout
from glasscc.homework.tables.layout import Cell, Entry, Grid, Place, unreadable, verdict
from glasscc.ir import code as ir
from glasscc.optimize.analyses import constants
from glasscc.optimize.chart import Node, in_order
from glasscc.optimize.study import NAC, Facts, Study
from glasscc.source import Source, Span

_COLUMN = (
    r"(?:live|reach|avail)?[-_ ]?(in|out)|(?:e_?)?(gen|kill|use|def|succ|pred)(?:s|\w*ssors?)?"
)
_HEADING = re.compile(rf"(?:{_COLUMN})(?: sets?| ?[\[(]\w*[\])])?", re.IGNORECASE)
_EQUATION = re.compile(
    rf"[\s,;]*\b(?:{_COLUMN}) ?[\[(（](\(\w+\)|[^\])）]{{1,40}})[\])）]\s*[=:]", re.IGNORECASE
)
# For each analysis: the rule where paths meet, and the rule across a block.
RULES = {
    "liveness": (
        "A variable is live on leaving if it is live on entering any successor, or wanted at EXIT.",
        "Take what is live on leaving, remove what is assigned, and add what is read first.",
    ),
    "reaching": (
        "A definition reaches the start if it reaches the end of any predecessor.",
        "An assignment adds itself, and kills every other definition of its variable.",
    ),
    "available": (
        "An expression is available at the start only if it is at the end of every predecessor.",
        "Each statement adds what it computes, and then kills all that reads what it changes.",
    ),
    "copies": (
        "A copy holds at the start only if it holds at the end of every predecessor.",
        "A copy adds itself; an assignment to either of its two names kills it.",
    ),
    "constants": (
        "Where paths meet, UNDEF gives way to anything, and two different constants give NAC.",
        "A result is NAC if an operand is, a constant if all are, and otherwise UNDEF.",
    ),
}


class FlowQuestion:
    def __init__(self, study: Study) -> None:
        self.study, self.chart, self.reader = study, study.chart, FactReader(study)
        self.grid = Grid(("IN", "OUT"), tuple(study.nodes), self.chart.by)
        self.is_forward = study.analysis.direction == "forward"
        self.met, self.result = ("IN", "OUT") if self.is_forward else ("OUT", "IN")
        self.wanted = {
            (name, side): self.reader.facts(values[name])
            for name in study.nodes
            for side, values in (("IN", study.IN), ("OUT", study.OUT))
        }
        self.boundary = self.reader.facts(study.plain(study.analysis.boundary))

    def legend(self) -> list[str]:
        """What the table's names stand for, and where the analysis starts from."""
        spans = (
            (n.name, n.statements[0].number, n.statements[-1].number) for n in self.chart.nodes
        )
        blocks = [f"{name} is ({a})" + f" to ({b})" * (a != b) for name, a, b in spans]
        definitions = [f"{name} is ({s.number})" for name, s in self.study.definitions.items()]
        start = f"At {'ENTRY' if self.is_forward else 'EXIT'}: {_shown(self.boundary)}"
        lists = [blocks * (self.chart.by == "block"), definitions]
        rows = ["; ".join(each[i : i + 5]) for each in lists for i in range(0, len(each), 5)]
        return [*rows, f"{start}. Write {{}} for an empty set."]

    def solution(self) -> dict[Place, str]:
        return {place: _shown(facts) for place, facts in self.wanted.items()}

    def mark(self, answer: Source) -> list[Entry]:
        table, typed, faults = self._read(answer), {}, {}
        for place in self.wanted:
            if (cell := table.get(place[0], {}).get(place[1])) and cell.text:
                try:
                    typed[place] = self.reader.read(cell.text)
                except UnreadableError as error:
                    faults[place] = unreadable(place, _title(place), cell, str(error))
        return [
            faults.get((node.name, side)) or self._judge(node, side, typed)
            for node in self.chart.nodes
            for side in self.grid.headings
        ]

    def _judge(self, node: Node, side: str, typed: Mapping[Place, Facts]) -> Entry:
        place = node.name, side
        title, wanted = _title(place), self.wanted[place]
        if (facts := typed.get(place)) is None:
            return verdict(place, title, "blank entry", "It is blank. An empty set is `{}`.")
        if facts == wanted:
            return verdict(place, title)
        fault = "too small" if facts < wanted else "too large" if facts > wanted else "wrong"
        said = f"This set is {fault}."
        if self.study.name == "constants":
            count = len({fact.split(" = ")[0] for fact in facts ^ wanted})
            fault = "wrong"
            said = f"It is wrong about {count} variable{'s' * (count > 1)}."
        if facts == self._following(node, side, typed):
            hint = "It follows from your other entries, so look at those, or at your first guess."
            return verdict(place, title, "follows from a wrong entry", f"{said} {hint}")
        rule = RULES[self.study.name][side == self.result]
        return verdict(place, title, f"{side} {fault}", f"{said} {rule}")

    def _following(self, node: Node, side: str, typed: Mapping[Place, Facts]) -> Facts | None:
        """What the equation gives from the student's own entries, if they are there."""
        study, are_constants = self.study, self.study.name == "constants"
        if side == self.result:
            if (met := typed.get((node.name, self.met))) is None:
                return None
            if are_constants:
                return self._plain(study.analysis.transfer(node, self._values(met)))
            return study.gen[node.name] | (met - study.kill[node.name])
        sources = self.chart.names(node.predecessors if self.is_forward else node.successors)
        ends = {("ENTRY", "OUT"): self.boundary, ("EXIT", "IN"): self.boundary, **typed}
        inputs = [ends[name, self.result] for name in sources if (name, self.result) in ends]
        if not inputs or len(inputs) < len(sources):
            return None
        if are_constants:
            return self._plain(reduce(constants.meet, map(self._values, inputs)))
        met = reduce(study.analysis.meet, inputs)
        return frozenset(met)

    def _values(self, facts: Facts) -> constants.Values:
        values: constants.Values = {}
        for name, level in (fact.split(" = ") for fact in facts):
            variable = self.reader.variables[name]
            kind = ir.scalar_of(variable)
            if level == NAC:
                values[variable] = constants.NAC
            else:
                values[variable] = ir.Const(
                    float(level) if kind.is_float else int(float(level)), kind
                )
        return values

    def _plain(self, values: Any) -> Facts:
        return self.reader.facts(self.study.plain(values))

    def _read(self, answer: Source) -> dict[str, dict[str, Cell]]:
        lines = layout.lines_of(answer)
        if not (lines and _EQUATION.match(lines[0].text)):
            return layout.read_table(answer, (), _heading, self._row)
        table: dict[str, dict[str, Cell]] = {}
        for line in lines:
            found = list(_EQUATION.finditer(answer.text, line.start, line.end))
            if not found or found[0].start() != line.start:
                refuse(f"expected a set, such as `IN[{self.grid.rows[0]}] = {{}}`", line)
            ends = [*(each.start() for each in found[1:]), line.end]
            cell = Cell("", line)
            for each, end in reversed(list(zip(found, ends, strict=True))):
                own = layout.cell_of(Span(answer, each.end(), end))
                cell = own if own.text else cell  # as in `OUT[B1] = IN[B2] = {a}`
                row, side = self._row(each[3]), (each[1] or each[2]).upper()
                if row is None:
                    refuse(f"there is no {self.chart.by} `{each[3]}`", Span(answer, *each.span(3)))
                if side in table.setdefault(row, {}):
                    refuse(f"{_title((row, side))} is given twice", line)
                table[row][side] = cell
        return table

    def _row(self, text: str) -> str | None:
        """`B2`, `b2` or `2`; or `3`, `(3)` or `3. x = y`."""
        text = tidy(text).strip()
        if text.upper() in ("ENTRY", "EXIT"):
            return text.upper()
        is_block = self.chart.by == "block"
        prefix = r"(?:block ?)?b?" if is_block else r"(?:statement|line|s|n)? ?\(?"
        found = re.match(rf"{prefix}(\d+[a-z]*)\b", text, re.IGNORECASE)
        name = "B" * is_block + found[1] if found else text
        return name if name in self.grid.rows else None


def _heading(text: str) -> str | None:
    found = _HEADING.fullmatch(text)
    return (found[1] or found[2]).upper() if found else None


def _title(place: Place) -> str:
    return f"{place[1]}[{place[0]}]"


def _shown(facts: Facts) -> str:
    return "{" + ", ".join(in_order(facts)) + "}"
