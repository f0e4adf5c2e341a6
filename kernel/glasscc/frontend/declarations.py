"""Bring names into scope: typedefs, variables, prototypes and function definitions."""

from dataclasses import replace
from itertools import count

from glasscc import limits
from glasscc.diagnostics import Note
from glasscc.frontend import (
    checked,
    expressions,
    initialisers,
    statements,
    symbols,
    syntax,
    tags,
    type_names,
    types,
    variable_lengths,
)
from glasscc.frontend.constants import fold, static_address
from glasscc.frontend.context import Body, Context, a, declared_here
from glasscc.frontend.conversions import agree
from glasscc.frontend.flow import can_finish
from glasscc.frontend.types import UNKNOWN, VOID, Array, Type
from glasscc.ir.code import LIBRARY_PREFIX
from glasscc.source import Span

EXTRA_ARGUMENTS = "__extra_arguments"  # how the library's variadic functions reach their `...`
MAIN_WITH_ARGUMENTS = "main.proper"  # a plain `main` is added, to supply `argc` and `argv`


def add(context: Context, symbol: symbols.Symbol) -> None:
    """Declare a name in the current scope. If it is taken, the first meaning stands."""
    earlier = context.scope.own(symbol.name)
    if earlier is None or earlier is symbol or UNKNOWN in (earlier.type, symbol.type):
        context.scope.symbols[symbol.name] = symbol
        context.declared(symbol, symbol.span)
    else:
        _twice(context, symbol.name, symbol.span, earlier)


def _twice(context: Context, name: str, span: Span, earlier: symbols.Symbol) -> None:
    is_parameter = isinstance(earlier, symbols.Variable) and earlier.storage == "parameter"
    notes = declared_here(earlier, "already a parameter" if is_parameter else "first declared here")
    context.fail(f"`{name}` is declared twice in one scope", span, "", *notes)


def skip(context: Context, node: syntax.Invalid) -> None:
    """Text that could not be parsed may have declared names: do not complain of those too."""
    for name in node.names:
        known = context.scope.find(name)
        if known is None or (context.body and isinstance(known, symbols.Function)):
            context.scope.symbols[name] = symbols.Variable(name, UNKNOWN, node.span, "local")


def declaration(context: Context, node: syntax.Declaration) -> list[checked.Statement]:
    """Declare each name, and return the statements that give variables their first values."""
    allowed = type_names.STORAGE_CLASSES[: 3 if context.scope is context.top else None]
    storage = type_names.storage_class(context, node.specifiers, allowed, "outside a function")
    match node:
        case syntax.Declaration((syntax.StructSpecifier(syntax.Name() as tag, None),), ()):
            if context.scope.own_tag(tag.text) is None:
                tags.declare_struct(context, tag)
    base = type_names.base_type(context, node.specifiers)
    has_tag = any(not isinstance(s, syntax.Keyword | syntax.Name) for s in node.specifiers)
    if not node.declarators and not has_tag and base != UNKNOWN:
        context.fail("this declaration has a type but no name", node.span)
    declared = [_declarator(context, storage, base, d) for d in node.declarators]
    return [statement for statement in declared if statement]


def _declarator(
    context: Context, storage: str, base: Type, node: syntax.Declarator
) -> checked.Statement | None:
    is_automatic = context.body and context.scope is not context.top and storage in ("", "auto")
    if is_automatic and (allocation := variable_lengths.declare(context, base, node)):
        return allocation
    type_, name = type_names.declared_type(context, base, node), node.name
    if name is None:
        return None
    if node.initialiser and (storage == "typedef" or isinstance(type_, types.Function)):
        what = "a type" if storage == "typedef" else "a function"
        context.fail(f"`{name.text}` is {what}, so it has no initialiser", node.initialiser.span)
    if storage == "typedef":
        _typedef(context, name, type_)
    elif isinstance(type_, types.Function):
        _function(context, storage, node, type_)
    elif context.scope is context.top or storage == "extern":
        return _global(context, storage, node, type_)
    elif storage == "static":
        _static_local(context, node, type_)
    else:
        return _local(context, storage, node, type_)
    return None


def _typedef(context: Context, name: syntax.Name, type_: Type) -> None:
    earlier = context.scope.own(name.text)
    if not (isinstance(earlier, symbols.Typedef) and agree(earlier.type, type_)):
        add(context, symbols.Typedef(name.text, type_, name.span))


# Variables


def _local(context: Context, storage: str, node: syntax.Declarator, type_: Type) -> checked.Declare:
    assert node.name and context.body
    variable = symbols.Variable(node.name.text, type_, node.name.span, "local")
    variable.is_register = storage == "register"
    add(context, variable)
    context.body.locals.append(variable)
    return checked.Declare(variable, _initials(context, variable, node), span=node.span)


