"""Minimisation: which symbol splits which group, and a string that tells the parts apart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from glasscc.automata.comparison import distinguishing_string
from glasscc.automata.machines import DFA
from glasscc.automata.minimisation import Dropped, Group, Partitioned, Split, minimise
from glasscc.tracing import Recorder, TooLong
from glasscc_widgets.automata.diagram import edge_key, state_key
from glasscc_widgets.automata.panels import (
    IN_DFA,
    IN_MINIMAL,
    MOST_EVENTS,
    as_text,
    dfa_table,
    diagram_panel,
    entry,
    marked,
    state_keys,
)
from glasscc_widgets.automata.wording import (
    counted,
    listed,
    named,
    quoted,
    quoted_set,
    state_set,
    string,
    verb,
)
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table

TITLE = "Minimisation"
MOST_ENTRIES = 4_000  # in the table that the steps are read from


def scene(dfa: DFA) -> Scene:
    """Raises TooLong."""
    if len(dfa.states) * len(dfa.symbols) > MOST_ENTRIES:
        raise TooLong
    recorder = Recorder(MOST_EVENTS)
    minimal, replay = minimise(dfa, recorder), _Replay(dfa)
    splits = defaultdict(list)
    for event in recorder.events:
        match event:
            case Dropped(states):
                replay.drop(states)
            case Partitioned(groups) if groups:
                replay.begin(groups)
            case Split(round_, symbol):
                splits[round_, symbol].append(event)
    for round_ in sorted({round_ for round_, _ in splits}):
        passes = list(enumerate(splits[round_, symbol] for symbol in range(len(dfa.symbols))))
        for is_fruitful, turns in groupby(passes, lambda turn: bool(turn[1])):
            if is_fruitful:
                for _, found in turns:
                    replay.split(found)
            else:
                replay.hold(round_, [symbol for symbol, _ in turns])
    replay.finish(minimal)

    notes = missing_moves(minimal)
    merged = {s: state_set(dfa, m, 6) for s, m in enumerate(minimal.members) if len(m) > 1}
    history = Table(["Round", "Symbol", "Groups"], replay.history)
    shelves = [
        [
            Panel("Moves, and the groups that they lead into", _table(dfa)),
            *diagram_panel("DFA", dfa, IN_DFA, notes),
        ],
        [
            Panel("Partitions", history),
            *diagram_panel("Minimal DFA", minimal, IN_MINIMAL, notes, merged),
        ],
    ]
    size = counted(len(minimal.states), "state")
    result = as_text(dfa_table(minimal, [], "Minimal DFA", dfa))
    return Scene(
        TITLE,
        shelves,
        replay.steps,
        text=f"{as_text(history)}\n\nMinimal DFA: {size}\n{result}",
        caption="States stay in one group until a symbol takes them into different groups.",
        notes=notes,
    )


def missing_moves(minimal: DFA) -> list[str]:
    if not minimal.accepting or all(None not in row for row in minimal.table):
        return []
    return [
        "A missing move leads to a dead state, which is not drawn or counted, and is a group by "
        f"itself. A book that draws it has {len(minimal.states) + 1:,} states in the minimal DFA."
    ]


def _table(dfa: DFA) -> Table:
    """Each mention of a state has its group beside it, under the one key `g` + its number."""

    def move(state: int, symbol: int, target: int | None) -> list[Piece]:
        group = [] if target is None else [Piece(" "), Piece("", f"g{target}", "purple")]
        return [entry(dfa, target, f"c{state}.{symbol}"), *group]

    rows = [
        Row(
            [
                [
                    *marked(dfa, state, state_key(IN_DFA, state)),
                    " ",
                    Piece("", f"g{state}", "purple"),
                ],
                *(move(state, symbol, target) for symbol, target in enumerate(dfa.table[state])),
            ]
        )
        for state in dfa.as_listed(range(len(dfa.states)))
    ]
    return Table(["State", *map(str, dfa.symbols)], rows)


class _Replay:
    """Follows the partition. When a group splits, its first part keeps its name."""

    def __init__(self, dfa: DFA) -> None:
        self.dfa = dfa
        self.groups: list[Group] = []
        self.group_of: dict[int | None, str] = {}
        self.unwritten: dict[str, str] = {}  # changes that the table is yet to show
        self.steps: list[Step] = []
        self.history: list[Row] = []
        self.rounds = 0

    def drop(self, states: Group) -> None:
        self.unwritten |= {f"g{state}": "dead" for state in sorted(states)}
        sentence = (
            f"No string leads from {named(self.dfa, *states)} to an accepting state, so a move "
            f"there is as good as a missing move. Set {verb(states, 'it', 'them')} aside as dead."
        )
        self._step(sentence, lit=state_keys(IN_DFA, states))

    def begin(self, groups: Sequence[Group]) -> None:
        self.groups = list(groups)
        self._rename(range(len(groups)))
        verdicts = [
            "accepts" if min(g) in self.dfa.accepting else "does not accept" for g in groups
        ]
        kinds = [f"{self._spelt(number)} {verdict}" for number, verdict in enumerate(verdicts)]
        if len(groups) == 1:
            sentence = f"Every live state accepts, so they begin as one group: {self._spelt(0)}."
        else:
            sentence = f"The empty string makes the first split: {listed(kinds)}."
        row = self._record("start", "", range(len(groups)))
        self._step(sentence, show=[row], lit=[f"{row}new", *state_keys(IN_DFA, self.dfa.accepting)])

    def hold(self, round_: int, symbols: Sequence[int]) -> None:
        if all(len(group) == 1 for group in self.groups):
            return
        names = [quoted(self.dfa.symbols[symbol]) for symbol in symbols]
        sentence = (
            f"Round {round_}: {listed(names)} {verb(names, 'splits', 'split')} nothing, because "
            f"on {verb(names, 'it', 'each')} the members of a group all agree on the next group."
        )
        crowded = [state for group in self.groups if len(group) > 1 for state in sorted(group)]
        self._step(sentence, near=[f"c{state}.{symbol}" for state in crowded for symbol in symbols])

    def split(self, splits: Sequence[Split]) -> None:
        """One symbol's pass. All of it is judged against the groups as they stood before it."""
        changed: list[int] = []
        for split in splits:
            number = self.groups.index(frozenset().union(*split.parts))
            symbol = self.dfa.symbols[split.symbol]
            goings = [self._going(part, split.symbol) for part in split.parts]
            sentence = (
                f"Round {split.round}: {quoted(symbol)} splits {self._spelt(number)}, because "
                f"{listed(goings, 'but')}. {self._witness(split)}"
            )
            if changed:
                sentence += " (Groups are as they stood before this symbol's turn.)"
            first, *others = split.parts
            numbers = [number, *range(len(self.groups), len(self.groups) + len(others))]
            self.groups[number] = first
            self.groups += others
            changed += numbers
            row = self._record(str(split.round), str(symbol), numbers)
            leavers = [state for part in others for state in sorted(part)]
            self._step(
                sentence,
                show=[row],
                lit=[f"{row}new", *self._moves(leavers, split.symbol)],
                near=self._moves(sorted(first), split.symbol),
            )
            self.rounds = split.round
        self._rename(changed)

    def finish(self, minimal: DFA) -> None:
        crowded = [number for number, group in enumerate(self.groups) if len(group) > 1]
        size = counted(len(minimal.states), "state")
        if not self.groups:
            sentence = "No string is accepted, so the minimal DFA is a start state with no moves."
        elif crowded:
            together = listed([self._spelt(number) for number in crowded])
            self._step(
                f"Round {self.rounds + 1}: no symbol splits any group, so no string can tell apart "
                f"the states within {together}.",
                lit=state_keys(IN_DFA, (s for number in crowded for s in self.groups[number])),
            )
            sentence = (
                "Each group becomes one state, which takes the name and the moves of its first "
                f"member. The minimal DFA has {size}."
            )
        elif len(minimal.states) == len(self.dfa.states):
            sentence = (
                f"Each state has a group to itself, so the DFA was minimal already, with {size}."
            )
        else:
            sentence = (
                f"Each live state has a group to itself. Without the dead, that leaves {size}."
            )
        edges = (edge_key(IN_MINIMAL, edge.source, edge.target) for edge in minimal.edges)
        self._step(sentence, show=[*state_keys(IN_MINIMAL, range(len(minimal.states))), *edges])

    def _going(self, part: Group, symbol: int) -> str:
        group = self.group_of.get(self.dfa.table[min(part)][symbol])
        where = f"into {group}" if group else "to the dead state"
        return f"{named(self.dfa, *part)} {verb(part, 'goes', 'go')} {where}"

    def _witness(self, split: Split) -> str:
        dfa, (one, other) = self.dfa, map(min, split.parts[:2])
        rest = distinguishing_string(
            dfa, dfa.table[one][split.symbol], dfa.table[other][split.symbol]
        )
        assert rest is not None
        text = dfa.symbols[split.symbol].example + rest
        state: int | None = one
        for character in text:
            state = dfa.step(state, character)
        yes, no = (one, other) if state in dfa.accepting else (other, one)
        outcomes = f"from {named(dfa, yes)} and not from {named(dfa, no)}"
        return f"The string {string(text)} tells them apart: it is accepted {outcomes}."

    def _moves(self, states: Iterable[int], symbol: int) -> list[str]:
        keys: list[str] = []
        for state in states:
            keys += state_key(IN_DFA, state), f"c{state}.{symbol}"
            if (target := self.dfa.table[state][symbol]) is not None:
                keys.append(edge_key(IN_DFA, state, target))
        return keys

    def _spelt(self, number: int) -> str:
        return f"G{number + 1} = {quoted_set(self.dfa, self.groups[number])}"

    def _rename(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            for state in sorted(self.groups[number]):
                if self.group_of.get(state) != (name := f"G{number + 1}"):
                    self.group_of[state] = self.unwritten[f"g{state}"] = name

    def _record(self, round_: str, symbol: str, changed: Sequence[int]) -> str:
        """Add a row to the history. Of many groups, it lists only those that changed."""
        key, pieces = f"p{len(self.history)}", list[Piece]()
        is_short = len(self.groups) <= 12
        for number in sorted(
            range(len(self.groups)) if is_short else changed, key=lambda n: min(self.groups[n])
        ):
            members = Piece(
                state_set(self.dfa, self.groups[number]), f"{key}new" * (number in changed)
            )
            pieces += (
                Piece(f"G{number + 1}\N{NO-BREAK SPACE}", colour="purple"),
                members,
                Piece("  "),
            )
        rest = [] if is_short else [Piece("and the rest as before", colour="quiet")]
        self.history.append(Row([round_, symbol, pieces + rest], key))
        return key

    def _step(
        self,
        sentence: str,
        show: Sequence[str] = (),
        lit: Sequence[str] = (),
        near: Sequence[str] = (),
    ) -> None:
        self.steps.append(Step(sentence, show, write=self.unwritten, lit=lit, near=near))
        self.unwritten = {}
