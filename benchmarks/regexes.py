"""From the text of a regular expression to its minimal DFA, beside automata-lib.

This file cannot be called automata.py, which would hide that library's package.
"""

import gc
from collections.abc import Callable, Sized
from importlib.metadata import version
from time import process_time

from measuring import verdict

import glasscc

PATTERN, STATES = "(a|b)*a(a|b){12}", 8_192
PEERS_PATTERN = "(a|b)*a(a|b){12,12}"
RUNS = 11


def measure() -> bool:
    print(f"regexes, {PATTERN} from text to minimal DFA (CPU time, best of {RUNS})")
    try:
        from automata.fa.dfa import DFA
        from automata.fa.nfa import NFA
    except ImportError:
        print('  automata-lib is not installed: pip install -e ".[benchmarks]"')
        return verdict("faster than automata-lib", False)

    def ours() -> Sized:
        return glasscc.Regex(PATTERN).minimal_dfa().states

    def theirs() -> Sized:
        nfa = NFA.from_regex(PEERS_PATTERN, input_symbols={"a", "b"})
        return DFA.from_nfa(nfa, minify=True).states

    runs = [(seconds(ours), seconds(theirs)) for _ in range(RUNS)]
    our_best, their_best = map(min, zip(*runs, strict=True))
    print(f"  glasscc       {our_best:5.3f} s, {our_best / their_best:.2f} times the peer")
    print(f"  automata-lib  {their_best:5.3f} s (version {version('automata-lib')})")
    return verdict("faster than automata-lib", our_best < their_best)


def seconds(minimal_states: Callable[[], Sized]) -> float:
    gc.collect()  # so that neither pays for the other's rubbish
    start = process_time()
    states = minimal_states()
    elapsed = process_time() - start
    assert len(states) == STATES, len(states)
    return elapsed
