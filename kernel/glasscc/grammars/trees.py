"""Parse trees, and the derivations they stand for. A long list is a deep tree: no recursion."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from glasscc.grammars.rules import EMPTY, Production, Rules


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    symbol: str
    production: Production | None = None  # None at a terminal
    children: tuple[Tree, ...] = ()

    def nodes(self) -> Iterator[Tree]:
        """Parents first, from left to right."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)

    @property
    def leaves(self) -> tuple[str, ...]:
        return tuple(node.symbol for node in self.nodes() if node.production is None)

    def derivation(self, rightmost: bool = False) -> Iterator[tuple[tuple[Tree, ...], int | None]]:
        """Each sentential form, with the place of the node that is expanded next."""
        form: tuple[Tree, ...] = (self,)
        while places := [place for place, node in enumerate(form) if node.production]:
            yield form, (place := places[-1 if rightmost else 0])
            form = (*form[:place], *form[place].children, *form[place + 1 :])
        yield form, None

    def __repr__(self) -> str:
        """In brackets: `E[E[id] + T[id]]`."""
        text, pending = [], list[Tree | str]([self])
        while pending:
            part = pending.pop()
            if isinstance(part, str) or part.production is None:
                text.append(part if isinstance(part, str) else part.symbol)
            else:
                inside = [item for child in part.children for item in (" ", child)][1:] or [EMPTY]
                pending += reversed([part.symbol, "[", *inside, "]"])
        return "".join(text)


def from_leftmost(rules: Rules, derivation: Iterable[Production]) -> Tree:
    """The tree of a complete leftmost derivation. Read backwards, subtrees precede parents."""
    finished: list[Tree] = []
    for production in reversed(list(derivation)):
        children = [finished.pop() if s in rules.by_head else Tree(s) for s in production.body]
        finished.append(Tree(production.head, production, tuple(children)))
    return finished.pop()
