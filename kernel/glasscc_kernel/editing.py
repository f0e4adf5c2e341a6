"""Help while a cell is being typed: Tab, Shift-Tab, and whether Enter should run it."""

import re

from glasscc.diagnostics import CompileError
from glasscc.source import Source
from glasscc_kernel.cells import language_of, magic_names
from glasscc_kernel.commands import COMMANDS, topics
from glasscc_kernel.flags import SHOW
from glasscc_kernel.language import Completions, Cursor, Language, Session
from glasscc_kernel.languages import optimiser
from glasscc_kernel.magic_line import Magic, find_magic, words_of

_MAGIC_WORD = r"[%\w-]*"


def complete(cursor: Cursor) -> Completions:
    """The words that begin with what has been typed, in alphabetical order."""
    magic, language, body = _locate(cursor)
    offered = Completions(cursor.offset, {})
    if magic and body.offset < 0:
        offered = Completions(cursor.word(_MAGIC_WORD)[0], _for_magic_line(magic, cursor))
    elif language and language.complete:
        in_body = language.complete(body)
        offered = Completions(in_body.start + cursor.offset - body.offset, in_body.kinds)
    typed = cursor.text[offered.start : cursor.offset]
    kinds = {word: offered.kinds[word] for word in sorted(offered.kinds) if word.startswith(typed)}
    return Completions(offered.start, kinds)


def _for_magic_line(magic: Magic, cursor: Cursor) -> dict[str, str]:
    if cursor.offset <= magic.span.end:
        return dict.fromkeys(magic_names(), "magic") if cursor.offset > magic.span.start else {}
    if command := COMMANDS.get(magic.name.removeprefix("%")):
        return dict.fromkeys(command.arguments(cursor.session), "name")
    if not (language := language_of(magic)):
        return {}
    start, typed = cursor.word(_MAGIC_WORD)
    try:
        words = list(words_of(magic.rest._replace(end=start)))
    except CompileError:  # the cursor is inside quotes
        return {}
    if language.arguments:
        return language.arguments([word.text for word in words], cursor.session)
    flags = {flag.name: flag for flag in language.flags}
    latest = next((flags.get(word.text) for word in reversed(words) if word.is_flag), None)
    if latest and latest.placeholder and not typed.startswith("-"):
        if latest is SHOW and (typed or words[-1].is_flag or words[-1].text.endswith(",")):
            return dict.fromkeys(language.pictures(), "picture")
        if latest is optimiser.PASSES and (
            typed or words[-1].is_flag or words[-1].text[-1:] == ","
        ):
            from glasscc.optimize.schedule import NAMES

            return dict.fromkeys(NAMES, "pass")
        if words[-1].is_flag:
            return dict.fromkeys(latest.choices, "value")
    return dict.fromkeys(flags, "flag")


def describe(cursor: Cursor) -> str | None:
    magic, language, body = _locate(cursor)
    if magic and body.offset < 0:
        known = topics()
        rows = known.get(cursor.word(_MAGIC_WORD)[1].lstrip("%-"), [])
        rows = [row for row in rows if row[0].startswith(f"`{magic.name}")] or rows
        return "\n\n".join(f"{usage.strip('`')}\n{summary}" for usage, summary in rows) or None
    return language.inspect(body) if language and language.inspect else None


def is_complete(text: str, session: Session) -> bool:
    magic, language, body = _locate(Cursor(text, len(text), session))
    if language is None or re.search(r"\n[^\S\n]*\n[^\S\n]*\Z", text):
        return True  # two blank lines run anything, so that nobody is trapped
    if magic and not body.text.strip():
        return False
    if language.is_complete:
        return language.is_complete(body)
    return not text.rpartition("\n")[2].strip()


def _locate(cursor: Cursor) -> tuple[Magic | None, Language | None, Cursor]:
    """The magic and language in force at the cursor, and its place in the body below them."""
    cell, start = Source(cursor.text), 0
    while magic := find_magic(cell, start):
        start = magic.rest.end + 1
        if cursor.offset < start or language_of(magic):
            break
    body = Cursor(cursor.text[start:], cursor.offset - start, cursor.session, cursor.text[:start])
    return magic, language_of(magic), body
