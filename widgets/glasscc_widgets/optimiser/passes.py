"""The picture `passes`: the optimiser's work as a diff, each change with its reason."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import zip_longest

from glasscc.ir import code as ir
from glasscc.ir.notation import Notation
from glasscc.optimize.reasons import SameValue
from glasscc.optimize.schedule import Options
from glasscc.optimize.subject import Subject
from glasscc_widgets.figure import Box, Colour, Figure, Part, Point, Text, text_width
from glasscc_widgets.graphviz_worker import LayoutError
from glasscc_widgets.optimiser import passes_history as history
from glasscc_widgets.optimiser.dag_figure import Growth, overlaid
from glasscc_widgets.optimiser.passes_diff import Diff, Line, Place, Round, count_of
from glasscc_widgets.optimiser.passes_sheet import Sheet, row_key
from glasscc_widgets.optimiser.passes_wording import PURPOSES, counted, listed
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Scene
from glasscc_widgets.tables import text_table

MOST_CHANGES = 400  # to have a step each
MOST_ROWS = 1200
MOST_DAGS, LARGEST_DAG = 12, 30  # the second is in nodes
ROW_HEIGHT, STRIP_WIDTH, TALLEST = 25, 200, 450  # in pixels
NO_DAG = "no dag"
CAPTION = "On the left is the code as a pass found it; on the right, what the pass has changed."


@dataclass(frozen=True)
class Story:
    before: Sequence[Line]
    rounds: Sequence[Round]  # those that changed something
    after: Sequence[Line]
    is_detailed: bool  # whether each change has a step
    growths: dict[
        Hashable, Growth
    ]  # the DAG of its block, for an instruction that local-cse changed
    dags: Sequence[Figure]
    notes: Sequence[str]


def passes_picture(subject: Subject, at: int | None = None) -> Picture:
    story, rows = story_of(subject), MOST_ROWS
    while True:
        try:
            return play(scene_of(story, rows), at)
        except TooBig:
            if not (rows := rows // 2):
                raise


def story_of(subject: Subject) -> Story:
    module, notation, options = subject.unoptimised, subject.notation, subject.options or Options()
    stages = list(history.record(module, options))
    is_detailed = sum(len(run.events) for s in stages for run in s.runs) <= MOST_CHANGES
    busy = [stage for stage in stages if any(run.events for run in stage.runs)]
    listings = history.Listings(notation)
    rounds = [history.round_of(stage, listings, is_detailed) for stage in busy]
    tried = dict.fromkeys(options.passes)
    if history.is_fragment(module):
        tried.pop("peephole", None)
    if "peephole" in tried:
        rounds.append(history.peephole_round(stages[-1].after))
    rounds = [each for each in rounds if each.changes]
    changes = sum(len(each.changes) for each in rounds)
    notes = []
    if not (is_detailed := is_detailed and changes <= MOST_CHANGES):
        notes.append(
            f"There are {changes:,} changes, and at most {MOST_CHANGES} get a step each, so here "
            "a step is a whole pass. For the reasons, take less code, or fewer `--passes`."
        )
    if history.is_fragment(module) and "dead-code" in tried and not module.functions[0].live_out:
        notes.append(
            "No variable counts as wanted after this fragment: name some with `--live-out`."
        )
    if idle := [name for name in tried if all(each.name != name for each in rounds)]:
        notes.append(f"Found nothing to change: {listed(f'`{name}`' for name in idle)}.")
    growths, dags = _dags(busy if is_detailed else [], notation)
    before, after = listings.of(module), listings.of(stages[-1].after)
    return Story(before, rounds, after, is_detailed, growths, dags, notes)


def _dags(
    stages: Sequence[history.Stage], notation: Notation
) -> tuple[dict[Hashable, Growth], list[Figure]]:
    growths: dict[Hashable, Growth] = {}
    figures: list[Figure] = []
    for run in (run for stage in stages for run in stage.runs):
        shared = {old for e in run.events if isinstance(e.reason, SameValue) for old in e.edits}
        for block in run.facts.graph.blocks if shared else ():
            places = [at for at, each in enumerate(block.instructions) if each in shared]
            if not places or len(figures) == MOST_DAGS:
                continue
            # The DAG is drawn as it stood at each change, so what follows the last is not needed.
            seen = block.instructions[: places[-1] + 1]
            try:
                growth = Growth(seen, run.facts.aliases, notation, f"dag {len(figures)}")
                if len(growth.dag.nodes) <= LARGEST_DAG:
                    figures.append(growth.figure())
                    growths |= {seen[at]: growth for at in places}
            except LayoutError:
                continue  # the diff and its sentence stand without it
    return growths, figures


def scene_of(story: Story, most_rows: int = MOST_ROWS) -> Scene:
    sheet = Sheet(most_rows)
    for number, each in enumerate(story.rounds):
        _play_round(sheet, story, each, f"pass {number}")
    both = _level(_seen(story.before)[: most_rows + 1], _seen(story.after)[: most_rows + 1])
    sheet.turn_to(("before", "after"), [(a.number, a.text, b.number, b.text) for a, b in both])
    sheet.step(_outcome(story), ["result", sheet.anchor(0)], extras=[NO_DAG])
    tallest = max(len(_seen(r.before)) for r in story.rounds) if story.rounds else len(both)
    height = min(TALLEST, ROW_HEIGHT * (max(tallest, len(both)) + 2))
    panels = [Panel("Passes", _strip(story, height)), Panel("Code", sheet.table())]
    if story.dags:
        # A part that no step shows would never be hidden.
        dags, shown = overlaid([*story.dags, _no_dag()]), {k for s in sheet.steps for k in s.show}
        parts = tuple(part for part in dags.parts if part.key in shown)
        panels.append(Panel("The block's DAG so far", replace(dags, parts=parts)))
    notes = list(story.notes)
    if sheet.is_cut:
        notes.append(f"Only the first {most_rows:,} lines are shown, to keep the picture small.")
    return Scene("Passes", [panels], sheet.steps, _text(story, most_rows), CAPTION, notes)


def _play_round(sheet: Sheet, story: Story, round: Round, key: str) -> None:
    diff = Diff(round)
    written = {place for effect in diff.effects for place in effect.written}
    places = [p for p in diff.places if p.original is None or p.original.text or p in written]
    rows = {place: row for row, place in enumerate(places)}
    old = [place.original or Line(None, "") for place in places]
    headings = (f"before {round.name}", "changed to")
    sheet.turn_to(headings, [(line.number, line.text, "", "") for line in old])

    def keys(some: Iterable[Place]) -> list[str]:
        return [row_key(rows[place]) for place in some if place in rows]

    first = sheet.anchor(min(rows[place] for place in diff.effects[0].written))
    opening = f"`{round.name}` {PURPOSES[round.name]}."
    if story.is_detailed:
        sheet.step(opening, [key, first], extras=[NO_DAG])
    for change, effect in zip(round.changes, diff.effects, strict=True):
        for place, line in effect.written.items():
            sign = "✕" if line is None else "→" if place.original else "+"
            sheet.change(rows[place], sign, line.text.strip() if line else "deleted")
        if not story.is_detailed:
            continue
        lit, extras = [key, *keys(effect.written)], {NO_DAG}
        instruction = next(iter(change.edits))
        if round.name == "local-cse" and instruction in story.growths:
            assert isinstance(instruction, ir.Instruction)
            growth = story.growths[instruction]
            extras = growth.keys_after(instruction)
            lit += [growth.node_key(node) for node in [growth.moments[instruction].node] if node]
        sheet.step(change.sentence, lit, keys(effect.grounds), extras)
    if not story.is_detailed:
        sheet.step(f"{opening} It makes {counted(len(round.changes), 'change')}.", [key, first])


def _seen(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.text]


def _level(before: Sequence[Line], after: Sequence[Line]) -> list[tuple[Line, Line]]:
    """Pair the lines so that what stayed is level, and what came or went faces a gap."""
    return [
        pair
        for old, new in _stretches(before, after, lambda line: line.text)
        # A rewritten line is known by its first word, which is usually what it assigns.
        for left, right in _stretches(old, new, lambda line: line.text.strip().partition(" ")[0])
        for pair in zip_longest(left, right, fillvalue=Line(None, ""))
    ]


def _stretches(
    before: Sequence[Line], after: Sequence[Line], key: Callable[[Line], str]
) -> list[tuple[Sequence[Line], Sequence[Line]]]:
    """Cut both at the points where their keys start or cease to agree."""
    matcher = SequenceMatcher(None, list(map(key, before)), list(map(key, after)))
    return [(before[a:b], after[c:d]) for _, a, b, c, d in matcher.get_opcodes()]


def _outcome(story: Story) -> str:
    before, after = count_of(story.before), count_of(story.after)
    changes = sum(len(each.changes) for each in story.rounds if each.name != "peephole")
    if not changes:
        return "No pass changes the three-address code."
    told = f"After {counted(changes, 'change')}, the code has {counted(after, 'instruction')}"
    if after < before:
        return f"{told} in place of {before:,}."
    compared = "as it had before" if after == before else f"in place of {before:,}"
    return f"{told}, {compared}. That counts what is written, not what a run executes."


def _tally(story: Story) -> list[tuple[str, str, str]]:
    """The peephole's count is of another kind of instruction, so it has no place in the column."""
    rows = [("pass", "changes", "length"), ("at first", "", f"{count_of(story.before):,}")]
    for each in story.rounds:
        length = "MIPS" if each.name == "peephole" else f"{count_of(each.after):,}"
        rows.append((each.name, f"{len(each.changes):,}", length))
    return [*rows, ("result", "", f"{count_of(story.after):,}")]


