"""`%%exercise`, `%%answer` and `%marks`: the exercises of one notebook, and how they stand."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from glasscc.diagnostics import CompileError, Diagnostic, nearest
from glasscc.homework import marking
from glasscc.homework.exercise import (
    HEADINGS,
    Exercise,
    assigned_text,
    read_answer,
    read_exercise,
)
from glasscc.homework.kinds import KINDS, py
from glasscc.homework.marking import Mark
from glasscc.source import Source
from glasscc_kernel.language import Completions, Cursor, Session
from glasscc_kernel.languages.py import as_python
from glasscc_kernel.magic_line import Magic, Word, refuse
from glasscc_widgets.homework import SIGNS, feedback, is_provisional, number, verdict
from glasscc_widgets.messages import aside, diagnostics, table
from glasscc_widgets.picture import Picture


class MarkBook:
    """The exercises that have been run, and the mark of the latest answer to each."""

    def __init__(self) -> None:
        self.exercises: dict[str, Exercise] = {}
        self.marks: dict[str, Mark] = {}

    def enter(self, exercise: Exercise) -> None:
        """A mark stands only while its exercise stays the same."""
        old = self.exercises.get(exercise.name)
        if old and assigned_text(old, practice=True) != assigned_text(exercise, practice=True):
            self.marks.pop(exercise.name, None)
        self.exercises[exercise.name] = exercise


def set_exercise(magic: Magic, session: Session) -> Iterator[Picture]:
    exercise = read_exercise(magic.span.source)
    marking.kind_of(exercise)
    if not exercise.is_assigned:
        marking.verify(exercise)
        if exercise.kind == "py" and exercise.solution:
            result = _mark(exercise, exercise.solution, session)
            if result.points is None:
                refuse(f"`{exercise.name}` has no `assert` to test an answer", exercise.span)
            marking.insist_on_full_marks(exercise, result)
    session.state(MarkBook).enter(exercise)
    is_checked = exercise.solution and not exercise.is_assigned and exercise.kind != "text"
    checked = "The solution gets full marks. " if is_checked else ""
    yield aside(f"{checked}Answer in a cell that starts `%%answer {exercise.name}`.")


def mark_answer(magic: Magic, session: Session) -> Iterator[Picture]:
    book = session.state(MarkBook)
    name, answer = read_answer(magic.span.source) or ("", magic.body)
    if name not in book.exercises:
        yield diagnostics([_not_set(name, magic, book)])
        return
    exercise = book.exercises[name]
    book.marks.pop(name, None)  # so that an interrupt does not leave an older answer's mark
    book.marks[name] = _mark(exercise, answer, session)
    # A notebook that holds the hidden tests has no secrets from its reader.
    yield feedback(exercise, book.marks[name], reveal=True)


def _mark(exercise: Exercise, answer: Source, session: Session) -> Mark:
    if exercise.kind != "py":
        return marking.mark(exercise, answer)
    python = replace(answer, text=as_python(answer.text))
    try:
        return marking.score(exercise, answer, py.run(exercise, python, session.python_names()))
    except CompileError as error:
        return replace(marking.score(exercise, answer, []), points=Fraction(0), error=error)


def _not_set(name: str, magic: Magic, book: MarkBook) -> Diagnostic:
    line = magic.span.to(magic.rest)
    if len(name.split()) != 1:
        advice = "write `%%answer NAME`, and start the answer on the next line"
        return Diagnostic("this line needs the name of one exercise", line, help=advice)
    advice = f"run the cell that starts `%%exercise {name}`, and then this one again"
    if meant := nearest(name, book.exercises):
        advice += f"; or did you mean `{meant}`?"
    return Diagnostic(f"the exercise `{name}` has not been run yet", line, help=advice)


def show_marks(words: list[Word], session: Session) -> Iterator[Picture]:
    if words:
        refuse("`%marks` takes nothing after it", words[0].span)
    book = session.state(MarkBook)
    if not book.exercises:
        yield aside("No exercise has been run yet. Run the notebook from the top.")
        return
    rows = []
    total = possible = undecided = Fraction(0)
    for name, exercise in book.exercises.items():
        mark = book.marks.get(name)
        state, status = verdict(exercise, mark) if mark else ("open", "not run")
        points = mark.points if mark else None
        total += points or 0
        possible += exercise.points
        undecided += exercise.points if mark and points is None else 0
        earned = "–" if points is None else number(points)
        rows.append([f"`{name}`", earned, number(exercise.points), f"{SIGNS[state]} {status}"])
    waiting = f"{number(undecided)} still to be marked" if undecided else ""
    rows.append(["Total", number(total), number(possible), waiting])
    yield table("Marks so far", ["Exercise", "Points", "Out of", "Status"], rows)
    if any(map(is_provisional, book.exercises.values())):
        note = "Hidden tests are not counted, so the final marks may differ."
    else:
        note = "Hidden tests are not counted, unless they are in this notebook."
    yield aside(f"{note} Only exercises whose cells have been run are listed.")


def exercise_words(before: list[str], session: Session) -> dict[str, str]:
    """What can come next on an `%%exercise` line."""
    if len(before) < 2:
        return dict.fromkeys(KINDS if before else (), "kind")
    options = KINDS[before[1]].options if before[1] in KINDS else ()
    return dict.fromkeys(["--points", "--assigned", *options], "flag")


def answer_words(before: list[str], session: Session) -> dict[str, str]:
    return dict.fromkeys(() if before else session.state(MarkBook).exercises, "exercise")


def complete_heading(cursor: Cursor) -> Completions:
    start = cursor.text.rfind("\n", 0, cursor.offset) + 1
    if not cursor.text.startswith("--- ", start, cursor.offset):
        return Completions(cursor.offset, {})
    return Completions(start + len("--- "), dict.fromkeys(HEADINGS, "section"))


def exercise_reference() -> list[list[str]]:
    return [
        ["`--points N`", "What the exercise is worth: 1 by default, and 0 for `py`."],
        ["`--assigned`", "Marks the student's copy, which does not check its solution."],
        ["`--- given`", "What the question is about: a grammar, or code for the answer to use."],
        ["`--- starter`", "What the student's `%%answer` cell holds at first."],
        ["`--- solution`", "An answer that gets full marks."],
        ["`--- test`", "Tests that the student sees."],
        ["`--- hidden test`", "Tests that are left out of the student's copy."],
        *(
            [" ".join(f"`{word}`" for word in (kind.name, *kind.options)), kind.summary]
            for kind in KINDS.values()
        ),
    ]


def answer_reference() -> list[list[str]]:
    return [[f"`{kind.name}`", kind.syntax] for kind in KINDS.values()]
