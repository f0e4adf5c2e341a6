"""One statement as the Dragon book or Appel would print it."""

import re

from glasscc.arithmetic import Scalar, convert
from glasscc.diagnostics import CompileError, Diagnostic, nearest
from glasscc.ir.code import Const
from glasscc.ir.operators import OPPOSITE
from glasscc.ir.reading import statements as s
from glasscc.source import Span

# What pasting from a book brings. One character stands for one, so positions stay right.
PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉−–‐×∗·÷＝：；，（）", "0123456789---***/=:;,()")
OPERATORS = {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "<>": "!=", "=": "=="}
OPERATORS |= {"mod": "%", "div": "/"}

NAME = r"[^\W\d][\w.'′]*+"
ASSIGN = r":=|←|⟵|<-|=(?!=)"
_NUMBER = r"\#?[-+]?[0-9]{1,40}+(?:\.[0-9]*+)?(?:e[-+]?[0-9]{1,3}+)?"
_DIRECT = rf"(?:{NAME}|{_NUMBER}|& {NAME})"
_PLACE = rf"(?:{NAME} \[[^\[\]]*+\]|\* {_DIRECT}|{NAME})"
_VALUE = rf"(?:{_PLACE}|{_DIRECT})"
_RELATION = r"==|!=|<>|[<>]=?|[≤⩽≥⩾≠]"
_OPERATOR = rf"<<|>>|{_RELATION}|[-+*/%&|^]|\b(?:mod|div)\b"
_TARGET = rf"(?:\( (?:{NAME}|[0-9]{{1,9}}) \)|{NAME}|[0-9]{{1,9}})"
_GOTO = r"(?:go to|jump)(?:\b|(?=[0-9]))"
_TO = rf"(?P<place>{_PLACE}) (?:{ASSIGN}) "
_TEST = rf"(?P<a>{_VALUE})(?: (?P<op>{_RELATION}|=) (?P<b>{_VALUE}))?"


def _compiled(pattern: str) -> re.Pattern[str]:
    """A blank in the pattern stands for any amount of space."""
    return re.compile(pattern.replace(" ", r"\s*+"), re.IGNORECASE)


FORMS = {
    form: _compiled(pattern)
    for form, pattern in {
        "function": rf"function\b (?P<name>{NAME}) (?:\((?P<list>[^()]*+)\))? :?",
        "label": rf"label\b (?P<name>{NAME}) :?",
        "goto": rf"{_GOTO} (?P<target>{_TARGET})",
        "if": rf"if(?P<no> _?(?:false|not)\b|z\b)?(?: true)?\b (?P<open>\()? {_TEST} (?(open)\))"
        rf" (?:then\b)? {_GOTO} (?P<target>{_TARGET})(?: else {_GOTO} (?P<other>{_TARGET}))?",
        "param": rf"(?P<word>param|arg)\b (?P<a>{_VALUE})",
        "read": rf"read\b (?P<open>\()? (?P<place>{_PLACE}) (?(open)\))",
        "write": rf"(?:write|print)\b (?P<open>\()? (?P<a>{_VALUE}) (?(open)\))",
        "return": rf"return\b (?P<open>\()? (?P<a>{_VALUE})? (?(open)\))|halt|exit",
        "call": rf"(?:{_TO})?call\b (?P<name>{NAME})(?: ,? (?P<count>[0-9]{{1,9}}))?",
        "copy": rf"{_TO}(?P<a>{_VALUE})",
        "unary": rf"{_TO}(?P<op>[-~!]|(?:u?minus|not)\b) (?P<a>{_VALUE})",
        "binary": rf"{_TO}(?P<a>{_VALUE}) (?P<op>{_OPERATOR}) (?P<b>{_VALUE})",
        "apply": rf"(?:{_TO})?(?:call\b )?(?P<name>{NAME}) \((?P<list>[^()]*+)\)",
    }.items()
}
USAGE = {
    "if": "if x < y goto L1",
    "ifFalse": "ifFalse x goto L1",
    "goto": "goto L1",
    "param": "param x",
    "call": "y = call f, 2",
    "return": "return x",
    "read": "read x",
    "write": "write x",
    "print": "print x",
}
_ITEM = _compiled(rf" (?P<a>{_VALUE}) ")
_INDEX = _compiled(rf" (?P<a>{_VALUE})(?: (?P<op>[-+*]) (?P<b>{_VALUE}))? ")


def statements(line: Span) -> list[s.Statement] | None:
    """What it says, or None if it has none of the forms."""
    text = line.text.translate(PLAIN)
    for form, pattern in FORMS.items():
        if found := pattern.fullmatch(text):
            return _built(form, _Parts(found, line), line)
    return None


