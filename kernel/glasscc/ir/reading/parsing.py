"""Make a statement of a line in the course's notation. A pattern describes each form."""

import re
from collections.abc import Iterator

from glasscc import limits
from glasscc.arithmetic import Scalar, convert
from glasscc.diagnostics import CompileError, Diagnostic, nearest
from glasscc.ir.code import Const
from glasscc.ir.printer import ESCAPES, TYPE_NAMES
from glasscc.ir.reading import statements as s
from glasscc.source import Source, Span

TYPES = {name: scalar for scalar, name in TYPE_NAMES.items() if scalar is not Scalar.POINTER}

_TYPE = f"(?:{'|'.join(TYPES)})"
_NAME = r"[A-Za-z_][A-Za-z0-9_.]*+"
_TYPED = rf"{_NAME}(?:\s*:\s*{_TYPE}\b)?"
_COUNT = r"[0-9]{1,10}+"
_NUMBER = rf"#\s*[-+]?(?:[0-9]{{1,40}}+(?:\.[0-9]*+)?(?:e[-+]?[0-9]++)?|inf|nan)(?::{_TYPE}\b)?"
_DIRECT = rf"(?:{_NAME}|{_NUMBER}|&\s*{_NAME})"
_VALUE = rf"(?:\*\s*)?{_DIRECT}"
_PLACE = rf"(?P<place>{_TYPED}|\*\s*{_DIRECT})"
_RELATION = r"==|!=|[<>]=?(?:u(?=\s))?"
_OPERATOR = rf"<<|(?:>>|/|%)(?:u(?=\s))?|{_RELATION}|[-+*&|^]"
_STRING = r'"(?:[^"\\]|\\[nt"\\]|\\[0-3][0-7][0-7])*+"'

# In these, a blank stands for any amount of space, and `␣` for at least one.
_FORMS = {
    "FUNCTION": rf"FUNCTION␣(?P<name>{_NAME}) :",
    "LABEL": rf"LABEL␣(?P<name>{_NAME}) :",
    "GOTO": rf"GOTO␣(?P<name>{_NAME})",
    "PARAM": rf"PARAM␣(?P<name>{_TYPED})",
    "DEC": rf"DEC␣(?P<name>{_NAME} : {_TYPE}|{_NAME}(?=␣[0-9]))(?:␣(?P<size>{_COUNT}))?",
    "IF": rf"IF\b (?P<a>{_VALUE}) (?P<op>{_RELATION}) (?P<b>{_VALUE})␣GOTO␣(?P<name>{_NAME})",
    "READ": rf"READ\b {_PLACE}",
    "WRITE": rf"WRITE\b (?P<a>{_VALUE})",
    "ARG": rf"ARG\b (?P<a>{_VALUE})",
    "RETURN": rf"RETURN\b (?P<a>{_VALUE})?",
    "GLOBAL": rf"GLOBAL␣(?P<name>{_TYPED})(?:␣(?P<size>{_COUNT}))?(?: :=(?P<data>.+))?",
    "STRING": rf"STRING␣(?P<name>{_NAME})␣(?P<size>{_COUNT})(?: :=(?P<data>.+))?",
    "call": rf"{_PLACE} := CALL␣(?P<name>{_NAME})",
    "copy": rf"{_PLACE} := (?P<casts>(?:\( {_TYPE} \) )*)(?P<a>{_VALUE})",
    "unary": rf"{_PLACE} := (?P<op>[-~]) (?P<a>{_VALUE})",
    "binary": rf"{_PLACE} := (?P<a>{_VALUE}) (?P<op>{_OPERATOR}) (?P<b>{_VALUE})",
    "allocate": rf"{_PLACE} := ALLOCATE␣(?P<a>{_VALUE})␣(?P<size>{_COUNT})"
    rf"(?:␣BELOW␣(?P<b>{_VALUE}))?",
}
FORMS = {
    form: re.compile(pattern.replace(" ", r"\s*+").replace("␣", r"\s++"))
    for form, pattern in _FORMS.items()
}
_DECLARATIONS = {
    form: re.compile(FORMS[form].pattern.replace(form, f"(?i:{form})"))
    for form in ("DEC", "GLOBAL")
}
USAGE = {
    "FUNCTION": "FUNCTION f :",
    "LABEL": "LABEL l :",
    "GOTO": "GOTO l",
    "PARAM": "PARAM x",
    "DEC": "DEC x 40",
    "IF": "IF x <= y GOTO l",
    "READ": "READ x",
    "WRITE": "WRITE x",
    "ARG": "ARG x",
    "RETURN": "RETURN x",
    "CALL": "x := CALL f",
    "GLOBAL": "GLOBAL a 8 := #1, #2",
    "STRING": r'STRING s 3 := "hi\000"',
}
_CODE = re.compile(r'\s*+((?:"(?:[^"\\]|\\.)*+"?|(?!//).)*+)')  # a line, up to its comment
_INITIAL = re.compile(
    rf"\s*+(?:@(?P<offset>{_COUNT})\s*+)?(?:(?P<text>{_STRING})|(?P<a>{_NUMBER})"
    rf"|(?P<b>&{_NAME})(?:\s*+\+\s*+#(?P<addend>-?{_COUNT}))?)\s*+(?:,|$)"
)
_UNESCAPED = {escape.encode(): character.encode() for character, escape in ESCAPES.items()}


