"""One activation record: what lies in it, its two words of bookkeeping, and its title."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from glasscc.arithmetic import Scalar
from glasscc.backends.mips import translation_at
from glasscc.backends.mips.target import MIPS
from glasscc.frontend import types
from glasscc.frontend.types import Pointer, Type
from glasscc.ir import code as ir
from glasscc.ir.code import scalar_of
from glasscc.ir.operands import written_by
from glasscc.machine.processor import address_of
from glasscc.machine.registers import RA
from glasscc.runtime import values
from glasscc.runtime.assembly import index_at
from glasscc.runtime.inspection_calls import Progress, is_cell, is_own, name_of
from glasscc.runtime.inspection_objects import Object
from glasscc.runtime.inspection_slots import hexadecimal
from glasscc.runtime.locations import locate, register_bytes
from glasscc.runtime.moments import UNASSIGNED, Role, Slot
from glasscc.runtime.shadow import written_name
from glasscc.runtime.watcher import Watcher

OVERWRITTEN = "overwritten"
LONGEST_QUOTE = 24
TYPES: dict[Scalar, Type] = {
    Scalar.POINTER: Pointer(types.VOID),
    Scalar.I8: types.CHAR,
    Scalar.U8: types.UNSIGNED_CHAR,
    Scalar.I16: types.SHORT,
    Scalar.U16: types.UNSIGNED_SHORT,
    Scalar.I32: types.INT,
    Scalar.U32: types.UNSIGNED,
    Scalar.F32: types.FLOAT,
    Scalar.F64: types.DOUBLE,
}
PURPOSES = {  # of the variables that lowering adds
    "result": "where the struct is to be returned",
    "returned": "room for a struct that a call returns",
    "passed": "the copy of a struct that a call is given",
    "from": "the next word to copy",
    "to": "where the next word goes",
    "end": "where the copying stops",
    "extras": "for variadic arguments",
}


def key_of(watcher: Watcher, depth: int) -> str:
    return f"{watcher.shadow.stack[depth].function.name}#{depth}"


def objects_in(call: Progress) -> Iterator[Object]:
    """All that the frame has room for so far, apart from its return address and control link."""
    everything = (*_variables(call), *_saved_registers(call), *_outgoing(call))
    return (each for each in everything if not call.is_in_prologue or each.address >= call.bottom)


def object_at(call: Progress, name: str, offset: int, type_: Type, role: Role) -> Object:
    base = call.activation.frame_pointer
    key = f"{key_of(call.watcher, call.depth)} {offset}"
    return Object(key, name, base + offset, type_, role, base=call.base)


def _variables(call: Progress) -> Iterator[Object]:
    active, function = call.activation, call.activation.function
    allocations = [step for step in function.body if isinstance(step, ir.Allocate)]
    added: dict[ir.Operand, str] = {a.length: "the length it was made with" for a in allocations}
    added |= {allocation.dest: "where the array is" for allocation in allocations}
    uses = Counter(written_name(v) for v in active.frame.variables if v not in added)
    for variable, offset in active.frame.variables.items():
        type_ = variable.declared or TYPES[scalar_of(variable)]
        role: Role = "argument" if variable.role == "parameter" else "local"
        name, note, is_blank = written_name(variable), "", _is_blank(call, variable, offset)
        if variable.role == "temporary":
            name, role, note = variable.name, "temporary", "" if is_blank else "spilled"
        elif variable in added:
            name, role, note = variable.name, "temporary", added[variable]
        elif not variable.span:
            name, note = variable.name, PURPOSES[variable.name.partition("_")[0]]
            role = "temporary" if role == "local" else role
            type_ = types.VOID if name.startswith("extras") else type_  # each call fills it anew
        elif offset in call.unwritten:
            note = f"still in `{active.frame.arrivals[variable]}`"
        elif is_struct_copy(call, variable):
            note = "a struct goes as the address of a copy"
        elif uses[name] > 1:
            note = f"of line {variable.span.line}"
        region = active.regions.get(offset) if _is_tracked(call, variable) else None
        found = object_at(call, name, offset, type_, role)
        yield replace(found, region=region, is_blank=is_blank, note=note)
    for variable, array in call.arrays():
        assert array.type is not None
        found = object_at(call, array.name, array.start - active.frame_pointer, array.type, "local")
        if array.size:
            key = f"{key_of(call.watcher, call.depth)} {variable.name}"
            yield replace(found, key=key, region=array, note="of variable length")


def _is_tracked(call: Progress, variable: ir.Var) -> bool:
    routine = call.routine
    is_checked = variable in routine.doubtful or variable in routine.pointed_at
    return call.watcher.tracks_every_local or is_checked or not variable.scalar


def _is_blank(call: Progress, variable: ir.Var, offset: int) -> bool:
    if variable.role == "temporary":
        return not call.holds(variable)
    if variable.role == "parameter":
        return offset in call.unwritten
    if call.is_in_prologue or call.is_initialising(variable):
        return True
    if call.watcher.shadow.has_missed_stores:
        return False  # an overflow may have written to it
    # A local gets its region when it is first assigned, or its address is first taken.
    return _is_tracked(call, variable) and offset not in call.activation.regions


def is_struct_copy(call: Progress, parameter: ir.Var) -> bool:
    active = call.activation
    if parameter.role != "parameter" or active.call is None:
        return False
    given = dict(zip(active.function.parameters, active.call.arguments, strict=False))
    argument = given.get(parameter)
    return isinstance(argument, ir.Address) and _is_copy(argument.variable)


def _is_copy(variable: ir.Var) -> bool:
    return variable.span is None and variable.name.startswith("passed")


def _saved_registers(call: Progress) -> Iterator[Object]:
    saved = call.saved()
    for register, offset in call.activation.frame.saved_registers.items():
        unused = types.DOUBLE if register.startswith("$f") else types.INT
        temporary = saved.get(register)
        type_ = TYPES[scalar_of(temporary)] if temporary else unused
        note = _meaning(call.activation.function, temporary) if temporary else ""
        found = object_at(call, register, offset, type_, "saved register")
        yield replace(found, is_blank=not temporary, note=note)


def _meaning(function: ir.Function, temporary: ir.Var) -> str:
    """What the source calls a temporary's value, where that is certain."""
    match [step for step in function.body if written_by(step) == temporary]:
        case [ir.Call(span=span)] if len(span.text) <= LONGEST_QUOTE and "\n" not in span.text:
            return f"{temporary.name}, the result of `{span.text}`"
    return temporary.name


