"""Read an interference graph as an exercise gives it: `a -- b` interferes, `a .. b` is a move."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from glasscc import limits
from glasscc.backends.colouring import Graph, Move
from glasscc.diagnostics import CompileError, Diagnostic, Note, Report, nearest
from glasscc.source import Source, Span

TOKEN = re.compile(
    r"""(?P<comment>(?://|\#).*) | (?P<end>[\n;；]) | (?P<space>[^\S\n]+|[\u200b\ufeff])
      | (?P<name>[$%]?\w+(?:\.\w+)*['′]*) | (?P<comma>[,，、])
      | (?P<edge>[-‐‑‒–—―−－─]+(?![->])) | (?P<move>\.{2,}|[…⋯‥]+) | (?P<other>-+>|.)""",
    re.VERBOSE,
)
COST = re.compile(r"[0-9]{1,12}(\.[0-9]{1,12})?")
USAGE = "write `a -- b` if they interfere, `a .. b` for a move, or `cost a 10`"


class Token(NamedTuple):
    kind: str
    span: Span


def read_graph(source: str | Source, precoloured: Sequence[str] = ()) -> Graph:
    """Nodes and moves keep the order of the text. A precoloured node need not be mentioned."""
    source = Source.read(source)
    if len(source.text) > limits.SOURCE_SIZE:
        raise _mistake("this graph is longer than the limit of 1 MB", Span(source, 0, 1))
    reader, report = _Reader(), Report()
    statements = list(_statements(source))
    # A cost may come before its node's edges.
    for tokens in sorted(statements, key=_is_cost):
        try:
            if _is_cost(tokens):
                reader.read_cost(tokens, precoloured, is_sure=not report.count)
            else:
                reader.read_chain(tokens)
        except CompileError as error:
            report.add(error.diagnostics[0])
        if report.count >= 20 or reader.is_full:
            break
    if not statements:
        report.error("this graph has no nodes", Span(source, 0, 0), help=USAGE)
    report.raise_if_failed()
    for register in precoloured:
        reader.graph.add_node(register)
    return reader.graph


def registers_for(graph: Graph, count: int, precoloured: Sequence[str] = ()) -> list[str]:
    """The precoloured nodes, and then `r1`, `r2`, …, passing over the names that nodes have."""
    registers, number = list(dict.fromkeys(precoloured)), 1
    while len(registers) < count:
        if (name := f"r{number}") not in graph.neighbours and name not in registers:
            registers.append(name)
        number += 1
    return registers


def _statements(source: Source) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    for found in TOKEN.finditer(source.text + "\n"):
        if found.lastgroup == "end" and tokens:
            yield tokens
            tokens = []
        elif found.lastgroup not in ("end", "space", "comment"):
            tokens.append(Token(found.lastgroup or "", Span(source, *found.span())))


def _is_cost(tokens: Sequence[Token]) -> bool:
    """A node may be called `cost`, too."""
    return len(tokens) > 1 and tokens[0].span.text.lower() == "cost" and tokens[1].kind == "name"


def _mistake(message: str, span: Span, *notes: Note, help: str = "") -> CompileError:
    return CompileError(Diagnostic(message, span, notes=notes, help=help))


class _Reader:
    def __init__(self) -> None:
        self.graph = Graph()
        self.moves: set[Move] = set()
        self.costed: dict[str, Span] = {}
        self.links = 0

    @property
    def is_full(self) -> bool:
        return self.links > limits.TYPED_EDGES or len(self.graph.neighbours) > limits.TYPED_NODES

    def read_chain(self, tokens: Sequence[Token]) -> None:
        """`a -- b, c .. d`: each name in a list is joined to each name in the next."""
        lists, links = _split(tokens)
        for span in (span for names in lists for span in names):
            if len(span.text) > limits.NODE_NAME:
                raise _mistake(f"a name may have at most {limits.NODE_NAME} characters", span)
            self.graph.add_node(span.text)
            if self.is_full:
                raise _mistake(f"a graph may have at most {limits.TYPED_NODES:,} nodes", span)
        for left, link, right in zip(lists, links, lists[1:], strict=False):
            self.links += len(left) * len(right)
            if self.is_full:
                raise _mistake(f"a graph may have at most {limits.TYPED_EDGES:,} edges", link.span)
            for one, other in product(left, right):
                self.join(one, link, other)

    def join(self, first: Span, link: Token, second: Span) -> None:
        one, other = first.text, second.text
        if one == other:
            verb = "interfere with" if link.kind == "edge" else "be moved to"
            raise _mistake(f"`{one}` cannot {verb} itself", first.to(second))
        if link.kind == "edge":
            self.graph.add_edge(one, other)
        elif (one, other) not in self.moves:
            self.moves |= {(one, other), (other, one)}
            self.graph.moves.append((one, other))

    def read_cost(self, tokens: Sequence[Token], precoloured: Sequence[str], is_sure: bool) -> None:
        """After another mistake, we cannot be sure that a node is missing."""
        spans = [token.span for token in tokens if token.span.text not in ("=", ":")]
        if len(spans) != 3 or not COST.fullmatch(spans[2].text):
            message = "`cost` needs a node and a number that is not negative, as in `cost a 10`"
            raise _mistake(message, spans[0].to(spans[-1]))
        span, node = spans[1], spans[1].text
        if node in precoloured:
            raise _mistake(f"`{node}` is a register, so it cannot be spilled at any cost", span)
        if node not in self.graph.neighbours and is_sure:
            guess = nearest(node, self.graph.neighbours)
            help = f"did you mean `{guess}`?" if guess else "a node may stand on a line of its own"
            raise _mistake(f"`{node}` has a cost, but is not in the graph", span, help=help)
        if node in self.costed:
            raise _mistake(f"`{node}` has two costs", span, Note(self.costed[node], "the first"))
        self.costed[node] = span
        self.graph.costs[node] = float(spans[2].text)


def _split(tokens: Sequence[Token]) -> tuple[list[list[Span]], list[Token]]:
    """Its lists of names, and the links between them."""
    lists: list[list[Span]] = [[]]
    links = []
    for index, token in enumerate(tokens):
        wants_name, text = index % 2 == 0, token.span.text
        if token.kind == "other" or wants_name != (token.kind == "name"):
            wanted = "a node's name" if wants_name else "`--`, `..` or a comma"
            raise _mistake(f"expected {wanted}, but found `{text}`", token.span, help=USAGE)
        if wants_name:
            lists[-1].append(token.span)
        elif token.kind != "comma":
            links.append(token)
            lists.append([])
    if not lists[-1]:
        raise _mistake(f"`{tokens[-1].span.text}` needs a node after it", tokens[-1].span)
    if len(links) > 1 and any(len(names) > 1 for names in lists[1:-1]):
        # `a -- b, c -- d` could be two edges, or four.
        middle = next(names for names in lists[1:-1] if len(names) > 1)
        raise _mistake(
            "a list in the middle of a chain can be read in two ways",
            middle[0].to(middle[-1]),
            help="put `;` between separate edges, as in `a -- b; c -- d`",
        )
    return lists, links