def _static_local(context: Context, node: syntax.Declarator, type_: Type) -> None:
    assert node.name and context.body
    for derivation in node.derivations:
        if isinstance(derivation, syntax.ArrayOf) and derivation.length and not context.in_cell:
            expressions.integer_constant(context, derivation.length, "the length of this array")
    stem = f"{node.name.text}.in.{context.body.function.label}"
    labels = (f"{stem}.{n}".removesuffix(".1") for n in count(1))
    label = next(label for label in labels if label not in context.statics)
    variable = symbols.Variable(node.name.text, type_, node.name.span, "static", label)
    add(context, variable)
    _give_storage(context, variable, _initials(context, variable, node) or (), node.span)


def _global(
    context: Context, storage: str, node: syntax.Declarator, type_: Type
) -> checked.Declare | None:
    assert node.name
    name, span = node.name.text, node.name.span
    variable = symbols.Variable(name, type_, span, "static", context.label_prefix + name, False)
    variable.is_private = storage == "static"
    # `extern` follows an earlier `static`, unless a local of the same name is in the way.
    inherits = storage == "extern" and context.scope.find(name) is context.linked.get(name)
    linked = _link(context, variable, inherits_privacy=inherits)
    variable = linked if isinstance(linked, symbols.Variable) else variable
    if node.initialiser is None:
        if storage != "extern" and not variable.is_defined:
            variable.is_defined, variable.span = True, span
            _give_storage(context, variable, (), node.span)
        return None
    if context.scope is not context.top:
        context.fail("inside a function, an `extern` variable has no initialiser", node.span)
        return None
    if variable in context.initialised:
        first = Note(context.initialised[variable], "first defined here")
        context.fail(f"`{name}` is defined twice", span, "", first)
    variable.is_defined, variable.span, context.initialised[variable] = True, span, span
    initials = _initials(context, variable, node) or ()
    if context.in_cell:
        _refuse_own_value(context, variable, initials)
        _give_storage(context, variable, (), node.span)
        return checked.Declare(variable, initials, span=node.span)
    _give_storage(context, variable, initials, node.span)
    return None


def _refuse_own_value(
    context: Context, variable: symbols.Variable, initials: tuple[checked.Initial, ...]
) -> None:
    """In a cell, `int n = n + 1;` looks as if it read an earlier `n`. In C it reads the new one."""
    values = [i.value for i in initials if static_address(i.value, context.layout) is None]
    for part in (part for value in values for part in syntax.walk(value)):
        if isinstance(part, checked.Variable) and part.symbol is variable:
            name = variable.name
            fix = f"to change an earlier `{name}`, leave out the type; or choose another name"
            context.fail(f"this is the new `{name}`, which has no value yet", part.span, help=fix)
            return


def _initials(
    context: Context, variable: symbols.Variable, node: syntax.Declarator
) -> tuple[checked.Initial, ...] | None:
    if not (node.initialiser and isinstance(variable.type, Array)):
        require_size(context, variable)
    if node.initialiser is None:
        return None
    initials = initialisers.initialise(context, variable, node.initialiser)
    if variable.type.is_const and types.is_scalar(variable.type) and initials:
        variable.value = fold(initials[0].value)
    return initials


def _give_storage(
    context: Context, variable: symbols.Variable, initials: tuple[checked.Initial, ...], span: Span
) -> None:
    values = initialisers.static_values(context, variable, initials)
    context.statics[variable.label] = checked.StaticVariable(variable, values, initials, span=span)


def require_size(context: Context, variable: symbols.Variable) -> None:
    name, type_ = variable.name, variable.type
    if types.is_complete(type_):
        return
    if isinstance(type_, Array):
        message = f"`{name}` needs a length, or an initialiser to count"
    elif type_ == VOID:
        message = f"`{name}` cannot be `void`: a variable must hold something"
    else:
        message = f"`{name}` is {a(type_)}, which has not been defined"
    variable.type = context.fail(message, variable.span).type


def _link(
    context: Context, new: symbols.Variable | symbols.Function, inherits_privacy: bool
) -> symbols.Variable | symbols.Function:
    """Join a declaration to the earlier ones of the same function or global, and declare it."""
    context.top.own(new.name)  # a notebook recalls its own declaration first
    earlier = context.linked.setdefault(new.name, new)
    if not agree(earlier.type, new.type) or earlier.type.is_const != new.type.is_const:
        was, now = (types.spell(symbol.type, new.name) for symbol in (earlier, new))
        notes = declared_here(earlier, f"declared as `{was}`")
        context.fail(f"`{now}` disagrees with an earlier declaration", new.span, "", *notes)
        context.scope.symbols[new.name] = new
        return new
    if earlier.is_private != new.is_private and (new.is_private or not inherits_privacy):
        message = f"`{new.name}` is `static` in one declaration and not in another"
        context.fail(message, new.span, "", *declared_here(earlier, "first declared here"))
    # The later declaration may say more: a length, or the parameters.
    match earlier, new:
        case symbols.Variable(type=Array(length=None)), symbols.Variable():
            earlier.type = new.type
        case symbols.Function(), symbols.Function() if new.type.parameters is not None:
            if not earlier.is_defined:
                earlier.type, earlier.parameter_spans = new.type, new.parameter_spans
    if context.scope.own(new.name) in (None, earlier):
        context.scope.symbols[new.name] = earlier
        context.declared(earlier, new.span)
    else:
        add(context, new)
    return earlier


