"""Reading `%%exercise` and `%%answer` cells, and writing the student's copy of an exercise."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NoReturn

from glasscc.diagnostics import CompileError, Diagnostic, nearest
from glasscc.source import Source, Span

SectionName = Literal["starter", "solution", "given", "test"]
HEADINGS: dict[str, SectionName] = {
    "given": "given",
    "starter": "starter",
    "solution": "solution",
    "test": "test",
    "hidden test": "test",
}
DASHES = "-\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
DASHED_LINE = re.compile(
    rf"^[^\S\n]*([{DASHES}]++(?: [{DASHES}]++)*+)[^\S\n]*+([\[(<*#'\"]*+[^\W\d_].*)$", re.MULTILINE
)
USAGE = "the first line is like `%%exercise gcd c --points 4`"


@dataclass(frozen=True, eq=False)
class Section:
    name: SectionName
    body: Source
    is_hidden: bool = False


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str
    kind: str
    points: Fraction
    options: Mapping[str, str]  # {"--require": "ll1", "--minimal": ""}
    sections: tuple[Section, ...]
    span: Span  # its `%%exercise` line
    is_assigned: bool = False
    is_practice: bool = False  # a student's copy that may give complete feedback

    @property
    def is_sealed(self) -> bool:
        """Whether this is a student's copy that must not tell right from wrong."""
        return self.is_assigned and self.solution is None and not self.is_practice

    @property
    def given(self) -> Source | None:
        return self._body_of("given")

    @property
    def solution(self) -> Source | None:
        return self._body_of("solution")

    @property
    def starter(self) -> Source | None:
        return self._body_of("starter")

    @property
    def tests(self) -> list[Section]:
        return [section for section in self.sections if section.name == "test"]

    def _body_of(self, name: SectionName) -> Source | None:
        return next((section.body for section in self.sections if section.name == name), None)


def refuse(message: str, span: Span, help: str = "") -> NoReturn:
    raise CompileError(Diagnostic(message, span, help=help))


def read_exercise(cell: Source) -> Exercise:
    """Read a whole cell, with its `%%exercise` line."""
    line = _magic_line("exercise", cell)
    if line is None:
        refuse("this cell does not start with `%%exercise`", Span(cell, 0, 0), USAGE)
    span = Span(cell, *line.span("line"))
    words = [Span(cell, *w.span()) for w in re.compile(r"\S+").finditer(cell.text, *line.span(2))]
    if len(words) < 2 or any(word.text[0] in DASHES for word in words[:2]):
        refuse("an exercise needs a name and then a kind", span, USAGE)
    name, kind = words[0].text, words[1].text.lower()
    if not re.fullmatch(r"\w[\w.-]*", name):
        refuse(f"`{name}` cannot name an exercise", words[0], "use letters, digits, `-` and `_`")
    options = _read_options(words[2:])
    for switch in ("--assigned", "--practice"):
        if options.get(switch):
            refuse(f"`{switch}` takes no value", span)
    is_assigned = options.pop("--assigned", None) is not None
    is_practice = options.pop("--practice", None) is not None
    points = options.pop("--points", "0" if kind == "py" else "1")
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,6})?|\.[0-9]{1,6}", points):
        refuse("`--points` needs a number, such as 4 or 2.5", span)
    sections = _read_sections(cell, line.end())
    return Exercise(name, kind, Fraction(points), options, sections, span, is_assigned, is_practice)


def read_answer(cell: Source, any_percents: bool = False) -> tuple[str, Source] | None:
    """The name and the body of an `%%answer` cell; None for any other cell."""
    line = _magic_line("answer", cell, "+" if any_percents else "{2}")
    return (line[2].strip(), _part(cell, line.end(), len(cell.text))) if line else None


