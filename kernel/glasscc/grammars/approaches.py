"""A shortest input that brings a parser to a given entry of its table.

On the way the parser obeys precedence. At an earlier conflict it may take any of the actions, and
we say which it took.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from glasscc import limits
from glasscc.grammars.ll import LLTable
from glasscc.grammars.lr import Action, LRTable
from glasscc.grammars.rules import EMPTY, Production, Rules
from glasscc.grammars.trees import Tree

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

Move = str | Production  # read this terminal; or reduce by, or expand by, this production
Place = tuple[Production, int]  # one symbol of a body


class Choice(NamedTuple):
    """What the parser has to do at a conflict that it meets on the way."""

    row: str | int
    terminal: str
    move: Move


@dataclass(frozen=True)
class Approach:
    read: tuple[str, ...]
    lookahead: str
    stack: tuple[str, ...]  # LR: from the bottom. LL: what is still to be matched, from the top
    moves: tuple[Move, ...]
    choices: tuple[Choice, ...]

    def __str__(self) -> str:
        return " ".join([*self.read, "•", self.lookahead])


class OutOfBounds(Exception):
    """A search took too many steps, or its example would be too large to write out."""


class Agenda(Generic[Key, Value]):
    """The queue of Dijkstra's algorithm: each key comes out once, by its cheapest offer."""

    def __init__(self, most_offers: int | None = None) -> None:
        self._heap: list[tuple[int, int, Key, Value]] = []
        self._offers, self._most_offers = count(), most_offers
        self._taken: set[Key] = set()

    def offer(self, cost: int, key: Key, value: Value) -> None:
        if (number := next(self._offers)) == self._most_offers:
            raise OutOfBounds
        if key not in self._taken:
            heappush(self._heap, (cost, number, key, value))

    def __iter__(self) -> Iterator[tuple[int, Key, Value]]:
        while self._heap:
            cost, _, key, value = heappop(self._heap)
            if key not in self._taken:
                self._taken.add(key)
                yield cost, key, value


class Fillers:
    """For each symbol, a tree with as few leaves as can be."""

    def __init__(self, rules: Rules) -> None:
        self.trees = {terminal: Tree(terminal) for terminal in (*rules.terminals, rules.end)}
        self.lengths = dict.fromkeys(self.trees, 1)
        self._sizes = dict.fromkeys(self.trees, 1)
        self.uses: dict[str, list[Place]] = defaultdict(list)
        agenda = Agenda[str, Production]()

        def consider(production: Production) -> None:
            if all(symbol in self.trees for symbol in production.body):
                agenda.offer(self.length(production.body), production.head, production)

        for production in rules.productions:
            consider(production)
            for position, symbol in enumerate(production.body):
                self.uses[symbol].append((production, position))
        for length, head, production in agenda:
            self.trees[head] = Tree(head, production, tuple(self.trees[s] for s in production.body))
            self.lengths[head] = length
            self._sizes[head] = 1 + sum(self._sizes[symbol] for symbol in production.body)
            for user in dict.fromkeys(user for user, _ in self.uses[head]):
                consider(user)

    def length(self, symbols: Iterable[str]) -> int:
        return sum(map(self.lengths.__getitem__, symbols))

    def top_down(self, symbols: Sequence[str]) -> list[Move]:
        """The moves by which a predictive parser gets through the trees of `symbols`."""
        return [n.production or n.symbol for tree in self._forest(symbols) for n in tree.nodes()]

    def bottom_up(self, symbols: Sequence[str]) -> list[Move]:
        """The moves by which an LR parser gets `symbols` onto its stack."""
        pending, backwards = self._forest(symbols), list[Move]()
        while pending:
            backwards.append((node := pending.pop()).production or node.symbol)
            pending += node.children
        return backwards[::-1]

    def _forest(self, symbols: Sequence[str]) -> list[Tree]:
        # Rules such as A → B B, B → C C, … double the size at each step.
        if sum(self._sizes[symbol] for symbol in symbols) > limits.EXAMPLE_NODES:
            raise OutOfBounds
        return [self.trees[symbol] for symbol in symbols]