def _outgoing(call: Progress) -> Iterator[Object]:
    """Arguments that have been put in the stack, until the callee's record shows them."""
    made = call.instruction
    has_returned = any("jal" in line.text.split()[:1] for line in call.lines[0])
    if not isinstance(made, ir.Call) or call.callee or has_returned:
        return
    if made not in call.routine.allocation.saved:
        return  # it is another function's, in a run that has lost its way
    places, _ = MIPS.pass_arguments(map(scalar_of, made.arguments))
    in_stack = [(n, place) for n, place in enumerate(places) if isinstance(place, int)]
    stored = call.stores_made - len(call.routine.allocation.saved[made])
    for number, place in in_stack[: max(0, stored)]:
        offset = call.bottom + place - call.activation.frame_pointer
        type_ = TYPES[scalar_of(made.arguments[number])]
        found = object_at(call, "", offset, type_, "argument")
        yield replace(found, note=f"number {number + 1} of the next call")


# Bookkeeping


def bookkeeping(call: Progress) -> list[Slot]:
    """An optimised function keeps no control link unless it sets `$fp`."""
    if call.activation.frame.has_frame_pointer:
        return [return_address(call), control_link(call)]
    return [return_address(call)]


def return_address(call: Progress) -> Slot:
    slot = _word(call, 4, "return address")
    frame = call.activation.frame
    if frame.is_leaf or (call.is_given_back and not frame.has_frame_pointer):
        value = hexadecimal(call.watcher.machine.cpu.registers[RA])
        return replace(slot, value=value, address=None, offset=None, note="in `$ra`")
    if slot.value == UNASSIGNED:
        return replace(slot, note="still in `$ra`")
    image, made = call.watcher.machine.image, call.activation.call
    address = int(slot.value, 16)
    index = index_at(address) - 1  # of the `jal`
    is_code = address % 4 == 0 and 0 <= index < len(image.statements)
    function, line = translation_at(image, index) if is_code else (None, None)
    if made is None:
        is_intact = address == address_of(len(image.statements)) or index == image.entry
    else:
        is_intact = line is not None and line.origin is made and line.text.split()[0] == "jal"
    if not is_intact:
        return replace(slot, note=OVERWRITTEN + (not is_code) * ": no instruction is there")
    if made and function and is_own(function, call.watcher.module):
        return replace(slot, note=f"line {made.span.line}, in {name_of(function)}")
    return replace(slot, note="the start-up code")


