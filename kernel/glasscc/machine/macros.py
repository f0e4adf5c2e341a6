"""MARS's `.eqv` and `.macro`, which rewrite lines before they are assembled."""

from dataclasses import dataclass
from typing import NamedTuple

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.machine.pseudo import FORMS
from glasscc.machine.tokens import Gap, Mistake, Token, span_of, split_labels
from glasscc.source import Span

MOST_EXPANDED_LINES = 250_000


class Line(NamedTuple):
    tokens: list[Token]
    span: Span  # of the line as written, or of the outermost macro call that made it


@dataclass(frozen=True, eq=False)
class Macro:
    parameters: list[str]
    body: list[list[Token]]
    labels: set[str]  # each call gets its own


class Expander:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.macros: dict[str, dict[int, Macro]] = {}  # by name, then by number of parameters
        self.equivalents: dict[str, list[Token]] = {}
        self.output: list[Line] = []
        self.active: set[Macro] = set()  # the calls in progress
        self.calls = self.lines_made = self.size_made = 0

    def expand(self, lines: list[list[Token]]) -> list[Line]:
        header: list[Token] = []  # of the macro that is being defined
        body: list[list[Token]] = []
        for line in lines:
            labels, rest = split_labels(line)
            directive = rest[0].text.lower() if rest else ""
            defines = directive in (".macro", ".end_macro", ".eqv")
            try:
                if kept := labels if defines else line:
                    if header:
                        body.append(kept)
                    else:
                        self.emit(kept, span_of(rest or line))
                if directive == ".eqv":
                    self.define_equivalent(rest)
                elif defines:
                    if header:
                        self.define_macro(header, body, is_closed=directive == ".end_macro")
                    elif directive == ".end_macro":
                        raise Mistake("this `.end_macro` has no `.macro`", rest[0].span)
                    header, body = rest if directive == ".macro" else [], []
            except Mistake as mistake:
                self.report.add(mistake.diagnostic)
                self.active.clear()
        if header:
            self.define_macro(header, body, is_closed=False)
        return self.output

    def define_equivalent(self, line: list[Token]) -> None:
        if len(line) < 3 or line[1].kind != "name":
            message = "`.eqv` needs a name and the text that it stands for"
            raise Mistake(message, span_of(line), help="for example, `.eqv SIZE 10`")
        self.equivalents[line[1].text] = self.substitute(line[2:], self.equivalents, line[0].span)

    def define_macro(self, header: list[Token], body: list[list[Token]], is_closed: bool) -> None:
        if not is_closed:
            self.report.error("this macro has no `.end_macro`", span_of(header))
        words = [token for token in header[1:] if token.text not in ("(", ")")]
        if not words or words[0].kind != "name":
            self.report.error("`.macro` needs a name", span_of(header))
            return
        name, *parameters = words
        for parameter in parameters:
            if parameter.text[0] not in "%$":
                message = f"a macro's parameter starts with `%`, and `{parameter.text}` does not"
                self.report.error(message, parameter.span)
        names = [parameter.text for parameter in parameters]
        labels = {token.text for line in body for token in split_labels(line)[0][::2]}
        self.macros.setdefault(name.text, {})[len(names)] = Macro(names, body, labels - {*names})

    def emit(self, line: list[Token], span: Span) -> None:
        if self.equivalents:
            line = self.substitute(line, self.equivalents, span, is_use=True)
        labels, rest = split_labels(line)
        if rest and (overloads := self.macros.get(rest[0].text)):
            name, arguments = rest[0], _arguments(rest[1:])
            if len(arguments) in overloads or name.text.lower() not in FORMS:
                self.output += [Line(labels, span)] if labels else []
                self.call(name, overloads, arguments, span)
                return
        self.output.append(Line(line, span))

    def call(
        self, name: Token, overloads: dict[int, Macro], arguments: list[list[Token]], span: Span
    ) -> None:
        macro = overloads.get(len(arguments))
        if macro is None:
            counts = " or ".join(map(str, sorted(overloads)))
            takes = f"{counts} argument{'' if counts == '1' else 's'}"
            raise Mistake(f"the macro `{name.text}` takes {takes}, not {len(arguments)}", name.span)
        if macro in self.active:
            raise Mistake(f"the macro `{name.text}` calls itself, so it would never end", name.span)
        if len(self.active) >= limits.NESTING:
            raise Mistake(f"macro calls nest deeper than the limit of {limits.NESTING:,}", span)

        self.calls += 1
        self.active.add(macro)
        own, suffix = macro.labels, f"@{self.calls}"
        given = dict(zip(macro.parameters, arguments, strict=True))
        for line in macro.body:
            if own:
                line = [t._replace(text=t.text + suffix) if t.text in own else t for t in line]
            self.charge(span, lines=1, size=sum(len(token.text) + 1 for token in line))
            self.emit(self.substitute(line, given, span), span)
        self.active.remove(macro)

    def substitute(
        self, line: list[Token], meanings: dict[str, list[Token]], span: Span, is_use: bool = False
    ) -> list[Token]:
        result = []
        for token in line:
            if meaning := meanings.get(token.text):
                self.charge(span, size=sum(len(t.text) + 1 for t in meaning))
                if is_use:  # a mistake in an `.eqv` is shown where it is used
                    meaning = [t._replace(span=token.span) for t in meaning]
                result += [meaning[0]._replace(gap=token.gap), *meaning[1:]]
            else:
                result.append(token)
        return result

    def charge(self, span: Span, lines: int = 0, size: int = 0) -> None:
        self.lines_made += lines
        self.size_made += size
        if self.lines_made > MOST_EXPANDED_LINES or self.size_made > limits.EXPANDED_SIZE:
            most = f"{limits.EXPANDED_SIZE // limits.MEGABYTE} MB or {MOST_EXPANDED_LINES:,} lines"
            raise CompileError(Diagnostic(f"macros expand past the limit of {most}", span))


def _arguments(tokens: list[Token]) -> list[list[Token]]:
    """Split at commas and spaces, keeping `-4`, `a + 4` and `4($sp)` whole."""
    if tokens and tokens[0].text == "(" and tokens[-1].text == ")":
        tokens = tokens[1:-1]
    arguments: list[list[Token]] = []
    for index, token in enumerate(tokens):
        is_spaced = index + 1 < len(tokens) and tokens[index + 1].gap is Gap.SPACE
        joins = token.text == ")" or (token.kind == "symbol" and is_spaced)
        if index and tokens[index - 1].kind == "symbol" and tokens[index - 1].text != ")":
            joins = True
        if index and (token.gap is Gap.NONE or (token.gap is Gap.SPACE and joins)):
            arguments[-1].append(token)
        else:
            arguments.append([token])
    return arguments
