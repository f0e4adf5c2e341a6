"""The five parsing methods behind one door: which suits a grammar, and each one's pictures."""

from collections.abc import Sequence

from glasscc.diagnostics import CompileError
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.lr import LRTable
from glasscc.grammars.rules import ERROR
from glasscc_widgets.picture import Picture


def has_clashes(grammar: Grammar, method: str) -> bool:
    """Whether the table has conflicts, or had some that precedence settled."""
    table = grammar.table(method)
    return bool(table.conflicts or (isinstance(table, LRTable) and table.rulings))


def suitable(grammar: Grammar, needs_states: bool = False) -> tuple[str, str]:
    """The simplest method without a conflict, and a clause that says why it was chosen."""
    is_for_yacc = bool(grammar.rules.precedence) or ERROR in grammar.terminals
    simpler = [] if is_for_yacc else ["slr"] if needs_states else ["ll1", "slr"]
    for method in [*simpler, "lalr", "lr1"]:
        try:
            if not grammar.table(method).conflicts:
                return method, ", whose table has no conflict"
        except CompileError:  # it is past a limit, and those after it are no smaller
            return "lalr", ", as in yacc"
    return "lalr", ", as in yacc, since even LR(1) has a conflict"


def troubled(grammar: Grammar) -> str:
    """The method whose conflicts say most about the grammar. LR(1) has none that LALR lacks."""
    return next((m for m in ("lalr", "slr", "ll1", "lr0") if has_clashes(grammar, m)), "lalr")


def pictures(
    grammar: Grammar, method: str, at: int | None = None, state: int | None = None
) -> list[Picture]:
    """The automaton, if the method has one, and last the table."""
    if method == "ll1":
        return [table(grammar, method, at)]
    from glasscc_widgets.grammars import lr

    return lr.pictures(grammar, method, at, state)


def table(grammar: Grammar, method: str, at: int | None = None) -> Picture:
    if method == "ll1":
        from glasscc_widgets.grammars.ll1 import ll1

        return ll1(grammar, at)
    from glasscc_widgets.grammars import lr

    return lr.table(grammar, method, at)


def conflicts(grammar: Grammar, method: str) -> Picture:
    from glasscc_widgets.grammars.conflicts import conflicts

    return conflicts(grammar, method)


def parse(
    grammar: Grammar, method: str, tokens: Sequence[str], recover: bool, at: int | None
) -> Picture:
    if method == "ll1":
        from glasscc_widgets.grammars import predictive

        return predictive.parse(grammar, tokens, recover, at)
    from glasscc_widgets.grammars import shift_reduce

    return shift_reduce.parse(grammar, method, tokens, recover, at)
