"""A scan, step by step: longest match, the retreat to the last accepting state, rule priority."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from glasscc.automata.characters import visible
from glasscc.automata.lexer import Lexer
from glasscc.automata.lexer_rules import SKIP, Rule
from glasscc.automata.lexer_scanning import Advanced, Matched, Stopped, Token, quoted, scan
from glasscc.automata.machines import DFA
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.source import Source
from glasscc_widgets.automata.diagram import diagram, edge_key, state_key
from glasscc_widgets.automata.lexer_tape import (
    ERROR_KEY,
    Bracket,
    bracket,
    square_key,
    tape,
    token_key,
    trail_key,
)
from glasscc_widgets.figure import shortened
from glasscc_widgets.graphviz_worker import LayoutError
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table
from glasscc_widgets.tables import text_table

MOST_CHARACTERS = 80
MOST_MOVES = 500  # retreats can make many moves of few characters
MOST_TOKENS = 200
MOST_STATES_DRAWN = 24
MACHINE = "scanner"


@dataclass
class Attempt:
    """The search for one token."""

    moves: list[Advanced] = field(default_factory=list)
    stop: Stopped | None = None  # None if it runs on past what is shown
    match: Matched | None = None


@dataclass
class Scan:
    """The first attempts in full, and the outcome of them all."""

    attempts: list[Attempt] = field(default_factory=lambda: [Attempt()])
    tokens: list[Token] = field(default_factory=list)
    error: Diagnostic | None = None
    move_count: int = 0
    is_cut_short: bool = False

    def hear(self, event: object) -> None:
        match event:
            case _ if self.is_cut_short:
                pass
            case Advanced(position) if position >= MOST_CHARACTERS or self.move_count == MOST_MOVES:
                self.is_cut_short = True
            case Advanced():
                self.attempts[-1].moves.append(event)
                self.move_count += 1
            case Stopped():
                self.attempts[-1].stop = event
            case Matched():
                self.attempts[-1].match = event
                self.attempts.append(Attempt())


def run(lexer: Lexer, text: str, at: int | None = None) -> Picture:
    return play(scene(lexer, text), at)


def scene(lexer: Lexer, text: str) -> Scene:
    dfa, found = lexer.minimal_dfa(), Scan()
    try:
        for token in scan(dfa, Source(text, "input"), found.hear):
            found.tokens.append(token)
    except CompileError as error:
        found.error = error.diagnostics[0]

    moves = [move for attempt in found.attempts for move in attempt.moves]
    brackets = [bracket(attempt.match.token) for attempt in found.attempts if attempt.match]
    if found.error and not found.is_cut_short:
        _, start, end = found.error.span
        if end <= MOST_CHARACTERS:
            brackets.append(Bracket(range(start, end), "error", "red", ERROR_KEY))
    machine, notes = _machine(dfa, moves)
    if len(text) > MOST_CHARACTERS:
        notes.append(f"Only the first {MOST_CHARACTERS} of {len(text):,} characters are shown.")
    if len(found.tokens) > MOST_TOKENS:
        notes.append(f"Only the first {MOST_TOKENS} of {len(found.tokens):,} tokens are listed.")
    listed = found.tokens[:MOST_TOKENS]
    rows = [Row([Piece(t.name, colour="blue"), *_entries(t)[1:]], token_key(t)) for t in listed]
    headings = ["token", "text", "at"]
    shelves = [
        [Panel("Input", tape(text[:MOST_CHARACTERS], dfa, moves, brackets))] if text else [],
        [machine, Panel("Rules", _rules(lexer.rules)), Panel("Tokens", Table(headings, rows))],
    ]
    result = text_table([headings, *map(_entries, listed)]) if listed else "no tokens"
    return Scene(
        "Scanning",
        [shelf for shelf in shelves if shelf],
        list(_steps(lexer, text, found)),
        f"{result}\nerror: {found.error.message}" if found.error else result,
        "Above each character is the state that it led to; a double ring accepts.",
        notes,
    )


def _entries(token: Token) -> list[str]:
    span = token.span
    return [
        shortened(token.name),
        shortened(visible(token.text[:40])),
        f"{span.line}:{span.column}",
    ]


def _rule_key(rule: Rule) -> str:
    return f"rule{rule.number}"


def _rules(rules: Sequence[Rule]) -> Table:
    rows = [
        Row([str(r.number), shortened(r.name), shortened(r.pattern.span.text)], _rule_key(r))
        for r in rules[:MOST_TOKENS]
    ]
    rest = [Row(["…", f"{len(rules) - len(rows):,} more", ""])] * (len(rules) > len(rows))
    return Table(["", "name", "pattern"], [*rows, *rest])


def _machine(dfa: DFA, moves: Sequence[Advanced]) -> tuple[Panel, list[str]]:
    """The diagram if it can be read; or else the rows of the table that this input uses."""
    if len(dfa.states) <= MOST_STATES_DRAWN:
        with suppress(LayoutError):
            return Panel("Minimal DFA", diagram(dfa, MACHINE, dfa.accepting)), []
    targets: dict[int, dict[int, None]] = {dfa.start: {}}
    for move in moves:
        targets.setdefault(move.source, {})[move.target] = None
        targets.setdefault(move.target, {})
    labels = {(edge.source, edge.target): edge.label for edge in dfa.edges}

    def move_to(state: int, target: int) -> list[str | Piece]:
        text = f"{shortened(str(labels[state, target]))} → {dfa.states[target]}"
        return ["\n", Piece(text, edge_key(MACHINE, state, target))]

    rows = [
        Row(
            [
                Piece(dfa.states[state], state_key(MACHINE, state)),
                Piece(shortened(dfa.accepting.get(state, "")), colour="green"),
                [piece for target in targets[state] for piece in move_to(state, target)][1:],
            ]
        )
        for state in sorted(targets)
    ]
    note = f"The DFA has {len(dfa.states):,} states, so only the moves that this input makes are "
    table = Table(["state", "accepts", "moves"], rows)
    return Panel("Minimal DFA", table), [note + "listed. `--show table` lists more."]


def _steps(lexer: Lexer, text: str, found: Scan) -> Iterator[Step]:
    dfa = lexer.minimal_dfa()
    sentence = f"Every token starts in state {dfa.states[dfa.start]}. The scanner reads as far as "
    sentence += "the DFA can go, and remembers the last place at which it accepted."
    yield Step(sentence, lit=[state_key(MACHINE, dfa.start)])
    for attempt in found.attempts:
        yield from _reading(dfa, text, attempt.moves)
        if attempt.stop and attempt.match:
            yield from _deciding(lexer, text, attempt.moves, attempt.stop, attempt.match)
        elif attempt.stop:
            yield _failing(dfa, text, attempt.moves, attempt.stop)
    count = f"{len(found.tokens):,} token{'s' * (len(found.tokens) != 1)}"
    if found.is_cut_short:
        shown = {attempt.match.token for attempt in found.attempts if attempt.match}
        rest = [token_key(token) for token in found.tokens[:MOST_TOKENS] if token not in shown]
        ending = f", and then an error: {found.error.message}." if found.error else "."
        yield Step(f"The steps stop here. Going on in the same way gives {count}{ending}", rest)
    elif not found.error:
        yield Step(f"The input is used up: {count}.")


def _reading(dfa: DFA, text: str, moves: Sequence[Advanced]) -> Iterator[Step]:
    best, bookmark = "", []
    for move in moves:
        start, end = moves[0].position, move.position + 1
        source, target = dfa.states[move.source], dfa.states[move.target]
        sentence = f"{'Read' if move.position > start else 'A new token: read'} "
        sentence += f"{quoted(text[move.position])} and "
        sentence += f"stay in {target}" if source == target else f"go from {source} to {target}"
        if move.target in dfa.accepting:
            best, bookmark = quoted(text[start:end]), [state_key(MACHINE, move.target)]
            sentence += f", which accepts {_name(dfa.accepting[move.target])}. "
            sentence += f"Remember {best} as the longest match so far."
        else:
            sentence += ", which does not accept. "
            sentence += f"The longest match is still {best}." if best else "Nothing matches yet."
        edge, state = edge_key(MACHINE, move.source, move.target), state_key(MACHINE, move.target)
        lit = [square_key(move.position), edge, state]
        near = [*_squares(start, move.position), *(key for key in bookmark if key != state)]
        yield Step(sentence, [trail_key(move)], lit=lit, near=near)


def _deciding(
    lexer: Lexer, text: str, moves: Sequence[Advanced], stop: Stopped, match: Matched
) -> Iterator[Step]:
    """The DFA has stopped: go back if need be, choose a rule, and take the token."""
    dfa, token = lexer.minimal_dfa(), match.token
    _, start, end = token.span
    lexeme, squares = quoted(token.text), _squares(start, end)
    kept = [trail_key(move) for move in moves if move.position < end]
    here, last = dfa.states[stop.state], dfa.states[match.state]
    accepting = state_key(MACHINE, match.state)
    if stop.position > end:
        yield Step(
            f"{_obstacle(dfa, text, stop)}. As {here} does not accept, "
            f"{quoted(text[start : stop.position])} is not a token.",
            lit=[state_key(MACHINE, stop.state), square_key(stop.position)],
            near=_squares(start, stop.position),
        )
        yield Step(
            f"Retreat to {last}, the last state that accepted. The match is {lexeme}, and "
            f"{quoted(text[end : stop.position])} goes back to be read again.",
            hide=[trail_key(move) for move in moves if move.position >= end],
            lit=[accepting, *squares],
            near=_squares(end, stop.position),
        )
    else:
        sentence = f"{_obstacle(dfa, text, stop)}, so {lexeme} is the longest match."
        yield Step(sentence, lit=[accepting, *squares], near=[square_key(stop.position)])

    winner, *losers = lexer.rules_matching(token.text)
    taken = Step("", lit=[accepting, _rule_key(winner)], near=squares)
    if losers:
        others = " and ".join(map(_rule_name, losers[:2])) + " and others" * (len(losers) > 2)
        sentence = f"{lexeme} matches {_rule_name(winner)}, but also {others}. "
        sentence += f"The rule that is written first wins, which is why {last} accepts "
        near = [*squares, *map(_rule_key, losers)]
        yield replace(taken, sentence=f"{sentence}{_name(winner.name)}.", near=near)
    outcome = "is dropped" if token.name == SKIP else f"becomes the token {_name(token.name)}"
    sentence = f"By rule {winner.number}, {lexeme} {outcome}."
    if end < len(text):
        sentence += f" Start again in {dfa.states[dfa.start]}, at {quoted(text[end])}."
    lit = [_rule_key(winner), token_key(token)]
    yield replace(taken, sentence=sentence, show=[token_key(token)], hide=kept, lit=lit)


def _failing(dfa: DFA, text: str, moves: Sequence[Advanced], stop: Stopped) -> Step:
    if moves:
        read = quoted(text[moves[0].position : stop.position])
        why = f"{read} only begins a token, and there is no accepting state to retreat to"
    else:
        why = "No token starts with this character"
    lit = [state_key(MACHINE, stop.state), square_key(stop.position)]
    return Step(f"{_obstacle(dfa, text, stop)}. {why}: a lexical error.", [ERROR_KEY], lit=lit)


def _obstacle(dfa: DFA, text: str, stop: Stopped) -> str:
    state = dfa.states[stop.state]
    match stop.obstacle:
        case "no move":
            return f"{state} has no move on {quoted(text[stop.position])}"
        case "end of input":
            return "The input ends here"
        case "dead end":
            return f"An earlier search was in {state} at this very place, and found nothing beyond"


def _squares(start: int, end: int) -> list[str]:
    return [square_key(position) for position in range(start, end)]


def _name(token: str) -> str:
    return f"`{shortened(token)}`"


def _rule_name(rule: Rule) -> str:
    return f"{_name(rule.name)} (rule {rule.number})"
