"""The limit on nesting, checked without recursion so that every later pass may recurse."""

from collections.abc import Iterable

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.frontend import syntax
from glasscc.frontend.tokens import Token
from glasscc.source import Span

# These can only hold one another by way of a node that does count.
_NOT_A_LEVEL = (
    syntax.Unit, syntax.FunctionDefinition, syntax.Declaration, syntax.Declarator, syntax.TypeName,
    syntax.ExpressionStatement, syntax.Return,
)  # fmt: skip


def too_deep(span: Span) -> CompileError:
    message = f"this is nested deeper than the limit of {limits.NESTING:,} levels"
    help = "each link in a chain of operators or of `else if` is a level, so split long chains"
    return CompileError(Diagnostic(message, span, help=help))


def check_brackets(tokens: Iterable[Token]) -> None:
    """Refuse what is far too deep before any time goes into parsing it."""
    braces = others = 0
    for token in tokens:
        match token.text:
            case "(" | "[":
                others += 1
            case ")" | "]":
                others -= 1
            case ";":
                others = 0  # any that are still open are the parser's to report
            case "{":
                braces += 1
            case "}":
                braces -= 1
        if braces + others > 4 * limits.NESTING:
            raise too_deep(token.span)


def check_nesting(unit: syntax.Unit) -> None:
    waiting: list[tuple[syntax.Node, int]] = [(unit, 0)]
    while waiting:
        node, depth = waiting.pop()
        children = _children(node)
        if isinstance(node, syntax.FunctionDefinition):
            children[-1:] = node.body.items
        if children and not isinstance(node, _NOT_A_LEVEL):
            depth += 1
        if depth > limits.NESTING:
            raise too_deep(node.span)
        waiting += [(child, depth) for child in children]


def _children(node: syntax.Node) -> list[syntax.Node]:
    children = []
    for value in vars(node).values():
        if isinstance(value, syntax.Node):
            children.append(value)
        elif type(value) is tuple:
            children += [item for item in value if isinstance(item, syntax.Node)]
    return children
