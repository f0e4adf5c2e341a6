"""The records of an attribute grammar and of its evaluation. The pictures read these.

A `Definition` speaks of productions, and a `Graph` of one parse tree. In both, the head of a
production is at place 0, and the symbols of its body are at places 1, 2, and so on.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from glasscc.attributes.formulas import Statement
from glasscc.attributes.interpreter import NOTHING
from glasscc.attributes.values import Value, show
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.rules import Production, Rules
from glasscc.grammars.trees import Tree
from glasscc.source import Span

Kind = Literal["synthesised", "inherited", "token", "local", "effect"]


class Slot(NamedTuple):
    """An attribute of the symbol at `place`. A name that is local to a production has no place."""

    place: int | None
    name: str


@dataclass(frozen=True, eq=False)
class Equation:
    """One statement of an action."""

    statement: Statement
    text: str  # as written, on one line: `E.val = E1.val + T.val`
    target: Slot | None  # None for an effect, such as `print(E.val)`
    reads: Mapping[str, Slot]  # by their spelling: `E1.val`, or a local's name
    position: int  # how many symbols of the body stand before its action

    @property
    def span(self) -> Span:
        return self.statement.span


@dataclass(frozen=True, eq=False)
class SemanticRule:
    production: Production
    occurrences: tuple[str, ...]  # by place, as written: ("E", "E1", "+", "T")
    equations: tuple[Equation, ...]  # in written order

    def __str__(self) -> str:
        return f"{self.occurrences[0]} → {' '.join(self.occurrences[1:]) or 'ε'}"


@dataclass(frozen=True, eq=False)
class Definition:
    rules: Rules  # the plain grammar
    semantics: Mapping[Production, SemanticRule]  # in written order
    synthesised: Mapping[str, tuple[str, ...]]  # for every nonterminal, in order of appearance
    inherited: Mapping[str, tuple[str, ...]]  # likewise, and for a terminal that is given any


@dataclass(frozen=True)
class Classification:
    name: Literal["S-attributed", "L-attributed", "neither"]
    reason: str  # a sentence, with the user's text in `backquotes`
    rule: SemanticRule | None = None
    equation: Equation | None = None  # the one that keeps the grammar out of the class before


@dataclass(frozen=True)
class Token:
    symbol: str  # the terminal: `num`
    text: str  # what it matched: `42`
    span: Span


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """A node of the parse tree."""

    number: int  # parents first, from left to right, from 0
    symbol: str
    rule: SemanticRule | None = None  # None at a terminal
    children: tuple[Node, ...] = ()  # none where the body is ε
    token: Token | None = None  # only at a terminal

    def nodes(self) -> Iterator[Node]:
        """In the order of their numbers."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)

    def at(self, place: int) -> Node:
        return self.children[place - 1] if place else self


@dataclass(frozen=True, eq=False, repr=False)
class Instance:
    """A node of the dependency graph: an attribute of one tree node, a local name, or an effect."""

    number: int  # its index in `Graph.instances`
    node: Node  # whose attribute it is; for a local or an effect, the head of its production
    name: str  # `val`; for an effect, the function called, such as `print`
    kind: Kind
    equation: Equation | None = None  # None for a token's attribute, which the input gives
    owner: Node | None = None  # the node whose production has that equation

    def __str__(self) -> str:
        return self.name if self.kind in ("local", "effect") else f"{self.node.symbol}.{self.name}"

    def __repr__(self) -> str:
        return f"<{self} #{self.number}>"


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """The dependency graph of one input. A token has only the attributes that are read."""

    definition: Definition
    tokens: tuple[Token, ...]
    tree: Node
    instances: tuple[Instance, ...]  # as a walk meets them, depth first and from left to right
    inputs: Mapping[Instance, Mapping[str, Instance]]  # what each reads, by spelling
    by_node: Mapping[Node, tuple[Instance, ...]]  # for every node of the tree

    def needs(self, instance: Instance) -> tuple[Instance, ...]:
        return tuple(dict.fromkeys(self.inputs[instance].values()))

    @property
    def edges(self) -> list[tuple[Instance, Instance]]:
        """Each runs from what is read to what reads it."""
        return [(need, instance) for instance in self.instances for need in self.needs(instance)]


class CycleError(CompileError):
    """Attributes that need each other. Each of `cycle` is read by the next, in a ring."""

    def __init__(self, diagnostic: Diagnostic, graph: Graph, cycle: tuple[Instance, ...]) -> None:
        super().__init__(diagnostic)
        self.graph = graph
        self.cycle = cycle


class AmbiguityError(CompileError):
    """An input with more than one parse tree. `trees` are two of them."""

    def __init__(self, diagnostic: Diagnostic, trees: tuple[Tree, Tree]) -> None:
        super().__init__(diagnostic)
        self.trees = trees


@dataclass(frozen=True)
class CodeLine:
    number: int  # from 100
    text: str


@dataclass(frozen=True, eq=False)
class Step:
    """The event that one node of the graph was evaluated."""

    instance: Instance
    value: Value  # for an effect, the call as it ran
    substituted: str  # the equation with its values put in: `T.val = 3 * 5`
    printed: str = ""  # what this step printed
    added: tuple[CodeLine, ...] = ()  # by `gen`
    patched: tuple[CodeLine, ...] = ()  # by `backpatch`, as they read afterwards


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    graph: Graph
    steps: tuple[Step, ...]  # in the order that they ran
    values: Mapping[Instance, Value]
    code: tuple[CodeLine, ...] = ()
    printed: str = ""

    @property
    def tree(self) -> Node:
        return self.graph.tree

    @property
    def root(self) -> dict[str, Value]:
        return self.attributes_of(self.tree)

    @property
    def effects(self) -> list[str]:
        """Each call that stood alone, with its arguments' values, in the order that they ran."""
        calls = (step.value for step in self.steps if step.instance.kind == "effect")
        return [show(call) for call in calls if call is not NOTHING]

    def attributes_of(self, node: Node) -> dict[str, Value]:
        known = [i for i in self.graph.by_node[node] if i in self.values]
        return {i.name: self.values[i] for i in known if i.kind not in ("local", "effect")}

    def __repr__(self) -> str:
        return f"Evaluation(root={self.root})"
