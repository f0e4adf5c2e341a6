"""The small things that a cell says besides its output."""

from collections.abc import Sequence

from markupsafe import Markup

from glasscc.diagnostics import Diagnostic
from glasscc_widgets.markup import prose, tag
from glasscc_widgets.picture import ROOT_CLASSES, Picture, cut_short, fitted, picture
from glasscc_widgets.tables import html_table, text_table


def diagnostics(found: Sequence[Diagnostic]) -> Picture:
    """Warnings or errors, each with its excerpt and carets."""

    def draw(shown: int) -> Picture:
        return picture(
            map(diagnostic_block, found[:shown]),
            "\n\n".join(map(str, found[:shown])),
            notes=cut_short(shown, len(found), "messages"),
        )

    return fitted(draw, len(found))


def aside(text: str) -> Picture:
    """A quiet line, in which `backquotes` mark code."""
    # Many cells have one, so it does without the stylesheet.
    quiet = "color:var(--jp-content-font-color2,#616161);font-size:12px"
    return Picture(str(tag("div", prose(text), class_=ROOT_CLASSES, style=quiet)), text)


def table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Picture:
    """Rows of text, in which `backquotes` mark code."""

    def draw(shown: int) -> Picture:
        html = html_table(headings, [[prose(cell) for cell in row] for row in rows[:shown]])
        text = text_table([headings, *rows[:shown]] if any(headings) else rows[:shown])
        notes = cut_short(shown, len(rows), "rows")
        return picture(html, f"{title}\n{text}".lstrip("\n"), title=title, notes=notes)

    return fitted(draw, len(rows))


def diagnostic_block(diagnostic: Diagnostic) -> Markup:
    headline = f"{diagnostic.severity}: {diagnostic.message}\n"
    advice = f"\nhelp: {diagnostic.help}" if diagnostic.help else ""
    excerpts = str(diagnostic).removeprefix(headline).removesuffix(advice)
    return tag(
        "div",
        tag("div", tag("b", diagnostic.severity, ": "), prose(diagnostic.message)),
        tag("pre", excerpts, style="margin:0"),
        tag("div", tag("b", "help: "), prose(diagnostic.help)) if advice else None,
        class_=f"gc-diagnostic gc-{diagnostic.severity}",
    )
