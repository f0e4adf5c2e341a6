"""The `accept:` and `reject:` lines that test an automaton, an expression or a grammar."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from glasscc.automata.reader import plain_lines
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check
from glasscc.source import Span

LINE = re.compile(r"(accept|reject)s?\s*[:：]\s*", re.IGNORECASE)


class Example(NamedTuple):
    span: Span  # what follows the colon
    belongs: bool
    is_hidden: bool

    def check(self, shown: str, is_accepted: bool) -> Check:
        title = f"{'Accepts' if self.belongs else 'Rejects'} `{shown}`"
        if is_accepted == self.belongs:
            return Check(title, True, is_hidden=self.is_hidden)
        detail = f"Your answer {'accepts' if is_accepted else 'rejects'} it."
        return Check(title, False, detail, self.is_hidden)


def examples_of(exercise: Exercise) -> Iterator[Example]:
    for section in exercise.tests:
        for line in plain_lines(section.body):
            if not (found := LINE.match(line.text)):
                refuse("a test of this kind starts with `accept:` or `reject:`", line)
            rest = line._replace(start=line.start + found.end())
            yield Example(rest, found[1].lower() == "accept", section.is_hidden)