def lines(source: Source) -> Iterator[Span]:
    for start in source.line_starts:
        code = _CODE.match(source.text, start, start + len(source.line_text(source.line_of(start))))
        if code and (text := code[1].rstrip()):
            yield Span(source, code.start(1), code.start(1) + len(text))


def statement(line: Span, any_case: bool = False) -> s.Statement | None:
    """None if it has none of the forms."""
    for form, pattern in (_DECLARATIONS if any_case else FORMS).items():
        if found := pattern.fullmatch(line.source.text, line.start, line.end):
            return _built(form, _Parts(found, line), line)
    return None


def _built(form: str, parts: "_Parts", span: Span) -> s.Statement:
    match form:
        case "FUNCTION":
            return s.Function(parts.name(), span=span)
        case "LABEL":
            return s.Label(parts.name(), span=span)
        case "GOTO":
            return s.Goto(parts.name(), span=span)
        case "PARAM":
            return s.Param(parts.name(), span=span)
        case "DEC":
            return s.Dec(parts.name(), parts.size(multiple_of=4), span=span)
        case "IF":
            return s.If(parts["op"], parts.value("a"), parts.value("b"), parts.name(), span=span)
        case "READ":
            return s.Read(parts.place(), span=span)
        case "WRITE":
            return s.Write(parts.value("a"), span=span)
        case "ARG":
            return s.Arg(parts.value("a"), span=span)
        case "RETURN":
            return s.Return(parts.value("a") if parts["a"] else None, span=span)
        case "GLOBAL" | "STRING":
            initials = tuple(_initials(parts.span("data"))) if parts["data"] else ()
            return s.Global(parts.name(), parts.size(), initials, form == "STRING", span=span)
        case "call":
            return s.Call(parts.place(), parts.name(), span=span)
        case "copy":
            casts = tuple(TYPES[name] for name in reversed(re.findall(r"\w+", parts["casts"])))
            return s.Copy(parts.place(), casts, parts.value("a"), span=span)
        case "unary":
            return s.Unary(parts.place(), parts["op"], parts.value("a"), span=span)
        case "binary":
            left, right = parts.value("a"), parts.value("b")
            return s.Binary(parts.place(), parts["op"], left, right, span=span)
        case _:
            below = parts.value("b") if parts["b"] else None
            return s.Allocate(parts.place(), parts.value("a"), parts.size() or 0, below, span=span)


