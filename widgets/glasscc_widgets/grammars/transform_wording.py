"""Why each step of a transformation was taken, and what the whole has achieved."""

from collections.abc import Sequence

from glasscc.grammars.rules import spelt
from glasscc.grammars.transformations import (
    draft,
    epsilon_rules,
    left_factoring,
    left_recursion,
    unit_rules,
    useless_symbols,
)
from glasscc_widgets.automata.wording import quoted

MOST_NAMED = 6

TITLES = {
    "left-recursion": "removing left recursion",
    "left-factor": "left factoring",
    "useless": "removing useless symbols",
    "epsilon": "removing ε-rules",
    "unit": "removing unit rules",
}
AIMS = {
    "left-recursion": "no nonterminal is left-recursive",
    "left-factor": "no two bodies of a nonterminal begin with the same symbol",
    "useless": "every symbol takes part in some sentence",
    "epsilon": "no ε-rule is left that the language can do without",
    "unit": "no body is a lone nonterminal",
}


def named(symbols: Sequence[str], last: str = "and") -> str:
    words = [quoted(symbol) for symbol in symbols[:MOST_NAMED]]
    if len(symbols) > MOST_NAMED:
        words.append(f"{len(symbols) - MOST_NAMED:,} more")
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def explained(reason: object) -> tuple[str, Sequence[str]]:
    """A sentence, and the nonterminals whose rules the step draws on without changing them."""
    match reason:
        case left_recursion.Turned(head, tail):
            return (
                f"{quoted(head)} is immediately left-recursive. {quoted(f'{head} → {head} α | β')}"
                f" derives one β and then any number of α, so it becomes"
                f" {_rule(head, ('β', tail))} and {quoted(f'{tail} → α {tail} | ε')}."
            ), ()
        case left_recursion.Substituted(head, earlier):
            return (
                f"A body of {quoted(head)} begins with {quoted(earlier)}, which leads back to"
                f" {quoted(head)}. Put each body of {quoted(earlier)} in its place, to bring the"
                " recursion into the open."
            ), [earlier]
        case left_recursion.Exposed(head, body, hiding, solid):
            return (
                f"In {_rule(head, body)}, left recursion hides behind {quoted(spelt(hiding))},"
                f" which can vanish. Give each case a body of its own.{_new(solid)}"
            ), [*hiding, *(old for _, old in solid)]
        case left_recursion.Uncycled(head, (_,), _):
            return f"{_rule(head, (head,))} is a cycle that adds no sentence, so it goes.", ()
        case left_recursion.Uncycled(head, body, solid):
            return (
                f"{_rule(head, body)} is a cycle when {quoted(spelt(body[1:]))} vanishes. That case"
                f" adds no sentence, so keep only the others.{_new(solid)}"
            ), [*body[1:], *(old for _, old in solid)]
        case left_recursion.Bottomless(head):
            return (
                f"Every body of {quoted(head)} begins with {quoted(head)}. The recursion has no"
                " way out and derives nothing, so these rules go."
            ), ()
        case left_recursion.Orphaned(symbols):
            return f"The start no longer leads to {named(symbols, 'or')}: drop those rules.", ()
        case left_factoring.Factored(head, prefix, count, rest):
            return (
                f"{count:,} bodies of {quoted(head)} begin with {quoted(spelt(prefix))}, the"
                f" longest prefix that any share. Write it once, and let the new {quoted(rest)}"
                " choose between the endings."
            ), ()
        case useless_symbols.Unproductive(symbols):
            return (
                f"No string of terminals can be derived from {named(symbols, 'or')}. A rule that"
                " mentions such a symbol can never be finished, so it goes."
            ), ()
        case useless_symbols.Unreachable(symbols):
            return f"No derivation from the start reaches {named(symbols, 'or')}.", ()
        case epsilon_rules.NewStart(name, old):
            return (
                f"ε is a sentence, and {quoted(old)} is used in a body. A new start,"
                f" {quoted(name)}, keeps ε in the language, so that {quoted(old)} can lose it."
            ), [old]
        case epsilon_rules.MarkerSetApart(name, start):
            return (
                f"The rule with the end marker must stay the only one for {quoted(start)}, so the"
                f" new {quoted(name)} takes over all that comes before the marker."
            ), ()
        case epsilon_rules.Omitted(_, nullable):
            return _omitted(reason), nullable
        case unit_rules.Inherited(head, ()):
            return f"{_rule(head, (head,))} adds no sentence, so it goes.", ()
        case unit_rules.Inherited(head, donors):
            return (
                f"By unit rules alone, {quoted(head)} derives {named(donors)}. In place of its"
                " unit rules, it takes the bodies there that are not lone nonterminals."
            ), donors
        case draft.Barren(symbols):
            return (
                f"No rule is left for {named(symbols, 'or')}. A body that uses such a symbol can"
                " never be finished, so it goes too."
            ), ()
    raise TypeError(f"{reason!r} is not a reason for rewriting")


def _rule(head: str, body: Sequence[str]) -> str:
    return quoted(f"{head} → {spelt(body)}", 72)


def _new(solid: Sequence[tuple[str, str]]) -> str:
    if not solid:
        return ""
    (new, old), *others = solid
    likewise = f"; likewise {named([name for name, _ in others])}" if others else ""
    return f" The new {quoted(new)} derives what {quoted(old)} does, except ε{likewise}."


def _omitted(step: epsilon_rules.Omitted) -> str:
    sentences = []
    if step.nullable:
        each = "it" if len(step.nullable) == 1 else "each"
        sentences.append(
            f"{named(step.nullable)} can vanish, so write the bodies of {quoted(step.head)} with"
            f" and without {each}."
        )
    if step.keeps_epsilon:
        sentences.append(f"ε is a sentence, so {_rule(step.head, ())} is needed: no other is.")
    elif step.had_epsilon:
        sentences.append(
            f"{_rule(step.head, ())} goes: each body that uses {quoted(step.head)} is also written"
            " without it."
        )
    return " ".join(sentences)
