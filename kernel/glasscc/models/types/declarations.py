"""The way in: declarations, and questions about the names in them."""

from dataclasses import dataclass, field

from glasscc.diagnostics import CompileError, Diagnostic, nearest
from glasscc.models.types.equivalence import (
    Difference,
    equal_by_declaration,
    equal_by_name,
    structural_difference,
)
from glasscc.models.types.graph import Declared
from glasscc.models.types.reader import read_types
from glasscc.models.types.scope import BASE_TYPES, SYNONYMS
from glasscc.source import Source, Span
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Comparison:
    left: Declared = field(repr=False)
    right: Declared = field(repr=False)
    name: bool
    declaration: bool
    structural: bool
    path: str | None  # to the first difference of structure; empty if that is at the top
    difference: Difference | None = field(repr=False)


class Types:
    """Pascal-style declarations of types and variables.

    >>> Types("t1 = array [10] of int; t2 = t1").compare("t1", "t2")
    Comparison(name=False, declaration=True, structural=True, path=None)
    """

    def __init__(self, text: str | Source) -> None:
        self.source = Source.read(text)
        self.graph = read_types(self.source)
        self._by_name = {declared.name.lower(): declared for declared in self.graph.declared}

    @property
    def names(self) -> list[str]:
        """Of the types and the variables, in written order."""
        return [declared.name for declared in self.graph.declared]

    def compare(self, left: str, right: str, emit: Emit = ignore) -> Comparison:
        """Each is a type name, a variable, or a base type that the declarations use."""
        a, b = self._find(left), self._find(right)
        difference = structural_difference(self.graph, a.type, b.type, emit)
        return Comparison(
            a,
            b,
            name=equal_by_name(a.type, b.type),
            declaration=equal_by_declaration(self.graph, a.type, b.type),
            structural=difference is None,
            path=difference.path if difference else None,
            difference=difference,
        )

    def _find(self, name: str) -> Declared:
        word = name.lower()
        if word in self._by_name:
            return self._by_name[word]
        for number, node in self.graph.nodes.items():
            if node.kind == "base" and node.values == SYNONYMS.get(word, word):
                return Declared(name, number, False, node.span)
        guess = nearest(name, self.names)
        known = ", ".join(f"`{known}`" for known in self.names[:8]) + ", …" * (len(self.names) > 8)
        fix = f"did you mean `{guess}`?" if guess else f"choose from {known}"
        if word in BASE_TYPES:
            fix = f"declare a variable of that type, as in `v: {name}`"
        asked = Span(Source(name, "asked for"), 0, len(name))
        message = f"these declarations have no type or variable `{name}`"
        raise CompileError(Diagnostic(message, asked, help=fix))
