"""A record as rows of text, one for each scalar, and as the table of a picture's text twin."""

import re
import textwrap
from dataclasses import dataclass, replace

from glasscc.runtime.moments import OPTIMISED_OUT, UNASSIGNED, Moment, Record, Slot
from glasscc_widgets.figure import shortened
from glasscc_widgets.tables import text_table

MOST_ROWS, FIRST_ROWS, LAST_ROWS = 32, 12, 4  # of one variable; the rest fold into one row
LONGEST_NAME, LONGEST_VALUE = 24, 24  # characters


@dataclass(frozen=True)
class Row:
    slot: Slot  # a scalar, with its whole name (`p[1].x`) and its variable's role
    keys: tuple[str, ...]  # what a pointer to this row may call it: `p[0]` starts where `p` does
    owners: tuple[str, ...] = ()  # the arrays and structs that it is part of
    is_first: bool = True  # of its variable's rows
    captions: tuple[str, ...] = ()  # the notes of those owners whose lowest row it is

    @property
    def name(self) -> str:
        slot = self.slot
        unnamed = hexadecimal(slot.address) if slot.role == "data" else slot.role
        return shortened(slot.name or unnamed, LONGEST_NAME)

    @property
    def role(self) -> str:
        """Said once for a variable, and not at all where the name says it."""
        is_news = self.is_first and self.slot.role not in ("data", self.name)
        return self.slot.role.removesuffix(" register") if is_news else ""

    @property
    def value(self) -> str:
        return shortened(self.slot.value, LONGEST_VALUE)

    @property
    def note(self) -> str:
        return plain(self.slot.note) or ("dangling" if self.slot.is_dangling else "")

    def aside(self, room: int) -> str:
        """The note, if it fits beside the value in a cell with `room` for small characters."""
        return self.note if 1.2 * len(self.value) + len(self.note) < room else ""

    def footnote(self, room: int) -> list[str]:
        """The lines under the value: a longer note, and any on the array that ends here."""
        notes = [self.note * (not self.aside(room)), *self.captions]
        wrapped = (textwrap.wrap(note, room, max_lines=4, placeholder="…") for note in notes)
        return [line for lines in wrapped for line in lines]


def plain(words: str) -> str:
    return re.sub(r"`([^`]+)`", r"\1", words)


def rows_of(record: Record) -> list[Row]:
    """Top to bottom. In a frame that is from high addresses to low, so `a[0]` comes last."""
    rows: list[Row] = []
    for variable in record.slots:
        is_upward = record.kind == "frame" and any(s.address is not None for s in variable.walk())
        scalars = _folded(_scalars(variable, (), (), is_upward))
        if is_upward:
            scalars.reverse()
        rows += (replace(row, is_first=False) if n else row for n, row in enumerate(scalars))
    return rows


def _scalars(
    slot: Slot, starts: tuple[str, ...], owners: tuple[str, ...], is_upward: bool
) -> list[Row]:
    starts = (*starts, slot.key)
    if not slot.parts:
        return [Row(slot, starts, owners)]
    rows: list[Row] = []
    for part in slot.parts:
        joint = "." if slot.name and part.name[:1].isidentifier() else ""
        name = (slot.name + joint + part.name).removeprefix(".")
        named = replace(part, name=name, role=slot.role)
        rows += _scalars(named, () if rows else starts, (*owners, slot.key), is_upward)
    if slot.note:
        lowest = 0 if is_upward else -1
        caption = f"{slot.name}: {plain(slot.note)}".removeprefix(": ")
        rows[lowest] = replace(rows[lowest], captions=(*rows[lowest].captions, caption))
    return rows


def _folded(rows: list[Row]) -> list[Row]:
    if len(rows) <= MOST_ROWS:
        return rows
    middle = rows[FIRST_ROWS:-LAST_ROWS]
    first = middle[0].slot
    gap = Slot(first.key, "…", role=first.role, note=f"{len(middle):,} more")
    keys = tuple(key for row in middle for key in row.keys)
    return [*rows[:FIRST_ROWS], Row(gap, keys, middle[0].owners[:1]), *rows[-LAST_ROWS:]]


def hexadecimal(address: int | None) -> str:
    return "" if address is None else f"0x{address:08x}"


def offset_of(slot: Slot, record: Record) -> str:
    return "" if slot.offset is None else f"{slot.offset}({record.base})"


def changes(before: Moment, after: Moment) -> set[str]:
    """The keys of new records and of slots with a new value, and the registers that moved."""
    earlier = {record.key: record for record in before.records}
    marks = {mark for record in before.records for mark in record.marks}
    changed = {m.register for record in after.records for m in record.marks if m not in marks}
    for record in after.records:
        if (old := earlier.get(record.key)) is None:
            changed.add(record.key)
        elif old is not record and old != record:
            held = {slot.key: (slot.value, slot.is_dangling) for slot in old.walk()}
            changed.update(
                slot.key
                for slot in record.walk()
                if not slot.parts
                and slot.value != OPTIMISED_OUT
                and (slot.value, slot.is_dangling) != held.get(slot.key, (UNASSIGNED, False))
            )
    return changed


def described(moment: Moment) -> str:
    """Every record as a table, in which an arrow is the name of what it leads to."""
    tables = [(record, rows_of(record)) for record in moment.records]
    names = {record.key: record.title for record in moment.records}
    for record, rows in tables:
        for row in rows:
            place = _heading(record) if record.kind == "heap" else record.title
            is_link = row.slot.role == "control link"
            names |= dict.fromkeys(row.keys, place if is_link else f"{row.name} in {place}")
        if record.kind == "heap":
            names[record.key] = _heading(record)
    return "\n".join(_table(record, rows, names) for record, rows in tables)


def _heading(record: Record) -> str:
    address = record.slots[0].address if record.kind == "heap" and record.slots else None
    return record.title if address is None else f"{record.title} at {hexadecimal(address)}"


def _table(record: Record, rows: list[Row], names: dict[str, str]) -> str:
    marks = ", ".join(f"{mark.register} = {hexadecimal(mark.address)}" for mark in record.marks)
    heading = "  ".join(filter(None, [_heading(record), plain(record.note), marks]))
    cells = [
        [
            hexadecimal(row.slot.address),
            offset_of(row.slot, record),
            row.name,
            row.role,
            row.slot.value,
            " ".join(filter(None, [_arrow(row.slot, names), row.note, *row.captions])),
        ]
        for row in rows
    ]
    filled = list(zip(*filter(any, zip(*cells, strict=True)), strict=True))
    return f"{heading}\n{textwrap.indent(text_table(filled), '  ')}" if filled else heading


def _arrow(slot: Slot, names: dict[str, str]) -> str:
    return f"→ {names[slot.target]}" if slot.target in names else ""
