"""The rules for C cells: what a notebook remembers from one to the next."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from glasscc import limits
from glasscc.arithmetic import Scalar
from glasscc.backends import mips
from glasscc.diagnostics import CompileError, Report
from glasscc.frontend import parser, syntax, types
from glasscc.frontend.checker import defined_functions
from glasscc.frontend.preprocessor import preprocess
from glasscc.ir.code import LIBRARY_PREFIX
from glasscc.machine.console import Console
from glasscc.machine.emulator import Machine
from glasscc.machine.faults import Fault
from glasscc.machine.result import Result
from glasscc.program import Program
from glasscc.runtime import values
from glasscc.runtime.launch import Launch
from glasscc.source import Source, Span
from glasscc_kernel.notebook import catalogue
from glasscc_kernel.notebook.catalogue import Definition
from glasscc_kernel.notebook.cell import FINISHED, VALUE, Cell, Known, compile_cell
from glasscc_kernel.notebook.memos import Memo, difference, keys_defined
from glasscc_kernel.notebook.storage import Storage

__all__ = ["Cell", "Definition", "Notebook", "Outcome", "mips", "Machine", "limits"]

INPUT_BUFFER = LIBRARY_PREFIX + "input_"  # one cell's unread input is not the next one's


@dataclass(frozen=True)
class Outcome:
    result: Result | None  # None if the cell had nothing to run
    value: str | None
    asides: list[str]


class Prepared(NamedTuple):
    storage: Storage  # a copy of memory, with the cell's globals in it
    launch: Launch | None  # None if the cell has nothing to run


class Notebook:
    def __init__(self) -> None:
        self.known = Known()
        self._storage = Storage()

    def compile(self, source: Source) -> Cell:
        """Compile a cell, changing nothing."""
        if mentions_main := bool(re.search(r"\bmain\b", source.text)):
            with suppress(CompileError):  # what it lacks may be in the notebook
                alone = compile_cell(source, Known(), as_program=True)
                if alone.entry:
                    return replace(alone, stands_alone=True)
        is_program = mentions_main and self._has_main(source)
        try:
            return compile_cell(source, self.known, is_program)
        except CompileError:
            # After `#define N 5`, a later cell's `int N;` is meant as the new meaning of `N`.
            plain = replace(self.known, macros={})
            redefined = keys_defined(_outline(source, plain)) & set(self.known.macros)
            if not redefined:
                raise
        macros = {name: m for name, m in self.known.macros.items() if name not in redefined}
        return compile_cell(source, replace(self.known, macros=macros), is_program)

    def _has_main(self, source: Source) -> bool:
        outlines = (_outline(source, known) for known in (Known(), self.known))
        return any("main" in defined_functions(o) for o in outlines)

    def launch(self, cell: Cell) -> Launch | None:
        """The run that `run` would make now, for a picture or the debugger to make again."""
        return self.prepare(cell).launch

    def prepare(self, cell: Cell) -> Prepared:
        storage = self._storage.copy()
        own = {data.variable.name for data in cell.translation.module.globals}
        globals_ = cell.module.globals + (() if cell.stands_alone else cell.library.globals)
        unread = {g.variable.name for g in globals_ if g.variable.name.startswith(INPUT_BUFFER)}
        try:
            addresses = storage.place(globals_, afresh=(own - cell.initialised) | unread)
        except Fault as fault:
            largest = max(globals_, key=lambda data: data.variable.size).variable
            raise fault.at(largest.span or cell.translation.syntax.span, "") from None
        if cell.stands_alone:
            return Prepared(storage, Program(cell.translation).launch())
        if cell.entry is None:
            return Prepared(storage, None)
        if cell.translation.options:
            storage.forget_tags()
        state = storage.memory, storage.shadow, addresses
        return Prepared(storage, Launch(cell.module, cell.library, cell.entry, *state))

    def run(
        self,
        cell: Cell,
        console: Console,
        limit: int | None = None,
        checked: bool = True,
        prepared: Prepared | None = None,
    ) -> Outcome:
        """Run a cell on a copy of memory, and keep that and its definitions only if all is well."""
        (storage, launch), result, value = prepared or self.prepare(cell), None, None
        if launch and cell.stands_alone:
            result = launch.run(console, checked, limit)
        elif launch:
            watcher = launch.watched(console, checked)
            result = watcher.run(limit)
            storage.memory, storage.shadow = watcher.machine.cpu.memory, watcher.shadow
            if cell.translation.options:
                storage.forget_tags()
            value = _value(cell, storage, launch.placed)
        known = _after(self.known, cell)
        outcome = Outcome(result, value, catalogue.asides(cell, self.known, known))
        self.known, self._storage = known, storage
        return outcome

    def remember(self, cell: Cell, prepared: Prepared | None = None) -> list[str]:
        """Keep a cell's definitions without running it, if none needs the run. Says what it did."""
        if cell.initialised:
            return [
                f"Nothing here is remembered: only a run gives `{min(cell.initialised)}` its "
                "value, and the debugger runs on a copy of memory."
            ]
        before, self._storage = self.known, (prepared or self.prepare(cell)).storage
        self.known = _after(before, cell)
        return catalogue.asides(cell, before, self.known)

    def definitions(self) -> list[Definition]:
        return catalogue.definitions(self.known)

    def forget(self, names: Iterable[str] = ()) -> list[str]:
        """Drop these definitions, or all of them and memory too. Says what was dropped."""
        names = set(names)
        if not names:
            self.known, self._storage = Known(), Storage()
            return ["Forgot everything."]
        self.known, asides = catalogue.without(self.known, names)
        return asides


