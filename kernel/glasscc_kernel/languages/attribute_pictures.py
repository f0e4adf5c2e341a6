"""Which picture of a trial each name stands for."""

from glasscc.attributes.model import AmbiguityError, CycleError
from glasscc_kernel.flags import AT, INPUT, SHOW
from glasscc_kernel.language import Request
from glasscc_kernel.languages.attribute_trials import Trial, unasked
from glasscc_widgets.attributes import pictures, summary
from glasscc_widgets.automata.wording import quoted
from glasscc_widgets.grammars import membership
from glasscc_widgets.grammars.stacking import stacked
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture


def echo(trial: Trial, request: Request) -> Picture:
    """The grammar as it was read, and those results that no later picture is to show."""
    grammar, evaluation = trial.grammar, trial.evaluation
    tokens = evaluation.graph.tokens if evaluation else None
    parts = [summary.reading(grammar.definition, grammar.classification, tokens)]
    if request[INPUT] is None and (evaluation or trial.text):
        parts.append(aside(f"{example_note(trial)} `--input` gives your own."))
    shown = request[SHOW] or unasked(trial, request)
    if evaluation and (trial.failure or "tree" not in shown):
        with_effects = bool(trial.failure) or "order" not in shown
        parts += filter(None, [summary.results(evaluation, with_effects)])
    return stacked(parts)


def example_note(trial: Trial) -> str:
    return f"The input is {quoted(trial.text or 'ε')}, one of the shortest sentences."


def draw(name: str, trial: Trial, request: Request) -> Picture:
    if isinstance(trial.failure, AmbiguityError):
        return membership.tree(trial.grammar.grammar, trial.failure.trees[0].leaves)
    if isinstance(trial.failure, CycleError):
        return pictures.dependencies(trial.failure)
    assert trial.evaluation, "no picture is asked for where the input has no tree"
    match "dependencies" if trial.failure else name:
        case "tree":
            return pictures.tree(trial.evaluation)
        case "dependencies":
            return pictures.dependencies(trial.evaluation)
        case "order":
            return pictures.order(trial.evaluation, request[AT])
    from glasscc_widgets.attributes.stack import stack

    return stack(trial.evaluation, trial.grammar.classification, request[AT])
