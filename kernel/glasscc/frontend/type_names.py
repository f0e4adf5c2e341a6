"""Work out the type that specifiers and a declarator spell."""

from dataclasses import replace

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.frontend import expressions, symbols, syntax, tags, types
from glasscc.frontend.constants import fold
from glasscc.frontend.context import Context, a, any_invalid, declared_here, it_is
from glasscc.frontend.flow import has_effects
from glasscc.frontend.types import UNKNOWN, VOID, Array, Function, Pointer, Type
from glasscc.source import Span

STORAGE_CLASSES = ("typedef", "static", "extern", "auto", "register")
QUALIFIERS = ("const", "volatile", "restrict", "inline", "_Noreturn")
SPELLINGS: dict[Type, list[str]] = {
    VOID: ["void"],
    types.BOOL: ["_Bool"],
    types.CHAR: ["char"],
    types.SIGNED_CHAR: ["signed char"],
    types.UNSIGNED_CHAR: ["unsigned char"],
    types.SHORT: ["short", "short int", "signed short", "signed short int"],
    types.UNSIGNED_SHORT: ["unsigned short", "unsigned short int"],
    types.INT: ["int", "signed", "signed int"],
    types.UNSIGNED: ["unsigned", "unsigned int"],
    types.LONG: ["long", "long int", "signed long", "signed long int"],
    types.UNSIGNED_LONG: ["unsigned long", "unsigned long int"],
    types.FLOAT: ["float"],
    types.DOUBLE: ["double"],
}
# The words may come in any order.
BY_WORDS = {tuple(sorted(s.split())): type_ for type_, ways in SPELLINGS.items() for s in ways}


def storage_class(
    context: Context, specifiers: tuple[syntax.Specifier, ...], allowed: tuple[str, ...], where: str
) -> str:
    """`static`, `extern` or the like; "" if there is none, or none that is allowed `where`."""
    found = [s for s in specifiers if isinstance(s, syntax.Keyword) and s.text in STORAGE_CLASSES]
    if len(found) > 1:
        message = f"a declaration cannot be both `{found[0].text}` and `{found[1].text}`"
        context.fail(message, found[1].span)
    elif found and found[0].text not in allowed:
        context.fail(f"`{found[0].text}` is not allowed {where}", found[0].span)
        return ""
    return found[0].text if found else ""


def base_type(context: Context, specifiers: tuple[syntax.Specifier, ...]) -> Type:
    words = [s.text for s in specifiers if isinstance(s, syntax.Keyword)]
    type_words = [word for word in words if word not in STORAGE_CLASSES + QUALIFIERS]
    named = [named_type(context, s) for s in specifiers if not isinstance(s, syntax.Keyword)]
    if len(named) == 1 and not type_words:
        type_ = named[0]
    elif not named and (key := tuple(sorted(type_words))) in BY_WORDS:
        type_ = BY_WORDS[key]
    else:
        span = specifiers[0].span.to(specifiers[-1].span)
        written = " ".join([*map(str, named), *type_words])
        if type_words.count("long") > 1 or {"long", "double"} <= set(type_words):
            feature = "long double" if "double" in type_words else "long long"
            context.fail(f"`{feature}` is not in this subset", span)
        elif UNKNOWN not in named:
            context.fail(f"`{written}` is not a type" if written else "a type is missing", span)
        return UNKNOWN
    if "restrict" in words and not isinstance(type_, Pointer | types.Unknown):
        context.fail("only a pointer can be `restrict`", specifiers[0].span)
    return made_const(type_) if "const" in words else type_


def named_type(context: Context, node: syntax.Specifier) -> Type:
    """The type of a struct, an enum or a typedef's name."""
    if node in context.untagged:
        return context.untagged[node]
    if isinstance(node, syntax.StructSpecifier):
        return tags.struct_type(context, node)
    if isinstance(node, syntax.EnumSpecifier):
        return tags.enum_type(context, node)
    symbol = context.scope.find(node.text)
    context.used(symbol, node)
    if isinstance(symbol, symbols.Typedef):
        return replace(symbol.type, alias=node.text)
    if not (symbol and symbol.type == UNKNOWN):
        notes = declared_here(symbol) if symbol else ()
        context.fail(f"`{node.text}` is not a type here", node.span, "", *notes)
    return UNKNOWN


def made_const(type_: Type) -> Type:
    """An array is `const` when its elements are."""
    if isinstance(type_, Array):
        return Array(made_const(type_.element), type_.length)
    return type_.qualified(True)


def type_name(context: Context, node: syntax.TypeName) -> Type:
    storage_class(context, node.specifiers, (), "in a cast or a `sizeof`")
    return declared_type(context, base_type(context, node.specifiers), node.declarator)