def _strip(story: Story, least_height: float) -> Figure:
    rows = _tally(story)
    keys = ["", "", *(f"pass {number}" for number in range(len(story.rounds))), "result"]
    pitch = max(19, min(ROW_HEIGHT, TALLEST // len(rows)))
    parts = []
    for number, (key, (name, changes, length)) in enumerate(zip(keys, rows, strict=True)):
        y, size = 4 + (number + 0.5) * pitch, 13 if number else 11
        colour: Colour = "text" if key else "quiet"
        starts = 10, 134 - text_width(changes, size), STRIP_WIDTH - 10 - text_width(length, size)
        texts = [
            Text(Point(x, y), text, colour, size, is_flush_left=True)
            for x, text in zip(starts, (name, changes, length), strict=True)
        ]
        box = Box(Point(STRIP_WIDTH / 2, y), STRIP_WIDTH - 4, pitch - 3, 4, "line", thickness=0)
        parts.append(Part((box, *texts) if key else tuple(texts), key))
    return Figure(STRIP_WIDTH, max(least_height, len(rows) * pitch + 8), tuple(parts))


def _no_dag() -> Figure:
    text = "shown when local-cse finds a repeat"
    width = text_width(text, 11)
    return Figure(width, 30, (Part((Text(Point(width / 2, 15), text, "quiet", 11),), NO_DAG),))


def _text(story: Story, most_rows: int) -> str:
    reasons = [
        f"{each.name}: {change.sentence}"
        for each in (story.rounds if story.is_detailed else ())
        for change in each.changes
    ]
    code = [[line.number, line.text] for line in _seen(story.after)[:most_rows]]
    sections = [text_table(_tally(story)), "\n".join(reasons), _outcome(story), text_table(code)]
    return "\n\n".join(filter(None, sections))