def assigned_text(exercise: Exercise, practice: bool) -> str:
    """The student's copy of the cell. Only for practice does it keep its secrets."""
    options = [f"{name} {value}".strip() for name, value in exercise.options.items()]
    points = f"{float(exercise.points):f}".rstrip("0").rstrip(".")
    # A kind that is worked out from `given` has no solution to show that this is for practice.
    options += ["--practice"] * (practice and exercise.solution is None)
    words = ["%%exercise", exercise.name, exercise.kind, "--points", points, *options, "--assigned"]
    lines = [" ".join(words)]
    for section in exercise.sections:
        if practice or not (section.is_hidden or section.name == "solution"):
            lines.append(f"--- {'hidden ' * section.is_hidden}{section.name}")
            lines.extend([section.body.text.removesuffix("\n")] if section.body.text else [])
    return "\n".join(lines)


def _magic_line(word: str, cell: Source, percents: str = "{2}") -> re.Match[str] | None:
    """As in any cell, blank lines, comments and line magics may come first."""
    magic = rf"[%％]{percents}[^\S\n]*{word}(?!\w)"
    above = rf"(?:[\s\ufeff\u200b]|//.*|(?!{magic})[%％](?![%％]).*)*+"
    line = rf"(?P<line>{magic}(.*?))(?:[^\S\n]//.*)?(?:\n|\Z)"
    return re.match(above + line, cell.text, re.IGNORECASE)


def _part(cell: Source, start: int, end: int) -> Source:
    return Source(cell.text[start:end], cell.name, cell.line_of(start))


def _read_options(words: list[Span]) -> dict[str, str]:
    """Each option takes the words up to the next one as its value."""
    options: dict[str, str] = {}
    name = ""
    for word in words:
        if option := re.fullmatch(rf"[{DASHES}]+([a-zA-Z][\w-]*)=?(.*)", word.text):
            name = f"--{option[1].lower()}"
            if name in options:
                refuse(f"`{name}` is given twice", word)
            options[name] = option[2]
        elif name:
            options[name] = f"{options[name]} {word.text}".strip()
        else:
            refuse(f"`{word.text}` is not an option", word, USAGE)
    return {name: value.strip("\"'") for name, value in options.items()}


def _read_sections(cell: Source, start: int) -> tuple[Section, ...]:
    headings = list(_headings(cell, start))
    ends = [*(line.start for _, line in headings), len(cell.text)]
    if stray := re.compile(r"(?m)^(?![^\S\n]*//).*\S").search(cell.text, start, ends[0]):
        advice = "put a line such as `--- given` or `--- solution` above it"
        refuse("this line is in no section", Span(cell, *stray.span()), advice)
    sections: list[Section] = []
    for (heading, line), end in zip(headings, ends[1:], strict=True):
        name = HEADINGS[heading]
        if name != "test" and any(section.name == name for section in sections):
            refuse(f"an exercise has only one `--- {name}`", line)
        body = _part(cell, min(line.end + 1, end), end)
        sections.append(Section(name, body, is_hidden=heading == "hidden test"))
    return tuple(sections)


def _headings(cell: Source, start: int) -> Iterator[tuple[str, Span]]:
    """A line that looks like a heading must be one: as text, it could give a secret away."""
    for line in DASHED_LINE.finditer(cell.text, start):
        dashes, rest = line.groups()
        span = Span(cell, *line.span())
        words = " ".join(re.sub(rf"[{DASHES}_:]", " ", rest.lower()).split()).removesuffix("s")
        if words in HEADINGS and (dashes != "-" or words in ("solution", "hidden test")):
            yield words, span
        elif dashes != "-" and not re.fullmatch(r"\S.*;\s*", rest):  # `--tests;` is C
            meant = nearest(words, HEADINGS)
            if meant or "hidden" in words or "solution" in words or dashes != "--":
                known = ", ".join(f"`--- {heading}`" for heading in HEADINGS)
                advice = f"did you mean `--- {meant}`?" if meant else f"the sections are {known}"
                refuse(f"there is no section `{rest.strip()}`", span, advice)
