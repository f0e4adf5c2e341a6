"""What a call was given and what it gave back, each in a few characters of C."""

from collections.abc import Iterator
from itertools import zip_longest

from glasscc.arithmetic import Scalar, wrap
from glasscc.frontend import types
from glasscc.frontend.types import ILP32, Array, Pointer, Struct, Type
from glasscc.ir import code as ir
from glasscc.ir.code import scalar_of
from glasscc.machine.faults import Fault
from glasscc.machine.memory import STACK_TOP, Memory
from glasscc.runtime import values
from glasscc.runtime.hooks import RESULT
from glasscc.runtime.locations import Location
from glasscc.runtime.shadow import Activation, Tag, written_name
from glasscc.runtime.values import show
from glasscc.runtime.watcher import Watcher

MOST_SCALARS = 8  # of a struct
LONGEST_STRING = 256  # bytes that are looked at
# The IR keeps only the machine's view of a result.
RESULT_TYPES = {
    Scalar.I8: types.CHAR,
    Scalar.U8: types.UNSIGNED_CHAR,
    Scalar.I16: types.SHORT,
    Scalar.U16: types.UNSIGNED_SHORT,
    Scalar.I32: types.INT,
    Scalar.U32: types.UNSIGNED,
    Scalar.F32: types.FLOAT,
    Scalar.F64: types.DOUBLE,
}


def arguments_of(watcher: Watcher, activation: Activation) -> Iterator[tuple[str, str]]:
    """Each parameter's name and value: just after the prologue or, if optimised, just before."""
    passed = activation.call.arguments if activation.call else ()
    for parameter, argument in zip_longest(activation.function.parameters, passed):
        if parameter is None or parameter.span is None or parameter.declared is None:
            continue  # the address for a returned struct
        place = _place_of(activation, parameter)
        [number] = scalar_of(parameter).format.unpack(place.read(watcher, parameter.size))
        if copied := _struct_copied_for(argument):
            value = _stored(watcher, number, copied)
        elif isinstance(parameter.declared, Pointer):
            tagged, tag = watcher.shadow.words.get(place.address or 0, (None, None))
            if activation.function.tuning:
                tagged, tag = number, watcher.static_at(number)
            target = parameter.declared.target
            value = _pointer(watcher, number, tag if tagged == number else None, target)
        else:
            value = values.number(number, parameter.declared)
        yield written_name(parameter), value


def _place_of(activation: Activation, parameter: ir.Var) -> Location:
    frame = activation.frame
    if activation.function.tuning and parameter in frame.arrivals:
        return Location(frame.arrivals[parameter])
    return Location(address=activation.frame_pointer + frame.variables[parameter])


def room_for_result(watcher: Watcher, activation: Activation) -> int:
    """Where a struct is to be returned, or 0. Ask at the same time as for the arguments."""
    match activation.function.parameters:
        case (first, *_) if first.span is None and isinstance(first.declared, Pointer):
            return int.from_bytes(_place_of(activation, first).read(watcher, 4), "little")
    return 0


def result_of(watcher: Watcher, activation: Activation, register: int, room: int) -> str:
    """As the function returns; "" if it is `void`."""
    function, cpu = activation.function, watcher.machine.cpu
    match function.result, function.parameters:
        case None, (first, *_) if first.span is None and isinstance(first.declared, Pointer):
            return _stored(watcher, room, first.declared.target)
        case Scalar.POINTER, _:
            return _pointer(watcher, cpu.registers[register], activation.tags.get(RESULT), None)
        case Scalar() as scalar, _:
            floats = cpu.doubles if scalar is Scalar.F64 else cpu.singles
            number = floats[0] if scalar.is_float else wrap(cpu.registers[register], scalar)
            scratch = Memory()
            scratch.store(STACK_TOP - 4, scalar, number)
            return show(scratch, STACK_TOP - 4, RESULT_TYPES[scalar])
    return ""


def _struct_copied_for(argument: ir.Operand | None) -> Struct | None:
    """A struct is passed as the address of a nameless copy, which the caller makes."""
    match argument:
        case ir.Address(ir.Var(span=None, declared=Struct() as struct)):
            return struct
    return None


def _stored(watcher: Watcher, address: int, type_: Type) -> str:
    try:
        return show(watcher.machine.cpu.memory, address, type_, MOST_SCALARS)
    except Fault:  # with the checks off, anything may have been overwritten
        return "?"


def _pointer(watcher: Watcher, address: int, tag: Tag, target: Type | None) -> str:
    """A string by its text, and a variable by its name. `target` is None if it is not known."""
    if address == 0:
        return "NULL"
    if tag and tag.start <= address <= tag.start + tag.size:
        offset, shadow = address - tag.start, watcher.shadow
        element = tag.type.element if isinstance(tag.type, Array) else None
        exists = tag in shadow.live or tag.kind in ("global", "literal")
        if (target or element) == types.CHAR and exists and shadow.is_assigned(tag, address):
            rest = Array(types.CHAR, min(tag.size - offset, LONGEST_STRING))
            if rest.length and (text := _stored(watcher, address, rest)).startswith('"'):
                return text
        if tag.name and tag.kind in ("local", "global"):
            is_element = target == element if target else not isinstance(element, Array)
            if element and is_element and not offset % ILP32.size_of(element):
                return tag.name + f" + {offset // ILP32.size_of(element)}" * bool(offset)
            if not offset and target in (tag.type, None):
                return f"&{tag.name}"
    return f"{address & 0xFFFF_FFFF:#010x}"
