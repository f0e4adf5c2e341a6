"""Copy propagation: after `x := y`, use `y` for `x`, in the hope that the copy becomes dead."""

from glasscc.ir import code as ir
from glasscc.ir.code import Var
from glasscc.ir.operands import changed, substituted, used_by, written_by
from glasscc.optimize.analyses.copies import Equalities, copies
from glasscc.optimize.analyses.liveness import backwards
from glasscc.optimize.dataflow import solve
from glasscc.optimize.editor import Editor
from glasscc.optimize.reasons import AvailableCopies, OnlyCopied


def propagate_copies(editor: Editor) -> None:
    _assign_directly(editor)
    editor.refresh()
    graph, aliases = editor.facts.graph, editor.facts.aliases
    arriving = solve(graph, copies(aliases, live_out=editor.facts.live.at_end)).at_start
    for block in graph.order:
        point = Equalities(aliases, arriving[block])
        for step in block.instructions:
            if sources := {v: point.of[v][1] for v in used_by(step) if v in point.of}:
                new = substituted(step, sources)
                editor.change({step: [new]}, AvailableCopies(tuple(sources.items())))
                step = new
            point.step(step)


def _assign_directly(editor: Editor) -> None:
    """`t := i + 1` and `i := t` become `i := i + 1`, if nothing else wants `t`."""
    for block in editor.facts.graph.order:
        found = []
        walk = backwards(block, editor.facts.live.at_end[block])
        for before, (copy, live) in zip(block.instructions[-2::-1], walk, strict=False):
            match copy:
                case ir.Copy(dest, Var() as middle) if middle == written_by(before):
                    is_plain = not isinstance(before, ir.Copy | ir.Allocate)
                    if is_plain and middle not in live and middle.scalar is dest.scalar:
                        found.append((before, copy, middle))
        for before, copy, middle in reversed(found):
            editor.unsettled.add(middle)
            direct = changed(before, dest=copy.dest)
            editor.change({before: [direct], copy: []}, OnlyCopied(middle, copy.dest))
