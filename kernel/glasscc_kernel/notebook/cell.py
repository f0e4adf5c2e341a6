"""Compile one C cell, together with whatever it reaches of the notebook's definitions."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from glasscc import libc, limits
from glasscc.collector import seldom_collecting
from glasscc.diagnostics import CompileError, Diagnostic, Note, Report
from glasscc.frontend import (
    checked,
    checker,
    declarations,
    expressions,
    parser,
    statements,
    symbols,
    syntax,
    types,
)
from glasscc.frontend.context import Body, Context
from glasscc.frontend.conversions import is_wide
from glasscc.frontend.preprocessor import Macro, preprocess
from glasscc.frontend.types import ILP32, INT, Layout, Type
from glasscc.ir import code as ir
from glasscc.ir import references
from glasscc.ir.lower import lower
from glasscc.optimize.schedule import Options, optimise
from glasscc.program import Translation, library_for
from glasscc.source import Source, Span
from glasscc.tracing import Emit, ignore
from glasscc_kernel.notebook.memos import Memo, keys_defined, memos_of
from glasscc_kernel.notebook.recall import RecallingScope

STATEMENTS = "cell.top"  # the function that a cell's bare statements become
VALUE, FINISHED = "cell.value", "cell.finished"  # where it leaves its last expression
SHAPE_TYPES = ("struct", "enum", "typedef", "constant")  # redefining one may change a variable


@dataclass(frozen=True)
class Known:
    """All that a notebook remembers, apart from the contents of memory."""

    memos: Mapping[str, Memo] = field(default_factory=dict)
    macros: Mapping[str, Macro] = field(default_factory=dict)
    gone: Mapping[str, str] = field(default_factory=dict)  # dropped variables, and why

    def is_type_name(self, name: str) -> bool:
        memo = self.memos.get(name)
        return memo.kind == "typedef" if memo else libc.scope().is_type_name(name)


@dataclass(frozen=True, eq=False, repr=False)
class Cell:
    translation: Translation  # the cell's own code, for the pictures
    entry: str | None  # where a run starts; None if there is nothing to run
    module: ir.Module  # the functions that a run reaches, and the data that it needs
    library: ir.Module
    value_type: Type | None
    initialised: set[str]  # the globals that the run itself gives their first values
    memos: list[Memo]  # the cell's own
    macros: Mapping[str, Macro]
    borrowed: list[tuple[str, Source]]
    dropped: dict[str, str]
    recalled: ir.Module  # the functions of other cells that a run reaches, never optimised
    stands_alone: bool = False

    @property
    def warnings(self) -> list[Diagnostic]:
        return self.translation.warnings

    def optimised(self, options: Options) -> "Cell":
        """Nothing is inlined from another cell, so what runs is what this cell's pictures show."""
        translation = self.translation.optimised(options)
        both = references.joined(translation.module, optimise(self.recalled, options))
        functions = references.only(both, {f.name for f in self.module.functions}).functions
        module = replace(self.module, functions=functions)
        return replace(self, translation=translation, module=module, library=library_for(module))


@seldom_collecting()
def compile_cell(
    source: Source, known: Known, as_program: bool, emit: Emit = ignore, layout: Layout = ILP32
) -> Cell:
    """`as_program` reads the cell as standard C, which has no bare statements."""
    limits.allow_nesting()
    report = Report()
    text = preprocess(source, report, known.macros)
    tree = parser.parse(source, text.tokens, report, known.is_type_name, as_cell=not as_program)

    hidden = keys_defined(tree) | {
        n for n, m in text.macros.items() if m is not known.macros.get(n)
    }
    top = RecallingScope(known.memos, hidden, known.gone)
    remembered = {name for name, memo in known.memos.items() if memo.definition}
    defines = checker.defined_functions(tree) | remembered
    context = top.context = Context(report, top, layout, defines=defines, in_cell=not as_program)
    context.emit = emit
    value_type = _check_items(context, top, tree)
    context.emit = ignore  # what follows is about other cells
    own = list(context.functions)
    entry = next((f.symbol.label for f in own if f.symbol.name in ("main", STATEMENTS)), None)
    report.raise_if_failed()

    macros_used = [known.macros[name] for name in sorted(text.used)]
    reached = _check_reached(context, known, text.macros, entry, macros_used) if remembered else []
    borrowed = [(memo.title, memo.span.source) for memo in [*top.recalled, *reached]]
    borrowed += [(m.name, m.span.source) for m in macros_used if m.span.source is not source]
    if any(known.memos[key].kind in SHAPE_TYPES for key in hidden & set(known.memos)):
        top.review_variables()
    unit = checker.finish(context, tree.span)
    report.raise_if_failed()

    whole = lower(unit)
    own_module = references.only(whole, _written_in(source, whole))
    own_statics = tuple(static for static in unit.variables if static.span.source is source)
    own_unit = replace(unit, functions=tuple(own), variables=own_statics)
    warnings = [warning for warning in report.diagnostics if warning.span.source is source]
    type_names = None
    if known.memos or not as_program:
        names = [*known.memos, *libc.scope().symbols]
        type_names = frozenset(filter(known.is_type_name, names))

    def again(emit: Emit, layout: Layout = layout) -> Translation:
        return compile_cell(source, known, as_program, emit, layout).translation

    translation = Translation(
        source, text.tokens, tree, own_unit, own_module, warnings, again, type_names
    )

    entry = "main" if entry and as_program else entry
    # As with a file, all of a program must link. Of other cells, only what their run reaches.
    roots = [data.variable.name for data in own_module.globals] + [entry or ""]
    roots += [function.name for function in own_module.functions if as_program]
    definitions = references.definitions_of(whole)
    needed = references.reachable(
        roots, lambda name: references.references(definitions[name]) if name in definitions else ()
    )
    module = references.only(whole, needed)
    return Cell(
        translation,
        entry,
        module,
        library_for(module),
        value_type,
        {variable.label for variable in context.initialised if context.in_cell},
        memos_of(tree, context, text),
        text.macros,
        [(title, where) for title, where in dict.fromkeys(borrowed) if not where.is_library],
        top.dropped,
        references.only(module, needed - _written_in(source, whole)),
    )


