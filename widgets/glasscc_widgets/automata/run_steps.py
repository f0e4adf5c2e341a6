"""A string through both machines at once: the NFA's live states, and the DFA's one."""

from glasscc.automata.characters import Characters, visible
from glasscc.automata.comparison import distinguishing_string
from glasscc.automata.machines import DFA, NFA
from glasscc_widgets.automata.diagram import edge_key, state_key
from glasscc_widgets.automata.panels import (
    IN_DFA,
    IN_NFA,
    Subject,
    as_text,
    diagram_panel,
    edges_taken,
    entry,
    is_deterministic,
    is_small,
    nfa_panel,
    state_keys,
)
from glasscc_widgets.automata.strips import tape
from glasscc_widgets.automata.wording import (
    counted,
    named,
    quoted,
    quoted_set,
    state_set,
    string,
    symbol_set,
)
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table

LONGEST_RUN = 200
CAPTION = "The NFA is in a set of states at once; the DFA is in the one that stands for that set."


def scene(subject: Subject, text: str | None, alphabet: Characters) -> Scene:
    """With no text, it runs a shortest string that is accepted."""
    nfa, dfa, notes = subject.nfa(), subject.dfa(), list[str]()
    if text is None:
        text = distinguishing_string(dfa, dfa.start, None)
        chosen = "No string is accepted" if text is None else "This is a shortest accepted string"
        notes.append(f"{chosen}. To run one of your own, add `--input TEXT`.")
    text = text or ""
    teller = _Teller(nfa, dfa, alphabet, has_two=not is_deterministic(subject))

    steps, rows = [teller.start()], [teller.row(0, "", dfa.start)]
    state: int | None = dfa.start
    read = 0
    while state is not None and read < len(text):
        before, character, read = state, text[read], read + 1
        state = dfa.step(before, character)
        if read <= LONGEST_RUN:
            steps.append(teller.advance(read, before, character, state))
            rows.append(teller.row(read, character, state))
    if read > LONGEST_RUN:
        notes.append(
            f"Only the first {LONGEST_RUN} characters get a step; the verdict is on them all."
        )
    steps.append(teller.verdict(text, read, state))

    strip = tape(text[:LONGEST_RUN], len(text) > LONGEST_RUN, accepts=state in dfa.accepting)
    trace = Table(["Read", *["NFA states"] * teller.has_two, "DFA state"], rows)
    shelves = [
        [Panel("", strip)],
        nfa_panel(subject, notes) if teller.has_two else [],
        [*diagram_panel("DFA", dfa, IN_DFA, notes), Panel("Trace", trace)],
    ]
    return Scene(
        "Run",
        [shelf for shelf in shelves if shelf],
        steps,
        text=f"{as_text(trace)}\n{steps[-1].sentence}",
        caption=CAPTION * teller.has_two,
        notes=notes,
    )


class _Teller:
    def __init__(self, nfa: NFA, dfa: DFA, alphabet: Characters, has_two: bool) -> None:
        self.nfa, self.dfa, self.alphabet = nfa, dfa, alphabet
        self.has_two = has_two  # a deterministic machine is its own DFA

    def row(self, place: int, character: str, state: int | None) -> Row:
        live = [state_set(self.nfa, self._live(state))] if self.has_two else []
        read = visible(character) or Piece("start", colour="quiet")
        return Row([read, *live, entry(self.dfa, state)], f"r{place}")

    def start(self) -> Step:
        start, nfa = self.dfa.start, self.nfa
        sentence = f"The DFA starts in {named(self.dfa, start)}."
        if self.has_two:
            live = self._live(start)
            onwards = f", and ε-edges widen that to {quoted_set(nfa, live)}" * (len(live) > 1)
            sentence += f" The NFA starts in {named(nfa, nfa.start)}{onwards}."
        return Step(sentence, ["r0"], lit=["r0", *self._keys(start)], near=self._free(start))

    def advance(self, place: int, before: int, character: str, after: int | None) -> Step:
        nfa, dfa, symbol = self.nfa, self.dfa, quoted(visible(character))
        here = [f"t{place}", f"r{place}"]
        if after is None:
            if character not in self.alphabet:
                alphabet = quoted(symbol_set(self.alphabet))
                why = f"It is not in the alphabet, {alphabet}, so no edge reads it"
            elif self.has_two:
                why = (
                    f"No state in {quoted_set(nfa, self._live(before))} has an edge for it, "
                    f"so none stays live, and {named(dfa, before)} has no move"
                )
            else:
                why = f"{named(dfa, before)} has no edge for it"
            near = self._keys(before)
            return Step(f"Read {symbol}. {why}: the run is stuck.", here[1:], lit=here, near=near)

        goes = f"goes from {named(dfa, before)} to {named(dfa, after)}"
        sentence = f"Read {symbol}. The DFA {goes}."
        lit = [*here, edge_key(IN_DFA, before, after), *self._keys(after)]
        if self.has_two:
            move, live = nfa.move(self._live(before), character), self._live(after)
            onwards = f", and ε-edges widen that to {quoted_set(nfa, live)}" * (live != move)
            sentence += f" The NFA's edges for {symbol} lead to {quoted_set(nfa, move)}{onwards}."
            lit += edges_taken(nfa, self._live(before), character) if is_small(nfa) else []
        return Step(sentence, here[1:], lit=lit, near=self._free(after))

    def verdict(self, text: str, read: int, state: int | None) -> Step:
        if state is None:
            unread = f", with {counted(len(text) - read, 'character')} unread" * (read < len(text))
            culprit = text[read - 1]
            lack = "has no move" if culprit in self.alphabet else "is not in the alphabet"
            where = f"character {read:,}, {quoted(visible(culprit))}"
            sentence = f"Rejected: {string(text)} gets stuck at {where}, which {lack}{unread}."
            return Step(sentence, ["end"], lit=[f"t{read}"])
        accepts = state in self.dfa.accepting
        sentence = (
            f"{'Accepted' if accepts else 'Rejected'}: {string(text)} ends in "
            f"{named(self.dfa, state)}, which {'accepts' if accepts else 'does not accept'}."
        )
        if self.has_two:
            finals = [member for member in self._live(state) if member in self.nfa.accepting]
            held = f"the accepting {named(self.nfa, *finals)}" if finals else "no accepting state"
            sentence += f" The NFA's set, {quoted_set(self.nfa, self._live(state))}, holds {held}."
        return Step(sentence, ["end"], lit=self._keys(state))

    def _live(self, state: int | None) -> frozenset[int]:
        return frozenset() if state is None else self.dfa.members[state]

    def _keys(self, state: int) -> list[str]:
        is_drawn = self.has_two and is_small(self.nfa)
        return [
            state_key(IN_DFA, state),
            *state_keys(IN_NFA, self._live(state) if is_drawn else ()),
        ]

    def _free(self, state: int) -> list[str]:
        is_drawn = self.has_two and is_small(self.nfa)
        return edges_taken(self.nfa, self._live(state), None) if is_drawn else []
