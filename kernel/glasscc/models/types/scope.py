"""What the names in declarations mean. As in Pascal, the case of their letters does not count."""

from dataclasses import replace

from glasscc.diagnostics import Note, Report, nearest
from glasscc.models.types.graph import Constant, Declared, Node, Part, TypeGraph
from glasscc.models.types.tokens import Token, refuse
from glasscc.source import Span

SYNONYMS = {"int": "integer", "bool": "boolean"}
ORDINAL_TYPES = ("integer", "boolean", "char", "byte", "word", "shortint", "longint", "cardinal")
BASE_TYPES = (*SYNONYMS, *ORDINAL_TYPES, "real", "float", "double", "string", "text", "void")
PREDEFINED = {
    "false": Constant("boolean", 0),
    "true": Constant("boolean", 1),
    "maxint": Constant("integer", 2**31 - 1),
}
MOST_GUESSES = 20  # each one looks at every name


class Scope:
    """Collects nodes and names. A type name has a number from its first mention, defined or not."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.nodes: list[Node] = []
        self.declared: list[Declared] = []
        self._places: dict[str, Span] = {}
        self._numbers: dict[str, int] = {}
        self._constants: dict[str, Constant | None] = {}  # None for a real or a string
        self._members: dict[str, set[Constant]] = {}  # of enumerations, which may share them

    def add(self, node: Node) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1

    def mention(self, name: Token) -> int:
        """A name counts as a base type until a definition replaces its node."""
        if name.word not in self._numbers:
            values = SYNONYMS.get(name.word, name.word)
            self._numbers[name.word] = self.add(Node("base", name.span, name.word, values=values))
        return self._numbers[name.word]

    def define_type(self, name: Token, definition: int) -> None:
        if self.is_new(name, self._places):
            number, parts = self.mention(name), (Part("=", "", definition),)
            self.nodes[number] = Node("name", name.span, name.span.text, parts)
            self.declared.append(Declared(name.span.text, number, False, name.span))

    def define_variable(self, name: Token, its_type: int) -> None:
        if self.is_new(name, self._places):
            self.declared.append(Declared(name.span.text, its_type, True, name.span))

    def define_constant(self, name: Token, value: Constant | None) -> None:
        if self.is_new(name, self._places):
            self._constants[name.word] = value

    def define_member(self, name: Token, value: Constant) -> None:
        self._members.setdefault(name.word, set()).add(value)

    def is_new(self, name: Token, places: dict[str, Span]) -> bool:
        first = places.setdefault(name.word, name.span)
        if first != name.span:
            why = "as in Pascal, capitals do not make a name different"
            self.report.error(
                f"`{name.span.text}` is defined twice",
                name.span,
                "",
                Note(first, "first defined here"),
                help=why * (first.text != name.span.text),
            )
        return first == name.span

    def is_constant(self, name: Token) -> bool:
        is_predefined = name.word in PREDEFINED and name.word not in self._places
        return name.word in self._constants or is_predefined

    def constant(self, name: Token) -> Constant | None:
        text = name.span.text
        if name.word in self._constants:
            return self._constants[name.word]
        if members := self._members.get(name.word):
            if len(members) > 1:
                refuse(f"`{text}` is in two enumerations, so it could mean either", name.span)
            return min(members)
        if name.word not in PREDEFINED:
            known = [*self._constants, *self._members]
            guess = nearest(text, known) if self.report.count < MOST_GUESSES else None
            fix = f"did you mean `{guess}`?" if guess else f"put `const {text} = 10` above it"
            refuse(f"there is no constant `{text}`", name.span, help=fix)
        return PREDEFINED[name.word]

    def graph(self) -> TypeGraph:
        """Report the names that were never defined, and give each base type just one node."""
        bases: dict[object, int] = {}
        merged: dict[int, int] = {}
        for number, node in enumerate(self.nodes):
            if node.kind == "base":
                merged[number] = bases.setdefault(node.values, number)
                if node.text not in BASE_TYPES:
                    self._unknown(node)

        def moved(number: int) -> int:
            return merged.get(number, number)

        nodes = {
            number: replace(
                node,
                parts=tuple(part._replace(target=moved(part.target)) for part in node.parts),
                index=None if node.index is None else moved(node.index),
            )
            for number, node in enumerate(self.nodes)
            if moved(number) == number
        }
        return TypeGraph(nodes, tuple(replace(d, type=moved(d.type)) for d in self.declared))

    def _unknown(self, node: Node) -> None:
        name = node.span.text
        if place := self._places.get(node.text):
            what = "a constant" if node.text in self._constants else "a variable"
            fix = f"to name a type, write `{name} = …`" * (what == "a variable")
            note = Note(place, "declared here")
            self.report.error(f"`{name}` is {what}, not a type", node.span, "", note, help=fix)
            return
        guess = None
        if self.report.count < MOST_GUESSES:
            names = (d.name for d in self.declared if not d.is_variable)
            guess = nearest(name, [*names, *BASE_TYPES])
        fix = f"did you mean `{guess}`?" if guess else f"define it, as in `{name} = record … end`"
        self.report.error(f"there is no type `{name}`", node.span, help=fix)
