"""Reading the magic that opens a cell, as forgivingly as people type it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.source import Source, Span
from glasscc_kernel.flags import SHOW, Refusal, Unknown, find_flag, read_value
from glasscc_kernel.language import Flag, Language

# Blank lines and comments may come first. `%:` is C's own spelling of `#`.
_SKIPPED = r"(?:[\s\ufeff\u200b]|//[^\n]*)*+"
_MAGIC = re.compile(_SKIPPED + r"([%％]++)(?!:)[^\S\n]*(\w*)([^\n]*)")
# Word processors turn `--` into a dash, and straight quotes into curly ones.
_FLAG = re.compile(r"[-‐‑–—−－]{1,2}([A-Za-z][\w-]*)(?:[=＝]|\s+[=＝](?=\s+\S))?")
_QUOTES = ('"“”„＂', "'‘’‚＇", "«»", "「」", "`")


@dataclass(frozen=True)
class Magic:
    name: str  # "%%mips", "%help"
    span: Span  # of the name
    rest: Span  # of its line

    @property
    def body(self) -> Source:
        """The lines below, numbered as in the editor."""
        source = self.span.source
        return Source(source.text[self.rest.end + 1 :], source.name, self.span.line + 1)


@dataclass(frozen=True)
class Word:
    text: str  # without its quotes; a flag is spelt with plain hyphens
    span: Span
    is_flag: bool = False


def find_magic(cell: Source, start: int = 0) -> Magic | None:
    if not (found := _MAGIC.match(cell.text, start)):
        return None
    name = "%" * len(found[1]) + found[2].lower()
    return Magic(name, Span(cell, found.start(1), found.end(2)), Span(cell, *found.span(3)))


def refuse(message: str, span: Span, help: str = "") -> NoReturn:
    raise CompileError(Diagnostic(message, span, help=help))


def words_of(line: Span) -> Iterator[Word]:
    """Split at blanks outside quotes, as far as a comment."""
    source, at = line.source, line.start
    while word := re.compile(r"\S+").search(source.text, at, line.end):
        if word[0] == "//":
            return
        if flag := _FLAG.match(source.text, word.start(), line.end):
            found = Word("--" + flag[1], Span(source, flag.start(), flag.end(1)), is_flag=True)
            at = flag.end()
        else:
            found = _quoted(Span(source, word.start(), line.end)) or Word(
                word[0], Span(source, *word.span())
            )
            at = found.span.end
        yield found


def _quoted(rest: Span) -> Word | None:
    """The quoted text at the start of `rest`. Only a quote that ends a word can close it."""
    text = rest.text
    quotes = next((family for family in _QUOTES if text[0] in family), None)
    if quotes is None:
        return None
    closing = rf"[{quotes}](?=[\s,]|$)"
    # `"a \" b"` holds a quote, and `"a\"` a backslash.
    end = re.compile(rf"(?<!\\){closing}").search(text, 1) or re.compile(closing).search(text, 1)
    if not end:
        refuse("this quote is never closed", rest, "end the text with a quote, on the same line")
    inside = re.sub(rf"\\([{quotes}])", r"\1", text[1 : end.start()])
    return Word(inside, rest._replace(end=rest.start + end.end()))


def read_flags(language: Language, line: Span) -> dict[Flag[Any], Any]:
    """A flag's value is everything up to the next flag, so `--show a, b` needs no quotes."""
    groups: list[list[Word]] = []
    for word in words_of(line):
        if word.is_flag:
            groups.append([word])
        elif groups:
            groups[-1].append(word)
        else:
            _refuse_stray(language, word)

    flags: dict[Flag[Any], Any] = {}
    for name, *words in groups:
        try:
            flag = find_flag(language, name.text)
        except Unknown as unknown:
            refuse(unknown.complaint, name.span, unknown.advice)
        value = _value(language, flag, name, words)
        if flag in flags and flag is not SHOW:
            refuse(f"`{flag.name}` is given twice", name.span, "keep one of them")
        flags[flag] = tuple(dict.fromkeys(flags[flag] + value)) if flag in flags else value
    return flags


def _value(language: Language, flag: Flag[Any], name: Word, words: list[Word]) -> Any:
    if flag.placeholder and not words:
        advice = f"write `{flag.name} {flag.placeholder}`"
        refuse(f"`{flag.name}` needs a value after it", name.span, advice)
    if words and not flag.placeholder:
        _refuse_stray(language, words[0])
    span = words[0].span.to(words[-1].span) if words else name.span
    try:
        return read_value(language, flag, " ".join(word.text for word in words))
    except Unknown as unknown:
        if found := re.search(rf"(?i)(?<!\w){re.escape(unknown.name)}(?!\w)", span.text):
            span = Span(span.source, span.start + found.start(), span.start + found.end())
        refuse(unknown.complaint, span, unknown.advice)
    except Refusal as error:
        refuse(str(error), span)


def _refuse_stray(language: Language, word: Word) -> NoReturn:
    advice = "only flags go on this line; the cell's text starts on the next"
    name = word.text.partition(",")[0]
    if name in language.pictures():
        advice = f"to draw a picture, write `--show {name}`"
    elif any(flag.name == f"--{name}" for flag in language.flags):
        advice = f"did you mean `--{name}`?"
    elif any(flag.name == name.replace("-0", "-O", 1) for flag in language.flags):
        advice = f"write `-O{name[2:]}`, with the letter O"
    refuse(f"`{word.text}` is not a flag", word.span, advice)
