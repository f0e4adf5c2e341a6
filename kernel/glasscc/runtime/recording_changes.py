"""Say what a statement did, from the difference between two moments."""

from collections.abc import Iterator, Sequence

from glasscc.runtime import values
from glasscc.runtime.inspection_frames import OVERWRITTEN
from glasscc.runtime.inspection_slots import LEFT_OUT
from glasscc.runtime.moments import OPTIMISED_OUT, UNASSIGNED, Moment, Record, Slot
from glasscc.runtime.recording_sentences import MOST_LISTED, listed

LONGEST_OUTPUT = 30
UNTOLD = ("", UNASSIGNED, LEFT_OUT, OPTIMISED_OUT)
BOOKKEEPING = ("return address", "control link")


def changes(before: Moment, records: Sequence[Record], output: str) -> Iterator[str]:
    old = {slot.key: slot for record in before.records for slot in record.walk()}
    named = [*_named(records)]
    names = {slot.key: name for slot, name in named}
    names |= {r.key: "a block" for r in records if r.kind == "heap"}
    news = []
    for slot, name in named:
        if (earlier := old.get(slot.key)) is None or slot.value in UNTOLD:
            continue
        if slot.is_dangling and earlier.target:
            news.append(f"{name} is left dangling")
        elif slot.value == earlier.value:
            continue
        elif slot.role not in BOOKKEEPING:
            news.append(f"{name} {_state(slot, names)}")
        elif slot.note.startswith(OVERWRITTEN):
            yield f"The {slot.role} of {name} has been overwritten with {slot.value}!"
    if len(news) > MOST_LISTED:
        news[MOST_LISTED - 1 :] = ["more has changed"]
    if said := listed(news):
        yield f"{said[0].upper()}{said[1:]}."
    if output != before.output and output.startswith(before.output):
        printed = values.string(output[len(before.output) :].encode(), LONGEST_OUTPUT)
        yield f"The program has printed {_plain(printed)}."


def _plain(text: str) -> str:
    """In a sentence, a backquote would open a piece of code."""
    return text.replace("`", "\\140")


def _state(slot: Slot, names: dict[str, str]) -> str:
    if slot.note.startswith("one past"):
        return f"now points {slot.note}"
    if slot.target in names:
        return f"now points at {names[slot.target]}"
    return f"is now {_plain(slot.value)}"


def _named(records: Sequence[Record]) -> Iterator[tuple[Slot, str]]:
    """Each slot with what a sentence calls it, but for the compiler's temporaries."""
    newest = next((record for record in reversed(records) if record.kind == "frame"), None)
    for record in records:
        function, is_call, _ = record.title.partition("(")
        owner = f"`{function}`" if is_call else function
        where = f" in {owner}" if record.kind == "frame" and record is not newest else ""
        for top in record.slots:
            if top.role in BOOKKEEPING:
                yield top, owner
            elif record.kind == "heap":
                for slot, path in _paths(top):
                    yield slot, f"a block's `{path}`" if path else "a block's value"
            elif top.name and top.role not in ("temporary", "saved register"):
                yield from ((slot, f"`{path}`{where}") for slot, path in _paths(top))


def _paths(slot: Slot, prefix: str = "") -> Iterator[tuple[Slot, str]]:
    yield slot, prefix + slot.name
    for part in slot.parts:
        yield from _paths(part, prefix + slot.name)
