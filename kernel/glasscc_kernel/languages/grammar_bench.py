"""`%%grammar --live`: each redraw is a cell whose text and flags come from the fields."""

from typing import Any

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.grammar import METHODS, Grammar
from glasscc.grammars.lr import NAMES
from glasscc.grammars.sentences import tokens_of
from glasscc.source import Source, Span
from glasscc_kernel.flags import INPUT, SHOW, Refusal, read_value
from glasscc_kernel.language import Flag, Request
from glasscc_kernel.languages import grammar_pictures
from glasscc_kernel.languages.grammar import GRAMMAR, is_ebnf, read
from glasscc_kernel.languages.grammar_flags import EBNF, METHOD, TRANSFORM
from glasscc_kernel.languages.scanning import FILE, source_of
from glasscc_widgets.grammars import summary, workbench
from glasscc_widgets.grammars.presets import EBNF_PRESETS, PRESETS
from glasscc_widgets.live import BODY, CHOICE, Bench, Field, Texts, View
from glasscc_widgets.messages import diagnostics
from glasscc_widgets.picture import Picture

TABS = {
    "tree": "Tree",
    "derivation": "Derivations",
    "summary": "Summary",
    "sets": "Sets",
    **NAMES,
    "automaton": "Automaton",
    "conflicts": "Conflicts",
    "parse": "Parse",
    "code": "C code",
}
SYMBOLS = {"→": "the arrow of a rule", "|": "or", "ε": "the empty string"}


def bench(request: Request) -> Bench:
    def respond(texts: Texts) -> View:
        flags = {
            flag: value for flag, value in request.flags.items() if flag not in (INPUT, METHOD)
        }
        flags |= {FILE: None, EBNF: is_ebnf(request), SHOW: (texts[CHOICE],)}
        flags |= {f: _value(f, texts[f.name]) for f in (INPUT, METHOD) if texts[f.name].strip()}
        return _view(texts[CHOICE], Request(Source.read(texts[BODY]), flags))

    body = Field(BODY, "Grammar", source_of(request).text.rstrip("\n"), rows=5)
    sentence = "ε" if request[INPUT] == "" else request[INPUT] or ""
    beside = [
        Field(INPUT.name, "Sentence", sentence, "terminals, or ε"),
        Field(METHOD.name, "Method (optional)", request[METHOD], ", ".join(METHODS)),
    ]
    tabs = TABS | {"transform": "Transform"} if request[TRANSFORM] else TABS
    chosen = next((name for name in request[SHOW] if name in tabs), "tree")
    examples = EBNF_PRESETS if is_ebnf(request) else PRESETS
    presets = {name: {BODY: rules, INPUT.name: text} for name, (rules, text) in examples.items()}
    return Bench([[body], beside], tabs, chosen, respond, SYMBOLS, presets)


def _value(flag: Flag[Any], text: str) -> Any:
    try:
        return read_value(GRAMMAR, flag, text)
    except Refusal as error:
        raise CompileError(Diagnostic(str(error), Span(Source(text), 0, len(text)))) from None


def _view(name: str, request: Request) -> View:
    understood = read(request)
    grammar, text = understood.subject, request[INPUT]
    tokens = None if text is None else tokens_of(grammar.rules, text)
    workbench.check_size(grammar, tokens or ())
    try:
        drawn = _picture(name, grammar, request)
    except CompileError as error:  # only this picture is refused, so the verdicts still follow
        drawn = diagnostics(error.diagnostics)
    status = workbench.status(grammar, tokens, understood.warnings)
    return View(status, drawn, workbench.verdicts(grammar))


def _picture(name: str, grammar: Grammar, request: Request) -> Picture:
    if name in METHODS:  # the automaton and the conflicts have tabs of their own
        return workbench.finished_table(grammar, name)
    if name == "summary":
        return summary.overview(grammar)
    return grammar_pictures.draw(name, grammar, request)
