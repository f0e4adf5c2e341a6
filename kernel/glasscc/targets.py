"""Everything that a program can be turned into. A back end is imported when it is first used."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from glasscc import libc
from glasscc.ir import code as ir
from glasscc.listing import Line
from glasscc.machine.console import Console
from glasscc.machine.result import Result

if TYPE_CHECKING:
    from glasscc.program import Translation

EXPANSIONS = ("static", "pic")  # how RISC-V's `la`, `li` and `call` can be spelt out


@dataclass(frozen=True)
class Backend:
    name: str  # also that of its package in `backends`
    title: str
    suffix: str
    needs_source: bool = False  # it cannot start from three-address code
    commands: tuple[str, ...] = ()  # what builds and runs `p` + suffix, if no machine here does

    @property
    def _package(self) -> ModuleType:
        return import_module(f"glasscc.backends.{self.name}")

    def module_lines(self, module: ir.Module, expand: str | None = None) -> list[Line]:
        """A processor's code for `module`, without the library."""
        write: Callable[..., list[Line]] = self._package.module_lines
        return write(module, expand) if expand else write(module)

    def linked_lines(self, own: ir.Module, library: ir.Module) -> list[Line]:
        """A processor's code for a whole program."""
        lines: list[Line] = self._package.program_lines(own, library)
        return lines

    def listing(self, translation: "Translation", expand: str | None = None) -> list[Line]:
        """The student's own code."""
        if expand and (self.name != "riscv" or expand not in EXPANSIONS):
            raise ValueError(f"only riscv can be expanded, as {' or '.join(EXPANSIONS)}")
        if not self.needs_source:
            return self.module_lines(translation.module, expand)
        lines: list[Line] = self._package.listing_lines(translation)
        return lines

    def program_lines(self, translation: "Translation") -> list[Line]:
        """With the part of the library that it needs."""
        if not self.needs_source:
            return self.linked_lines(translation.module, libc.needed_by(translation.module))
        lines: list[Line] = self._package.program_lines(translation)
        return lines

    def run(self, translation: "Translation", console: Console, limit: int) -> Result:
        """On the machine that comes with the back end."""
        result: Result = self._package.run(translation, console, limit)
        return result


_RISCV_COMMANDS = (
    "riscv64-linux-gnu-as -march=rv32imfd -mabi=ilp32d p.s -o p.o",
    "riscv64-linux-gnu-ld -m elf32lriscv --no-relax p.o -o p",
    "qemu-riscv32 p",
)
_X86_COMMANDS = ("as --32 p.s -o p.o", "ld -m elf_i386 p.o -o p", "qemu-i386 p")

BACKENDS = {
    backend.name: backend
    for backend in (
        Backend("mips", "MIPS", ".s"),
        Backend("riscv", "RISC-V", ".s", commands=_RISCV_COMMANDS),
        Backend("x86", "386", ".s", commands=_X86_COMMANDS),
        Backend("llvm", "LLVM IR", ".ll", needs_source=True, commands=("lli p.ll",)),
        Backend("pcode", "P-code", ".pcode", needs_source=True),
    )
}
TARGETS = ("ir", *BACKENDS)
MACHINES = ("ir", *(name for name, backend in BACKENDS.items() if not backend.commands))


def chosen(target: str) -> str:
    if target not in TARGETS:
        raise ValueError(f"there is no target {target!r}; choose from {', '.join(TARGETS)}")
    return target


def machine(target: str) -> str:
    """`target`, if we have a machine for it. Otherwise a ValueError says how to run its code."""
    if chosen(target) not in MACHINES:
        backend = BACKENDS[target]
        raise ValueError(
            f"glasscc runs programs on {', '.join(MACHINES)}. To run {backend.title} code, save "
            f"emit({target!r}) as p{backend.suffix}, then: {' && '.join(backend.commands)}"
        )
    return target
