"""Check a call against what its function was declared to take."""

from glasscc.diagnostics import Note
from glasscc.frontend import checked, expressions, formats, symbols, syntax, types
from glasscc.frontend.checked import Expr
from glasscc.frontend.context import (
    Context,
    a,
    any_invalid,
    count,
    declaration_of,
    declared_here,
    invalid,
    it_is,
    quoted,
)
from glasscc.frontend.conversions import agree, as_extra_argument, as_if_assigned, convert, is_wide
from glasscc.frontend.types import VOID, Pointer, Type
from glasscc.ir.code import LIBRARY_PREFIX
from glasscc.source import Span

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"]


def call(context: Context, node: syntax.Call) -> Expr:
    function = _callee(context, node.function)
    if function and function.label == LIBRARY_PREFIX + "assert" and len(node.arguments) == 1:
        return _assertion(context, node)
    arguments = [expressions.value(context, argument) for argument in node.arguments]
    if function is None:
        return invalid(node.span)
    result = _call(context, function, arguments, node.span)
    if function.library and isinstance(result, checked.Call):
        return _redirected(context, result, function.library)
    if function.type.parameters is None and isinstance(result, checked.Call):
        context.blind_calls.append(result)
    return result


def _callee(context: Context, node: syntax.Expr) -> symbols.Function | None:
    while isinstance(node, syntax.Parenthesised):
        node = node.inner
    symbol = context.scope.find(node.text) if isinstance(node, syntax.Name) else None
    if isinstance(symbol, symbols.Function):
        context.used(symbol, node)
        return symbol
    expr = expressions.expression(context, node)
    if not any_invalid(expr):
        message = f"only a function can be called, but {it_is(expr)}"
        fix = "to multiply, write the `*`" if isinstance(expr.type, types.Arithmetic) else ""
        context.fail(message, node.span, "", *declaration_of(expr), help=fix)
    return None


def _call(context: Context, function: symbols.Function, arguments: list[Expr], span: Span) -> Expr:
    name, signature = function.name, function.type
    parameters = signature.parameters or ()
    takes_more = signature.is_variadic or signature.parameters is None
    if len(arguments) < len(parameters) or (len(arguments) > len(parameters) and not takes_more):
        wanted = "at least " * takes_more + count(len(parameters), "argument")
        notes = declared_here(function)
        return context.fail(
            f"`{name}` takes {wanted}, but this call gives it {len(arguments) or 'none'}",
            span,
            "",
            *notes,
            help="" if notes else f"it is declared as `{types.spell(signature, name)}`",
        )
    if not (types.is_complete(signature.result) or signature.result == VOID):
        return context.fail(f"`{name}` returns {a(signature.result)}, which is not defined", span)
    passed = [_argument(context, function, n, given) for n, given in enumerate(arguments)]
    if signature.is_variadic and function.label.startswith(LIBRARY_PREFIX):
        formats.check(context, name, arguments[len(parameters) - 1 :])
    return checked.Call(function, tuple(passed), type=signature.result.qualified(False), span=span)


def _argument(context: Context, function: symbols.Function, index: int, given: Expr) -> Expr:
    parameters = function.type.parameters or ()
    if index < len(parameters):
        place = f"its {ORDINALS[index]} argument" if index < 8 else f"argument {index + 1}"
        notes: tuple[Note, ...] = ()
        wanted = a(parameters[index])
        if index < len(function.parameter_spans) and not function.span.source.is_library:
            declared = function.parameter_spans[index]
            is_array = isinstance(parameters[index], Pointer) and declared.text.endswith("]")
            wanted = f"an array ({wanted})" if is_array else wanted
            notes = (Note(declared, "declared as an array here" if is_array else "declared here"),)
        expects = f"`{function.name}` expects {wanted} as {place}"
        return as_if_assigned(context, given, parameters[index], expects, *notes)
    if given.type == VOID:
        return context.fail(f"{it_is(given)}, so it cannot be an argument", given.span)
    if function.type.is_variadic and isinstance(given.type, types.Struct):
        message = f"{it_is(given)}, and `{function.name}` takes a struct only a field at a time"
        return context.fail(message, given.span)
    if is_wide(given.type):
        label = "too big for an `int`, so it would be passed as a `long long`"
        return context.fail("`long long` is not in this subset", given.span, label)
    return convert(given, as_extra_argument(given.type))


def _redirected(context: Context, own: checked.Call, library: symbols.Function) -> Expr:
    """A program may declare a library function a little differently: bridge the difference."""
    arguments = list(own.arguments)
    for index, wanted in enumerate((library.type.parameters or ())[: len(arguments)]):
        if isinstance(wanted, Pointer) and isinstance(arguments[index].type, Pointer):
            arguments[index] = convert(arguments[index], wanted)
    result = _call(context, library, arguments, own.span)
    if any_invalid(result) or result.type == VOID:
        return result
    if own.type != VOID and not _same_kind(own.type, result.type):
        message = f"the library's `{library.name}` returns {a(result.type)}, not {a(own.type)}"
        return context.fail(message, own.function.span)
    return convert(result, own.type)


def _same_kind(one: Type, other: Type) -> bool:
    return type(one) is type(other) and types.is_integer(one) == types.is_integer(other)


def _assertion(context: Context, node: syntax.Call) -> Expr:
    """`assert(e)` is `e ? (void) 0 : __abort("…")`, so that the message can quote `e`."""
    claim, span = expressions.condition(context, node.arguments[0]), node.span
    text = syntax.StringLiteral(f"the assertion {quoted(claim)} is false".encode(), span=span)
    message = Pointer(types.CHAR.qualified(True))
    abort = symbols.Function("abort", types.Function(VOID, (message,)), span, "sys.abort")
    failure = checked.Call(abort, (expressions.value(context, text),), type=VOID, span=span)
    nothing = convert(checked.Constant(0, type=types.INT, span=span), VOID)
    return checked.Conditional(claim, nothing, failure, type=VOID, span=span)


def check_blind_calls(context: Context) -> None:
    """Hold each call that was made through `int f();` to the definition that came later."""
    for made in context.blind_calls:
        parameters = made.function.type.parameters
        given = [argument.type for argument in made.arguments]
        if parameters is None:
            continue
        if len(given) != len(parameters) or not all(map(_passes_as, given, parameters)):
            definition = types.spell(made.function.type, made.function.name)
            context.fail(
                f"this call does not match the definition `{definition}`",
                made.span,
                f"passes ({', '.join(map(str, given))})",
                *declared_here(made.function, "defined here"),
                help="list the parameters in the prototype, so that arguments are converted",
            )


def _passes_as(given: Type, parameter: Type) -> bool:
    return agree(given, parameter) or (types.is_scalar(given) and _same_kind(given, parameter))
