"""The answer is the basic blocks of the `given` code and, if asked, the edges between them."""

from functools import lru_cache

from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.homework.optimiser.block_lists import TypedBlock, TypedEdge, read_blocks
from glasscc.homework.optimiser.given import LIVE_OUT, function_of
from glasscc.optimize.chart import Chart
from glasscc.source import Source

EDGES = "--edges"
LEADERS = "A block starts at the first statement, at a jump's target, and just after a jump."
WAYS_OUT = "Control goes to a jump's target and, unless it always jumps, to the next statement."


@lru_cache(maxsize=64)
def _chart(exercise: Exercise) -> Chart:
    if exercise.options.get(EDGES):
        refuse(f"`{EDGES}` takes no value", exercise.span)
    program, function = function_of(exercise)
    return Chart(function, program.notation)


def check(exercise: Exercise, answer: Source) -> list[Check]:
    chart = _chart(exercise)
    blocks, edges = read_blocks(answer, [statement.number for statement in chart.statements])
    if exercise.is_sealed:
        return []
    checks = [_block(chart, block) for block in blocks]
    checks += _missing("block", len(chart.nodes) - len(blocks), LEADERS)
    if EDGES in exercise.options:
        wanted = _edges(chart)
        checks += [_edge(edge, wanted) for edge in edges]
        checks += _missing("edge", len(wanted) - len(edges), WAYS_OUT)
    return checks


def _block(chart: Chart, block: TypedBlock) -> Check:
    first, last = (chart.statements[index].number for index in (block.first, block.last))
    title = f"The block ({first})" + f" to ({last})" * (first != last)
    bounds = {*chart.leaders, len(chart.statements)}
    if any(block.first < leader <= block.last for leader in bounds):
        mistake, fault = "block too long", "Control can enter or leave it in the middle."
    elif block.first not in bounds:
        mistake, fault = "starts at no leader", "Its first statement is not a leader."
    elif block.last + 1 not in bounds:
        mistake, fault = "block ends early", "It ends too soon: a block runs up to the next leader."
    else:
        return Check(title, True)
    return Check(title, False, f"{fault} {LEADERS}", mistake=mistake)


def _edges(chart: Chart) -> set[tuple[int, int]]:
    """Each as the index of the statement that it leaves, and of the one that it enters."""
    firsts = dict(zip((node.number for node in chart.nodes), chart.leaders, strict=True))
    return {
        (firsts[node.number] + len(node.statements) - 1, firsts[successor.number])
        for node in chart.nodes
        for successor in node.successors
        if successor is not chart.exit
    }


def _edge(edge: TypedEdge, wanted: set[tuple[int, int]]) -> Check:
    source, target = edge
    title = f"The edge from {source.name} to {target.name}"
    if (source.last, target.first) in wanted:
        return Check(title, True)
    return Check(title, False, f"The flow graph has no such edge. {WAYS_OUT}", mistake="wrong edge")


def _missing(thing: str, count: int, rule: str) -> list[Check]:
    detail = f"There are too few. {rule}"
    fault = Check(
        f"Every {thing} is there", False, detail, weight=count, mistake=f"missing {thing}"
    )
    return [fault] if count > 0 else []


def starter(exercise: Exercise) -> str:
    numbers = [statement.number for statement in _chart(exercise).statements]
    form = "B1: FIRST-LAST" + " -> SUCCESSORS" * (EDGES in exercise.options)
    return f"// The statements are {numbers[0]} to {numbers[-1]}. Write a block a line: {form}\n"


BLOCKS = Kind(
    "blocks",
    "The basic blocks of the `given` code.",
    "a block a line, as `B1: 1-4`; with `--edges`, as `B1: 1-4 -> B2, B3`",
    check,
    options=(EDGES, LIVE_OUT),
    starter=starter,
    needs_solution=False,
)
