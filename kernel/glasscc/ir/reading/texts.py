"""A whole text, in the course's notation or a book's: its statements, numbers and labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from glasscc import limits
from glasscc.diagnostics import CompileError, Note, Report
from glasscc.ir import code as ir
from glasscc.ir.notation import Notation, Style
from glasscc.ir.reading import book_forms, parsing
from glasscc.ir.reading import statements as s
from glasscc.ir.reading.book_forms import ASSIGN, NAME, PLAIN
from glasscc.source import Source, Span

# Before a statement: `(3)`, `3)`, `3:`, `3.`, `d3:`, or a label.
_PREFIX = re.compile(
    r"\s*+(?:\(\s*+(?P<bracketed>[dD]?[0-9]{1,9}[a-z]{0,3})\s*+\)\s*+:?"
    r"|(?P<number>[0-9]{1,9})(?:\s*+[):.]|\s)"
    r"|(?P<definition>[dD][0-9]{1,9})\s*+:(?!=)"
    rf"|(?P<label>{NAME})\s*+:(?!=|\s*+(?:{'|'.join(parsing.TYPES)})\s*+(?:{ASSIGN})))"
)
_PIECE = re.compile(r"(?:(?!/\*)[^;])++|/\*.*?(?:\*/|$)")
_ENDS = ("exit", "end")  # where a jump may go without a label


@dataclass
class Text:
    statements: list[s.Statement] = field(default_factory=list)
    numbers: dict[Span, list[s.Name]] = field(default_factory=dict)  # those that were typed
    numbered: dict[str, str] = field(default_factory=dict)  # each label made for a number
    style: Style | None = None  # None for the course's
    is_fragment: bool = False

    def spelling(self, line: Span, instructions: list[ir.Instruction]) -> str:
        """As it was typed. A call under a function line has taken in its arguments' lines."""
        last = instructions[-1]
        text = " ".join(line.text.split())
        if isinstance(last, ir.Call) and last.arguments and re.search(r"(?i)\bcall\b[^(]*$", text):
            notation = Notation(self.style)
            values = [notation.operand(argument) for argument in last.arguments]
            passing = (
                [f"param {v}" for v in values] if self.style else [f"ARG {v}" for v in values[::-1]]
            )
            return "; ".join([*passing, text])
        if isinstance(last, ir.Return) and not re.match(r"(?i)return|halt|exit", text):
            return Notation(self.style).text(last)  # added where a function runs off its end
        return text


def read(source: Source, report: Report) -> Text:
    """Each line that is not well formed is reported."""
    text = Text()
    waiting: list[s.Name] = []  # a number, until its statement comes
    lines = list(parsing.lines(source))
    for line in lines:
        try:
            exact = parsing.statement(line)
            for found in [exact] if exact else _as_in_books(line, waiting):
                if waiting and not isinstance(found, s.Label):
                    text.numbers[found.span] = waiting.copy()
                    waiting.clear()
                text.statements.append(found)
        except CompileError as error:
            report.add(error.diagnostics[0])
            if len(report.diagnostics) >= limits.BAD_STATEMENTS:
                message = f"reading stops here, at the limit of {limits.BAD_STATEMENTS} mistakes"
                report.error(message, error.diagnostics[0].span)
                break
    report.raise_if_failed()

    found_all = text.statements
    text.is_fragment = bool(found_all) and not any(
        isinstance(line, s.Function | s.Global) for line in found_all
    )
    bookish = next((line for line in found_all if line.is_book), None)
    has_hashes = any("#" in line.span.text for line in found_all)
    if bookish and has_hashes and not text.is_fragment:
        fix = "it is read here, but the course's simulator needs `:=`, `#5` and capitals"
        report.warn("this line is not in the C-- course's notation", bookish.span, help=fix)
    elif bookish or text.is_fragment:
        text.statements = [replace(line, is_book=True) for line in found_all]
        text.style = _style(found_all) if bookish or not has_hashes else None
    if bookish or text.is_fragment:
        taken = set(re.findall(NAME, source.text.translate(PLAIN)))
        sections = [_with_labels(part, text, taken, report) for part in _split(text.statements)]
        if not text.is_fragment:
            sections = [_with_arguments(section, report) for section in sections]
        text.statements = [line for section in sections for line in section]
    report.raise_if_failed()
    return text


def _as_in_books(line: Span, waiting: list[s.Name]) -> Iterator[s.Statement]:
    plain = line.text.translate(PLAIN)

    def cut(start: int, end: int) -> Span:
        return Span(line.source, line.start + start, line.start + end)

    for piece in _PIECE.finditer(plain):
        start, end = piece.start(), piece.start() + len(piece[0].rstrip())
        while prefix := _PREFIX.match(plain, start, end):
            kind = prefix.lastgroup or ""
            name = s.Name(prefix[kind], cut(*prefix.span(kind)))
            if kind == "label" and name.text in ("LABEL", "FUNCTION"):
                raise CompileError(parsing.malformed(line))
            if kind == "label":
                yield s.Label(name, span=name.span, is_book=True)
            else:
                waiting.append(name)
            start = prefix.end()
        rest = plain[start:end].lstrip()
        if not rest or rest.startswith("/*") or rest.lower() == "entry":
            continue
        span = cut(end - len(rest), end)
        exact = parsing.statement(span)
        found = [exact] if exact else book_forms.statements(span)
        if not found and (declaration := parsing.statement(span, any_case=True)):
            found = [declaration]
        if not found:
            is_course = "#" in rest or re.match(r"[A-Z]{2,}\b|.*\bCALL\b", rest)
            raise CompileError((parsing if is_course else book_forms).malformed(span))
        yield from (replace(each, is_book=True) for each in found)


