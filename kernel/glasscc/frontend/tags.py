"""Structs and enums: finding them by their tags, and laying out new ones."""

from dataclasses import replace

from glasscc import limits
from glasscc.arithmetic import Scalar
from glasscc.diagnostics import Note
from glasscc.frontend import declarations, expressions, symbols, syntax, type_names, types
from glasscc.frontend.context import Context, a, declared_here
from glasscc.frontend.scope_events import LaidOut
from glasscc.frontend.types import UNKNOWN, Field, Record, Struct, Type, round_up


def struct_type(context: Context, node: syntax.StructSpecifier) -> Type:
    if node.tag is None:
        type_ = context.untagged[node] = Struct(Record(None, node.span))
    else:
        # Braces define a struct in this scope. Without them, the tag may be an outer one.
        find = context.scope.find_tag if node.members is None else context.scope.own_tag
        context.used(found := find(node.tag.text), node.tag)
        tag = found or declare_struct(context, node.tag)
        if not isinstance(tag.type, Struct):
            return _clash(context, node.tag, tag, "is an enum, not a struct")
        if node.members is None:
            return tag.type
        if tag.type.record.fields is not None or tag.type.record.size:
            return _clash(context, node.tag, tag, "is defined twice")
        type_ = tag.type
        tag.span = type_.record.span = node.tag.span
    lay_out(context, type_.record, node.members or ())
    return type_


def declare_struct(context: Context, name: syntax.Name) -> symbols.Tag:
    """`struct node;`, or a first mention: a struct whose fields are yet to come."""
    tag = symbols.Tag(name.text, Struct(Record(name.text, name.span)), name.span)
    context.scope.tags[name.text] = tag
    context.declared(tag, name.span)
    return tag


def _clash(context: Context, name: syntax.Name, earlier: symbols.Tag, problem: str) -> Type:
    notes = declared_here(earlier, "first defined here")
    return context.fail(f"`{name.text}` {problem}", name.span, "", *notes).type


def lay_out(
    context: Context, record: Record, members: tuple[syntax.Declaration | syntax.Invalid, ...]
) -> None:
    """Put each field at the next offset that suits its alignment."""
    record.size = 1  # under way, so that it cannot be defined again inside itself
    fields: dict[str, Field] = {}
    offset = 0
    for name, type_ in [pair for member in members for pair in _fields(context, member)]:
        if name.text in fields:
            first = Note(fields[name.text].span, "the first")
            context.fail(f"there are two fields called `{name.text}`", name.span, "", first)
            continue
        alignment = context.layout.alignment_of(type_)
        offset = round_up(offset, alignment)
        fields[name.text] = Field(name.text, type_, offset, name.span)
        offset += context.layout.size_of(type_)
        record.alignment = max(record.alignment, alignment)
        record.depth = max(record.depth, 1 + types.depth_of(type_))
        record.has_const_field |= types.has_const(type_)
    if not members:
        context.fail("a struct needs at least one field", record.span)
    if offset > limits.DATA_SIZE:
        message = (
            f"this struct is over the limit of {limits.DATA_SIZE >> 20} MB for a program's data"
        )
        context.fail(message, record.span)
    record.fields, record.size = fields, round_up(offset, record.alignment)
    context.emit(LaidOut(record))


def _fields(
    context: Context, member: syntax.Declaration | syntax.Invalid
) -> list[tuple[syntax.Name, Type]]:
    if isinstance(member, syntax.Invalid):
        return [(syntax.Name(n, span=member.span), UNKNOWN) for n in dict.fromkeys(member.names)]
    type_names.storage_class(context, member.specifiers, (), "on a field")
    base = type_names.base_type(context, member.specifiers)
    if not member.declarators and base != UNKNOWN:
        context.fail("fields without a name are not in this subset", member.span)
    return [(d.name, _field_type(context, base, d)) for d in member.declarators if d.name]


def _field_type(context: Context, base: Type, declarator: syntax.Declarator) -> Type:
    type_, span = type_names.declared_type(context, base, declarator), declarator.span
    if declarator.initialiser:
        context.fail("a field cannot have an initialiser", declarator.initialiser.span)
    match type_:
        case types.Array(length=None):
            return context.fail("flexible array members are not in this subset", span).type
        case types.Function():
            return context.fail("a field cannot be a function", span).type
        case Struct(Record(fields=None)):
            message = f"a field cannot be {a(type_)}, which is not yet fully defined"
            return context.fail(message, span, help="make the field a pointer to it").type
        case types.Void():
            return context.fail("a field cannot be `void`", span).type
    return type_


def enum_type(context: Context, node: syntax.EnumSpecifier) -> Type:
    name = node.tag
    if node.enumerators is None:
        assert name is not None
        tag = context.scope.find_tag(name.text)
        context.used(tag, name)
        if tag is None:
            return context.fail(f"`enum {name.text}` is not defined", name.span).type
        if isinstance(tag.type, Struct):
            return _clash(context, name, tag, "is a struct, not an enum")
        return tag.type
    values = _enumerate(context, node.enumerators)
    # gcc makes an enum unsigned unless it needs a sign. Its constants are `int`s all the same.
    type_ = types.INT if any(value < 0 for value in values) else types.UNSIGNED
    type_ = replace(type_, alias=f"enum {name.text if name else '{…}'}")
    if name is None:
        context.untagged[node] = type_
    elif earlier := context.scope.own_tag(name.text):
        return _clash(context, name, earlier, "is defined twice")
    else:
        context.scope.tags[name.text] = symbols.Tag(name.text, type_, name.span)
        context.declared(context.scope.tags[name.text], name.span)
    return type_


def _enumerate(context: Context, enumerators: tuple[syntax.Enumerator, ...]) -> list[int]:
    values: list[int] = []
    for enumerator in enumerators:
        name, value = enumerator.name, values[-1] + 1 if values else 0
        if enumerator.value:
            what = f"the value of `{name.text}`"
            value = expressions.integer_constant(context, enumerator.value, what) or 0
        if not Scalar.I32.least <= value <= Scalar.I32.greatest:
            context.fail(f"the value of `{name.text}` does not fit in an `int`", enumerator.span)
        declarations.add(context, symbols.Constant(name.text, types.INT, name.span, value))
        values.append(value)
    return values
