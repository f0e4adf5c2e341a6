"""An LR parse of an attribute grammar's input, with a node of its tree in each stack entry."""

from collections.abc import Iterator
from dataclasses import dataclass

from glasscc.attributes.model import Classification, Definition, Graph, Node
from glasscc.grammars.lr import NAMES, LRTable
from glasscc.grammars.shift_reduce import Reduced, Shifted
from glasscc_widgets.automata.wording import counted, quoted


class NoValueStack(Exception):
    """Says why an LR parser cannot evaluate these attributes as it goes."""


@dataclass(frozen=True)
class Move:
    node: Node  # what it pushes: a token, or the parent of the handle
    state: int | None  # None where an augmented grammar's start is reduced by accepting


def table_for(definition: Definition, classification: Classification) -> LRTable:
    """The simplest table on which the parser could evaluate the attributes."""
    if classification.name != "S-attributed":
        raise NoValueStack(
            "the grammar is not S-attributed. An LR parser builds a node after its children, so "
            f"it can pass them nothing. {classification.reason}"
        )
    for rule in definition.semantics.values():
        for equation in rule.equations:
            if equation.position < len(rule.production.body):
                raise NoValueStack(
                    f"{quoted(equation.text)} stands inside the body of {quoted(rule)}, and an LR "
                    "parser acts only when it reduces. Put a marker such as `M` in its place, and "
                    "move the action to `M → ε`."
                )
    # Precedence is meant for yacc's table: in SLR's it might settle a conflict that is not there.
    for method in ("lalr", "lr1") if definition.rules.precedence else ("slr", "lalr", "lr1"):
        if not (table := LRTable(definition.rules, method)).conflicts:
            return table
    raise NoValueStack(
        f"even the {NAMES['lr1']} table has {counted(len(table.conflicts), 'conflict')}. "
        "`%%grammar --show conflicts`, with these productions, explains why."
    )


def moves_of(table: LRTable, graph: Graph) -> list[Move]:
    """An LR parser meets the nodes of a tree children first, from left to right."""
    events: list[object] = []
    table.parse([t.symbol for t in graph.tokens if t.symbol != table.rules.end], events.append)
    pushes = iter(event for event in events if isinstance(event, Shifted | Reduced))
    moves = []
    for node in _children_first(graph.tree):
        production = node.rule.production if node.rule else None
        if production is table.rules.goal or node.symbol == table.rules.end:
            moves.append(Move(node, None))
            continue
        push = next(pushes, None)
        if push is None or production is not (
            push.production if isinstance(push, Reduced) else None
        ):
            raise NoValueStack("the declared precedence keeps the parser from building this tree.")
        moves.append(Move(node, push.state))
    return moves


def _children_first(tree: Node) -> Iterator[Node]:
    backwards, pending = [], [tree]
    while pending:
        backwards.append(node := pending.pop())
        pending += node.children
    return reversed(backwards)
