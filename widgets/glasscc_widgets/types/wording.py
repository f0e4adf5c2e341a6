"""What we say about two types."""

from glasscc.models.types.declarations import Comparison
from glasscc.models.types.equivalence import Difference
from glasscc.models.types.graph import Kind, TypeGraph
from glasscc_widgets.figure import shortened

LONGEST_PATH = 60
PARTS: dict[Kind, str] = {"proc": "parameter", "variants": "variant"}  # otherwise, "field"


def abridged(path: str) -> str:
    half = LONGEST_PATH // 2
    return path if len(path) <= LONGEST_PATH else f"{path[:half]} … {path[-half:]}"


def title(graph: TypeGraph, number: int) -> str:
    return shortened(graph.title(number), 40)


def contrast(graph: TypeGraph, difference: Difference) -> str:
    """What each side has, at the place where they differ."""
    numbers = [graph.structure(n) for n in (difference.pair.left, difference.pair.right)]
    a, b = nodes = [graph.nodes[number] for number in numbers]
    noun = PARTS.get(a.kind, "field")
    match difference.aspect:
        case "kind" | "packing":
            return _against(graph, numbers)
        case "index":
            indices = [graph.structure(node.index) for node in nodes if node.index is not None]
            return f"index {_against(graph, indices)}"
        case "count":
            left, right = (len(node.parts) - (node.kind == "proc") for node in nodes)
            return f"{left:,} {noun}{'s' * (left != 1)} against {right:,}"
        case "label":
            place = difference.place
            if a.kind == "proc":
                return f"parameter {place + 1} is `var` in only one"
            x, y = shortened(a.parts[place].label), shortened(b.parts[place].label)
            return f"{noun} {place + 1} is `{x}` against `{y}`"


def _against(graph: TypeGraph, numbers: list[int]) -> str:
    def shown(number: int) -> str:
        node = graph.nodes[number]
        is_size = node.kind == "subrange" and node.text.isdigit()
        return f"0..{int(node.text) - 1}" if is_size else title(graph, number)

    return " against ".join(f"`{shown(number)}`" for number in numbers)


def reason(graph: TypeGraph, comparison: Comparison) -> str:
    """Why the strictest equivalence that holds does so, or else how the structures differ."""
    if comparison.difference:
        return contrast(graph, comparison.difference)
    left, right = comparison.left.type, comparison.right.type
    node = graph.nodes[graph.structure(left)]
    shown = title(graph, graph.structure(left))
    if comparison.name and graph.nodes[left].kind in ("name", "base"):
        return f"both are `{title(graph, left)}`"
    if comparison.name:
        return f"declared together, they share the `{shown}` of line {node.span.line}"
    if comparison.declaration:
        where = f"`{shown}`" if node.kind == "base" else f"the `{shown}` of line {node.span.line}"
        return f"two names, but both lead to {where}"
    first, second = sorted(graph.nodes[graph.structure(n)].span.line for n in (left, right))
    lines = f"line {first}" if first == second else f"lines {first} and {second}"
    return f"alike, but `{shown}` is written twice, on {lines}"


def verdict(graph: TypeGraph, comparison: Comparison) -> str:
    both = f"`{shortened(comparison.left.name)}` and `{shortened(comparison.right.name)}`"
    if comparison.difference:
        where = f"at `{abridged(comparison.path)}`" if comparison.path else "at the top"
        summary = f"are not equivalent in any sense. They first differ {where}"
    elif comparison.name:
        summary = "are equivalent by name, by declaration and by structure"
    elif comparison.declaration:
        summary = "are equivalent by declaration and by structure, not by name"
    else:
        summary = "are equivalent by structure, not by declaration or by name"
    return f"{both} {summary}: {reason(graph, comparison)}."
