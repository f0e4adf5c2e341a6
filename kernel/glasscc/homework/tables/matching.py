"""Which row of a student's LR table is which state, however they are numbered.

A state is known by the path of shifts and gotos that reaches it, so we walk both tables together.
One wrong shift would lead that walk astray, and spoil every row beyond it. So we also try the walk
without each step in turn, and keep the pairing that is kindest to the student.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from glasscc.homework.tables.notation import Act

Row = Mapping[str, frozenset[Act]]  # only the cells that are not blank
Table = Mapping[str, Row]
Pairing = dict[str, str]  # from our name for a state to the student's
Step = tuple[str, str]  # one of our states, and a symbol

STARTS_TRIED = 3
MOST_WALKS = 600  # only a large table with many faults needs more


def renamed(acts: frozenset[Act], pairing: Pairing) -> frozenset[Act]:
    return frozenset(Act("go", pairing.get(a.what, "")) if a.kind == "go" else a for a in acts)


def pair_states(ours: Table, theirs: Table) -> Pairing:
    """Our first row is the start. Theirs may be anywhere."""
    return _Search(ours, theirs).best() if any(theirs.values()) else {}


def _steps(row: Row) -> dict[str, str]:
    return {s: a.what for s, acts in row.items() for a in sorted(acts) if a.kind == "go"}


def _shape(row: Row) -> set[tuple[str, frozenset[Act]]]:
    """What a row says, apart from the numbers of states."""
    return {(symbol, renamed(acts, {})) for symbol, acts in row.items()}


class _Search:
    def __init__(self, ours: Table, theirs: Table) -> None:
        self.ours, self.theirs, self.walks = ours, theirs, 0
        self.our_steps = {state: _steps(row) for state, row in ours.items()}
        self.their_steps = {state: _steps(row) for state, row in theirs.items()}
        shapes = {state: _shape(row) for state, row in theirs.items()}
        self.alike: dict[str, dict[str, int]] = {}  # the rows that share something with a state
        for state, row in ours.items():
            shape = _shape(row)
            self.alike[state] = {
                label: len(shape & other) - len(shape ^ other)
                for label, other in shapes.items()
                if shape & other
            }
        self.most_alike = {s: max(rows.values(), default=0) for s, rows in self.alike.items()}

    def best(self) -> Pairing:
        pairings = []
        for seed in self._starts():
            for is_wary in (False, True):
                pairings.append(self._mended(seed, is_wary))
                if self._score(pairings[-1])[1] >= -1:
                    return pairings[-1]
        return self._swapped(max(pairings, key=self._score))

    def _swapped(self, pairing: Pairing) -> Pairing:
        """Two wrong steps can hide each other. Give a state another row, while that helps."""
        score, tries, is_better = self._score(pairing), 0, True
        while is_better:
            is_better = False
            for state, label in self._rivals(pairing):
                if (tries := tries + 1) > MOST_WALKS:
                    return pairing
                other = {s: row for s, row in pairing.items() if row != label} | {state: label}
                if state in pairing:
                    other |= {s: pairing[state] for s, row in pairing.items() if row == label}
                if (other_score := self._score(other)) > score:
                    pairing, score, is_better = other, other_score, True
        return pairing

    def _rivals(self, pairing: Pairing) -> list[tuple[str, str]]:
        """Other rows for each state: those that some step leads to, and those that look like it."""
        pairs = [
            (target, self.their_steps.get(pairing[state], {}).get(symbol, ""))
            for state in pairing
            for symbol, target in self.our_steps[state].items()
        ]
        pairs += [(s, r) for s in self.ours for r in self.alike[s] if self._is_most_alike(s, r)]
        return [(s, row) for s, row in dict.fromkeys(pairs) if row and row != pairing.get(s)]

    def _starts(self) -> list[Pairing]:
        """The likeliest first. Nothing leads to the start, unless by mistake."""
        start = next(iter(self.ours))
        ways_in = Counter(to for steps in self.their_steps.values() for to in steps.values())
        labels = sorted(self.alike[start], key=lambda s: (ways_in[s], -self.alike[start][s]))
        alike = [label for label in labels if self._is_most_alike(start, label)]
        seeds = [{start: label} for label in dict.fromkeys([*labels[:STARTS_TRIED], *alike])]
        seeds.sort(key=lambda seed: self._score(self._walk(seed, set(), False)[0]), reverse=True)
        return seeds or [{}]

    def _is_most_alike(self, state: str, label: str) -> bool:
        return self.alike[state].get(label) == self.most_alike[state]

    def _mended(self, seed: Pairing, is_wary: bool) -> Pairing:
        """Doubt the step that does most harm, again and again, while that helps."""
        doubted: set[Step] = set()
        pairing, taken = self._walk(seed, doubted, is_wary)
        score = self._score(pairing)
        while score[1] < -1 and self.walks < MOST_WALKS:
            worst = None
            for step in list(taken):
                other, others_taken = self._walk(seed, doubted | {step}, is_wary)
                if other != pairing and (other_score := self._score(other)) > score:
                    pairing, taken, score, worst = other, others_taken, other_score, step
            if worst is None:
                break
            doubted.add(worst)
        return pairing

    def _walk(self, seed: Pairing, doubted: set[Step], is_wary: bool) -> tuple[Pairing, list[Step]]:
        """The pairing, and the steps that made it. A wary walk avoids rows that look wrong."""
        self.walks += 1
        pairing, used, taken = dict(seed), set(seed.values()), []
        for root in self.ours:
            if root not in pairing:
                if (label := self._likeliest(root, pairing, used)) is None:
                    continue
                pairing[root] = label
                used.add(label)
            elif root not in seed:
                continue
            reached = [root]
            for state in reached:  # it grows as we go
                their_steps = self.their_steps.get(pairing[state], {})
                for symbol, target in self.our_steps[state].items():
                    label = their_steps.get(symbol)
                    is_new = target not in pairing and label not in used
                    if not label or not is_new or (state, symbol) in doubted:
                        continue
                    if not is_wary or self._is_most_alike(target, label):
                        pairing[target] = label
                        used.add(label)
                        taken.append((state, symbol))
                        reached.append(target)
        return pairing, taken

    def _likeliest(self, state: str, pairing: Pairing, used: set[str]) -> str | None:
        """No path leads to `state`, so look among the rows left over for the one most like it."""
        free = {label: score for label, score in self.alike[state].items() if label not in used}
        most = max(free.values(), default=0)
        rivals = [label for label, score in free.items() if score == most]
        if len(rivals) < 2:
            return rivals[0] if rivals else None
        targets = {
            target
            for label, steps in self.their_steps.items()
            if label not in used
            for target in steps.values()
            if target != label
        }

        def fit(label: str) -> tuple[int, bool]:
            steps, known = self.their_steps[label], pairing | {state: label}
            ours = self.our_steps[state].items()
            agreed = sum(target in known and known[target] == steps.get(s) for s, target in ours)
            return agreed, label not in targets

        return max(rivals, key=fit)

    def _score(self, pairing: Pairing) -> tuple[Fraction, int]:
        """The share of entries that are right, and minus the number that are wrong."""
        right, entries = 0, sum(map(len, self.theirs.values()))
        for state, row in self.ours.items():
            theirs = self.theirs.get(pairing.get(state, ""), {})
            entries += len(row.keys() - theirs.keys())
            right += sum(renamed(row[s], pairing) == theirs[s] for s in row if s in theirs)
        return Fraction(right, entries), right - entries
