"""Semantic analysis for the course languages: from the syntax tree to the checked tree.

None of them has C's pointers, casts or promotions, so this checker is much shorter than C's. What
a language does differently it spells out in the tree, and no later stage asks which one it was.
"""

from glasscc import limits
from glasscc.diagnostics import Report
from glasscc.frontend import checked, syntax
from glasscc.frontend.dialects.checking import declarations, functions
from glasscc.frontend.dialects.checking.context import Course
from glasscc.frontend.dialects.rules import Rules
from glasscc.frontend.symbols import Scope
from glasscc.frontend.types import ILP32, INT, VOID, Layout
from glasscc.tracing import Emit, ignore


def check(
    unit: syntax.Unit,
    report: Report,
    rules: Rules,
    library: Scope,
    layout: Layout = ILP32,
    emit: Emit = ignore,
) -> checked.Unit:
    built_in = Scope()
    built_in.symbols = {name: library.symbols[name] for name in rules.built_ins}
    course = Course(report, Scope(built_in), layout, emit=emit, rules=rules, library=library)
    for item in unit.items:
        if isinstance(item, syntax.FunctionDefinition):
            functions.definition(course, item)
        elif isinstance(item, syntax.Declaration):
            declarations.declaration(course, item)
    functions.finish(course, unit.span)
    variables = tuple(course.statics.values())
    return checked.Unit(tuple(course.functions), variables, course.top, layout, span=unit.span)


def refuse_what_cannot_run(unit: checked.Unit, report: Report) -> None:
    """These break no rule of a course, so they stop a translation and not a check."""
    groups = [[static.variable for static in unit.variables], *(f.locals for f in unit.functions)]
    for variables in groups:
        if sum(unit.layout.size_of(v.type) for v in variables) > limits.DATA_SIZE:
            largest = max(variables, key=lambda v: unit.layout.size_of(v.type))
            limit = f"the limit of {limits.DATA_SIZE >> 20} MB"
            report.error(f"`{largest.name}` takes the program's data over {limit}", largest.span)
    for main in (f.symbol for f in unit.functions if f.symbol.name == "main"):
        if main.type.result not in (INT, VOID):
            report.error("to be run, `main` must return an `int`", main.span)
