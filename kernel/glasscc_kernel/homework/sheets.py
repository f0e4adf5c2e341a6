"""Spreadsheets: CSV that Excel opens safely, and the sheet on which prose is marked."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256
from io import StringIO
from pathlib import Path

from glasscc import limits
from glasscc.homework.exercise import Exercise
from glasscc_kernel.files import ENCODINGS
from glasscc_kernel.flags import Refusal
from glasscc_kernel.homework.papers import Answer

COLUMNS = ["student", "exercise", "answer", "out of", "mark", "comment", "note", "id"]
OURS = {"student", "exercise", "answer", "out of", "note", "id"}  # the rest are the instructor's
LONGEST_CELL = 32_000  # Excel spills over at 32,767 characters

Row = dict[str, str]


def as_text(cell: str) -> str:
    """A spreadsheet would take these first characters for the start of a formula."""
    return f"'{cell}" if re.match(r"\s*[=+\-@＝＋－＠]", cell) else cell


def number(points: Fraction, places: int = 2) -> str:
    return f"{float(points):.{places}f}".rstrip("0").rstrip(".")


def write_csv(file: Path, rows: Iterable[Iterable[str]]) -> None:
    """Replace the file in one step. Without the BOM, Excel would not read it as UTF-8."""
    draft = file.with_name(f".{file.name}.new")
    with draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream:
        csv.writer(stream).writerows([as_text(cell) for cell in row] for row in rows)
    try:
        draft.replace(file)
    except PermissionError:
        draft.unlink()
        raise Refusal(f"`{file}` cannot be replaced: if it is open, close it") from None


@dataclass(frozen=True)
class Verdict:
    points: Fraction | None
    comment: str = ""
    trouble: str = ""  # why there are no points


class MarkSheet:
    """Rows are found by `id`, as Excel may rewrite a name: `007` as `7`, or `李` as `?`."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._columns, saved = _read(file) if file.exists() else (COLUMNS, [])
        self._current: dict[str, Row] = {}
        self._earlier: dict[str, list[Row]] = {}
        for row in saved:
            if any(text.strip() for column, text in row.items() if column not in OURS):
                self._earlier.setdefault(row["id"].strip().lower(), []).append(row)
        self._questions = {key.partition("-")[0] for key in self._earlier}

    def verdict(self, student: str, exercise: Exercise, answer: Answer) -> Verdict:
        """Put the answer on the sheet, and give what the instructor has made of it."""
        question = f"q{_digest(f'{student}/{exercise.name}')}"
        key = f"{question}-{_digest(' '.join(answer.text.split()))}"
        marked = self._earlier.get(key, [{}])
        verdict = _verdict(marked, exercise.points)
        if key not in self._earlier and question in self._questions:
            verdict = Verdict(None, trouble="changed since you marked it")
        text = answer.text.strip()
        if len(text) > LONGEST_CELL:
            text = f"{text[:LONGEST_CELL]} [the rest is on the student's feedback page]"
        self._current[key] = marked[0] | {
            "student": student,
            "exercise": exercise.name,
            "answer": text,
            "out of": number(exercise.points, 6),
            "note": verdict.trouble,
            "id": key,
        }
        return verdict

    def save(self) -> None:
        """A row that the instructor wrote in is never dropped, even if its answer has gone."""
        rows = sorted(self._current.values(), key=lambda row: row["exercise"])
        for key, earlier in self._earlier.items():
            is_current = key in self._current
            note = "a second row for one answer" if is_current else "not counted: an earlier answer"
            rows += [row | {"note": note} for row in earlier[is_current:]]
        if rows or self.file.exists():
            cells = ([row.get(column, "") for column in self._columns] for row in rows)
            write_csv(self.file, [self._columns, *cells])


def _verdict(rows: Sequence[Mapping[str, str]], out_of: Fraction) -> Verdict:
    marks = {row.get("mark", "").strip().replace(",", ".") for row in rows} - {""}
    comment = rows[0].get("comment", "")
    comment = comment[1:] if as_text(comment[1:]) == comment else comment
    if len(marks) != 1:
        return Verdict(None, comment, "has two different marks" if marks else "awaits your mark")
    (mark,) = marks
    if not re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,20}", mark) or Fraction(mark) > out_of:
        return Verdict(None, comment, f"its mark is not a number from 0 to {number(out_of, 6)}")
    return Verdict(Fraction(mark), comment)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def _read(file: Path) -> tuple[list[str], list[Row]]:
    """Excel saves with the encoding and the separator of the instructor's country."""
    from charset_normalizer import from_bytes

    # Students' prose may look like noise, which is no reason to refuse the sheet.
    decoded = from_bytes(file.read_bytes(), cp_isolation=ENCODINGS, threshold=100).best()
    text = str(decoded or "").removeprefix("\ufeff")
    csv.field_size_limit(limits.SOURCE_SIZE)
    advice = "Nothing was changed: repair it, or move it away to mark afresh"
    for separator in ",;\t":
        try:
            lines = list(csv.reader(StringIO(text, newline=""), delimiter=separator, strict=True))
        except csv.Error:
            continue
        headings = [heading.strip() for heading in lines[0]] if lines else []
        if {"id", "mark"} <= {heading.lower() for heading in headings}:
            return _table(headings, lines[1:])
    raise Refusal(f"`{file}` is not CSV with the columns `mark` and `id`. {advice}")


def _table(headings: list[str], lines: list[list[str]]) -> tuple[list[str], list[Row]]:
    """Columns that the instructor added are kept, with a heading if they had none of their own."""
    columns: list[str] = []
    for place in range(max(map(len, [headings, *lines]))):
        heading = "".join(headings[place : place + 1])
        heading = heading.lower() if heading.lower() in COLUMNS else heading
        while not heading or heading in columns:
            heading = f"{heading} (column {place + 1})".strip()
        columns.append(heading)
    rows = [dict.fromkeys(COLUMNS, "") | dict(zip(columns, line, strict=False)) for line in lines]
    return list(dict.fromkeys([*columns, *COLUMNS])), rows
