"""Seeded random expressions and machines, with Python's `re` and brute force as the referees."""

import re
import shutil
import subprocess
from itertools import combinations, product
from random import Random

import pytest

import glasscc
from glasscc import Automaton, Regex
from glasscc.automata.c_code import as_c
from glasscc.automata.characters import Characters
from glasscc.automata.elimination import eliminate
from glasscc.automata.machines import NFA, Edge

ATOMS = ["a", "a", "b", "b", "c", "[ab]", "[^a]", "[b-é]", ".", "ε", "∅"]
SUFFIXES = ["*", "*", "+", "?", "{2}", "{0,2}", "{1,}"]
AWKWARD = [
    r"\*/",
    r"/\*",
    r"\?\?/",
    "['\"\\\\]+",
    r"[\s\S]",
    "é|[α-ω]😀",
    r"[^\n]\t",
    "∅",
    "ε",
    ".",
]


def strings(alphabet, longest):
    return ["".join(s) for n in range(longest + 1) for s in product(alphabet, repeat=n)]


STRINGS = strings("abcé", 4)


def expression(random, depth=3):
    if depth == 0 or random.random() < 0.1:
        return random.choice(ATOMS)
    one, other = expression(random, depth - 1), expression(random, depth - 1)
    return random.choice([f"({one}|{other})", one + other, f"({one}){random.choice(SUFFIXES)}"])


def referee(text):
    pattern = re.compile(text.replace("ε", "(?:)").replace("∅", r"[^\s\S]"))
    return lambda string: pattern.fullmatch(string) is not None


def machine(random, size):
    lines = ["start 0", f"accept {size - 1} {random.randrange(size)}"]
    for _ in range(2 * size + 1):
        lines.append(
            f"{random.randrange(size)} -{random.choice('aabbε')}-> {random.randrange(size)}"
        )
    return Automaton("\n".join(lines))


@pytest.mark.parametrize("seed", range(6))
def test_all_three_machines_and_state_elimination_agree_with_python(seed):
    random = Random(seed)
    for _ in range(15):
        text = expression(random)
        regex = Regex(text, thompson=random.choice(["dragon", "louden"]))
        expected = list(filter(referee(text), STRINGS))
        for built in (regex.nfa(), regex.dfa(), regex.minimal_dfa()):
            assert list(filter(built.accepts, STRINGS)) == expected, text
        for built in (regex.nfa(), regex.minimal_dfa().nfa()):
            again = Regex(str(eliminate(built)))
            assert list(filter(again.dfa().accepts, STRINGS)) == expected, text
            assert again.counterexample(regex) is None, text


def test_any_machine_and_its_expression_have_one_language():
    random = Random(1)
    for _ in range(300):
        nfa = machine(random, random.randint(1, 6))
        assert Regex(str(eliminate(nfa))).counterexample(nfa) is None, nfa.span.text


def test_every_character_reads_back_as_itself():
    span = Regex("a").pattern.span
    for character in [*map(chr, range(0x100)), *"εϵλɛ𝜀𝜖∅Ø⌀∪∣｜·∘⋅∗＊⁺＋？（）␣→⟶–−“\u200b\ufeff"]:
        alone, among = Characters.of(character), Characters.of(f"!{character}丁七万")
        edges = [Edge(0, Characters.of("x"), 1), Edge(1, alone, 2), Edge(2, among, 3)]
        nfa = NFA(tuple("0123"), 0, {3: ""}, (*edges, Edge(1, alone, 1)), span=span)
        assert Regex(str(eliminate(nfa))).counterexample(nfa) is None, repr(character)


def test_no_two_states_of_a_minimal_dfa_accept_the_same_strings():
    random = Random(2)
    for _ in range(200):
        nfa = machine(random, random.randint(1, 5))
        dfa = nfa.minimal_dfa()
        if not dfa.accepting or len(dfa.states) > 8:
            continue

        def future(state, dfa=dfa):
            layer, verdicts = [state], []
            for _ in range(len(dfa.states)):
                verdicts += [each in dfa.accepting for each in layer]
                layer = [dfa.step(each, character) for each in layer for character in "ab"]
            return tuple(verdicts)

        states = [*range(len(dfa.states)), None]
        assert len(set(map(future, states))) == len(states), nfa.span.text
        assert all(dfa.accepts(text) == nfa.accepts(text) for text in strings("ab", 5))


def test_a_counterexample_is_a_shortest_string_on_which_two_expressions_differ():
    random = Random(3)
    for one, other in combinations([expression(random) for _ in range(18)], 2):
        found, in_one, in_other = (
            Regex(one).counterexample(Regex(other)),
            *map(referee, (one, other)),
        )
        differences = [text for text in STRINGS if in_one(text) != in_other(text)]
        if found is None:
            assert not differences, (one, other)
        else:
            assert in_one(found) != in_other(found), (one, other)
            assert all(len(found) <= len(text) for text in differences), (one, other)


def c_program(style):
    """Many matchers in one program, and what it should print."""
    random = Random(4)
    cases = [(expression(random), strings("abcé", 3)) for _ in range(12)]
    tricky = ["", "*/", "/*", "??/", "'\"\\", "é", "β😀", "β", "😀", "€\t", "\n\t", "\n", "x"]
    cases += [(text, tricky) for text in AWKWARD]
    functions, calls, expected = [], [], ""
    for number, (text, inputs) in enumerate(cases):
        regex = Regex(text)
        functions.append(
            as_c(regex.minimal_dfa() if number % 2 else regex.dfa(), style, f"m{number}")
        )
        literals = ", ".join('"' + "".join(f"\\{b:03o}" for b in s.encode()) + '"' for s in inputs)
        functions.append(f"const char *inputs{number}[] = {{{literals}}};")
        calls.append(f"for (int i = 0; i < {len(inputs)}; i++)")
        calls.append(f"    putchar('0' + m{number}(inputs{number}[i]));")
        calls.append("putchar('\\n');")
        expected += "".join(str(int(referee(text)(string))) for string in inputs) + "\n"
    main = ["int main(void) {", *calls, "return 0;", "}\n"]
    return "\n".join(["#include <stdio.h>", *functions, *main]), expected


@pytest.mark.parametrize("style", ["switch", "table"])
def test_the_generated_c_agrees_with_python_and_draws_no_warning(style):
    source, expected = c_program(style)
    assert not glasscc.check(source)
    assert glasscc.compile(source).run().stdout == expected


@pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed")
@pytest.mark.parametrize("style", ["switch", "table"])
def test_gcc_has_no_warning_for_the_generated_c(style):
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-xc", "-"]
    source, _ = c_program(style)
    result = subprocess.run(["gcc", *flags], input=source, encoding="utf-8", capture_output=True)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("style", ["switch", "table"])
def test_a_states_name_cannot_break_the_c(style):
    states = (
        '<state id="0" name="*/ int"><initial/></state><state id="1" name="/*"><final/></state>'
    )
    edge = "<transition><from>0</from><to>1</to><read>a</read></transition>"
    dfa = Automaton(f"<structure><type>fa</type>{states}{edge}</structure>").dfa()
    main = 'int main(void) { return 2 * matches("a") + matches("b"); }'
    assert glasscc.compile(as_c(dfa, style) + main).run().exit_code == 2


def test_utf8_is_decoded_only_where_the_machine_needs_it():
    assert "UTF-8" not in as_c(Regex("[a-z]+").dfa())
    assert "UTF-8" in as_c(Regex("[^a]").dfa())
