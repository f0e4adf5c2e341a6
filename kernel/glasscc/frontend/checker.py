"""Semantic analysis: from the syntax tree to the checked tree."""

from glasscc import limits
from glasscc.diagnostics import Report
from glasscc.frontend import calls, checked, declarations, syntax
from glasscc.frontend.context import Context
from glasscc.frontend.symbols import Scope
from glasscc.frontend.types import ILP32, Array, Layout
from glasscc.source import Span
from glasscc.tracing import Emit, ignore


def check(
    unit: syntax.Unit, report: Report, outer: Scope, layout: Layout = ILP32, emit: Emit = ignore
) -> checked.Unit:
    """Check a file. `outer` holds the names that it may use without declaring them."""
    context = Context(report, Scope(outer), layout, defined_functions(unit), emit=emit)
    for item in unit.items:
        check_item(context, item)
    return finish(context, unit.span)


def check_item(context: Context, item: syntax.Node) -> None:
    match item:
        case syntax.FunctionDefinition():
            declarations.function_definition(context, item)
        case syntax.Declaration():
            declarations.declaration(context, item)
        case syntax.Invalid():
            declarations.skip(context, item)


def defined_functions(unit: syntax.Unit) -> frozenset[str]:
    definitions = [item for item in unit.items if isinstance(item, syntax.FunctionDefinition)]
    return frozenset(d.declarator.name.text for d in definitions if d.declarator.name)


def finish(context: Context, span: Span) -> checked.Unit:
    """Settle what only the end of the unit can."""
    calls.check_blind_calls(context)
    total = 0
    for static in context.statics.values():
        variable = static.variable
        if isinstance(variable.type, Array) and not (variable.type.length or context.in_cell):
            variable.type = Array(variable.type.element, 1)  # C's rule for a global `int a[];`
        declarations.require_size(context, variable)
        size = context.layout.size_of(variable.type)
        total += size
        if total - size <= limits.DATA_SIZE < total:
            limit = f"the limit of {limits.DATA_SIZE >> 20} MB"
            context.fail(f"`{variable.name}` takes the program's data over {limit}", variable.span)
    functions, variables = tuple(context.functions), tuple(context.statics.values())
    return checked.Unit(functions, variables, context.top, context.layout, span=span)
