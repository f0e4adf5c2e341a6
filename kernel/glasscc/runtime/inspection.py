"""The stack, the globals and the heap at one moment, read from the machine's real memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from glasscc.frontend.types import Array, Type
from glasscc.ir import code as ir
from glasscc.machine.registers import FP, SP
from glasscc.runtime import inspection_frames as frames
from glasscc.runtime import inspection_optimised as optimised
from glasscc.runtime.hooks import LINKAGE
from glasscc.runtime.inspection_calls import CELL_PREFIX, Progress, is_own, name_of
from glasscc.runtime.inspection_objects import Held, Object, Survey
from glasscc.runtime.inspection_slots import FOLDED_BLOCKS, FOLDED_CALLS, Opener
from glasscc.runtime.moments import Mark, Record, Slot
from glasscc.runtime.shadow import Region, written_name
from glasscc.runtime.watcher import Watcher

OLDEST_CALLS, NEWEST_CALLS = 2, 5  # the calls between these are folded
MOST_CALLS_NAMED = 5_000
MOST_GLOBALS = 40


def records(
    watcher: Watcher, bits: bool = False, block_types: dict[Region, Type] | None = None
) -> tuple[Record, ...]:
    """The student's frames, oldest first; then the globals; then the heap, by address.

    Pass the same `block_types` at each moment, and a block that is leaked keeps its type.
    """
    shown, folded = _depths(watcher)
    calls = [Progress(watcher, depth) for depth in shown]
    contents = [_contents(call) for call in calls]
    globals_ = [*_globals(watcher)]
    variables = [each for objects, _ in reversed(contents) for each in objects]
    held = [each for _, others in reversed(contents) for each in others]
    types_known = {} if block_types is None else block_types
    survey = Survey(watcher, variables + globals_[:MOST_GLOBALS], types_known, held)
    opener = Opener(survey, bits)

    stack = [_frame(call, *inside, opener) for call, inside in zip(calls, contents, strict=True)]
    stack = _with_marks(watcher, calls, stack)
    if folded:
        stack.insert(OLDEST_CALLS, _folded(watcher, folded))
    return _with_known_targets([*stack, *_static_data(globals_, opener), *_heap(opener)])


# The stack


def _depths(watcher: Watcher) -> tuple[Sequence[int], range]:
    """Those to show, and those to fold. The library never calls back, so its frames are last."""
    stack = watcher.shadow.stack
    start, end = int(bool(stack) and not is_own(stack[0].function, watcher.module)), len(stack)
    while end > start and stack[end - 1].is_library:
        end -= 1
    own = range(start, end)
    folded = own[OLDEST_CALLS:-NEWEST_CALLS]
    if len(folded) < 2:
        return own, range(0)
    return [*own[:OLDEST_CALLS], *own[-NEWEST_CALLS:]], folded


def _contents(call: Progress) -> tuple[list[Object], list[Held]]:
    if call.activation.function.tuning:
        return optimised.contents_of(call)
    return [*frames.objects_in(call)], []


def _frame(call: Progress, objects: list[Object], held: list[Held], opener: Opener) -> Record:
    """What has no address comes last."""
    slots = [*frames.bookkeeping(call), *map(opener.slot, objects), *map(opener.held, held)]
    slots.sort(key=lambda slot: -(slot.address or 0))
    note, frame = "", call.activation.frame
    if call.is_in_prologue:
        note = "being built"
    elif call.activation.function.tuning and (guest := optimised.guest_of(call)):
        note = f"in {guest}, inlined here"
    elif call.is_given_back:
        note = "given back" if frame.size >= 0 else "needs no frame"
    elif call.callee and call.callee.is_library:
        note = f"in a call of {name_of(call.callee.function)}"
    key = frames.key_of(call.watcher, call.depth)
    base = "$fp" if frame.has_frame_pointer else "$sp"
    return Record(key, "frame", frames.title_of(call), tuple(slots), note, base=base)


def _with_marks(watcher: Watcher, calls: list[Progress], stack: list[Record]) -> list[Record]:
    """A register that points into the library's frames, or into none, is not marked."""
    stack = list(stack)
    for name, register in (("$fp", FP), ("$sp", SP)):
        address = watcher.machine.cpu.registers[register]
        at_a_slot = (i for i, r in enumerate(stack) if any(s.address == address for s in r.slots))
        within = (
            index
            for index, call in enumerate(calls)
            if call.bottom <= address < call.activation.frame_pointer + LINKAGE
        )
        if (index := next(at_a_slot, next(within, None))) is not None:
            stack[index] = replace(stack[index], marks=(*stack[index].marks, Mark(name, address)))
    return stack


