"""Earley's parser, which takes any grammar: follow every rule that could apply, all at once.

Jay Earley, "An efficient context-free parsing algorithm", 1970. Each item remembers how it was
reached. Its first way always leads back to older items, so following first ways gives a finite tree
even where the grammar has cycles; an item with a second way is an ambiguity.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.rules import Production, Rules
from glasscc.grammars.sets import Sets
from glasscc.grammars.trees import Tree, from_leftmost


class Item(NamedTuple):
    """The body, as far as the dot, derives the tokens from `origin` up to this column."""

    production: Production
    dot: int
    origin: int


class Column:
    """What is known after some number of tokens."""

    def __init__(self) -> None:
        # Each item, with the places where the symbol before its dot may have begun.
        self.splits: dict[Item, list[int]] = {}
        self.queue: list[Item] = []
        self.waiting: dict[str, list[Item]] = defaultdict(list)  # by the symbol after the dot
        self.finished: dict[tuple[str, int], list[Production]] = {}  # by symbol and origin

    def add(self, item: Item, split: int) -> None:
        if (known := self.splits.get(item)) is None:
            self.splits[item] = [split]
            self.queue.append(item)
        elif len(known) == 1:  # two ways are enough to show an ambiguity
            known.append(split)

    def advance(self, item: Item, split: int) -> None:
        self.add(Item(item.production, item.dot + 1, item.origin), split)


@lru_cache(maxsize=8)
def _follow(rules: Rules) -> dict[str, set[str]]:
    return Sets(rules).follow


class Chart:
    """A column for each position, filled by Earley's three moves: predict, scan and complete."""

    def __init__(self, rules: Rules, tokens: Sequence[str]) -> None:
        self.rules = rules.useful  # so that a prefix which survives can be completed
        self.tokens = (*tokens, rules.end) if rules.reads_end_marker else tuple(tokens)
        self.columns = [Column()]
        self._work = 0
        self._predict(self.rules.start, 0)
        for position, token in enumerate(self.tokens):
            self._close(position, token)
            if not self._scan(position, token):
                break
        self._close(self.read, None)  # in full, to learn all that could have come next

    def _predict(self, symbol: str, position: int) -> None:
        """`symbol` is wanted here, so any of its productions may begin here."""
        for production in self.rules.by_head.get(symbol, ()):
            if Item(production, 0, position) not in self.columns[position].splits:
                self.columns[position].add(Item(production, 0, position), position)

    def _scan(self, position: int, token: str) -> bool:
        """Start the next column with the items that were waiting for `token`, if any were."""
        scanned = self.columns[position].waiting.get(token)
        if not scanned or token in self.rules.by_head:
            return False
        self.columns.append(Column())
        for item in scanned:
            self.columns[-1].advance(item, position)
        return True

    def _close(self, position: int, token: str | None) -> None:
        """Predict and complete. A phrase that `token` cannot follow is left in the queue.

        Otherwise each token of a right-recursive list would finish every list that ends there.
        """
        column, follow, put_off = self.columns[position], _follow(self.rules), []
        for item in column.queue:  # it grows as we go
            production, dot, origin = item
            if dot < len(production.body):
                symbol = production.body[dot]
                if symbol not in column.waiting:
                    self._predict(symbol, position)
                column.waiting[symbol].append(item)
                if (symbol, position) in column.finished:  # it has already derived ε here
                    column.advance(item, position)
            elif token is not None and token not in follow[production.head]:
                put_off.append(item)
            else:
                self._complete(production, origin, column)
        self._spend(len(column.queue))
        column.queue = put_off

    def _complete(self, production: Production, origin: int, column: Column) -> None:
        """Its head has been found, so move the dot of each item that was waiting for that."""
        if (production.head, origin) in column.finished:  # they have moved already
            column.finished[production.head, origin].append(production)
            return
        column.finished[production.head, origin] = [production]
        parents = self.columns[origin].waiting.get(production.head, ())
        for parent in parents:
            column.advance(parent, origin)
        self._work += len(parents)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > limits.EARLEY_WORK:
            message = f"parsing this takes more than the limit of {limits.EARLEY_WORK:,} steps"
            raise CompileError(Diagnostic(message, self.rules.span, help="try a shorter sentence"))

    @property
    def read(self) -> int:
        """How many tokens could be read: past those, the input is the start of no sentence."""
        return len(self.columns) - 1

    @property
    def is_accepted(self) -> bool:
        return self.read == len(self.tokens) and (self.rules.start, 0) in self.columns[-1].finished

    @property
    def expected(self) -> list[str]:
        """What could have come after the tokens that were read."""
        last, end = self.columns[-1], self.rules.end
        may_end = end in last.waiting or (self.rules.start, 0) in last.finished
        return [t for t in self.rules.terminals if t in last.waiting] + [end] * may_end

    def trees(self) -> list[Tree]:
        """No tree, the only one, or two of several."""
        if not self.is_accepted:
            return []
        first, second = (list(self._leftmost(turn_off)) for turn_off in (False, True))
        derivations = [first] if first == second else [first, second]
        return [from_leftmost(self.rules, derivation) for derivation in derivations]

    def _leftmost(self, turn_off: bool) -> Iterator[Production]:
        """Take the first way everywhere; or, with `turn_off`, the second way at the first fork."""

        def way(choices: int) -> int:
            nonlocal turn_off
            if turn_off and choices > 1:
                turn_off = False
                return 1
            return 0

        pending = [(self.rules.start, 0, len(self.tokens))]
        while pending:
            symbol, origin, end = pending.pop()
            productions = self.columns[end].finished[symbol, origin]
            yield (production := productions[way(len(productions))])
            self._spend(1 + len(production.body))
            for dot in range(len(production.body), 0, -1):
                splits = self.columns[end].splits[Item(production, dot, origin)]
                begin = splits[way(len(splits))]
                if production.body[dot - 1] in self.rules.by_head:
                    pending.append((production.body[dot - 1], begin, end))
                end = begin
