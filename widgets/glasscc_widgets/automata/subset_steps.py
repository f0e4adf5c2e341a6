"""The subset construction: each move and ε-closure lit in the NFA, as the DFA grows."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from glasscc.automata.machines import DFA, NFA
from glasscc.automata.subsets import Moved, Started, determinise
from glasscc.tracing import Recorder
from glasscc_widgets.automata.diagram import edge_key, edge_label, label_key, relabelled, state_key
from glasscc_widgets.automata.panels import (
    IN_DFA,
    IN_NFA,
    MARKS,
    MOST_EVENTS,
    Subject,
    as_text,
    dfa_table,
    diagram_panel,
    edges_taken,
    entry,
    marked,
    nfa_panel,
    state_keys,
)
from glasscc_widgets.automata.wording import (
    LONG_SET,
    counted,
    name,
    named,
    quoted,
    quoted_set,
    state_set,
    verb,
)
from glasscc_widgets.figure import Figure, shortened
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table

TITLE = "Subset construction"


def scene(subject: Subject) -> Scene:
    """Raises TooLong."""
    nfa, recorder = subject.nfa(), Recorder(MOST_EVENTS)
    dfa, notes = determinise(nfa, recorder), list[str]()
    has_free_moves = any(edge.label is None for edge in nfa.edges)
    steps: list[Step] = []
    for event in recorder.events:
        match event:
            case Started():
                steps.append(_start(nfa, dfa, has_free_moves))
            case Moved():
                steps += _move(nfa, dfa, event, has_free_moves)
    steps.append(_end(dfa))

    above = nfa_panel(subject, notes)
    below = [Panel("Table", _table(nfa, dfa))]
    for panel in diagram_panel("DFA", dfa, IN_DFA, notes):
        assert isinstance(panel.content, Figure)
        below.append(replace(panel, content=relabelled(panel.content, _growing_labels(dfa))))
    table = as_text(dfa_table(dfa, [], "DFA", nfa))
    return Scene(
        TITLE,
        [shelf for shelf in (above, below) if shelf],
        steps,
        text=f"DFA: {counted(len(dfa.states), 'state')}\n{table}",
        caption=f"A DFA state is a set of states that the NFA could be in. {MARKS}",
        notes=notes,
    )


def _table(nfa: NFA, dfa: DFA) -> Table:
    rows = [
        Row(
            [
                marked(dfa, state, state_key(IN_DFA, state)),
                Piece(state_set(nfa, dfa.members[state]), state_key(IN_DFA, state)),
                *(entry(dfa, target, _cell(state, symbol)) for symbol, target in enumerate(row)),
            ],
            f"r{state}",
        )
        for state, row in enumerate(dfa.table)
    ]
    return Table(["State", "NFA states", *map(str, dfa.symbols)], rows)


def _cell(state: int, symbol: int) -> str:
    return f"c{state}.{symbol}"


def _growing_labels(dfa: DFA) -> dict[str, list[str]]:
    """An edge for `a,b` must say only `a` until `b` has had its turn."""
    symbols, labels = defaultdict(list), defaultdict(list)
    for state, row in enumerate(dfa.table):
        for symbol, target in zip(dfa.symbols, row, strict=True):
            if target is not None:
                key = edge_key(IN_DFA, state, target)
                symbols[key].append(symbol)
                labels[key].append(shortened(edge_label(symbols[key]), 24))
    return labels


def _start(nfa: NFA, dfa: DFA, has_free_moves: bool) -> Step:
    closure, key = dfa.members[0], state_key(IN_DFA, 0)
    if has_free_moves:
        where = f"Before reading anything, the NFA can be in {_closure(nfa, [nfa.start], closure)}."
    else:
        where = f"With no ε-edges, the NFA can begin only in {quoted_set(nfa, closure)}."
    sentence = f"{where} That set is the DFA's start state, {named(dfa, 0)}.{_verdict(nfa, dfa, 0)}"
    lit = [key, *state_keys(IN_NFA, closure), *edges_taken(nfa, closure, None)]
    return Step(sentence, show=["r0", key], lit=lit)


def _move(nfa: NFA, dfa: DFA, event: Moved, has_free_moves: bool) -> Iterator[Step]:
    state, target, symbol = event.state, event.target, dfa.symbols[event.symbol]
    subset, cell, row = dfa.members[state], _cell(state, event.symbol), state_key(IN_DFA, state)
    move = _equation(nfa, f"move({name(dfa, state)}, {shortened(str(symbol))})", event.move)
    origin = [row, *state_keys(IN_NFA, subset - event.move)]
    if target is None:
        why = f"no state in {quoted_set(nfa, subset)} has an edge for {quoted(symbol)}"
        yield Step(f"{move}: {why}, so the DFA has no move here.", [cell], lit=[cell], near=origin)
        return

    movers = [member for member in subset if nfa.move([member], symbol.example)]
    sentence = (
        f"{move}: of {quoted_set(nfa, subset)}, {named(nfa, *movers)} "
        f"{verb(movers, 'has an edge', 'have edges')} for {quoted(symbol)}."
    )
    lit = [*edges_taken(nfa, subset, symbol.example), *state_keys(IN_NFA, event.move)]
    if has_free_moves:
        yield Step(sentence, lit=lit, near=origin)
        sentence = f"Now follow the ε-edges: {_closure(nfa, event.move, event.closure)}."
        lit = [*edges_taken(nfa, event.closure, None), *state_keys(IN_NFA, event.closure)]
        origin = [row]

    edge, earlier = edge_key(IN_DFA, state, target), dfa.table[state][: event.symbol].count(target)
    filled = [cell, edge, label_key(edge, earlier)]
    reached = state_key(IN_DFA, target)
    goes = f"{named(dfa, state)} goes to {named(dfa, target)} on {quoted(symbol)}"
    if event.is_new:
        sentence += f" This set is new: call it {named(dfa, target)}. So {goes}."
        sentence += _verdict(nfa, dfa, target)
    else:
        sentence += f" We have met this set as {named(dfa, target)}, so {goes}."
    yield Step(
        sentence,
        show=filled + [f"r{target}", reached] * event.is_new,
        hide=[label_key(edge, earlier - 1)] * bool(earlier),
        lit=[*lit, *filled, reached],
        near=[key for key in origin if key != reached],
    )


def _closure(nfa: NFA, states: Collection[int], closure: Collection[int]) -> str:
    return _equation(nfa, f"ε-closure({state_set(nfa, states, LONG_SET)})", closure)


def _equation(nfa: NFA, left: str, states: Collection[int]) -> str:
    return quoted(f"{left} = {state_set(nfa, states, LONG_SET)}", 320)


def _verdict(nfa: NFA, dfa: DFA, state: int) -> str:
    finals = [member for member in dfa.members[state] if member in nfa.accepting]
    return f" {named(dfa, state)} accepts, because it holds {named(nfa, *finals)}." * bool(finals)


def _end(dfa: DFA) -> Step:
    finals = dfa.accepting
    accept = (
        f"{named(dfa, *finals)} {verb(finals, 'accepts', 'accept')}" if finals else "none accepts"
    )
    return Step(
        "Every row is filled in and no new set is waiting, so the DFA is finished. "
        f"It has {counted(len(dfa.states), 'state')}, and {accept}."
    )
