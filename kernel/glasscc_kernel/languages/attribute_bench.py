"""`%%attributes --live`: the pictures follow the typing, and the student picks the order."""

from functools import lru_cache

from glasscc.attributes.examples import EXAMPLES
from glasscc.attributes.grammar import AttributeGrammar
from glasscc.attributes.model import AmbiguityError, CycleError
from glasscc.source import Source
from glasscc_kernel.flags import INPUT, SHOW
from glasscc_kernel.language import Request
from glasscc_kernel.languages import attribute_pictures
from glasscc_kernel.languages.attribute_trials import Trial, on_an_example, tried
from glasscc_kernel.languages.scanning import source_of
from glasscc_widgets.attributes import summary, workbench
from glasscc_widgets.grammars.stacking import stacked
from glasscc_widgets.live import BODY, CHOICE, PICKS, Bench, Field, Texts, View
from glasscc_widgets.messages import aside, diagnostics

TABS = {
    "dependencies": "Pick the order",
    "tree": "Annotated tree",
    "order": "Watch an order",
    "stack": "Value stack",
}
SYMBOLS = {"→": "the arrow of a rule", "ε": "the empty string"}


def bench(request: Request) -> Bench:
    @lru_cache(maxsize=1)  # a pick changes neither the rules nor the input
    def trial_of(rules: str, text: str) -> Trial:
        workbench.check_size(text)
        grammar = AttributeGrammar(Source.read(rules))
        return tried(grammar, text) if text.strip() else on_an_example(grammar)

    def respond(texts: Texts) -> View:
        return _view(trial_of(texts[BODY], texts[INPUT.name]), texts, request)

    body = Field(BODY, "Rules", source_of(request).text.rstrip("\n"), rows=6)
    # The field has one line. A line break is a blank, unless it is a terminal as in yacc.
    line_break = r"\n" if r"'\n'" in body.text else " "
    typed = "ε" if request[INPUT] == "" else (request[INPUT] or "").replace("\n", line_break)
    sentence = Field(INPUT.name, "Input", typed, "a sentence, or ε")
    chosen = next(iter(request[SHOW]), "dependencies")
    presets = {e.title: {BODY: e.text.rstrip("\n"), INPUT.name: e.input} for e in EXAMPLES}
    return Bench([[body], [sentence]], TABS, chosen, respond, SYMBOLS, presets, hears_picks=True)


def _view(trial: Trial, texts: Texts, request: Request) -> View:
    grammar, evaluation, failure = trial.grammar, trial.evaluation, trial.failure
    if failure and not evaluation and not isinstance(failure, AmbiguityError):
        raise failure.with_traceback(None)
    if evaluation and texts[CHOICE] == "dependencies":
        cycle = failure.cycle if isinstance(failure, CycleError) else ()
        drawn = workbench.picking(evaluation.graph, texts[PICKS].split(), cycle)
    else:
        drawn = attribute_pictures.draw(texts[CHOICE], trial, request)
    found = [*(failure.diagnostics if failure else ()), *grammar.warnings]
    remarks = [diagnostics(found)] if found else []
    if not texts[INPUT.name].strip():
        remarks.append(aside(attribute_pictures.example_note(trial)))
    status = stacked(remarks) if remarks else aside("")
    return View(status, drawn, summary.verdict(grammar.classification))
