"""Looking for a sentence with two trees that part at a given conflict.

Two copies of the parser start at the conflict, take different actions, and must then read the same
symbols. If their stacks ever become equal, any way of finishing serves both. What lies beneath the
conflict is chosen only when it is needed. The idea is that of Isradisaikul and Myers, "Finding
counterexamples from parsing conflicts", 2015. Ambiguity is undecidable, so the search has a bound.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

from glasscc import limits
from glasscc.grammars.approaches import (
    Agenda,
    LLRoutes,
    LRRoutes,
    Move,
    OutOfBounds,
    Place,
    tokens_in,
)
from glasscc.grammars.ll import LLConflict
from glasscc.grammars.lr import Action, LRConflict
from glasscc.grammars.rules import EMPTY, Production
from glasscc.grammars.trees import Tree, from_leftmost

TOKEN = 3  # what a token costs, where a move that could go on for ever without reading costs 1


@dataclass(frozen=True)
class Ambiguity:
    sentence: tuple[str, ...]
    position: int  # how many tokens have been read when the two parses part
    trees: tuple[Tree, Tree]
    sides: tuple[int, int]  # which of the conflict's actions, or entries, leads to each tree
    forks: tuple[Tree, Tree]  # in each tree, the node that its action builds or works on

    def __str__(self) -> str:
        return " ".join([*self.sentence[: self.position], "•", *self.sentence[self.position :]])


class Rivals(NamedTuple):
    """Two LR parsers. Their stacks have the same bottom state, and we know nothing beneath it."""

    stacks: tuple[tuple[int, ...], tuple[int, ...]]
    owed: tuple[Action | None, Action | None]  # the conflict's actions, until they are taken
    lookaheads: int  # the terminals that could still come next, a bit for each
    has_read: bool  # the conflict's lookahead
    turn: int  # the first does all its reducing before the second


class Story(NamedTuple):
    """How the rivals got there. Here a move may also shift a whole nonterminal."""

    cost: int
    sides: tuple[int, int]
    beneath: tuple[str, ...]  # the symbols between the bottom state and the conflict
    moves: tuple[tuple[Move, ...], tuple[Move, ...]]


class LRSearch:
    def __init__(self, routes: LRRoutes) -> None:
        """The guide of `routes` must be an LALR or LR(1) table, numbered as its table is."""
        self.routes, self.fillers, self.rules = routes, routes.fillers, routes.table.rules
        self.states = routes.guide.states
        self.bits = {terminal: 1 << i for i, terminal in enumerate(routes.table.columns)}
        self.sources: dict[int, list[tuple[int, str]]] = defaultdict(list)
        self.edges = {state: dict(routes.edges(state)) for state in routes.distances}
        for state, edges in self.edges.items():
            for symbol, target in edges.items():
                self.sources[target].append((state, symbol))
        self.starts = dict(self.bits)
        for head, first in routes.guide.sets.first.items():
            self.starts[head] = sum(self.bits[terminal] for terminal in first - {EMPTY})
        self.reductions, self.unread = cache(self._reductions), cache(self._unread)

    def find(self, conflict: LRConflict) -> Ambiguity | None:
        if conflict.state not in self.edges:
            return None
        agenda = Agenda[Rivals, Story](limits.AMBIGUITY_STEPS)
        with suppress(OutOfBounds):
            for (i, one), (j, other) in combinations(enumerate(conflict.actions), 2):
                stacks = (conflict.state,), (conflict.state,)
                rivals = Rivals(stacks, (one, other), self.bits[conflict.terminal], False, 0)
                agenda.offer(0, rivals, Story(0, (i, j), (), ((), ())))
            for _, rivals, story in agenda:
                if self._have_met(rivals, conflict.terminal):
                    if found := self._written_out(rivals.stacks[0], story):
                        return found
                    continue
                for after, longer in self._next(rivals, story, conflict.terminal):
                    one_stack, other_stack = after.stacks
                    to_come = max(self.unread(one_stack[-1]), self.unread(other_stack[-1]))
                    estimate = TOKEN * (self.routes.distances[one_stack[0]] + to_come)
                    agenda.offer(longer.cost + estimate, after, longer)
        return None

    def _reductions(self, number: int) -> list[tuple[Production, int]]:
        state = self.states[number]
        return [
            (item.production, lookaheads)
            for item, lookaheads in zip(state.items, state.lookaheads, strict=True)
            if item.next_symbol is None and item.production is not self.rules.goal
        ]

    def _unread(self, number: int) -> int:
        """The fewest tokens that finish a production which this state has begun."""
        kernel = self.states[number].items[: self.states[number].kernel_size]
        return min(self.fillers.length(production.body[dot:]) for production, dot in kernel)

    def _have_met(self, rivals: Rivals, terminal: str) -> bool:
        one, other = rivals.stacks
        if one != other or any(action and action.kind != "accept" for action in rivals.owed):
            return False
        accepts = Action("accept") in self.routes.table.actions[one[-1]].get(terminal, ())
        return rivals.has_read or accepts

    def _next(self, rivals: Rivals, story: Story, terminal: str) -> Iterator[tuple[Rivals, Story]]:
        for side in range(rivals.turn, 2):
            owed = rivals.owed[side]
            for production, lookaheads in self.reductions(rivals.stacks[side][-1]):
                if lookaheads & rivals.lookaheads and (not owed or owed.production is production):
                    narrowed = rivals._replace(lookaheads=lookaheads & rivals.lookaheads, turn=side)
                    yield from self._reduce(narrowed, story, side, production)
            if owed and owed.production:
                return
        one, other = (self.edges[stack[-1]] for stack in rivals.stacks)
        for symbol in one if rivals.has_read else [terminal]:
            if symbol in one and symbol in other and self.starts[symbol] & rivals.lookaheads:
                stacks = (*rivals.stacks[0], one[symbol]), (*rivals.stacks[1], other[symbol])
                moves = (*story.moves[0], symbol), (*story.moves[1], symbol)
                cost = story.cost + max(1, TOKEN * self.fillers.lengths[symbol])
                shifted = Rivals(stacks, (None, None), -1, True, 0)
                yield shifted, story._replace(cost=cost, moves=moves)

    def _reduce(
        self, rivals: Rivals, story: Story, side: int, production: Production
    ) -> Iterator[tuple[Rivals, Story]]:
        stack, rival = rivals.stacks[side], rivals.stacks[1 - side]
        kept = len(stack) - len(production.body)
        if kept > 0:
            stack = (*stack[:kept], self.states[stack[kept - 1]].goto[production.head])
            one, other = story.moves
            if side == 0:
                rivals = rivals._replace(stacks=(stack, rival), owed=(None, rivals.owed[1]))
                one += (production,)
            else:
                rivals = rivals._replace(stacks=(rival, stack), owed=(rivals.owed[0], None))
                other += (production,)
            cost = story.cost + (not production.body)
            yield rivals, story._replace(cost=cost, moves=(one, other))
            return
        for source, symbol in self.sources[stack[0]]:  # the handle reaches deeper than we know
            stacks = (source, *rivals.stacks[0]), (source, *rivals.stacks[1])
            cost = story.cost + max(1, TOKEN * self.fillers.lengths[symbol])
            deeper = story._replace(cost=cost, beneath=(symbol, *story.beneath))
            yield rivals._replace(stacks=stacks), deeper

    def _written_out(self, stack: Sequence[int], story: Story) -> Ambiguity | None:
        """The two trees, unless precedence forbids either."""
        prefix, states = self.routes.stacks[stack[0]], [0]
        for symbol in prefix:
            states.append(self.states[states[-1]].goto[symbol])
        before = self.fillers.bottom_up([*prefix, *story.beneath])
        ending = self._ending([*states, *stack[1:]])
        runs = [[*before, *self._spelt_out([*moves, *ending])] for moves in story.moves]
        if not all(self.routes.replay(run, self.rules.end) for run in runs):
            return None
        (one, one_fork), (other, other_fork) = (self._tree(run, len(before)) for run in runs)
        position = len(tokens_in(before))
        return Ambiguity(
            tokens_in(runs[0]), position, (one, other), story.sides, (one_fork, other_fork)
        )

    def _ending(self, stack: Sequence[int]) -> tuple[Move, ...]:
        """A shortest way to finish the parse, by finishing one kernel item after another."""
        agenda = Agenda[tuple[int, int], tuple[Move, ...]]()
        agenda.offer(0, (len(stack) - 1, stack[-1]), ())
        for cost, (depth, top), moves in agenda:
            for production, dot in self.states[top].items[: self.states[top].kernel_size]:
                rest = tuple(s for s in production.body[dot:] if s != self.rules.end)
                if production is self.rules.goal:
                    return moves + rest
                uncovered = self.states[stack[depth - dot]]
                reduced = depth - dot + 1, uncovered.goto[production.head]
                agenda.offer(cost + self.fillers.length(rest), reduced, (*moves, *rest, production))
        raise ValueError("the stack of an LR parser can always be finished")

    def _spelt_out(self, moves: Sequence[Move]) -> Iterator[Move]:
        for move in moves:
            yield from self.fillers.bottom_up([move]) if isinstance(move, str) else [move]

    def _tree(self, run: Sequence[Move], fork: int) -> tuple[Tree, Tree]:
        """The tree of a run, and the node that move number `fork` builds or shifts a child of."""
        stack, built = list[Tree](), []
        for move in run:
            if isinstance(move, str):
                stack.append(Tree(move))
            else:
                kept = len(stack) - len(move.body)
                stack[kept:] = [Tree(move.head, move, tuple(stack[kept:]))]
            built.append(stack[-1])
        goal, root = self.rules.goal, stack[0]
        if goal.head == self.rules.start:  # the user wrote the augmenting rule
            marker = [Tree(self.rules.end)] * self.rules.reads_end_marker
            root = Tree(goal.head, goal, (*stack, *marker))
        node = built[fork] if fork < len(built) else root
        return root, node if node.production else next(
            n for n in root.nodes() if node in n.children
        )


class Guesses(NamedTuple):
    """Two predictive parsers: what each has still to match of the same `root`, top first."""

    root: str | None  # None once the end marker is on the stacks
    stacks: tuple[tuple[str, ...], tuple[str, ...]]
    has_read: bool  # the conflict's lookahead


class Derivations(NamedTuple):
    """How the guesses got there. Here a move may also match a whole nonterminal."""

    cost: int
    sides: tuple[int, int]
    places: tuple[Place, ...]  # from the root down to the conflict
    moves: tuple[tuple[Move, ...], tuple[Move, ...]]


class LLSearch:
    def __init__(self, routes: LLRoutes) -> None:
        self.routes, self.fillers, self.rules = routes, routes.fillers, routes.table.rules
        self.first = cache(routes.table.sets.first_of)

    def find(self, conflict: LLConflict) -> Ambiguity | None:
        agenda = Agenda[Guesses, Derivations](limits.AMBIGUITY_STEPS)
        productions = [entry.production for entry in conflict.entries]
        with suppress(OutOfBounds):
            for (i, one), (j, other) in combinations(enumerate(productions), 2):
                guesses = Guesses(conflict.head, (one.body, other.body), False)
                agenda.offer(0, guesses, Derivations(0, (i, j), (), ((one,), (other,))))
            for _, guesses, story in agenda:
                if guesses.has_read and guesses.stacks[0] == guesses.stacks[1]:
                    return self._written_out(guesses, story)
                if self._may_agree(guesses, conflict.terminal):
                    for after, longer in self._next(guesses, story, conflict.terminal):
                        to_come = TOKEN * max(map(self.fillers.length, after.stacks))
                        agenda.offer(longer.cost + to_come, after, longer)
        return None

    def _may_agree(self, guesses: Guesses, terminal: str) -> bool:
        one, other = map(self.first, guesses.stacks)
        if not guesses.has_read:
            return all(terminal in first or EMPTY in first for first in (one, other))
        follow = self.routes.table.sets.follow.get(guesses.root or "", set())
        one, other = (first | follow if EMPTY in first else first for first in (one, other))
        return not one.isdisjoint(other)

    def _next(
        self, guesses: Guesses, story: Derivations, terminal: str
    ) -> Iterator[tuple[Guesses, Derivations]]:
        root, (one, other), has_read = guesses
        if one and other and one[0] == other[0] and (has_read or one[0] == terminal):
            moves = (*story.moves[0], one[0]), (*story.moves[1], one[0])
            cost = story.cost + TOKEN * self.fillers.lengths[one[0]]
            yield Guesses(root, (one[1:], other[1:]), True), story._replace(cost=cost, moves=moves)
        if root and not (one and other):  # the root is used up, so look at what surrounds it
            if root == self.rules.start and not self.rules.reads_end_marker:
                end = self.rules.end
                yield Guesses(None, ((*one, end), (*other, end)), has_read), story
            for production, position in self.fillers.uses[root]:
                rest = production.body[position + 1 :]
                cost = story.cost + 1 + TOKEN * self.fillers.length(production.body[:position])
                wider = story._replace(cost=cost, places=((production, position), *story.places))
                yield Guesses(production.head, (one + rest, other + rest), has_read), wider
            return
        for side, stack in enumerate(guesses.stacks):
            for production in self.rules.by_head.get(stack[0], ()) if stack else ():
                expanded, (first, second) = production.body + stack[1:], story.moves
                stacks = (one, expanded) if side else (expanded, other)
                moves = (first, (*second, production)) if side else ((*first, production), second)
                longer = story._replace(cost=story.cost + 1, moves=moves)
                yield Guesses(root, stacks, has_read), longer

    def _written_out(self, guesses: Guesses, story: Derivations) -> Ambiguity:
        outer = self.routes.places(guesses.root or self.rules.start, None)
        before, _ = self.routes.descent([*outer, *story.places])
        rest = [*guesses.stacks[0], *self.routes.descent(outer)[1]]
        trees = []
        for moves in story.moves:
            run = list(before)
            for move in (*moves, *rest):
                run += self.fillers.top_down([move]) if isinstance(move, str) else [move]
            trees.append(from_leftmost(self.rules, (m for m in run if isinstance(m, Production))))
        one, other = trees
        forks = list(one.nodes())[len(before)], list(other.nodes())[len(before)]
        sentence = tuple(leaf for leaf in one.leaves if leaf != self.rules.end)
        return Ambiguity(sentence, len(tokens_in(before)), (one, other), story.sides, forks)
