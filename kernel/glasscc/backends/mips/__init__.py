"""MIPS32, as SPIM and our own machine both read it."""

from glasscc.backends.mips.data import data_lines
from glasscc.backends.mips.functions import frame_of, function_lines
from glasscc.backends.mips.programs import load, module_lines, program_lines, translation_at
from glasscc.backends.mips.spelling import label_of

__all__ = [
    "data_lines",
    "frame_of",
    "function_lines",
    "label_of",
    "load",
    "module_lines",
    "program_lines",
    "translation_at",
]
