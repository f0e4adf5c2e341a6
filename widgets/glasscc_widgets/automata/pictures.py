"""The pictures of a regular expression or an automaton.

Each construction is a player. Where its steps would be too many, it is a still of the result.
"""

from collections.abc import Callable
from dataclasses import replace

from glasscc import limits
from glasscc.automata.characters import Characters
from glasscc.automata.elimination import eliminate
from glasscc.automata.machines import DFA, NFA
from glasscc.automata.regex import Regex
from glasscc.tracing import TooLong
from glasscc_widgets.automata import (
    elimination_steps,
    partition_steps,
    run_steps,
    subset_steps,
    thompson_steps,
)
from glasscc_widgets.automata.echo import alphabet_of, reading
from glasscc_widgets.automata.listings import listings
from glasscc_widgets.automata.panels import (
    IN_DFA,
    MARKS,
    Subject,
    as_text,
    dfa_table,
    diagram_panel,
    is_deterministic,
    is_small,
    nfa_panel,
    nfa_table,
)
from glasscc_widgets.automata.wording import counted
from glasscc_widgets.picture import Picture, one_below_another
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Passage, Scene

__all__ = ["code", "dfa", "finished", "minimal", "nfa", "reading", "regex", "run", "table"]

TOO_MANY_STEPS = "There are too many steps to play, so this is the result."


def nfa(subject: Subject, at: int | None = None) -> Picture:
    """Thompson's construction; or for a machine that was typed, that machine."""
    machine = subject.nfa()
    if not isinstance(subject, Regex):
        return _within_limit(_still(machine, "DFA" if is_deterministic(subject) else "NFA"), at)
    return _played(
        machine, lambda: thompson_steps.scene(subject), lambda: _still(machine, "NFA"), at
    )


def dfa(subject: Subject, at: int | None = None) -> Picture:
    machine = subject.nfa().dfa() if isinstance(subject, DFA) else subject.dfa()
    return _played(
        machine,
        lambda: subset_steps.scene(subject),
        lambda: _still(machine, "DFA", subject.nfa()),
        at,
    )


def minimal(subject: Subject, at: int | None = None) -> Picture:
    machine = subject.dfa()

    def still() -> Scene:
        smallest = _minimal_dfa(subject, machine)
        scene = _still(smallest, "Minimal DFA", machine)
        return replace(scene, notes=[*scene.notes, *partition_steps.missing_moves(smallest)])

    return _played(machine, lambda: partition_steps.scene(machine), still, at)


def table(subject: Subject) -> Picture:
    """The transition tables of all three machines."""
    first = subject.nfa()
    second, notes = subject.dfa(), list[str]()
    tables = {} if is_deterministic(subject) else {"NFA": nfa_table(first, notes)}
    tables["DFA"] = dfa_table(second, notes, "DFA", first if tables else None)
    tables["Minimal DFA"] = dfa_table(_minimal_dfa(subject, second), notes, "Minimal DFA", second)
    shelf = [Panel(title, content) for title, content in tables.items()]
    text = "\n\n".join(f"{title}\n{as_text(content)}" for title, content in tables.items())
    return _within_limit(Scene("Transition tables", [shelf], (), text, MARKS, notes))


def run(
    subject: Subject, text: str | None, at: int | None = None, alphabet: Characters | None = None
) -> Picture:
    return _within_limit(run_steps.scene(subject, text, alphabet_of(subject, alphabet)), at)


def code(subject: Subject) -> Picture:
    return listings(subject.minimal_dfa())


def regex(subject: Subject, at: int | None = None) -> Picture:
    """From the machine as it was typed; or for an expression, from its minimal DFA."""
    is_typed = not isinstance(subject, Regex)
    machine = subject.nfa() if is_typed else subject.minimal_dfa().nfa()
    origin = "machine" if is_typed else "minimal DFA"
    caption = f"From the {origin} to a regular expression, a state at a time."

    def still() -> Scene:
        result = str(eliminate(machine))
        return Scene(elimination_steps.TITLE, [[Panel("", Passage(result))]], text=result)

    return _played(machine, lambda: elimination_steps.scene(machine, caption), still, at)


def finished(machine: NFA | DFA, title: str) -> Picture:
    """The diagram alone; or where it cannot be drawn, the table."""
    return _within_limit(_still(machine, title, with_table=False))


def overview(regex: Regex) -> Picture:
    """How a `Regex` draws itself: how it was read, its NFA and its minimal DFA."""
    notes: list[str] = []
    shelf = nfa_panel(regex, notes) + diagram_panel(
        "Minimal DFA", regex.minimal_dfa(), IN_DFA, notes
    )
    echo, drawn = reading(regex), play(Scene("", [shelf], notes=notes))
    return Picture(
        one_below_another(echo, drawn), f"{echo.text}\n{drawn.text}".rstrip(), drawn.exports
    )


def _minimal_dfa(subject: Subject, determinised: DFA) -> DFA:
    """A `Regex` keeps its own."""
    return (subject if isinstance(subject, Regex) else determinised).minimal_dfa()


def _played(
    machine: NFA | DFA, steps: Callable[[], Scene], still: Callable[[], Scene], at: int | None
) -> Picture:
    why = f"Steps are played for up to {limits.GRAPH_NODES} states, so this is the result."
    if is_small(machine):
        try:
            return play(steps(), at)
        except (TooLong, TooBig):
            why = TOO_MANY_STEPS
    scene = still()
    return _within_limit(replace(scene, notes=[why, *scene.notes]), at)


def _within_limit(scene: Scene, at: int | None = None) -> Picture:
    try:
        return play(scene, at)
    except TooBig as error:
        outcome = [step.sentence for step in scene.steps[-1:]]
        return play(
            Scene(scene.title, [], notes=[*outcome, f"This is too large to show: {error}."])
        )


def _still(
    machine: NFA | DFA, title: str, made_from: NFA | DFA | None = None, with_table: bool = True
) -> Scene:
    notes: list[str] = []
    panels = diagram_panel(title, machine, IN_DFA, notes) if is_small(machine) else []
    if isinstance(machine, NFA):
        moves = nfa_table(machine, notes, title)
    else:
        moves = dfa_table(machine, notes, title, made_from)
    caption = f"{counted(len(machine.states), 'state')}."
    if with_table or not panels:
        panels.append(Panel("", moves))
        caption += f" {MARKS}"
    text = f"{title}: {counted(len(machine.states), 'state')}\n{as_text(moves)}"
    return Scene(title, [[replace(panel, title="") for panel in panels]], (), text, caption, notes)
