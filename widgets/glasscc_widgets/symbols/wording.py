"""What the tables call each scope and entry, and the sentence for each step."""

from collections.abc import Sequence
from typing import assert_never

from glasscc.frontend import symbols, syntax, types
from glasscc.frontend.context import count
from glasscc.frontend.types import ILP32
from glasscc_widgets.figure import shortened
from glasscc_widgets.symbols import story
from glasscc_widgets.symbols.story import Entry, Level, Moment

HEADINGS = ("name", "kind", "type", "size", "where")
FIELD_HEADINGS = ("struct", "field", "type", "size", "offset")
OUTER_TITLES = {
    "library": "the library",
    "earlier cells": "earlier cells",
    "cell": "this cell",
    "file": "the file",
}


def title(level: Level) -> str:
    match level.node:
        case None:
            return OUTER_TITLES[level.kind]
        case syntax.FunctionDefinition(declarator=syntax.Declarator(syntax.Name(name))):
            return f"function {shortened(name)}"
    return f"the {'for loop' if level.kind == 'for' else level.kind} on line {level.node.span.line}"


def label(entry: Entry) -> str:
    if entry.space == "tag":
        keyword = "struct" if isinstance(entry.symbol.type, types.Struct) else "enum"
        return f"{keyword} {shortened(entry.name, 20)}"
    return shortened(entry.name, 20)


def origin(entry: Entry) -> str:
    if entry.level.kind == "earlier cells":
        return entry.span.source.name or "earlier"
    return "library" if entry.level.kind == "library" else f"line {entry.span.line}"


def kind(entry: Entry) -> str:
    match entry.symbol:
        case symbols.Variable(storage="static") if entry.level.node is None:
            return "global"
        case symbols.Variable(storage="static") as variable:
            return "extern" if variable.label == variable.name else "static"
        case symbols.Variable(storage=storage):
            return storage
    return type(entry.symbol).__name__.lower()


def cells(entry: Entry) -> list[str]:
    """An entry's row, under HEADINGS."""
    type_ = entry.symbol.type
    has_size = types.is_complete(type_) and not isinstance(entry.symbol, symbols.Constant)
    size = str(ILP32.size_of(type_)) if has_size else ""
    size = f"length × {each}" if (each := _element_size(entry)) else size
    return [label(entry), kind(entry), shortened(str(type_), 28), size, _where(entry)]


def field_cells(record: types.Record, field: types.Field) -> list[str]:
    owner, type_ = (
        shortened(record.tag or f"line {record.span.line}"),
        shortened(str(field.type), 28),
    )
    return [owner, shortened(field.name), type_, str(ILP32.size_of(field.type)), str(field.offset)]


def _where(entry: Entry) -> str:
    match entry.symbol:
        case symbols.Constant(value=value):
            return f"= {value:.10g}"
        case symbols.Variable(storage="static"):
            return "static data"
    return "" if entry.offset is None else "via " * _is_by_address(entry) + f"{entry.offset}($fp)"


def _is_by_address(entry: Entry) -> bool:
    is_struct = kind(entry) == "parameter" and isinstance(entry.symbol.type, types.Struct)
    return is_struct or _element_size(entry) is not None


def _element_size(entry: Entry) -> int | None:
    """Of an array of variable length, whose own size only the run knows."""
    match entry.symbol:
        case symbols.Variable(length=symbols.Variable(), type=types.Array(element)):
            return ILP32.size_of(element)
    return None


