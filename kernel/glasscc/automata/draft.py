"""An automaton while it is being read, and the checks that any notation for one needs."""

import re
import unicodedata
from collections import defaultdict

from glasscc import limits
from glasscc.automata.escapes import refuse
from glasscc.automata.labels import Label
from glasscc.automata.machines import NFA, Edge
from glasscc.diagnostics import Note, Report
from glasscc.source import Span

MOST_WARNINGS = 10
LOOK_ALIKE = str.maketrans("oli", "011", "_")


class Draft:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.numbers: dict[str, int] = {}  # in order of first mention
        self.mentions: list[list[Span]] = []
        self.start: tuple[int, Span] | None = None
        self.accepting: dict[int, str] = {}
        self.edges: dict[Edge, None] = {}

    def state(self, span: Span, name: str = "") -> int:
        number = self.numbers.setdefault(name or span.text, len(self.numbers))
        if number == limits.AUTOMATON_STATES:
            refuse(f"this has more than the limit of {limits.AUTOMATON_STATES:,} states", span)
        if number == len(self.mentions):
            self.mentions.append([])
        self.mentions[number].append(span)
        return number

    def begin_at(self, state: int, span: Span) -> None:
        if self.start and self.start[0] != state:
            first = Note(self.start[1], "the first")
            fix = "add a new start state, with an ε-edge to each of these"
            self.report.error("an automaton has one start state", span, "a second", first, help=fix)
        self.start = self.start or (state, span)

    def accept(self, state: int) -> None:
        self.accepting[state] = ""

    def join(self, source: int, labels: list[Label], target: int) -> None:
        self.edges.update(dict.fromkeys(Edge(source, label, target) for label in labels))

    def sort_states(self) -> None:
        """Put `q0`, `q1`, `q2` in that order, though `accept q2` came before any edge."""
        names = list(self.numbers)
        if not all(re.fullmatch(r"\D*[0-9]{1,9}|[A-Za-z]", name) for name in names):
            return
        order = sorted(range(len(names)), key=lambda state: _natural(names[state]))
        new = {state: number for number, state in enumerate(order)}
        self.numbers = {names[state]: new[state] for state in order}
        self.mentions = [self.mentions[state] for state in order]
        self.start = self.start and (new[self.start[0]], self.start[1])
        self.accepting = {new[state]: "" for state in self.accepting}
        self.edges = {Edge(new[s], label, new[t]): None for s, label, t in self.edges}

    def finish(self, span: Span, how_to_start: str, how_to_accept: str) -> NFA:
        self.report.raise_if_failed()
        if self.start is None:
            place = self.mentions[0][0] if self.mentions else span
            refuse("this automaton has no start state", place, help=how_to_start)
        nfa = NFA(tuple(self.numbers), self.start[0], self.accepting, tuple(self.edges), span=span)
        if not self.accepting:
            message = "no state is accepting, so every string is rejected"
            self.report.warn(message, self.start[1], help=how_to_accept)
        self._warn_of_strays(nfa)
        return nfa

    def _warn_of_strays(self, nfa: NFA) -> None:
        """A misspelt name makes a state that nothing reaches, or one that leads nowhere."""
        reached, pending = {nfa.start}, [nfa.start]
        while pending:
            fresh = {edge.target for edge in nfa.edges_from[pending.pop()]} - reached
            reached |= fresh
            pending += fresh
        ends = {s for s in reached if not nfa.edges_from[s] and s not in nfa.accepting}
        strays = sorted(ends | (set(range(len(nfa.states))) - reached))
        by_look = defaultdict(list)
        for name in nfa.states:
            by_look[_look(name)].append(name)
        for state in strays[:MOST_WARNINGS]:
            name, place = nfa.states[state], self.mentions[state][0]
            alike = (other for other in nfa.states if _is_slip(name, other))
            twin = next((n for n in by_look[_look(name)] if n != name), None) or next(alike, None)
            if twin and len(self.mentions[self.numbers[twin]]) < len(self.mentions[state]):
                twin = None  # the rarer spelling is the likelier slip
            fix = f"did you mean `{twin}`?" if twin else ""
            if state not in reached:
                self.report.warn(f"no path from the start reaches `{name}`", place, help=fix)
            elif twin or (state == nfa.start and len(nfa.states) > 1):
                self.report.warn(
                    f"`{name}` does not accept, and no edge leaves it", place, help=fix
                )


def _natural(name: str) -> tuple[str, int]:
    stem = name.rstrip("0123456789")
    return stem, int(name[len(stem) :] or -1)


def _look(name: str) -> str:
    """The same for `q0`, `Q0`, `qO`, `q_0` and `q₀`."""
    return unicodedata.normalize("NFKC", name).lower().translate(LOOK_ALIKE)


def _is_slip(name: str, other: str) -> bool:
    """One letter more, fewer, changed or moved. `state1` and `state2` differ on purpose."""
    if name == other or not 4 <= max(len(name), len(other)) <= 40:
        return False
    if re.sub(r"\D", "", name) != re.sub(r"\D", "", other):
        return False
    return not _shortened(name).isdisjoint(_shortened(other))


def _shortened(name: str) -> set[str]:
    return {name[:cut] + name[cut + 1 :] for cut in range(len(name) + 1)}
