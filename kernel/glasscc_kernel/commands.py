"""The line magics: `%help`, `%dialect`, `%defined`, `%forget` and those of homework."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from glasscc_kernel import dialects
from glasscc_kernel.flags import suggest
from glasscc_kernel.language import Language, Session, lazily
from glasscc_kernel.languages import LANGUAGES
from glasscc_kernel.magic_line import Word, refuse
from glasscc_widgets.messages import aside, table
from glasscc_widgets.picture import Picture

if TYPE_CHECKING:
    from glasscc_widgets.live import Widgets


@dataclass(frozen=True)
class Command:
    name: str
    placeholder: str
    summary: str
    perform: Callable[[list[Word], Session], Iterator["Picture | Widgets"]]
    arguments: Callable[[Session], Collection[str]] = lambda _: ()  # for completion

    @property
    def usage(self) -> str:
        return f"%{self.name} {self.placeholder}".rstrip()


def show_help(words: list[Word], session: Session) -> Iterator[Picture]:
    if not words:
        rows = [[f"`%%{language.name}`", language.summary] for language in LANGUAGES.values()]
        rows += [[f"`{command.usage}`", command.summary] for command in COMMANDS.values()]
        yield table("Magics", ["", ""], rows)
        for language in LANGUAGES.values():
            yield from _help_on(language)
    for word in words:
        topic = word.text.lower().lstrip("%-")
        if topic in LANGUAGES:
            yield from _help_on(LANGUAGES[topic])
        elif topic in topics():
            yield table("", ["", ""], topics()[topic])
        else:
            refuse(f"there is no help on `{word.text}`", word.span, suggest(topic, topics()))


def _help_on(language: Language) -> Iterator[Picture]:
    from glasscc_widgets.markup import tag
    from glasscc_widgets.picture import picture

    title = f"%%{language.name}"
    text = f"{title}: {language.summary} For example:\n\n{language.example}"
    yield picture(tag("pre", language.example), text, title=title, caption=language.summary)
    if rows := [row for _, row in _options(language)] + language.reference():
        yield table("", ["", ""], rows)


def _options(language: Language) -> Iterator[tuple[str, list[str]]]:
    for flag in language.flags:
        yield flag.name.lstrip("-").lower(), [f"`{flag.name} {flag.placeholder}`", flag.summary]
    for name, drawing in language.pictures().items():
        yield name, [f"`--show {name}`", drawing.summary]


def topics() -> dict[str, list[list[str]]]:
    """For each magic, flag and picture, rows of how it is written and what it does."""
    found = {name: [[f"`%%{name}`", language.summary]] for name, language in LANGUAGES.items()}
    found |= {name: [[f"`{each.usage}`", each.summary]] for name, each in COMMANDS.items()}
    for language in LANGUAGES.values():
        for topic, (usage, summary) in _options(language):
            found.setdefault(topic, []).append([f"`%%{language.name} {usage[1:]}", summary])
    return found


def show_defined(words: list[Word], session: Session) -> Iterator[Picture]:
    from glasscc_kernel.notebook import Notebook

    if words:
        refuse("`%defined` takes nothing after it", words[0].span)
    rows = [
        [f"`{each.name}`", each.kind, f"`{each.declaration}`", each.cell]
        for each in session.state(Notebook).definitions()
    ]
    if rows:
        yield table("Defined in this notebook", ["Name", "Kind", "Declaration", "From"], rows)
    else:
        yield aside("Nothing is defined yet.")


def forget(words: list[Word], session: Session) -> Iterator[Picture]:
    from glasscc_kernel.notebook import Notebook

    known, names = _defined_names(session), []
    for word in words:
        for name in word.text.replace(",", " ").split():
            if name in known:
                names.append(name)
            elif name not in ("struct", "enum"):
                advice = suggest(name, known) if known else "nothing is defined yet"
                refuse(f"`{name}` is not defined, so it cannot be forgotten", word.span, advice)
    if words and not names:
        refuse("`%forget` needs a name here", words[-1].span)
    yield from map(aside, session.state(Notebook).forget(names))


def _defined_names(session: Session) -> list[str]:
    from glasscc_kernel.notebook import Notebook

    return [definition.name for definition in session.state(Notebook).definitions()]


COMMANDS = {
    command.name: command
    for command in (
        Command(
            "help",
            "[TOPIC]",
            "Explain everything, or one magic, flag or picture.",
            show_help,
            lambda _: topics(),
        ),
        Command(
            "marks",
            "",
            "Total the marks of the exercises so far.",
            lazily("glasscc_kernel.marks:show_marks"),
        ),
        Command(
            "practice",
            "KIND [--seed N]",
            "Make up a problem on automata or parsing, with a grid that marks each entry.",
            lazily("glasscc_kernel.practice:practise"),
            lazily("glasscc_kernel.practice:kinds"),
        ),
        Command(
            "dialect",
            "[NAME]",
            "Set the language of plain cells to C or a course's, or say which it is.",
            dialects.set_dialect,
            lambda _: dialects.TITLES,
        ),
        Command("defined", "", "List what the C cells have defined.", show_defined),
        Command(
            "forget",
            "[NAME …]",
            "Drop these C definitions, or all of them.",
            forget,
            _defined_names,
        ),
    )
}