def tokens_in(moves: Iterable[Move]) -> tuple[str, ...]:
    return tuple(move for move in moves if isinstance(move, str))


class LLRoutes:
    """The ways down from the start symbol, in leftmost derivations."""

    def __init__(self, table: LLTable) -> None:
        self.table, self.fillers = table, Fillers(table.rules)

    def approach(self, head: str, terminal: str, must_follow: bool) -> Approach:
        """With `must_follow`, to a place where `terminal` really can come after `head`."""
        moves, rest = self.descent(self.places(head, terminal if must_follow else None))
        tokens, position, choices = (*tokens_in(moves), terminal), 0, []
        for move in moves:
            if isinstance(move, str):
                position += 1
            elif len(self.table.entries[move.head, tokens[position]]) > 1:
                choices.append(Choice(move.head, tokens[position], move))
        return Approach(tokens[:-1], terminal, (head, *rest), tuple(moves), tuple(choices))

    def places(self, head: str, follower: str | None) -> tuple[Place, ...]:
        """From the start down to `head`, with the fewest tokens to the left."""
        rules = self.table.rules
        # Upwards, so that we know whether the follower is still owed.
        agenda = Agenda[tuple[str, str | None], tuple[Place, ...]]()
        agenda.offer(0, (head, follower), ())
        for cost, (symbol, owed), below in agenda:
            if symbol == rules.start and owed in (None, rules.end):
                return below
            for production, position in self.fillers.uses[symbol]:
                first = self.table.sets.first_of(production.body[position + 1 :])
                if owed is None or owed in first or EMPTY in first:
                    agenda.offer(
                        cost + self.fillers.length(production.body[:position]),
                        (production.head, None if owed in first else owed),
                        ((production, position), *below),
                    )
        raise ValueError(f"{follower} cannot follow {head}")

    def descent(self, places: Sequence[Place]) -> tuple[list[Move], list[str]]:
        """The moves that lead down through `places`, and the symbols left on their right."""
        moves, rest = list[Move](), list[str]()
        for production, position in places:
            moves += [production, *self.fillers.top_down(production.body[:position])]
            rest[:0] = production.body[position + 1 :]
        return moves, rest


Node = tuple[int, str]  # a state on top of the stack, and the lookahead


class Exit(NamedTuple):
    """A reduction to `head` that has `pops` states still to pop."""

    head: str
    pops: int
    lookahead: str


