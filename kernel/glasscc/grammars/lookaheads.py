"""LR(1) and LALR(1): the LR(0) states again, with the terminals that may follow each item.

Aho, Lam, Sethi and Ullman, *Compilers*, section 4.7. Closure does the same thing to lookaheads in
every state with the same items, so that is worked out once, as a `Flow`. A set of terminals is an
integer with a bit for each.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from glasscc.grammars.items import Item, State, Went, check_size
from glasscc.grammars.rules import EMPTY, Rules
from glasscc.grammars.sets import Sets
from glasscc.tracing import Emit, ignore

Lookaheads = tuple[int, ...]


@dataclass(frozen=True)
class Flow:
    """Where the lookaheads in one LR(0) state come from, and where they go."""

    # For each item: the terminals it has in any case, and the kernel items that pass on theirs.
    recipes: list[tuple[int, tuple[int, ...]]]
    # For each symbol: the items that become the kernel of the next state, in that kernel's order.
    carried: dict[str, list[int]]

    def closure(self, kernel: Lookaheads) -> Lookaheads:
        closed = []
        for terminals, donors in self.recipes:
            for donor in donors:
                terminals |= kernel[donor]
            closed.append(terminals)
        return tuple(closed)


def flows_of(cores: Sequence[State], sets: Sets, columns: Sequence[str]) -> list[Flow]:
    bit = {terminal: 1 << index for index, terminal in enumerate(columns)}

    @cache
    def beyond(item: Item) -> tuple[int, bool]:
        """For A → α • B β: FIRST(β), and whether β can vanish."""
        first = sets.first_of(item.production.body, item.dot + 1)
        return sum(bit[terminal] for terminal in first - {EMPTY}), EMPTY in first

    def flow(state: State) -> Flow:
        # A kernel item's lookahead is unknown, so it is traced as an extra, imaginary terminal.
        imaginary = [1 << (len(columns) + index) for index in range(state.kernel_size)]
        after: dict[str, int] = defaultdict(int)  # what may follow each nonterminal here
        heirs: dict[str, set[str]] = defaultdict(set)
        for index, item in enumerate(state.items):
            if (symbol := item.next_symbol) in sets.rules.by_head and symbol is not None:
                first, vanishes = beyond(item)
                after[symbol] |= first
                if vanishes and index < state.kernel_size:
                    after[symbol] |= imaginary[index]
                elif vanishes:
                    heirs[item.production.head].add(symbol)
        _hand_down(after, heirs)
        recipe = {
            head: (bits % imaginary[0], tuple(i for i, mark in enumerate(imaginary) if bits & mark))
            for head, bits in after.items()
        }
        recipes: list[tuple[int, tuple[int, ...]]] = [(0, (i,)) for i in range(state.kernel_size)]
        recipes += [recipe[item.production.head] for item in state.items[state.kernel_size :]]
        place: dict[tuple[object, int], int] = {item: i for i, item in enumerate(state.items)}
        carried = {
            symbol: [place[p, dot - 1] for p, dot in cores[to].items[: cores[to].kernel_size]]
            for symbol, to in state.goto.items()
        }
        return Flow(recipes, carried)

    return [flow(state) for state in cores]


def _hand_down(after: dict[str, int], heirs: dict[str, set[str]]) -> None:
    """With A → • B, whatever may follow A may follow B."""
    pending = list(reversed(heirs))
    while pending:
        for heir in heirs.get(head := pending.pop(), ()):
            if after[head] & ~after[heir]:
                after[heir] |= after[head]
                pending.append(heir)


def lr1_states(
    rules: Rules, cores: Sequence[State], flows: Sequence[Flow], end_bit: int, emit: Emit = ignore
) -> list[State]:
    """Two states with the same items stay apart if their lookaheads differ."""

    def new_state(core: int, kernel: Lookaheads) -> State:
        items, size = cores[core].items, cores[core].kernel_size
        return State(len(states), items, size, {}, core, flows[core].closure(kernel))

    states: list[State] = []
    states.append(new_state(0, (end_bit,)))
    numbers: dict[tuple[int, Lookaheads], int] = {}
    size = 0
    for state in states:
        for symbol, core in cores[state.core].goto.items():
            kernel = tuple([state.lookaheads[i] for i in flows[state.core].carried[symbol]])
            target = state.goto[symbol] = numbers.setdefault((core, kernel), len(states))
            if emit is not ignore:
                emit(Went(state.number, symbol, target, target == len(states)))
            if target == len(states):
                states.append(new_state(core, kernel))
                size += len(states[-1].items)
        check_size(rules, "LR(1)", len(states), size)
    return states


def lalr_states(cores: Sequence[State], flows: Sequence[Flow], end_bit: int) -> list[State]:
    """The LR(1) states, merged as they are found: each time a state gains, it passes that on."""
    kernels = [[0] * state.kernel_size for state in cores]
    kernels[0][0] = end_bit
    closures: dict[int, Lookaheads] = {}
    pending = set(range(len(cores)))
    while pending:
        for number in sorted(pending):
            pending.remove(number)
            closed = closures[number] = flows[number].closure(tuple(kernels[number]))
            for symbol, target in cores[number].goto.items():
                kernel = kernels[target]
                for index, source in enumerate(flows[number].carried[symbol]):
                    if closed[source] & ~kernel[index]:
                        kernel[index] |= closed[source]
                        pending.add(target)
    return [replace(state, lookaheads=closures[state.number]) for state in cores]