def control_link(call: Progress) -> Slot:
    slot, watcher = _word(call, 0, "control link"), call.watcher
    stack = watcher.shadow.stack
    older = (d for d in reversed(range(call.depth)) if stack[d].frame.has_frame_pointer)
    depth = next(older, -1)  # the optimised calls in between have left `$fp` alone
    caller = stack[depth] if depth >= 0 else None
    if slot.value == UNASSIGNED:
        return slot
    if int(slot.value, 16) != (caller.frame_pointer if caller else 0):
        return replace(slot, note=OVERWRITTEN)
    if caller and is_own(caller.function, watcher.module):
        return replace(slot, target=f"{key_of(watcher, depth)} 0")
    return replace(slot, note="the start-up code's frame" if caller else "no frame is older")


def _word(call: Progress, offset: int, role: Role) -> Slot:
    address = call.activation.frame_pointer + offset
    value = UNASSIGNED if offset in call.unwritten else hexadecimal(call.watcher.word_at(address))
    return Slot(
        f"{key_of(call.watcher, call.depth)} {offset}",
        "",
        value,
        role,
        address,
        address - call.base,
    )


# The title


def title_of(call: Progress) -> str:
    """`fact(3)`, with the values that the parameters have now."""
    function = call.activation.function
    if is_cell(function):
        return name_of(function)
    arguments = (_argument(call, parameter) for parameter in function.parameters if parameter.span)
    return f"{name_of(function)}({', '.join(arguments)})"


def _argument(call: Progress, parameter: ir.Var) -> str:
    frame, watcher = call.activation.frame, call.watcher
    type_ = parameter.declared
    if is_struct_copy(call, parameter):
        return "{…}"
    if call.activation.function.tuning:
        if (location := locate(call, parameter)) is None:
            return "…"
        data = location.read(watcher, parameter.size)
    elif frame.variables[parameter] in call.unwritten:
        data = register_bytes(watcher, frame.arrivals[parameter])
    else:
        place = call.activation.frame_pointer + frame.variables[parameter]
        data = values.peek(watcher.machine.cpu.memory, place, parameter.size)
    if isinstance(type_, types.Arithmetic):
        spelt = values.number(type_.scalar.format.unpack_from(data)[0], type_)
        return spelt.partition(" ")[2] or spelt  # of `97 'a'`, the character
    return written_name(parameter) if any(data) else "NULL"


def in_register(watcher: Watcher, register: str, scalar: Scalar) -> str:
    value = scalar.format.unpack_from(register_bytes(watcher, register))[0]
    if scalar is Scalar.POINTER:
        return hexadecimal(value) if value else "NULL"
    return values.number(value, TYPES[scalar])
