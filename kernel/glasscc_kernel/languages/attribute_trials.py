"""Try an attribute grammar on the cell's input, or on a short one of our own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, cycle

from glasscc.attributes.dependencies import default_order
from glasscc.attributes.evaluation import Evaluator
from glasscc.attributes.grammar import AttributeGrammar
from glasscc.attributes.model import AmbiguityError, CycleError, Evaluation
from glasscc.diagnostics import CompileError, Diagnostic, GlassError
from glasscc.grammars.analysis import shortest_sentences
from glasscc_kernel.flags import AT, INPUT, SAVE
from glasscc_kernel.language import Reading, Request
from glasscc_kernel.languages.scanning import source_of

SENTENCES, LONGEST_EXAMPLE = 6, 5  # how many of the shortest are tried; tokens


@dataclass(frozen=True)
class Trial:
    grammar: AttributeGrammar
    text: str
    evaluation: Evaluation | None  # as far as it got; None where there is no one tree
    failure: GlassError | None = None


def read(request: Request) -> Reading:
    grammar = AttributeGrammar(source_of(request))
    text = request[INPUT]
    trial = on_an_example(grammar) if text is None else tried(grammar, text)
    names = unasked(trial, request)
    return Reading(
        grammar, grammar.warnings, unasked=names, failure=trial.failure, worked_out=trial
    )


def unasked(trial: Trial, request: Request) -> tuple[str, ...]:
    if trial.evaluation is None:
        return ("tree",) * isinstance(trial.failure, AmbiguityError)
    if trial.failure:
        return ("dependencies",)
    # Effects happen one after another, which a still picture cannot show.
    main = "order" if request[AT] or trial.evaluation.effects else "dependencies"
    holds_only_one = request[SAVE] and not request[SAVE].lower().endswith(".html")
    return (main,) if holds_only_one else ("tree", main)


def tried(grammar: AttributeGrammar, text: str) -> Trial:
    evaluator = None
    try:
        evaluator = Evaluator(grammar.graph(text))
        for instance in default_order(evaluator.graph):
            evaluator.step(instance)
    except GlassError as error:
        return Trial(grammar, text, evaluator.evaluation() if evaluator else None, error)
    return Trial(grammar, text, evaluator.evaluation())


def on_an_example(grammar: AttributeGrammar) -> Trial:
    """A short sentence with something to see. A cycle is the grammar's fault, so it is kept."""
    rules = grammar.definition.rules
    sentences = shortest_sentences(rules, SENTENCES)
    brief = [sentence for sentence in sentences if len(sentence) <= LONGEST_EXAMPLE]
    candidates = sorted(brief or sentences[:1], key=len, reverse=True)
    trials = [tried(grammar, " ".join(_texts(each, rules.terminals))) for each in candidates]
    if not trials:
        message = f"`{rules.start}` has no short sentence to evaluate"
        advice = "give one with `--input`"
        if rules.start not in rules.productive:
            message, advice = (
                f"`{rules.start}` derives no sentence",
                "a rule must end the recursion",
            )
        return Trial(grammar, "", None, CompileError(Diagnostic(message, rules.span, help=advice)))
    return min(trials, key=lambda t: (not isinstance(t.failure, CycleError), bool(t.failure)))


def _texts(sentence: Sequence[str], terminals: Sequence[str]) -> Iterator[str]:
    """Something that each terminal matches."""
    numbers = cycle("35426")
    spellings = (f"{letter}{n or ''}" for n in count() for letter in "xyz")
    names = (name for name in spellings if name not in terminals)
    for terminal in sentence:
        if terminal in ("num", "digit", "id"):
            yield next(names if terminal == "id" else numbers)
        else:
            is_quoted = len(terminal) > 2 and terminal[0] == terminal[-1] == "'"
            yield terminal[1:-1] if is_quoted else terminal
