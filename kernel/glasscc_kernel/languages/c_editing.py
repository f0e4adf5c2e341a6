"""Tab, Shift-Tab and Enter in a C cell. The real front end reads the cell, and may complain."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from glasscc import libc
from glasscc.diagnostics import CompileError, Report
from glasscc.frontend import declarations, expressions, parser, symbols, syntax, types
from glasscc.frontend.context import Body, Context
from glasscc.frontend.lexer import tokenize
from glasscc.frontend.preprocessor import preprocess
from glasscc.frontend.symbols import Scope
from glasscc.frontend.tokens import KEYWORDS, PUNCTUATORS
from glasscc.source import Source, Span
from glasscc_kernel.language import Completions, Cursor
from glasscc_kernel.languages.c_outline import (
    HERE,
    Entry,
    closed_off,
    declaration_around,
    entries_of,
    in_scope,
    open_brackets,
)
from glasscc_kernel.notebook import Notebook
from glasscc_kernel.notebook.recall import RecallingScope

DIRECTIVES = ("define", "elif", "else", "endif", "if", "ifdef", "ifndef", "include", "undef")
TAGS = ("struct", "enum")
# A comment or a literal; the group is set if the text ends before it does.
_PROSE = re.compile(
    r"""//[^\n]*(\Z)? | /\*.*?(?:\*/|(\Z)) | (["'])(?:\\.|(?!\3)[^\n])*+(?:\3|(\Z))?""", re.S | re.X
)


Library = Collection[Entry] | None  # None for C's


@dataclass(frozen=True)
class Vocabulary:
    """The words that a language has before a program declares any."""

    keywords: Collection[str] = frozenset(KEYWORDS.keys() - {"goto", "union"})
    library: Library = None
    directives: Collection[str] = DIRECTIVES


C_WORDS = Vocabulary()


class Outline:
    """A cell as far as `offset`, with the notebook and the library behind it."""

    def __init__(self, cursor: Cursor, offset: int) -> None:
        self.notebook = cursor.session.state(Notebook)
        self.known = self.notebook.known
        source, ignored = closed_off(cursor.text[:offset]), Report()
        self.macros, self.unit = {}, syntax.Unit((), span=Span(source, 0, 0))
        try:
            read = preprocess(source, ignored, self.known.macros)
            self.macros = {n: m for n, m in read.macros.items() if m.span.source is source}
            self.unit = parser.parse(source, read.tokens, ignored, self.known.is_type_name, True)
        except CompileError:
            pass  # past a limit; running the cell will say so
        self.declarations = list(in_scope(self.unit, offset + 1))

    def entries(self, tags: bool, library: Library) -> dict[str, Entry]:
        """The innermost meaning of each ordinary name, or of each tag."""
        everything = [
            *(_library_entries() if library is None else library),
            *(
                Entry(each.name, each.kind, each.declaration, comment=each.comment)
                for each in self.notebook.definitions()
            ),
            *(entry for node in self.declarations for entry in entries_of(node)),
            *(Entry(name, "macro", m.span.text, m.span) for name, m in self.macros.items()),
        ]
        return {e.name: e for e in everything if (e.kind in TAGS) == tags and e.name != HERE}

    def fields(self) -> dict[str, Entry]:
        """Those of the struct before the `.` or `->` that the text ends in."""
        for node in syntax.walk(self.unit):
            if isinstance(node, syntax.Member) and node.name.text == HERE:
                match self._type_of(node.record):
                    case (
                        types.Struct(record)
                        | types.Pointer(types.Struct(record))
                        | types.Array(types.Struct(record))
                    ):
                        return {
                            name: _field_entry(field)
                            for name, field in (record.fields or {}).items()
                        }
        return {}

    def _type_of(self, expression: syntax.Expr) -> types.Type:
        function = symbols.Function(HERE, types.Function(types.VOID, ()), expression.span, HERE)
        remembered = RecallingScope(self.known.memos, set(), self.known.gone)
        context = remembered.context = Context(Report(), remembered, body=Body(function))
        context.scope = Scope(remembered)
        for node in self.declarations:
            # A variable may hide an earlier one, but a struct must complete its forward mention.
            for declarator in node.declarators:
                context.scope.symbols.pop(declarator.name.text if declarator.name else "", None)
            declarations.declaration(context, node)
        return expressions.expression(context, expression).type


