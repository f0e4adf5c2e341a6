"""A module's listing, and a whole program for Linux."""

from glasscc.backends import gnu
from glasscc.backends.gnu import comment, statement
from glasscc.backends.riscv.expansion import expanded
from glasscc.backends.riscv.functions import ZERO_DIVISOR, function_lines
from glasscc.backends.riscv.repertoire import label_of
from glasscc.collector import seldom_collecting
from glasscc.ir import code as ir
from glasscc.listing import Line

LIBRARY_HEADING = comment("The rest is the start-up code, and the library that this program needs.")
STOPPING = ("sys.exit", "sys.abort", ZERO_DIVISOR)  # in every program


@seldom_collecting()
def module_lines(module: ir.Module, expand: str | None = None) -> list[Line]:
    """`expand` is "static" or "pic", to see the real instructions behind `la`, `li` and `call`."""
    lines = gnu.data_lines(module.globals, label_of, ".word")
    if module.functions:
        lines += [Line("")] if lines else []
        lines.append(Line(statement(".text")))
    if any(function.name == "main" for function in module.functions):
        lines.append(Line(statement(".globl", "main")))
    for function in module.functions:
        lines += [Line(""), *function_lines(function)]
    if expand is None:
        return lines
    is_pic = expand == "pic"
    return [Line(statement(".option", "pic" if is_pic else "nopic")), *expanded(lines, is_pic)]


def program_lines(own: ir.Module, library: ir.Module) -> list[Line]:
    """A text that needs only an assembler and a linker."""
    lines = [Line(statement(".option", "norelax", note="so the linker will not count on gp"))]
    lines += [*module_lines(own), Line(""), Line(LIBRARY_HEADING), *_start(own)]
    wanted = gnu.called_by(own, library).union(STOPPING)
    for name, routine in gnu.routines("glasscc.backends.riscv", "primitives.s").items():
        lines += [Line(""), *routine] if name in wanted else []
    rest = module_lines(library)
    return [*lines, Line(""), *rest] if rest else lines


def _start(own: ir.Module) -> list[Line]:
    has_status = any(function.name == "main" and function.result for function in own.functions)
    texts = [statement(".text"), statement(".globl", gnu.ENTRY), f"{gnu.ENTRY}:"]
    texts.append(statement("call", "main"))
    texts += [] if has_status else [statement("li", "a0", 0)]
    return [Line(text) for text in [*texts, statement("call", "sys.exit")]]
