"""Put off the choice between bodies that begin alike, until they differ.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithm 4.21.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from glasscc.grammars.rules import Rules
from glasscc.grammars.transformations.draft import Body, Draft
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Factored:
    """`count` bodies of `head` began with `prefix`. Now `rest` derives what came after it."""

    head: str
    prefix: Body
    count: int
    rest: str


def left_factored(rules: Rules, emit: Emit = ignore) -> Rules:
    draft = Draft(rules, emit, "left factoring")
    # The longest prefix goes first, so the endings have none in common and need no factoring.
    for head in rules.by_head:
        while prefix := _longest_shared_prefix(own := draft.bodies[head]):
            rest, cut = draft.new_symbol(head), len(prefix)
            endings = [body[cut:] for body in own if body[:cut] == prefix]
            endings.sort(key=lambda ending: not ending)  # ε is written last
            bodies = [(*prefix, rest) if body[:cut] == prefix else body for body in own]
            draft.rewrite(Factored(head, prefix, len(endings), rest), {head: bodies, rest: endings})
    return draft.rules()


def _longest_shared_prefix(bodies: Sequence[Body]) -> Body:
    """Of equally long ones, that which is written first."""
    shared = {_shared_prefix(*neighbours) for neighbours in pairwise(sorted(bodies))}
    longest = max(map(len, shared), default=0)
    prefixes = (body[:longest] for body in bodies if len(body) >= longest)
    return next((prefix for prefix in prefixes if prefix in shared), ())


def _shared_prefix(one: Body, other: Body) -> Body:
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    return tuple(symbol for symbol, _ in pairs)