class _Parts:
    """The named groups of a match, as the things that they spell."""

    def __init__(self, found: re.Match[str], line: Span) -> None:
        self._found, self._source = found, line.source

    def __getitem__(self, group: str) -> str:
        return self._found[group] or ""

    def span(self, group: str) -> Span:
        return Span(self._source, *self._found.span(group))

    def name(self) -> s.Name:
        return _name(self.span("name"))

    def value(self, group: str) -> s.Value:
        span = self.span(group)
        return s.Through(_direct(_rest(span))) if span.text[0] == "*" else _direct(span)

    def place(self) -> s.Place:
        place = self.value("place")
        assert isinstance(place, s.Place)
        return place

    def size(self, multiple_of: int = 1) -> int | None:
        if not self["size"]:
            return None
        size, span = int(self["size"]), self.span("size")
        if size % multiple_of:
            message = f"this size is in bytes, and {size} is not a multiple of {multiple_of}"
            raise CompileError(Diagnostic(message, span, help="an `int` takes 4 bytes"))
        if size > Scalar.I32.greatest:
            message = f"{size:,} bytes is past the limit of {limits.DATA_SIZE >> 20} MB of data"
            raise CompileError(Diagnostic(message, span))
        return size


def _rest(span: Span) -> Span:
    """What follows its first character."""
    return span._replace(start=span.end - len(span.text[1:].lstrip()))


def _name(span: Span) -> s.Name:
    text, _, type_name = (part.strip() for part in span.text.partition(":"))
    return s.Name(text, span._replace(end=span.start + len(text)), TYPES.get(type_name))


def _direct(span: Span) -> s.Name | Const | s.AddressOf:
    if span.text[0] == "#":
        return _number(_rest(span))
    return s.AddressOf(_name(_rest(span))) if span.text[0] == "&" else _name(span)


def _number(span: Span) -> Const:
    digits, _, type_name = span.text.partition(":")
    is_whole = digits.lstrip("+-").isdigit()
    scalar = TYPES.get(type_name, Scalar.I32 if is_whole else Scalar.F64)
    scalar = Scalar.I32 if scalar is Scalar.U32 else scalar
    return Const(convert(int(digits) if is_whole else float(digits), scalar), scalar)


def _initials(data: Span) -> Iterator[s.Initial]:
    here = data.start
    while here < data.end:
        found = _INITIAL.match(data.source.text, here, data.end)
        if not found:
            message = "a first value is a number such as `#5`, an address such as `&a`, or a string"
            raise CompileError(Diagnostic(message, data._replace(start=here)))
        parts, here = _Parts(found, data), found.end()
        group = next(group for group in ("text", "a", "b") if parts[group])
        value = _unquoted(parts[group]) if group == "text" else parts.value(group)
        assert isinstance(value, bytes | Const | s.AddressOf)
        offset = int(parts["offset"]) if parts["offset"] else None
        yield s.Initial(offset, value, int(parts["addend"] or 0), parts.span(group))


def _unquoted(text: str) -> bytes:
    return re.sub(
        rb"\\([0-7]{3}|.)",
        lambda escape: _UNESCAPED.get(escape[0]) or bytes([int(escape[1], 8)]),
        text[1:-1].encode("utf-8", "replace"),
    )


def malformed(line: Span) -> Diagnostic:
    """Name the likeliest cause, and point at it."""

    def find(pattern: str) -> Span | None:
        found = re.search(pattern, line.text)
        return found and Span(line.source, line.start + found.start(), line.start + found.end())

    first = re.split(r"[\s:]", line.text)[0][:40]
    keyword = "CALL" if find(r"\bCALL\b") else first
    odd = find(r"[^\s!-~]|[$@?'\"`\\{}]")
    if odd and keyword not in ("GLOBAL", "STRING"):
        return Diagnostic(f"`{odd.text}` has no meaning in three-address code", odd)
    if keyword in USAGE:
        fix = f"it is written like `{USAGE[keyword]}`"
        return Diagnostic(f"this `{keyword}` line is malformed", line, help=fix)
    if find("="):
        fix = "it is written like `x := y`, `x := y + z` or `x := CALL f`: one operator at most"
        return Diagnostic("this assignment is malformed", line, help=fix)
    meant = nearest(first, USAGE)
    fix = f"did you mean `{meant}`, as in `{USAGE[meant]}`?" if meant else ""
    return Diagnostic("this line is not a three-address instruction", line, help=fix)
