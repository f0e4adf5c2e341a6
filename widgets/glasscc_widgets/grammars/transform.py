"""A grammar rewritten step by step, before beside after, ending in text to paste into a cell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from glasscc import Grammar
from glasscc.grammars.printing import as_text
from glasscc.grammars.rules import EMPTY, Rules
from glasscc.grammars.transformations import TRANSFORMATIONS
from glasscc.grammars.transformations.draft import Body, Named, Rewritten, bodies_of
from glasscc_widgets.grammars.transform_wording import AIMS, TITLES, explained, named
from glasscc_widgets.picture import Picture, cut_short, fitted
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Passage, Piece, Row, Scene, Step, Table

MOST_STEPS, MOST_ROWS = 500, 500
PASTE = "The result, to paste into a new cell"

Bodies = Mapping[str, Sequence[Body]]


@dataclass(frozen=True)
class Stage:
    """One transformation, as it ran."""

    name: str
    events: list[object]
    result: Rules

    @property
    def rewritings(self) -> list[Rewritten]:
        return [event for event in self.events if isinstance(event, Rewritten)]


def transform(grammar: Grammar, names: Sequence[str], at: int | None = None) -> Picture:
    """The transformations called `names`, each applied to the result of the one before."""
    rules, stages = grammar.rules, []
    for name in names:
        events: list[object] = []
        rules = TRANSFORMATIONS[name](rules, events.append)
        stages.append(Stage(name, events, rules))
    count = sum(len(stage.rewritings) for stage in stages)
    text = as_text(rules).rstrip("\n") if rules.by_head[rules.start] else ""
    title = ", then ".join(TITLES[name] for name in names).capitalize()
    still = Scene(title, [], notes=list(_notes(grammar.rules, stages, count)))
    heads = _heads(grammar.rules, stages)
    if count and count <= MOST_STEPS and len(heads) <= MOST_ROWS:
        with suppress(TooBig):
            return play(_stepped(still, grammar.rules, stages, heads, text), at)
    left_out = [f"The rewriting ({count:,} steps) is too large to show."] if count else []
    lines = text.splitlines()

    def draw(shown: int) -> Picture:
        part = "\n".join(lines[:shown])
        notes = [*still.notes, *left_out, *cut_short(shown, len(lines), "lines")]
        shelves = [[Panel(PASTE, Passage(part))]] if part else []
        try:
            return play(replace(still, shelves=shelves, text=part, notes=notes), at)
        except TooBig:
            return draw(shown // 2)

    return fitted(draw, len(lines))


def _notes(written: Rules, stages: Sequence[Stage], count: int) -> Iterator[str]:
    result = stages[-1].result
    for stage in stages:
        if not stage.rewritings:
            yield f"Nothing to do in {TITLES[stage.name]}: {AIMS[stage.name]}."
    if not result.by_head[result.start]:
        yield "The grammar derives no sentence, so its start has no rule left."
    elif stranded := _stranded(written, result):
        yield f"The start no longer reaches {named(stranded, 'or')}: `useless` would tidy that."
    if result.end != "$":
        yield f"The new cell needs the same `--end`, which is {named([result.end])}."
    if count and written.precedence:
        yield "The rules have changed, so declared precedence may not settle the same conflicts."


def _stranded(written: Rules, result: Rules) -> list[str]:
    lost = written.reachable - result.reachable
    return [head for head in result.by_head if head in lost]


def _heads(written: Rules, stages: Iterable[Stage]) -> list[str]:
    """Every nonterminal that there ever is, each new one after the one that it came from."""
    places: dict[str, tuple[int, ...]] = {head: (i,) for i, head in enumerate(written.by_head)}
    for number, stage in enumerate(stages, 1):
        for order, event in enumerate(stage.events):
            if isinstance(event, Named):
                places[event.name] = (*(places[event.stem] if event.stem else ()), -number, order)
    return sorted(places, key=places.__getitem__)


class _Side:
    """One of the two tables. It turns a wanted state of the grammar into a step's changes."""

    def __init__(self, title: str, heads: Sequence[str], first: Bodies) -> None:
        self.title, self._shown = title, dict(first)
        rows = [
            Row([Piece(_spelt(head, first.get(head, ())), self._text(head))], key)
            for head, key in zip(heads, self.keys(heads), strict=True)
        ]
        self.panel = Panel(title, Table([""], rows))

    def keys(self, heads: Iterable[str]) -> list[str]:
        return [f"{self.title} row {head}" for head in heads]

    def _text(self, head: str) -> str:
        return f"{self.title} text {head}"

    def become(self, wanted: Bodies, step: Step) -> Step:
        old, self._shown = self._shown, dict(wanted)
        texts = {self._text(h): _spelt(h, own) for h, own in wanted.items() if own != old.get(h)}
        return replace(
            step,
            show=[*step.show, *self.keys(head for head in wanted if head not in old)],
            hide=[*step.hide, *self.keys(head for head in old if head not in wanted)],
            write={**step.write, **texts},
        )


def _stepped(
    still: Scene, written: Rules, stages: Sequence[Stage], heads: Sequence[str], text: str
) -> Scene:
    original = now = bodies_of(written)
    before, after = _Side("Before", heads, original), _Side("After", heads, original)
    # Both sides keep a row for every nonterminal, so that they line up; one may never be seen.
    unborn = [head for head in heads if head not in original]
    show, hide = (before.keys(some) + after.keys(some) for some in (heads, unborn))
    steps = [Step("The grammar as it was written.", show=show, hide=hide)]

    def add(sentence: str, old: Bodies, new: Bodies, used: Iterable[str] = ()) -> None:
        changed = [head for head in heads if old.get(head) != new.get(head)]
        step = Step(sentence, lit=after.keys(changed), near=before.keys([*changed, *used]))
        steps.append(after.become(new, before.become(old, step)))

    for stage in stages:
        label = f"{TITLES[stage.name].capitalize()}. " if len(stages) > 1 else ""
        for event in stage.rewritings:
            sentence, used = explained(event.reason)
            new = {h: own for h, own in {**now, **event.bodies}.items() if h not in event.removed}
            add(label + sentence, now, new, used)
            now = new
    aim = AIMS[stages[-1].name]
    add(f"All the steps together. The language is the same, and {aim}.", original, now)
    shelves = [[before.panel, after.panel]]
    if text:
        shelves.append([Panel(PASTE, Passage(text))])
    return replace(still, shelves=shelves, steps=steps, text=text)


def _spelt(head: str, bodies: Sequence[Body]) -> str:
    """A terminal that looks like our own punctuation is put in quotes."""
    words = (" ".join(f"'{s}'" if s in ("|", "→") else s for s in body) for body in bodies)
    return f"{head} → {' | '.join(word or EMPTY for word in words) or '(no rule)'}"
