"""A predictive parse, move by move: the stack, the input and the action, beside the tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from glasscc import Grammar, limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.ll import Expanded, LLTable, Matched, Popped
from glasscc.grammars.parsing import Abandoned, Accepted, Skipped, Stuck, Undecided
from glasscc.grammars.rules import EMPTY, Production
from glasscc.grammars.sentences import tokens_of
from glasscc.tracing import Recorder, TooLong
from glasscc_widgets import tree_layout
from glasscc_widgets.automata.wording import counted, listed, quoted
from glasscc_widgets.figure import Card, shortened
from glasscc_widgets.grammars import ll1, top_down
from glasscc_widgets.grammars.parse_trees import MOST_NODES
from glasscc_widgets.grammars.top_down import key, rule, set_name
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Phrase, Piece, Row, Scene, Step, Table, pieces_of
from glasscc_widgets.tables import columns, text_table

TITLE = "Predictive parse"
HEADINGS = ("", "stack", "input", "action")
WINDOW = 250  # moves in one picture
LONGEST = 28  # characters of the stack, or of the input, in one row
MOST_SYMBOLS = LONGEST // 2 + 1  # more than can fit in those
MOST_EXPECTED = 50  # tokens named in an error
MOST_ERRORS = 20  # listed beneath a parse that recovers


@dataclass(eq=False)
class Node:
    """A symbol on the stack, and so a node of the tree. An ε or a cross is a leaf of the tree."""

    symbol: str
    key: str
    children: list[Node] = field(default_factory=list)
    card: Card | None = None


@dataclass(frozen=True)
class Move:
    """An event, and how things stood just before it."""

    event: object
    stack: Sequence[Node]  # its top, which comes first, and as much more as a row could hold
    position: int
    errors: int  # so far


def parse(
    grammar: Grammar, tokens: str | Sequence[str], recover: bool = False, at: int | None = None
) -> Picture:
    run = _Run(grammar.table("ll1"), tokens_of(grammar.rules, tokens), recover)
    count = len(run.moves)
    # A long parse is shown around the move that was asked for, or else at its end.
    wanted = count if at is None else min(max(at, 1), count)
    first = max(0, min(wanted - WINDOW // 2, count - WINDOW))
    shown = range(first, min(first + WINDOW, count))
    told = [run.told(number) for number in shown]

    rows = [
        Row(
            [Piece(str(number + 1), colour="quiet"), *run.configuration(number), action],
            key("move", number),
        )
        for number, (action, _) in zip(shown, told, strict=True)
    ]
    shelves = [[Panel("Moves, with the top of the stack at the left", Table(HEADINGS, rows))]]
    notes = [*top_down.left_out(grammar.rules)]
    if count > WINDOW:
        notes.append(
            f"These are moves {first + 1:,} to {shown.stop:,} of {count:,}, without the tree. "
            "`--at` takes the number of any move."
        )
    elif run.node_count > MOST_NODES:
        notes.append(f"The tree is not drawn, since it has more than {MOST_NODES} nodes.")
    else:
        shelves[0].append(Panel("Tree", tree_layout.draw_tree(run.shape(run.root))))
    if ll1.is_spelt_out(run.table) and len(run.table.states) <= top_down.LONG_TABLE:
        shelves.append([ll1.grid(run.table)])
    notes += run.error_list()
    if at is not None and at != wanted:
        notes.append(f"There is no step {at:,}, so this is step {wanted:,} of {count:,}.")

    lines = [[_text(cell) for cell in row.cells] for row in rows]
    text = f"{TITLE}\n{text_table([HEADINGS, *lines])}\n{run.told(count - 1)[1].sentence}"
    caption = "LL(1): the top of the stack and the next token decide each move."
    scene = Scene(TITLE, shelves, [step for _, step in told], text, caption, notes)
    return play(scene, None if at is None else wanted - first)


def _text(cell: Phrase) -> str:
    return "".join(piece.text for piece in pieces_of(cell))


class _Run:
    """The parser's events, replayed on a stack of tree nodes."""

    def __init__(self, table: LLTable, tokens: Sequence[str], recover: bool) -> None:
        self.table, self.rules, self.recovers = table, table.rules, recover
        self.tokens = [*tokens, table.rules.end]
        self.input_width = min(columns(" ".join(self.tokens)), LONGEST + 2)
        self.node_count = 0
        self.root = self._node(self.rules.start)
        self.moves = list(self._replayed(self._events(tokens)))

    def _events(self, tokens: Sequence[str]) -> list[object]:
        try:
            self.table.parse(tokens, recorder := Recorder(limits.PARSER_MOVES), self.recovers)
        except TooLong:
            message = f"this parse is past the limit of {limits.PARSER_MOVES:,} moves for a picture"
            raise CompileError(Diagnostic(message, self.rules.span)) from None
        return recorder.events

    def _replayed(self, events: Sequence[object]) -> Iterator[Move]:
        # Where the start's rule ends with the marker, that is the one at the bottom of the stack.
        stack = [Node(self.rules.end, "")] * (not self.rules.reads_end_marker) + [self.root]
        position = errors = 0
        for event in events:
            stack = stack or [Node(self.rules.end, "")]
            errors += isinstance(event, Stuck)
            yield Move(event, stack[-MOST_SYMBOLS:][::-1], position, errors)
            match event:
                case Expanded(production):
                    body = [self._node(symbol) for symbol in production.body]
                    empty = Card(EMPTY, colour="quiet", outline="none")
                    stack.pop().children = body or [self._node(EMPTY, empty)]
                    stack += reversed(body)
                case Matched():
                    stack.pop()
                    position += 1
                case Popped():
                    stack.pop().children = [self._node("", Card("✗ missing", "", "red", "none"))]
                case Skipped():
                    position += 1

    def _node(self, symbol: str, card: Card | None = None) -> Node:
        self.node_count += 1
        return Node(symbol, f"node {self.node_count}", card=card)

    def shape(self, node: Node) -> tree_layout.Tree:
        card = Card(shortened(node.symbol), colour="green", outline="pill")
        if node.symbol in self.rules.by_head:
            card = replace(card, colour="blue", outline="box")
        children = tuple(map(self.shape, node.children))
        return tree_layout.Tree(node.card or card, children, key=node.key)

    def configuration(self, number: int) -> list[list[str | Piece]]:
        """The stack and the input that is left."""
        move = self.moves[number]
        top, *below = _fitted([node.symbol for node in move.stack])
        token, *later = _fitted(self.tokens[move.position : move.position + MOST_SYMBOLS])
        own, colour = key("deciders", number), top_down.colour_of(self.rules, move.stack[0].symbol)
        # The input is set flush right, so that each token stays where it is.
        margin = " " * (self.input_width - columns(" ".join([token, *later])))
        return [
            [Piece(top, own, colour), *(f" {symbol}" for symbol in below)],
            [margin, Piece(token, own, "green"), *(f" {symbol}" for symbol in later)],
        ]

    def told(self, number: int) -> tuple[Piece, Step]:
        """A move's action, for its row, and its step."""
        move = self.moves[number]
        top, token = move.stack[0], self.tokens[move.position]
        action, sentence = self._worded(move, is_last=number == len(self.moves) - 1)
        looked_at = move.event.expected if isinstance(move.event, Stuck) else [token]
        entries = (e for t in looked_at for e in self.table.entries.get((top.symbol, t), ()))
        near = [
            key("deciders", number),
            *(ll1.entry_key(e.production, e.terminal) for e in entries),
        ]
        if top.symbol in self.rules.by_head:
            near += [key("row", top.symbol), key("column", token)]
        grows = isinstance(move.event, Expanded | Popped)
        new = [key("move", number), *(child.key for child in top.children if grows)]
        if grows or isinstance(move.event, Skipped):
            return action, Step(sentence, show=new, lit=new, near=[*near, top.key])
        return action, Step(sentence, show=new, lit=[*new, top.key], near=near)

    def _worded(self, move: Move, is_last: bool) -> tuple[Piece, str]:
        top, token = move.stack[0].symbol, self.tokens[move.position]
        match move.event:
            case Expanded(production):
                return Piece(shortened(str(production), 60)), _expansion(production, token)
            case Matched():
                sentence = (
                    f"{quoted(top)} is on top and is also the next token: pop it and read on."
                )
                return Piece(f"match {shortened(token)}"), sentence
            case Stuck() as error:
                advice = "" if is_last else " Recovery begins."
                return Piece("✗ error", colour="red"), self._error(move, error) + advice
            case Undecided():
                return Piece("✗ conflict", colour="red"), self._conflict(move)
            case Skipped():
                return Piece(f"skip {shortened(token)}", colour="orange"), self._skip(top, token)
            case Popped():
                return Piece(f"pop {shortened(top)}", colour="orange"), self._pop(move)
            case Abandoned():
                left = counted(len(self.tokens) - 1 - move.position, "token")
                sentence = f"The stack has run out with {left} unread, so recovery can do no more."
                return Piece("✗ reject", colour="red"), f"{sentence} {_rejection(move)}"
            case Accepted() if move.errors:
                sentence = f"Recovery has reached the end. {_rejection(move)}"
                return Piece("✗ reject", colour="red"), sentence
        sentence = (
            f"Only {quoted(top)} is left, on the stack and in the input: the input is accepted. "
            "The productions used, in order, are its leftmost derivation."
        )
        return Piece("✓ accept", colour="green"), sentence

    def _error(self, move: Move, error: Stuck) -> str:
        top, token = move.stack[0].symbol, self.tokens[move.position]
        is_at_end = move.position == len(self.tokens) - 1
        place = "the end of the input" if is_at_end else f"token {move.position + 1:,}"
        if token == self.rules.end and not is_at_end:
            why = f"the end marker {quoted(token)} may only come last"
        elif not is_at_end and token not in self.table.written.terminals:
            why = f"{quoted(token)} is not a terminal of this grammar"
        elif top in self.rules.by_head:
            why = f"{ll1.cell_name(top, token)} is empty"
        else:
            why = f"{quoted(top)} is on top, and does not match {quoted(token)}"
        names = [quoted(terminal) for terminal in error.expected]
        if len(names) > MOST_EXPECTED:
            names[MOST_EXPECTED - 1 :] = [f"{len(names) - MOST_EXPECTED + 1:,} more"]
        expected = " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        hope = f"The parser expected {expected}." if names else "The grammar has no sentences."
        return f"Syntax error at {place}: {why}. {hope}"

    def _conflict(self, move: Move) -> str:
        top, token = move.stack[0].symbol, self.tokens[move.position]
        rivals = listed([rule(entry.production) for entry in self.table.entries[top, token]])
        sentence = (
            f"A conflict stops the parse: {ll1.cell_name(top, token)} holds {rivals}, "
            "and the next token cannot choose."
        )
        undecided = "The grammar is not LL(1); the input may still be a sentence."
        return f"{sentence} {_rejection(move) if move.errors else undecided}"

    def _skip(self, top: str, token: str) -> str:
        if top not in self.rules.by_head:
            return f"No rule has a use for {quoted(token)} here, so skip it."
        if token in self.table.sets.follow[top]:
            return (
                f"{quoted(token)} is in {set_name('FOLLOW', top)}, but popping {quoted(top)} "
                "would leave nothing to parse the rest with. So skip the token."
            )
        return (
            f"{quoted(token)} cannot begin {quoted(top)}, and is not in its synchronising set, "
            f"{set_name('FOLLOW', top)}. So skip the token."
        )

    def _pop(self, move: Move) -> str:
        top, token = move.stack[0].symbol, self.tokens[move.position]
        if top not in self.rules.by_head:
            return (
                f"The {quoted(top)} on top is missing from the input. Pop it, as if it were there."
            )
        if token not in self.table.sets.follow[top]:
            return f"There is no input left to skip, so give up on {quoted(top)} and pop it."
        return (
            f"{quoted(token)} is in the synchronising set {set_name('FOLLOW', top)}, so it may "
            f"belong to what comes next. Give up on {quoted(top)} and pop it."
        )

    def error_list(self) -> list[str]:
        errors = [
            (number, move, move.event)
            for number, move in enumerate(self.moves[:-1], 1)
            if isinstance(move.event, Stuck)
        ]
        lines = [f"Move {n:,}. {self._error(move, e)}" for n, move, e in errors[:MOST_ERRORS]]
        more = len(errors) - len(lines)
        return lines + [f"And {counted(more, 'more error')}."] * bool(more)


def _expansion(production: Production, token: str) -> str:
    head, cell = quoted(production.head), ll1.cell_name(production.head, token)
    deed = f"replace {head} by that body" if production.body else f"pop {head}, and push nothing"
    return f"{head} is on top and {quoted(token)} is next. {cell} holds {rule(production)}: {deed}."


def _rejection(move: Move) -> str:
    return f"The input is not a sentence: the parser found {counted(move.errors, 'syntax error')}."


def _fitted(symbols: Sequence[str]) -> list[str]:
    """The first of them that fit in a row, and always one."""
    kept, room = [shortened(symbols[0], LONGEST)], LONGEST - len(symbols[0])
    for symbol in symbols[1:]:
        if (room := room - len(symbol) - 1) < 0:
            return [*kept, "…"]
        kept.append(symbol)
    return kept
