"""The step player. Its HTML shows the opening frame, and player.js flips to the others."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest

from markupsafe import Markup

from glasscc import limits
from glasscc_widgets import exports
from glasscc_widgets.markup import prose, tag
from glasscc_widgets.panels import Stage
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.scene import (
    Passage,
    Phrase,
    Scene,
    Step,
    Table,
    frame_at,
    hidden_at_first,
    pieces_of,
)
from glasscc_widgets.tables import columns

# Each button's label, and its icon as a path in a square of side 16.
BUTTONS = {
    "first": ("First step (Home)", "M4 3.5v9M12 3.5 7.5 8l4.5 4.5"),
    "back": ("Step back (←)", "M10 3.5 5.5 8l4.5 4.5"),
    "play": ("Play or pause (Space)", "M5 3v10l8-5z"),
    "next": ("Next step (→)", "M6 3.5 10.5 8 6 12.5"),
    "last": ("Last step (End)", "M12 3.5v9M4 3.5 8.5 8 4 12.5"),
}
PAUSE = "M4.5 3.5h2v9h-2zm5 0h2v9h-2z"


class TooBig(Exception):
    """The scene would make a picture larger than the limit."""

    def __init__(self) -> None:
        super().__init__(f"a picture is limited to {limits.PICTURE_SIZE // limits.MEGABYTE} MB")


def play(scene: Scene, at: int | None = None) -> Picture:
    """A player that opens on step `at`, counted from 1, or a still if the scene has no steps."""
    steps, count = scene.steps, len(scene.steps)
    opening = min(max(1, (scene.telling or count) if at is None else at), count)
    frame = frame_at(steps, opening)
    numbers = _numbered_keys(scene)
    stage = Stage(frame, numbers, _writings(steps), is_still=not steps)
    is_scripted = numbers or steps or any(table.is_searchable for table in _tables(scene))
    body = tag(
        "div",
        _console(steps, opening) if steps else None,
        (stage.shelf(panels) for panels in scene.shelves if panels),
        _script_data(steps, numbers) if is_scripted else None,
        class_="gc-scene gc-player" if steps else "gc-scene",
        role="group",
        aria_label=scene.title,
        tabindex=0 if steps else None,
    )
    sentence = f"Step {opening} of {count}: {steps[opening - 1].sentence}" if steps else ""
    # A finished picture is saved clean, for a slide or an exam paper, unless a step was asked for.
    is_finished = at is None and opening == count
    saved = (replace(frame, lit=(), near=()), "") if is_finished else (frame, sentence)
    drawn = picture(
        body,
        "\n".join(filter(None, [scene.text.rstrip("\n"), "" if at is None else sentence])),
        title=scene.title,
        caption=scene.caption,
        notes=[*scene.notes, *_no_such_step(at, opening, count)],
        styles=["player.css"],
        scripts=["player.js"] if is_scripted else [],
        exports=exports.of_frame(scene, *saved),
    )
    if drawn.size > limits.PICTURE_SIZE:
        raise TooBig
    return drawn


def _no_such_step(at: int | None, opening: int, count: int) -> Iterator[str]:
    if at is not None and not count:
        yield f"There is no step {at:,}: this picture has no steps."
    elif at is not None and at != opening:
        yield f"There is no step {at:,}, so this is step {opening:,} of {count:,}."


def _console(steps: Sequence[Step], opening: int) -> Markup:
    """The controls, which stay hidden until the script has run, and the sentence."""
    count = len(steps)
    spent = ["first", "back"] * (opening == 1) + ["next", "last"] * (opening == count)
    buttons = (_button(name, is_spent=name in spent) for name in BUTTONS)
    slider = tag("input", type="range", min=1, max=count, value=opening, aria_label="Step")
    number = tag("b", str(opening), style=f"min-width:{len(str(count))}ch")
    key = [
        tag("span", "this step", class_="gc-key-lit"),
        tag("span", "what it uses", class_="gc-key-near"),
    ]
    bar = tag(
        "div",
        tag("span", buttons, class_="gc-buttons", hidden=True),
        tag("span", slider, class_="gc-slider", hidden=True),
        tag("span", "step ", number, f" of {count}", class_="gc-count"),
        tag("span", key, class_="gc-key", hidden=True) if any(s.near for s in steps) else None,
        class_="gc-controls",
    )
    # The longest sentences lie unseen beneath the one in hand, to hold its place open.
    longest = nlargest(2, (step.sentence for step in steps), key=columns)
    sentence = tag(
        "div",
        prose(steps[opening - 1].sentence),
        class_="gc-sentence",
        aria_live="polite",
        aria_atomic="true",
    )
    room = (tag("div", prose(text), hidden=True) for text in longest)
    return tag("div", bar, tag("div", sentence, room, class_="gc-telling"), class_="gc-console")


def _button(name: str, is_spent: bool) -> Markup:
    label, icon = BUTTONS[name]
    paths = [tag("path", d=icon), tag("path", d=PAUSE) if name == "play" else None]
    return tag(
        "button",
        tag("svg", paths, viewBox="0 0 16 16", aria_hidden="true"),
        type="button",
        data_go=name,
        title=label,
        aria_label=label,
        aria_disabled=is_spent and "true",  # a `disabled` button would drop the focus
    )


def _script_data(steps: Sequence[Step], numbers: Mapping[str, int]) -> Markup:
    """The keys that start hidden, then each step as [sentence, lit, near, show, hide, write]."""

    def listed(keys: Iterable[str]) -> list[int]:
        return sorted({numbers[key] for key in keys if key})

    def difference(step: Step) -> list[object]:
        written = sorted((numbers[key], text) for key, text in step.write.items() if key)
        changes = [*map(listed, (step.lit, step.near, step.show, step.hide)), written]
        while changes and not changes[-1]:
            changes.pop()
        return [step.sentence, *changes]

    data = [listed(hidden_at_first(steps)), *map(difference, steps)]
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    # With no `<` in it, nothing that a user wrote can end the element.
    return tag("script", Markup(text.replace("<", r"\u003c")), type="application/json")


def _numbered_keys(scene: Scene) -> dict[str, int]:
    keys = {key for s in scene.steps for key in (*s.show, *s.hide, *s.write, *s.lit, *s.near)}
    for phrase in _phrases(scene):
        keys.update(key for piece in pieces_of(phrase) for key in piece.points_at)
    return {key: number for number, key in enumerate(sorted(keys - {""}))}


def _writings(steps: Sequence[Step]) -> dict[str, list[str]]:
    writings: dict[str, list[str]] = {}
    for step in steps:
        for key, text in step.write.items():
            writings.setdefault(key, []).append(text)
    return writings


def _tables(scene: Scene) -> Iterator[Table]:
    return (p.content for shelf in scene.shelves for p in shelf if isinstance(p.content, Table))


def _phrases(scene: Scene) -> Iterator[Phrase]:
    for shelf in scene.shelves:
        yield from (panel.content.text for panel in shelf if isinstance(panel.content, Passage))
    for table in _tables(scene):
        yield from table.headings
        yield from (cell for row in table.rows for cell in row.cells)
