"""What the checker knows at each point of a program, and the words it uses for mistakes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from glasscc.diagnostics import Note, Report
from glasscc.frontend import checked, scope_events, symbols, syntax, types
from glasscc.frontend.symbols import Scope
from glasscc.frontend.types import ILP32, UNKNOWN, Layout, Type
from glasscc.source import Span
from glasscc.tracing import Emit, ignore
from glasscc.wording import quotation


@dataclass
class OpenSwitch:
    type: Type
    newest_array: symbols.Variable | None  # of variable length, outside it
    labels: dict[int | None, Span] = field(default_factory=dict)


@dataclass
class Body:
    """The function that is being checked, and the statements that enclose this point of it."""

    function: symbols.Function
    locals: list[symbols.Variable] = field(default_factory=list)
    loops: int = 0
    switches: list[OpenSwitch] = field(default_factory=list)
    undeclared: set[str] = field(default_factory=set)  # reported already


@dataclass
class Context:
    report: Report
    top: Scope
    layout: Layout = ILP32
    defines: frozenset[str] = frozenset()  # the functions that have a body, here or further on
    label_prefix: str = ""
    body: Body | None = None
    in_cell: bool = False  # whether top-level initialisers run like statements
    emit: Emit = ignore  # hears the events of scope_events.py

    # Every declaration of a function or a global, in whatever block, means the same symbol.
    linked: dict[str, symbols.Variable | symbols.Function] = field(default_factory=dict)
    functions: list[checked.Function] = field(default_factory=list)
    statics: dict[str, checked.StaticVariable] = field(default_factory=dict)  # by label
    initialised: dict[symbols.Variable, Span] = field(default_factory=dict)
    # A notebook checks a remembered declaration once for each name in it, and needs one answer.
    untagged: dict[syntax.Node, Type] = field(default_factory=dict)
    blind_calls: list[checked.Call] = field(default_factory=list)  # made through `int f();`

    def __post_init__(self) -> None:
        self.scope = self.top

    @contextmanager
    def inner_scope(self, kind: scope_events.ScopeKind, node: syntax.Node) -> Iterator[None]:
        outer, self.scope = self.scope, Scope(self.scope)
        self.emit(scope_events.Opened(self.scope, kind, node))
        yield
        self.emit(scope_events.Closed(self.scope))
        self.scope = outer

    def declared(self, symbol: symbols.Symbol | symbols.Tag, span: Span) -> None:
        """Tell the listener that the declaration at `span` has put `symbol` in this scope."""
        if self.emit is not ignore:
            binding, *hides = scope_events.bindings(self.scope, symbol)
            self.emit(scope_events.Declared(span, binding, tuple(hides)))

    def used(self, symbol: symbols.Symbol | symbols.Tag | None, name: syntax.Node) -> None:
        """Tell the listener what a look-up of `name` has found."""
        if self.emit is not ignore and symbol:
            binding, *hides = scope_events.bindings(self.scope, symbol)
            self.emit(scope_events.Used(name.span, replace(binding, symbol=symbol), tuple(hides)))

    def fail(
        self, message: str, span: Span, label: str = "", *notes: Note, help: str = ""
    ) -> checked.Invalid:
        """Report a mistake, and give an expression that can stand in for it anywhere."""
        self.report.error(message, span, label, *notes, help=help)
        return invalid(span)


def invalid(span: Span) -> checked.Invalid:
    return checked.Invalid(type=UNKNOWN, span=span)


def any_invalid(*expressions: checked.Expr) -> bool:
    return any(isinstance(expression.type, types.Unknown) for expression in expressions)


def quoted(node: syntax.Node) -> str:
    return quotation(node.span)


def a(type_: Type) -> str:
    """A type with its article: "an `int`", "a `char *`"."""
    spelt = str(type_)
    if isinstance(type_, types.Void):
        return "`void`"
    return f"{'an' if spelt[0] in 'aeioAEIO' or spelt.startswith('un') else 'a'} `{spelt}`"


def it_is(expression: checked.Expr) -> str:
    """For example, "`marks[0]` is an `int`"."""
    if isinstance(expression, checked.Decay):
        return f"{quoted(expression)} is an array, `{expression.array.type}`"
    if isinstance(expression.type, types.Void):
        return f"{quoted(expression)} has no value"
    return f"{quoted(expression)} is {a(expression.type.qualified(False))}"


def declared_here(symbol: symbols.Symbol | symbols.Tag, label: str = "") -> tuple[Note, ...]:
    """The other end of a mistake, unless that is inside the library."""
    return () if symbol.span.source.is_library else (Note(symbol.span, label or "declared here"),)


def declaration_of(expression: checked.Expr) -> tuple[Note, ...]:
    if isinstance(expression, checked.Variable):
        return declared_here(expression.symbol)
    return ()


def count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
