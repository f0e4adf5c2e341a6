"""A context-free grammar, and all that can be asked of it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, overload

from glasscc.diagnostics import Report
from glasscc.grammars import transformations
from glasscc.grammars.earley import Chart
from glasscc.grammars.ll import LLTable
from glasscc.grammars.lr import NAMES, LRTable
from glasscc.grammars.reader import read_rules
from glasscc.grammars.rules import Production, Rules
from glasscc.grammars.sentences import tokens_of
from glasscc.grammars.sets import Sets
from glasscc.grammars.trees import Tree
from glasscc.source import Source

METHODS = tuple(NAMES)


class Grammar:
    """`Grammar("E -> E + id | id")`. The first head is the start."""

    def __init__(self, text: str | Source | Rules, *, end: str = "$", ebnf: bool = False) -> None:
        report = Report()
        self.rules = (
            text if isinstance(text, Rules) else read_rules(Source.read(text), report, end, ebnf)
        )
        self.warnings = report.diagnostics
        self._tables: dict[str, LLTable | LRTable] = {}

    def __repr__(self) -> str:
        return f"<Grammar with {len(self.productions)} productions, starting at {self.start}>"

    @property
    def productions(self) -> tuple[Production, ...]:
        return self.rules.productions

    @property
    def start(self) -> str:
        return self.rules.start

    @property
    def terminals(self) -> tuple[str, ...]:
        return self.rules.terminals

    @property
    def nonterminals(self) -> tuple[str, ...]:
        return tuple(self.rules.by_head)

    @cached_property
    def sets(self) -> Sets:
        return Sets(self.rules)

    @property
    def nullable(self) -> set[str]:
        return self.sets.nullable

    @property
    def first(self) -> dict[str, set[str]]:
        return self.sets.first

    @property
    def follow(self) -> dict[str, set[str]]:
        return self.sets.follow

    def derives(self, sentence: str | Sequence[str]) -> bool:
        return Chart(self.rules, tokens_of(self.rules, sentence)).is_accepted

    def trees(self, sentence: str | Sequence[str]) -> list[Tree]:
        """No tree, the only one, or two of several."""
        return Chart(self.rules, tokens_of(self.rules, sentence)).trees()

    @overload
    def table(self, method: Literal["ll1"]) -> LLTable: ...
    @overload
    def table(self, method: Literal["lr0", "slr", "lalr", "lr1"]) -> LRTable: ...
    @overload
    def table(self, method: str) -> LLTable | LRTable: ...
    def table(self, method: str) -> LLTable | LRTable:
        if method not in METHODS:
            raise ValueError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
        if method not in self._tables:
            table = LLTable(self.rules) if method == "ll1" else LRTable(self.rules, method)
            self._tables[method] = table
        return self._tables[method]

    def without_left_recursion(self) -> Grammar:
        return Grammar(transformations.without_left_recursion(self.rules))

    def left_factored(self) -> Grammar:
        return Grammar(transformations.left_factored(self.rules))

    def without_useless_symbols(self) -> Grammar:
        return Grammar(transformations.without_useless_symbols(self.rules))

    def without_epsilon_rules(self) -> Grammar:
        """If ε is a sentence, one ε-rule stays, for a start that no rule uses."""
        return Grammar(transformations.without_epsilon_rules(self.rules))

    def without_unit_rules(self) -> Grammar:
        return Grammar(transformations.without_unit_rules(self.rules))
