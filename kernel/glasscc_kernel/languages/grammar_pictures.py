"""Which pictures of a grammar each name stands for, given the cell's other flags."""

from glasscc.grammars.grammar import METHODS, Grammar
from glasscc.grammars.lr import NAMES
from glasscc.grammars.sentences import tokens_of
from glasscc_kernel.flags import AT, INPUT, SHOW
from glasscc_kernel.language import Request
from glasscc_kernel.languages.grammar import as_written, is_ebnf, unasked
from glasscc_kernel.languages.grammar_flags import METHOD, RECOVER, STATE, TRANSFORM
from glasscc_widgets.grammars import derivations, membership, methods, summary
from glasscc_widgets.grammars.echo import reading
from glasscc_widgets.grammars.stacking import stacked
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture

OF_A_SENTENCE = ("parse", "tree", "derivation")


def echo(grammar: Grammar, request: Request) -> Picture:
    """The grammar as it was read; and what it became, unless a later picture is to show that."""
    shown = request[SHOW] or unasked(request)
    text = request[INPUT]
    tokens = None if text is None else tokens_of(grammar.rules, text)
    written = as_written(request) if request[TRANSFORM] else grammar
    parts = [reading(written, "EBNF became" if is_ebnf(request) else "Read as", tokens)]
    if request[TRANSFORM] and "transform" not in shown:
        parts.append(_transform(grammar, request, at=None))
    if tokens is not None and set(shown).isdisjoint(OF_A_SENTENCE):
        parts.append(membership.verdict(grammar, tokens))
    return stacked(parts)


def draw(name: str, grammar: Grammar, request: Request) -> Picture:
    match name:
        case "summary":
            return summary.summary(grammar)
        case "sets":
            from glasscc_widgets.grammars.sets import sets

            return sets(grammar, request[AT])
        case "code":
            from glasscc_widgets.grammars.ll1 import code

            return code(grammar)
        case "transform":
            return _transform(grammar, request, request[AT])
        case "conflicts":
            return _conflicts(grammar, request)
        case "automaton" | "table":
            return _part_of_method(name, grammar, request)
        case "parse" | "tree" | "derivation":
            return _of_sentence(name, grammar, request)
    parts = methods.pictures(grammar, name, request[AT], request[STATE])
    table = parts[-1]
    is_explained_later = "conflicts" in request[SHOW] and request[METHOD] in ("", name)
    if methods.has_clashes(grammar, name) and not is_explained_later:
        parts.append(methods.conflicts(grammar, name))
    return stacked(parts, saved=table)


def _transform(grammar: Grammar, request: Request, at: int | None) -> Picture:
    from glasscc_widgets.grammars.transform import transform

    if not request[TRANSFORM]:
        return aside("There is nothing to do: add a flag such as `--transform left-recursion`.")
    steps = transform(as_written(request), request[TRANSFORM], at)
    return stacked([steps, reading(grammar, "From here on")], saved=steps)


def _conflicts(grammar: Grammar, request: Request) -> Picture:
    chosen = [request[METHOD]] if request[METHOD] else [n for n in request[SHOW] if n in METHODS]
    if chosen:
        return stacked([methods.conflicts(grammar, method) for method in chosen])
    drawn = methods.conflicts(grammar, method := methods.troubled(grammar))
    return stacked([_choice(method, ""), drawn], saved=drawn)


def _method(name: str, grammar: Grammar, request: Request) -> tuple[str, list[Picture]]:
    """The method for the picture `name` and, if the choice was ours, a line that says so."""
    if request[METHOD]:
        return request[METHOD], []
    shown = request[SHOW]
    before = shown[: shown.index(name)] if name in shown else ()
    # The table just above the picture, or else the first one below it.
    if method := next((n for n in (*reversed(before), *shown) if n in METHODS), None):
        return method, []
    method, reason = methods.suitable(grammar, needs_states="automaton" in (name, *shown))
    return method, [_choice(method, reason)]


def _choice(method: str, reason: str) -> Picture:
    return aside(f"The method used is {NAMES[method]}{reason}. `--method` chooses another.")


def _part_of_method(name: str, grammar: Grammar, request: Request) -> Picture:
    method, said = _method(name, grammar, request)
    if name == "table":
        table = methods.table(grammar, method, request[AT])
        return stacked([*said, table], saved=table)
    *automata, _ = methods.pictures(grammar, method, request[AT], request[STATE])
    if not automata:
        return aside(f"{NAMES[method]} has no automaton to draw: try `--method lr0`.")
    return stacked([*said, *automata], saved=automata[0])


def _of_sentence(name: str, grammar: Grammar, request: Request) -> Picture:
    said = []
    if (text := request[INPUT]) is not None:
        tokens = tokens_of(grammar.rules, text)
    elif (example := summary.example(grammar)) is not None:
        tokens = example
        said.append(aside("This is one of the shortest sentences. `--input` gives your own."))
    else:
        return aside("There is no short sentence to show: give one with `--input`.")
    if name == "tree":
        drawn = membership.tree(grammar, tokens)
    elif name == "derivation":
        drawn = derivations.derivation(grammar, tokens, request[AT])
    else:
        method, choice = _method(name, grammar, request)
        said += [*choice, *membership.unknown_word(grammar, tokens)]
        drawn = methods.parse(grammar, method, tokens, request[RECOVER], request[AT])
    return stacked([*said, drawn], saved=drawn)
