"""Whole programs: as one text for SPIM, or assembled and linked for our own machine."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from types import MappingProxyType

from glasscc import limits
from glasscc.backends.mips.data import data_lines
from glasscc.backends.mips.functions import function_lines
from glasscc.backends.mips.linkage import EXIT
from glasscc.backends.mips.spelling import comment, label_of, statement
from glasscc.collector import seldom_collecting
from glasscc.frontend.types import round_up
from glasscc.ir import code as ir
from glasscc.listing import Line, text_of
from glasscc.machine import faults
from glasscc.machine.assembler import assemble_object
from glasscc.machine.linker import Image, link
from glasscc.machine.memory import DATA_BASE, SEGMENT_BASE, Memory
from glasscc.machine.objects import ObjectCode, Statement
from glasscc.source import Source, Span

LIBRARY_HEADING = comment("The rest is the C library, as much of it as this program reaches.")
START = "sys.start"
SPIM_SEGMENT = 0x1_0000  # its room for code, and for static data, unless it is given more
ALIGNING = 8  # the most padding that a global may need


Piece = tuple[ir.Function | None, list[Line]]


@dataclass(frozen=True, eq=False)
class _Generated(Source):
    """Assembly that remembers what each instruction was made from, by where its text starts."""

    owners: dict[int, tuple[ir.Function | None, Line]] = field(default_factory=dict, repr=False)


@seldom_collecting()
def module_lines(module: ir.Module) -> list[Line]:
    lines = data_lines(module.globals)
    if module.functions:
        lines += [Line("")] if lines else []
        lines.append(Line(statement(".text")))
    if any(function.name == "main" for function in module.functions):
        lines.append(Line(statement(".globl", "main")))
    for function in module.functions:
        lines += [Line(""), *function_lines(function)]
    return lines


def program_lines(own: ir.Module, library: ir.Module) -> list[Line]:
    """A text that SPIM runs as it is."""
    called = {
        instruction.function
        for function in (*own.functions, *library.functions)
        for instruction in function.body
        if isinstance(instruction, ir.Call)
    }
    rest = module_lines(library)
    if primitives := [lines for name, lines in _primitives().items() if name in called]:
        rest += [Line(""), Line(statement(".text"))] if not library.functions else []
        rest += [line for lines in primitives for line in (Line(""), *lines)]
    lines = module_lines(own) + ([Line(""), Line(LIBRARY_HEADING), *rest] if rest else [])
    return _room_for_spim(lines, own.globals + library.globals) + lines


def _room_for_spim(lines: list[Line], globals_: Iterable[ir.Global]) -> list[Line]:
    """SPIM's segments do not grow to fit a program, so a large one says what it needs."""
    flags = []
    if (data := _size_of(globals_)) > SPIM_SEGMENT:
        flags.append(f"-sdata {round_up(data + DATA_BASE - SEGMENT_BASE, SPIM_SEGMENT)}")
        flags.append(f"-ldata {limits.DATA_SIZE}")
    if 2 * 4 * len(lines) > SPIM_SEGMENT:  # a line is seldom more than two instructions
        flags.append(f"-stext {round_up(6 * 4 * len(lines), SPIM_SEGMENT)}")
    advice = comment(f"A large program: run it with spim {' '.join(flags)}")
    return [Line(advice)] if flags else []


def _size_of(globals_: Iterable[ir.Global]) -> int:
    return sum(data.variable.size + ALIGNING for data in globals_)


@seldom_collecting()
def load(
    own: ir.Module,
    library: ir.Module,
    memory: Memory,
    placed: Mapping[str, int] = MappingProxyType({}),
    entry: str = "main",
) -> Image:
    """Assemble and link. Globals in `placed` are in `memory` already, and are left as they are."""
    own_data = [data for data in own.globals if data.variable.name not in placed]
    library_data = tuple(data for data in library.globals if data.variable.name not in placed)
    _make_sure_of_room([*own_data, *library_data], memory, own)

    pieces: list[Piece] = [(function, function_lines(function)) for function in own.functions]
    if entry != "main":
        pieces.append((None, _start(next(f for f in own.functions if f.name == entry))))
    objects = [
        _code(*pieces),
        _data(own_data),
        _library_data(library_data),
        *map(_library_function, library.functions),
        _primitive_code(),
    ]
    labels = {label_of(name): address for name, address in placed.items()}
    return link(objects, memory, labels, entry if entry == "main" else START)


def _make_sure_of_room(globals_: list[ir.Global], memory: Memory, own: ir.Module) -> None:
    """Blame the C, before the assembler can complain of text that the user never saw."""
    if globals_ and memory.heap_end - DATA_BASE + _size_of(globals_) > limits.DATA_SIZE:
        largest = max(globals_, key=lambda data: data.variable.size).variable
        raise faults.memory_limit().at(largest.span or own.functions[0].span, "")


def _start(entry: ir.Function) -> list[Line]:
    """`main` exits by itself. Any other function needs a caller that will."""
    texts = [
        f"{START}:",
        statement("jal", label_of(entry.name)),
        statement("move", "$a0", "$v0" if entry.result else "$zero"),
        statement("li", "$v0", EXIT),
        statement("syscall"),
    ]
    return [Line(text, entry.span) for text in texts]


def _code(*pieces: Piece) -> ObjectCode:
    """Compiled code says the same few things again and again, so each is assembled once."""
    owned = [(function, line) for function, lines in pieces for line in lines]
    source = _Generated(text_of(line for _, line in owned), "generated MIPS")
    statements: list[Statement] = []
    labels: dict[str, int] = {}
    needs: dict[str, Span] = {}
    for (function, line), start in zip(owned, source.line_starts, strict=False):
        alone = _assembled_alone(line.text.partition("#")[0].rstrip())
        for name in alone.code_labels:
            labels[name] = len(statements)
        for instruction, operands, within, _ in alone.statements:
            span = Span(source, start + within.start, start + within.end)
            source.owners[span.start] = function, line
            statements.append(Statement(instruction, operands, span, line.span))
        needs.update(alone.needs)
    outside = {name: span for name, span in needs.items() if name not in labels}
    return ObjectCode(tuple(statements), labels, needs=outside)


@lru_cache(maxsize=4096)
def _assembled_alone(text: str) -> ObjectCode:
    return assemble_object(Source(text, "generated MIPS"))


def _data(globals_: Iterable[ir.Global]) -> ObjectCode:
    return assemble_object(Source(text_of(data_lines(globals_)), "generated MIPS"))


def translation_at(image: Image, index: int) -> tuple[ir.Function | None, Line]:
    """The function and the line of our MIPS that the instruction at `index` belongs to."""
    source, start, _ = image.statements[index].span
    assert isinstance(source, _Generated)
    return source.owners[start]


# The library's functions and globals are the same objects from one program to the next.


@cache
def _library_function(function: ir.Function) -> ObjectCode:
    return _code((function, function_lines(function)))


@lru_cache(maxsize=64)
def _library_data(globals_: tuple[ir.Global, ...]) -> ObjectCode:
    return _data(globals_)


@cache
def _primitive_code() -> ObjectCode:
    return _code(*((None, lines) for lines in _primitives().values()))


@cache
def _primitives() -> dict[str, list[Line]]:
    text = (files("glasscc.backends.mips") / "primitives.s").read_text(encoding="utf-8")
    routines = text.split("\n\n")
    return {routine.partition(":")[0]: [*map(Line, routine.splitlines())] for routine in routines}
