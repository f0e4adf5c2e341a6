"""What each name in a function stands for. A scalar needs no declaration, so its uses decide."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from glasscc import libc
from glasscc.arithmetic import Scalar
from glasscc.diagnostics import Note, Report
from glasscc.frontend import types
from glasscc.ir.code import Role, Var
from glasscc.ir.reading import statements as s
from glasscc.ir.reading.reals import real_names

TEMPORARY = re.compile(r"_*(t|tmp|temp)_?\d+", re.IGNORECASE)
C_TYPES = {
    type_.scalar: type_
    for type_ in (
        *(types.CHAR, types.UNSIGNED_CHAR, types.SHORT, types.UNSIGNED_SHORT),
        *(types.INT, types.FLOAT, types.DOUBLE),
    )
}


def held_as(scalar: Scalar | None) -> Scalar:
    """The text has one kind of word: it is the operator that makes it unsigned."""
    return scalar if scalar and scalar in C_TYPES else Scalar.I32


def variable(name: s.Name, role: Role, size: int | None = None) -> Var:
    """With a size, it is an array or a struct."""
    if size is not None:
        return Var(name.text, None, role, size, 4, types.Array(types.INT, size // 4), name.span)
    scalar = held_as(name.scalar)
    if role == "temporary":
        return Var(name.text, scalar, span=name.span)
    return Var(
        name.text, scalar, role, scalar.size, min(scalar.size, 4), C_TYPES[scalar], name.span
    )


def library_variable(name: str) -> Var | None:
    found = libc.reached([name]).globals if libc_may_define(name) else ()
    return next((data.variable for data in found if data.variable.name == name), None)


def libc_may_define(name: str) -> bool:
    """Every name in the library has a dot, so most texts never need it compiled."""
    return "." in name and libc.defines(name)


class Variables:
    def __init__(
        self,
        body: Sequence[s.Executable],
        globals_: Mapping[str, Var],
        report: Report,
        is_fragment: bool = False,
    ) -> None:
        self.is_fragment = is_fragment
        self.hidden: set[str] = set()  # made up by `fresh`
        self._reals = real_names(body, is_fragment)
        self._globals = globals_
        self.own: dict[str, Var] = {}
        self.used: set[str] = set()  # read, or reached through an address
        self._numbers = count(1)
        self._declare(body, report)
        self._infer(body, report)
        self.parameters = tuple(v for v in self.own.values() if v.role == "parameter")

    def __getitem__(self, name: s.Name) -> Var:
        found = self.own.get(name.text) or self._outside(name.text)
        assert found
        return found

    def fresh(self, scalar: Scalar, role: Role = "temporary") -> Var:
        """For a value that the text gives no name, such as the `*p` in `x := *p + #1`."""
        names = (f"tmp{number}" for number in self._numbers)
        name = next(name for name in names if name not in self.own and name not in self._globals)
        self.own[name] = Var(name, scalar, role, scalar.size if role == "local" else 0)
        self.hidden.add(name)
        return self.own[name]

    def is_memory(self, name: s.Name) -> bool:
        return name.text in s.MEMORY and not (name.text in self.own or self._outside(name.text))

    def element(self, array: s.Name) -> Scalar | None:
        """Its elements' type, if the text shows them to be real."""
        return Scalar.F64 if f"{array.text}[]" in self._reals else None

    def _outside(self, name: str) -> Var | None:
        return self._globals.get(name) or library_variable(name)

    def _declare(self, body: Sequence[s.Executable], report: Report) -> None:
        for line in body:
            if not isinstance(line, s.Param | s.Dec):
                continue
            if (first := self.own.get(line.name.text)) and first.span:
                message = f"`{first.name}` is declared twice in this function"
                report.error(message, line.name.span, "", Note(first.span, "first declared here"))
            elif isinstance(line, s.Param):
                self.own[line.name.text] = variable(line.name, "parameter")
            else:
                self.own[line.name.text] = variable(line.name, "local", line.size)

    def _infer(self, body: Sequence[s.Executable], report: Report) -> None:
        mentions: dict[str, list[tuple[s.Name, str, int]]] = defaultdict(list)
        block = 0
        for line in body:
            for name, how in _mentions(line):
                mentions[name.text].append((name, how, block))
            block += isinstance(line, s.Label | s.Goto | s.If | s.Return)

        for text, found in mentions.items():
            names, hows, blocks = zip(*found, strict=True)
            if set(hows) != {"written"}:
                self.used.add(text)
            if text in self.own or self._outside(text):
                continue
            if set(hows) == {"subscripted"} and text in s.MEMORY:
                continue
            if "subscripted" in hows and "written" not in hows:
                if not self.is_fragment:
                    fix = f"give its size in bytes, as in `DEC {text} 40`"
                    report.error(f"the array `{text}` is not declared", names[0].span, help=fix)
                self.own[text] = variable(names[0], "local", size=4)
                continue
            # Only then is it sure to carry no value round a loop, as a temporary never does.
            is_brief = hows[0] == "written" and set(hows[1:]) <= {"read"} and len(set(blocks)) == 1
            # What follows a fragment may want any of its names.
            is_temporary = is_brief and TEMPORARY.fullmatch(text) and not self.is_fragment
            untyped = s.Name(text, names[0].span, Scalar.F64 if text in self._reals else None)
            name = next((n for n in names if n.scalar), untyped)
            self.own[text] = variable(name, "temporary" if is_temporary else "local")


def _mentions(line: s.Executable) -> Iterator[tuple[s.Name, str]]:
    for value in s.values_of(line):
        if isinstance(value, s.Name):
            yield value, "read"
        elif isinstance(value, s.AddressOf):
            yield value.name, "addressed"
        elif isinstance(value, s.Indexed):
            yield value.base, "subscripted"
    if isinstance(line, s.Assignment) and isinstance(name := line.place, s.Name):
        if isinstance(line, s.Copy) and line.casts and not name.scalar:
            name = s.Name(name.text, name.span, line.casts[-1])
        yield name, "written"
