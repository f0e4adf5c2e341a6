"""A lesson that has been run, or a source file, as a web page that needs no network."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup
from nbconvert.filters import ansi2html, markdown2html_mistune
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename

from glasscc_widgets.markup import Content, tag
from glasscc_widgets.picture import Picture, one_below_another, static

LEXERS = {"c": "c", "py": "python", "mips": "mips"}  # by magic; the rest are left plain
MAGIC = re.compile(r"^%%(\w+).*\n?", re.MULTILINE)
LINK_TO_NOTEBOOK = re.compile(r'(?<=href=")([^":/]+)\.ipynb(?=["#])')


class Link(NamedTuple):
    title: str
    address: str


def title_of(notebook: NotebookNode) -> str:
    heading: str = notebook.cells[0].source.partition("\n")[0]
    return heading.removeprefix("# ")


def of_notebook(notebook: NotebookNode, links: Sequence[Link], number: int) -> str:
    """`links` lead to all of the site's notebooks, of which this is `number`."""

    def link_to(other: int, form: str) -> Markup:
        if other == number or not 0 <= other < len(links):
            return tag("span")
        return tag("a", form.format(links[other].title), href=links[other].address)

    ways = tag(
        "nav", link_to(number - 1, "← {}"), link_to(0, "Contents"), link_to(number + 1, "{} →")
    )
    body = one_below_another(*(Picture(_cell(cell), "") for cell in notebook.cells))
    return _page(links[number].title, [ways, Markup(body), ways])


def of_source(name: str, text: str) -> str:
    listing = Markup(highlight(text, get_lexer_for_filename(name), HtmlFormatter()))
    return _page(name, [tag("h1", name), listing])


def _cell(cell: NotebookNode) -> Markup:
    if cell.cell_type == "markdown":
        return Markup(LINK_TO_NOTEBOOK.sub(r"\1.html", markdown2html_mistune(cell.source)))
    code, outputs = _code(cell.source), [_output(output) for output in cell.outputs]
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        return tag("details", tag("summary", "Tests and a solution"), code)
    if not outputs or cell.source.startswith("%%answer"):
        return tag("section", code)
    # Folded, so that a reader can predict it first.
    return tag("section", code, tag("details", tag("summary", "Run"), outputs, class_="result"))


def _code(text: str) -> Markup:
    magic = MAGIC.search(text)
    head, body = (text[: magic.end()], text[magic.end() :]) if magic else ("", text)
    lexer = get_lexer_by_name(LEXERS.get(magic[1] if magic else "c", "text"), stripnl=False)
    coloured = Markup(highlight(body, lexer, HtmlFormatter(nowrap=True)))
    return tag("pre", tag("b", head), coloured, class_="highlight")


def _output(output: NotebookNode) -> Content:
    if output.output_type == "stream":
        return tag("pre", Markup(ansi2html(output.text)))
    if output.output_type == "error":
        return tag("pre", Markup(ansi2html("\n".join(output.traceback))), class_="error")
    if "text/html" in output.data:  # a widget has this too: its first picture
        return Markup(output.data["text/html"])
    return tag("pre", Markup(ansi2html(output.data.get("text/plain", ""))))


def _page(title: str, body: Content) -> str:
    colours = Markup(HtmlFormatter().get_style_defs(".highlight"))
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", colours, static("pages.css")),
    ]
    return f"<!DOCTYPE html>\n{tag('html', tag('head', head), tag('body', body), lang='en')}\n"
