"""The questions that are answered in a table, cell by cell, as a grid to fill in needs them.

`method` and `sentence` are for the kind `parse` alone.
"""

from collections.abc import Mapping

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.grammar import Grammar
from glasscc.homework.optimiser.flow_table import FlowQuestion
from glasscc.homework.tables.layout import Entry, Grid, Place, as_text
from glasscc.homework.tables.ll import LLQuestion
from glasscc.homework.tables.lr import LRQuestion
from glasscc.homework.tables.moves import MovesQuestion
from glasscc.homework.tables.sets import SetsQuestion
from glasscc.source import Source

Question = SetsQuestion | LLQuestion | LRQuestion | MovesQuestion | FlowQuestion


def question(kind: str, grammar: Grammar, method: str = "lalr", sentence: str = "") -> Question:
    rules = grammar.rules
    # Books disagree on what a useless rule adds to a set or a table, so no mark would be fair.
    if useless := [p for p in rules.productions if p not in rules.useful.productions]:
        message = f"`{useless[0]}` helps to derive no sentence, so an exercise cannot use it"
        raise CompileError(Diagnostic(message, useless[0].span))
    match kind:
        case "sets":
            return SetsQuestion(grammar)
        case "ll1":
            return LLQuestion(grammar)
        case "parse":
            return MovesQuestion(grammar, method, sentence)
    return LRQuestion(grammar, kind)


def grid(kind: str, grammar: Grammar, method: str = "lalr", sentence: str = "") -> Grid:
    return question(kind, grammar, method, sentence).grid


def solved(kind: str, grammar: Grammar, method: str = "lalr", sentence: str = "") -> str:
    asked = question(kind, grammar, method, sentence)
    return as_text(asked.grid, asked.solution())


def marked_cells(asked: Question, cells: Mapping[Place, str]) -> list[Entry]:
    """A verdict for each cell that is filled in, or should be. Its `place` is a key of `cells`."""
    return asked.mark(Source(as_text(asked.grid, cells)))
