"""The files that a picture can be saved as. Nothing is drawn, or imported, until one is wanted."""

from collections.abc import Callable, Sequence

from glasscc_widgets import svg
from glasscc_widgets.figure import Figure
from glasscc_widgets.scene import Frame, Panel, Phrase, Row, Scene, Table

Exports = dict[str, Callable[[], bytes]]


def of_frame(scene: Scene, frame: Frame, sentence: str = "") -> Exports:
    def on_paper() -> Figure:
        from glasscc_widgets.typesetting import page

        return page(scene, frame, sentence)

    def png() -> bytes:
        from glasscc_widgets.png import painted

        return painted(on_paper())

    def tex() -> bytes:
        from glasscc_widgets.latex import document

        return document(scene, frame, sentence)

    return {".svg": lambda: svg.standalone(on_paper()), ".png": png, ".tex": tex}


def of_figures(figures: Sequence[Figure]) -> Exports:
    """One above another."""
    return of_frame(Scene("", [[Panel("", figure)] for figure in figures]), Frame())


def of_table(headings: Sequence[Phrase], rows: Sequence[Sequence[Phrase]]) -> Exports:
    table = Table(headings, [Row(cells) for cells in rows])
    return of_frame(Scene("", [[Panel("", table)]]), Frame())