def _style(statements: list[s.Statement]) -> Style:
    assignments = (line for line in statements if isinstance(line, s.Copy | s.Binary | s.Unary))
    signs = (re.search(ASSIGN, line.span.text) for line in assignments)
    bases = (
        part.base.text
        for line in statements
        for part in vars(line).values()
        if isinstance(part, s.Indexed)
    )
    memory = next((base for base in bases if base in s.MEMORY), "")
    return Style(next((sign[0] for sign in signs if sign), "="), memory)


def _split(statements: list[s.Statement]) -> list[list[s.Statement]]:
    sections: list[list[s.Statement]] = []
    for line in statements:
        if not sections or isinstance(line, s.Function):
            sections.append([])
        sections[-1].append(line)
    return sections


def _with_labels(
    lines: list[s.Statement], text: Text, taken: set[str], report: Report
) -> list[s.Statement]:
    """Give a label to each statement that a jump names by its number."""
    spans = dict.fromkeys(line.span for line in lines if not isinstance(line, s.Heading))
    typed = {line.span: text.numbers[line.span] for line in lines if line.span in text.numbers}
    places = {} if typed else {str(number): span for number, span in enumerate(spans, 1)}
    for span, number in [(at, each) for at, numbers in typed.items() for each in numbers]:
        if (first := places.setdefault(_key(number.text), span)) != span:
            note = Note(typed[first][0].span, "first used here")
            report.error(f"two statements have the number `{number.text}`", number.span, "", note)
    last = max((int(number) for number in places if number.isdecimal()), default=0)
    # If the final line has no number, a jump past the last number may be meant for that line.
    final = max((line.span.line for line in lines if not isinstance(line, s.Label)), default=0)
    is_final_numbered = any(n[0].isdigit() and at.line == final for n, at in places.items())
    own = {line.name.text for line in lines if isinstance(line, s.Label)}
    by_case = {name.lower(): name for name in own}
    added: dict[Span | None, dict[str, str]] = {}  # None is the end

    def resolved(target: s.Name) -> s.Name:
        key = _key(target.text)
        if target.text in own or key in by_case:
            return replace(target, text=target.text if target.text in own else by_case[key])
        is_past_the_end = is_final_numbered and key.isdecimal() and int(key) > last
        if key not in places and key not in _ENDS and not is_past_the_end:
            if key.isdigit():
                report.error(f"there is no statement number {key}", target.span)
            return target
        if is_past_the_end and int(key) > last + 1:  # a slip, unless this is part of a longer text
            message = f"the last statement is number {last}, so a jump to {key} goes to the end"
            report.warn(message, target.span, help="if that is meant, write `goto exit`")
        here = added.setdefault(places.get(key), {})
        if key not in here:
            name = target.text
            if key not in _ENDS:
                name = f"S{key}"
                while name in taken:
                    name += "_"
                text.numbered[name] = key
            taken.add(name)
            here[key] = name
        return replace(target, text=here[key])

    def labels(place: Span | None, span: Span) -> list[s.Statement]:
        names = added.pop(place, {}).values()
        return [s.Label(s.Name(name, span), span=span, is_book=True) for name in names]

    jumps = [
        replace(line, target=resolved(line.target)) if isinstance(line, s.Goto | s.If) else line
        for line in lines
    ]
    end = lines[-1].span._replace(start=lines[-1].span.end)
    body = [each for line in jumps for each in (*labels(line.span, line.span), line)]
    return body + labels(None, end)


def _key(number: str) -> str:
    return str(int(number)) if number.isdecimal() else number.lower()


def _with_arguments(lines: list[s.Statement], report: Report) -> list[s.Statement]:
    """`param` passes an argument if a call takes it. At the top, it may declare a parameter."""
    lines = lines.copy()
    opening = (s.Function, s.Param, s.Dec, s.Arg)
    top = next((i for i, line in enumerate(lines) if not isinstance(line, opening)), len(lines))
    if isinstance(lines[0], s.Function) and lines[0].name.text == "main":
        top = 0
    pending: list[int] = []
    for index, line in enumerate(lines):
        if isinstance(line, s.Param) or (isinstance(line, s.Arg) and line.is_param):
            pending.append(index)
        elif isinstance(line, s.Call):
            count = line.count
            if count is None:
                count = sum(i >= top and isinstance(lines[i], s.Arg) for i in pending)
            taken = [pending.pop() for _ in range(min(count, len(pending)))]
            for i in taken:
                if isinstance(formal := lines[i], s.Param):
                    lines[i] = s.Arg(formal.name, True, span=formal.span, is_book=True)
            lines[index] = replace(line, is_in_order=bool(taken))
    for index in pending:
        if isinstance(spare := lines[index], s.Arg):
            if index < top and isinstance(spare.value, s.Name):
                lines[index] = s.Param(spare.value, span=spare.span, is_book=True)
            else:
                report.error("no `call` takes this `param`", spare.span)
    return lines
