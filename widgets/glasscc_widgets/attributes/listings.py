"""An evaluation in words and tables: for text twins, and for graphs too large to draw."""

from collections.abc import Callable, Iterator, Sequence

from glasscc import limits
from glasscc.attributes.model import Evaluation, Instance, Step
from glasscc.attributes.values import Code, as_text, show
from glasscc_widgets.figure import shortened
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import TooBig
from glasscc_widgets.scene import Panel, Passage, Row, Table, pieces_of
from glasscc_widgets.tables import text_table

MOST_ROWS = 1_000
LONGEST = 200  # characters of one value or equation


def brief(text: str, longest: int = LONGEST) -> str:
    """On one line, with semicolons between lines of code."""
    return shortened(text[: longest + 1].replace("\n", "; "), longest)


def located(instance: Instance) -> str:
    """With the number of its node, counting from the root in preorder: `T.val (node 3)`."""
    return f"{brief(str(instance))} (node {instance.node.number + 1})"


def outcome(step: Step) -> str:
    """`T.val = 3 * 5 = 15`; just `T.val = 15` where there is nothing to work out."""
    if step.instance.kind == "effect":
        return brief(step.substituted)
    value = show(step.value)
    if step.substituted.partition(" = ")[2] == value:
        return brief(step.substituted)
    return f"{brief(step.substituted)} = {brief(value)}"


def result_panels(evaluation: Evaluation, most: int) -> Iterator[Panel]:
    """The effects, what they printed, and the code that they generated."""
    if effects := evaluation.effects[:most]:
        rows = [Row([f"{n}. {brief(effect)}"]) for n, effect in enumerate(effects, 1)]
        yield Panel("Effects, in the order they ran", Table([], rows))
    if evaluation.printed:
        yield Panel("Printed", Passage(cut(evaluation.printed.rstrip("\n"), most)))
    if code := evaluation.code[:most]:
        rows = [Row([f"{line.number}: {brief(line.text)}"]) for line in code]
        yield Panel("Generated code", Table([], rows))


def root_panels(evaluation: Evaluation, most: int) -> Iterator[Panel]:
    """The root's attributes in full. Text of several lines, such as code, keeps its lines."""
    lines = []
    for name, value in evaluation.root.items():
        label = f"{evaluation.tree.symbol}.{name}"
        if isinstance(value, str | Code) and "\n" in (text := as_text(value).strip("\n")):
            yield Panel(label, Passage(cut(text, most)))
        else:
            lines.append(f"{label} = {show(value)}")
    if lines:
        yield Panel("At the root", Passage(cut("\n".join(lines), most)))


def cut(text: str, most: int) -> str:
    """As much text as `most` rows of a table would hold."""
    room = 40 * most
    return text if len(text) <= room else f"{text[:room]}… ({len(text):,} characters in all)"


def in_words(panels: Sequence[Panel]) -> str:
    blocks = []
    for panel in panels:
        match panel.content:
            case Table(headings, rows):
                lines = [headings] * bool(headings) + [row.cells for row in rows]
                cells = [["".join(p.text for p in pieces_of(c)) for c in line] for line in lines]
                body = text_table(cells)
            case Passage(text):
                body = "".join(piece.text for piece in pieces_of(text))
            case _:
                continue
        blocks.append(f"{panel.title}:\n{body}" if panel.title else body)
    return "\n\n".join(blocks)


def rows_left_out(most: int, *counts: int) -> list[str]:
    longest = max(counts)
    return [f"Only the first {most:,} of {longest:,} rows are listed."] * (longest > most)


def within_size(draw: Callable[[int], Picture]) -> Picture:
    """`draw(n)` lists at most n rows in each table: halve n until the picture is small enough."""
    most = MOST_ROWS
    while most > 1:
        try:
            if (drawn := draw(most)).size <= limits.PICTURE_SIZE:
                return drawn
        except TooBig:
            pass
        most //= 2
    return draw(most)
