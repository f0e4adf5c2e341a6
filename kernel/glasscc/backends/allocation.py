"""Give out registers: at -O0 to temporaries alone, and at -O1 to any variable that fits one."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

from glasscc.backends.colouring import Graph, colour
from glasscc.backends.interference import interference
from glasscc.backends.target import Demands, RegisterClass, Target
from glasscc.ir import code as ir
from glasscc.ir.code import Var, scalar_of
from glasscc.ir.operands import used_by, variables_of, written_by
from glasscc.optimize.analyses.liveness import Live, backwards
from glasscc.optimize.editor import Facts


@dataclass(frozen=True)
class Allocation:
    registers: Mapping[Var, str]  # a variable that is missing lives in the frame
    spilled: Sequence[Var]  # those for which no register was left
    # At -O0:
    occupied: Mapping[ir.Instruction, frozenset[str]] = field(default_factory=dict)  # as it begins
    saved: Mapping[ir.Call, Sequence[Var]] = field(default_factory=dict)  # wanted after the call
    # At -O1:
    live_before: Mapping[ir.Instruction, Live] = field(default_factory=dict)
    live_at_entry: Live = frozenset()
    constants: Mapping[Var, ir.Operand] = field(default_factory=dict)  # kept for a loop's use


def allocate_temporaries(function: ir.Function, target: Target) -> Allocation:
    """In one scan (Poletto and Sarkar, "Linear scan register allocation", 1999).

    A temporary is taken to live from its first mention to its last. That is safe as long as none
    carries a value round a loop, which is true until the optimiser has run.
    """
    mentions = [
        [variable for variable in variables_of(instruction) if variable.role == "temporary"]
        for instruction in function.body
    ]
    last_mention = {temp: index for index, temps in enumerate(mentions) for temp in temps}
    demands = [target.demands(instruction) for instruction in function.body]
    banned = _banned(mentions, demands)

    registers: dict[Var, str] = {}
    spilled: dict[Var, None] = {}
    occupied, saved = {}, {}
    holders: dict[str, Var] = {}
    for index, instruction in enumerate(function.body):
        occupied[instruction] = frozenset(holders)
        # An operand's register is free for the result, if this is the operand's last use.
        holders = {r: temp for r, temp in holders.items() if last_mention[temp] > index}
        if isinstance(instruction, ir.Call):
            saved[instruction] = [t for t in holders.values() if t != written_by(instruction)]
        for temp in mentions[index]:
            if temp in registers or temp in spilled:
                continue
            candidates = target.registers_for(scalar_of(temp)).temporaries
            if choices := [r for r in candidates if r not in holders and r not in banned[temp]]:
                registers[temp] = free = _best(choices, temp, demands[index], registers)
                if last_mention[temp] > index:
                    holders[free] = temp
            else:
                spilled[temp] = None
    return Allocation(registers, list(spilled), occupied, saved)


def _banned(
    mentions: Sequence[Sequence[Var]], demands: Sequence[Demands]
) -> Mapping[ir.Operand, set[str]]:
    """The registers that each temporary must stay out of."""
    banned: dict[ir.Operand, set[str]] = defaultdict(set)
    first_mention: dict[Var, int] = {}
    last_clobbered: dict[str, int] = {}
    for index, (temps, demand) in enumerate(zip(mentions, demands, strict=True)):
        for temp in temps:
            born = first_mention.setdefault(temp, index)
            banned[temp].update(r for r, when in last_clobbered.items() if when > born)
        for operand, registers in demand.bans:
            banned[operand].update(registers)
        last_clobbered |= dict.fromkeys(demand.clobbers, index)
    return banned


def _best(choices: Sequence[str], temp: Var, demands: Demands, homes: Mapping[Var, str]) -> str:
    """The first, unless another would save a move."""
    left, right = (
        homes.get(operand) if isinstance(operand, Var) else None
        for operand in (demands.overwrites, demands.reads_late)
    )
    return min(choices, key=lambda r: ((temp, r) not in demands.wishes, r != left, r == right))


@dataclass(frozen=True)
class Problem:
    """What there is to colour, for one class of registers."""

    nodes: Mapping[Var, str]
    graph: Graph
    registers: Sequence[str]


def problem(
    facts: Facts, target: Target, kind: RegisterClass, cheap: Container[Var] = ()
) -> Problem:
    """To spill one of `cheap` costs less, as it never has to be stored."""
    function = facts.function
    registers = kind.colours(function.tuning.registers if function.tuning else None)
    mentioned = dict.fromkeys(v for step in function.body for v in variables_of(step))
    nodes = {  # a variable may be called `t0`, and so may a register
        variable: variable.name + "'" * (variable.name in registers)
        for variable in mentioned
        if target.registers_for(scalar_of(variable)) is kind
    }
    if not (nodes and registers):
        return Problem(nodes, Graph(), registers)
    graph = interference(facts, target, nodes, registers)
    for variable, node in nodes.items():
        graph.costs[node] /= 2 if variable in cheap else 1
    return Problem(nodes, graph, registers)


def allocate_variables(facts: Facts, target: Target, cheap: Container[Var] = ()) -> Allocation:
    """By colouring. The optimiser has turned all that must be in memory into loads and stores."""
    registers: dict[Var, str] = {}
    spilled = []
    for kind in (target.integers, target.floats):
        task = problem(facts, target, kind, cheap)
        colours = colour(task.graph, task.registers)
        registers |= {v: colours[node] for v, node in task.nodes.items() if node in colours}
        spilled += [variable for variable in task.nodes if variable not in registers]
    live_before = {
        instruction: frozenset(live - {written_by(instruction)}).union(used_by(instruction))
        for block in facts.graph.blocks
        for instruction, live in backwards(block, facts.live.at_end[block])
    }
    at_entry = facts.live.at_start[facts.graph.entry]
    return Allocation(registers, spilled, live_before=live_before, live_at_entry=at_entry)
