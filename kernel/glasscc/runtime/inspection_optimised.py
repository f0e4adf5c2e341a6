"""The record of an optimised call, in which most variables have no slot of their own."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from glasscc.frontend import types
from glasscc.ir import code as ir
from glasscc.ir.code import scalar_of
from glasscc.machine.memory import DATA_BASE
from glasscc.runtime import inspection_frames as frames
from glasscc.runtime.extents import inlined_from
from glasscc.runtime.inspection_calls import Progress, name_of
from glasscc.runtime.inspection_objects import BITS, Held, Object
from glasscc.runtime.locations import locate
from glasscc.runtime.moments import Role
from glasscc.runtime.shadow import written_name


def contents_of(call: Progress) -> tuple[list[Object], list[Held]]:
    """What lies in the frame so far, and the variables that do not."""
    found = [*_variables(call)]
    in_frame = [*(each for each in found if isinstance(each, Object)), *_other_slots(call)]
    has_room = [each for each in in_frame if each.address >= call.bottom]
    return has_room, [each for each in found if isinstance(each, Held)]


def guest_of(call: Progress) -> str:
    """The inlined function whose code is running in this frame, if there is one."""
    step = None if call.is_in_shared_epilogue else call.instruction
    return inlined_from(step.span if step else None, call.activation.function, call.watcher.module)


def _variables(call: Progress) -> Iterator[Object | Held]:
    active, function, guest = call.activation, call.activation.function, guest_of(call)
    arrays = [step for step in call.routine.body if isinstance(step, ir.Allocate)]
    hidden = {array.dest.span for array in arrays}  # their pointers and lengths share their names
    named = [v for v in (*function.parameters, *function.locals) if v.span and v.span not in hidden]
    located = {variable: locate(call, variable) for variable in named}
    # Each inlined call has its own copy of a variable, but one row does for those that are gone.
    shown = {variable.span for variable, place in located.items() if place}
    uses = Counter(written_name(v) for v in {v.span: v for v in named}.values())
    for variable, place in located.items():
        owner = inlined_from(variable.span, function, call.watcher.module)
        if place is None and (variable.span in shown or owner not in ("", guest)):
            continue
        shown.add(variable.span)
        name, type_ = written_name(variable), variable.declared or frames.TYPES[scalar_of(variable)]
        role: Role = "argument" if variable.role == "parameter" else "local"
        notes = []
        if place and place.register:
            saver = f", saved by {name_of(place.saver.function)}" if place.saver else ""
            notes.append(f"in `{place.register}`{saver}")
        elif place and variable in call.routine.allocation.spilled:
            notes.append("spilled")
        if owner:
            notes.append(f"of inlined {owner}")
        elif uses[name] > 1 and variable.span:
            notes.append(f"of line {variable.span.line}")
        note = "; ".join(notes)
        if place and not place.register:
            slot = frames.object_at(call, name, active.frame.variables[variable], type_, role)
            yield replace(slot, note=note)
        elif call.is_in_prologue and variable.role != "parameter":
            continue
        else:
            data = place.read(call.watcher, scalar_of(variable).size) if place else None
            key = f"{frames.key_of(call.watcher, call.depth)} {variable.name}"
            yield Held(key, name, type_, role, data, note)


def _other_slots(call: Progress) -> Iterator[Object]:
    active, frame = call.activation, call.activation.frame
    type_: types.Type
    for register, offset in frame.saved_registers.items():
        type_ = types.DOUBLE if register.startswith("$f") else types.INT
        if type_ is types.INT and call.watcher.word_at(active.frame_pointer + offset) >= DATA_BASE:
            type_ = BITS  # most likely an address
        found = frames.object_at(call, register, offset, type_, "saved register")
        yield replace(found, is_blank=offset in call.unwritten, note="the caller's")
    for variable, offset in frame.variables.items():
        place = locate(call, variable)
        is_here = place is not None and not place.register
        if variable.span and is_here:
            continue
        type_ = variable.declared or frames.TYPES[scalar_of(variable)]
        note = frames.PURPOSES.get(variable.name.partition("_")[0], "spilled")
        if variable.span:
            is_passed = variable.role == "parameter" and variable not in frame.arrivals
            note = f"where `{written_name(variable)}` was passed" if is_passed else ""
            note = note or f"room for `{written_name(variable)}`"
        elif variable.name.startswith("extras"):
            type_ = types.VOID  # each call fills it anew
        found = frames.object_at(
            call, "" if variable.span else variable.name, offset, type_, "temporary"
        )
        yield replace(found, is_blank=not is_here, note=note)
    for key, array in active.regions.items():
        if array.type and array.size:
            found = frames.object_at(
                call, array.name, array.start - active.frame_pointer, array.type, "local"
            )
            yield replace(found, key=f"{found.key} {key}", note="of variable length")
