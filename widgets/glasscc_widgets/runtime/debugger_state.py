"""The debugger's panes of state: registers, memory and the console."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import starmap, zip_longest

from markupsafe import Markup

from glasscc.machine.forms import field_names
from glasscc.machine.processor import address_of
from glasscc.runtime.debugger import Debugger
from glasscc.runtime.debugger_code import Code
from glasscc.runtime.debugger_views import Register, Word, spelt
from glasscc.runtime.moments import Moment, Record, Slot
from glasscc_widgets.markup import Content, tag
from glasscc_widgets.runtime.memory_layout import is_on_stack
from glasscc_widgets.runtime.memory_rows import Row, changes, described, offset_of, rows_of

LAST_OUTPUT = 10_000  # characters
ROWS_IN_VIEW = 10
WORD = "gc-debug-word"


def registers(debugger: Debugger) -> Markup:
    def cell(register: Register, value: str, watched: str) -> Markup:
        return tag(
            "div",
            tag("small", register.name),
            tag("span", value, class_=_classes(zero=value == "0")),
            class_=_classes(changed=register.is_changed, wide=register.single is not None),
            title=f"{register.value % 2**32:#010x} = {register.value}",
            data_watch=watched,
            data_here=register.is_changed,
        )

    counter = tag("small", "pc"), tag("span", f"{address_of(debugger.machine.pc):#010x}")
    integers, floats = starmap(cell, _integers(debugger)), starmap(cell, _floats(debugger))
    return tag("div", integers, tag("div", counter), floats, class_="gc-debug-registers")


def _integers(debugger: Debugger) -> list[tuple[Register, str, str]]:
    """Each with its value, and the register that a click on it asks about."""
    return [(r, spelt(r.value, r.name), r.name) for r in debugger.registers() if r.single is None]


def _floats(debugger: Debugger) -> Iterator[tuple[Register, str, str]]:
    """Those that the listing names, read as its instructions read them."""
    singles, doubles = _float_uses(debugger.code, debugger.row.routine if debugger.row else "")
    found = [register for register in debugger.registers() if register.single is not None]
    for number, (register, after) in enumerate(zip_longest(found, found[1:])):
        if number in doubles:
            register = replace(register, is_changed=register.is_changed or after.is_changed)
            also = f", or single {register.single:.7g}" if number in singles else ""
            yield register, f"{register.double:.12g}{also}", after.name
        elif number in singles:
            yield register, f"{register.single:.7g}", register.name


@lru_cache(maxsize=4)
def _float_uses(code: Code, routine: str) -> tuple[set[int], set[int]]:
    """The registers that are used as singles and as doubles. Half of a double is no single."""
    singles, doubles, moved = set[int](), set[int](), set[int]()
    for index in (index for row in code.listing(routine) for index in row.indexes):
        instruction, operands, *_ = code.image.statements[index]
        for name, operand in zip(field_names(instruction.form), operands, strict=True):
            if operand.kind == "float register":
                is_single = ".s" in instruction.mnemonic
                (doubles if name.isupper() else singles if is_single else moved).add(operand.number)
    return singles | {number for number in moved if number & ~1 not in doubles}, doubles


def stack(now: Moment, before: Moment) -> Content:
    frames = [record for record in now.records if is_on_stack(record)]
    return list(_records(frames, now, before))


def data(now: Moment, before: Moment) -> Content:
    return list(_records([r for r in now.records if not is_on_stack(r)], now, before))


def moment_of(debugger: Debugger) -> Moment:
    """Hand-written MIPS has no types, so its data and its heap are plain words."""
    records = debugger.records()
    if not debugger.code.is_compiled:
        for title, (words, count) in {".data": debugger.data(), "heap": debugger.heap()}.items():
            note = f"the first {len(words):,} of {count:,} words" if len(words) < count else ""
            slots = tuple(map(_slot, words))
            records += [Record(title, "globals", title, slots, note)] * bool(words)
    return Moment("", tuple(records))


def _slot(word: Word) -> Slot:
    is_text = word.characters.count("·") <= 2
    return Slot(
        f"word {word.address}",
        ", ".join(word.labels) or " ",
        spelt(word.value, word.address),
        address=word.address,
        note=f'"{word.characters}"' if is_text else "",
    )


def _records(records: Sequence[Record], now: Moment, before: Moment) -> Iterator[Markup]:
    """The pane follows the newest frame; but in a tall frame or in the data, what has changed."""
    changed = changes(before, now)
    names = {record.key: record.title for record in now.records}
    for record in now.records:
        for row in rows_of(record):
            is_link = row.slot.role == "control link"
            names |= dict.fromkeys(row.keys, record.title if is_link else row.name)
    for record in records:
        rows = rows_of(record)
        is_newest = is_on_stack(record) and record is records[-1]
        is_short = len(rows) <= ROWS_IN_VIEW
        follows_changes = not is_on_stack(record) or (is_newest and not is_short)
        drawn = []
        for row in rows:
            is_lit = not changed.isdisjoint(row.keys)
            target = names.get(row.slot.target, "")
            drawn.append(_row(row, record, target, is_lit, is_lit and follows_changes))
        drawn += (
            tag("div", tag("b", m.register), tag("small", f"{m.address:08x}"), class_=WORD)
            for m in record.marks
            if all(row.slot.address != m.address for row in rows)
        )
        is_new = record.key in changed
        heading = tag(
            "div",
            tag("b", record.title),
            tag("small", record.note),
            class_=_classes(changed=is_new),
            title=record.note,
            data_here=is_new and follows_changes,
        )
        yield tag("div", heading, drawn, class_="gc-debug-record", data_here=is_newest and is_short)


def _row(row: Row, record: Record, target: str, is_lit: bool, is_followed: bool) -> Markup:
    """Of a double, the upper word is watched: the lower is 0 for most round numbers."""
    slot = row.slot
    note = row.note or (f"→ {target}" if target else "")
    style = _classes(changed=is_lit, dangling=slot.is_dangling)
    return tag(
        "div",
        tag("b", " ".join(m.register for m in record.marks if m.address == slot.address)),
        tag("small", "" if slot.address is None else f"{slot.address:08x}"),
        tag("small", offset_of(slot, record)) if is_on_stack(record) else None,
        tag("span", row.name, data_role=slot.role),
        tag("span", row.value, " ", tag("small", note), class_=style),
        class_=WORD,
        title=" ".join(filter(None, [row.role, slot.type, slot.name, slot.value, note])),
        data_watch=slot.address and slot.address + 4 * (slot.type == "double"),
        data_here=is_followed,
    )


def console(debugger: Debugger) -> Content:
    output, typed = _tail(debugger.output), _tail(debugger.input_read).removesuffix("\n")
    return [
        tag("pre", "input read: ", typed.replace("\n", "↵"), class_="gc-quiet") if typed else None,
        tag("pre", tag("span", output), tag("span", "▏", class_="gc-quiet", data_here=True)),
    ]


def _tail(text: str) -> str:
    if len(text) <= LAST_OUTPUT:
        return text
    return f"(only the last {LAST_OUTPUT:,} characters are shown)\n{text[-LAST_OUTPUT:]}"


def as_text(debugger: Debugger, now: Moment) -> str:
    held = [f"{r.name} = {v}" for r, v, _ in (*_integers(debugger), *_floats(debugger)) if v != "0"]
    parts = [
        f"Registers other than 0: {', '.join(held)}",
        described(now),
        f"Output:\n{_tail(debugger.output)}" if debugger.output else "",
    ]
    return "\n\n".join(filter(None, parts))


def _classes(**wanted: bool) -> str | None:
    return " ".join(f"gc-debug-{name}" for name, is_wanted in wanted.items() if is_wanted) or None
