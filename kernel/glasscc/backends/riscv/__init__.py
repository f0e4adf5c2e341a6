"""RV32IMFD for the GNU assembler, with the ilp32d calling convention."""

from glasscc.backends.riscv.programs import module_lines, program_lines

__all__ = ["module_lines", "program_lines"]
