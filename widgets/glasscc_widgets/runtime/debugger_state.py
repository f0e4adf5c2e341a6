"""The debugger's panes of state: registers, memory and the console."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from glasscc.machine.processor import address_of
from glasscc.runtime.debugger import Debugger
from glasscc.runtime.debugger_views import Register, Word, spelt
from glasscc.runtime.moments import Moment, Record, Slot
from glasscc_widgets.markup import Content, tag
from glasscc_widgets.runtime.memory_layout import is_on_stack
from glasscc_widgets.runtime.memory_rows import Row, changes, described, offset_of, rows_of

LAST_OUTPUT = 10_000  # characters


def registers(debugger: Debugger) -> Markup:
    shown = _shown_registers(debugger)
    cells = [
        tag(
            "div",
            tag("small", register.name),
            tag("span", _value(register), class_=None if register.value else "gc-debug-zero"),
            class_=_classes(changed=register.is_changed, wide=register.single is not None),
            title=f"{register.value % 2**32:#010x} = {register.value}",
            data_watch=register.name,
            data_here=register.is_changed,
        )
        for register in shown
    ]
    counter = tag(
        "div", tag("small", "pc"), tag("span", f"{address_of(debugger.machine.pc):#010x}")
    )
    cells.insert(sum(register.single is None for register in shown), counter)
    return tag("div", cells, class_="gc-debug-registers")


def _shown_registers(debugger: Debugger) -> list[Register]:
    """Of the floating-point unit's 32, only those that are in use."""
    return [
        register
        for register in debugger.registers()
        if register.single is None or register.value or register.double or register.is_changed
    ]


def _value(register: Register) -> str:
    if register.single is None:
        return spelt(register.value, register.name)
    # Only the instruction that reads the bits says which of the two they are.
    double = "" if register.double is None else f" · d {register.double:.8g}"
    return f"s {register.single:.6g}{double}"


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
        note=word.characters if is_text else "",
    )


def _records(records: Sequence[Record], now: Moment, before: Moment) -> Iterator[Markup]:
    changed = changes(before, now)
    names = {record.key: record.title for record in now.records}
    names |= {key: row.name for r in now.records for row in rows_of(r) for key in row.keys}
    for record in records:
        rows = rows_of(record)
        marks = {mark.register: mark.address for mark in record.marks}
        drawn = []
        for row in rows:
            here = [name for name, address in marks.items() if address == row.slot.address]
            is_lit = not changed.isdisjoint(row.keys)
            drawn.append(_row(row, record, here, names.get(row.slot.target, ""), is_lit))
        addresses = {row.slot.address for row in rows}
        drawn += (
            tag("div", tag("b", name), tag("small", f"{address:08x}"), class_="gc-debug-word")
            for name, address in marks.items()
            if address not in addresses
        )
        heading = tag("div", tag("b", record.title), tag("small", record.note), title=record.note)
        is_newest = is_on_stack(record) and record is records[-1]
        yield tag("div", heading, drawn, class_="gc-debug-record", data_here=is_newest)


def _row(row: Row, record: Record, marks: Sequence[str], target: str, is_lit: bool) -> Markup:
    slot = row.slot
    is_link = slot.role == "control link"
    note = row.note or (f"→ {target}" if target and not is_link else "")
    return tag(
        "div",
        tag("b", " ".join(marks)),
        tag("small", "" if slot.address is None else f"{slot.address:08x}"),
        tag("small", offset_of(slot, record)) if is_on_stack(record) else None,
        tag("span", row.name, data_role=slot.role),
        tag("span", row.value, " ", tag("small", note), class_=_classes(changed=is_lit)),
        class_="gc-debug-word",
        title=" ".join(filter(None, [row.role, slot.type, slot.name, slot.value, note])),
        data_watch=slot.address,
        data_here=is_lit and not is_on_stack(record),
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
    held = [f"{r.name} = {_value(r)}" for r in _shown_registers(debugger) if r.value]
    parts = [
        f"Registers other than 0: {', '.join(held)}",
        described(now),
        f"Output:\n{_tail(debugger.output)}" if debugger.output else "",
    ]
    return "\n\n".join(filter(None, parts))


def _classes(**wanted: bool) -> str | None:
    return " ".join(f"gc-debug-{name}" for name, is_wanted in wanted.items() if is_wanted) or None
