"""Read an automaton in any of three notations: arrows, a transition table, or JFLAP's XML."""

import re
from collections.abc import Iterable

from glasscc.automata import arrows, book_tables, jflap
from glasscc.automata.characters import Characters
from glasscc.automata.draft import Draft
from glasscc.automata.escapes import refuse
from glasscc.automata.labels import Labels
from glasscc.automata.machines import NFA
from glasscc.automata.reader import plain_lines
from glasscc.diagnostics import CompileError, Report
from glasscc.source import Source, Span

MOST_ERRORS = 20
# A remark or a `;` after what a line has to say. A label is never followed by these.
LINE_ENDING = re.compile(r"(?<=\s)//(?:\s.*)?$|(?<=[\w}]);(?=\s*+(?:$|//\s))")


def read_automaton(
    text: str | Source,
    report: Report | None = None,
    alphabet: Iterable[str] | Characters | None = None,
) -> NFA:
    """The machine that `text` describes, deterministic or not. Warnings go to `report`."""
    source, draft = Source.read(text), Draft(report or Report())
    lines = [line for line in map(_without_ending, plain_lines(source)) if line.text]
    if not lines:
        fix = "write `start q0`, `accept q1` and `q0 -a-> q1`, each on a line of its own"
        refuse("there is no automaton here", Span(source, 0, 0), help=fix)
    whole = lines[0].to(lines[-1])
    if source.text.lstrip().startswith("<"):
        jflap.read_jflap(source, draft)
        return draft.finish(whole, "in JFLAP, mark a state as Initial", "mark a state as Final")

    if not (alphabet is None or isinstance(alphabet, Characters)):
        alphabet = Characters.of(alphabet)
    labels = Labels(alphabet)
    body = [line for line in lines if not _is_declaration(line)]
    if book_tables.is_table(body, labels):
        declarations = [line for line in lines if _is_declaration(line)]
        # Classes are named before the table is read, but its rows give the order of the states.
        lists = [line for line in declarations if _lists_states(line)]
        _read_lines([line for line in declarations if not _lists_states(line)], draft, labels)
        book_tables.read_table(body, draft, labels)
        _read_lines(lists, draft, labels)
        return draft.finish(whole, "put `→` before its row", "put `*` before each one's row")
    _read_lines(lines, draft, labels)
    draft.sort_states()
    first = next(iter(draft.numbers), "q0")
    return draft.finish(whole, f"add a line such as `start {first}`", "add a line `accept …`")


Automaton = read_automaton  # its public name, beside `Regex`


def _read_lines(lines: list[Span], draft: Draft, labels: Labels) -> None:
    """Each line stands alone, so one run can tell of the mistakes on all of them."""
    errors = 0
    for line in lines:
        try:
            arrows.read_line(line, draft, labels)
        except CompileError as error:
            draft.report.add(error.diagnostics[0])
            if (errors := errors + 1) == MOST_ERRORS:
                return


def _without_ending(line: Span) -> Span:
    ending = LINE_ENDING.search(line.text)
    return arrows.trimmed(line._replace(end=line.start + ending.start())) if ending else line


def _is_declaration(line: Span) -> bool:
    """`states a b` is left out: it may be the top of a table."""
    found = arrows.DECLARATION.match(line.text)
    if found and found["all"]:
        return bool(re.search("[:：=]", found[0]))
    return bool(found or arrows.DEFINITION.match(line.text))


def _lists_states(line: Span) -> bool:
    found = arrows.DECLARATION.match(line.text)
    return bool(found and not found["alphabet"])
