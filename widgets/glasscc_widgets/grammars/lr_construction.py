"""Closure and goto building the LR(0) or the LR(1) automaton, step by step."""

from collections import defaultdict
from collections.abc import Iterator

from glasscc.grammars.items import Closed, Item, State, Went, lr0_states
from glasscc.grammars.lr import LRTable
from glasscc.grammars.rules import EMPTY
from glasscc_widgets.automata.wording import counted, listed, verb
from glasscc_widgets.grammars.lr_cards import AutomatonLayout
from glasscc_widgets.grammars.lr_wording import Wording, code, codes, joined
from glasscc_widgets.scene import Panel, Scene, Step


def scene(words: Wording) -> Scene:
    """`words` is of the "lr0" or the "lr1" table."""
    title = f"{words.title} automaton: {counted(len(words.states), 'state')}"
    caption = "What closure adds is shaded. A short arrow names the state that it leads to."
    return Scene(
        title,
        [[Panel("", AutomatonLayout(words).figure())]],
        list(_steps(words)),
        text=f"{title}\n{words.listing(words.states)}",
        caption=caption + " Lookaheads follow the comma." * words.has_lookaheads,
        notes=words.notes,
    )


def _steps(words: Wording) -> Iterator[Step]:
    # Closure adds the same items to an LR(1) state as to its core, and in the same order.
    core_events: list[object] = []
    lr0_states(words.rules, core_events.append)
    closings = defaultdict(list)
    for event in core_events:
        if isinstance(event, Closed):
            closings[event.state].append(event)
    events: list[object] = []
    LRTable(words.table.written, words.method, events.append)

    def closure(state: State) -> Iterator[Step]:
        return (_closed(words, state, closed) for closed in closings[state.core])

    yield _started(words)
    yield from closure(words.states[0])
    for event in events:
        if isinstance(event, Went):
            yield _went(words, event)
            if event.is_new:
                yield from closure(words.states[event.target])
    count = counted(len(words.states), "state")
    yield Step(
        f"Every symbol that follows a dot now has its arrow, so the automaton is complete: {count}."
    )


def _started(words: Wording) -> Step:
    goal, start = words.rules.goal, Item(words.rules.goal, 0)
    is_ours = goal not in words.rules.productions
    opening = f"Add the rule {code(goal)}: to finish it is to accept. " * is_ours
    ending = f", and only {code(words.rules.end)} can come after it" * words.has_lookaheads
    keys = [words.state_key(0), words.item_key(0, start)]
    return Step(
        f"{opening}I0 starts from {code(words.item(0, start))}. The dot says that none of the "
        f"body has been seen{ending}.",
        show=keys,
        lit=keys[1:],
    )


def _closed(words: Wording, state: State, closed: Closed) -> Step:
    head, number = closed.cause.production.body[closed.cause.dot], state.number
    cause, label = code(closed.cause), words.label(number)
    joins = verb(closed.added, "its production joins", "its productions join")
    sentence = f"Closure of {label}: {cause} has {code(head)} after the dot, so {joins}."
    causes = [closed.cause]
    if not closed.added:
        sentence = f"Closure of {label}: {code(head)} follows the dot, but it has no production."
    elif words.has_lookaheads:
        causes = [item for item in state.items if item.next_symbol == head]
        sources = list(_sources(words, state, causes))
        sentence += f" Lookaheads are what can follow that {code(head)}: {listed(sources)}."
    added = [words.item_key(number, item) for item in closed.added]
    return Step(
        sentence,
        show=[*added, f"{words.state_key(number)} closure"],
        lit=added,
        near=[words.item_key(number, item) for item in causes],
    )


def _sources(words: Wording, state: State, causes: list[Item]) -> Iterator[str]:
    """For each A → α • B β, a: the lookaheads that it is the first to give to B, and how."""
    table, given = words.table, set[str]()
    for cause in causes:
        rest = cause.production.body[cause.dot + 1 :]
        first = table.sets.first_of(rest)
        if fresh := [t for t in table.columns if t in first and t not in given]:
            where = f" in {code(cause)}" * (len(causes) > 1)
            yield f"{code(joined(fresh))} from FIRST({code(' '.join(rest))}){where}"
        given |= first
        own = table.lookaheads(state, state.items.index(cause)) if EMPTY in first else []
        if fresh := [terminal for terminal in own if terminal not in given]:
            why = f"{code(' '.join(rest))} can vanish" if rest else "nothing comes after it"
            yield f"{code(joined(fresh))} inherited from {code(cause)}, where {why}"
        given.update(own)


def _went(words: Wording, went: Went) -> Step:
    source, target = words.states[went.source], words.states[went.target]
    moved = [item for item in source.items if item.next_symbol == went.symbol]
    kernel = target.items[: target.kernel_size]
    label = words.label(went.target)
    sentence = (
        f"goto({words.label(went.source)}, {code(went.symbol)}): moving the dot over "
        f"{code(went.symbol)} gives {codes(words.item(went.target, item) for item in kernel)}. "
    )
    twin = next(state.number for state in words.states if state.core == target.core)
    if not went.is_new:
        sentence += f"That is the kernel of {label}, so no state is added."
    elif twin != went.target:
        sentence += (
            f"{words.label(twin)} has these items with other lookaheads, so this is a new state, "
            f"{label}."
        )
    else:
        sentence += f"No state has that kernel yet, so it starts {label}."
    edge = words.goto_key(went.source, went.symbol)
    items = [words.item_key(went.target, item) for item in kernel]
    return Step(
        sentence,
        show=[edge, words.state_key(went.target), *items] if went.is_new else [edge],
        lit=[edge, *items],
        near=[words.item_key(went.source, item) for item in moved],
    )
