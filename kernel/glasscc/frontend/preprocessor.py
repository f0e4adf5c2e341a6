"""The preprocessor: obeys the lines that start with `#`, and expands macros in the others."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from glasscc import limits
from glasscc.diagnostics import Note, Report, nearest
from glasscc.frontend import conditions, headers, spelling
from glasscc.frontend.lexer import check_size, tokenize
from glasscc.frontend.macros import PREDEFINED, Expander, Macro, read_definition
from glasscc.frontend.tokens import WORDS, Token, quoted
from glasscc.source import Source, Span

__all__ = ["Macro", "Preprocessed", "preprocess"]

_OPENERS = ("if", "ifdef", "ifndef")
_DIRECTIVES = (*_OPENERS, "elif", "else", "endif", "define", "undef", "include", "error", "pragma")
_MEANINGFUL_PRAGMAS = ("pack", "push_macro", "pop_macro", "scalar_storage_order")


@dataclass(frozen=True)
class Change:
    offset: int
    name: str
    macro: Macro | None  # None for `#undef`


@dataclass(frozen=True)
class Preprocessed:
    tokens: list[Token]
    macros: dict[str, Macro]  # those in force at the end
    used: set[str]  # the given macros that were expanded or tested
    given: Mapping[str, Macro]
    changes: list[Change]

    def macros_at(self, offset: int) -> dict[str, Macro]:
        """The macros in force at that place in the source."""
        changed = {c.name: c.macro for c in self.changes if c.offset < offset}
        return {name: macro for name, macro in {**self.given, **changed}.items() if macro}


def preprocess(
    source: Source,
    report: Report,
    macros: Mapping[str, Macro] = MappingProxyType({}),
    within: Span | None = None,
) -> Preprocessed:
    """The tokens that the parser should see in `source`, or in the part of it `within` a span."""
    check_size(source)
    limits.allow_nesting()
    return _Preprocessor(source, report, macros).run(tokenize(source, within))


@dataclass
class _Conditional:
    """An `#if` whose `#endif` is still to come."""

    opening: Span
    is_live: bool  # we are in the group that is kept
    is_settled: bool  # no later group can be the one
    otherwise: Span | None = None  # its `#else`


class _Preprocessor:
    def __init__(self, source: Source, report: Report, given: Mapping[str, Macro]) -> None:
        self.source = source
        self.report = report
        self.given = dict(given)
        self.macros = dict(given)
        self.used: set[str] = set()
        self.changes: list[Change] = []
        self.offset = 0  # of the user's directive that we are obeying
        self.expander = Expander(self.macros, Span(source, 0, 0), report, self.note_use)

    def run(self, tokens: list[Token]) -> Preprocessed:
        stretches = self.text_between_directives(tokens)
        output = []
        for stretch in stretches:
            output += self.expander.expand(stretch, more=lambda: next(stretches, []))
        output = spelling.screen(output, self.report)
        return Preprocessed(output, self.macros, self.used, self.given, self.changes)

    def text_between_directives(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """Each stretch of text that is kept, given before the directive after it is obeyed."""
        conditionals: list[_Conditional] = []
        stretch: list[Token] = []
        for line in _lines(tokens):
            is_live = not conditionals or conditionals[-1].is_live
            if is_live:
                line = [spelling.straighten(token, self.report) for token in line]
            if line[-1].kind == "UNCLOSED_COMMENT":
                spelling.report_broken(line[-1], self.report)
                conditionals.clear()  # it has swallowed their ends
                stretch += line if is_live and line[0].kind != "HASH" else line[-1:]
            elif line[0].kind != "HASH":
                stretch += line if is_live else []
            elif len(line) > 1:
                if stretch:
                    yield stretch
                stretch = []
                if line[1].text in (*_OPENERS, "elif", "else", "endif"):
                    self.choose_group(line, conditionals, is_live)
                elif is_live:
                    self.obey(line)
        if stretch:
            yield stretch
        for unclosed in conditionals:
            self.report.error(f"`{unclosed.opening.text}` has no `#endif`", unclosed.opening)

    def choose_group(self, line: list[Token], stack: list[_Conditional], is_live: bool) -> None:
        word, span = line[1].text, line[0].span.to(line[1].span)
        if word in _OPENERS:
            is_true = is_live and self.test(line)
            stack.append(_Conditional(span, is_true, is_settled=is_true or not is_live))
        elif not stack:
            self.report.error(f"`#{word}` has no `#if` before it", span)
        elif word == "endif":
            stack.pop()
        elif stack[-1].otherwise:
            note = Note(stack[-1].otherwise, "this was the last choice")
            self.report.error(f"`#{word}` cannot come after `#else`", span, "", note)
            stack[-1].is_live = False
        else:
            conditional = stack[-1]
            conditional.is_live = not conditional.is_settled and (word == "else" or self.test(line))
            conditional.is_settled |= conditional.is_live
            conditional.otherwise = span if word == "else" else None
            if word == "else" and len(line) > 2:
                help = "to test another condition, use `#elif`"
                self.report.warn("the text after `#else` is ignored", line[2].span, help=help)

    def test(self, line: list[Token]) -> bool:
        if line[1].text in ("ifdef", "ifndef"):
            name = self.macro_name(line)
            return name is not None and self.is_defined(name.text) == (line[1].text == "ifdef")
        # The name after `defined` must not expand, so that operator goes first.
        tokens, i = [], 2
        while i < len(line):
            token = line[i]
            i += 1
            if token.text == "defined":
                match line[i : i + 3]:
                    case [Token("LPAREN"), name, Token("RPAREN")] if name.kind in WORDS:
                        i += 3
                    case [name, *_] if name.kind in WORDS:
                        i += 1
                    case _:
                        self.report.error("`defined` needs the name of a macro", token.span)
                        return False
                token = token._replace(kind="INTEGER", text=str(int(self.is_defined(name.text))))
            tokens.append(token)
        tokens = spelling.screen(self.expander.expand(tokens), self.report)
        if nested := next((token for token in tokens if token.text == "defined"), None):
            self.report.error("`defined` inside a macro is not in this subset", nested.span)
            return False
        return conditions.holds(tokens, line[0].span.to(line[-1].span), self.report)

    def obey(self, line: list[Token]) -> None:
        word, span = line[1], line[0].span.to(line[-1].span)
        if span.source is self.source:
            self.offset = span.start
        match word.text:
            case "define":
                if name := self.macro_name(line):
                    self.define(read_definition(name, line[3:], span, self.report))
            case "undef":
                if name := self.macro_name(line):
                    self.macros.pop(name.text, None)
                    self.changes.append(Change(self.offset, name.text, None))
            case "include":
                self.include(line[2:], span)
            case "error":
                self.report.error(f"#error {_spelt(line[2:])}".strip(), span)
            case "warning":
                self.report.warn(f"#warning {_spelt(line[2:])}".strip(), span)
            case "pragma":
                if len(line) > 2 and line[2].text in _MEANINGFUL_PRAGMAS:
                    self.report.error(f"`#pragma {line[2].text}` is not in this subset", span)
            case "line":
                self.report.error("`#line` is not in this subset", span)
            case _:
                meant = nearest(word.text, _DIRECTIVES)
                help = f"did you mean `#{meant}`?" if meant else "a comment starts with `//`"
                self.report.error(f"{quoted(word)} is not a directive", word.span, help=help)
                if meant == "define" and len(line) > 2 and line[2].kind == "ID":
                    self.define(read_definition(line[2], line[3:], span, self.report))

    def macro_name(self, line: list[Token]) -> Token | None:
        if len(line) < 3 or line[2].kind not in WORDS:
            self.report.error(f"`#{line[1].text}` needs the name of a macro", line[:3][-1].span)
        elif line[1].text in ("define", "undef") and line[2].text in (*PREDEFINED, "defined"):
            self.report.error(f"the meaning of {quoted(line[2])} cannot be changed", line[2].span)
        else:
            return line[2]
        return None

    def define(self, macro: Macro) -> None:
        earlier = self.macros.get(macro.name)
        is_ours = earlier and earlier.span.source is macro.span.source is self.source
        if earlier and is_ours and not macro.means_the_same_as(earlier):
            message = f"the macro `{macro.name}` is defined again, differently"
            self.report.warn(message, macro.span, "", Note(earlier.span, "first defined here"))
        self.macros[macro.name] = macro
        self.changes.append(Change(self.offset, macro.name, macro))

    def include(self, tokens: list[Token], directive: Span) -> None:
        if tokens and tokens[0].kind == "ID":
            tokens = self.expander.expand(tokens)
        text = _spelt(tokens)
        closer = {"<": ">", '"': '"'}.get(text[:1])
        if closer is None or closer not in text[1:]:
            help = "for example, `#include <stdio.h>`"
            self.report.error("`#include` needs a name between `<` and `>`", directive, help=help)
            return
        name, _, extra = text[1:].partition(closer)
        if extra:
            self.report.warn(f"the text after `{text[0]}{name}{closer}` is ignored", directive)
        if name not in headers.names():
            help = headers.advice(name, is_quoted=closer == '"')
            self.report.error(f"the header `{name}` is not in this subset", directive, help=help)
            return
        for stretch in self.text_between_directives(headers.tokens_of(name)):
            raise AssertionError(f"{name} should hold only directives, not {stretch[0].text}")

    def is_defined(self, name: str) -> bool:
        if name in self.macros:
            self.note_use(self.macros[name])
        return name in self.macros or name in PREDEFINED

    def note_use(self, macro: Macro) -> None:
        if self.given.get(macro.name) is macro:
            self.used.add(macro.name)


def _lines(tokens: list[Token]) -> Iterator[list[Token]]:
    starts = [i for i, token in enumerate(tokens) if token.starts_line]
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False):
        yield tokens[start:end]


def _spelt(tokens: list[Token]) -> str:
    return "".join(" " * token.follows_space + token.text for token in tokens).strip()
