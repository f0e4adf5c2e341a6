"""The LR(0) automaton: sets of items, found by closure and goto.

Aho, Lam, Sethi and Ullman, *Compilers*, section 4.6.2. States are numbered in order of discovery,
taking symbols in the order in which they follow a dot.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.rules import Production, Rules
from glasscc.tracing import Emit, ignore


class Item(NamedTuple):
    production: Production
    dot: int

    @property
    def next_symbol(self) -> str | None:
        body = self.production.body
        return body[self.dot] if self.dot < len(body) else None

    def __str__(self) -> str:
        head, body = self.production.head, self.production.body
        return " ".join([head, "→", *body[: self.dot], "•", *body[self.dot :]])


@dataclass(frozen=True, eq=False)
class State:
    number: int
    items: tuple[Item, ...] = field(repr=False)  # the kernel, then what closure adds
    kernel_size: int
    goto: dict[str, int]
    core: int  # the LR(0) state that has the same items
    lookaheads: tuple[int, ...] = ()  # for each item, a bit for each column of the table


@dataclass(frozen=True)
class Closed:
    """`cause` has a nonterminal after its dot, so that one's productions join the state."""

    state: int
    cause: Item
    added: tuple[Item, ...]


@dataclass(frozen=True)
class Went:
    """goto(source, symbol) is `target`. If that is new, its Closed events come next."""

    source: int
    symbol: str
    target: int
    is_new: bool


def lr0_states(rules: Rules, emit: Emit = ignore) -> list[State]:
    beginnings = {head: tuple(Item(p, 0) for p in own) for head, own in rules.by_head.items()}

    def closure(number: int, kernel: list[Item]) -> State:
        items, opened = list(kernel), set()
        for item in items:  # it grows as we go
            symbol = item.next_symbol
            if symbol in beginnings and symbol not in opened:
                opened.add(symbol)
                items += beginnings[symbol]
                if emit is not ignore:
                    emit(Closed(number, item, beginnings[symbol]))
        return State(number, tuple(items), len(kernel), {}, number)

    states = [closure(0, [Item(rules.goal, 0)])]
    numbers: dict[frozenset[Item], int] = {}
    size = 0
    for state in states:
        for symbol, kernel in _advanced(state, rules.end).items():
            target = state.goto[symbol] = numbers.setdefault(frozenset(kernel), len(states))
            if emit is not ignore:
                emit(Went(state.number, symbol, target, target == len(states)))
            if target == len(states):
                states.append(closure(target, kernel))
                size += len(states[-1].items)
        check_size(rules, "LR(0)", len(states), size)
    return states


def _advanced(state: State, end: str) -> dict[str, list[Item]]:
    """For each symbol, the items that it moves the dot of. The end marker is never shifted."""
    kernels = defaultdict(list)
    for production, dot in state.items:
        if dot < len(production.body) and production.body[dot] != end:
            kernels[production.body[dot]].append(Item(production, dot + 1))
    return kernels


def check_size(rules: Rules, name: str, states: int, items: int) -> None:
    for count, limit, what in (
        (states, limits.LR_STATES, "states"),
        (items, limits.LR_ITEMS, "items"),
    ):
        if count > limit:
            message = f"the {name} automaton needs more than the limit of {limit:,} {what}"
            raise CompileError(Diagnostic(message, rules.span))
