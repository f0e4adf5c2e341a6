"""Constant propagation: where a variable can hold only one value, use the value."""

from glasscc.ir.code import Const
from glasscc.ir.operands import substituted, used_by
from glasscc.optimize.analyses import constants as analysis
from glasscc.optimize.dataflow import solve
from glasscc.optimize.editor import Editor
from glasscc.optimize.reasons import KnownConstants


def propagate_constants(editor: Editor) -> None:
    graph, aliases, live = editor.facts.graph, editor.facts.aliases, editor.facts.live
    # Whatever is read before it is assigned counts as an input: we assume nothing about it.
    problem = analysis.constants(aliases, live.at_start[graph.entry], live.at_end)
    arriving = solve(graph, problem).at_start
    for block in graph.order:
        values = dict(arriving[block])
        for step in block.instructions:
            known = {v: c for v in used_by(step) if isinstance(c := values.get(v), Const)}
            if known:
                reason = KnownConstants(tuple(known.items()))
                editor.change({step: [substituted(step, known)]}, reason)
            analysis.step(step, values, aliases)