def declared_type(context: Context, base: Type, declarator: syntax.Declarator) -> Type:
    """Apply the declarator to `base`, starting furthest from the name."""
    type_ = base
    for derivation in reversed(declarator.derivations):
        match derivation:
            case syntax.PointerTo() if isinstance(type_, Function):
                type_ = _refused(
                    context, "function pointers are not in this subset", declarator.span
                )
            case syntax.PointerTo(is_const) if type_ != UNKNOWN:
                type_ = Pointer(type_, is_const=is_const)
            case syntax.ArrayOf():
                type_ = _array_type(context, type_, derivation, declarator)
            case syntax.FunctionOf():
                with context.inner_scope("prototype", derivation):
                    type_ = function_type(context, type_, derivation)[0]
    if types.depth_of(type_) > limits.NESTING:  # typedefs can pile up what one line cannot
        message = f"this type is nested deeper than the limit of {limits.NESTING:,} levels"
        raise CompileError(Diagnostic(message, declarator.span))
    return type_


def _refused(context: Context, message: str, span: Span, help: str = "") -> Type:
    return context.fail(message, span, help=help).type


def _array_type(
    context: Context, element: Type, node: syntax.ArrayOf, declarator: syntax.Declarator
) -> Type:
    if isinstance(element, Array) and element.length is None:
        message = "only the first length of an array may be left out"
        return _refused(context, message, declarator.span)
    if not types.is_complete(element):
        message = f"an array cannot hold `{element}`, whose size is not known"
        return _refused(context, message, declarator.span)
    if node.length is None:
        return UNKNOWN if element == UNKNOWN else Array(element, None)
    # gcc makes `int a[N]` with a `const` N a variable-length array, which has no initialiser.
    on_stack = context.body is not None and declarator.initialiser is None
    expr = expressions.value(context, node.length)
    if (
        types.is_integer(expr.type)
        and fold(expr) is None
        and (context.in_cell or context.scope is not context.top)
    ):
        message = "a variable length is in this subset only as the first length of a local array"
        return _refused(context, message, expr.span, "use a constant length, or `malloc`")
    length = expressions.as_integer_constant(
        context, expr, "the length of this array", const_variables=on_stack or context.in_cell
    )
    if length is None or element == UNKNOWN:
        return UNKNOWN
    if length <= 0:
        return _refused(
            context, f"the length of an array must be positive, not {length}", expr.span
        )
    if length * context.layout.size_of(element) > limits.DATA_SIZE:
        message = (
            f"this array is over the limit of {limits.DATA_SIZE >> 20} MB for a program's data"
        )
        return _refused(context, message, declarator.span)
    return Array(element, length)


def function_type(
    context: Context, result: Type, node: syntax.FunctionOf
) -> tuple[Function, tuple[symbols.Variable, ...]]:
    """The type, and its parameters, which are declared in the current scope."""
    if isinstance(result, Array | Function):
        kind = "an array" if isinstance(result, Array) else "a function"
        result = _refused(context, f"a function cannot return {kind}", node.span)
    if not node.parameters:
        return Function(result, None), ()
    parameters = tuple(_parameter(context, parameter) for parameter in node.parameters)
    if len(parameters) == 1 and parameters[0].type == VOID and not parameters[0].name:
        return Function(result, ()), ()
    for parameter in parameters:
        if parameter.type == VOID:
            parameter.type = _refused(context, "a parameter cannot be `void`", parameter.span)
    return Function(result, tuple(p.type for p in parameters), node.is_variadic), parameters


def _parameter(context: Context, node: syntax.TypeName) -> symbols.Variable:
    storage = storage_class(context, node.specifiers, ("register",), "on a parameter")
    declarator = _without_variable_length(context, node.declarator)
    type_ = declared_type(context, base_type(context, node.specifiers), declarator)
    if isinstance(type_, Array):
        type_ = Pointer(type_.element)
    elif isinstance(type_, Function):
        type_ = _refused(context, "function pointers are not in this subset", node.span)
    name = declarator.name
    parameter = symbols.Variable(
        name.text if name else "", type_, name.span if name else node.span, "parameter"
    )
    parameter.is_register = storage == "register"
    if name and (earlier := context.scope.symbols.get(name.text)):
        message = f"there are two parameters called `{name.text}`"
        context.fail(message, name.span, "", *declared_here(earlier, "the first"))
    elif name:
        context.scope.symbols[name.text] = parameter
        context.declared(parameter, name.span)
    return parameter


def _without_variable_length(context: Context, declarator: syntax.Declarator) -> syntax.Declarator:
    """The parameter `int a[n]` is only a pointer, so `n` need not be a constant."""
    match declarator.derivations:
        case (syntax.ArrayOf(length) as array, *rest) if length:
            expr = expressions.value(context, length)
            if not (types.is_integer(expr.type) or any_invalid(expr)):
                context.fail(f"a length must be {a(types.INT)}, but {it_is(expr)}", expr.span)
            elif has_effects(expr):
                context.fail("a parameter's length with an effect is not in this subset", expr.span)
            if fold(expr, const_variables=False) is None or not types.is_integer(expr.type):
                return replace(declarator, derivations=(replace(array, length=None), *rest))
    return declarator
