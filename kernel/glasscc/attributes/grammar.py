"""An attribute grammar, and all that can be asked of it."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from glasscc.attributes.classes import classify
from glasscc.attributes.dependencies import graph_of
from glasscc.attributes.evaluation import evaluate
from glasscc.attributes.model import Classification, Evaluation, Graph, Instance
from glasscc.attributes.parsing import InputParser
from glasscc.attributes.reader import read_definition
from glasscc.diagnostics import Report
from glasscc.grammars.grammar import Grammar
from glasscc.source import Source
from glasscc.tracing import Emit, ignore


class AttributeGrammar:
    """
    >>> AttributeGrammar("S -> num { S.val = 2 * num.val }").evaluate("21").root
    {'val': 42}
    """

    def __init__(self, text: str | Source) -> None:
        report = Report()
        self.definition = read_definition(Source.read(text), report)
        self.warnings = report.diagnostics
        self._parser = InputParser(self.definition)

    def __repr__(self) -> str:
        count = len(self.definition.semantics)
        return f"<AttributeGrammar with {count} productions: {self.classification.name}>"

    @cached_property
    def grammar(self) -> Grammar:
        """The context-free grammar, without its actions."""
        return Grammar(self.definition.rules)

    @property
    def synthesised(self) -> Mapping[str, tuple[str, ...]]:
        return self.definition.synthesised

    @property
    def inherited(self) -> Mapping[str, tuple[str, ...]]:
        return self.definition.inherited

    @cached_property
    def classification(self) -> Classification:
        return classify(self.definition)

    def graph(self, text: str | Source) -> Graph:
        """The dependency graph of an input. It may have a cycle, which `evaluate` would report."""
        return graph_of(self.definition, self._parser.parse(text))

    def evaluate(
        self,
        subject: str | Source | Graph,
        order: Iterable[Instance] | None = None,
        emit: Emit = ignore,
    ) -> Evaluation:
        """Evaluate an input; or its graph, whose nodes may be given in another `order`."""
        return evaluate(subject if isinstance(subject, Graph) else self.graph(subject), order, emit)
