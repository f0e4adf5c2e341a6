"""A frame as a LaTeX document for pdflatex: TikZ for figures, and `tabular` for the rest."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import assert_never

from glasscc_widgets.figure import (
    HIGHLIGHTER,
    ON_PAPER,
    TEXT_SIZE,
    TINT,
    Box,
    Curve,
    Figure,
    Mark,
    Point,
    Polygon,
    Shape,
    Text,
)
from glasscc_widgets.latex_text import as_code, as_prose
from glasscc_widgets.scene import Frame, Panel, Passage, Phrase, Scene, Table
from glasscc_widgets.typesetting import Run, lines_of, page

PIXEL = 0.66  # points: at this scale, 10-point typewriter letters are as wide as ours
TEXT_WIDTH = 345  # points, as in a plain article; a wider figure is scaled down, to half at most
LONGEST_SIDE = 16_000  # points; TeX cannot measure much more

OPENING = r"""\begin{document}
\setbox0=\hbox{%
% ---- To use this elsewhere, copy from here, and load the packages named above. ----"""
CLOSING = r"""% ---- Copy to here. ----
}
% The page is cut to fit.
\pdfpagewidth=\dimexpr\wd0+16pt \pdfpageheight=\dimexpr\ht0+\dp0+16pt
\hoffset=\dimexpr8pt-1in \voffset=\hoffset
\shipout\box0
\end{document}
"""


def document(scene: Scene, frame: Frame, sentence: str = "") -> bytes:
    """The panels one under another, beneath the `sentence`."""
    panels = [panel for shelf in scene.shelves for panel in shelf]
    size = page(Scene("", [[panel] for panel in panels]), frame, sentence)
    if max(size.width, size.height) * PIXEL > LONGEST_SIDE:
        raise ValueError(
            f"this picture is too large for LaTeX, whose pages end at {LONGEST_SIDE:,} points: "
            "save it as .svg or .html"
        )
    rows = [rf"\parbox{{{TEXT_WIDTH}pt}}{{\raggedright {as_prose(sentence)}}}"] * bool(sentence)
    rows += (_panel(panel, frame, is_titled=len(panels) > 1) for panel in panels)
    body = "\\\\\n\\noalign{\\medskip}\n".join(rows)
    if len(rows) > 1:
        body = f"\\begin{{tabular}}{{@{{}}l@{{}}}}\n{body}\n\\end{{tabular}}"
    inks = {f"gc{name}": code for name, code in [*ON_PAPER.items(), ("lit", HIGHLIGHTER)]}
    lines = [
        r"\documentclass{article}",
        r"\usepackage{amssymb,tikz}",
        *_stand_ins(body),
        OPENING,
        *(
            rf"\definecolor{{{name}}}{{HTML}}{{{code[1:].upper()}}}%"
            for name, code in inks.items()
            if name in body
        ),
        body + "%",
        CLOSING,
    ]
    return "\n".join(lines).encode()


def _stand_ins(body: str) -> Iterator[str]:
    if unknown := sorted({ord(c) for c in body if not c.isascii()}):
        yield "% pdflatex has no glyphs for these characters, and prints their codes instead. The"
        yield "% picture below has them as they are, for a document whose fonts include them."
    for code in unknown:
        stand_in = rf"\resizebox{{1em}}{{1.4ex}}{{\fboxsep=1pt\fbox{{{code:04X}}}}}"
        yield rf"\DeclareUnicodeCharacter{{{code:04X}}}{{{stand_in}}}"


def _panel(panel: Panel, frame: Frame, is_titled: bool) -> str:
    match panel.content:
        case Figure() as figure:
            body = _tikz(frame.applied_to(figure))
        case Table() as table:
            body = _typewritten(_tabular(table, frame))
        case Passage(text):
            body = _typewritten(_stacked(lines_of(text, frame), "l", "\n"))
    title = f"\\textbf{{{as_prose(panel.title)}}}\\\\[2pt]\n" if is_titled and panel.title else ""
    return title + body


def _typewritten(body: str) -> str:
    return f"{{\\ttfamily\\renewcommand{{\\arraystretch}}{{1.2}}\\fboxsep=1pt\n{body}}}"


def _tabular(table: Table, frame: Frame) -> str:
    count = max([1, len(table.headings), *(len(row.cells) for row in table.rows)])
    align, rule = ("c", "|") if table.is_grid else ("l", "")

    def line(cells: Sequence[Phrase], mark: Mark | None = None) -> str:
        texts = (_stacked(lines_of(cell, frame), align) for cell in cells)
        padded = (_marked(text, mark) for text, _ in zip_longest(texts, range(count), fillvalue=""))
        return _row(" & ".join(padded)) + r" \\"

    rows = [line(r.cells, frame.mark(r.key)) for r in table.rows if r.key not in frame.hidden]
    if table.is_grid:
        rows = [row + r" \hline" for row in rows[:-1]] + rows[-1:]
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{rule}{(align + rule) * count}}}",
            r"\hline",
            *[line(table.headings) + r" \hline"] * any(table.headings),
            *rows,
            *[r"\hline"] * bool(rows),
            r"\end{tabular}",
        ]
    )


def _stacked(lines: Sequence[Sequence[Run]], align: str, between: str = " ") -> str:
    texts = ["".join(map(_run, line)) for line in lines]
    if len(texts) == 1:
        return texts[0]
    rows = f"\\\\{between}".join(map(_row, texts))
    return rf"\begin{{tabular}}[t]{{@{{}}{align}@{{}}}}{between}{rows}\end{{tabular}}"


def _row(text: str) -> str:
    r"""After `\\`, LaTeX would take a `[` or a `*` for an option."""
    return "{}" + text if text.startswith(("[", "*")) else text


def _run(run: Run) -> str:
    text = as_code(run.text)
    coloured = text if run.colour == "text" else rf"\textcolor{{gc{run.colour}}}{{{text}}}"
    return _marked(coloured, run.mark)


def _marked(text: str, mark: Mark | None) -> str:
    if not (text and mark):
        return text
    return (r"\fcolorbox{gcorange}{gclit}{%s}" if mark == "lit" else r"\underline{%s}") % text


def _tikz(figure: Figure) -> str:
    scale = min(1, TEXT_WIDTH / (figure.width * PIXEL))
    font = r"\ttfamily\fontsize{10}{12}\selectfont"
    node = f"every node/.style={{inner sep=0pt, anchor=base, font={font}}}"
    return "\n".join(
        [
            rf"\scalebox{{{max(scale, 0.5):.2g}}}{{%",
            rf"\begin{{tikzpicture}}[x={PIXEL}pt, y=-{PIXEL}pt, {node}]",
            rf"\useasboundingbox (0,0) rectangle {_at(Point(figure.width, figure.height))};",
            *(f"{_shape(shape)};" for part in figure.parts for shape in part.shapes),
            r"\end{tikzpicture}}",
        ]
    )


def _shape(shape: Shape) -> str:
    ink = f"gc{shape.colour}"
    match shape:
        case Box(centre, width, height, radius, _, is_filled, _, _, is_highlighted):
            fill = (
                ", fill=gclit" if is_highlighted else f", fill={ink}!{TINT * 100:.0f}" * is_filled
            )
            if width == height <= 2 * radius:
                return rf"\draw[{_pen(shape)}{fill}] {_at(centre)} circle ({_points(width / 2)})"
            corner = Point(centre.x - width / 2, centre.y - height / 2)
            rounding = f"rounded corners={_points(min(radius, width / 2, height / 2))}"
            outline = f"{_at(corner)} rectangle +{_at(Point(width, height))}"
            return rf"\draw[{_pen(shape)}{fill}, {rounding}] {outline}"
        case Text(at, text, _, size, is_flush_left):
            options = ", anchor=base west" * is_flush_left
            options += f", scale={size / TEXT_SIZE:.2f}" * (size != TEXT_SIZE)
            place = _at(Point(at.x, shape.baseline))
            return rf"\node[text={ink}{options}] at {place} {{{as_code(text)}}}"
        case Curve(points):
            segments = zip(points[1::3], points[2::3], points[3::3], strict=True)
            path = "".join(
                f" .. controls {_at(a)} and {_at(b)} .. {_at(c)}" for a, b, c in segments
            )
            return rf"\draw[{_pen(shape)}] {_at(points[0])}{path}"
        case Polygon(corners):
            return rf"\fill[{ink}] {' -- '.join(map(_at, corners))} -- cycle"
        case _:
            assert_never(shape)


def _pen(shape: Box | Curve) -> str:
    if not shape.thickness:
        return "draw=none"
    return f"gc{shape.colour}, line width={_points(shape.thickness)}" + ", dashed" * shape.is_dashed


def _points(pixels: float) -> str:
    return f"{round(pixels * PIXEL, 2):g}pt"


def _at(point: Point) -> str:
    return f"({round(point.x, 1):g},{round(point.y, 1):g})"
