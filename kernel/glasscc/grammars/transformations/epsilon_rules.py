"""Remove the rules A → ε: instead, each body comes with and without its nullable symbols.

Hopcroft, Motwani and Ullman, *Introduction to Automata Theory*, section 7.1.3. Theirs loses the
empty sentence; here it keeps one ε-rule, for a start that no rule uses.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from glasscc.grammars.rules import Rules
from glasscc.grammars.transformations.draft import Body, Draft
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class NewStart:
    """`old` is nullable and is used in a body, so `name` takes over deriving the empty sentence."""

    name: str
    old: str


@dataclass(frozen=True)
class MarkerSetApart:
    """The rule that ends in the marker must stay the start's only one, so `name` does the rest."""

    name: str
    start: str


@dataclass(frozen=True)
class Omitted:
    """The bodies of `head` now come with and without each of `nullable`."""

    head: str
    nullable: tuple[str, ...]
    had_epsilon: bool
    keeps_epsilon: bool


def without_epsilon_rules(rules: Rules, emit: Emit = ignore) -> Rules:
    draft = Draft(rules, emit, "removing ε-rules")
    nullable = rules.deriving_only(())
    root = _root(draft, nullable)
    # A new start is finished already, and the rule with the end marker stays as it is.
    is_settled = draft.start != rules.start or draft.start != root
    for head, own in list(draft.bodies.items()):
        if head == draft.start and is_settled:
            continue
        optional = tuple(dict.fromkeys(s for body in own for s in body if s in nullable))
        if optional or (() in own and head != root):
            bodies = [v for body in own for v in _variants(draft, head, body, nullable)]
            keeps_epsilon = head == root and head in nullable
            reason = Omitted(head, optional, () in own, keeps_epsilon)
            draft.rewrite(reason, {head: bodies + [()] * keeps_epsilon})
    draft.remove_barren()
    return draft.rules()


def _root(draft: Draft, nullable: set[str]) -> str:
    """The one symbol that may keep an ε-rule. It is made, if the start will not do."""
    rules, start = draft.original, draft.start
    used = [symbol for production in rules.productions for symbol in production.body]
    if rules.reads_end_marker and not nullable.isdisjoint(sentence := rules.goal.body[:-1]):
        if len(sentence) == 1 and used.count(sentence[0]) == 1:
            return sentence[0]
        root = draft.new_symbol(start)
        draft.rewrite(MarkerSetApart(root, start), {start: [(root, rules.end)], root: [sentence]})
        if nullable.issuperset(sentence):
            nullable.add(root)
        return root
    if start in nullable and start in used:
        root = draft.new_symbol(start, is_start=True)
        draft.rewrite(NewStart(root, start), {root: [(start,), ()]})
        return root
    return start


def _variants(draft: Draft, head: str, body: Body, nullable: set[str]) -> Iterator[Body]:
    """Every way of leaving nullable symbols out, except those that give A → ε or a new A → A."""
    variants: tuple[Body, ...] = ((),)
    done = 0
    for place, symbol in enumerate(body):
        if symbol in nullable:
            tails = (body[done : place + 1], body[done:place])
            variants = draft.distinct(front + tail for front in variants for tail in tails)
            done = place + 1
    for variant in draft.distinct(front + body[done:] for front in variants):
        if variant and (variant != (head,) or variant == body):
            yield variant
