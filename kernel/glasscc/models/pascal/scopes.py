"""The two ways of finding what a name means, and the record that holds it."""

from collections import ChainMap
from dataclasses import dataclass, field, replace
from typing import Literal

from glasscc.diagnostics import Report, RunError
from glasscc.models.pascal.checker import Checker, Meanings
from glasscc.models.pascal.declarations import Checked
from glasscc.models.pascal.records import Activation
from glasscc.models.pascal.symbols import Routine, Symbol, predefined
from glasscc.models.pascal.syntax import Name, Statement


class StaticScope:
    """A name means what the text around it says, so the checker has already found it."""

    link: Literal["access", "control"] = "access"

    def __init__(self, checked: Checked) -> None:
        self.meanings = checked.meanings

    def meaning(self, name: Name, at: Activation) -> Symbol:
        return self.meanings[name]

    def record_of(self, routine: Routine, at: Activation) -> tuple[Activation, int]:
        """The record of an enclosing routine, and how many links lead to it."""
        hops = 0
        while at.routine is not routine:
            assert at.access_link
            at, hops = at.access_link, hops + 1
        return at, hops


@dataclass
class _View:
    """What names mean under one order of callers."""

    meanings: Meanings = field(default_factory=dict)
    checked: set[Statement] = field(default_factory=set)


@dataclass(frozen=True)
class _Chain:
    """A summary of the control links from one record, to save walking them at every use."""

    depth: int
    newest: dict[Routine, Activation]  # each active routine's latest record, the nearest last
    view: _View


class DynamicScope:
    """A name means its latest declaration among the calls that have not yet returned."""

    link: Literal["access", "control"] = "control"

    def __init__(self, checked: Checked) -> None:
        self.labels = checked.labels
        self.chains: dict[Activation, _Chain] = {}
        self.views: dict[tuple[Routine, ...], _View] = {}

    def enter(self, activation: Activation) -> None:
        caller = self.chains[activation.control_link] if activation.control_link else None
        newest = dict(caller.newest) if caller else {}
        newest.pop(activation.routine, None)
        newest[activation.routine] = activation
        view = self.views.setdefault(tuple(newest), _View())
        self.chains[activation] = _Chain(caller.depth + 1 if caller else 0, newest, view)

    def leave(self, activation: Activation) -> None:
        del self.chains[activation]

    def meaning(self, name: Name, at: Activation) -> Symbol:
        return self.chains[at].view.meanings[name]

    def record_of(self, routine: Routine, at: Activation) -> tuple[Activation, int]:
        found = self.chains[at].newest[routine]
        return found, self.chains[at].depth - self.chains[found].depth

    def check(self, statement: Statement, at: Activation) -> int:
        """Check a statement that is about to run. The result is the work that this took."""
        chain = self.chains[at]
        if statement in chain.view.checked:
            return 0
        visible = ChainMap(predefined())
        for routine in chain.newest:
            visible.maps.insert(0, routine.names)
        if at.routine.kind == "function":  # so that it can always set its own result
            visible.maps.insert(1, {at.routine.name.lower(): at.routine})
        report = Report()
        undeclared = "is not declared by any routine that is active now"
        checker = Checker(
            visible, chain.newest, chain.view.meanings, self.labels, report, undeclared
        )
        checker.statement(statement)
        if report.failed:
            callers = ", ".join(f"`{routine.name}`" for routine in reversed(chain.newest))
            help = f"under dynamic scope, names here are looked for in {callers}"
            raise RunError(replace(report.diagnostics[0], help=help))
        chain.view.checked.add(statement)
        return len(chain.newest)
