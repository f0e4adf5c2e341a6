"""Thompson's construction: each operator wraps its operands' NFAs in a few ε-edges.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithm 3.23. States are numbered from left to right.
"""

from dataclasses import dataclass
from typing import Literal, assert_never

from glasscc import limits
from glasscc.automata import patterns
from glasscc.automata.characters import Characters
from glasscc.automata.machines import NFA, Edge
from glasscc.automata.patterns import Pattern
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.source import Span
from glasscc.tracing import Emit, ignore

# Where two fragments are concatenated, the Dragon book merges two states, and Louden adds an edge.
Style = Literal["dragon", "louden"]
Rule = Literal["symbol", "ε", "∅", "union", "concatenation", "*", "+", "?", "copies", "name"]


@dataclass(frozen=True)
class Built:
    """The fragment for the text at `span`: the states from `start` to `end`, and these edges."""

    rule: Rule
    span: Span
    start: int
    end: int
    edges: range  # indices into the NFA's edges, including those of the fragments inside it


def thompson(pattern: Pattern, style: Style = "dragon", emit: Emit = ignore) -> NFA:
    builder = Builder(pattern.span, style, emit)
    return builder.finish({builder.fragment(pattern, builder.new_state()): ""})


class Builder:
    def __init__(self, span: Span, style: Style = "dragon", emit: Emit = ignore) -> None:
        self.span, self.style, self.emit = span, style, emit
        self.count = self.fragments = 0
        self.edges: list[Edge] = []
        limits.allow_nesting()

    def new_state(self) -> int:
        if self.count == limits.AUTOMATON_STATES:
            message = f"the NFA needs more than the limit of {limits.AUTOMATON_STATES:,} states"
            raise CompileError(Diagnostic(message, self.span))
        self.count += 1
        return self.count - 1

    def join(self, source: int, target: int, label: Characters | None = None) -> int:
        self.edges.append(Edge(source, label, target))
        return target

    def finish(self, accepting: dict[int, str]) -> NFA:
        names = tuple(map(str, range(self.count)))
        return NFA(names, 0, accepting, tuple(self.edges), has_made_up_names=True, span=self.span)

    def fragment(self, pattern: Pattern, start: int) -> int:
        """Build the NFA for `pattern` onwards from the state `start`, and return its last state."""
        span, first_edge = pattern.span, len(self.edges)
        match pattern:
            case patterns.Symbol(characters) if characters:
                end = self.join(start, self.new_state(), characters)
                return self.built("symbol", span, start, end, first_edge)
            case patterns.Symbol():
                return self.built("∅", span, start, self.new_state(), first_edge)
            case patterns.Epsilon():
                return self.built("ε", span, start, self.join(start, self.new_state()), first_edge)
            case patterns.Named(_, body):
                return self.built("name", span, start, self.fragment(body, start), first_edge)
            case patterns.Concatenation(parts):
                end = self.fragment(parts[0], start)
                for part in parts[1:]:
                    end = self.fragment(part, self.after(end))
                    so_far = span if part is parts[-1] else parts[0].span.to(part.span)
                    self.built("concatenation", so_far, start, end, first_edge)
                return end
            case patterns.Union():
                return self.union(pattern, start)
            case patterns.Repeat():
                return self.repeat(pattern, start)
            case _:
                assert_never(pattern)

    def built(self, rule: Rule, span: Span, start: int, end: int, first_edge: int) -> int:
        # A name or a `{1}` adds no state, so the limit on states does not bound these.
        self.fragments += 1
        if self.fragments > limits.FRAGMENTS:
            message = f"written out, this has more than the limit of {limits.FRAGMENTS:,} parts"
            raise CompileError(Diagnostic(message, self.span))
        self.emit(Built(rule, span, start, end, range(first_edge, len(self.edges))))
        return end

    def after(self, end: int) -> int:
        """Where a fragment starts if it follows the one that ends at `end`."""
        return end if self.style == "dragon" else self.join(end, self.new_state())

    def union(self, pattern: patterns.Union, start: int) -> int:
        """`r|s|t` is `(r|s)|t`, so the outermost fork gets its number first."""
        first, *others = pattern.options
        first_edge = len(self.edges)
        forks = [start, *(self.new_state() for _ in others)]
        left_start = forks.pop()
        left_end = self.fragment(first, left_start)
        for option in others:
            right_start = self.new_state()
            right_end = self.fragment(option, right_start)
            fork, end = forks.pop(), self.new_state()
            self.join(fork, left_start)
            self.join(fork, right_start)
            self.join(left_end, end)
            self.join(right_end, end)
            so_far = first.span.to(option.span) if forks else pattern.span
            left_start, left_end = fork, self.built("union", so_far, fork, end, first_edge)
        return left_end

    def repeat(self, pattern: patterns.Repeat, start: int) -> int:
        """`r{2,4}` is `r r r? r?`, and `r{2,}` is `r r+`."""
        least, most, first_edge = pattern.least, pattern.most, len(self.edges)
        copies = max(least, 1) if most is None else most
        end = start if copies else self.join(start, self.new_state())
        for copy in range(copies):
            here = self.after(end) if copy else start
            may_skip, may_loop = copy >= least, most is None and copy == copies - 1
            if may_skip or may_loop:
                end = self.wrapped(pattern, here, may_skip, may_loop)
            else:
                end = self.fragment(pattern.inner, here)
        if (least, most) not in ((0, None), (1, None), (0, 1)):
            self.built("copies", pattern.span, start, end, first_edge)
        return end

    def wrapped(self, pattern: patterns.Repeat, start: int, may_skip: bool, may_loop: bool) -> int:
        first_edge, inner_start = len(self.edges), self.new_state()
        inner_end = self.fragment(pattern.inner, inner_start)
        self.join(start, inner_start)
        end = self.join(inner_end, self.new_state())
        if may_loop:
            self.join(inner_end, inner_start)
        if may_skip:
            self.join(start, end)
        rule: Rule = "?" if not may_loop else "*" if may_skip else "+"
        return self.built(rule, pattern.span, start, end, first_edge)
