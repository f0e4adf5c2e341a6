"""`%practice KIND --seed N`: reading its line, and opening the grid."""

import re
import secrets
from collections.abc import Iterator

from glasscc.homework.exercise import read_answer
from glasscc.homework.practice import KINDS, make_problem
from glasscc_kernel.bugs import describe_bug
from glasscc_kernel.flags import suggest
from glasscc_kernel.language import Session
from glasscc_kernel.magic_line import Word, find_magic, refuse
from glasscc_kernel.marks import MarkBook
from glasscc_widgets.live import Widgets
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture
from glasscc_widgets.practice import PracticeGrid, question_of

USAGE = "write `%practice KIND` or `%practice KIND --seed N`"
SEEDS = 10_000  # to pick from: short enough to read out to a class


def practise(words: list[Word], session: Session) -> Iterator[Picture | Widgets]:
    if not words:
        yield aside(f"Say what to practise, as in `%practice slr`: {suggest('', KINDS)}.")
        return
    kind, seed = _read(words)
    problem = make_problem(kind, secrets.randbelow(SEEDS) if seed is None else seed)
    session.state(MarkBook).enter(problem.exercise)
    magic = find_magic(words[0].span.source)
    if magic and read_answer(magic.body):  # a kept answer, which is marked next
        yield question_of(problem)
    else:
        yield PracticeGrid(problem, describe_bug)


def kinds(session: Session) -> tuple[str, ...]:
    return KINDS


def _read(words: list[Word]) -> tuple[str, int | None]:
    kind, seed, rest = "", None, iter(words)
    for word in rest:
        if word.text.lower() == "--seed" and seed is None:
            number = next(rest, word)
            if not re.fullmatch(r"\d{1,18}", number.text):
                refuse("`--seed` needs a whole number, such as 7", number.span)
            seed = int(number.text)
        elif word.is_flag or kind:
            refuse(f"`%practice` does not expect `{word.text}` here", word.span, USAGE)
        elif (kind := re.sub(r"[()]", "", word.text.lower())) not in KINDS:
            refuse(f"there is no practice for `{word.text}`", word.span, suggest(kind, KINDS))
    if not kind:
        refuse("`%practice` needs a kind", words[0].span, suggest("", KINDS))
    return kind, seed
