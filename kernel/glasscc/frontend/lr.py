"""The LR driver, for any grammar written for PLY.

PLY builds the LALR tables, and we run them ourselves, on a stack that is never changed, only
extended. So recovery can go back to any earlier token, try a repair, and throw the trial away.
The driver builds only a derivation; a grammar's actions run afterwards, once, in `evaluate`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple, Protocol

from ply import yacc

from glasscc.diagnostics import Report
from glasscc.frontend.tokens import Token
from glasscc.source import Span


class Production(list[Any]):
    """What an action is given: as in PLY, `p[1]` onwards is the body, and it sets `p[0]`."""

    __slots__ = ("report", "span")
    span: Span
    report: Report

    def refuse(self, message: str, span: Span | None = None, help: str = "") -> None:
        self.report.error(message, span or self.span, help=help)


class Derivation(NamedTuple):
    """One use of a rule. Like a token, it starts with its grammar symbol."""

    kind: str
    children: "list[Derivation | Token]"
    action: Callable[[Production], None]


class Stack(NamedTuple):
    state: int
    top: Derivation | Token
    below: "Stack"  # the bottom of the stack, which has state 0, has nothing here or in `top`
    scope: int  # what the context knows, having read this far
    length: int  # how many tokens have been read


EMPTY = Stack(0, Derivation("", [], lambda p: None), None, 0, 0)  # type: ignore[arg-type]


class Context(Protocol):
    """The part of a language's syntax that a context-free grammar cannot express."""

    ambiguous_kinds: frozenset[str]
    scoping_symbols: frozenset[str]

    def kind_of(self, token: Token, stack: Stack) -> str:
        """The terminal that a token of an ambiguous kind is here."""

    def scope_after(self, stack: Stack) -> int:
        """The scope, now that a scoping symbol is on top of `stack`."""


@dataclass
class _Log:
    """Takes the place of PLY's logger, which would print."""

    lines: list[str] = field(default_factory=list)

    def warning(self, message: str, *arguments: object) -> None:
        self.lines.append(message % arguments)

    error = warning

    def debug(self, message: str, *arguments: object) -> None:
        """Only says that tables are being built."""


@dataclass(frozen=True)
class Tables:
    action: Mapping[int, Mapping[str, int | None]]  # above 0 shifts, below reduces, 0 accepts
    goto: Mapping[int, Mapping[str, int]]
    rules: list[tuple[str, int, Callable[[Production], None]]]  # head, length of body, action
    warnings: list[str]  # PLY's, such as conflicts that precedence does not settle

    @classmethod
    def of(cls, *modules: ModuleType) -> "Tables":
        grammar = SimpleNamespace(**{k: v for module in modules for k, v in vars(module).items()})
        # PLY counts conflicts only when debugging; given a log for that, it writes no file.
        log = _Log()
        parser = yacc.yacc(
            module=grammar, write_tables=False, debug=True, debuglog=yacc.NullLogger(), errorlog=log
        )
        rules = [(rule.name, rule.len, rule.callable) for rule in parser.productions]
        return cls(parser.action, parser.goto, rules, log.lines)


@dataclass(frozen=True)
class Driver:
    tables: Tables
    context: Context

    def read(self, stack: Stack, token: Token) -> Stack | None:
        """Reduce until `token` can be shifted, and shift it. None if it cannot come next."""
        actions, goto, rules = self.tables.action, self.tables.goto, self.tables.rules
        context, kind = self.context, token.kind
        is_ambiguous = kind in context.ambiguous_kinds
        while True:
            if is_ambiguous:
                kind = context.kind_of(token, stack)  # afresh, as a reduction may end a scope
            action = actions[stack.state].get(kind)
            if action is None:
                return None
            if action == 0:
                return stack
            if action > 0:
                top: Derivation | Token = token if kind == token.kind else token._replace(kind=kind)
                stack = Stack(action, top, stack, stack.scope, stack.length + 1)
            else:
                head, size, build = rules[-action]
                children, below = [], stack
                for _ in range(size):
                    children.append(below.top)
                    below = below.below
                top = Derivation(head, children[::-1], build)
                stack = Stack(goto[below.state][head], top, below, stack.scope, stack.length)
            if top.kind in context.scoping_symbols:
                stack = Stack(
                    stack.state, top, stack.below, context.scope_after(stack), stack.length
                )
            if action > 0:
                return stack


def entries(stack: Stack) -> Iterator[Stack]:
    """The stack, then the stack without its top, and so on down to the empty one."""
    while stack is not EMPTY:
        yield stack
        stack = stack.below
    yield EMPTY


def bottom_up(root: Derivation | Token) -> list[Derivation | Token]:
    """Every node after its children: the order of the shifts and reductions."""
    order, waiting = [], [root]
    while waiting:
        node = waiting.pop()
        order.append(node)
        if isinstance(node, Derivation):
            waiting += node.children
    return order[::-1]


def evaluate(root: Derivation | Token, nowhere: Span, report: Report) -> Any:
    """Run the grammar's actions. The value of a terminal is its token."""
    values: list[Any] = []
    spans: list[Span] = []
    p = Production()
    p.report = report
    for node in bottom_up(root):
        if isinstance(node, Token):
            values.append(node)
            spans.append(node.span)
            continue
        first = len(values) - len(node.children)
        if len(node.children) != 1:
            spans[first:] = [spans[first].to(spans[-1]) if node.children else nowhere]
        p[:], p.span = [None, *values[first:]], spans[-1]
        node.action(p)
        values[first:] = [p[0]]
    return values[0]
