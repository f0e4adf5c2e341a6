"""`ambiguous`: any sentence that has two trees in the given grammar."""

from functools import lru_cache

from glasscc.automata.reader import plain_lines
from glasscc.grammars.earley import Chart
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.rules import Rules, spelt
from glasscc.grammars.sentences import tokens_of
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.source import Source, Span

TITLE = "Has two parse trees"


def check(exercise: Exercise, answer: Source) -> list[Check]:
    rules = _rules(exercise)
    if not (lines := plain_lines(answer)):
        refuse("there is no sentence here", Span(answer, 0, 0), help="the empty one is `ε`")
    text = "\n".join(line.text for line in lines)
    tokens = tokens_of(rules, text)
    if text[0] in "\"'“‘`" and text[-1] in "\"'”’`" and not set(tokens) <= set(rules.terminals):
        tokens = tokens_of(rules, text[1:-1])  # the whole sentence is in quotes
    chart = Chart(rules, tokens)
    if len(trees := chart.trees()) > 1:
        return [Check(TITLE, True)]
    if trees:
        detail = f"`{spelt(tokens)}` is a sentence, but it has only one tree."
        return [Check(TITLE, False, detail, mistake="has one tree")]
    if chart.read < len(tokens):
        detail = f"No sentence of the grammar begins with `{spelt(tokens[: chart.read + 1])}`."
    else:
        detail = f"`{spelt(tokens)}` is only the beginning of a sentence."
    return [Check(TITLE, False, detail, mistake="is not a sentence")]


def starter(exercise: Exercise) -> str:
    """Blank. With no solution to mark, a mistake in the grammar must show here."""
    _rules(exercise)
    return ""


@lru_cache(maxsize=32)
def _rules(exercise: Exercise) -> Rules:
    if exercise.given is None:
        refuse("an `ambiguous` exercise needs a grammar, under `--- given`", exercise.span)
    return Grammar(exercise.given, ebnf="--ebnf" in exercise.options).rules


AMBIGUOUS = Kind(
    "ambiguous",
    "A sentence that has two parse trees in the given grammar.",
    "One sentence, with or without blanks between its tokens. The empty one is `ε`.",
    check,
    options=("--ebnf",),
    starter=starter,
    needs_solution=False,
    has_secrets=False,
)
