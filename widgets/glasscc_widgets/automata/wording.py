"""How states, sets and strings are written in tables and sentences."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from glasscc.automata.characters import EVERYTHING, Characters, visible
from glasscc.automata.machines import DFA, NFA
from glasscc_widgets.figure import shortened

LONG_SET, LONGEST_SET = 20, 40


def quoted(text: object, longest: int = 48) -> str:
    """As code in a sentence. A backquote would end the code, so there it is spelt by its number."""
    spelt = shortened(str(text), longest).replace("`", "\\x60")
    return f"`{spelt}`"


def string(text: str) -> str:
    return quoted(visible(text[:60])) if text else "the empty string"


def name(machine: NFA | DFA, state: int) -> str:
    return shortened(visible(machine.states[state][:40]), 24)


def state_set(machine: NFA | DFA, states: Collection[int], longest: int = LONGEST_SET) -> str:
    """`{1,2,4}`. In a long set of numbered states, a run is written `3–9`."""
    if len(states) > LONG_SET and isinstance(machine, NFA) and machine.has_made_up_names:
        words = list(_runs(sorted(states)))
    else:
        listed = machine.as_listed(states) if isinstance(machine, DFA) else sorted(states)
        words = [name(machine, state) for state in listed[: longest + 1]]
    if len(words) > longest:
        words[longest:] = [f"… {len(states):,} in all"]
    return f"{{{','.join(words)}}}" if words else "∅"


def _runs(numbers: Sequence[int]) -> Iterable[str]:
    for _, places in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in places]
        yield from [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run


def symbol_set(alphabet: Characters) -> str:
    if alphabet == EVERYTHING:
        return "all characters"
    if len(alphabet) > 8 or "," in alphabet:
        return shortened(str(alphabet), 400)
    members = [visible(chr(code)) for span in alphabet.ranges for code in range(*span)]
    return f"{{{', '.join(members)}}}" if members else "∅"


def quoted_set(machine: NFA | DFA, states: Collection[int]) -> str:
    return quoted(state_set(machine, states, LONG_SET), 160)


def named(machine: NFA | DFA, *states: int) -> str:
    """For a sentence: `A`, `B` and `C`."""
    return listed([quoted(name(machine, state)) for state in sorted(states)])


def listed(words: Sequence[str], last: str = "and") -> str:
    if len(words) > 9:
        words = [*words[:7], f"{len(words) - 7:,} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def verb(subjects: Collection[object], one: str, several: str) -> str:
    return one if len(subjects) == 1 else several
