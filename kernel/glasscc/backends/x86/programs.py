"""Modules, and whole Linux programs that need only an assembler and a linker."""

from glasscc import libc
from glasscc.arithmetic import Scalar
from glasscc.backends import gnu
from glasscc.backends.gnu import comment, statement
from glasscc.backends.x86.functions import function_lines
from glasscc.backends.x86.linkage import Results
from glasscc.backends.x86.repertoire import label_of
from glasscc.collector import seldom_collecting
from glasscc.ir import code as ir
from glasscc.listing import Line

# To round first to the 387's usual 64 bits, and then to a double's 53, could miss by one bit.
CONTROL_WORD = "0x27F"


def module_lines(module: ir.Module) -> list[Line]:
    return _own_lines(module, _results(module, libc.needed_by(module)))


def program_lines(own: ir.Module, library: ir.Module) -> list[Line]:
    results = _results(own, library)
    lines = [
        Line(statement(".arch", "i386")),
        Line(statement(".arch", ".387")),
        *_own_lines(own, results),
        Line(""),
        Line(comment("The rest is start-up code, and as much of the C library as is reached.")),
        *_definitions(library, results),
        Line(""),
        *map(Line, _start(results)),
    ]
    wanted = gnu.called_by(own, library) | {"sys.exit"}
    wanted |= {"sys.abort", "sys.write_char"} if wanted & {"sys.sbrk", "sys.abort"} else set()
    for name, routine in gnu.routines("glasscc.backends.x86", "primitives.s").items():
        lines += [Line(""), *routine] if name in wanted else []
    return lines


def _results(*modules: ir.Module) -> Results:
    primitives = dict.fromkeys(ir.PRIMITIVES) | {"sys.sqrt": Scalar.F64}
    return primitives | {f.name: f.result for module in modules for f in module.functions}


def _own_lines(module: ir.Module, results: Results) -> list[Line]:
    return [Line(statement(".intel_syntax", "noprefix")), *_definitions(module, results)]


@seldom_collecting()
def _definitions(module: ir.Module, results: Results) -> list[Line]:
    lines = [*gnu.data_lines(module.globals, label_of, in_bits=True), Line(statement(".text"))]
    for function in module.functions:
        lines.append(Line(""))
        if "." not in function.name:  # a dot marks a name that C code cannot reach
            lines.append(Line(statement(".globl", label_of(function.name))))
        lines += function_lines(function, results)
    return lines


def _start(results: Results) -> list[str]:
    return [
        statement(".globl", gnu.ENTRY),
        f"{gnu.ENTRY}:",
        statement("push", CONTROL_WORD, note="the 387 is to round to 53 bits, as a double has"),
        statement("fldcw", "[esp]"),
        statement("call", "main"),
        statement("push", "eax" if results.get("main") else 0),
        statement("call", "sys.exit"),
    ]
