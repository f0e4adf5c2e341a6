"""The pictures of an LR method: its automaton, then its table."""

from contextlib import suppress

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.grammar import Grammar
from glasscc_widgets.grammars import lr_construction, lr_lookup, lr_names, lr_table, merging
from glasscc_widgets.grammars.lr_cards import AutomatonLayout
from glasscc_widgets.grammars.lr_wording import Wording
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Scene

MOST_STATES, MOST_ITEMS = 60, 600  # that are drawn


def pictures(
    grammar: Grammar, method: str, at: int | None = None, state: int | None = None
) -> list[Picture]:
    """With `state`, that state's neighbourhood takes the automaton's place."""
    words = Wording(grammar, method)
    if state is not None:
        return [lr_lookup.neighbourhood(words, _number_of(words, state)), _table(words, at)]
    if _is_small(words):
        with suppress(TooBig):
            return [play(_automaton(words), at), _table(words, at)]
    first = words.table.conflicts[0].state if words.table.conflicts else 0
    return [lr_lookup.neighbourhood(words, first), _table(words, at)]


def table(grammar: Grammar, method: str, at: int | None = None) -> Picture:
    """The ACTION and GOTO table alone."""
    return _table(Wording(grammar, method), at)


def _is_small(words: Wording) -> bool:
    states = words.states
    return len(states) <= MOST_STATES and sum(len(state.items) for state in states) <= MOST_ITEMS


def _automaton(words: Wording) -> Scene:
    if words.method != "lalr":
        return lr_construction.scene(Wording(words.grammar, words.method.replace("slr", "lr0")))
    if groups := lr_names.merged_groups(words.grammar):
        return merging.scene(words, groups)
    title = f"LALR(1) automaton: {len(words.states)} states"
    note = f"LR(1) has over {lr_names.MOST_MERGED_STATES} states, so their merging is not drawn."
    return Scene(
        title,
        [[Panel("", AutomatonLayout(words).figure())]],
        text=f"{title}\n{words.listing(words.order)}",
        notes=[note, *words.notes],
    )


def _table(words: Wording, at: int | None) -> Picture:
    if _is_small(words):
        with suppress(TooBig):
            return play(lr_table.scene(words), at)
    return lr_lookup.table(words)


def _number_of(words: Wording, wanted: int) -> int:
    """A merged state answers to its name, such as 36, and to that of any of its members."""
    groups = lr_names.naming_groups(words.grammar, words.method) or []
    for number, name in enumerate(words.names):
        if name == str(wanted) or (groups and wanted in groups[number]):
            return number
    last = (sum(map(len, groups)) or len(words.states)) - 1
    message = f"there is no {words.title} state {wanted}: `--state` takes 0 to {last}"
    raise CompileError(Diagnostic(message, words.rules.span))
