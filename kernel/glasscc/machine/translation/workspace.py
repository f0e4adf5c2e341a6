"""The machine's state, moved into WebAssembly's memories for as long as translated code runs."""

from __future__ import annotations

import struct
from array import array
from functools import cache
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import wasmtime

from glasscc import limits
from glasscc.machine.memory import (
    ALWAYS_MAPPED_END,
    PAGE_SIZE,
    SEGMENT_BASE,
    STACK_END,
    STACK_LIMIT,
    Memory,
)
from glasscc.machine.translation import layout
from glasscc.machine.translation.layout import CHUNK, GUEST, Why, offset_of, stop_code
from glasscc.machine.translation.wasm import Space, Unit

if TYPE_CHECKING:
    from glasscc.machine.emulator import Machine

WASM_PAGE = 0x1_0000
REGISTERS = struct.Struct("<34i")
BLANK = bytes(PAGE_SIZE)

# Go from chunk to chunk, until one stops for a reason of its own.
DRIVER = Unit(
    f"""(module (import "" "" (table 0 funcref))
  (func (export "it") (param $pc i64) (result i64) (local $chunk i32)
    (loop $next
      (local.set $chunk (i32.div_u (i32.wrap_i64 (local.get $pc)) (i32.const {CHUNK})))
      (if (ref.is_null (table.get (local.get $chunk)))
        (then (return (i64.or (local.get $pc) (i64.const {stop_code(Why.UNTRANSLATED, 0)})))))
      (local.set $pc (call_indirect (param i64) (result i64) (local.get $pc) (local.get $chunk)))
      (br_if $next (i64.eqz (i64.shr_u (local.get $pc) (i64.const 32)))))
    (local.get $pc)))""",
    needs_table=True,
)

_compiled: WeakKeyDictionary[Unit, wasmtime.Module] = WeakKeyDictionary()


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.memory_may_move = False  # we hold views of the memories
    config.parallel_compilation = False  # a server has hundreds of kernels
    config.native_unwind_info = False
    return wasmtime.Engine(config)


class NoRoom(Exception):
    """The host would not give the memory."""


class Workspace:
    def __init__(self, machine: Machine) -> None:
        self.machine, self.cpu = machine, machine.cpu
        self._store = wasmtime.Store(_engine())
        self._memories: dict[Space, wasmtime.Memory] = {}
        self._views: dict[Space, memoryview] = {}
        self._functions: dict[Unit, Any] = {}
        slots = wasmtime.Limits(self.cpu.end // CHUNK + 1, None)
        kind = wasmtime.TableType(wasmtime.ValType.funcref(), slots)
        self._table = wasmtime.Table(self._store, kind, None)
        self._home = self.cpu.memory
        self._data_end = SEGMENT_BASE  # as far as the page table knows
        self._map(STACK_LIMIT, STACK_END)
        self.map_heap()
        for start, page in self._home.pages.items():
            self.bytes(GUEST)[offset_of(start) : offset_of(start) + PAGE_SIZE] = page

    # Memories

    def bytes(self, space: Space) -> memoryview:
        """Good until the next call that may make room."""
        if space not in self._views:
            self.make_room(space, space.size + int(space.scale * offset_of(self._data_end)))
        return self._views[space]

    def words(self, space: Space) -> memoryview:
        return self.bytes(space).cast("i")

    def make_room(self, space: Space, size: int) -> None:
        if size <= len(self._views.get(space, b"")):
            return
        try:
            if space not in self._memories:
                kind = wasmtime.MemoryType(wasmtime.Limits(0, None))
                self._memories[space] = wasmtime.Memory(self._store, kind)
            memory = self._memories[space]
            memory.grow(self._store, -(-size // WASM_PAGE) - memory.size(self._store))
        except wasmtime.WasmtimeError as refusal:
            raise NoRoom from refusal
        buffer: Any = memory.get_buffer_ptr(self._store)
        buffer.owner = self._store  # so that the memory lasts as long as any view of it
        self._views[space] = memoryview(buffer).cast("B")

    def map_heap(self) -> None:
        if (end := self.cpu.memory.mapped_end) > self._data_end:
            for space in self._views:
                self.make_room(space, space.size + int(space.scale * offset_of(end)))
            self._map(self._data_end, end)
            self._data_end = end

    def _map(self, start: int, end: int) -> None:
        first, offset = layout.PAGE_TABLE // 4 + start // PAGE_SIZE, offset_of(start)
        entries = array("i", range(offset, offset + end - start, PAGE_SIZE))
        self.words(GUEST)[first : first + len(entries)] = entries

    def lend_memory(self) -> None:
        """From now on, system calls and rare instructions work on the memory that is here."""
        self.cpu.memory = _Lent(self)
        self.cpu.memory.heap_end = self._home.heap_end

    def give_back_memory(self, wants_heap: bool) -> None:
        home, lent, guest = self._home, self.cpu.memory, self.bytes(GUEST)
        lent.pages.clear()
        home.heap_end, self.cpu.memory = lent.heap_end, home
        end = self._data_end if wants_heap else ALWAYS_MAPPED_END
        for offset in range(layout.STACK, offset_of(end), PAGE_SIZE):
            start, page = layout.address_at(offset), bytearray(guest[offset : offset + PAGE_SIZE])
            if start in home.pages or page != BLANK:
                home.pages[start] = page

    # Code

    def install(self, unit: Unit) -> Any:
        if unit not in self._functions:
            if unit not in _compiled:
                _compiled[unit] = wasmtime.Module(_engine(), unit.text)
            for space in unit.spaces:
                self.bytes(space)
            imports = [self._memories[space] for space in unit.spaces]
            imports += [self.install(routine.unit) for routine in unit.callees]
            table = [self._table] * unit.needs_table
            instance = wasmtime.Instance(self._store, _compiled[unit], [*imports, *table])
            self._functions[unit] = instance.exports(self._store)["it"]
        return self._functions[unit]

    def drive(self, fuel: int) -> Why:
        """Run at most `fuel` instructions, and bring the machine up to date with them."""
        machine, cpu, guest, words = self.machine, self.cpu, self.bytes(GUEST), self.words(GUEST)
        floats, flags = slice(layout.FLOATS, layout.FLAGS), slice(layout.FLAGS, layout.FLAGS + 8)
        REGISTERS.pack_into(guest, layout.REGISTERS, *cpu.registers[:34])
        guest[floats], guest[flags] = cpu.float_bytes, bytes(cpu.flags)
        words[layout.FUEL // 4], words[layout.OUTPUT_COUNT // 4] = fuel, 0
        room = limits.OUTPUT_SIZE - machine.console.size
        words[layout.OUTPUT_ROOM // 4] = min(room, layout.OUTPUT_SIZE)

        stop = self.install(DRIVER)(self._store, machine.pc)

        cpu.registers[:34] = REGISTERS.unpack_from(guest, layout.REGISTERS)
        cpu.float_bytes[:], cpu.flags[:] = guest[floats], map(bool, guest[flags])
        machine.pc = stop & 0xFFFF_FFFF
        machine.executed += fuel - words[layout.FUEL // 4] - (stop >> 32 & 0xFFFF)
        machine.console.write(bytes(guest[layout.OUTPUT :][: words[layout.OUTPUT_COUNT // 4]]))
        return Why(stop >> 48)


class _Lent(Memory):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace

    def blank_page(self, start: int) -> Any:
        self._workspace.map_heap()
        return self._workspace.bytes(GUEST)[offset_of(start) :][:PAGE_SIZE]
