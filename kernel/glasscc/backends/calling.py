"""The parts of the calling sequence that every processor shares."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from glasscc.arithmetic import Scalar
from glasscc.backends.writer import Writer
from glasscc.ir import code as ir
from glasscc.ir.code import Var, scalar_of


def call(out: Writer, instruction: ir.Call) -> None:
    with temporaries_saved(out, instruction):
        _pass_arguments(out, instruction)
        out.emit(out.repertoire.call, out.repertoire.label_of(instruction.function))
        if dest := instruction.dest:
            out.assign(dest, out.target.registers_for(scalar_of(dest)).result)


@contextmanager
def temporaries_saved(out: Writer, instruction: ir.Call) -> Iterator[None]:
    """At -O0, those that are wanted after a call wait in the frame."""
    homes = out.allocation.registers
    saved = {homes[temp]: temp for temp in out.allocation.saved.get(instruction, ())}
    for register, temp in saved.items():
        slot = out.at(out.frame.saved_registers[register], out.repertoire.frame_pointer)
        out.store(register, slot, scalar_of(temp), f"save {temp.name} across the call")
    yield
    for register, temp in saved.items():
        slot = out.at(out.frame.saved_registers[register], out.repertoire.frame_pointer)
        out.load(register, slot, scalar_of(temp), f"restore {temp.name}")


def _pass_arguments(out: Writer, instruction: ir.Call) -> None:
    """One argument may be in the register that another is bound for, so the order matters."""
    homes, arguments = out.allocation.registers, instruction.arguments
    places, _ = out.target.pass_arguments(map(scalar_of, arguments))
    moves: dict[str, str] = {}
    others: dict[str, ir.Operand] = {}
    crossing: dict[str, ir.Operand] = {}
    for number, (argument, place) in enumerate(zip(arguments, places, strict=True), 1):
        if isinstance(place, int):
            register, scalar = out.fetch(argument), scalar_of(argument)
            if out.target.widens_stack_arguments and not scalar.is_float:
                scalar = Scalar.I32
            slot = out.at(place, out.repertoire.stack_pointer)
            out.store(register, slot, scalar, f"argument {number}")
            out.release()
        elif out.target.crosses(scalar_of(argument), place):
            crossing[place] = argument
        elif not out.function.tuning:  # then nothing lives in an argument register
            out.fetch_into(place, argument)
        elif isinstance(argument, Var) and argument in homes:
            moves[place] = homes[argument]
        else:
            others[place] = argument
    if crossing:  # once the integers are out of its way, and before the floats move
        assert out.repertoire.to_words
        moves = _shuffle_among(out, moves, out.target.integers.arguments)
        for register, argument in crossing.items():
            out.repertoire.to_words(out, register, out.fetch(argument), scalar_of(argument))
            out.release()
    _shuffle(out, moves)
    for register, argument in others.items():
        out.fetch_into(register, argument)


def borrowed(out: Writer) -> Iterator[tuple[str, str, Scalar]]:
    """The callee-saved registers that the function uses, and where it keeps their old values."""
    if out.function.tuning:
        for register, offset in out.frame.saved_registers.items():
            yield register, out.at(*out.in_frame(offset)), _widest(out, register)


def _widest(out: Writer, register: str) -> Scalar:
    floats = out.target.floats
    return Scalar.F64 if register in floats.colours() + floats.spare else Scalar.I32


def receive_arguments(out: Writer) -> None:
    """Those bound for memory go first, before their registers can be wanted for others."""
    frame, homes = out.frame, out.allocation.registers
    crossing = {p: r for p, r in frame.arrivals.items() if out.target.crosses(scalar_of(p), r)}
    arrivals = {p: r for p, r in frame.arrivals.items() if p not in crossing}
    for parameter, register in arrivals.items():
        if parameter in frame.variables:
            out.assign(parameter, register)
    kept = [p for p in out.function.parameters if p in homes and p in out.allocation.live_at_entry]
    moves = {homes[p]: arrivals[p] for p in kept if p in arrivals}
    if crossing:  # once the floats are out of its way, and before the integers move
        assert out.repertoire.from_words
        moves = _shuffle_among(out, moves, out.target.floats.colours())
        for parameter in (p for p in crossing if p in kept or p in frame.variables):
            result = out.result_for(parameter)
            out.repertoire.from_words(out, result, crossing[parameter], scalar_of(parameter))
            out.assign(parameter, result)
    _shuffle(out, moves)
    for parameter in (p for p in kept if p not in frame.arrivals):
        out.load(homes[parameter], out.home(parameter), scalar_of(parameter), parameter.name)


def _shuffle_among(
    out: Writer, sources: Mapping[str, str], registers: tuple[str, ...]
) -> dict[str, str]:
    """Make the moves that end in `registers`, and give back the rest."""
    _shuffle(out, {to: source for to, source in sources.items() if to in registers})
    return {to: source for to, source in sources.items() if to not in registers}


def _shuffle(out: Writer, sources: Mapping[str, str]) -> None:
    for to, source in in_sequence(
        sources, lambda r: out.target.registers_for(_widest(out, r)).spare[0]
    ):
        out.move(to, source, _widest(out, to))


def in_sequence(
    sources: Mapping[str, str], spare: Callable[[str], str]
) -> Iterator[tuple[str, str]]:
    """Each move as (to, from). `spare(r)` names a free register of the same class as `r`."""
    pending = {to: source for to, source in sources.items() if to != source}
    while pending:
        if to := next((r for r in pending if r not in pending.values()), None):
            yield to, pending.pop(to)
        else:  # only cycles are left: break one
            blocked = next(iter(pending))
            yield spare(blocked), blocked
            pending = {to: spare(r) if r == blocked else r for to, r in pending.items()}
