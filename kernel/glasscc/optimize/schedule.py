"""Which passes run, and in what order."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from glasscc.arithmetic import Scalar
from glasscc.collector import seldom_collecting
from glasscc.ir import code as ir
from glasscc.optimize.editor import Editor, Facts
from glasscc.optimize.passes import (
    constants,
    copies,
    counters,
    dead_code,
    folding,
    global_cse,
    hoisting,
    inlining,
    inversion,
    jumps,
    loads,
    local_cse,
    strength,
    unreachable,
)
from glasscc.tracing import Emit, ignore

PASSES: dict[str, Callable[[Editor], None]] = {
    "fold": folding.fold,
    "local-cse": local_cse.share_in_blocks,
    "global-cse": global_cse.share_across_blocks,
    "constants": constants.propagate_constants,
    "copies": copies.propagate_copies,
    "dead-code": dead_code.remove_dead_code,
    "unreachable": unreachable.remove_unreachable,
    "jumps": jumps.thread_jumps,
    "invert": inversion.invert_loops,
    "hoist": hoisting.hoist_invariants,
    "strength": strength.reduce_strength,
    "counters": counters.eliminate_counters,
}
NAMES = ("inline", *PASSES, "peephole")  # the first needs other functions; the last, a back end

# One pass makes work for another, so several come round again.
O1 = (
    *("inline", "copies", "local-cse", "copies", "constants", "fold", "jumps", "unreachable"),
    *("dead-code", "invert", "hoist", "global-cse", "copies", "global-cse", "copies"),
    *("global-cse", "copies", "dead-code", "strength", "copies", "dead-code", "counters"),
    *("constants", "fold", "local-cse", "copies", "dead-code", "unreachable", "jumps"),
    *("unreachable", "peephole"),
)


@dataclass(frozen=True)
class Options:
    passes: Sequence[str] = O1
    registers: int | None = None

    def __post_init__(self) -> None:
        if unknown := [name for name in self.passes if name not in NAMES]:
            raise ValueError(f"there is no pass {unknown[0]!r}; choose from {', '.join(NAMES)}")
        if self.registers is not None and self.registers < 1:
            raise ValueError("there must be at least one register")


@dataclass(frozen=True)
class PassBegan:
    name: str
    function: ir.Function  # as the pass finds it; `Changed` events follow


@seldom_collecting()
def optimise(module: ir.Module, options: Options, emit: Emit = ignore) -> ir.Module:
    [(_, last)] = deque(stages(module, options, emit), maxlen=1)
    return last


def stages(
    module: ir.Module, options: Options, emit: Emit = ignore
) -> Iterator[tuple[str, ir.Module]]:
    """The module after each pass. The first, `loads`, always runs: all the others rely on it."""
    tuning = ir.Tuning(options.registers, peephole=False)
    known = [Facts(replace(function, tuning=tuning)) for function in module.functions]
    for name in ("loads", *options.passes):
        if name == "peephole":
            tuning = replace(tuning, peephole=True)
            known = [Facts(replace(facts.function, tuning=tuning)) for facts in known]
        # A follower counts on wrapping round as its index does, which a wider pointer would not.
        elif name != "strength" or module.layout.pointer_size == Scalar.I32.size:
            known = _run(name, known, emit)
        yield name, replace(module, functions=tuple(facts.function for facts in known))


def _run(name: str, known: list[Facts], emit: Emit) -> list[Facts]:
    functions = {facts.function.name: facts.function for facts in known}
    after = []
    for facts in known:
        emit(PassBegan(name, facts.function))
        editor = Editor(facts, emit)
        if name not in facts.fruitless:
            _apply(name, editor, functions)
            editor.refresh()
        if editor.facts is facts and name != "inline":
            facts.fruitless.add(name)
        after.append(editor.facts)
        functions[facts.function.name] = after[-1].function
    return after


def _apply(name: str, editor: Editor, functions: Mapping[str, ir.Function]) -> None:
    if name == "loads":
        loads.spell_out_memory(editor)
    elif name == "inline":
        inlining.inline_calls(editor, functions)
    else:
        PASSES[name](editor)