def _field_entry(field: types.Field) -> Entry:
    declaration = types.spell(field.type, field.name)
    return Entry(field.name, "field", declaration, declaration_around(field.span))


def _library_entries() -> Iterator[Entry]:
    for name, symbol in libc.scope().symbols.items():
        kind, declaration = "variable", types.spell(symbol.type, name)
        match symbol:
            case symbols.Function(type=types.Function(result, _, is_variadic)):
                parameters = [span.text for span in symbol.parameter_spans] + ["..."] * is_variadic
                kind = "function"
                declaration = types.spell(result, f"{name}({', '.join(parameters) or 'void'})")
            case symbols.Constant(value=value):
                kind, declaration = "constant", f"{declaration} = {value}"
            case symbols.Typedef():
                kind, declaration = "type", f"typedef {declaration}"
        yield Entry(name, kind, declaration, declaration_around(symbol.span))


def _names_at(cursor: Cursor, start: int, declared_by: int, library: Library) -> dict[str, Entry]:
    """What a word that starts at `start` can mean, given the text up to `declared_by`."""
    previous = _last_word(cursor.text[:start])
    if previous in (".", "->"):
        return Outline(cursor, start).fields()
    return Outline(cursor, declared_by).entries(previous in TAGS, library)


def _last_word(text: str) -> str:
    return next((token.text for token in reversed(tokenize(Source(text)))), "")


def _ends_in_prose(text: str) -> bool:
    return any("" in found.groups() for found in _PROSE.finditer(text))


def complete(cursor: Cursor, words: Vocabulary = C_WORDS) -> Completions:
    start, typed = cursor.word()
    before = cursor.text[:start]
    if _ends_in_prose(before) or typed[:1].isdigit():
        return Completions(start, {})
    if before.rpartition("\n")[2].strip() == "#":
        return Completions(start, dict.fromkeys(words.directives, "keyword"))
    names = _names_at(cursor, start, start, words.library)
    kinds = {name: entry.kind for name, entry in names.items()}
    if _last_word(before) not in (".", "->", *TAGS):
        kinds |= dict.fromkeys(words.keywords, "keyword")
    return Completions(start, kinds)


def describe(cursor: Cursor, library: Library = None) -> str | None:
    """The name under the cursor, or else the function whose arguments are being typed."""
    start, word = cursor.word()
    places = [] if _ends_in_prose(cursor.text[:start]) else [(start, word)]
    tokens = tokenize(Source(cursor.text[:start]))
    for position in reversed(open_brackets(tokens)):
        if position and tokens[position].text == "(":
            places.append((tokens[position - 1].span.start, tokens[position - 1].text))
    for start, name in [place for place in places if place[1].isidentifier()][:2]:
        # The name may be that of the declaration on this very line.
        line_end = cursor.text.find("\n", start) + 1 or len(cursor.text)
        for declared_by in (line_end, start):
            if entry := _names_at(cursor, start, declared_by, library).get(name):
                return str(entry)
    return None


def is_complete(text: str) -> bool:
    if text.rstrip().endswith("\\") or _ends_in_prose(text + "\n"):
        return False
    code = tokenize(Source(re.sub(r"(?m)^\s*#(.*\\\n)*.*", "", text)))
    if not code or open_brackets(code):
        return not code
    last = code[-1].text
    if last == ")":
        # `f(x)` is an expression, but `if (x)` and `int f(int x)` await their bodies.
        *_, opening = [0, *open_brackets(code[:-1])]
        before = [token.text for token in code[max(0, opening - 2) : opening]]
        return not (set(before) & (KEYWORDS.keys() - {"sizeof"}))
    return last in (";", "}", "]", "++", "--") or last not in {*PUNCTUATORS, *KEYWORDS}
