"""The shift-reduce parse: stack, handle, input, the current state, and the forest growing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from glasscc.grammars.grammar import Grammar
from glasscc.grammars.items import Item
from glasscc.grammars.parsing import Abandoned, Accepted, Endless, Skipped, Stuck, Undecided
from glasscc.grammars.rules import ERROR
from glasscc.grammars.shift_reduce import Reduced, Shifted, Unwound
from glasscc_widgets.automata.wording import counted, listed
from glasscc_widgets.figure import shortened
from glasscc_widgets.grammars.lr_forest import Strip, forest, node_key
from glasscc_widgets.grammars.lr_moves import Entry, Move, moves_of
from glasscc_widgets.grammars.lr_wording import Wording, code, codes
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table
from glasscc_widgets.tables import text_table

MOST_MOVES = 200  # in the player; a longer parse gets a window
MOST_NODES = 150
MOST_ITEMS = 8  # of the current state
TRACE_WIDTH = 28  # characters of the stack, or of the input, in a row of the trace
MOST_TERMINALS = 12  # with more, lookaheads would crowd the items out
MOST_ERRORS = 10


def parse(
    grammar: Grammar,
    method: str,
    tokens: Sequence[str],
    recover: bool = False,
    at: int | None = None,
) -> Picture:
    words = Wording(grammar, method)
    can_recover = ERROR in words.rules.terminals
    moves = moves_of(words.table, tokens, recover and can_recover)
    story = Story(words, [*tokens, words.rules.end], moves)
    notes = [*words.notes, *words.naming_notes]
    if recover and not can_recover:
        notes.append(
            "An LR parser recovers by yacc's `error` token, and this grammar has none, so the "
            "parse stops at its first error. Add a rule such as `stmt → error ;`."
        )
    window = range(len(moves))
    if len(moves) > MOST_MOVES:
        last = len(moves) - MOST_MOVES
        first = last if at is None else max(0, min(at - MOST_MOVES // 2, last))
        window = range(first, first + MOST_MOVES)
        notes.append(
            f"The parse has {len(moves):,} moves, and these steps are moves {first + 1:,} to "
            f"{window.stop:,}. `--at MOVE` shows those around another."
        )
        if at is not None and at > len(moves):
            notes.append(f"There is no move {at:,}, so this is the last.")
        at = at and min(at, len(moves)) - first
    scene = story.scene(window)
    return play(replace(scene, notes=[*notes, *scene.notes]), at)


class Story:
    """A step shows the stack and the input before its move, as a row of a book's trace does."""

    def __init__(self, words: Wording, tokens: Sequence[str], moves: Sequence[Move]) -> None:
        self.words, self.tokens, self.moves = words, tokens, moves
        self.errors = [move.event for move in moves if isinstance(move.event, Stuck)]

    def scene(self, window: range) -> Scene:
        strip = Strip(self.words, self.tokens)
        made = [move.made for move in self.moves if move.made]
        has_forest = len(self.moves) <= MOST_MOVES and 0 < len(made) <= MOST_NODES
        lines = min(MOST_ITEMS + 1, max(len(self._items(self.moves[n])[0]) for n in window))
        steps = list(self._steps(window, strip))
        items = Table([], [Row([Piece("", f"item {n}")], f"line {n}") for n in range(lines)])
        headings = ["", "stack", "symbols", "input", "action"]
        rows = [self._row(number) for number in window]
        trace = Table(
            headings,
            [
                Row([Piece(row[0], colour="quiet"), *row[1:]], f"move {number}")
                for number, row in zip(window, rows, strict=True)
            ],
        )
        trees = [Panel("Forest", forest(made, self.words.rules.by_head))] if has_forest else []
        title = f"{self.words.title} parse: {self._outcome()}"
        errors = [self._complaint(error) for error in self.errors[:MOST_ERRORS]]
        notes = errors * (self.errors != [self.moves[-1].event])
        if len(self.errors) > MOST_ERRORS:
            notes.append(f"Only the first {MOST_ERRORS} errors are listed.")
        if made and not has_forest:
            notes.append(f"The forest has {len(made):,} nodes, which is too many to draw.")
        return Scene(
            title,
            [
                [
                    Panel("Stack and input", strip.figure()),
                    Panel("The state on top", items),
                    *trees,
                ],
                [Panel("Moves", trace)],
            ],
            steps,
            text="\n".join([title, text_table([headings, *rows]), steps[-1].sentence]),
            caption="The stack and the input are as they stand before each move.",
            notes=notes,
        )

    def _steps(self, window: range, strip: Strip) -> Iterator[Step]:
        shown: set[str] = set()
        written: dict[str, str] = {}
        for number in window:
            move = self.moves[number]
            cells, unread = strip.stack(move.stack), strip.input(move.position)
            texts, used = self._items(move)
            present = {*cells, *unread, *(f"line {n}" for n in range(len(texts)))}
            show, hide = [f"move {number}", *(present - shown)], list(shown - present)
            lit, near = [f"move {number}"], [f"line {n}" for n in used]
            match move.event:
                case Reduced(production):
                    lit += cells[max(0, len(cells) - len(production.body)) :]
                    near.append(unread[0])
                case Unwound(count):
                    lit += cells[-count:]
                    hide += _keys_beneath(move.stack.top(count))
                case Shifted(reads=False):
                    near.append(cells[-1])
                case _:
                    lit.append(unread[0])
                    near.append(cells[-1])
            if move.made:
                show.append(node_key(move.made))
                lit.append(node_key(move.made))
            write = {f"item {n}": text for n, text in enumerate(texts)}
            changed = {key: text for key, text in write.items() if written.get(key) != text}
            heading = f"Move {number + 1:,}. " * (len(window) < len(self.moves))
            yield Step(heading + self._sentence(move), show, hide, changed, lit, near)
            shown, written = present, written | write

    def _items(self, move: Move) -> tuple[list[str], list[int]]:
        """The lines that show the state on top, and which of them decide the move."""
        words, number = self.words, move.stack.state
        state, deciding = words.states[number], self._deciding(move)
        kept = set([*deciding, *(i for i in state.items if i not in deciding)][:MOST_ITEMS])
        items = [item for item in state.items if item in kept]
        label = f"{words.label(number)}:"
        spelt = partial(words.item, number) if len(words.rules.terminals) <= MOST_TERMINALS else str
        texts = [
            f"{label if n == 0 else '':{len(label)}} {shortened(spelt(item), 80)}"
            for n, item in enumerate(items)
        ]
        if rest := len(state.items) - len(items):
            texts.append(f"{'':{len(label)}} … and {rest:,} more")
        return texts, [n for n, item in enumerate(items) if item in deciding]

    def _deciding(self, move: Move) -> list[Item]:
        table, state = self.words.table, move.stack.state
        match move.event:
            case Reduced(production):
                return [Item(production, len(production.body))]
            case Shifted(symbol):
                return [item for item in table.states[state].items if item.next_symbol == symbol]
            case Accepted() | Undecided():
                token = self.tokens[move.position]
                actions = table.actions[state][token]
                return [item for a in actions for item in table.items_behind(state, token, a)]
        return []

    def _row(self, number: int) -> list[str]:
        move = self.moves[number]
        entries = move.stack.top(TRACE_WIDTH)
        depth = min(
            _fitting([entry.symbol for entry in reversed(entries)]),
            _fitting([self.words.names[entry.state] for entry in reversed(entries)]),
        )
        entries = entries[-depth:]
        cut = ["…"] * (entries[0].below is not None)
        unread = self.tokens[move.position : move.position + TRACE_WIDTH]
        unread = unread[: _fitting(unread)]
        more = ["…"] * (move.position + len(unread) < len(self.tokens))
        return [
            str(number + 1),
            " ".join([*cut, *(self.words.names[entry.state] for entry in entries)]),
            " ".join([*cut, *(shortened(entry.symbol) for entry in entries if entry.below)]),
            " ".join([*map(shortened, unread), *more]),
            self._action(move),
        ]

    def _action(self, move: Move) -> str:
        match move.event:
            case Shifted(_, state, reads):
                return f"shift {'' if reads else 'error, '}{self.words.names[state]}"
            case Reduced(production):
                return f"reduce {shortened(str(production), 120)}"
            case Unwound(count):
                return f"pop {count}"
            case Skipped(position):
                return f"discard {shortened(self.tokens[position])}"
            case Stuck():
                return "✗ syntax error"
            case Undecided(position):
                return f"conflict {self.words.entry(move.stack.state, self.tokens[position])}"
            case Accepted():
                return "✗ finish, with errors" if self.errors else "✓ accept"
        return "✗ give up"

    def _outcome(self) -> str:
        errors = counted(len(self.errors), "syntax error")
        match self.moves[-1].event:
            case Accepted():
                return f"rejected, after recovering from {errors}" if self.errors else "accepted"
            case Stuck(position):
                return f"syntax error at {self._place(position)}"
            case Undecided(position):
                return f"stopped by a conflict at {self._place(position)}"
            case Abandoned():
                return f"rejected, with {errors}; recovery gave up"
        return "stopped, as it would reduce for ever"

    def _place(self, position: int) -> str:
        return (
            "the end of the input" if position == len(self.tokens) - 1 else f"token {position + 1}"
        )

    def _complaint(self, error: Stuck) -> str:
        token = self.tokens[error.position]
        found = f"found {code(token)}"
        if (
            token not in self.words.table.written.terminals
            and error.position < len(self.tokens) - 1
        ):
            is_marker = token == self.words.rules.end
            found += " before the end" if is_marker else ", which is not a terminal of this grammar"
        wanted = [code(terminal) for terminal in error.expected]
        expected = " or ".join(filter(None, [", ".join(wanted[:-1]), *wanted[-1:]]))
        if len(wanted) > 60:
            expected = codes(error.expected, "or")
        place = self._place(error.position)
        return f"Syntax error at {place}: expected {expected or 'no token at all'}, but {found}."

    def _sentence(self, move: Move) -> str:
        words, state, token = self.words, move.stack.state, self.tokens[move.position]
        name, entry = words.names[state], words.entry(state, token)
        lookup = f"ACTION[{name}, {code(token)}]"
        rulings = [words.verdict(ruling) for ruling in words.rulings.get((state, token), ())]
        settled = f" Precedence decided this entry: {listed(rulings)}." * bool(rulings)
        match move.event:
            case Shifted(_, target, True):
                return (
                    f"{lookup} is `{entry}`, from {code(self._deciding(move)[0])}. Shift "
                    f"{code(token)}, and push state {words.names[target]}.{settled}"
                )
            case Shifted(_, target, False):
                return (
                    f"State {name} has {code(self._deciding(move)[0])}, so shift `error`, which "
                    f"stands for the faulty stretch, and push state {words.names[target]}."
                )
            case Reduced(production, target) if move.made and move.made.below:
                why = f"{lookup} is `{entry}`"
                if not entry:
                    why = f"{lookup} is empty, but this state can only reduce, so as yacc does"
                body, head = production.body, code(production.head)
                handle = f"Pop the handle {code(' '.join(body))}" if body else "Pop nothing"
                uncovered = words.names[move.made.below.state]
                return (
                    f"{why}: reduce by {code(production)}. {handle}, which leaves state "
                    f"{uncovered} on top, then push {head} with GOTO[{uncovered}, {head}] = "
                    f"{words.names[target]}.{settled}"
                )
            case Stuck() as error:
                why = f" {lookup} is empty." * (not entry)
                return f"{self._complaint(error)}{settled or why}"
            case Unwound(count):
                uncovered = words.names[move.stack.top(count + 1)[0].state]
                return (
                    f"To recover, pop {counted(count, 'state')}: state "
                    f"{uncovered} is the nearest that can shift `error`."
                )
            case Skipped():
                return f"{code(token)} cannot come after `error` in state {name}, so discard it."
            case Undecided():
                choices = listed([*map(words.spelt_out, words.table.actions[state][token])], "or")
                return (
                    f"{lookup} is a conflict: the parser could {choices}. It stops rather than "
                    "guess, so this says nothing of whether the input is a sentence."
                )
            case Accepted() if self.errors:
                return (
                    "Recovery has brought the parser to the end, but the input is not a sentence: "
                    f"it reported {counted(len(self.errors), 'syntax error')}."
                )
            case Accepted():
                return (
                    f"{lookup} is `acc`: all the input has been reduced to "
                    f"{code(words.rules.start)}, so it is accepted."
                )
            case Endless():
                return "The table reduces for ever here without reading a token, so we stop."
        entries = (
            words.table.actions[entry.state].get(ERROR, ()) for entry in move.stack.downwards()
        )
        if any(action.kind == "shift" for actions in entries for action in actions):
            return "The input ended before any token could follow `error`, so recovery gives up."
        return "No state on the stack can shift `error`, so recovery gives up."


def _fitting(words: Sequence[str]) -> int:
    """How many of the first `words` fit a cell of the trace: at least one."""
    return max(1, sum(end <= TRACE_WIDTH for end in accumulate(len(word) + 1 for word in words)))


def _keys_beneath(roots: list[Entry]) -> Iterator[str]:
    while roots:
        yield node_key(entry := roots.pop())
        roots += entry.children