def _folded(watcher: Watcher, depths: range) -> Record:
    stack, title = watcher.shadow.stack, f"{len(depths):,} more calls"
    if len(depths) <= MOST_CALLS_NAMED:
        functions = dict.fromkeys(call.function for call in stack[depths.start : depths.stop])
        title += f" of {' and '.join(map(name_of, functions))}" * (len(functions) <= 2)
    size = stack[depths.start].frame_pointer - stack[depths.stop].frame_pointer
    return Record(FOLDED_CALLS, "folded", title, note=f"{size:,} bytes")


# The globals and the heap


def _globals(watcher: Watcher) -> Iterator[Object]:
    for data in watcher.module.globals:
        variable = data.variable
        is_hidden = data.is_literal or variable.name.startswith((CELL_PREFIX, ir.LIBRARY_PREFIX))
        if variable.span and variable.declared and not is_hidden:
            address, owner = watcher.address_of(variable), variable.name.partition(".in.")[2]
            note = f"static, in {owner.partition('.')[0]}" if owner else ""
            name = written_name(variable)
            yield Object(f"global {address:x}", name, address, variable.declared, note=note)


def _static_data(globals_: list[Object], opener: Opener) -> Iterator[Record]:
    if shown := globals_[:MOST_GLOBALS] + opener.survey.more_globals:
        hidden = len({each.address for each in globals_} - {each.address for each in shown})
        note = f"and {hidden:,} more" if hidden else ""
        yield Record("globals", "globals", "globals", tuple(map(opener.slot, shown)), note)


def _heap(opener: Opener) -> Iterator[Record]:
    survey = opener.survey
    for block in sorted(survey.blocks, key=lambda block: block.start):
        whole = survey.blocks[block]
        slot, note = opener.slot(whole), f"{block.size:,} byte" + "s" * (block.size != 1)
        if block.span and not block.span.source.is_library:
            note += f", from line {block.span.line}"
        if block not in survey.reached:
            note += "; no variable shown leads here"
        title = slot.type if block in survey.block_types else "block"
        is_empty = isinstance(whole.type, Array) and not whole.type.length
        only = () if is_empty else (replace(slot, key=f"{slot.key} value"),)
        yield Record(whole.key, "heap", title, slot.parts or only, note)
    if hidden := len(survey.shadow.blocks) - len(survey.blocks):
        title = f"{hidden:,} {'more ' * bool(survey.blocks)}block" + "s" * (hidden != 1)
        yield Record(FOLDED_BLOCKS, "heap", title, note="not shown")


# Arrows


def _with_known_targets(found: list[Record]) -> tuple[Record, ...]:
    """An arrow to something that was left out goes to the nearest thing that holds it."""
    keys = {r.key for r in found} | {slot.key for r in found for slot in r.walk()}

    def settled(slot: Slot) -> Slot:
        if slot.parts:
            return replace(slot, parts=tuple(map(settled, slot.parts)))
        target = slot.target
        if not target or target in keys:
            return slot
        if slot.role == "control link":
            return replace(slot, target=FOLDED_CALLS * (FOLDED_CALLS in keys))
        while target and target not in keys:
            target = target[: max(0, target.rfind("["), target.rfind("."))]
        return replace(slot, target=target)

    return tuple(replace(record, slots=tuple(map(settled, record.slots))) for record in found)
