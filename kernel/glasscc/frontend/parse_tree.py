"""The concrete parse tree: a node for each rule that was used, and a leaf for each token."""

from collections.abc import Container
from dataclasses import dataclass, field

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.frontend.lr import Derivation, bottom_up
from glasscc.frontend.tokens import LITERALS, Token
from glasscc.source import Span


@dataclass(frozen=True, eq=False)
class ParseTree:
    symbol: str
    children: "tuple[ParseTree, ...]" = field(repr=False)
    span: Span
    token: Token | None = None  # for a leaf
    value: str = ""  # what a dump shows of a leaf, where its language has a rule for that

    def dump(self) -> str:
        """One node a line, children indented under their parent, each rule with its line."""
        lines, size, waiting = [], 0, [(self, 0)]
        while waiting:
            tree, depth = waiting.pop()
            if tree.token is None:
                label = f"{tree.symbol} ({tree.span.line})"
            elif tree.value:
                label = f"{tree.symbol}: {tree.value}"
            elif tree.symbol in ("ID", "TYPE_NAME", "OP_ASSIGN", *LITERALS):
                label = f"{tree.symbol}: {tree.token.text}"
            else:
                label = tree.symbol
            lines.append((depth, label))
            size += 2 * depth + len(label) + 1
            if size > limits.TREE_DUMP_SIZE:
                limit = limits.TREE_DUMP_SIZE // limits.MEGABYTE
                message = f"the text of the tree passes the limit of {limit} MB here"
                raise CompileError(Diagnostic(message, tree.span))
            waiting += [(child, depth + 1) for child in reversed(tree.children)]
        return "".join(f"{'  ' * depth}{label}\n" for depth, label in lines)


def record(
    root: Derivation | Token, nowhere: Span, lists: Container[str], links: Container[str]
) -> ParseTree:
    """The tree of a derivation, made compact.

    A left-recursive rule in `lists` becomes one node with all its items as children, and a rule
    in `links` is left out wherever it has only one child.
    """
    # Nodes stay open (a symbol and a list) until their parent shows whether they grow further.
    built: list[ParseTree | tuple[str, list[ParseTree]]] = []

    def close(node: ParseTree | tuple[str, list[ParseTree]]) -> ParseTree:
        if isinstance(node, ParseTree):
            return node
        symbol, children = node
        if len(children) == 1 and symbol in links:
            return children[0]
        span = children[0].span.to(children[-1].span) if children else nowhere
        return ParseTree(symbol, tuple(children), span)

    for node in bottom_up(root):
        if isinstance(node, Token):
            built.append(ParseTree(node.kind, (), node.span, node))
            continue
        first = len(built) - len(node.children)
        parts, children = built[first:], list[ParseTree]()
        if node.kind in lists and isinstance(left := parts[0], tuple) and left[0] == node.kind:
            parts, children = parts[1:], left[1]
        children += map(close, parts)
        built[first:] = [(node.kind, children)]
    return close(built[0])
