"""Match an initialiser to the parts of its variable, whether or not its inner braces are there."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from glasscc.arithmetic import Scalar
from glasscc.frontend import checked, expressions, symbols, syntax, types
from glasscc.frontend.checked import Expr, Initial, StaticValue
from glasscc.frontend.constants import fold, static_address
from glasscc.frontend.context import Context, a, any_invalid, quoted
from glasscc.frontend.conversions import as_if_assigned
from glasscc.frontend.types import Array, Struct, Type

Item = syntax.InitialiserList | Expr


def initialise(
    context: Context, variable: symbols.Variable, node: syntax.Expr | syntax.InitialiserList
) -> tuple[Initial, ...]:
    """The values and where they go. An array with no length takes it from them."""
    filler = _Filler(context)
    length = filler.whole(variable.name, variable.type, 0, filler.item(node))
    if isinstance(variable.type, Array) and variable.type.length is None:
        variable.type = Array(variable.type.element, length) if length else types.UNKNOWN
    return tuple(filler.initials)


@dataclass
class _Filler:
    """Each method is given an object's name (for messages), type and offset."""

    context: Context
    initials: list[Initial] = field(default_factory=list)

    def item(self, node: syntax.Expr | syntax.InitialiserList) -> Item:
        if isinstance(node, syntax.InitialiserList):
            return node
        return expressions.expression(self.context, node)

    def whole(self, name: str, type_: Type, offset: int, item: Item) -> int:
        """Fill one object from one item. Returns how many elements that gave it."""
        if isinstance(item, syntax.InitialiserList):
            return self.braced(name, type_, offset, item)
        if _is_text_for(type_, item):
            return self.text(name, type_, offset, item)
        if isinstance(type_, Array) and not any_invalid(item):
            message = f"`{name}` is an array, so its initialiser is a list in braces"
            self.context.fail(message, item.span)
            return 0
        value = expressions.as_value(self.context, item)
        value = as_if_assigned(self.context, value, type_, f"`{name}` is {a(type_)}")
        self.initials.append(Initial(offset, value, span=item.span))
        return 0

    def braced(self, name: str, type_: Type, offset: int, node: syntax.InitialiserList) -> int:
        items = deque(map(self.item, node.items))
        if not items and isinstance(type_, Array) and type_.length is None:
            self.context.fail(f"`{name}` needs a length, or at least one value", node.span)
        if items and (_is_text_for(type_, items[0]) or not isinstance(type_, Array | Struct)):
            length = self.whole(name, type_, offset, items.popleft())
        else:
            length = self.parts(name, type_, offset, items)
        if items and type_ != types.UNKNOWN:
            message = f"there are too many values for `{name}`, which is {a(type_)}"
            self.context.fail(message, items[0].span, "no room for this one")
        return length

    def parts(self, name: str, type_: Type, offset: int, items: deque[Item]) -> int:
        """Fill elements or fields in order, taking from `items` only as many as they need."""
        filled = 0
        for part_name, part, distance in self.parts_of(name, type_):
            if not items:
                break
            if _takes_one_item(part, items[0]):
                self.whole(part_name, part, offset + distance, items.popleft())
            else:
                self.parts(part_name, part, offset + distance, items)
            filled += 1
        return filled

    def parts_of(self, name: str, type_: Type) -> Iterator[tuple[str, Type, int]]:
        if isinstance(type_, Array):
            size = self.context.layout.size_of(type_.element)
            for index in count() if type_.length is None else range(type_.length):
                yield f"{name}[{index}]", type_.element, index * size
        elif isinstance(type_, Struct):
            for member in (type_.record.fields or {}).values():
                yield f"{name}.{member.name}", member.type, member.offset

    def text(self, name: str, type_: Type, offset: int, string: Item) -> int:
        assert isinstance(type_, Array) and isinstance(string, checked.String)
        room = type_.length or len(string.value)
        if len(string.value) - 1 > room:  # C lets the final zero be left out
            message = f"this string has {len(string.value) - 1} bytes, but `{name}` holds {room}"
            self.context.fail(message, string.span)
        kept = string.value[:room]
        value = replace(string, value=kept, type=Array(types.CHAR, len(kept)))
        self.initials.append(Initial(offset, value, span=string.span))
        return len(kept)


def _is_text_for(type_: Type, item: Item) -> bool:
    characters = (types.CHAR, types.SIGNED_CHAR, types.UNSIGNED_CHAR)
    is_text = isinstance(type_, Array) and type_.element in characters
    return is_text and isinstance(item, checked.String)


def _takes_one_item(type_: Type, item: Item) -> bool:
    """False where an array's or a struct's braces have been left out."""
    if isinstance(item, syntax.InitialiserList) or _is_text_for(type_, item) or any_invalid(item):
        return True
    if isinstance(type_, Struct):
        return item.type == type_ or not type_.record.fields
    return not isinstance(type_, Array)


def static_values(
    context: Context, variable: symbols.Variable, initials: tuple[Initial, ...]
) -> tuple[StaticValue, ...]:
    """A static variable is filled in before the program starts, so only with constants."""
    values = []
    for initial in initials:
        expr, kind = initial.value, types.scalar_of(initial.value.type)
        if isinstance(expr, checked.String):
            values.append(StaticValue(initial.offset, Scalar.U8, expr.value))
        elif kind and (number := fold(expr)) is not None:
            values.append(StaticValue(initial.offset, kind, number))
        elif kind and (address := static_address(expr, context.layout)):
            values.append(StaticValue(initial.offset, kind, address))
        elif types.is_integer(expr.type) and any(
            isinstance(part, checked.AddressOf) for part in syntax.walk(expr)
        ):
            message = "a number worked out from addresses, as a static value, is not in this subset"
            context.fail(message, expr.span, help="assign it inside a function instead")
        elif not any_invalid(expr):
            context.fail(
                f"`{variable.name}` gets its first value before the program starts, "
                f"but {quoted(expr)} is not a constant",
                expr.span,
                help="assign to it inside a function instead",
            )
    return tuple(values)
