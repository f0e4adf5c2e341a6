"""Whether an attribute grammar is S-attributed, L-attributed or neither.

Aho, Lam, Sethi and Ullman, *Compilers*, sections 5.2.3 and 5.2.4.
"""

from collections.abc import Iterator

from glasscc.attributes.model import Classification, Definition, Equation, SemanticRule, Slot

_DISPUTE = " (The Dragon book's second edition allows this, where it makes no cycle.)"


def classify(definition: Definition) -> Classification:
    inheriting = [
        (rule, equation, equation.target.place, equation.target.name)
        for rule in definition.semantics.values()
        for equation in rule.equations
        if equation.target and equation.target.place
    ]
    if not inheriting:
        return Classification("S-attributed", "No attribute is inherited.")
    disputed = None
    for rule, equation, place, name in inheriting:
        for slot, local in _sources(rule, equation):
            if obstacle := _obstacle(definition, rule, place, slot):
                through = f", through `{local}`," if local else ""
                reason = f"In `{rule}`, the inherited `{rule.occurrences[place]}.{name}` needs"
                reason += f"{through} {obstacle}."
                if slot.place != place:
                    return Classification("neither", reason, rule, equation)
                disputed = disputed or Classification("neither", reason + _DISPUTE, rule, equation)
    if disputed:
        return disputed
    rule, equation, place, name = inheriting[0]
    reason = (
        f"`{rule.occurrences[place]}.{name}` is inherited in `{rule}`, so the grammar is not"
        " S-attributed; but every inherited attribute needs only what comes from above or from"
        " the left."
    )
    return Classification("L-attributed", reason, rule, equation)


def _sources(rule: SemanticRule, equation: Equation) -> Iterator[tuple[Slot, str]]:
    """The attributes that an equation reads, each with the local name that passes it on, if any."""
    pending = [(slot, "") for slot in equation.reads.values()]
    seen = set()
    for slot, local in pending:  # it grows as we go
        if slot.place is not None:
            yield slot, local
        elif slot not in seen:
            seen.add(slot)
            reads = (s for e in rule.equations if e.target == slot for s in e.reads.values())
            pending += [(read, local or slot.name) for read in reads]


def _obstacle(definition: Definition, rule: SemanticRule, place: int, read: Slot) -> str:
    """Why a walk from left to right does not know `read` when it comes to the child at `place`."""
    at = read.place or 0
    symbol = (rule.production.head, *rule.production.body)[at]
    name = f"`{rule.occurrences[at]}.{read.name}`"
    if at > place:
        return f"{name}, which belongs to a symbol on its right"
    if at in (0, place) and read.name in definition.synthesised.get(symbol, ()):
        whose = "the same symbol" if at else "the head"
        return f"{name}, which is synthesised by {whose}, and so is known only after its subtree"
    return ""
