"""`%practice` as widgets: a question, a grid that is marked as one types, and the cell to keep."""

from collections.abc import Callable, Iterator
from typing import Any

from markupsafe import Markup

from glasscc.homework.practice import Problem
from glasscc.homework.practice_sheets import Entries, Place, Review
from glasscc_widgets.live import close_all, offered, outputs_of
from glasscc_widgets.markup import prose, tag
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import ROOT_CLASSES, Picture, picture

MARKS = {True: "right", False: "wrong"}


class PracticeGrid:
    def __init__(self, problem: Problem, describe_bug: Callable[[Exception], str] = repr) -> None:
        import ipywidgets as w

        self.problem, self._describe_bug = problem, describe_bug
        self.question = question_of(problem)
        self.fields: dict[Place, Any] = {}
        self.blanks = w.Checkbox(description="Mark blank entries too", indent=False)
        self.report = w.HTML().add_class("gc-practice-report")
        self.cell_text = w.HTML().add_class("gc-bench-cell")
        # Unlike an HTML widget, an Output runs the script that copies.
        question = w.Output(outputs=outputs_of(self.question)).add_class("gc-practice-question")
        blanks = self.blanks.add_class("gc-practice-blanks")
        parts = [question, self._grid(), blanks, self.report, self.cell_text]
        self.widget = w.Box(parts).add_class("gc-bench").add_class("gc-practice")
        for each in (*self.fields.values(), self.blanks):
            each.observe(self._mark, "value")
        self._mark()

    @property
    def entries(self) -> Entries:
        return {place: field.value for place, field in self.fields.items()}

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        """The widget and, for a terminal or an exported page, the question and a cell to fill."""
        note = aside("With a running kernel there is a grid here. Or answer in a cell like this:")
        cell = self.problem.cell(self.entries)
        return {
            **self.widget._repr_mimebundle_(),
            "text/html": self.question.html + note.html + str(tag("pre", cell)),
            "text/plain": "\n\n".join([self.question.text, note.text, cell]),
        }

    def close(self) -> None:
        close_all(self.widget)

    def _grid(self) -> Any:
        import ipywidgets as w

        sheet = self.problem.sheet
        # Every widget is a message to the browser, so the grid's parts share what they can.
        as_label = {"layout": w.Layout(), "style": w.Label.style.klass()}
        as_field = {"layout": as_label["layout"], "style": w.Text.style.klass()}

        def label(text: str, *roles: str) -> Any:
            return w.Label(text, _dom_classes=["gc-practice-label", *roles], **as_label)

        cells = [label(heading, "gc-practice-heading") for heading in sheet.headings]
        for row, texts in enumerate(sheet.rows):
            for column, text in enumerate(texts):
                if text is None:
                    self.fields[row, column] = w.Text(**as_field)
                cells.append(self.fields[row, column] if text is None else label(text))
        entry = f"minmax(64px, {sheet.width}ch)"
        widths = " ".join(entry if text is None else "max-content" for text in sheet.rows[0])
        grid = w.GridBox(cells, layout=w.Layout(grid_template_columns=widths))
        return grid.add_class("gc-practice-grid")

    def _mark(self, change: object = None) -> None:
        try:
            self.cell_text.value = offered(self.problem.cell(self.entries))
            review = self.problem.review(self.entries, with_blanks=self.blanks.value)
        except Exception as error:  # ipywidgets would log it where no student looks
            review = Review({}, [], self._describe_bug(error))
        for place, field in self.fields.items():
            marks = [MARKS[review.verdicts[place]]] if place in review.verdicts else []
            field._dom_classes = [f"gc-practice-{role}" for role in ("entry", *marks)]
            field.tooltip = ": ".join([self.problem.sheet.name_of(place), *marks])
        self.report.value = tag("div", _report(review), class_=ROOT_CLASSES, role="status")


def _report(review: Review) -> Iterator[str]:
    yield tag("div", tag("b", "✓ " if review.is_right else "", prose(review.summary)))
    for remark in review.remarks:
        yield tag("div", "✗ ", prose(remark))


def question_of(problem: Problem) -> Picture:
    title = problem.command
    drawn = Picture(tag("pre", problem.subject), problem.subject)
    if problem.machine:
        from glasscc_widgets.automata.pictures import finished

        drawn = finished(problem.machine, "")
    return picture(
        [tag("div", prose(problem.question)), Markup(drawn.html)],
        f"{title}\n{problem.question}\n\n{problem.subject}",
        title=title,
        notes=[problem.sheet.advice],
        styles=["live.css", "practice.css"],
        scripts=["live.js"],
    )
