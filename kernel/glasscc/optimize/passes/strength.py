"""Strength reduction: where a loop computes `&a + 4*i`, keep that in a variable, and add 4 to it.

Each value is first written as a polynomial in the loop's induction variables and invariants. Those
that differ only by a constant, such as the addresses of `a[i]` and `a[i + 1]`, share one variable,
the family's *follower*.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from glasscc.arithmetic import Scalar, wrap
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operands import read_by, used_by, written_by
from glasscc.optimize import polynomials
from glasscc.optimize.editor import Editor
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.induction import WORDS, Increment, induction_variables
from glasscc.optimize.loops import Loop
from glasscc.optimize.polynomials import Polynomial
from glasscc.optimize.reasons import Induction

MOST_FOLLOWERS = 8  # in one loop. Each needs a register throughout it.
MOST_FACTORS = 10  # in all the terms of a polynomial
MOST_FORMS = 64  # remembered at once

Counters = Mapping[Var, list[Increment]]
Forms = dict[Operand, Polynomial]


@dataclass(frozen=True)
class Derived:
    """An instruction whose value is linear in one induction variable."""

    instruction: ir.Binary | ir.Offset
    block: Block
    counter: Var
    form: Polynomial


def reduce_strength(editor: Editor) -> None:
    loops = editor.facts.loops
    for loop in loops.all:
        found = induction_variables(loops, loop)
        if not (counters := {v: s for v, s in found.items() if v.scalar is not Scalar.POINTER}):
            continue
        families = _families(loop, list(_derived(editor, loop, counters)))
        worthwhile = (f for f in families if _pays(editor, f, counters[f[0].counter]))
        for family in islice(worthwhile, MOST_FOLLOWERS):
            _follow(editor, loop, family, counters[family[0].counter])


def _families(loop: Loop, derived: list[Derived]) -> list[list[Derived]]:
    """Group the values that the rest of the loop uses, by all but their constant terms."""
    steps = {each.instruction for each in derived}
    wanted = {v for step in loop.instructions if step not in steps for v in used_by(step)}
    families: dict[Hashable, list[Derived]] = {}
    for each in derived:
        if (dest := each.instruction.dest) in wanted:
            varying = frozenset((term, n) for term, n in each.form.items() if term)
            families.setdefault((varying, dest.scalar), []).append(each)
    return list(families.values())


def _derived(editor: Editor, loop: Loop, counters: Counters) -> Iterator[Derived]:
    """Work forwards through one trip. Where paths join, keep the forms that they agree on."""
    loops, at_end = editor.facts.loops, dict[Block, Forms]()
    for block in (block for block in loop.blocks if loops.innermost[block] is loop):
        first, *others = [at_end.get(source, {}) for source in block.predecessors]
        forms = {v: form for v, form in first.items() if all(o.get(v) == form for o in others)}
        for step in block.instructions:
            if (dest := written_by(step)) is None:
                continue
            form = None if dest in counters else _form(step, forms, loop, counters)
            forms.pop(dest, None)
            if dest in counters:
                forms = {v: f for v, f in forms.items() if not any(dest in term for term in f)}
            elif form is not None:
                forms[dest] = form
                if len(forms) > MOST_FORMS:
                    del forms[next(iter(forms))]
                counter = _counter_of(dest, form, counters)
                if counter and isinstance(step, ir.Binary | ir.Offset):
                    yield Derived(step, block, counter, form)
        at_end[block] = forms


def _form(step: ir.Instruction, forms: Forms, loop: Loop, counters: Counters) -> Polynomial | None:
    """The polynomial that `step` computes, if those of its operands are known."""
    for operand in (*read_by(step), written_by(step)):
        if operand is None or operand.scalar not in WORDS:
            return None
    parts = []
    for operand in read_by(step):
        is_atom = operand in counters or not loop.assignments[operand]
        if not (is_atom or operand in forms):
            return None
        parts.append(polynomials.of(operand) if is_atom else forms[operand])
    match step:
        case ir.Copy():
            form = parts[0]
        case ir.Convert(dest, source) if Scalar.POINTER not in (dest.scalar, source.scalar):
            form = parts[0]
        case ir.Offset() | ir.Binary(op="+"):
            form = polynomials.add(parts[0], parts[1])
        case ir.Binary(op="-"):
            form = polynomials.add(parts[0], parts[1], -1)
        case ir.Binary(op="*"):
            form = polynomials.multiply(parts[0], parts[1])
        case ir.Binary(op="<<", right=Const(int(distance))):
            form = polynomials.multiply(parts[0], {(): 1 << distance % 32})
        case _:
            return None
    return form if sum(map(len, form)) <= MOST_FACTORS else None


def _counter_of(dest: Var, form: Polynomial, counters: Counters) -> Var | None:
    """The one induction variable that `form` is linear in, if a follower would save any work."""
    found = [[f for f in term if isinstance(f, Var) and f in counters] for term in form]
    if any(len(factors) > 1 for factors in found) or len({f[0] for f in found if f}) != 1:
        return None
    counter = next(factors[0] for factors in found if factors)
    match polynomials.pointer_terms(form):
        case []:
            is_scaled = polynomials.slope(form, counter) not in ({(): 1}, {(): -1})
            return counter if is_scaled and dest.scalar is Scalar.I32 else None
        case [(base,)] if form[base,] == 1 and dest.scalar is not Scalar.U32:
            return counter if dest.scalar is Scalar.POINTER or isinstance(base, Address) else None
    return None


def _pays(editor: Editor, family: list[Derived], increments: list[Increment]) -> bool:
    """The follower is updated with its counter, so it should be used about as often."""
    dominates = editor.facts.loops.dominators.dominates
    if len(increments) > MOST_FOLLOWERS:
        return False
    return len(family) > len(increments) or all(
        any(dominates(each.block, step.block) for each in family) for step in increments
    )


def _follow(editor: Editor, loop: Loop, family: list[Derived], increments: list[Increment]) -> None:
    """Set the follower before the loop, step it with its counter, and read the family from it."""
    first, top = family[0], editor.preheader(loop)
    follower = editor.temporary(scalar_of(first.instruction.dest))
    start = polynomials.Code(editor.temporary, first.instruction.span)
    start.assign(follower, first.form)
    edits: dict[ir.Instruction, list[ir.Instruction]] = {}
    slope = polynomials.slope(first.form, first.counter)
    for increment in increments:
        old = increment.instruction
        amount = start.number(polynomials.multiply(slope, increment.step))
        edits[old] = [old, polynomials.plus(follower, follower, amount, old.span)]
    for each in family:
        old, gap = each.instruction, Const(wrap(each.form.get((), 0) - first.form.get((), 0)))
        edits[old] = [polynomials.plus(each.instruction.dest, follower, gap, old.span)]
    edits[top] = [*start.instructions, top]
    editor.change(edits, Induction(first.instruction.dest, first.counter, follower, amount))