def sentence(moment: Moment) -> str:
    match moment:
        case story.Start(outer, top):
            around = " and ".join(map(title, reversed(outer)))
            start = f"The scope of {title(top)} opens, empty."
            return start + f" Outside it are the names from {around}." * bool(outer)
        case story.Open(level):
            return f"A scope opens for {title(level)}." + {
                "function": " Its parameters share it with the outermost variables of its body.",
                "prototype": " The names of its parameters last only until the `)`.",
                "for": " What its header declares lasts until the loop ends.",
            }.get(level.kind, "")
        case story.Close(level):
            if not level.entries:
                return f"The scope of {title(level)} closes. It declared nothing."
            verb = "goes" if len(level.entries) == 1 else "go"
            return (
                f"The scope of {title(level)} closes, and {_listed(level.entries)} {verb} with it."
            )
        case story.Declare(_, entry, is_repeat=True):
            return f"`{label(entry)}` is declared again, and keeps its entry from {origin(entry)}."
        case story.Declare(_, entry, hides):
            entered = f"Enter `{label(entry)}` in {title(entry.level)}: {_described(entry)}."
            return entered + _hiding(entry, hides)
        case story.Use(_, entry, hides):
            found = f"Searching outwards, we first meet `{label(entry)}` in {title(entry.level)}"
            what = f"a {kind(entry)}" if entry.level.kind == "library" else _named(entry)
            return f"{found}: {what}.{_hiding(entry, hides)}"
        case story.Place(record, field, padding, is_last):
            size, struct = ILP32.size_of(field.type), shortened(str(types.Struct(record)))
            text = f"Enter `{shortened(field.name)}` among the fields of `{struct}`: "
            text += f"{count(size, 'byte')} at offset {field.offset}"
            text += f", after {count(padding, 'byte')} of padding." if padding else "."
            if not is_last:
                return text
            tail = record.size - field.offset - size
            padded = f", with {count(tail, 'byte')} of padding at its end" * bool(tail)
            return f"{text} The struct takes {count(record.size, 'byte')}{padded}."
        case story.Select(_, record, field):
            struct = shortened(str(types.Struct(record)))
            return (
                f"`{shortened(field.name)}` is a field, so no scope is searched: only the table "
                f"of `{struct}`, which has it at offset {field.offset}."
            )
        case _:
            assert_never(moment)


def _described(entry: Entry) -> str:
    _, what, type_, size, where = cells(entry)
    match entry.symbol:
        case symbols.Tag():
            return "a tag, which has a name space apart from variables, functions and typedefs"
        case symbols.Typedef():
            return f"another name for the type `{type_}`"
        case symbols.Constant(value=value):
            return f"a constant, {value}, which takes no memory"
        case symbols.Function():
            return f"a function of type `{type_}`"
    text = f"a {what} of type `{type_}`"
    if what in ("static", "extern"):
        text = f"{'an' if what == 'extern' else 'a'} `{what}` variable of type `{type_}`"
    if not size or not where:
        return text
    if each := _element_size(entry):
        return (
            f"{text}, {count(each, 'byte')} an element. Only the run knows its length, so it will "
            f"lie below the other variables, and its address is kept at `{entry.offset}($fp)`"
        )
    if _is_by_address(entry):
        where = f"whose address is kept at `{entry.offset}($fp)`"
        return f"{text}, {count(int(size), 'byte')} {where}"
    where = "in static data" if entry.offset is None else f"at `{where}`"
    return f"{text}, {count(int(size), 'byte')} {where}"


def _named(entry: Entry) -> str:
    what = kind(entry) + " variable" * (kind(entry) in ("static", "extern"))
    if entry.level.kind == "library":
        return f"the library's {what}"
    return f"the {what} from {origin(entry)}"


def _hiding(entry: Entry, hides: Sequence[Entry]) -> str:
    meant = (entry.symbol, getattr(entry.symbol, "library", None))
    if same := next((other for other in hides if other.symbol in meant), None):
        text = f" That is a second entry for {_named(same)}."
    else:
        text = ""
    if others := [_named(other) for other in hides if other.symbol not in meant]:
        text += f" It hides {_joined(others)}."
    return text


def _listed(entries: Sequence[Entry]) -> str:
    return _joined([f"`{label(entry)}`" for entry in entries])


def _joined(items: Sequence[str]) -> str:
    *most, last = items if len(items) <= 4 else [*items[:3], f"{len(items) - 3} more"]
    return f"{', '.join(most)} and {last}" if most else last
