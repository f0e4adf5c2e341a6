"""A grammar while it is being rewritten. Every change is announced, with its reason."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.rules import Production, Rules, fresh_name, numbered
from glasscc.tracing import Emit

Body = tuple[str, ...]


@dataclass(frozen=True)
class Named:
    """A new nonterminal, to be listed after `stem`; or, with none, the new start."""

    name: str
    stem: str | None


@dataclass(frozen=True)
class Rewritten:
    reason: object  # one of the small records that each transformation defines
    bodies: Mapping[str, tuple[Body, ...]]  # all that these nonterminals now have
    removed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Barren:
    """These have no rule left. A rule that still used one would be read as having a terminal."""

    symbols: tuple[str, ...]


def bodies_of(rules: Rules) -> dict[str, tuple[Body, ...]]:
    return {head: tuple(dict.fromkeys(p.body for p in own)) for head, own in rules.by_head.items()}


class Draft:
    def __init__(self, rules: Rules, emit: Emit, job: str) -> None:
        self.original, self.start, self.bodies = rules, rules.start, bodies_of(rules)
        self._emit, self._job, self._work = emit, job, 0
        self._taken = {*rules.by_head, *rules.terminals, *rules.precedence, rules.end}
        self._places: dict[str, tuple[int, ...]] = {h: (i,) for i, h in enumerate(rules.by_head)}

    def new_symbol(self, stem: str, is_start: bool = False) -> str:
        name = fresh_name(stem, self._taken)
        self.spend(len(name))
        self._taken.add(name)
        self._places[name] = (-1,) if is_start else (*self._places[stem], len(self._places))
        if is_start:
            self.start = name
        self._emit(Named(name, None if is_start else stem))
        return name

    def rewrite(
        self, reason: object, bodies: Mapping[str, Iterable[Body]], removed: Collection[str] = ()
    ) -> None:
        written = {head: self.distinct(own) for head, own in bodies.items()}
        self.bodies |= written
        for head in removed:
            del self.bodies[head]
        self._emit(Rewritten(reason, written, tuple(removed)))

    def distinct(self, bodies: Iterable[Body]) -> tuple[Body, ...]:
        """Counted as they come, so that an explosion is stopped before it fills the memory."""
        found: dict[Body, None] = {}
        for body in bodies:
            self.spend(1 + len(body))
            found[body] = None
        return tuple(found)

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > limits.REWRITING_WORK:
            limit = f"the limit of {limits.REWRITING_WORK:,} symbols"
            message = f"{self._job} would write more than {limit}"
            raise CompileError(Diagnostic(message, self.original.span))

    def remove(self, reason: object, symbols: Collection[str]) -> None:
        """Take out `symbols`, and every rule that mentions one."""
        gone = set(symbols)
        survivors = {
            head: [body for body in own if gone.isdisjoint(body)]
            for head, own in self.bodies.items()
            if head not in gone and not all(map(gone.isdisjoint, own))
        }
        self.rewrite(reason, survivors, symbols)

    def remove_barren(self) -> None:
        """Removing the rules that use one may leave another with none."""
        users = defaultdict(list)
        for head, own in self.bodies.items():
            for index, body in enumerate(own):
                for symbol in body:
                    users[symbol].append((head, index))
        left = {head: set(range(len(own))) for head, own in self.bodies.items()}
        barren = [head for head in left if not left[head]]
        for symbol in barren:  # it grows as we go
            for head, index in users[symbol]:
                if left[head] == {index}:
                    barren.append(head)
                left[head].discard(index)
        if barren:
            self.remove(Barren(tuple(barren)), barren)

    def rules(self) -> Rules:
        """As they stand. A production that was never touched keeps its span and its `%prec`."""
        original = self.original
        kept = {(p.head, p.body): p for p in reversed(original.productions)}
        heads = sorted(self.bodies, key=self._places.__getitem__)
        productions = [
            kept.get((head, body)) or Production(head, body, 0, original.span)
            for head in heads
            for body in self.bodies[head]
        ]
        return replace(
            original,
            productions=numbered(productions, self.start, original.end),
            start=self.start,
            barren=tuple(head for head in heads if not self.bodies[head]),
        )
