"""The picture `dag`: each basic block's DAG, built a statement at a time (Dragon book, 8.5)."""

from collections.abc import Iterator, Sequence

from glasscc.ir import code as ir
from glasscc.ir.notation import is_exit
from glasscc.ir.operands import written_by
from glasscc.optimize.flow_graph import FlowGraph
from glasscc.optimize.memory import Aliases
from glasscc.optimize.subject import Subject
from glasscc_widgets.figure import Figure
from glasscc_widgets.graphviz_worker import LayoutError
from glasscc_widgets.optimiser.dag_figure import Growth, overlaid
from glasscc_widgets.optimiser.passes_history import function_listing
from glasscc_widgets.optimiser.passes_wording import counted, listed
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table
from glasscc_widgets.tables import text_table

MOST_BLOCKS, MOST_STATEMENTS = 30, 300
TITLE = "The DAG of a block"
CAPTION = "Each value has one node, with the names that hold it. `b₀` is what `b` held on entry."


def dag_picture(subject: Subject, at: int | None = None) -> Picture:
    rows: list[Row] = []
    steps: list[Step] = []
    figures: list[Figure] = []
    texts: list[str] = []
    notes: list[str] = []
    showing: set[str] = set()
    telling = (0, 0)  # the most nodes, and the step that completes them
    for name, function, instructions, aliases in _blocks(subject.module):
        if (
            len(figures) + len(notes) == MOST_BLOCKS
            or len(rows) + len(instructions) > MOST_STATEMENTS
        ):
            notes.append(
                f"The picture stops before {name}: it is limited to {MOST_BLOCKS} blocks and "
                f"{MOST_STATEMENTS} statements."
            )
            break
        try:
            growth = Growth(instructions, aliases, subject.notation, name)
            figures.append(growth.figure())
        except LayoutError as error:
            notes.append(f"{name} is left out: {error}.")
            continue
        lines = {line.subject: line for line in function_listing(function, subject.notation)}
        for place, instruction in enumerate(instructions):
            line, key = lines[instruction], f"row {len(rows)}"
            if not place:
                rows.append(Row([Piece(name, colour="purple")]))
            rows.append(Row([[Piece(f"{line.number:>4}", colour="quiet"), line.text]], key))
            now, node = growth.keys_after(instruction), growth.moments[instruction].node
            assert node is not None
            steps.append(
                Step(
                    f"{name} starts with an empty DAG. " * (not place) + _told(growth, instruction),
                    show=now - showing,
                    hide=showing - now,
                    lit=[key, growth.node_key(node)],
                    near=[growth.node_key(child) for child in node.children],
                )
            )
            showing = now
        telling = max(telling, (len(growth.dag.nodes), len(steps)))
        texts.append(_as_text(name, growth, instructions[-1]))
    if not figures:
        return picture(None, "", title=TITLE, notes=notes or ["No block computes anything."])
    panels = [Panel("Statements", Table([], rows)), Panel("DAG", overlaid(figures))]
    return play(Scene(TITLE, [panels], steps, "\n\n".join(texts), CAPTION, notes, telling[1]), at)


def _blocks(
    module: ir.Module,
) -> Iterator[tuple[str, ir.Function, Sequence[ir.Instruction], Aliases]]:
    for function in module.functions:
        aliases = Aliases(function)
        for block in FlowGraph(function).blocks:
            work = [
                i
                for i in block.instructions
                if not (isinstance(i, ir.Label | ir.Jump) or is_exit(i))
            ]
            owner = f" of {function.name}" * (len(module.functions) > 1)
            if work:
                yield f"B{block.number + 1}{owner}", function, work, aliases


def _told(growth: Growth, instruction: ir.Instruction) -> str:
    moment, dest = growth.moments[instruction], written_by(instruction)
    node, code = moment.node, f"`{growth.notation.text(instruction)}`"
    assert node is not None
    label = f"`{growth.labels[node.number]}`"
    if isinstance(instruction, ir.Copy):
        told = f"{code} is only a copy, and computes nothing."
    elif not moment.is_new and isinstance(instruction, ir.Load):
        told = f"{code} reads a place whose value is known, since nothing can have changed it."
    elif not moment.is_new:
        told = f"{code} finds a {label} node with the same children: a common subexpression."
    elif isinstance(instruction, ir.Load):
        told = f"{code} needs a new node, as no node is sure to hold what is in that place now."
    elif isinstance(instruction, ir.Binary | ir.Unary | ir.Offset | ir.Convert):
        told = f"{code} needs a new node, as no {label} node yet does this to these values."
    else:
        told = f"{code} is there for its effect, so it always gets a node of its own."
    if dest:
        home = "that node" if not isinstance(instruction, ir.Copy) else "the node of its source"
        told += f" The name `{dest.name}` {'moves' if moment.vacated else 'is attached'} to {home}."
    if moment.killed:
        loads = (f"`{growth.notation.text(n.instruction)}`" for n in moment.killed if n.instruction)
        which = listed(loads) if len(moment.killed) <= 3 else counted(len(moment.killed), "load")
        told += (
            f" It may change what {which} read, which is now killed: no later load may reuse it."
        )
    return told


def _as_text(name: str, growth: Growth, last: ir.Instruction) -> str:
    rows = [
        ["" if node.leaf else growth.name(node), growth.formula(node), tag]
        for node, tag in zip(growth.dag.nodes, growth.moments[last].tags, strict=True)
        if tag or not node.leaf
    ]
    return f"{name}\n{text_table(rows)}"
