"""The 386 and its 387 coprocessor, in Intel syntax for the GNU assembler."""

from glasscc.backends.x86.programs import module_lines, program_lines

__all__ = ["module_lines", "program_lines"]