# Functions


def _function(
    context: Context, storage: str, node: syntax.Declarator, type_: types.Function
) -> symbols.Function:
    assert node.name
    name = node.name.text
    if storage not in ("", "extern") and context.scope is not context.top:
        context.fail(f"inside a block, a function cannot be declared `{storage}`", node.span)
        storage = ""
    match node.derivations:
        case (syntax.FunctionOf(parameters), *_):
            spans = tuple(parameter.span for parameter in parameters)
        case _:
            spans = ()
    function = symbols.Function(name, type_, node.name.span, context.label_prefix + name, spans)
    function.is_private = storage == "static"
    outer = context.top.outer.find(name) if context.top.outer else None
    is_ours = isinstance(outer, symbols.Function) and outer.label.startswith(LIBRARY_PREFIX)
    if isinstance(outer, symbols.Function) and is_ours and name not in context.defines:
        function.library = outer
    linked = _link(context, function, inherits_privacy=True)
    return linked if isinstance(linked, symbols.Function) else function


def function_definition(context: Context, node: syntax.FunctionDefinition) -> None:
    allowed = ("static", "extern")
    storage = type_names.storage_class(context, node.specifiers, allowed, "on a function")
    base, declarator = type_names.base_type(context, node.specifiers), node.declarator
    match declarator.name, declarator.derivations:
        case syntax.Name() as name, (syntax.FunctionOf() as signature, *rest):
            result = type_names.declared_type(
                context, base, replace(declarator, derivations=tuple(rest))
            )
        case _:
            context.fail("a function needs a parameter list before its body", declarator.span)
            return
    with context.inner_scope("function", node):  # parameters share it with the body's variables
        type_, parameters = type_names.function_type(context, result, signature)
        type_ = replace(type_, parameters=type_.parameters or ())
        inner, context.scope = context.scope, context.top
        function = _function(context, storage, declarator, type_)
        context.scope = inner
        if function.is_defined:
            notes = declared_here(function, "first defined here")
            context.fail(f"`{name.text}` is defined twice", name.span, "", *notes)
        function.is_defined, function.span = True, name.span
        parameters = _check_header(context, function, parameters)
        outer, context.body = context.body, Body(function)
        body = statements.block(context, node.body)
        variables, context.body = tuple(context.body.locals), outer
    context.functions.append(
        checked.Function(function, parameters, body, variables, span=node.span)
    )
    _check_body(context, function, body, variables)


def _check_header(
    context: Context, function: symbols.Function, parameters: tuple[symbols.Variable, ...]
) -> tuple[symbols.Variable, ...]:
    """Hold a definition to more than a prototype, and return all the parameters that it has."""
    result, span = function.type.result, function.span
    if not (types.is_complete(result) or result == VOID):
        context.fail(f"`{function.name}` returns {a(result)}, which has not been defined", span)
    for parameter in parameters:
        if not parameter.name:
            context.fail("in a definition, each parameter needs a name", parameter.span)
        require_size(context, parameter)
    if function.name == "main":
        argv = types.Pointer(types.Pointer(types.CHAR))
        usual = function.type.parameters in ((), (types.INT, argv))
        if not usual or result not in (types.INT, VOID, UNKNOWN):
            context.fail("`main` must be `int main(void)` or `int main(int, char **)`", span)
        if parameters:
            function.label = MAIN_WITH_ARGUMENTS
    if not function.type.is_variadic:
        return parameters
    if not span.source.is_library:
        context.fail("variadic definitions (`...`) are not in this subset", span)
    block = symbols.Variable(EXTRA_ARGUMENTS, types.Pointer(types.CHAR), span, "parameter")
    add(context, block)
    return (*parameters, block)


def _check_body(
    context: Context,
    function: symbols.Function,
    body: checked.Block,
    variables: tuple[symbols.Variable, ...],
) -> None:
    if sum(context.layout.size_of(variable.type) for variable in variables) > limits.DATA_SIZE:
        message = f"the variables of `{function.name}` are over the limit of "
        context.fail(f"{message}{limits.STACK_SIZE >> 20} MB for the stack", function.span)
    result = function.type.result
    if result not in (VOID, UNKNOWN) and function.name != "main" and can_finish(body):
        context.report.warn(
            f"`{function.name}` can reach its end without a `return`",
            body.span.last_character,
            "",
            Note(function.span, f"declared to return {a(result)}"),
        )
