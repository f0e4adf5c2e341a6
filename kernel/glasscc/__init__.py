"""The compiler textbook as a library.

>>> import glasscc
>>> glasscc.compile("int main(void) { return 6 * 7; }").run().exit_code
42
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from glasscc.diagnostics import CompileError, Diagnostic, RunError

if TYPE_CHECKING:
    from glasscc.attributes.grammar import AttributeGrammar
    from glasscc.automata.lexer import Lexer
    from glasscc.automata.machine_reader import Automaton
    from glasscc.automata.regex import Regex
    from glasscc.backends.pcode.program import read_pcode
    from glasscc.grammars.grammar import Grammar
    from glasscc.ir_program import read_ir
    from glasscc.machine.program import assemble
    from glasscc.models.heap.heap import Heap
    from glasscc.models.pascal.program import Pascal
    from glasscc.models.types.declarations import Types
    from glasscc.optimize.own_analysis import Analysis, analyse
    from glasscc.pipeline import check, compile, parse_tree


__all__ = [
    "Analysis",
    "AttributeGrammar",
    "Automaton",
    "CompileError",
    "Diagnostic",
    "Grammar",
    "Heap",
    "Lexer",
    "Pascal",
    "Regex",
    "RunError",
    "Types",
    "analyse",
    "assemble",
    "check",
    "compile",
    "parse_tree",
    "read_ir",
    "read_pcode",
]

# Each part is imported when it is first used, so that the kernel starts quickly.
_HOMES = {
    "Analysis": "optimize.own_analysis",
    "AttributeGrammar": "attributes.grammar",
    "Automaton": "automata.machine_reader",
    "Grammar": "grammars.grammar",
    "Heap": "models.heap.heap",
    "Lexer": "automata.lexer",
    "Pascal": "models.pascal.program",
    "Regex": "automata.regex",
    "Types": "models.types.declarations",
    "analyse": "optimize.own_analysis",
    "assemble": "machine.program",
    "check": "pipeline",
    "compile": "pipeline",
    "parse_tree": "pipeline",
    "read_ir": "ir_program",
    "read_pcode": "backends.pcode.program",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'glasscc' has no attribute {name!r}")
    return getattr(import_module(f"glasscc.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
