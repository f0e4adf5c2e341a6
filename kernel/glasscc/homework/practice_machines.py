"""The sheets for a regular expression, an NFA and a DFA."""

import re
from collections.abc import Iterator
from dataclasses import replace

from glasscc.automata.machines import DFA
from glasscc.homework.marking import Mark
from glasscc.homework.practice_languages import ALPHABET
from glasscc.homework.practice_sheets import Entries, Place, Sheet, Verdict

ROWS = 8
NOWHERE = ("", "-", "–", "—", "∅", "Ø")
YES, NO = ("yes", "y", "*", "✓", "true", "1"), ("", "no", "n", "-", "false", "0")


class RegexSheet(Sheet):
    headings, rows, width = ("Regular expression",), ((None,),), 60
    advice = r"Write `|` for a choice, `*` for repetition, and `ε` or `\e` for the empty string."

    def answer(self, entries: Entries) -> str:
        return entries.get((0, 0), "")

    def verdicts(self, entries: Entries, mark: Mark) -> dict[Place, Verdict]:
        return {(0, 0): Verdict(mark.is_full)}


class MachineSheet(Sheet):
    """A transition table. Row n is the state `qn`, and the last column says whether it accepts."""

    def __init__(self, labels: str) -> None:
        self.labels = labels
        self.headings = ("State", *labels, "Accepts?")
        self.rows = [(f"q{row}", *[None] * (len(labels) + 1)) for row in range(ROWS)]
        self.advice = (
            "`q0` is the start. Write the states that each move leads to, and `yes` for a state "
            "that accepts. Leave the rest blank."
        )

    def answer(self, entries: Entries) -> str:
        arrows = [
            f"q{row} -{label}-> {target}"
            for row in range(ROWS)
            for column, label in enumerate(self.labels, 1)
            for target in self._targets(entries, (row, column))
        ]
        finals = [f"q{row}" for row in range(ROWS) if self._accepts(entries, row)]
        accept = [f"accept {' '.join(finals)}"] if finals else []
        return "\n".join(["start q0", *accept, *arrows]) if arrows or finals else ""

    def verdicts(self, entries: Entries, mark: Mark) -> dict[Place, Verdict]:
        return super().verdicts(entries, mark) | dict(self._unreadable(entries))

    def _unreadable(self, entries: Entries) -> Iterator[tuple[Place, Verdict]]:
        states = [row[0] for row in self.rows]
        for place, text in entries.items():
            if place[1] > len(self.labels):
                if text.strip().lower() not in YES + NO:
                    yield place, Verdict(False, f"`{self.name_of(place)}`: write `yes` or `no`")
            elif not all(target in states for target in self._targets(entries, place)):
                remark = f"`{self.name_of(place)}`: the states are `q0` to `{states[-1]}`"
                yield place, Verdict(False, remark)

    def _targets(self, entries: Entries, place: Place) -> list[str]:
        words = re.split(r"[\s,，{}]+", entries.get(place, ""))
        names = (
            f"q{word}" if word.isdigit() else word.lower() for word in words if word not in NOWHERE
        )
        return list(dict.fromkeys(names))

    def _accepts(self, entries: Entries, row: int) -> bool:
        return entries.get((row, len(self.labels) + 1), "").strip().lower() in YES


class DFASheet(MachineSheet):
    """A state means what the shortest string that reaches it means, however states are numbered.

    By Myhill and Nerode, two strings may share a state only if no ending tells them apart. So a
    move can be marked by itself, and the machine is right just when all its entries are.
    """

    def __init__(self, minimal: DFA) -> None:
        super().__init__(ALPHABET)
        self.minimal = minimal
        self.advice = self.advice.replace("the states that", "the state that")

    def verdicts(self, entries: Entries, mark: Mark) -> dict[Place, Verdict]:
        found = dict(self._unreadable(entries))
        paths, reached = {"q0": ""}, ["q0"]
        for state in reached:  # which grows: a breadth-first search
            row, path = int(state[1:]), paths[state]
            found.setdefault((row, len(self.labels) + 1), self._finality(entries, row, path))
            for column, label in enumerate(self.labels, 1):
                if (row, column) in found:
                    continue
                targets = self._targets(entries, (row, column))
                if len(targets) == 1 and targets[0] not in paths:
                    paths[targets[0]] = path + label
                    reached.append(targets[0])
                fault = self._fault(path + label, targets, paths)
                found[row, column] = Verdict(not fault, f"`{state} {label}`: {fault}")
        return found

    def _finality(self, entries: Entries, row: int, path: str) -> Verdict:
        is_right = self._accepts(entries, row) == self.minimal.accepts(path)
        return Verdict(is_right, f"`q{row} Accepts?`: `{path or 'ε'}` ends here. Is it accepted?")

    def _fault(self, path: str, targets: list[str], paths: dict[str, str]) -> str:
        if len(targets) > 1:
            return "a move of a DFA leads to one state"
        if not targets:
            return f"some string of the language begins with `{path}`" if self._after(path) else ""
        other = paths[targets[0]]
        one, two = self._after(path), self._after(other)
        nothing = replace(self.minimal, accepting={})
        ending = (one or nothing).counterexample(two or nothing)
        if ending is None:
            return ""
        return (
            f"`{path}` and `{other or 'ε'}` both lead to `{targets[0]}`, but just one of "
            f"`{path + ending}` and `{other + ending or 'ε'}` is in the language"
        )

    def _after(self, path: str) -> DFA | None:
        """The machine for the endings that may follow `path`, or None if none may."""
        state: int | None = self.minimal.start
        for character in path:
            state = self.minimal.step(state, character)
        return None if state is None else replace(self.minimal, start=state)
