"""LALR(1) as LR(1) states merging: those that differ only in lookaheads become one."""

from collections.abc import Iterator, Sequence

from glasscc_widgets.automata.wording import counted, listed
from glasscc_widgets.figure import Figure, Part, Point, Text
from glasscc_widgets.grammars.lr_cards import PAGE, AutomatonLayout, StateCard, arrow, flowed
from glasscc_widgets.grammars.lr_wording import Wording, code, codes
from glasscc_widgets.scene import Panel, Scene, Step

PLUS, ARROW, BETWEEN_SUMS = 24, 44, 40


def scene(lalr: Wording, groups: Sequence[Sequence[int]]) -> Scene:
    """`groups` gives, for each LALR state, its LR(1) states."""
    lr1 = Wording(lalr.grammar, "lr1")
    merged = {s.number: groups[s.number] for s in lalr.order if len(groups[s.number]) > 1}
    title = f"LALR(1) automaton: {len(lr1.states)} LR(1) states become {len(lalr.states)}"
    sums = [Panel("LR(1) states with the same core", _sums(lr1, lalr, merged))] if merged else []
    lines = [
        f"{listed([lr1.label(member) for member in members])} become {lalr.label(number)}"
        for number, members in merged.items()
    ]
    return Scene(
        title,
        [sums, [Panel("The automaton after merging", AutomatonLayout(lalr).figure())]],
        list(_steps(lr1, lalr, merged)),
        text="\n".join([title, *lines, lalr.listing(lalr.order)]),
        caption="A state's core is its items without their lookaheads.",
        notes=[*lalr.notes, *lalr.naming_notes],
    )


def _sums(lr1: Wording, lalr: Wording, merged: dict[int, Sequence[int]]) -> Figure:
    """Each merger as a sum of cards: I3 + I6 → I36."""
    sums = [
        [
            *(StateCard(lr1, lr1.states[m], "LR(1)") for m in members),
            StateCard(lalr, lalr.states[number], "LALR"),
        ]
        for number, members in merged.items()
    ]
    for place in (slice(-1), slice(-1, None)):  # so that the signs line up
        alike = [card for cards in sums for card in cards[place]]
        widest = max(card.width for card in alike)
        for card in alike:
            card.width = widest
    sizes = [
        (sum(card.width for card in cards) + PLUS * (len(cards) - 2) + ARROW, cards[0].height)
        for cards in sums
    ]
    corners, width, height = flowed(sizes, PAGE, BETWEEN_SUMS)
    parts: list[Part] = []
    for (*members, result), (x, top) in zip(sums, corners, strict=True):
        y = top + result.height / 2
        for card in members:
            if card is not members[0]:
                parts.append(Part((Text(Point(x + PLUS / 2, y), "+", "quiet", 16),)))
                x += PLUS
            parts += card.parts(Point(x, top))
            x += card.width
        line = arrow([Point(x + 7, y), Point(x + ARROW - 7, y)])
        parts += [Part(line, lalr.state_key(result.state.number))]
        parts += result.parts(Point(x + ARROW, top))
    return Figure(width, height, tuple(parts))


def _steps(lr1: Wording, lalr: Wording, merged: dict[int, Sequence[int]]) -> Iterator[Step]:
    if not merged:
        yield Step("No two LR(1) states have the same core, so LALR(1) has nothing to merge.")
        return
    alone = [state.number for state in lalr.order if state.number not in merged]
    kept = [
        _renamed(lr1.label(s.number), lalr.label(s.core)) for s in lr1.states if s.core in alone
    ]
    yield Step(
        f"LR(1) has {len(lr1.states)} states but only {len(lalr.states)} different cores. A state "
        f"that shares its core with no other stays as it is: {listed(kept)}.",
        lit=[lalr.state_key(number) for number in alone],
    )
    present = set(alone)
    for number, members in merged.items():
        state, key = lalr.states[number], lalr.state_key(number)
        present.add(number)
        arrows = [
            lalr.goto_key(source, symbol)
            for source in present
            for symbol, target in lalr.states[source].goto.items()
            if number in (source, target) and target in present
        ]
        items = [lalr.item_key(number, item) for item in state.items]
        yield Step(
            f"{listed([lr1.label(member) for member in members])} differ only in lookaheads, so "
            f"they become LALR's {lalr.label(number)}, in which each item pools "
            f"them: {code(lalr.item(number, state.items[0]))}. "
            + _consequence(lr1, lalr, number, members),
            show=[key, f"{key} closure", *items, *arrows],
            lit=[key],
            near=[lr1.state_key(member) for member in members],
        )
    spoilt = [n for n, members in merged.items() if _made_by_merging(lr1, lalr, n, members)]
    outcome = f"a conflict in {listed([*map(lalr.label, spoilt)])}" if spoilt else "no conflict"
    yield Step(
        f"That leaves {counted(len(lalr.states), 'state')}, as many as LR(0) has. Arrows depend "
        f"only on cores, so those of merged states always agree. Merging made {outcome}.",
        lit=[lalr.state_key(number) for number in spoilt],
    )


def _renamed(old: str, new: str) -> str:
    return old if old == new else f"{old} (now {new})"


def _made_by_merging(lr1: Wording, lalr: Wording, number: int, members: Sequence[int]) -> list[str]:
    """The terminals on which the merged state has a conflict, though none of its members had."""
    old = {conflict.terminal for conflict in lr1.table.conflicts if conflict.state in members}
    return [c.terminal for c in lalr.table.conflicts if c.state == number and c.terminal not in old]


def _consequence(lr1: Wording, lalr: Wording, number: int, members: Sequence[int]) -> str:
    if terminals := _made_by_merging(lr1, lalr, number, members):
        choices = listed([*map(lalr.spelt_out, lalr.table.actions[number][terminals[0]])], "or")
        others = f" It makes one on {codes(terminals[1:])} too." if terminals[1:] else ""
        return f"That makes a conflict: on {code(terminals[0])} it could {choices}.{others}"
    if old := [c.terminal for c in lalr.table.conflicts if c.state == number]:
        return f"LR(1) already had a conflict here on {codes(old)}."
    return "No conflict comes of it."
