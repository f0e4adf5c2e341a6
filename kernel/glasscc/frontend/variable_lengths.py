"""Local arrays whose length is known only when the program runs."""

from dataclasses import replace

from glasscc.frontend import checked, declarations, expressions, symbols, syntax, type_names, types
from glasscc.frontend.constants import fold
from glasscc.frontend.context import Context
from glasscc.frontend.conversions import convert
from glasscc.frontend.symbols import Scope
from glasscc.frontend.types import INT, Array, Type


def declare(context: Context, base: Type, node: syntax.Declarator) -> checked.Allocate | None:
    """Declare `int a[n]`; or do nothing and give None, if this declarator is not of that kind."""
    match node.name, node.derivations:
        case syntax.Name() as name, (syntax.ArrayOf(written) as array, *rest) if written:
            length = expressions.value(context, written)
        case _:
            return None
    if not types.is_integer(length.type) or fold(length) is not None:
        return None
    open_ended = replace(node, derivations=(replace(array, length=None), *rest))
    type_ = type_names.declared_type(context, base, open_ended)
    if node.initialiser:
        message = "an array of variable length cannot have an initialiser"
        context.fail(message, node.initialiser.span, help="fill it with a loop, or with `memset`")
    assert context.body is not None
    below = latest(context.scope)
    variable = symbols.Variable(name.text, type_, name.span, "local")
    variable.length = symbols.Variable(f"{name.text}_length", INT, written.span, "local")
    declarations.add(context, variable)
    context.body.locals += variable.length, variable
    return checked.Allocate(variable, convert(length, INT), below, span=node.span)


def latest(scope: Scope) -> symbols.Variable | None:
    """The newest such array that is still alive here. The next one goes below it in the stack."""
    alive = (symbol for each in scope.outwards() for symbol in reversed(each.symbols.values()))
    return next((s for s in alive if isinstance(s, symbols.Variable) and s.length), None)


def size_of(context: Context, array: checked.Expr, size_t: Type) -> checked.Expr | None:
    """`sizeof` such an array is worked out from the length that it was made with."""
    match array:
        case checked.Variable(
            symbols.Variable(length=symbols.Variable() as length), type=Array(element)
        ):
            count = convert(checked.Variable(length, type=INT, span=array.span), size_t)
            each = checked.Constant(context.layout.size_of(element), type=size_t, span=array.span)
            return checked.Binary("*", count, each, type=size_t, span=array.span)
    return None
