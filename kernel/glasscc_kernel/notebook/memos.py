"""What a notebook remembers of a cell: one memo for each name, mostly as source."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from glasscc.frontend import symbols, syntax, types
from glasscc.frontend.context import Context
from glasscc.frontend.preprocessor import Macro, Preprocessed
from glasscc.frontend.types import Array, Pointer, Struct, Type
from glasscc.source import Span

Kind = Literal["function", "prototype", "variable", "typedef", "constant", "struct", "enum"]


@dataclass(frozen=True)
class Memo:
    kind: Kind
    symbol: symbols.Symbol | symbols.Tag  # as it was when last checked
    span: Span  # the whole of its definition
    declaration: syntax.Declaration | None = None  # declares this name and no other
    enums: Mapping[syntax.Node, Type] = field(default_factory=dict)  # the untagged ones in that
    definition: syntax.FunctionDefinition | None = None
    macros_within: Mapping[str, Macro] = field(default_factory=dict)  # at a function's start
    macros_after: Mapping[str, Macro] = field(default_factory=dict)  # at the end of its cell

    @property
    def key(self) -> str:
        is_tag = isinstance(self.symbol, symbols.Tag)
        return tag_key(self.symbol.name) if is_tag else self.symbol.name

    @property
    def title(self) -> str:
        """The name as a student would say it: `total`, `struct node`."""
        is_tag = isinstance(self.symbol, symbols.Tag)
        return f"{self.kind} {self.symbol.name}" if is_tag else self.symbol.name


def tag_key(tag: str) -> str:
    """Tags have a name space of their own."""
    return f"tag {tag}"


def keys_defined(unit: syntax.Unit) -> set[str]:
    """The names that a cell gives a new meaning, which hide their remembered ones."""
    keys = set()
    for item in _declarations(unit):
        for specifier in _definitions_in(item):
            if specifier.tag:
                keys.add(tag_key(specifier.tag.text))
            if isinstance(specifier, syntax.EnumSpecifier):
                keys.update(enumerator.name.text for enumerator in specifier.enumerators or ())
        is_extern = any(getattr(specifier, "text", "") == "extern" for specifier in item.specifiers)
        keys.update(
            d.name.text for d in item.declarators if d.name and (d.initialiser or not is_extern)
        )
    return keys


def memos_of(unit: syntax.Unit, context: Context, text: Preprocessed) -> list[Memo]:
    """The memos for a cell that has been checked."""
    memos = [memo for item in _declarations(unit) for memo in _declared_by(item, context)]
    by_key = {memo.key: memo for memo in memos}
    for item in unit.items:
        if isinstance(item, syntax.FunctionDefinition) and (name := item.declarator.name):
            [*_, header] = _declared_by(_header(item), context)
            by_key[name.text] = replace(
                header,
                kind="function",
                definition=item,
                macros_within=text.macros_at(item.span.start),
                macros_after=text.macros,
            )
    by_key.pop("main", None)
    return list(by_key.values())


def _header(function: syntax.FunctionDefinition) -> syntax.Declaration:
    return syntax.Declaration(function.specifiers, (function.declarator,), span=function.span)


def _declarations(unit: syntax.Unit) -> Iterator[syntax.Declaration]:
    for item in unit.items:
        if isinstance(item, syntax.FunctionDefinition):
            yield _header(item)
        elif isinstance(item, syntax.Declaration):
            yield item


def _definitions_in(
    item: syntax.Declaration,
) -> Iterator[syntax.StructSpecifier | syntax.EnumSpecifier]:
    """The structs and enums that a declaration defines, at any depth."""
    for part in (part for specifier in item.specifiers for part in syntax.walk(specifier)):
        match part:
            case (
                syntax.StructSpecifier(members=tuple()) | syntax.EnumSpecifier(enumerators=tuple())
            ):
                yield part


def _declared_by(item: syntax.Declaration, context: Context) -> Iterator[Memo]:
    top = context.top
    enums: dict[syntax.Node, Type] = {
        specifier: context.untagged[specifier]
        for specifier in _definitions_in(item)
        if isinstance(specifier, syntax.EnumSpecifier) and not specifier.tag
    }
    for specifier in _definitions_in(item):
        tag = top.tags.get(specifier.tag.text) if specifier.tag else None
        if isinstance(specifier, syntax.EnumSpecifier):
            if tag:
                yield Memo("enum", tag, specifier.span)
            for enumerator in specifier.enumerators or ():
                yield Memo("constant", top.symbols[enumerator.name.text], enumerator.span)
        elif tag:
            alone = syntax.Declaration((_with_plain_members(specifier),), (), span=item.span)
            yield Memo("struct", tag, specifier.span, alone, enums)

    specifiers = tuple(map(_as_reference, item.specifiers))
    for declarator in item.declarators:
        symbol = top.symbols[declarator.name.text] if declarator.name else None
        kind: Kind = "typedef" if isinstance(symbol, symbols.Typedef) else "prototype"
        if isinstance(symbol, symbols.Variable):
            if symbol.span != (declarator.name and declarator.name.span) or not symbol.is_defined:
                continue  # only an `extern`, or not the declaration that defines it
            kind, declarator = "variable", _with_fixed_lengths(declarator, symbol.type)
        if symbol:
            kept = tuple(s for s in specifiers if getattr(s, "text", "") != "extern")
            alone = syntax.Declaration(kept, (declarator,), span=item.span)
            yield Memo(kind, symbol, item.span, alone, enums)


def _as_reference(specifier: syntax.Specifier) -> syntax.Specifier:
    """`struct s {…}` becomes `struct s`, so that it follows the latest definition of the tag."""
    match specifier:
        case syntax.StructSpecifier(tag=None):
            return _with_plain_members(specifier)
        case syntax.StructSpecifier():
            return replace(specifier, members=None)
        case syntax.EnumSpecifier(tag=syntax.Name()):
            return replace(specifier, enumerators=None)
    return specifier


def _with_plain_members(struct: syntax.StructSpecifier) -> syntax.StructSpecifier:
    members = tuple(
        replace(member, specifiers=tuple(map(_as_reference, member.specifiers)))
        for member in struct.members or ()
        if isinstance(member, syntax.Declaration)
    )
    return replace(struct, members=members)


def _with_fixed_lengths(declarator: syntax.Declarator, type_: Type) -> syntax.Declarator:
    """An array keeps the length that it was made with, however that was worked out."""
    derivations = []
    for derivation in declarator.derivations:
        if isinstance(type_, Array):
            length = syntax.IntegerLiteral(type_.length or 0, span=derivation.span)
            derivation = syntax.ArrayOf(length if type_.length else None, span=derivation.span)
            type_ = type_.element
        elif isinstance(type_, Pointer):
            type_ = type_.target
        derivations.append(derivation)
    return replace(declarator, derivations=tuple(derivations), initialiser=None)


def difference(old: Type, new: Type, assumed: set[types.Record] | None = None) -> Type | None:
    """None if `old` and `new` have one structure, or else the part that has changed."""
    assumed = set() if assumed is None else assumed
    pairs: list[tuple[Type, Type]]
    match old, new:
        case Pointer(x), Pointer(y):
            pairs = [(x, y)]
        case Array(x, m), Array(y, n) if m == n:
            pairs = [(x, y)]
        case Struct(was), Struct(now) if was.tag == now.tag:
            if was in assumed or was.fields is None or now.fields is None:
                return None
            assumed.add(was)  # a struct may lead back to itself
            if list(was.fields) != list(now.fields):
                return old
            pairs = [(field.type, now.fields[name].type) for name, field in was.fields.items()]
        case types.Function(x, ps), types.Function(y, qs) if len(ps or ()) == len(qs or ()):
            pairs = [(x, y), *zip(ps or (), qs or (), strict=True)]
        case _:
            return None if old == new else old
    changed = next(filter(None, (difference(x, y, assumed) for x, y in pairs)), None)
    if changed and not (changed.alias or isinstance(changed, Struct)):
        return old  # name the nearest type that the student named
    return changed
