"""List a grammar's sentences, length by length.

Whether two grammars have the same language cannot be decided, but whether they agree up to some
length can. Bodies are cut into pairs, as for Chomsky's normal form, and a string of length n is
then two shorter ones joined.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import chain

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.rules import Rules

Node = str | int  # a symbol, or the number of a beginning of a body
NOTHING = 0  # the beginning that has no symbols
Strings = dict[str, None]  # a set that keeps its order


class TooManyStrings(CompileError):
    pass


class Enumeration:
    """A sentence is a `str`, in which `letter` gives each terminal one character.

    Each set is cut off at `most` strings. A part is asked only for strings that fit in a sentence
    of the length wanted, and different ones make different sentences. So the first length at
    which anything is cut off gives `most` sentences, and all shorter lengths are complete.
    """

    def __init__(self, rules: Rules, letter: Callable[[str], str], most: int, budget: int) -> None:
        self.rules, self.most, self.budget, self.work = rules.useful, most, budget, 0
        self._letters: dict[Node, str] = {t: letter(t) for t in self.rules.terminals}
        self._pairs: dict[Node, list[tuple[Node, Node]]] = defaultdict(list)
        beginnings: dict[tuple[Node, Node], int] = {}
        for production in self.rules.productions:
            body: list[Node] = [symbol for symbol in production.body if symbol != rules.end]
            *front, last = body or [NOTHING]
            left = NOTHING
            for symbol in front:
                pair = left, symbol
                left = beginnings.setdefault(pair, len(beginnings) + 1)
                self._pairs[left] = [pair]
            self._pairs[production.head].append((left, last))
        self._least = self._least_lengths()
        self._known: dict[tuple[Node, int], Strings] = {}

    def sentences(self, length: int) -> Strings:
        if not length:
            return {"": None} if self._least.get(self.rules.start) == 0 else {}
        return self._strings(self.rules.start, length)

    def _strings(self, node: Node, length: int) -> Strings:
        if (node, length) not in self._known:
            found: Strings = {}
            parts = (self._joined(same, length) for same in self._standing_for(node))
            for batch in chain.from_iterable(parts):
                self._spend(len(batch))
                found.update(dict.fromkeys(batch))
                if len(found) >= self.most:
                    break
            self._known[node, length] = found
        return self._known[node, length]

    def _standing_for(self, node: Node) -> list[Node]:
        """What can make the whole of a string of `node`, because all that is beside it vanishes."""
        found, seen = [node], {node}
        for whole in found:  # it grows as we go
            for left, right in self._pairs.get(whole, ()):
                for part, beside in ((left, right), (right, left)):
                    if self._least[beside] == 0 and part not in seen:
                        seen.add(part)
                        found.append(part)
        self._spend(len(found))
        return found

    def _joined(self, node: Node, length: int) -> Iterator[list[str]]:
        """The strings of `node` that are a terminal, or two parts of which neither is empty."""
        if length == 1 and node in self._letters:
            yield [self._letters[node]]
        for left, right in self._pairs.get(node, ()):
            self._spend(1)
            if NOTHING in (left, right):
                continue
            for cut in range(self._least[left] or 1, length - (self._least[right] or 1) + 1):
                self._spend(1)
                tails = self._strings(right, length - cut)
                fronts = self._strings(left, cut) if tails else {}
                if len(fronts) > len(tails):
                    yield from ([front + tail for front in fronts] for tail in tails)
                else:
                    yield from ([front + tail for tail in tails] for front in fronts)

    def _least_lengths(self) -> dict[Node, int]:
        """The length of each node's shortest string, settled shortest first."""
        uses = defaultdict(list)
        for whole, pairs in self._pairs.items():
            for left, right in pairs:
                uses[left].append((whole, right))
                uses[right].append((whole, left))
        nodes = list(dict.fromkeys([NOTHING, *self._letters, *self._pairs]))
        number = {node: index for index, node in enumerate(nodes)}
        queue = [(0, 0), *((1, number[terminal]) for terminal in self._letters)]
        least: dict[Node, int] = {}
        while queue:
            length, index = heappop(queue)
            if nodes[index] not in least:
                least[nodes[index]] = length
                for whole, beside in uses[nodes[index]]:
                    if beside in least:
                        heappush(queue, (length + least[beside], number[whole]))
        return least

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > self.budget:
            message = f"listing these sentences takes more than the limit of {self.budget:,} steps"
            raise TooManyStrings(Diagnostic(message, self.rules.span))