class LRRoutes:
    """The ways through the states of `guide` that `table` allows.

    The guide is the table itself or, for LALR, the LR(1) table, whose states remember more.
    """

    def __init__(self, table: LRTable, guide: LRTable) -> None:
        self.table, self.guide, self.fillers = table, guide, Fillers(table.rules)
        self.distances: dict[int, int] = {}  # no input that reaches the state is shorter
        self.stacks: dict[int, tuple[str, ...]] = {}
        agenda = Agenda[int, tuple[str, ...]]()
        agenda.offer(0, 0, ())
        for distance, state, stack in agenda:
            self.distances[state], self.stacks[state] = distance, stack
            for symbol, target in self.edges(state):
                agenda.offer(distance + self.fillers.lengths[symbol], target, (*stack, symbol))

    def edges(self, state: int) -> Iterator[tuple[str, int]]:
        """The state's gotos, without the shifts that precedence has struck out."""
        for symbol, target in self.guide.states[state].goto.items():
            actions = self._row(state).get(symbol)
            if symbol in self.table.rules.by_head or (actions and actions[0].kind == "shift"):
                yield symbol, target

    def approach(self, targets: Collection[int], terminal: str) -> Approach | None:
        """A shortest way to any of the guide's `targets`; None if there is no way."""
        reached = [state for state in targets if state in self.distances]
        if not reached:
            return None
        # Filling a shortest stack with shortest phrases cannot be beaten, if the table allows it.
        stack = self.stacks[min(reached, key=self.distances.__getitem__)]
        if found := self.replay(self.fillers.bottom_up(stack), terminal):
            return found
        if self._runs is None:
            raise OutOfBounds
        runs = [self._runs[node] for state in reached if (node := (state, terminal)) in self._runs]
        return self.replay(min(runs, key=_length), terminal) if runs else None

    def replay(self, moves: Sequence[Move], lookahead: str) -> Approach | None:
        """Make the moves, or return None if the table forbids one."""
        tokens, position = (*tokens_in(moves), lookahead), 0
        states, symbols, choices = [0], list[str](), []
        for move in moves:
            actions = self.table.actions[states[-1]].get(tokens[position], ())
            if not any(is_move(action, move) for action in actions):
                return None
            if len(actions) > 1:
                choices.append(Choice(states[-1], tokens[position], move))
            if isinstance(move, str):
                symbols.append(move)
                position += 1
            else:
                kept = len(symbols) - len(move.body)
                symbols[kept:], states[kept + 1 :] = [move.head], []
            states.append(self.table.states[states[-1]].goto[symbols[-1]])
        return Approach(tokens[:-1], lookahead, tuple(symbols), tuple(moves), tuple(choices))

    def _row(self, state: int) -> dict[str, tuple[Action, ...]]:
        is_own = self.guide is self.table
        return self.table.actions[state if is_own else self.guide.states[state].core]

    @cached_property
    def _runs(self) -> dict[Node, tuple[Move, ...]] | None:
        """The slow, sure way: a shortest run to every node, or None if that is too much work."""
        try:
            pushes = self._pushes()
        except OutOfBounds:
            return None
        runs, agenda = {}, Agenda[Node, tuple[Move, ...]]()
        for terminal in self._row(0):
            agenda.offer(0, (0, terminal), ())
        for length, node, run in agenda:
            runs[node] = run
            for above, moves in pushes[node]:
                agenda.offer(length + _length(moves), above, run + moves)
        return runs

    def _pushes(self) -> dict[Node, list[tuple[Node, tuple[Move, ...]]]]:
        """For each node, the nodes that can come to lie just above it, and the shortest moves."""
        agenda = Agenda[tuple[Node, Node | Exit], tuple[Move, ...]](limits.APPROACH_STEPS)

        def offer(node: Node, outcome: Node | Exit, moves: tuple[Move, ...]) -> None:
            if len(moves) > limits.EXAMPLE_NODES:
                raise OutOfBounds
            if isinstance(outcome, Exit) and not outcome.pops:
                outcome = self.guide.states[node[0]].goto[outcome.head], outcome.lookahead
            agenda.offer(_length(moves), (node, outcome), moves)

        for state in self.distances:
            for token, actions in self._row(state).items():
                for kind, _, reduced in actions:
                    if reduced:
                        offer(
                            (state, token), Exit(reduced.head, len(reduced.body), token), (reduced,)
                        )
                    elif kind == "shift":
                        target = self.guide.states[state].goto[token]
                        for lookahead in self._row(target):
                            offer((state, token), (target, lookahead), (token,))
        above: dict[Node, list[tuple[Node, tuple[Move, ...]]]] = defaultdict(list)
        below: dict[Node, list[tuple[Node, tuple[Move, ...]]]] = defaultdict(list)
        exits: dict[Node, list[tuple[Exit, tuple[Move, ...]]]] = defaultdict(list)
        for _, (node, outcome), moves in agenda:
            if isinstance(outcome, Exit):
                exits[node].append((onward := outcome._replace(pops=outcome.pops - 1), moves))
                for lower, before in below[node]:
                    offer(lower, onward, before + moves)
            else:
                above[node].append((outcome, moves))
                below[outcome].append((node, moves))
                for onward, after in exits[outcome]:
                    offer(node, onward, moves + after)
        return above


def is_move(action: Action, move: Move) -> bool:
    return action.kind == "shift" if isinstance(move, str) else action.production is move


def _length(moves: Iterable[Move]) -> int:
    return len(tokens_in(moves))
