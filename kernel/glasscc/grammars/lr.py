"""The four ACTION and GOTO tables. They differ only in when a finished item may reduce.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithms 4.46, 4.56 and 4.59.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from glasscc.grammars import shift_reduce
from glasscc.grammars.items import Item, State, lr0_states
from glasscc.grammars.lookaheads import flows_of, lalr_states, lr1_states
from glasscc.grammars.parsing import Ending, Parser
from glasscc.grammars.rules import Precedence, Production, Rules
from glasscc.grammars.sets import Sets
from glasscc.tracing import Emit, ignore

NAMES = {"ll1": "LL(1)", "lr0": "LR(0)", "slr": "SLR(1)", "lalr": "LALR(1)", "lr1": "LR(1)"}


class Action(NamedTuple):
    kind: Literal["shift", "reduce", "accept"]
    target: int = 0  # of a shift
    production: Production | None = None  # of a reduction

    def __str__(self) -> str:
        if self.production:
            return f"r{self.production.number}"
        return f"s{self.target}" if self.kind == "shift" else "acc"


@dataclass(frozen=True)
class LRConflict:
    state: int
    terminal: str
    actions: tuple[Action, ...]

    @property
    def kind(self) -> str:
        return f"{self.actions[0].kind}/{self.actions[1].kind}"


@dataclass(frozen=True)
class Ruling:
    """A shift/reduce conflict that declared precedence settled."""

    state: int
    terminal: str
    production: Production
    like: str  # the terminal whose precedence the production has
    winner: Literal["shift", "reduce", "error"]
    by: Literal["precedence", "associativity"]


class LRTable(Parser):
    def __init__(self, rules: Rules, method: str, emit: Emit = ignore) -> None:
        """`emit` hears the automaton being built: LR(1)'s for "lr1", and otherwise LR(0)'s."""
        self.written, self.rules, self.method = rules, rules.useful, method
        self.sets = Sets(self.rules)
        self.states = lr0_states(self.rules, ignore if method == "lr1" else emit)
        if method in ("lalr", "lr1"):
            flows = flows_of(self.states, self.sets, self.columns)
            end_bit = 1 << len(self.rules.terminals)
            if method == "lr1":
                self.states = lr1_states(self.rules, self.states, flows, end_bit, emit)
            else:
                self.states = lalr_states(self.states, flows, end_bit)
        self.rulings: list[Ruling] = []
        self.conflicts: list[LRConflict] = []
        self._size = 0
        self.actions = [self._row(state) for state in self.states]  # actions[state][terminal]
        # Precedence may take away every shift that leads to a state. As in Bison, a conflict there
        # is none, since no input meets it.
        self.cut_off = self._unreachable() if self.rulings else set()
        self.conflicts = [c for c in self.conflicts if c.state not in self.cut_off]

    def __repr__(self) -> str:
        counts = f"{len(self.states):,} states and {len(self.conflicts):,} conflicts"
        return f"<{NAMES[self.method]} table with {counts}>"

    def _row(self, state: State) -> dict[str, tuple[Action, ...]]:
        """Shift where goto has a terminal, and reduce by each finished item on its lookaheads."""
        rules = self.rules
        row: dict[str, tuple[Action, ...]] = {
            symbol: (Action("shift", target),)
            for symbol, target in state.goto.items()
            if symbol not in rules.by_head
        }
        if Item(rules.goal, len(rules.goal.body) - rules.reads_end_marker) in state.items:
            row[rules.end] = (Action("accept"),)
        crowded = defaultdict(list)  # the reductions that find their entry taken
        for index, (production, dot) in enumerate(state.items):
            if dot == len(production.body) and production is not rules.goal:
                reduce = (Action("reduce", production=production),)
                terminals = self.lookaheads(state, index)
                self._size += len(terminals)
                self._check_size(self._size)
                for terminal in terminals:
                    if row.setdefault(terminal, reduce) is not reduce:
                        crowded[terminal].append(reduce[0])
        for terminal in self._in_order(crowded):
            rivals = (*row.pop(terminal), *crowded[terminal])
            if actions := self._by_precedence(state.number, terminal, rivals):
                row[terminal] = actions
            if len(actions) > 1:
                self.conflicts.append(LRConflict(state.number, terminal, actions))
        return row

    def lookaheads(self, state: State, index: int) -> list[str]:
        """The terminals on which item number `index` reduces, once its dot is at the end."""
        if self.method == "lr0":
            return list(self.columns)
        if self.method == "slr":
            follow = self.sets.follow.get(state.items[index].production.head, {self.rules.end})
            return self._in_order(follow)
        bits, terminals = state.lookaheads[index], []
        while lowest := bits & -bits:
            terminals.append(self.columns[lowest.bit_length() - 1])
            bits ^= lowest
        return terminals

    def _by_precedence(
        self, state: int, terminal: str, actions: tuple[Action, ...]
    ) -> tuple[Action, ...]:
        """What is left once `%left` and its like have spoken, as in yacc."""
        rivals = sorted(actions, key=lambda a: a.production.number if a.production else -1)
        declared = self.rules.precedence
        for action in rivals[1:]:
            production = action.production
            if not (production and rivals[0].kind == "shift" and terminal in declared):
                break
            terminals = [symbol for symbol in production.body if symbol not in self.rules.by_head]
            like = production.precedence_of or (terminals[-1] if terminals else "")
            if like in declared and (winner := _winner(declared[like], declared[terminal])):
                is_tie = declared[like].level == declared[terminal].level
                by: Literal["precedence", "associativity"]
                by = "associativity" if is_tie else "precedence"
                self.rulings.append(Ruling(state, terminal, production, like, winner, by))
                if winner == "error":
                    others = [other for other in rivals[1:] if other is not action]
                    return tuple(others) if len(others) > 1 else ()
                rivals.remove(action if winner == "shift" else rivals[0])
        return tuple(rivals)

    def _unreachable(self) -> set[int]:
        unseen, pending = set(range(1, len(self.states))), [0]
        while pending:
            row = self.actions[number := pending.pop()]
            for symbol, target in self.states[number].goto.items():
                is_shifted = Action("shift", target) in row.get(symbol, ())
                if target in unseen and (is_shifted or symbol in self.rules.by_head):
                    unseen.remove(target)
                    pending.append(target)
        return unseen

    def items_behind(self, state: int, terminal: str, action: Action) -> list[Item]:
        """The items that put `action` in the table."""
        items = self.states[state].items
        if action.kind == "shift":
            return [item for item in items if item.next_symbol == terminal]
        reduced = action.production or self.rules.goal
        return [
            i for i in items if i.production is reduced and i.next_symbol in (None, self.rules.end)
        ]

    def parse(self, tokens: Sequence[str], emit: Emit = ignore, recover: bool = False) -> Ending:
        emit(ending := shift_reduce.parse(self, [*tokens, self.rules.end], emit, recover))
        return ending


def _winner(rule: Precedence, token: Precedence) -> Literal["shift", "reduce", "error"] | None:
    if rule.level != token.level:
        return "reduce" if rule.level > token.level else "shift"
    match token.associativity:
        case "left":
            return "reduce"
        case "right":
            return "shift"
        case "nonassoc":
            return "error"
    return None
