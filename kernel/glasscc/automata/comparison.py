"""Tell two machines, or two states, apart: run them side by side, shortest strings first."""

from glasscc import limits
from glasscc.automata.characters import input_symbols
from glasscc.automata.machines import DFA
from glasscc.diagnostics import CompileError, Diagnostic

Pair = tuple[int | None, int | None]  # None is the dead state


def counterexample(one: DFA, other: DFA) -> str | None:
    """A shortest string that only one of them accepts, or None if their languages are equal."""
    one, other = one.minimal_dfa(), other.minimal_dfa()  # so that equal ones meet few pairs
    return _first_difference(one, other, (one.start, other.start))


def distinguishing_string(dfa: DFA, state: int | None, rival: int | None) -> str | None:
    """A shortest string that has a different outcome from the two states."""
    return _first_difference(dfa, dfa, (state, rival))


def _first_difference(one: DFA, other: DFA, start: Pair) -> str | None:
    examples = [symbol.example for symbol in input_symbols([*one.symbols, *other.symbols])]
    columns = [(c, one.column_of(c), other.column_of(c)) for c in examples]
    came_by: dict[Pair, tuple[Pair, str] | None] = {start: None}
    queue = [start]
    for pair in queue:
        if _verdict(one, pair[0]) != _verdict(other, pair[1]):
            return _spelt_backwards(pair, came_by)
        for character, left, right in columns:
            following = _entry(one, pair[0], left), _entry(other, pair[1], right)
            if following not in came_by:
                came_by[following] = pair, character
                queue.append(following)
        if len(queue) > limits.STATE_PAIRS:
            message = f"comparing these takes more than the limit of {limits.STATE_PAIRS:,} pairs"
            raise CompileError(Diagnostic(f"{message} of states", one.span))
    return None


def _verdict(dfa: DFA, state: int | None) -> str | None:
    return None if state is None else dfa.accepting.get(state)


def _entry(dfa: DFA, state: int | None, column: int | None) -> int | None:
    return None if state is None or column is None else dfa.table[state][column]


def _spelt_backwards(pair: Pair, came_by: dict[Pair, tuple[Pair, str] | None]) -> str:
    characters = []
    while link := came_by[pair]:
        pair, character = link
        characters.append(character)
    return "".join(reversed(characters))