def _written_in(source: Source, module: ir.Module) -> set[str]:
    spans = {function.name: function.span for function in module.functions}
    spans |= {g.variable.name: g.variable.span for g in module.globals if g.variable.span}
    return {name for name, span in spans.items() if span.source is source}


def _check_items(context: Context, top: RecallingScope, tree: syntax.Unit) -> Type | None:
    """Check the cell, gathering what runs at once into a function. Gives its value's type."""
    function = symbols.Function(STATEMENTS, types.Function(INT, ()), tree.span, STATEMENTS)
    body = context.body = Body(function) if context.in_cell else None
    run: list[checked.Statement] = []
    for item in tree.items:
        if isinstance(item, syntax.FunctionDefinition) or body is None:
            checker.check_item(context, item)
        elif item.span.text != ";":
            run += statements.block_item(context, item)
        top.finish_structs()
    value = expressions.expression(context, tree.value) if tree.value else None
    if value:
        run += _keep(context, value)
    if body and run:
        block = checked.Block(tuple(run), span=run[0].span.to(run[-1].span))
        function.span = block.span  # so that stepping does not start at a definition above it
        context.functions.append(
            checked.Function(function, (), block, tuple(body.locals), span=block.span)
        )
    context.body = None
    return value.type if value and value.type != types.VOID else None


def _keep(context: Context, value: checked.Expr) -> list[checked.Statement]:
    """Store the last expression where the notebook can read it: of an array, its address."""
    span, value = value.span, expressions.as_value(context, value)
    if value.type in (types.VOID, types.UNKNOWN):
        return [checked.Evaluate(value, span=span)]
    if is_wide(value.type):
        label = "too big for an `int`"
        context.fail("`long long` is not in this subset", span, label)
    stores: list[checked.Statement] = []
    for label, stored in [(VALUE, value), (FINISHED, checked.Constant(1, type=INT, span=span))]:
        variable = symbols.Variable(label, stored.type, span, "static", label)
        context.statics[label] = checked.StaticVariable(variable, span=span)
        stores.append(
            checked.Declare(variable, (checked.Initial(0, stored, span=span),), span=span)
        )
    return stores


def _check_reached(
    context: Context,
    known: Known,
    macros: Mapping[str, Macro],
    entry: str | None,
    used: list[Macro],
) -> list[Memo]:
    """Check, against today's definitions, each remembered function that a run may call."""
    bodies = {function.symbol.label: function for function in context.functions}
    pending, seen, recalled = [entry] if entry else [], {entry}, []
    while pending:
        for call in syntax.walk(bodies[pending.pop()]):
            if not isinstance(call, checked.Call) or (label := call.function.label) in seen:
                continue
            seen.add(label)
            memo = known.memos.get(label)
            if label not in bodies and memo and memo.definition:
                recalled.append(memo)
                bodies[label] = _check_again(context, macros, memo, call.span, used)
            if label in bodies:
                pending.append(label)
    return recalled


def _check_again(
    context: Context, macros: Mapping[str, Macro], memo: Memo, call: Span, used: list[Macro]
) -> checked.Function:
    """Macros that are newer than the function apply to it, and are added to `used`."""
    assert memo.definition and memo.declaration
    report, context.report = context.report, Report()
    definition = memo.definition
    if newer := {n: m for n, m in macros.items() if m is not memo.macros_after.get(n)}:
        source = memo.span.source
        text = preprocess(source, context.report, {**memo.macros_within, **newer}, memo.span)
        if applied := sorted(text.used & set(newer)):
            used += [newer[name] for name in applied]
            again = parser.parse(source, text.tokens, context.report, context.top.is_type_name)
            definition = next(
                (item for item in again.items if isinstance(item, syntax.FunctionDefinition)),
                definition,
            )
    in_cell, context.in_cell = context.in_cell, False
    specifiers = memo.declaration.specifiers
    declarations.function_definition(context, replace(definition, specifiers=specifiers))
    found, context.report, context.in_cell = context.report, report, in_cell
    if found.failed:
        note = Note(call, f"`{memo.title}` is called here, so it was checked again")
        errors = [d for d in found.diagnostics if d.severity == "error"]
        raise CompileError(*(replace(d, notes=(*d.notes, note)) for d in errors))
    return context.functions[-1]


def spoilt_variables(known: Known) -> dict[str, str]:
    """The variables whose types can no longer be spelt, each with the reason."""
    top = RecallingScope(known.memos, set(), known.gone)
    top.context = Context(Report(), top)
    top.review_variables()
    return top.dropped
