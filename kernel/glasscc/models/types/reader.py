"""Recursive descent over declarations. Each function that reads a type gives its node's number."""

from glasscc import limits
from glasscc.diagnostics import CompileError, Note, Report, nearest
from glasscc.models.types.checks import check_cycles, check_indices
from glasscc.models.types.constants import bound, constant, ordinal
from glasscc.models.types.graph import Constant, Kind, Node, Part, TypeGraph
from glasscc.models.types.scope import Scope
from glasscc.models.types.tokens import Cursor, Token, refuse
from glasscc.source import Source, Span

SECTIONS = ("const", "type", "var")
ROUTINES = ("procedure", "function")
CONSTRUCTORS = ("array", "record", "union", "pointer", "proc", "set", "file", "packed", *ROUTINES)


def read_types(source: Source) -> TypeGraph:
    if len(source.text) > limits.SOURCE_SIZE:
        limit = f"{limits.SOURCE_SIZE // limits.MEGABYTE} MB"
        refuse(f"source text is limited to {limit}", Span(source, 0, 1))
    limits.allow_nesting()
    report = Report()
    scope = Scope(report)
    if Reader(Cursor(source), scope).declarations():
        graph = scope.graph()
        check_cycles(graph, report)
    report.raise_if_failed()
    if not graph.declared:
        example = "write some, such as `t = array [10] of int` and `x, y: t`"
        refuse("there are no types or variables here", Span(source, 0, 0), help=example)
    check_indices(graph, report)
    report.raise_if_failed()
    return graph


