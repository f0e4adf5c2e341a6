"""Making up regular languages to practise on, as expressions and as machines."""

from collections.abc import Sequence
from itertools import product
from random import Random

from glasscc.automata.machine_reader import read_automaton
from glasscc.automata.machines import DFA
from glasscc.automata.regex import Regex

ALPHABET = "ab"
STATES = range(3, 6)  # of the minimal DFA, so that every answer fits in a small table


def expression(random: Random) -> str:
    """Two or three factors, one of them at least under a star."""
    while True:
        text = "".join(_factor(random) for _ in range(random.choice([2, 3, 3])))
        if "*" in text and "(" in text and _is_sensible(Regex(text).minimal_dfa()):
            return text


def _factor(random: Random) -> str:
    one, other = random.sample(["a", "b", "a", "b", "ab", "ba", "aa", "bb"], 2)
    shapes = [one, f"{one[0]}*", f"({one}{other[0]})*"]
    if one != other:
        shapes += [f"({one}|{other})", f"({one}|{other})*"]
    return random.choice(shapes)


def nondeterministic_machine(random: Random) -> str:
    """Three or four states, with a real choice on some symbol, and a small subset construction."""
    while True:
        size = random.choice([3, 4])
        edges = _edges(size, ALPHABET * 3 + "ε", size + 3, random)
        text = _written(edges, size)
        moves = [(source, label) for source, label, _ in edges if label != "ε"]
        if len(set(moves)) < len(moves) and not any(
            label == "ε" and source == target for source, label, target in edges
        ):
            machine = read_automaton(text)
            if len(machine.dfa().states) in STATES and _is_sensible(machine.minimal_dfa()):
                return text


def deterministic_machine(random: Random) -> str:
    """Three states, none of them to spare, and few enough edges for a short expression."""
    while True:
        edges = _edges(3, ALPHABET, random.choice([4, 5]), random)
        text = _written(edges, 3)
        is_deterministic = len({edge[:2] for edge in edges}) == len(edges)
        if is_deterministic and _is_sensible(read_automaton(text).minimal_dfa()):
            return text


def _edges(size: int, labels: str, count: int, random: Random) -> list[tuple[int, str, int]]:
    """A chain from the first state to the last, so that every state is of use; and then others."""
    edges = {(state, random.choice(labels), state + 1) for state in range(size - 1)}
    while len(edges) < count:
        edges.add((random.randrange(size), random.choice(labels), random.randrange(size)))
    return sorted(edges)


def _written(edges: Sequence[tuple[int, str, int]], size: int) -> str:
    arrows = (f"p{source} -{label}-> p{target}" for source, label, target in edges)
    return "\n".join(["start p0", f"accept p{size - 1}", *arrows])


def as_arrows(machine: DFA) -> str:
    arrows = [
        f"q{source} -{label}-> q{target}"
        for source in range(len(machine.states))
        for label in ALPHABET
        if (target := machine.step(source, label)) is not None
    ]
    finals = " ".join(f"q{state}" for state in machine.accepting)
    return "\n".join([f"start q{machine.start}", f"accept {finals}", *arrows])


def _is_sensible(minimal: DFA) -> bool:
    """Small, and with enough strings that use both symbols for a pattern to be seen."""
    strings = ("".join(each) for length in range(6) for each in product(ALPHABET, repeat=length))
    mixed = [text for text in strings if len(set(text)) > 1 and minimal.accepts(text)]
    return len(minimal.states) in STATES and len(mixed) >= 3
