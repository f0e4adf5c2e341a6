"""The built-in functions. A call of any other name builds a term."""

import re

from glasscc.attributes.operations import Refusal, binary, described, equal, is_number, numbers
from glasscc.attributes.values import Code, Real, Term, Value, as_text, exact
from glasscc.attributes.workspace import Workspace

USAGE = {
    "max": "max(a, b)", "min": "min(a, b)", "len": "len(list)", "newtemp": "newtemp()",
    "newlabel": "newlabel()", "nextinstr": "nextinstr", "label": "label(L)",
    "gen": "gen(x '=' y)", "emit": "emit(x '=' y)", "makelist": "makelist(nextinstr)",
    "merge": "merge(list, list)", "backpatch": "backpatch(list, instruction)",
    "top.get": "top.get(id.lexeme)", "top.put": "top.put(id.lexeme, type, offset)",
}  # fmt: skip
WIDTHS = {"char": 1, "int": 4, "integer": 4, "float": 8, "real": 8}


def call(name: str, arguments: tuple[Value, ...], workspace: Workspace) -> Value:
    match name, arguments:
        case "max" | "min", (_, *_):
            (first, *rest) = arguments
            items = first if isinstance(first, tuple) and first and not rest else arguments
            sizes = numbers(*items)
            return items[sizes.index(max(sizes) if name == "max" else min(sizes))]
        case "len", (Code(lines),):
            return len(lines)
        case "len", (tuple() as items,):
            return len(items)
        case "len", (str() | int() | float() as token,) if not isinstance(token, bool):
            return len(as_text(token))
        case "Float", (int() | float() as number,) if is_number(number):
            return Real(exact(number))
        case "newtemp", ():
            return workspace.new_temp()
        case "newlabel", ():
            return workspace.new_label()
        case "nextinstr", ():
            return workspace.nextinstr
        case "gen" | "emit", (_, *_):
            return Code(tuple(instruction(arguments).split("\n")))
        case "label", (label,):
            return Code((f"{as_text(label)}:",))
        case "makelist", _:
            return arguments
        case "merge", _ if all(item is None or isinstance(item, tuple) for item in arguments):
            return tuple(item for items in arguments if isinstance(items, tuple) for item in items)
        case "top.get", (identifier,):
            return identifier  # in printed code, an entry of the symbol table is its name
        case "isin" | "lookup", (Term("insert" | "emptytable") as table, identifier):
            entry = _entry(table, identifier)
            return entry is not None if name == "isin" else entry[-1] if entry else -1
        case "backpatch" | "top.put" | "print", _:
            raise Refusal("gives no value", "let it stand alone, as a statement")
    if name in USAGE:
        raise _misuse(name, arguments)
    return Term(name, arguments)


def perform(name: str, arguments: tuple[Value, ...], workspace: Workspace) -> Value:
    """A call that stands alone. Its value is the call as it ran, to be listed."""
    match name, arguments:
        case "print", _:
            workspace.spend(len(text := " ".join(map(as_text, arguments))))
            workspace.printed.append(text)
        case "gen" | "emit" | "label", _:
            for line in as_text(call(name, arguments, workspace)).split("\n"):
                workspace.emit(line)
        case "backpatch", (None | tuple() as holes, int() | str() as target):
            if any(type(hole) is not int for hole in holes or ()) or isinstance(target, bool):
                raise _misuse(name, arguments)
            workspace.backpatch([n for n in holes or () if isinstance(n, int)], str(target))
        case "top.put", (identifier, _, *_):
            workspace.declared[as_text(identifier)] = arguments[1:]
        case "backpatch" | "top.put", _:
            raise _misuse(name, arguments)
    return Term(name, arguments)


def instruction(pieces: tuple[Value, ...]) -> str:
    """The pieces with a space between each two, but none before a label's colon."""
    text = " ".join(word for piece in pieces if (word := as_text(piece).strip()))
    return re.sub(r" :$", ":", re.sub(r"\bgoto_$", "goto _", text))


def field(record: Value, name: str, workspace: Workspace) -> Value:
    """The parts of symbol-table entries and of types that array references need."""
    match record, name:
        case str(), "base":
            return record
        case str(), "type" | "offset":
            entry = workspace.declared.get(record, ())
            place = ("type", "offset").index(name)
            if place < len(entry):
                return entry[place]
            raise Refusal(f"is not known for `{record}`", f"declare it: `{USAGE['top.put']}`")
        case Term("array", (_, element)), "elem":
            return element
        case Term(), "width":
            return _width(record)
    raise Refusal(f"is no part of {described(record)}")


def _width(of: Value) -> Value:
    match of:
        case Term("array", (int() as length, element)):
            return binary("*", length, _width(element))
        case Term(name, ()) | str(name) if name in WIDTHS:
            return WIDTHS[name]
    raise Refusal(f"is not known for {described(of)}")


def _entry(table: Value, identifier: Value) -> tuple[Value, ...] | None:
    """The latest insertion of a name in Louden's `insert(insert(emptytable, x, 1), y, 2)`."""
    while isinstance(table, Term) and table.name == "insert" and len(table.arguments) >= 2:
        if equal(table.arguments[1], identifier):
            return table.arguments[1:]
        table = table.arguments[0]
    return None


def _misuse(name: str, arguments: tuple[Value, ...]) -> Refusal:
    given = " and ".join(map(described, arguments[:3])) or "no arguments"
    advice = f"write `{USAGE[name]}`, or `new {name}(…)` to build a term of that name"
    return Refusal(f"cannot take {given}{' and more' * (len(arguments) > 3)}", advice)