class Reader:
    def __init__(self, text: Cursor, scope: Scope) -> None:
        self.text, self.scope = text, scope
        self.section = ""
        self.depth = 0
        self.unnamed_until = 0  # how far a search for the `:` after parameters has failed

    def declarations(self) -> bool:
        """Read them all, and say whether all could be read."""
        text, is_whole = self.text, True
        while text.peek().kind != "nothing":
            start, self.depth = text.position, 0
            try:
                self.declaration()
            except CompileError as error:
                is_whole = False
                self.scope.report.add(error.diagnostics[0])
                text.position = max(text.position, start + 1)
                while not self.is_at_fresh_start():
                    text.take()
        return is_whole

    def is_at_fresh_start(self) -> bool:
        """`x:` may be a field, but `t =` can only begin a declaration."""
        token = self.text.peek()
        is_section = token.word in SECTIONS and token.starts_line
        is_definition = token.is_name and self.text.peek(1).word == "="
        return token.kind == "nothing" or is_section or is_definition

    def declaration(self) -> None:
        text, first = self.text, self.text.peek()
        if text.skip(";"):
            return
        if first.word in SECTIONS and text.peek(1).word not in ("=", ":", ","):
            self.section = text.take().word
            return
        if text.skip("begin", "end"):
            text.skip(".")
        elif first.word == "begin":
            refuse("only declarations are read", first.span, help="leave out `begin … end`")
        elif first.word == "end":
            fix = "is the word `record` or `union` missing or misspelt above it?"
            refuse("this `end` has nothing to end", first.span, help=fix)
        elif first.word == "program" and text.peek(1).is_name:
            text.position += 2
            if text.skip("("):
                self.names()
                text.expect(")", "after the program's files")
        elif first.word in ROUTINES and text.peek(1).is_name:
            text.take()
            self.scope.define_variable(text.take(), self.signature(first))
        else:
            self.definition()
        self.separator()

    def definition(self) -> None:
        text, names = self.text, self.names()
        if text.skip(":"):
            shared = self.type()
            for name in names:
                self.scope.define_variable(name, shared)
        elif len(names) > 1 or not text.skip("="):
            fix = "a type is written `t = array [10] of int`, and variables `x, y: t`"
            wanted = "`:`" if len(names) > 1 else "`=` or `:`"
            text.expected(f"{wanted} after `{names[-1].span.text}`", help=fix)
        elif self.section == "const" and self.is_at_constant():
            self.scope.define_constant(names[0], constant(self.text, self.scope))
        else:
            self.scope.define_type(names[0], self.type())

    def is_at_constant(self) -> bool:
        """In a `const` section, since a `type` to end it may be left out."""
        token = self.text.peek()
        is_literal = token.kind in ("number", "real", "quoted")
        is_signed = token.word in ("+", "-")
        is_value = is_literal or is_signed or self.scope.is_constant(token)
        return is_value and self.text.peek(1 + is_signed).word != ".."

    def separator(self, *closers: str) -> None:
        token = self.text.peek()
        if not (self.text.skip(";") or token.starts_line or token.word in closers):
            self.text.expected("`;` or a new line")

    def names(self) -> list[Token]:
        names = [self.text.name("a name")]
        while self.text.skip(","):
            names.append(self.text.name("a name after `,`"))
        return names

    def type(self) -> int:
        self.descend()
        first = self.text.peek()
        is_packed = self.text.skip("packed")
        if is_packed and self.text.peek().word not in ("array", "record", "set", "file"):
            self.text.expected("`array`, `record`, `set` or `file` after `packed`")
        number = self.constructed(first, is_packed)
        self.depth -= 1
        return self.simple() if number is None else number

    def descend(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            message = f"types are limited to {limits.NESTING:,} levels of nesting"
            refuse(message, self.text.peek().span, help="give an inner type a name")

    def constructed(self, first: Token, is_packed: bool) -> int | None:
        text, word = self.text, self.text.peek().word
        kind: Kind
        if text.skip("array"):
            return self.array(first, is_packed)
        if text.sees("proc", "(") or word in ROUTINES:
            return self.signature(text.take())
        if text.skip("record") or text.skip("union"):
            kind, parts = "record" if word == "record" else "union", self.fields("end", {})
            if not text.skip("end"):
                text.expected("a field or `end`", Note(first.span, f"this {word} is still open"))
        elif text.skip("^") or text.skip("pointer", "to"):
            kind, parts = "pointer", [Part("", "^", self.type())]
        elif text.skip("set", "of"):
            kind, parts = "set", [Part("of", "{}", self.type())]
        elif text.skip("file", "of"):
            kind, parts = "file", [Part("of", "^", self.type())]
        else:
            return None
        return self.scope.add(Node(kind, text.since(first), "", tuple(parts), is_packed=is_packed))

    def array(self, first: Token, is_packed: bool) -> int:
        """`array [a, b] of t` is short for `array [a] of array [b] of t`."""
        self.text.expect("[", "after `array`")
        indices = [self.index()]
        while self.text.skip(","):
            indices.append(self.index())
        self.text.expect("]", "after the array's bounds")
        self.text.expect("of", "before the type of the elements")
        number = self.type()
        for index in reversed(indices):
            parts, span = (Part("of", "[]", number),), self.text.since(first)
            number = self.scope.add(Node("array", span, "", parts, index, is_packed=is_packed))
        return number

    def index(self) -> int:
        text, first = self.text, self.text.peek()
        if first.word in ("]", ","):
            text.expected("a size such as `10`, or bounds such as `1..10`")
        if first.kind != "number" and not self.scope.is_constant(first):
            return self.simple()
        start, size = text.position, ordinal(self.text, self.scope)
        if text.sees(".."):
            text.position = start
            return self.subrange(first)
        if size.host != "integer" or size.ordinal < 1:
            refuse("the size of an array must be a whole number above 0", first.span)
        bounds = Constant("integer", 0), Constant("integer", size.ordinal - 1)
        return self.scope.add(Node("subrange", first.span, str(size.ordinal), values=bounds))

    def fields(self, closer: str, places: dict[str, Span]) -> list[Part]:
        text, parts = self.text, list[Part]()
        while True:
            if text.sees("case"):
                return [*parts, *self.variants(closer, places)]
            if text.skip(";"):
                continue
            is_keyword_as_field = text.peek(1).word == ":" and not text.sees(closer)
            if not (text.peek().is_name or is_keyword_as_field) or text.peek(1).word == "=":
                return parts
            names = self.names()
            text.expect(":", f"after the field `{names[-1].span.text}`")
            shared = self.type()
            parts += [self.field(name, shared, places) for name in names]
            self.separator(closer)

    def field(self, name: Token, its_type: int, places: dict[str, Span]) -> Part:
        self.scope.is_new(name, places)
        return Part(name.span.text, f".{name.span.text}", its_type)

    def variants(self, closer: str, places: dict[str, Span]) -> list[Part]:
        """`case tag: t of 1: (…); 2: (…)` is the tag, and then a choice among records."""
        self.descend()
        text, first = self.text, self.text.take()
        if text.peek(1).word == ":":
            name = text.name("the name of the tag")
            text.take()
            tag = self.field(name, self.simple(), places)
        else:
            tag = Part("(tag)", ".(tag)", self.simple())
        text.expect("of", "before the variants")
        cases = []
        while text.peek().word not in (closer, "") and text.peek(1).word != "=":
            start, labels = text.peek(), [bound(self.text, self.scope)[1]]
            while text.skip(","):
                labels.append(bound(self.text, self.scope)[1])
            text.expect(":", "after a variant's label")
            text.expect("(", "before a variant's fields")
            parts = tuple(self.fields(")", places))
            text.expect(")", "after a variant's fields")
            record = self.scope.add(Node("record", text.since(start), parts=parts))
            cases.append(Part(", ".join(labels), "", record))
            self.separator(closer)
        self.depth -= 1
        choice = Node("variants", text.since(first), parts=tuple(cases))
        return [tag, Part("case", "", self.scope.add(choice))]

    def signature(self, first: Token) -> int:
        """Parameters, named or not, and a result. With no result, it is `void`."""
        text, parts = self.text, list[Part]()
        if text.skip("("):
            while not text.skip(")"):
                is_var = text.skip("var")
                count = self.parameter_names()
                shared = self.type()
                for place in range(len(parts) + 1, len(parts) + count + 1):
                    parts.append(Part("var " * is_var + f"#{place}", f"(#{place})", shared))
                if not (text.skip(",") or text.skip(";") or text.sees(")")):
                    text.expected("`,`, `;` or `)` after a parameter")
        # Louden's grammar puts nothing between the `)` and the result.
        after = text.peek()
        is_bare = after.word in ("^", *CONSTRUCTORS) or after.is_name
        if text.skip(":") or (is_bare and not after.starts_line):
            result = self.type()
        elif first.word == "function":
            text.expected("`:` and the type of the function's result")
        else:
            result = self.scope.add(Node("base", first.span, "void", values="void"))
        parts.append(Part("result", "()", result))
        return self.scope.add(Node("proc", text.since(first), parts=tuple(parts)))

    def parameter_names(self) -> int:
        """Pass over `a, b:` if that comes next, and say how many parameters have the next type."""
        text, ahead = self.text, 0
        if text.position < self.unnamed_until:
            return 1
        while text.peek(ahead).is_name and text.peek(ahead + 1).word == ",":
            ahead += 2
        if text.peek(ahead).is_name and text.peek(ahead + 1).word == ":":
            text.position += ahead + 2
            return ahead // 2 + 1
        self.unnamed_until = text.position + ahead
        return 1

    def simple(self) -> int:
        """A name, an enumeration or a subrange."""
        text, first, second = self.text, self.text.peek(), self.text.peek(1)
        if text.skip("("):
            return self.enumeration(first)
        is_literal = first.kind in ("number", "real", "quoted") or first.word in ("+", "-")
        if is_literal or second.word in ("..", "+", "-"):
            return self.subrange(first)
        if not first.is_name or (first.starts_line and second.word in ("=", ":")):
            text.expected("a type")
        if not second.starts_line and (second.kind == "name" or second.word in ("[", "(")):
            self.refuse_unknown_constructor(first, second)
        return self.scope.mention(text.take())

    def refuse_unknown_constructor(self, first: Token, second: Token) -> None:
        forms = {"pointer": "pointer to t", "set": "set of t", "file": "file of t"}
        if first.word in forms and second.word != "end":
            refuse(f"`{first.span.text}` is written `{forms[first.word]}`", first.span)
        guess = "record" if first.word == "struct" else nearest(first.word, CONSTRUCTORS)
        if guess and second.word not in ("end", "of"):
            message = f"`{first.span.text}` does not make a type"
            refuse(message, first.span, help=f"did you mean `{guess}`?")
        if second.word == "[":
            self.text.take()
            self.text.expected("`;` or a new line", help="an array is written `array [10] of t`")

    def enumeration(self, first: Token) -> int:
        names, places = self.names(), dict[str, Span]()
        self.text.expect(")", "after the constants of an enumeration")
        host = f"({', '.join(name.word for name in names)})"
        for place, name in enumerate(names):
            if self.scope.is_new(name, places):
                self.scope.define_member(name, Constant(host, place))
        shown = f"({', '.join(name.span.text for name in names)})"
        return self.scope.add(Node("enumeration", self.text.since(first), shown, values=host))

    def subrange(self, first: Token) -> int:
        low, low_text = bound(self.text, self.scope)
        if not self.text.skip(".."):
            fix = "a subrange is written `1..10`, and a constant `const n = 10`"
            self.text.expected(f"`..` after `{low_text}`", help=fix)
        high, high_text = bound(self.text, self.scope)
        span, shown = self.text.since(first), f"{low_text}..{high_text}"
        if low.host != high.host:
            self.scope.report.error(f"the bounds of `{shown}` are of different types", span)
        elif low.ordinal > high.ordinal:
            self.scope.report.error(f"`{shown}` is empty: the lower bound comes first", span)
        return self.scope.add(Node("subrange", span, shown, values=(low, high)))
