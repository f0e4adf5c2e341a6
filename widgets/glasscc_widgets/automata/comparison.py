"""Two machines compared: equal, or a shortest string that only one of them accepts."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from glasscc.automata.characters import Characters, visible
from glasscc.automata.machine_reader import read_automaton
from glasscc.automata.machines import DFA, NFA
from glasscc.automata.reader import lines_of
from glasscc.automata.regex import Regex
from glasscc.diagnostics import Diagnostic
from glasscc.source import Source
from glasscc_widgets.figure import shortened
from glasscc_widgets.markup import tag
from glasscc_widgets.messages import diagnostics
from glasscc_widgets.picture import Picture, one_below_another, picture
from glasscc_widgets.tables import html_table, text_table

Subject = Regex | NFA | DFA


def read_rival(
    text: str, subject: Subject, alphabet: Characters | None = None, plus_is_union: bool = False
) -> Regex | NFA:
    """One line: an expression, read as `subject` was, or a machine with `; ` between its lines."""
    if re.search(r"(?i)(^\s*|;\s+)start:?\s", text) and re.search(r";\s", text):
        return read_automaton(Source(re.sub(r";(\s+|$)", "\n", text), "--compare"), None, alphabet)
    if not isinstance(subject, Regex):
        return Regex(Source(text, "--compare"), alphabet, plus_is_union=plus_is_union)
    definitions = lines_of(subject.source)[: len(subject.definitions)] if text.strip() else []
    before = "".join(f"{line.text}\n" for line in definitions)
    source = Source(before + text, "--compare", 1 - before.count("\n"))
    return Regex(source, alphabet, plus_is_union=plus_is_union, thompson=subject.style)


def doubts(rival: Subject) -> list[Diagnostic]:
    """The warnings about a rival's own line: those about the definitions have been given."""
    return [each for each in rival.warnings if each.line > 0] if isinstance(rival, Regex) else []


def compare(one: Subject, other: Subject) -> Picture:
    """The verdict, above each side as it was read."""
    witness = one.counterexample(other)
    headings = ["", "read as", "minimal DFA", *([] if witness is None else [spelt(witness)])]
    rows = [
        [place, _name(side), count_states(side.minimal_dfa())]
        + ([] if witness is None else ["accepts" if side.accepts(witness) else "rejects"])
        for place, side in (("first", one), ("second", other))
    ]
    html, text = verdict(one, witness)
    table = html_table(headings, [[row[0], tag("code", row[1]), *row[2:]] for row in rows])
    drawn = picture([tag("p", html), table], f"{text}\n{text_table([headings, *rows])}")
    return with_warnings(drawn, doubts(other))


def with_warnings(drawn: Picture, warnings: Sequence[Diagnostic]) -> Picture:
    if not warnings:
        return drawn
    warned = diagnostics(warnings)
    return Picture(one_below_another(drawn, warned), f"{drawn.text}\n{warned.text}")


def verdict(one: Subject, witness: str | None) -> tuple[Markup, str]:
    """One sentence, as HTML and as text, about what `one.counterexample` found."""
    if witness is None:
        rest = " The two accept exactly the same strings."
        return tag("span", tag("b", "Equal.", class_="gc-green"), rest), f"Equal.{rest}"
    yes, no = ("first", "second") if one.accepts(witness) else ("second", "first")
    before = f" The {yes} accepts {'' if witness else 'the empty string, '}"
    after = f", and the {no} does not." + " No shorter string tells them apart." * bool(witness)
    string = tag("code", tag("b", spelt(witness)), data_lit="near", style="padding:0 3px")
    html = tag("span", tag("b", "Different.", class_="gc-orange"), before, string, after)
    return html, f"Different.{before}`{spelt(witness)}`{after}"


def spelt(string: str) -> str:
    return visible(string) or "ε"


def count_states(machine: NFA | DFA) -> str:
    count = len(machine.states)
    return f"{count:,} state{'s' * (count != 1)}"


def _name(side: Subject) -> str:
    if isinstance(side, Regex):
        return shortened(str(side.pattern), 80)
    return f"a machine of {count_states(side)}"
