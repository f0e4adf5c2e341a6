"""What the workbench of `%%regex` and `%%automaton` shows for the text that it holds."""

from collections.abc import Callable, Mapping, Sequence

from glasscc.automata import subsets
from glasscc.automata.machines import DFA, NFA
from glasscc.automata.patterns import spell
from glasscc.automata.regex import Regex
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc_widgets.automata.comparison import count_states, doubts, spelt, verdict, with_warnings
from glasscc_widgets.automata.panels import diagram_panel, is_deterministic, nfa_panel
from glasscc_widgets.figure import shortened
from glasscc_widgets.live import View
from glasscc_widgets.markup import Content, tag
from glasscc_widgets.messages import diagnostics
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Passage, Scene
from glasscc_widgets.tables import text_table

# Far below a cell's limits: this work is done at every key, and typing waits for it.
MOST_STATES = 2_000
MOST_WORK = 300_000  # counted as `limits.SUBSET_WORK` is
MOST_DRAWN = 70  # states, and also edges: it is their crossings that make a layout slow
MOST_CHARACTERS = 2_000  # in the test strings

Subject = Regex | NFA


def view(
    subject: Subject,
    rival: Subject | None,
    strings: Sequence[str],
    warnings: Sequence[Diagnostic],
    draw: Callable[[], Picture] | None,
) -> View:
    """`draw` makes the chosen picture; without it, the picture is of the finished machines."""
    sides = [subject] if rival is None else [subject, rival]
    verdicts = _verdicts(sides, strings)
    if excess := next(filter(None, map(_excess, sides)), None):
        # The NFA can still judge the strings: that is the lesson of such an expression.
        nfa = Scene("", [_panels({"NFA": subject})])
        return View(diagnostics([*warnings, excess]), play(nfa), verdicts)
    drawn = draw() if draw and _is_quick(subject) else _machines(subject, rival, bool(draw))
    return View(_summary(subject, rival, warnings), drawn, verdicts)


class _TooMuch(Exception):
    pass


def _excess(subject: Subject) -> Diagnostic | None:
    """Try the subset construction, and give it up as soon as it grows past our limits."""
    work = 0

    def watch(event: object) -> None:
        nonlocal work
        if isinstance(event, subsets.Moved):
            work += 1 + len(event.closure)
            if event.is_new and event.target == MOST_STATES:
                raise _TooMuch(f"has more than {MOST_STATES:,} states")
            if work > MOST_WORK:
                raise _TooMuch(f"lists more than {MOST_WORK:,} NFA states in its table")

    try:
        subject.nfa().dfa(watch)
    except _TooMuch as reason:
        message = f"the DFA {reason}, which is the limit in a workbench"
        advice = "without `--live`, a cell goes much further"
        return Diagnostic(message, subject.nfa().span, help=advice, severity="warning")
    return None


def _is_quick(subject: Subject) -> bool:
    return _is_drawn(subject.nfa()) and _is_drawn(subject.dfa())


def _is_drawn(machine: NFA | DFA) -> bool:
    return max(len(machine.states), len(machine.edges)) <= MOST_DRAWN


def _summary(subject: Subject, rival: Subject | None, warnings: Sequence[Diagnostic]) -> Picture:
    machines = _three_machines(subject)
    sizes = " → ".join(f"{name}: {count_states(each)}" for name, each in machines.items())
    html: list[Content] = [tag("span", sizes, class_="gc-quiet")]
    text = [sizes]
    if isinstance(subject, Regex):
        reading = shortened(spell(subject.pattern, "·"), 120)
        html.insert(0, tag("span", "Read as ", tag("code", reading), style="margin-right:2em"))
        text.insert(0, f"Read as {reading}")
    if rival is not None:
        sentence, plain = verdict(subject, subject.counterexample(rival))
        html.append(tag("div", sentence, style="margin-top:3px"))
        text.append(plain)
        warnings = [*warnings, *doubts(rival)]
    return with_warnings(picture(html, "\n".join(text)), warnings)


def _verdicts(sides: Sequence[Subject], strings: Sequence[str]) -> Picture:
    """Row for row beside the test strings, with a column for each side."""
    for nfa in (side.nfa() for side in sides):
        if len(nfa.states) > MOST_STATES:
            message = f"the NFA has more than {MOST_STATES:,} states, the limit in a workbench"
            advice = "without `--live`, a cell goes much further"
            raise CompileError(Diagnostic(message, nfa.span, help=advice))
    if sum(len(string) + 1 for string in strings) > MOST_CHARACTERS:
        note = f"A workbench judges at most {MOST_CHARACTERS:,} characters of test strings."
        return picture(None, "", notes=[note])
    headings = ["string", *(("first", "second") if sides[1:] else ("verdict",))]
    rows = [
        [
            shortened(spelt(string), 14),
            *("✓ accepts" if s.accepts(string) else "✗ rejects" for s in sides),
        ]
        for string in strings
    ]

    def drawn(row: Sequence[str]) -> Content:
        cells = (tag("td", c, class_="gc-green" if "✓" in c else "gc-red") for c in row[1:])
        differs = len(set(row[1:])) > 1
        return tag("tr", tag("td", tag("code", row[0])), cells, data_lit=differs and "exact")

    head = tag("tr", (tag("th", heading, style="text-align:left") for heading in headings))
    return picture(tag("table", head, map(drawn, rows)), text_table([headings, *rows]))


def _three_machines(subject: Subject) -> dict[str, NFA | DFA]:
    """Or two, if it was a DFA to begin with."""
    machines: dict[str, NFA | DFA] = {} if is_deterministic(subject) else {"NFA": subject.nfa()}
    return machines | {"DFA": subject.dfa(), "minimal DFA": subject.minimal_dfa()}


def _machines(subject: Subject, rival: Subject | None, wanted_steps: bool) -> Picture:
    shown: dict[str, Subject | DFA] = (
        {
            "DFA" if is_deterministic(subject) else "NFA": subject,
            "Minimal DFA": subject.minimal_dfa(),
        }
        if rival is None
        else {"First, minimised": subject.minimal_dfa(), "Second, minimised": rival.minimal_dfa()}
    )
    notes = ["That picture is too large to redraw as you type: draw it in a cell without `--live`."]
    return play(Scene("", [_panels(shown)], notes=notes * wanted_steps))


def _panels(shown: Mapping[str, Subject | DFA]) -> list[Panel]:
    panels = []
    for title, each in shown.items():
        machine = each.nfa() if isinstance(each, Regex) else each
        reasons: list[str] = []
        if not _is_drawn(machine):
            size = f"{count_states(machine)} and {len(machine.edges):,} edges"
            reasons.append(f"{size}.\nA workbench draws at most {MOST_DRAWN} of each.")
        elif isinstance(each, Regex):
            panels += nfa_panel(each, reasons)
        else:
            panels += diagram_panel(title, machine, title, reasons)
        panels += (Panel(title, Passage(reason)) for reason in reasons)
    return panels
