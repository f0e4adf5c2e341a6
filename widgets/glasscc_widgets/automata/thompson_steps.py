"""Thompson's construction, a fragment at a time, with the subexpression in hand lit beside it."""

from itertools import pairwise
from typing import assert_never

from glasscc.automata.machines import NFA
from glasscc.automata.regex import Regex
from glasscc.tracing import TooLong
from glasscc_widgets.automata.diagram import edge_key
from glasscc_widgets.automata.fragments import Fragment, folding_note, lay_out
from glasscc_widgets.automata.panels import (
    IN_NFA,
    MOST_EVENTS,
    as_text,
    nfa_table,
    state_keys,
    thompson_fragments,
)
from glasscc_widgets.automata.strips import expression
from glasscc_widgets.automata.wording import counted, listed, quoted
from glasscc_widgets.scene import Panel, Scene, Step

TITLE = "Thompson's construction"
LONGEST_SOURCE = 1_500


def scene(regex: Regex) -> Scene:
    """Raises TooLong."""
    nfa, fragments = regex.nfa(), thompson_fragments(regex)
    if len(fragments) > MOST_EVENTS:
        raise TooLong
    spans = {f"x{number}": fragment.built.span for number, fragment in enumerate(fragments)}
    steps, shown, last_in_hand = [], set[str](), list[str]()
    for in_hand, fragment in zip(spans, fragments, strict=True):
        whole = _keys(nfa, fragment)
        inherited = {key for operand in fragment.operands for key in _keys(nfa, operand)}
        joints = {a.end for a, b in pairwise(fragment.operands) if a.end == b.start}
        lit = [key for key in whole if key not in inherited] + state_keys(IN_NFA, joints) or whole
        new, near = [k for k in whole if k not in shown], [k for k in whole if k not in lit]
        sentence = _sentence(nfa, fragment)
        steps.append(Step(sentence, [in_hand, *new], last_in_hand, lit=[in_hand, *lit], near=near))
        last_in_hand = [in_hand]
        shown.update(new)
    size = f"{counted(len(nfa.states), 'state')} and {counted(len(nfa.edges), 'edge')}"
    end = fragments[-1].end
    sentence = f"The NFA is finished, with {size}. It starts in 0 and accepts in {end}."
    steps.append(Step(sentence, hide=last_in_hand))

    is_short = len(regex.source.text) <= LONGEST_SOURCE  # if not, the sentences still quote it
    figure = lay_out(nfa, fragments[-1], IN_NFA)
    return Scene(
        TITLE,
        [[Panel("", expression(spans))] if is_short else [], [Panel("", figure)]],
        steps,
        text=f"NFA: {size}\n{as_text(nfa_table(nfa, []))}",
        caption="Each operator joins its operands' fragments into a larger one.",
        notes=folding_note(figure),
    )


def _keys(nfa: NFA, fragment: Fragment) -> list[str]:
    edges = (nfa.edges[index] for index in fragment.built.edges)
    return [
        *state_keys(IN_NFA, range(fragment.start, fragment.end + 1)),
        *(edge_key(IN_NFA, edge.source, edge.target) for edge in edges),
    ]


def _sentence(nfa: NFA, fragment: Fragment) -> str:
    start, end, operands = fragment.start, fragment.end, fragment.operands
    text, rule = quoted(fragment.built.span.text), fragment.built.rule
    match rule:
        case "symbol":
            label = nfa.edges[fragment.built.edges[0]].label
            kind = "one symbol" if label and len(label) == 1 else "any one symbol of a class"
            return f"{text} is {kind}, so it needs one edge: from {start} to {end}."
        case "ε":
            return f"{text} is the empty string, so an ε-edge leads from {start} to {end}."
        case "∅":
            return f"{text} matches nothing, so no edge leads from {start} to {end}."
        case "name":
            return f"{text} stands for its definition, built afresh here: from {start} to {end}."
        case "union":
            one, other = operands
            return (
                f"{text} is a choice. A new start, {start}, forks by ε to {one.start} and "
                f"{other.start}; the two ends, {one.end} and {other.end}, meet by ε "
                f"in a new end, {end}."
            )
        case "concatenation":
            one, other = operands
            first, second = (quoted(operand.built.span.text, 32) for operand in operands)
            if one.end == other.start:
                joint = f"the end of the first is the start of the second: they share {one.end}"
            else:
                joint = f"an ε-edge joins their fragments, from {one.end} to {other.start}"
            return f"{first} is followed by {second}, so {joint}."
        case "*" | "+" | "?":
            (inner,) = operands
            times = {"*": "any number of times", "+": "once or more", "?": "once or not at all"}
            ways = [f"{inner.end} → {inner.start} goes round again"] * (rule != "?")
            ways += [f"{start} → {end} skips it"] * (rule != "+")
            return (
                f"{text} takes {'' if _is_whole(fragment) else 'this copy of '}"
                f"{quoted(inner.built.span.text, 32)} {times[rule]}. It gets a new "
                f"start, {start}, and a new end, {end}; by ε, {listed(ways)}."
            )
        case "copies" if not operands:
            return f"{text} asks for no copies, so an ε-edge leads from {start} to {end}."
        case "copies":
            copies = "one copy" if len(operands) == 1 else f"{len(operands)} copies in a row"
            return f"An automaton cannot count, so {text} is {copies}, from {start} to {end}."
        case _:
            assert_never(rule)


def _is_whole(repeat: Fragment) -> bool:
    """As opposed to one of the copies that `{m,n}` is made of."""
    text = repeat.built.span.text.rstrip(")） \t")
    return not (text.endswith("}") and text[:-1].rstrip()[-1] in "0123456789,，")
