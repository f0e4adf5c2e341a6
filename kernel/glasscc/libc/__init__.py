"""The C library. It is written in the C subset, and compiled once for each layout that is used."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib.resources import files

from glasscc.diagnostics import Report
from glasscc.frontend import checked, checker, parser, preprocessor, symbols
from glasscc.frontend.context import Context
from glasscc.frontend.symbols import Scope
from glasscc.frontend.types import ILP32, Layout
from glasscc.ir import code as ir
from glasscc.ir import references
from glasscc.ir.code import LIBRARY_PREFIX, PRIMITIVES
from glasscc.ir.lower import lower
from glasscc.optimize.schedule import Options, optimise
from glasscc.source import Source, Span

# Each file may use what the ones before it define.
FILES = [
    "constants",
    "string",
    "ctype",
    "math",
    "input",
    "stdlib",
    "decimal",
    "output",
    "printf",
    "scanf",
]
BUILT_IN = """
/* Stop the program if the claim is false. */
void assert(int claim);
"""


@cache
def scope() -> Scope:
    """The names that any program may use, or take for its own purposes."""
    public = Scope()
    for name, symbol in checked_unit(ILP32).scope.symbols.items():
        if name.startswith("__") or getattr(symbol, "is_private", False):
            continue
        if name in course_scope().symbols:
            continue
        if isinstance(symbol, symbols.Variable) and symbol.value is not None:
            symbol = symbols.Constant(name, symbol.type.qualified(False), symbol.span, symbol.value)
        public.symbols[name] = symbol
    return public


@cache
def course_scope() -> Scope:
    """The input and output of the course languages."""
    courses = Scope()
    for name, symbol in checked_unit(ILP32).scope.symbols.items():
        if symbol.span.source.name == "courses.c":
            courses.symbols[name] = symbol
    return courses


def reached(labels: Iterable[str], layout: Layout = ILP32) -> ir.Module:
    """The part of the library that code which mentions `labels` needs."""
    needed = references.reachable(labels, lambda label: _needs(label, layout))
    return references.only(_module(layout), needed)


def needed_by(module: ir.Module) -> ir.Module:
    """For an optimised program, the functions that call no others are optimised too.

    The rest keep their frame pointers, by which a fault is traced back to the program's own line.
    """
    part = reached(references.outside_references(module), module.layout)
    if not any(function.tuning for function in module.functions):
        return part
    return replace(
        part, functions=tuple(_optimised_if_leaf(f, part.layout) for f in part.functions)
    )


@cache
def _optimised_if_leaf(function: ir.Function, layout: Layout) -> ir.Function:
    is_leaf = not any(isinstance(instruction, ir.Call) for instruction in function.body)
    if is_leaf and function.span.source.name != "malloc.c":  # which the memory checks look into
        return optimise(ir.Module((function,), (), layout), Options()).functions[0]
    return function


def defines(label: str) -> bool:
    return label in PRIMITIVES or label in _definitions(ILP32)


@cache
def checked_unit(layout: Layout) -> checked.Unit:
    context = Context(Report(), Scope(), layout, label_prefix=LIBRARY_PREFIX)
    _read(context, BUILT_IN, "assert.h")
    for label, prototype in PRIMITIVES.items():
        _read(context, f"{prototype};", label)
        list(context.linked.values())[-1].label = label
    present = sorted(f.name[:-2] for f in files(__name__).iterdir() if f.name.endswith(".c"))
    for name in [f for f in FILES if f in present] + [f for f in present if f not in FILES]:
        _read(context, (files(__name__) / f"{name}.c").read_text(encoding="utf-8"), f"{name}.c")
    unit = checker.finish(context, Span(Source("", is_library=True), 0, 0))
    context.report.raise_if_failed()
    return unit


def _read(context: Context, text: str, name: str) -> None:
    source = Source(text, name, is_library=True)
    tokens = preprocessor.preprocess(source, context.report).tokens
    for item in parser.parse(source, tokens, context.report, context.top.is_type_name).items:
        checker.check_item(context, item)


@cache
def _module(layout: Layout) -> ir.Module:
    return lower(checked_unit(layout), LIBRARY_PREFIX)


@cache
def _definitions(layout: Layout) -> dict[str, references.Definition]:
    return references.definitions_of(_module(layout))


@cache
def _library_needs(label: str, layout: Layout) -> Iterable[str]:
    return references.references(_definitions(layout)[label])


def _needs(label: str, layout: Layout) -> Iterable[str]:
    return _library_needs(label, layout) if label in _definitions(layout) else ()
