"""How the input was read: the few lines above every other picture."""

from collections.abc import Iterator

from glasscc.automata.characters import Characters, visible
from glasscc.automata.machines import DFA, NFA
from glasscc.automata.patterns import Pattern, spell
from glasscc.automata.regex import Regex
from glasscc_widgets.automata.panels import Subject, is_deterministic
from glasscc_widgets.automata.wording import name, state_set, symbol_set
from glasscc_widgets.figure import shortened
from glasscc_widgets.markup import tag
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.tables import LEFT, text_table

LONGEST_LINE, MOST_DEFINITIONS = 400, 30

Line = tuple[str, str, str]  # a heading, fixed-width text, and a remark


def alphabet_of(subject: Subject, given: Characters | None = None) -> Characters:
    """The one that was given, or else the symbols that are used."""
    if declared := given or (subject.alphabet if isinstance(subject, Regex) else None):
        return declared
    return Characters.union({edge.label for edge in subject.nfa().edges if edge.label is not None})


def reading(
    subject: Subject, text: str | None = None, alphabet: Characters | None = None
) -> Picture:
    """With `text`, it also says whether that is accepted."""
    nfa, dfa = subject.nfa(), subject.dfa()
    minimal = subject.minimal_dfa() if isinstance(subject, Regex) else dfa.minimal_dfa()
    alphabet = alphabet_of(subject, alphabet)
    sizes = {} if is_deterministic(subject) else {"NFA": len(nfa.states)}
    sizes |= {"DFA": len(dfa.states), "minimal DFA": len(minimal.states)}
    lines = [
        *(_expression(subject) if isinstance(subject, Regex) else _machine(nfa, dfa)),
        ("Alphabet", symbol_set(alphabet), ""),
        (
            "States",
            " → ".join(f"{kind} {size:,}" for kind, size in sizes.items()),
            _dead_state(minimal, alphabet),
        ),
    ]
    if text is not None:
        verdict = "✓ accepted" if dfa.accepts(text) else "✗ rejected"
        lines.append(("Input", f"{shortened(visible(text[:90]), 80) or 'ε'}  {verdict}", ""))

    rows = (
        tag(
            "tr",
            tag("td", heading, style=LEFT),
            tag("td", tag("code", code), " ", tag("small", remark), style=LEFT),
        )
        for heading, code, remark in lines
    )
    body = tag("div", tag("table", rows, style="margin-left:0"), class_="gc-echo")
    plain = text_table(
        [(head, f"{code} ({remark})" if remark else code) for head, code, remark in lines]
    )
    return picture(body, plain, styles=["automata.css"])


def _expression(regex: Regex) -> Iterator[Line]:
    def grouped(pattern: Pattern) -> str:
        return shortened(spell(pattern, "·"), LONGEST_LINE)

    definitions = [
        (word, body) for word, body in regex.definitions.items() if body is not regex.pattern
    ]
    yield "Read as", grouped(regex.pattern), ""
    for place, (word, body) in enumerate(definitions[:MOST_DEFINITIONS]):
        yield "" if place else "where", f"{shortened(word)} = {grouped(body)}", ""
    if len(definitions) > MOST_DEFINITIONS:
        yield "", "…", f"{len(definitions):,} definitions in all"


def _machine(nfa: NFA, dfa: DFA) -> Iterator[Line]:
    if is_deterministic(nfa):
        kind, why = "a DFA", ""
    elif any(edge.label is None for edge in nfa.edges):
        kind, why = "an NFA", "it has ε-edges"
    else:
        kind, why = "an NFA", "a state has a choice of edges for one symbol"
    states, finals = state_set(nfa, range(len(nfa.states)), 12), state_set(nfa, nfa.accepting, 12)
    yield "Read as", f"{kind} on {states}; start {name(nfa, nfa.start)}; accept {finals}", why
    reached = frozenset().union(*dfa.members)
    if strays := set(range(len(nfa.states))) - reached:
        yield "Left out", state_set(nfa, strays, 12), "no path leads there from the start"


def _dead_state(minimal: DFA, alphabet: Characters) -> str:
    if not minimal.accepting:
        return "no string is accepted"
    unused = alphabet - Characters.union(minimal.symbols)
    is_partial = bool(unused) or any(None in row for row in minimal.table)
    return "the minimal DFA's dead state is not counted" * is_partial
