"""The kinds whose answer is worked out from a given grammar, and marked entry by entry."""

from functools import lru_cache

from glasscc.grammars.grammar import METHODS, Grammar
from glasscc.grammars.lr import NAMES
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.homework.kinds.grids import Question, question
from glasscc.homework.tables.layout import Entry, as_text
from glasscc.homework.tables.lr import LRQuestion
from glasscc.source import Source


@lru_cache(maxsize=64)
def _asked(exercise: Exercise) -> Question:
    if exercise.given is None:
        refuse(f"`{exercise.name}` needs a `--- given` with a grammar", exercise.span)
    if exercise.tests:
        refuse(
            f"a `{exercise.kind}` exercise is marked by its entries, not by tests", exercise.span
        )
    if exercise.kind == "parse" and not {"--method", "--input"} <= exercise.options.keys():
        advice = "for example, `--method slr --input id + id`"
        refuse("a `parse` exercise needs a method and an input", exercise.span, advice)
    typed = exercise.options.get("--method", "lalr")
    methods = {m: m for m in METHODS} | {name.lower(): m for m, name in NAMES.items()}
    if typed.lower() not in methods:
        refuse(f"there is no method `{typed}`", exercise.span, f"choose from {', '.join(METHODS)}")
    sentence = exercise.options.get("--input", "")
    return question(exercise.kind, Grammar(exercise.given), methods[typed.lower()], sentence)


def check(exercise: Exercise, answer: Source) -> list[Check]:
    return checks_of(exercise, _asked(exercise).mark(answer))


def checks_of(exercise: Exercise, entries: list[Entry]) -> list[Check]:
    """A sealed copy says only whether the entries can be read."""
    if exercise.is_sealed:
        for entry in entries:
            if entry.unreadable:
                refuse(entry.check.detail.removesuffix("."), entry.unreadable)
        return []
    return [entry.check for entry in entries]


def blank_table(exercise: Exercise) -> str:
    asked = _asked(exercise)
    table = as_text(asked.grid, {})
    if not isinstance(asked, LRQuestion):
        return table
    return "".join(f"// r{p.number}: {p}\n" for p in asked.rules.productions if p.number) + table


def _kind(name: str, summary: str, syntax: str, *options: str) -> Kind:
    return Kind(name, summary, syntax, check, options, blank_table, needs_solution=False)


_LR_SYNTAX = "a row for each state, numbered any way, with entries like `s5`, `r2`, `acc` and `3`"
KINDS = (
    _kind("sets", "FIRST and FOLLOW", "a row for each nonterminal, with sets like `{ a, b, ε }`"),
    _kind("ll1", "the LL(1) table", "a row for each nonterminal, with entries like `A -> a B`"),
    *(_kind(m, f"the {NAMES[m]} table", _LR_SYNTAX) for m in ("lr0", "slr", "lalr", "lr1")),
    _kind(
        "parse",
        "a parser's moves",
        "a move a row: `shift`, `match`, a production, `accept` or `error`",
        "--method",
        "--input",
    ),
)
