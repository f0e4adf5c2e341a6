"""`regex`, `nfa` and `dfa`: the same language as the solution, decided exactly."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from glasscc.automata.alphabets import read_alphabet
from glasscc.automata.characters import NAMED_ESCAPES, Characters, input_symbols, visible
from glasscc.automata.machine_reader import read_automaton
from glasscc.automata.machines import DFA, NFA
from glasscc.automata.regex import Regex
from glasscc.homework.examples import examples_of
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.source import Source

STRING = re.compile(r"""(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|“(.*?)”|(\S+?))(?:,?\s+|$)""")


def check(exercise: Exercise, answer: Source) -> list[Check]:
    notation = exercise.kind, _alphabet(exercise), "--plus-is-union" in exercise.options
    machine = _read(answer, *notation)
    checks = []
    if exercise.kind == "dfa":
        checks.append(_determinism(machine))
        if checks[0].passed and "--minimal" in exercise.options:
            checks.append(_minimality(machine))
    for example in examples_of(exercise):
        for text in _strings(example.span.text):
            checks.append(example.check(_shown(text), machine.accepts(text)))
    if exercise.solution:
        checks.append(_equivalence(machine, _wanted(exercise.solution, *notation)))
    return checks


def _read(text: Source, kind: str, alphabet: Characters | None, plus_is_union: bool) -> NFA:
    if kind == "regex":
        return Regex(text, alphabet, plus_is_union=plus_is_union).nfa()
    return read_automaton(text, alphabet=alphabet)


@lru_cache(maxsize=64)
def _wanted(solution: Source, kind: str, alphabet: Characters | None, plus_is_union: bool) -> DFA:
    return _read(solution, kind, alphabet, plus_is_union).minimal_dfa()


def _alphabet(exercise: Exercise) -> Characters | None:
    typed = exercise.options.get("--alphabet")
    try:
        return None if typed is None else read_alphabet(typed)
    except ValueError as error:
        refuse(str(error), exercise.span)


def _strings(line: str) -> Iterator[str]:
    """Blanks part the strings of a test, and quotes hold one together."""
    if not line:
        yield ""
    for found in STRING.finditer(line):
        if bare := found[4]:
            yield "" if bare in ("ε", "ϵ", "λ") else bare
        else:
            quoted = found[found.lastindex or 0]
            yield re.sub(r"\\(.)", lambda escape: NAMED_ESCAPES.get(escape[1], escape[1]), quoted)


def _shown(text: str) -> str:
    return visible(text) or "ε"


def _equivalence(machine: NFA, wanted: DFA) -> Check:
    title = "Has the right language"
    if (text := machine.counterexample(wanted)) is None:
        return Check(title, True)
    did, should = ("rejects", "accept") if wanted.accepts(text) else ("accepts", "reject")
    string = f"`{_shown(text)}`" if text else "the empty string, `ε`"
    detail = f"Your answer {did} {string}, which it should {should}."
    detail += " It gets no shorter string wrong." * bool(text)
    return Check(title, False, detail, mistake=f"{did} {_shown(text)}")


def _determinism(machine: NFA) -> Check:
    title = "Is deterministic"
    for name, edges in zip(machine.states, machine.edges_from, strict=True):
        labels = [edge.label for edge in edges if edge.label is not None]
        if len(labels) < len(edges):
            detail = f"An ε-edge leaves `{name}`, and a DFA has none."
            return Check(title, False, detail, mistake="has an ε-edge")
        for symbol, holders in input_symbols(labels).items():
            if len(targets := sorted({edges[index].target for index in holders})) > 1:
                one, other = (machine.states[target] for target in targets[:2])
                detail = f"On `{symbol}`, `{name}` goes both to `{one}` and to `{other}`."
                return Check(title, False, detail, mistake="has two moves on one symbol")
    return Check(title, True)


def _minimality(machine: NFA) -> Check:
    """Books differ on whether the dead state is drawn, so one is allowed and none is needed."""
    title, dfa = "Is minimal", machine.dfa()
    names = [machine.states[members[0]] for members in dfa.made_from]
    if strays := sorted(set(machine.states) - set(names)):
        detail = f"No string reaches `{strays[0]}`."
        return Check(title, False, detail, mistake="has an unreachable state")
    smallest = dfa.minimal_dfa()
    live = smallest.made_from if smallest.accepting else ()
    group_of = {state: group for group, members in enumerate(live) for state in members}
    alike = defaultdict(list)
    for state, name in enumerate(names):
        alike[group_of.get(state)].append(name)
    if twins := next((group for group in alike.values() if len(group) > 1), None):
        detail = f"No string tells `{twins[0]}` from `{twins[1]}`, so they can be one state."
        return Check(title, False, detail, mistake="has states that can be merged")
    return Check(title, True)


REGEX = Kind(
    "regex",
    "A regular expression with the same language as the solution.",
    "A regular expression, as in `%%regex`.",
    check,
    options=("--alphabet", "--plus-is-union"),
    all_or_nothing=True,
)
NFA_KIND = Kind(
    "nfa",
    "An automaton with the same language as the solution.",
    "Arrows or a transition table, as in `%%automaton`.",
    check,
    options=("--alphabet",),
    all_or_nothing=True,
)
DFA_KIND = Kind(
    "dfa",
    "A deterministic automaton with the same language as the solution.",
    "Arrows or a transition table, as in `%%automaton`. A missing move rejects.",
    check,
    options=("--alphabet", "--minimal"),
    all_or_nothing=True,
)
