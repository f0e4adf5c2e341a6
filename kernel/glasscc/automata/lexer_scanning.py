"""Cut text into tokens: run a DFA until it is stuck, then go back to where it last accepted.

Aho, Lam, Sethi and Ullman, *Compilers*, section 3.8.3. With the rules `a` and `a*b`, that reads a
row of a's to its end once for each of them. Remembering dead ends, an idea of Thomas Reps's, keeps
the time linear.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NoReturn

from glasscc.automata.characters import visible
from glasscc.automata.lexer_rules import SKIP
from glasscc.automata.machines import DFA
from glasscc.diagnostics import CompileError, Diagnostic, Note
from glasscc.source import Source, Span
from glasscc.tracing import Emit, ignore

# A retreat this short is cheap to repeat, so small examples go just as they do in the book.
SHORT_RETREAT = 20
LONGEST_QUOTATION = 24

Place = tuple[int, int]  # a state, and how many characters have been read on reaching it
Obstacle = Literal["no move", "end of input", "dead end"]


@dataclass(frozen=True, repr=False)
class Token:
    name: str
    span: Span

    @property
    def text(self) -> str:
        return self.span.text

    def __repr__(self) -> str:
        return f"{self.name}({self.text!r})"


@dataclass(frozen=True)
class Advanced:
    """The character at `position` took the DFA from `source` to `target`."""

    position: int
    source: int
    target: int


@dataclass(frozen=True)
class Stopped:
    """The DFA, in `state`, will not read the character at `position`."""

    position: int
    state: int
    obstacle: Obstacle


@dataclass(frozen=True)
class Matched:
    """The longest match ended in `state`. A skipped token is reported too."""

    token: Token
    state: int


def scan(dfa: DFA, source: Source, emit: Emit = ignore) -> Iterator[Token]:
    """The tokens of `source`, less the skipped ones, or a CompileError where none fits."""
    columns = {character: dfa.column_of(character) for character in set(source.text)}
    dead_ends: set[Place] = set()
    start = 0
    while start < len(source.text):
        state, end = _longest_match(dfa, columns, source, start, dead_ends, emit)
        token = Token(dfa.accepting[state], Span(source, start, end))
        if emit is not ignore:
            emit(Matched(token, state))
        if token.name != SKIP:
            yield token
        start = end


def _longest_match(
    dfa: DFA,
    columns: dict[str, int | None],
    source: Source,
    start: int,
    dead_ends: set[Place],
    emit: Emit,
) -> Place:
    """Where the DFA last accepts. It must read something first: an empty match does not count."""
    text, state, position = source.text, dfa.start, start
    accepted: Place | None = None
    since_accepted: list[Place] = []
    obstacle: Obstacle = "end of input"
    while position < len(text):
        if accepted and (state, position) in dead_ends:
            obstacle = "dead end"
            break
        column = columns[text[position]]
        if column is None or (target := dfa.table[state][column]) is None:
            obstacle = "no move"
            break
        if emit is not ignore:
            emit(Advanced(position, state, target))
        state, position = target, position + 1
        if state in dfa.accepting:
            accepted, since_accepted = (state, position), []
        else:
            since_accepted.append((state, position))
    if emit is not ignore:
        emit(Stopped(position, state, obstacle))
    if accepted is None:
        _refuse(dfa, state, Span(source, start, position))
    if len(since_accepted) > SHORT_RETREAT:
        dead_ends.update(since_accepted)
    return accepted


def _refuse(dfa: DFA, state: int, read: Span) -> NoReturn:
    """Say why no token starts where `read` does."""
    source, start, end = read
    place = f"line {read.line}, column {read.column}"
    character = source.text[end : end + 1]
    if start == end:
        fix = f"to drop blanks and line ends, add the rule `{SKIP} [ \\t\\r\\n]+`"
        message = f"no token starts with {quoted(character)}, at {place}"
        help = fix if character in " \t\r\n" else ""
        raise CompileError(Diagnostic(message, read._replace(end=end + 1), help=help))
    hopes = _tokens_ahead(dfa, state)
    label = "the start of " + " or ".join(f"`{name}`" for name in hopes[:3])
    label += " or others" * (len(hopes) > 3)
    why = f"it cannot go on with {quoted(character)}" if character else "the input ends here"
    message = f"the token that starts with {quoted(read.text)}, at {place}, is never finished"
    stuck = Note(Span(source, end, end + len(character)), why)
    raise CompileError(Diagnostic(message, read, label, (stuck,)))


def _tokens_ahead(dfa: DFA, state: int) -> list[str]:
    """The tokens that the DFA could still have come to, nearest first."""
    queue, seen = [state], {state, None}
    for each in queue:
        for target in dfa.table[each]:
            if target is not None and target not in seen:
                seen.add(target)
                queue.append(target)
    return list(dict.fromkeys(dfa.accepting[each] for each in queue if each in dfa.accepting))


def quoted(text: str) -> str:
    """Input, for a sentence: visible, short, and between backquotes."""
    shown = visible(text[:LONGEST_QUOTATION]) + "…" * (len(text) > LONGEST_QUOTATION)
    return "`" + shown.replace("`", "\\x60") + "`"
