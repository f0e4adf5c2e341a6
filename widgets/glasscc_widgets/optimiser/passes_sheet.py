"""The table that shows each pass in turn. Its rows stay put, and their text is rewritten."""

from collections.abc import Collection, Mapping, Sequence

from glasscc_widgets.figure import Colour
from glasscc_widgets.scene import Piece, Row, Step, Table

COLUMNS: dict[str, Colour] = {"number": "quiet", "old": "text", "sign": "quiet", "new": "blue"}

BLANK = " "  # a piece with no text at all would change the height of its row

Cells = tuple[str, str, str, str]  # as in COLUMNS


class Sheet:
    """Collects steps, each as its difference from the one before."""

    def __init__(self, most_rows: int) -> None:
        self.most_rows, self.is_cut = most_rows, False
        self.steps: list[Step] = []
        self.height = 0  # the most rows that are ever needed
        self._texts: dict[str, str] = {}
        self._written: dict[str, str] = {}
        self._rows = 0
        self._showing: set[str] = set()
        self._anchors: set[int] = set()

    def turn_to(self, headings: tuple[str, str], rows: Sequence[Cells]) -> None:
        self.is_cut |= len(rows) > self.most_rows
        self._rows = min(len(rows), self.most_rows)
        self.height = max(self.height, self._rows)
        self._write(dict(zip(("old", "new"), headings, strict=True)))
        for row, cells in enumerate(rows[: self._rows]):
            self._write({f"{c} {row}": text for c, text in zip(COLUMNS, cells, strict=True)})

    def change(self, row: int, sign: str, text: str) -> None:
        if row < self._rows:
            self._write({f"sign {row}": sign, f"new {row}": text})

    def _write(self, texts: Mapping[str, str]) -> None:
        self._written |= {k: t or BLANK for k, t in texts.items() if self._texts.get(k, "") != t}
        self._texts |= texts

    def anchor(self, row: int) -> str:
        """The key of an empty piece. To light it scrolls to the row, and marks nothing."""
        self._anchors.add(row := max(0, min(row, self._rows - 1)))
        return f"anchor {row}"

    def step(
        self,
        sentence: str,
        lit: Collection[str],
        near: Collection[str] = (),
        extras: Collection[str] = (),
    ) -> None:
        """`extras` are the keys from other panels that are to be seen at this step."""
        now = {*map(row_key, range(self._rows)), *extras}
        show, hide = now - self._showing, self._showing - now
        self.steps.append(Step(sentence, show, hide, self._written, lit, near))
        self._showing, self._written = now, {}

    def table(self) -> Table:
        def row(number: int) -> Row:
            cells = [[Piece(BLANK, f"{name} {number}", colour)] for name, colour in COLUMNS.items()]
            if number in self._anchors:
                cells[0].append(Piece("", f"anchor {number}"))
            return Row(cells, row_key(number))

        return Table(
            ["", Piece("", "old"), "", Piece("", "new")], list(map(row, range(self.height)))
        )


def row_key(number: int) -> str:
    return f"row {number}"
