"""Declarations that can be read, and yet describe no type."""

from glasscc.diagnostics import Note, Report
from glasscc.models.types.graph import Node, TypeGraph, back_edges
from glasscc.models.types.scope import ORDINAL_TYPES

MOST_CYCLES = 20
MOST_NOTES = 4


def check_cycles(graph: TypeGraph, report: Report) -> None:
    """A type may mention itself only behind a pointer or in a procedure's heading."""
    nodes = graph.nodes
    holds = {n: node.targets for n, node in nodes.items() if node.kind not in ("pointer", "proc")}
    reported = set()
    for path, head in back_edges(holds, (d.type for d in graph.declared if not d.is_variable)):
        if head in reported:
            continue
        reported.add(head)
        cycle = [nodes[number] for number in path[path.index(head) :]]
        first, *others = names = [node for node in cycle if node.kind == "name"]
        notes = [Note(other.span, f"by way of `{other.text}`") for other in others[:MOST_NOTES]]
        if len(names) == len(cycle):
            message = f"`{first.text}` is only another name for itself"
            fix = "a chain of names must end at a base type, or at a constructor such as `record`"
        else:
            message = f"`{first.text}` holds itself, so it would have no finite size"
            fix = f"hold a pointer to it: `^{first.text}`"
        report.error(message, first.span, "", *notes, help=fix)
        if len(reported) == MOST_CYCLES:
            return


def check_indices(graph: TypeGraph, report: Report) -> None:
    for node in graph.nodes.values():
        if node.index is not None and not is_ordinal(graph.nodes[graph.structure(node.index)]):
            message = f"`{graph.title(node.index)}` cannot be the index of an array"
            fix = "use a size, a subrange, an enumeration, or a type such as `char`"
            report.error(message, node.span, help=fix)


def is_ordinal(node: Node) -> bool:
    return node.kind in ("subrange", "enumeration") or node.values in ORDINAL_TYPES
