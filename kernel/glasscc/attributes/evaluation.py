"""Evaluate a dependency graph one node at a time, in any order that its edges allow."""

from collections.abc import Iterable
from dataclasses import replace

from glasscc.attributes import interpreter
from glasscc.attributes.dependencies import default_order
from glasscc.attributes.formulas import Local, Reference
from glasscc.attributes.model import CodeLine, Evaluation, Graph, Instance, Step
from glasscc.attributes.tokens import value_of
from glasscc.attributes.values import Value, brief
from glasscc.attributes.workspace import FIRST_INSTRUCTION, Workspace
from glasscc.diagnostics import RunError
from glasscc.tracing import Emit, ignore


class Evaluator:
    """An evaluation under way. `step` takes any node that is ready."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.values: dict[Instance, Value] = {}
        self.steps: list[Step] = []
        self._workspace = Workspace()

    @property
    def is_finished(self) -> bool:
        return len(self.values) == len(self.graph.instances)

    def waits_for(self, instance: Instance) -> list[Instance]:
        """What it needs that has no value yet."""
        return [need for need in self.graph.needs(instance) if need not in self.values]

    def is_ready(self, instance: Instance) -> bool:
        return instance not in self.values and not self.waits_for(instance)

    def ready(self) -> list[Instance]:
        return [instance for instance in self.graph.instances if self.is_ready(instance)]

    def step(self, instance: Instance) -> Step:
        """Raises ValueError if it is not ready, and RunError if its equation fails."""
        if instance not in self.graph.inputs:
            raise ValueError(f"{instance} belongs to another graph")
        if instance in self.values:
            raise ValueError(f"{instance} has been evaluated already")
        if waiting := self.waits_for(instance):
            raise ValueError(f"{instance} is not ready: it needs {', '.join(map(str, waiting))}")
        self.steps.append(step := self._run(instance))
        self.values[instance] = step.value
        return step

    def _run(self, instance: Instance) -> Step:
        if not instance.equation:
            assert instance.node.token, "only a token's attribute has no equation"
            value = value_of(instance.node.token)
            return Step(instance, value, f"{instance} = {brief(value)}")
        statement, inputs = instance.equation.statement, self.graph.inputs[instance]

        def lookup(name: Reference | Local) -> Value:
            return self.values[inputs[name.span.text]]

        workspace, printed = self._workspace, len(self._workspace.printed)
        substituted = interpreter.substituted(statement, lookup, workspace.nextinstr)
        try:
            value = interpreter.evaluate(statement, lookup, workspace)
        except RunError as error:
            [fault] = error.diagnostics
            failure = RunError(replace(fault, label=fault.label or f"in `{substituted}`"))
            failure.stdout = "".join(workspace.printed)
            raise failure from None
        added, patched = self._lines(workspace.added), self._lines(workspace.patched)
        output = "".join(workspace.printed[printed:])
        return Step(instance, value, substituted, output, added, patched)

    def _lines(self, numbers: Iterable[int]) -> tuple[CodeLine, ...]:
        code = self._workspace.code
        return tuple(CodeLine(number, code[number - FIRST_INSTRUCTION]) for number in numbers)

    def evaluation(self) -> Evaluation:
        """All that is known so far."""
        code = self._lines(range(FIRST_INSTRUCTION, self._workspace.nextinstr))
        printed = "".join(self._workspace.printed)
        return Evaluation(self.graph, tuple(self.steps), dict(self.values), code, printed)


def evaluate(
    graph: Graph, order: Iterable[Instance] | None = None, emit: Emit = ignore
) -> Evaluation:
    """`emit` hears each `Step`. An `order` must be topological, and must hold every node."""
    evaluator = Evaluator(graph)
    for instance in default_order(graph) if order is None else order:
        emit(evaluator.step(instance))
    if not evaluator.is_finished:
        missing = next(i for i in graph.instances if i not in evaluator.values)
        raise ValueError(f"this order leaves out {missing}")
    return evaluator.evaluation()
