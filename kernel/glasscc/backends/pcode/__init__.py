"""P-code, the language of a stack machine. It is made from the checked tree, not from the IR."""

from typing import TYPE_CHECKING

from glasscc import limits
from glasscc.backends.pcode.generator import generate, with_library
from glasscc.backends.pcode.machine import Machine
from glasscc.backends.pcode.printer import code_lines
from glasscc.listing import Line
from glasscc.machine.console import Console
from glasscc.machine.result import Result

if TYPE_CHECKING:
    from glasscc.program import Translation


def listing_lines(translation: "Translation") -> list[Line]:
    """The student's own code, commented with its source lines."""
    return code_lines(generate(translation.checked))


def program_lines(translation: "Translation") -> list[Line]:
    """A whole program, with what it needs of the library."""
    return code_lines(with_library(generate(translation.checked)))


def run(translation: "Translation", console: Console, limit: int = limits.INSTRUCTIONS) -> Result:
    """Run `main`, or raise a RunError that names the line of source at fault."""
    return Machine(with_library(generate(translation.checked)), console, limit).run()
