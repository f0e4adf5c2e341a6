"""Which names are types. C cannot be parsed without knowing: is `a * b;` a product or a pointer?

The parser tells us of each declaration as it is reduced, and asks about each name as it is read.
A scope is a set of names, kept as the bits of an integer: those that mean the opposite of what
they mean outside the unit. Every entry of the parser's stack has one, so leaving a block is just
taking the scope from below its `{`.
"""

from collections.abc import Callable, Iterator

from glasscc.frontend.lr import Derivation, Stack, Tables
from glasscc.frontend.tokens import TYPE_WORDS, Token

Tree = Derivation | Token

_TAGGED = ("struct_specifier", "enum_specifier")
_STARTS_A_TYPE = TYPE_WORDS | {"STRUCT", "UNION", "ENUM"}
_MISPLACED = "MISPLACED"  # a terminal that no rule has, so the parser stops at it


class TypeNames:
    ambiguous_kinds = frozenset({"ID", "LBRACE", *_STARTS_A_TYPE})
    scoping_symbols = frozenset({
        "ASSIGN", "init_declarator", "parameter", "enumerator", "function_head",
        "block", "for_statement", "suffix", "function_definition",
    })  # fmt: skip

    def __init__(
        self, tables: Tables, is_outer_type: Callable[[str], bool], suspects: set[Token]
    ) -> None:
        self._tables = tables
        self._is_outer_type = is_outer_type
        self._suspects = suspects  # names that are used like types, whether they are or not
        self._bits: dict[str, int] = {}
        self.declared: set[str] = set()  # as anything, anywhere so far
        self.typedefs: set[str] = set()

    def is_type(self, name: str, scope: int) -> bool:
        is_reversed = name in self._bits and bool(scope >> self._bits[name] & 1)
        return self._is_outer_type(name) != is_reversed

    def kind_of(self, token: Token, stack: Stack) -> str:
        top = stack.top
        if token.kind == "ID":
            expected = self._tables.action[stack.state]
            # After a type, a name is being declared, even a typedef's: `int size_t;`.
            if "TYPE_NAME" not in expected or (top.kind == "specifiers" and _has_type(top)):
                return "ID"
            if self.is_type(token.text, stack.scope):
                return "TYPE_NAME"
            is_shifted = (expected.get("ID") or 0) > 0
            if is_shifted and token in self._suspects and token.text not in self.declared:
                return _MISPLACED
        # The grammar would let these two pass, and find the mistake too late to explain it.
        elif token.kind == "LBRACE":
            if top.kind == "declarator" and _parameter_list(top) is None:
                return _MISPLACED
        elif top.kind == "specifiers" and _ends_in_braces(top):
            return _MISPLACED
        return token.kind

    def scope_after(self, stack: Stack) -> int:
        top, below = stack.top, stack.below
        match top.kind:
            case "ASSIGN" if below.top.kind == "declarator":  # the initialiser sees the name
                return self._declare(below.top, stack.scope, _is_in_typedef(below.below))
            case "init_declarator":
                return self._declare(_parts(top)[0], stack.scope, _is_in_typedef(below))
            case "parameter":
                return self._declare(_parts(top)[-1], stack.scope)
            case "enumerator":
                return self._declare(_parts(top)[0], stack.scope)
            case "function_head":  # its parameters come back into scope, for the body
                scope = self._declare(_parts(top)[1], stack.scope)
                for parameter in _items(_parameter_list(_parts(top)[1])):
                    scope = self._declare(_parts(parameter)[-1], scope)
                return scope
            case "function_definition":
                return self._declare(_parts(_parts(top)[0])[1], below.scope)
            case "block" | "for_statement" | "suffix":
                return below.scope
        return stack.scope

    def _declare(self, declarator: Tree, scope: int, as_type: bool = False) -> int:
        name = _spine(declarator)[-1]
        if not isinstance(name, Token) or name.kind != "ID":
            return scope
        (self.typedefs if as_type else self.declared).add(name.text)
        if self.is_type(name.text, scope) == as_type:
            return scope
        return scope ^ (1 << self._bits.setdefault(name.text, len(self._bits)))


def _parts(tree: Tree) -> list[Tree]:
    return tree.children if isinstance(tree, Derivation) else []


def _items(items: Tree | None) -> Iterator[Tree]:
    """The items of a left-recursive list, last first."""
    while isinstance(items, Derivation) and items.kind in ("specifiers", "parameters"):
        yield items.children[-1]
        items = items.children[0]


def _spine(declarator: Tree) -> list[Tree]:
    """The declarators within a declarator, down to its name."""
    spine = [declarator]
    while spine[-1].kind in ("declarator", "direct_declarator"):
        parts = _parts(spine[-1])
        spine.append(parts[1] if parts[0].kind in ("pointer", "LPAREN") else parts[0])
    return spine


def _parameter_list(declarator: Tree) -> Tree | None:
    """What follows the `(` of the function that is declared. None if it is no function."""
    for inner in reversed(_spine(declarator)[:-1]):
        parts = _parts(inner)
        if parts[0].kind == "pointer":
            return None
        if parts[-1].kind == "suffix":
            bracket, contents, *_ = _parts(parts[-1])
            return contents if bracket.kind == "LPAREN" else None
    return None


def _has_type(specifiers: Tree) -> bool:
    kinds = (_parts(specifier)[0].kind for specifier in _items(specifiers))
    return any(kind in TYPE_WORDS or kind in ("TYPE_NAME", *_TAGGED) for kind in kinds)


def _ends_in_braces(specifiers: Tree) -> bool:
    last = _parts(_parts(specifiers)[-1])[0]
    return last.kind in _TAGGED and _parts(last)[-1].kind != "tag"


def _is_in_typedef(stack: Stack) -> bool:
    """`stack` ends in the specifiers of a declaration, or in those, declarators and a comma."""
    specifiers = stack.below.below.top if stack.top.kind == "COMMA" else stack.top
    return any(_parts(specifier)[0].kind == "TYPEDEF" for specifier in _items(specifiers))
