"""`grammar`: the same sentences as the solution up to a length, in the form that is required."""

import re
from functools import lru_cache

from glasscc import limits
from glasscc.grammars.enumeration import Enumeration, Strings, TooManyStrings
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.rules import Rules, spelt
from glasscc.grammars.sentences import tokens_of
from glasscc.homework.examples import examples_of
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.homework.requirements import Requirement, requirements_of
from glasscc.source import Source

# Without `--length`, we go as far through these as a quick check allows.
USUAL_LENGTHS = range(8, 21)
QUICK_WORK = 20_000
ANSWER_ALLOWANCE = 25  # an answer may be far more ambiguous than the solution, and still right


class Letters(dict[str, str]):
    """A character for each terminal. Quotes that only tell one from a nonterminal are dropped."""

    def of(self, terminal: str) -> str:
        return self.setdefault(re.sub(r"^'(.+)'$", r"\1", terminal), chr(len(self)))

    def terminals(self, sentence: str) -> list[str]:
        names = list(self)
        return [names[ord(letter)] for letter in sentence]


def check(exercise: Exercise, answer: Source) -> list[Check]:
    requirements, length = _requirements(exercise), _length(exercise)
    ebnf = "--ebnf" in exercise.options
    wanted = exercise.solution and _wanted(exercise.solution, length, ebnf)
    grammar = Grammar(answer, ebnf=ebnf)
    if grammar.start not in grammar.rules.productive:
        detail = f"`{grammar.start}` derives no sentence: some rule must end the recursion."
        return [Check("Has a sentence", False, detail, mistake="has no sentence")]
    checks = [requirement.check(grammar.rules) for requirement in requirements]
    for example in examples_of(exercise):
        tokens = tokens_of(grammar.rules, example.span.text)
        checks.append(example.check(example.span.text or "ε", grammar.derives(tokens)))
    if wanted:
        checks.append(_same_sentences(grammar.rules, *wanted))
    return checks


def starter(exercise: Exercise) -> str:
    """The given grammar, to be rewritten. With no solution to mark, mistakes must show here."""
    _requirements(exercise)
    return exercise.given.text if exercise.given else ""


def _requirements(exercise: Exercise) -> list[Requirement]:
    requirements = requirements_of(exercise)
    if not (exercise.solution or requirements or exercise.is_assigned):
        refuse("a `grammar` exercise needs a solution, or `--require`", exercise.span)
    return requirements


def _length(exercise: Exercise) -> int | None:
    if (typed := exercise.options.get("--length")) is None:
        return None
    if not (re.fullmatch("[0-9]{1,9}", typed) and 1 <= int(typed) <= limits.COMPARED_LENGTH):
        message = f"`--length` needs a number of tokens, from 1 to {limits.COMPARED_LENGTH}"
        refuse(message, exercise.span)
    return int(typed)


@lru_cache(maxsize=32)
def _wanted(solution: Source, stated: int | None, ebnf: bool) -> tuple[Letters, list[Strings]]:
    """The solution's sentences, by length."""
    rules, letters, budget = Grammar(solution, ebnf=ebnf).rules, Letters(), limits.LISTING_WORK
    listing = Enumeration(rules, letters.of, budget + 1, budget)
    by_length: list[Strings] = []
    for length in range((stated or USUAL_LENGTHS[-1]) + 1):
        if not stated and length > USUAL_LENGTHS[0] and listing.work > QUICK_WORK:
            break
        try:
            by_length.append(listing.sentences(length))
        except TooManyStrings as error:
            advice = f"`--length {length - 1}` is the most that can be decided"
            refuse(error.diagnostics[0].message, rules.span, help=advice)
    longest = f"no sentence of up to {len(by_length) - 1} tokens"
    if not any(by_length):
        refuse(f"the solution has {longest}", rules.span, help="give a greater `--length`")
    used = {letter for sentences in by_length for letter in "".join(sentences)}
    if not stated and (unused := [name for name, letter in letters.items() if letter not in used]):
        advice = "say how far to compare, with `--length`"
        refuse(f"{longest} uses `{unused[0]}`, so it would go untested", rules.span, help=advice)
    return letters, by_length


def _same_sentences(rules: Rules, known: Letters, by_length: list[Strings]) -> Check:
    title = f"Has the right sentences, up to {len(by_length) - 1} tokens"
    letters, most = Letters(known), max(map(len, by_length)) + 1
    listing = Enumeration(rules, letters.of, most, ANSWER_ALLOWANCE * limits.LISTING_WORK)
    for length, wanted in enumerate(by_length):
        found = listing.sentences(length)
        # A list that was cut off always has a wrong sentence, so look for one of those first.
        extra = min(found.keys() - wanted.keys(), default=None)
        wrong = min(wanted.keys() - found.keys(), default=None) if extra is None else extra
        if wrong is None:
            continue
        tokens = letters.terminals(wrong)
        did, should = ("does not derive", "should") if extra is None else ("derives", "should not")
        detail = f"Your grammar {did} `{spelt(tokens)}`, and it {should}."
        detail += " It gets no shorter sentence wrong." * bool(tokens)
        if strange := [token for token in tokens if token not in known]:
            detail += f" `{strange[0]}` was read as one terminal, which this language lacks."
        return Check(title, False, detail, mistake=f"{did} {spelt(tokens)}")
    return Check(title, True)


GRAMMAR = Kind(
    "grammar",
    "A grammar with the solution's sentences, up to a length, that meets `--require`.",
    "A grammar, as in `%%grammar`.",
    check,
    options=("--require", "--length", "--ebnf"),
    starter=starter,
    all_or_nothing=True,
    needs_solution=False,
)
