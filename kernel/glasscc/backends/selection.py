"""Fit optimised code to a target: use its addressing mode, and hoist loops' constants."""

from collections.abc import Mapping
from dataclasses import replace

from glasscc.backends.allocation import Allocation
from glasscc.backends.target import Target
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operands import changed, substituted, used_by, written_by
from glasscc.optimize.analyses.copies import Equalities, Equality, copies
from glasscc.optimize.dataflow import solve
from glasscc.optimize.editor import Editor, Facts
from glasscc.optimize.loops import Loop

ACCESSES = (ir.Load, ir.Store)
NEAR = range(-0x800, 0x7FC)  # displacements that every target's loads and stores have room for


def fitted(function: ir.Function, target: Target) -> tuple[Facts, dict[Var, Operand]]:
    """The code to allocate registers for, and the temporaries in it that only hold a constant."""
    editor = Editor(Facts(_with_displacements(function)))
    constants = _hoist_constants(editor, target)
    editor.refresh()
    return editor.facts, constants


def _displaced(instruction: ir.Instruction) -> Equality | None:
    match instruction:
        case ir.Offset(dest, Var() | Address() as base, Const(int(distance))) if distance in NEAR:
            return dest, base, distance
    return None


def _with_displacements(function: ir.Function) -> ir.Function:
    """`t := p + #8` and `x := *t` become `x := p[#8]`."""
    editor = Editor(facts := Facts(function))
    analysis = copies(facts.aliases, live_out=facts.live.at_end, recognise=_displaced)
    folded: set[Var | None] = set()
    for block, holding in solve(facts.graph, analysis).at_start.items():
        point = Equalities(facts.aliases, holding, _displaced)
        for step in block.instructions:
            if isinstance(step, ir.Load | ir.Store) and step.address in point.of:
                pointer, base, distance = point.of[step.address]
                editor.apply({step: [changed(step, address=base, index=Const(distance))]})
                folded.add(pointer)
            point.step(step)
    function = editor.finished()
    unused = folded.difference(*map(used_by, function.body), function.live_out)
    kept = (i for i in function.body if not (_displaced(i) and written_by(i) in unused))
    return replace(function, body=tuple(kept))


def _hoist_constants(editor: Editor, target: Target) -> dict[Var, Operand]:
    loops = editor.facts.loops
    holders: dict[tuple[Loop, Operand], Var] = {}
    for block, loop in loops.innermost.items():
        # Two levels out is enough to make its cost vanish, and leaves the rest their registers.
        loop = loop.outer or loop
        for instruction in block.instructions:
            wanted = list(target.needs_register(instruction))
            for operand in wanted:
                if (loop, operand) not in holders:
                    holder = holders[loop, operand] = editor.temporary(scalar_of(operand))
                    top = editor.preheader(loop)
                    editor.apply({top: [ir.Copy(holder, operand, span=top.span), top]})
            if wanted:
                held: dict[Operand, Operand] = {x: holders[loop, x] for x in wanted}
                now = editor.current(instruction)
                editor.apply({now: [_substituted(now, held)]})
    return {holder: operand for (_, operand), holder in holders.items()}


def _substituted(instruction: ir.Instruction, values: Mapping[Operand, Operand]) -> ir.Instruction:
    """A displacement stays a constant, even if the same number is now in a register."""
    new = substituted(instruction, values)
    return changed(new, index=instruction.index) if isinstance(instruction, ACCESSES) else new


def without_spilled(
    facts: Facts, allocation: Allocation, constants: Mapping[Var, Operand]
) -> tuple[ir.Function, Allocation]:
    """A constant that got no register is made afresh at each use, rather than kept in memory."""
    again: dict[Operand, Operand] = {v: constants[v] for v in allocation.spilled if v in constants}
    body, live = [], dict(allocation.live_before)
    for old in facts.function.body:
        if written_by(old) not in again:
            body.append(_substituted(old, again) if again.keys() & used_by(old) else old)
            live[body[-1]] = live[old]
    spilled = [variable for variable in allocation.spilled if variable not in again]
    function = replace(facts.function, body=tuple(body))
    return function, replace(allocation, spilled=spilled, live_before=live, constants=constants)
