"""The flow graph or an analysis, of every function in a cell."""

from collections.abc import Callable

from glasscc import limits
from glasscc.ir import code as ir
from glasscc.optimize.chart import By, Chart
from glasscc.optimize.study import study
from glasscc.optimize.subject import Subject
from glasscc_widgets.messages import aside
from glasscc_widgets.optimiser.analysis_picture import analysis_picture
from glasscc_widgets.optimiser.cfg_picture import cfg_picture
from glasscc_widgets.picture import Picture, cut_short, one_below_another

NOTE_SIZE = 20_000  # bytes, kept free for the note on what is left out


def cfg(subject: Subject, at: int | None = None) -> Picture:
    return _of_each(subject, lambda function: cfg_picture(Chart(function, subject.notation), at))


def analysis(subject: Subject, name: str, by: By = "block", at: int | None = None) -> Picture:
    return _of_each(subject, lambda f: analysis_picture(study(name, f, subject.notation, by), at))


def _of_each(subject: Subject, draw: Callable[[ir.Function], Picture]) -> Picture:
    """A page holds them all. The other formats hold the first."""
    functions, room = subject.module.functions, limits.PICTURE_SIZE - NOTE_SIZE
    if not functions:
        return aside("There is no function here, so there is no flow graph.")
    parts: list[Picture] = []
    for part in map(draw, functions):
        if (room := room - part.size) < 0 and parts:
            break
        parts.append(part)
    parts += map(aside, cut_short(len(parts), len(functions), "functions"))
    text = "\n\n".join(part.text for part in parts)
    return Picture(one_below_another(*parts), text, parts[0].exports)
