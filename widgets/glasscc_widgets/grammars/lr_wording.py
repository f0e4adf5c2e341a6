"""How the states, items and actions of one LR table are written, and the keys that light them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import cast

from glasscc.grammars.grammar import Grammar
from glasscc.grammars.items import Item, State
from glasscc.grammars.lr import NAMES, Action, LRTable, Ruling
from glasscc_widgets.automata.wording import counted, listed, quoted
from glasscc_widgets.grammars import lr_names


def code(text: object) -> str:
    return quoted(text, 120)


def codes(texts: Iterable[object], last: str = "and") -> str:
    return listed([code(text) for text in texts], last)


def joined(terminals: Sequence[str]) -> str:
    """`c/d`, as in the books, unless a stroke could be taken for a terminal."""
    return (" " if any("/" in terminal for terminal in terminals) else "/").join(terminals)


class Wording:
    def __init__(self, grammar: Grammar, method: str) -> None:
        self.grammar, self.method, self.title = grammar, method, NAMES[method]
        self.table = cast(LRTable, grammar.table(method))
        self.rules, self.states = self.table.rules, self.table.states
        self.names = lr_names.state_names(grammar, method)
        self.has_lookaheads = method in ("lalr", "lr1")

    @cached_property
    def order(self) -> list[State]:
        """As a table lists them. A merged state stands where its first member stood."""
        groups = lr_names.naming_groups(self.grammar, self.method)
        return sorted(self.states, key=lambda s: groups[s.number][0] if groups else s.number)

    @cached_property
    def arrivals(self) -> dict[int, tuple[int, str]]:
        """For each state but the first, the state and the symbol by which it was found."""
        found: dict[int, tuple[int, str]] = {}
        for state in self.states:
            for symbol, target in state.goto.items():
                found.setdefault(target, (state.number, symbol))
        return found

    @cached_property
    def rulings(self) -> dict[tuple[int, str], list[Ruling]]:
        found: dict[tuple[int, str], list[Ruling]] = {}
        for ruling in self.table.rulings:
            found.setdefault((ruling.state, ruling.terminal), []).append(ruling)
        return found

    def label(self, state: int) -> str:
        return f"I{self.names[state]}"

    def state_key(self, state: int) -> str:
        return f"{self.method} {state}"

    def item_key(self, state: int, item: Item) -> str:
        return f"{self.method} {state} item {item.production.number}.{item.dot}"

    def goto_key(self, state: int, symbol: str) -> str:
        return f"{self.method} {state} goto {symbol}"

    def lookaheads(self, state: State, index: int) -> str:
        return joined(self.table.lookaheads(state, index)) if self.has_lookaheads else ""

    def item(self, state: int, item: Item) -> str:
        """With its lookaheads, if this method has them."""
        own = self.states[state]
        return ", ".join(filter(None, [str(item), self.lookaheads(own, own.items.index(item))]))

    def action(self, action: Action) -> str:
        return f"s{self.names[action.target]}" if action.kind == "shift" else str(action)

    def spelt_out(self, action: Action) -> str:
        if action.production:
            return f"reduce by {code(action.production)}"
        return f"shift to state {self.names[action.target]}" if action.kind == "shift" else "accept"

    def entry(self, state: int, terminal: str) -> str:
        """`s5`; a conflict is `!s5/r2`, and what precedence left is `[r2]`."""
        actions = self.table.actions[state].get(terminal, ())
        text = "/".join(map(self.action, actions))
        if len(actions) > 1:
            return f"!{text}"
        return f"[{text or 'err'}]" if (state, terminal) in self.rulings else text

    def verdict(self, ruling: Ruling) -> str:
        """Why precedence decided as it did."""
        rule, token, like = code(ruling.production), code(ruling.terminal), code(ruling.like)
        if ruling.by == "precedence":
            if ruling.winner == "shift":
                return f"{token} binds tighter than the {like} of {rule}, so the shift wins"
            return f"the {like} of {rule} binds tighter than {token}, so the reduction wins"
        declared = self.rules.precedence[ruling.terminal].associativity
        outcome = {"shift": "the shift wins", "reduce": "the reduction wins"}
        result = outcome.get(ruling.winner, "neither wins, and the entry is an error")
        return f"{rule} and {token} are on one level, which is `%{declared}`, so {result}"

    def listing(self, states: Iterable[State]) -> str:
        """States as plain text. A `+` marks what closure adds."""
        lines = []
        for state in states:
            lines.append(f"{self.label(state.number)}:")
            for index, item in enumerate(state.items):
                text = ", ".join(filter(None, [str(item), self.lookaheads(state, index)]))
                lines.append(f"  {' ' if index < state.kernel_size else '+'} {text}")
            if gotos := [f"{symbol} to {self.label(to)}" for symbol, to in state.goto.items()]:
                lines.append(f"  goto: {', '.join(gotos)}")
        return "\n".join(lines)

    @property
    def notes(self) -> list[str]:
        """What any picture of this table owes its reader."""
        kept = set(self.rules.productions)
        dropped = [p for p in self.table.written.productions if p not in kept]
        if not dropped:
            return []
        count = counted(len(dropped), "useless production")
        return [f"This leaves out {count}, which no sentence can use: {codes(dropped)}."]

    @property
    def naming_notes(self) -> list[str]:
        if self.method != "lalr":
            return []
        groups = lr_names.naming_groups(self.grammar, self.method)
        if groups is None:
            return ["LALR(1) states have the numbers of the LR(0) states with the same items."]
        merged = next((s.number for s in self.order if len(groups[s.number]) > 1), None)
        if merged is None:
            return []
        members = listed([str(member) for member in groups[merged]])
        return [
            f"States are named after the LR(1) states that they merge: {self.names[merged]} is "
            f"{members}."
        ]
