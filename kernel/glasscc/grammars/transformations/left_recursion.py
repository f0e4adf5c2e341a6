"""Remove left recursion: substitute until it is immediate, then turn it into right recursion.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithm 4.19, applied to each circle of mutually
left-recursive symbols and to nothing else. The book asks for a grammar without ε-rules or cycles.
Here they may stay: only where a nullable symbol gets in the way is it split into two cases, that
it derives something and that it vanishes.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from glasscc.grammars.analysis import leading, left_recursive
from glasscc.grammars.rules import Rules
from glasscc.grammars.transformations.draft import Body, Draft
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Exposed:
    """In `body`, the recursion lay behind the nullable symbols `hiding`."""

    head: str
    body: Body
    hiding: Body
    solid: tuple[tuple[str, str], ...]  # a new symbol, and the one whose other strings it derives


@dataclass(frozen=True)
class Substituted:
    """Where a body of `head` began with `earlier`, each body of that takes its place."""

    head: str
    earlier: str


@dataclass(frozen=True)
class Uncycled:
    """In `body`, all that follows `head` can vanish, and that case adds nothing."""

    head: str
    body: Body
    solid: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Turned:
    """A → A α | β became A → β A', and A' → α A' | ε."""

    head: str
    tail: str


@dataclass(frozen=True)
class Bottomless:
    """Every body of `head` begins with `head`, so it derives nothing."""

    head: str


@dataclass(frozen=True)
class Orphaned:
    """The rewriting has left nothing that uses these."""

    symbols: tuple[str, ...]


def without_left_recursion(rules: Rules, emit: Emit = ignore) -> Rules:
    draft = Draft(rules, emit, "removing left recursion")
    remover = _Remover(draft)
    # A split symbol copies the recursion of its original, which may take another pass.
    while circles := left_recursive(draft.rules()).circle:
        for head, circle in circles.items():
            remover.expose(head, circle)
        ranks: dict[frozenset[str], dict[str, int]] = {}
        for head, circle in left_recursive(draft.rules()).circle.items():
            earlier = ranks.setdefault(circle, {})
            remover.substitute(head, earlier)
            remover.uncycle(head)
            remover.turn(head)
            earlier[head] = len(earlier)
    draft.remove_barren()
    _remove_orphans(draft)
    return draft.rules()


class _Remover:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.nullable = draft.original.deriving_only(())
        self.solid: dict[str, str] = {}  # for a nullable symbol, one that derives all else it does
        self._undefined: list[str] = []  # nullable symbols whose solid one has no rules yet

    def expose(self, head: str, circle: Collection[str]) -> None:
        """A → B A x, with B nullable, becomes A → B' A x | A x."""
        for body in self.draft.bodies[head]:
            places = [i for i, s in enumerate(leading(body, self.nullable)) if s in circle]
            if places and (last := places[-1]):
                cases = self.draft.distinct([*self._split(body, last), body[last:]])
                solid, bodies = self._replaced(head, body, cases)
                self.draft.rewrite(Exposed(head, body, body[:last], solid), bodies)

    def substitute(self, head: str, earlier: dict[str, int]) -> None:
        bodies = self.draft.bodies
        while firsts := [body[0] for body in bodies[head] if body and body[0] in earlier]:
            first = min(firsts, key=earlier.__getitem__)
            expanded = (
                front + body[1:]
                for body in bodies[head]
                for front in (bodies[first] if body[:1] == (first,) else [body[:1]])
            )
            self.draft.rewrite(Substituted(head, first), {head: expanded})

    def uncycle(self, head: str) -> None:
        """A → A B, with B nullable, becomes A → A B'; and A → A goes."""
        for body in self.draft.bodies[head]:
            if body[:1] == (head,) and self.nullable.issuperset(tail := body[1:]):
                cases = self.draft.distinct((head, *case) for case in self._split(tail, len(tail)))
                solid, bodies = self._replaced(head, body, cases)
                self.draft.rewrite(Uncycled(head, body, solid), bodies)

    def turn(self, head: str) -> None:
        own = self.draft.bodies[head]
        alphas = [body[1:] for body in own if body[:1] == (head,)]
        betas = [body for body in own if body[:1] != (head,)]
        if alphas and not betas:
            self.draft.rewrite(Bottomless(head), {head: []})
        elif alphas:
            self.nullable.add(tail := self.draft.new_symbol(head))
            bodies = {
                head: [(*beta, tail) for beta in betas],
                tail: [*((*alpha, tail) for alpha in alphas), ()],
            }
            self.draft.rewrite(Turned(head, tail), bodies)

    def _split(self, body: Body, count: int) -> Iterator[Body]:
        """For each of the first `count` symbols, the case that it is the first not to vanish."""
        for place, symbol in enumerate(body[:count]):
            self.draft.spend(len(body) - place)
            if symbol in self.nullable and symbol not in self.solid:
                self.solid[symbol] = self.draft.new_symbol(symbol)
                self._undefined.append(symbol)
            yield (self.solid.get(symbol, symbol), *body[place + 1 :])

    def _replaced(
        self, head: str, old: Body, cases: Collection[Body]
    ) -> tuple[tuple[tuple[str, str], ...], dict[str, list[Body]]]:
        """The new symbols that `cases` need; their rules, and `head`'s with `cases` for `old`."""
        own = self.draft.bodies[head]
        bodies = {head: [new for body in own for new in (cases if body == old else [body])]}
        for symbol in self._undefined:  # it grows as we go
            bodies[self.solid[symbol]] = [
                case
                for body in self.draft.bodies[symbol]
                for case in self._split(body, len(list(leading(body, self.nullable))))
            ]
        made, self._undefined = self._undefined, []
        return tuple((self.solid[symbol], symbol) for symbol in made), bodies


def _remove_orphans(draft: Draft) -> None:
    """What was unreachable to begin with is not our business, and keeps all that it uses."""
    original = draft.original
    roots = [draft.start, *(head for head in original.by_head if head not in original.reachable)]
    used = set(roots)
    for head in roots:  # it grows as we go
        fresh = {symbol for body in draft.bodies.get(head, ()) for symbol in body} - used
        used |= fresh
        roots += fresh
    if orphans := tuple(head for head in draft.bodies if head not in used):
        draft.remove(Orphaned(orphans), orphans)