def _built(form: str, parts: "_Parts", span: Span) -> list[s.Statement]:
    op = OPERATORS.get(parts["op"].lower(), parts["op"].lower())
    match form:
        case "function":
            formals = [s.Param(_as_name(item, span), span=span) for item in parts.items()]
            return [s.Function(parts.name("name"), span=span), *formals]
        case "label":
            return [s.Label(parts.name("name"), span=span)]
        case "goto":
            return [s.Goto(parts.name("target"), span=span)]
        case "if":
            op, right = (op, parts.value("b")) if op else ("!=", Const(0))
            op = OPPOSITE[op] if parts["no"] else op
            test = s.If(op, parts.value("a"), right, parts.name("target"), span=span)
            return [test, s.Goto(parts.name("other"), span=span)] if parts["other"] else [test]
        case "param":
            return [s.Arg(parts.value("a"), parts["word"].lower() == "param", span=span)]
        case "read":
            return [s.Read(parts.place(), span=span)]
        case "write":
            return [s.Write(parts.value("a"), span=span)]
        case "return":
            return [s.Return(parts.value("a") if parts["a"] else None, span=span)]
        case "copy":
            return [s.Copy(parts.place(), (), parts.value("a"), span=span)]
        case "unary" if op in ("!", "not"):
            return [s.Binary(parts.place(), "==", parts.value("a"), Const(0), span=span)]
        case "unary":
            return [s.Unary(parts.place(), "~" if op == "~" else "-", parts.value("a"), span=span)]
        case "binary":
            return [s.Binary(parts.place(), op, parts.value("a"), parts.value("b"), span=span)]
    place = parts.place() if parts["place"] else None
    arguments = [s.Arg(item, True, span=span) for item in parts.items()]
    count = len(arguments) if form == "apply" else int(parts["count"]) if parts["count"] else None
    return [*arguments, s.Call(place, parts.name("name"), count, span=span)]


class _Parts:
    """The named groups of a match, as the things that they spell."""

    def __init__(self, found: re.Match[str], whole: Span) -> None:
        self._found, self._whole = found, whole

    def __getitem__(self, group: str) -> str:
        return self._found.groupdict().get(group) or ""

    def span(self, group: str) -> Span:
        return _cut(self._whole, *self._found.span(group))

    def name(self, group: str) -> s.Name:
        return s.Name(self[group].strip("()").strip(), self.span(group))

    def value(self, group: str) -> s.Value:
        return _value(self.span(group))

    def place(self) -> s.Place:
        place = self.value("place")
        assert isinstance(place, s.Place)
        return place

    def items(self) -> list[s.Value]:
        if not self["list"].strip():
            return []
        pieces = re.finditer(r"(?:^|,)([^,]*)", self["list"])
        spans = [_cut(self.span("list"), *piece.span(1)) for piece in pieces]
        return [
            _matched(_ITEM, span, "an argument is a name or a number").value("a") for span in spans
        ]


def _cut(span: Span, start: int, end: int) -> Span:
    return Span(span.source, span.start + start, span.start + end)


def _matched(pattern: re.Pattern[str], span: Span, complaint: str) -> _Parts:
    if found := pattern.fullmatch(span.text.translate(PLAIN)):
        return _Parts(found, span)
    raise CompileError(Diagnostic(complaint, span, help="work it out in a line of its own"))


def _as_name(value: s.Value, line: Span) -> s.Name:
    if not isinstance(value, s.Name):
        raise CompileError(Diagnostic("a function's parameter must be a name", line))
    return value


def _value(span: Span) -> s.Value:
    text = span.text.translate(PLAIN)
    if text[0] in "*&":
        inner = _value(_cut(span, len(text) - len(text[1:].lstrip()), len(text)))
        assert isinstance(inner, s.Name | Const | s.AddressOf)
        return s.Through(inner) if text[0] == "*" else s.AddressOf(_as_name(inner, span))
    if (bracket := text.find("[")) > 0:
        name = text[:bracket].rstrip()
        complaint = "an index is a name or a number, or at most a sum such as `j + 12`"
        inside = _matched(_INDEX, _cut(span, bracket + 1, len(text) - 1), complaint)
        right = inside.value("b") if inside["b"] else None
        base = s.Name(name, _cut(span, 0, len(name)))
        return s.Indexed(base, inside.value("a"), inside["op"], right)
    if re.fullmatch(NAME, text):
        return s.Name(text, span)
    digits = text.lstrip("#")
    if not digits.lstrip("+-").isdigit():
        return Const(float(digits), Scalar.F64)
    if not Scalar.I32.least <= int(digits) <= Scalar.U32.greatest:
        raise CompileError(Diagnostic(f"`{digits}` does not fit in a 32-bit word", span))
    return Const(convert(int(digits), Scalar.I32))


def malformed(line: Span) -> Diagnostic:
    """Name the likeliest cause."""
    text = line.text.translate(PLAIN)
    first = re.split(r"[\s(]", text)[0][:40]
    keyword = "call" if re.search(r"(?i)\bcall\b", text) else first.lower()
    if keyword == "return" and "," in text:
        fix = "name the others with `--live-out j,k`"
        return Diagnostic("`return` takes one value at most", line, help=fix)
    if usage := {word.lower(): usage for word, usage in USAGE.items()}.get(keyword):
        fix = f"it is written like `{usage}`"
        return Diagnostic(f"this `{keyword}` line is malformed", line, help=fix)
    if re.match(rf"\*?\s*{NAME}\s*(?:\[.*\])?\s*(?:{ASSIGN})", text):
        fix = "it is written like `x = y`, `x = y + z` or `x = a[i]`: one operator at most"
        return Diagnostic("this assignment is malformed", line, help=fix)
    meant = nearest(first, USAGE)
    fix = f"did you mean `{meant}`, as in `{USAGE[meant]}`?" if meant else ""
    return Diagnostic("this line is not a three-address instruction", line, help=fix)
