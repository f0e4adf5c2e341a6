"""How the three machines grow as a count in an expression does. Every size is measured."""

from collections.abc import Callable, Iterator
from math import ceil

from glasscc.automata import patterns
from glasscc.automata.regex import Regex
from glasscc.diagnostics import CompileError
from glasscc_widgets.picture import Picture
from glasscc_widgets.plots import Plot, plot_picture

FAMILY = "(a|b)*a(a|b){n}"
MOST_POINTS, MOST_SPELT_OUT = 30, 13


def growth(upto: int = 10) -> Picture:
    """The sizes of the machines of `(a|b)*a(a|b){n}`, for n from 0 to `upto`."""
    if upto < 0:
        raise ValueError(f"n starts at 0, so it cannot go up to {upto}")
    return _measured(FAMILY, lambda n: Regex(FAMILY.replace("{n}", f"{{{n}}}")), upto, [])


def growth_of(regex: Regex, plus_is_union: bool = False) -> Picture:
    """The same for any expression: its last count, such as `{8}`, runs from 0 to what it says."""
    last = max(_counts(regex.pattern, set()), key=lambda count: count.span.end, default=None)
    if last is None:
        note = f"This expression has no count, such as `{{8}}`, to vary: the plot is of `{FAMILY}`."
        return _measured(FAMILY, lambda n: Regex(FAMILY.replace("{n}", f"{{{n}}}")), 10, [note])
    text, whole = regex.source.text, regex.pattern.span
    start, end = text.rindex("{", 0, last.span.end), last.span.end

    def member(n: int) -> Regex:
        changed = f"{text[:start]}{{{n}}}{text[end:]}"
        return Regex(changed, regex.alphabet, plus_is_union=plus_is_union, thompson=regex.style)

    # The count may be in a definition, and then that is the line to name.
    first = text.rfind("\n", 0, min(start, whole.start)) + 1
    name = " ".join((text[first:start] + "{n}" + text[end:].partition("\n")[0]).split())
    return _measured(name, member, last.least, [])


def _counts(pattern: patterns.Pattern, seen: set[str]) -> Iterator[patterns.Repeat]:
    match pattern:
        case patterns.Union(parts) | patterns.Concatenation(parts):
            for part in parts:
                yield from _counts(part, seen)
        case patterns.Named(name, body) if name not in seen:
            seen.add(name)
            yield from _counts(body, seen)
        case patterns.Repeat(inner, least, most):
            yield from [pattern] if least == most else _counts(inner, seen)


def _measured(name: str, member: Callable[[int], Regex], upto: int, notes: list[str]) -> Picture:
    sizes: dict[int, tuple[int, int, int]] = {}
    # Every n while the sizes may be doubling, and after that a sample.
    wanted = {*range(min(upto, 16)), *range(0, upto, ceil(upto / MOST_POINTS) or 1), upto}
    for n in sorted(wanted):
        try:
            regex = member(n)
            machines = regex.nfa(), regex.dfa(), regex.minimal_dfa()
        except CompileError as error:
            if not sizes:
                raise
            notes = [*notes, f"The plot stops short: at n = {n:,}, {error.diagnostics[0].message}."]
            break
        sizes[n] = len(machines[0].states), len(machines[1].states), len(machines[2].states)
    if 1 < len(sizes) <= MOST_SPELT_OUT:  # beside the last size, the first few all look like 0
        minimal = ", ".join(str(size) for *_, size in sizes.values())
        notes = [*notes, f"From n = 0, the minimal DFA has {minimal} states."]
    lines = zip(("NFA", "DFA", "minimal DFA"), zip(*sizes.values(), strict=True), strict=True)
    plot = Plot(f"The machines of {name}", "n", "states", list(sizes), dict(lines))
    return plot_picture(plot, "Each one was built, and its states counted.", notes)
