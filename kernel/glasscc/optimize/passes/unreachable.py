"""Remove the blocks that no path from the entry reaches, and the labels that nothing jumps to."""

from glasscc.ir import code as ir
from glasscc.optimize.editor import Editor
from glasscc.optimize.reasons import Unreachable, UnusedLabel


def remove_unreachable(editor: Editor) -> None:
    graph = editor.facts.graph
    reached = set(graph.order)
    targets = {b.last.target for b in reached if isinstance(b.last, ir.Jump | ir.Branch)}
    for block in graph.blocks:
        if block not in reached:
            editor.change(dict.fromkeys(block.instructions, ()), Unreachable())
            continue
        for label in block.instructions:
            if isinstance(label, ir.Label) and label.name not in targets:
                editor.change({label: []}, UnusedLabel(label.name))