def _outline(source: Source, known: Known) -> syntax.Unit:
    """As much of the cell as can be parsed, to see what it defines."""
    tokens = preprocess(source, Report(), known.macros).tokens
    return parser.parse(source, tokens, Report(), known.is_type_name, as_cell=True)


def _value(cell: Cell, storage: Storage, addresses: Mapping[str, int]) -> str | None:
    memory = storage.memory
    if cell.value_type is None or not memory.load(addresses[FINISHED], Scalar.I32):
        return None  # `exit` may have ended the run early
    address = addresses[VALUE]
    if isinstance(cell.value_type, types.Array):
        address = int(memory.load(address, Scalar.POINTER))
    try:
        return values.show(memory, address, cell.value_type)
    except Fault as fault:
        assert cell.translation.syntax.value is not None
        raise fault.at(cell.translation.syntax.value.span, "") from None


def _after(known: Known, cell: Cell) -> Known:
    """The latest definition of a name wins, whether it is a macro or anything else."""
    source = cell.translation.source
    macros = {**known.macros, **cell.macros} if cell.stands_alone else dict(cell.macros)
    new_macros = {name for name, macro in macros.items() if macro.span.source is source}
    memos = {k: m for k, m in known.memos.items() if k not in new_macros and k not in cell.dropped}
    replaced = [memos[m.key].span for m in cell.memos if m.kind == "enum" and m.key in memos]
    memos = {k: m for k, m in memos.items() if not any(_is_within(m.span, s) for s in replaced)}
    for memo in cell.memos:
        if not _only_repeats(memo, memos.get(memo.key)):
            memos.pop(memo.key, None)
            memos[memo.key] = replace(memo, macros_after=macros)
        if memo.key not in new_macros and cell.stands_alone and memo.key not in cell.macros:
            macros.pop(memo.key, None)
    gone = {name: why for name, why in {**known.gone, **cell.dropped}.items() if name not in memos}
    return Known(memos, macros, gone)


def _is_within(constant: Span, enum: Span) -> bool:
    return (
        constant.source is enum.source and enum.start <= constant.start < constant.end <= enum.end
    )


def _only_repeats(new: Memo, old: Memo | None) -> bool:
    """A prototype does not make us forget the function's body."""
    is_prototype = new.kind == "prototype" and old is not None and old.kind == "function"
    return is_prototype and old is not None and not difference(old.symbol.type, new.symbol.type)
