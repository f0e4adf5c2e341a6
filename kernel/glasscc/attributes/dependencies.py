"""The dependency graph of a parse tree, and the order in which we evaluate it by default.

Aho, Lam, Sethi and Ullman, *Compilers*, section 5.2.
"""

from collections.abc import Container, Iterator

from glasscc import limits
from glasscc.attributes.formulas import Call, walk
from glasscc.attributes.interpreter import uses_order
from glasscc.attributes.model import (
    CycleError,
    Definition,
    Equation,
    Graph,
    Instance,
    Kind,
    Node,
    Slot,
)
from glasscc.attributes.tokens import TOKEN_ATTRIBUTES
from glasscc.diagnostics import Diagnostic, Note
from glasscc.grammars.reading.draft import refuse

MOST_NAMED = 10  # attributes, in the message about a cycle


def graph_of(definition: Definition, tree: Node) -> Graph:
    instances: list[Instance] = []
    by_node: dict[Node, list[Instance]] = {node: [] for node in tree.nodes()}
    named: dict[tuple[Node, bool, str], Instance] = {}
    size = 0
    for owner, due in _visits(tree):
        if isinstance(due, Slot):
            instance = Instance(len(instances), owner.at(due.place or 0), due.name, "token")
        else:
            instance = _defined_by(due, owner, len(instances))
            size += len(due.reads)
        if (size := size + 1) > limits.DEPENDENCIES:
            limit = f"the limit of {limits.DEPENDENCIES:,} nodes and edges"
            refuse(f"the dependency graph has more than {limit}", definition.rules.span)
        instances.append(instance)
        by_node[instance.node].append(instance)
        if instance.kind != "effect":
            named[instance.node, instance.kind == "local", instance.name] = instance

    def inputs_of(instance: Instance) -> dict[str, Instance]:
        if not (instance.equation and instance.owner):
            return {}
        return {
            spelling: named[instance.owner.at(place or 0), place is None, name]
            for spelling, (place, name) in instance.equation.reads.items()
        }

    return Graph(
        definition,
        tuple(node.token for node in by_node if node.token),
        tree,
        tuple(instances),
        {instance: inputs_of(instance) for instance in instances},
        {node: tuple(found) for node, found in by_node.items()},
    )


def _defined_by(equation: Equation, owner: Node, number: int) -> Instance:
    if equation.target is None:
        calls = (part.name for part in walk(equation.statement.formula) if isinstance(part, Call))
        return Instance(number, owner, next(calls, "effect"), "effect", equation, owner)
    place, name = equation.target
    kind: Kind = "local" if place is None else "inherited" if place else "synthesised"
    return Instance(number, owner.at(place or 0), name, kind, equation, owner)


def _visits(tree: Node) -> Iterator[tuple[Node, Equation | Slot]]:
    """Each equation, and each attribute of a token, as a depth-first walk comes to it."""
    plans: dict[object, list[Equation | Slot | int]] = {}
    pending: list[tuple[Node, Equation | Slot | int]] = [(tree, 0)]
    while pending:
        owner, due = pending.pop()
        if not isinstance(due, int):
            yield owner, due
            continue
        node = owner.at(due)
        if node.rule not in plans:
            plans[node.rule] = _plan(node)
        pending += [(node, task) for task in reversed(plans[node.rule])]


def _plan(node: Node) -> list[Equation | Slot | int]:
    """What to do at a node with this production. A number is the place of a child to visit.

    An action runs where it is written, but an inherited attribute no later than just before its
    child is visited.
    """
    if not node.rule:
        return []
    tasks: list[tuple[int, int, Equation | Slot | int]] = []  # after so many children; rank; what
    for equation in node.rule.equations:
        place = equation.target.place if equation.target else None
        tasks.append(
            (min(equation.position, place - 1) if place else equation.position, 0, equation)
        )
    tasks += [(place, 1, place + 1) for place in range(len(node.children))]
    for slot in dict.fromkeys(s for e in node.rule.equations for s in e.reads.values()):
        if slot.place and node.at(slot.place).token and slot.name in TOKEN_ATTRIBUTES:
            tasks.append((slot.place - 1, 2, slot))
    return [task for _, _, task in sorted(tasks, key=lambda task: task[:2])]


def default_order(graph: Graph) -> list[Instance]:
    """Depth first, from left to right. What is needed before its turn is fetched first."""
    order: dict[Instance, None] = {}
    path: dict[Instance, Iterator[Instance]] = {}  # each waits for the next
    stack: list[Instance] = []

    def enter(instance: Instance) -> None:
        before = list(graph.needs(instance))
        is_early = bool(stack)
        stack.append(instance)
        if is_early and _minds_order(instance):
            # A `nextinstr` that is fetched early must not overtake the `gen`s that it is to count.
            earlier = (e for e in _earlier_within(graph, instance) if e not in order)
            before += [e for e in earlier if not _waits_on(graph, e, set(stack), order)]
        path[instance] = iter(sorted(before, key=lambda need: need.number))

    for instance in graph.instances:
        if instance not in order:
            enter(instance)
        while stack:
            need = next((n for n in path[stack[-1]] if n not in order), None)
            if need is None:
                del path[stack[-1]]
                order[stack.pop()] = None
            elif need in path:
                raise _cycle_error(graph, stack[stack.index(need) :])
            else:
                enter(need)
    return list(order)


def _minds_order(instance: Instance) -> bool:
    return instance.equation is not None and uses_order(instance.equation.statement)


def _earlier_within(graph: Graph, instance: Instance) -> Iterator[Instance]:
    """The effects and fresh names that come before it, in its own production or beneath that."""
    inside = [instance.owner] if instance.owner else []
    for node in inside:  # it grows as we go
        inside += node.children
    owners = set(inside)
    return (e for e in graph.instances[: instance.number] if e.owner in owners and _minds_order(e))


def _waits_on(
    graph: Graph, start: Instance, busy: set[Instance], done: Container[Instance]
) -> bool:
    pending, seen = [start], {start}
    while pending and pending[-1] not in busy:
        fresh = [n for n in graph.needs(pending.pop()) if n not in seen and n not in done]
        seen.update(fresh)
        pending += fresh
    return bool(pending)


def _cycle_error(graph: Graph, waiting: list[Instance]) -> CycleError:
    """Each of `waiting` needs the next, and the last needs the first."""
    names = [f"`{instance}`" for instance in waiting]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1:,} more in turn"]
    chain = ", which needs ".join([*names[1:], names[0]]) if len(names) > 1 else "itself"
    labels = {
        instance.equation.span: f"`{instance}` needs `{need}`"
        for instance, need in zip(waiting, [*waiting[1:], waiting[0]], strict=True)
        if instance.equation
    }
    first, *others = [Note(*pair) for pair in labels.items()][:MOST_NAMED]
    message = f"these attributes form a cycle: {names[0]} needs {chain}"
    advice = "no order can evaluate them, so one of these equations must read something else"
    diagnostic = Diagnostic(message, first.span, first.label, tuple(others), advice)
    return CycleError(diagnostic, graph, (waiting[0], *reversed(waiting[1:])))
