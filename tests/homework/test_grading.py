import csv
import json
import zipfile
from fractions import Fraction

import pytest
from typer.testing import CliRunner

from glasscc import limits
from glasscc.homework.exercise import read_exercise
from glasscc.source import Source
from glasscc_kernel.cli import app
from glasscc_kernel.flags import Refusal
from glasscc_kernel.homework.grading import grade_class
from glasscc_kernel.homework.markers import mark_all, mark_answer
from glasscc_kernel.homework.papers import Answer, papers_of
from glasscc_kernel.homework.reports import page_names
from glasscc_kernel.homework.submissions import opened
from support.faulty_marker import faulty_marker

STARTER = "int gcd(int a, int b) {\n}"
RIGHT = "int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }"
GCD = f"""%%exercise gcd c --points 3
--- starter
{STARTER}
--- solution
{RIGHT}
--- test
gcd(12, 18) == 6
--- hidden test
gcd(1717, 5) == 1
gcd(0, 9191) == 9191
"""
SIZE = "%%exercise size value\n--- solution\n8"
WHY = "%%exercise why text --points 2"
EIGHT = "%%answer size\n8"


def notebook(*cells):
    cells = [{"cell_type": "code", "source": c} if isinstance(c, str) else c for c in cells]
    return json.dumps({"cells": cells, "nbformat": 4}).encode()


def gcd(body):
    return (
        "%%answer gcd\n#include <stdio.h>\n#include <stdlib.h>\nint gcd(int a, int b) {"
        + body
        + "}"
    )


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def run(folder, *options):
    arguments = [folder / "master.ipynb", folder / "in", "-o", folder / "out", *options]
    result = CliRunner().invoke(app, ["grade", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    return {row["student"]: row for row in rows_of(folder / "out/grades.csv")}


def page(folder, student):
    return (folder / "out/feedback" / next(page_names([student]))).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    right, starter, six = f"%%answer gcd\n{RIGHT}", f"%%answer gcd\n{STARTER}", gcd("return 6;")
    python = f"open({str(folder / 'ran')!r}, 'w')"
    pasted = {"cell_type": "code", "source": gcd("return 7;"), "outputs": [{"text": "3 of 3"}]}
    students = {
        "right": [right],
        "李雷": [right],
        "=1+1": [right],
        "six": [six],
        "missing": [],
        "untouched": [starter],
        "copied": [six, right, starter],
        "retyped": ["\n%%answer  gcd \r\n" + RIGHT],
        "misnamed": [right.replace("%%answer gcd", "%%answer gcdd")],
        "markdown": [{"cell_type": "markdown", "source": right}],
        "loop": [gcd("while (1) {} return 0;")],
        "flood": [gcd('while (1) puts("' + "x" * 2000 + '"); return 0;')],
        "exit": [gcd('puts("1"); exit(0);')],
        "edited": [GCD.replace("== 6", "== 7").replace("hidden ", ""), pasted],
        "python": [f"%%py\n{python}", python, f"%%answer practice\n{python}"],
        "nameless": ["%%answer gcd\nint other(void) { return 0; }"],
        "script": ["%%answer gcd\n<script>alert(1)</script> \ud800"],
    }
    files = {f"in/{name}.ipynb": notebook(EIGHT, *cells) for name, cells in students.items()}
    practice = "%%exercise practice py\n--- solution\nx = 1\n--- test\nassert x == 1"
    files |= {
        "master.ipynb": notebook(GCD, SIZE, practice),
        "in/corrupt.ipynb": notebook(right)[:-9],
        "in/pdf/homework.pdf": b"%PDF",
        "in/twice/a.ipynb": notebook(right),
        "in/twice/b.ipynb": notebook(EIGHT),
    }
    return lay_out(folder, files)


@pytest.fixture(scope="module")
def grades(folder):
    return run(folder)


@pytest.mark.parametrize(
    ("student", "points", "status"),
    [
        ("right", "3", "ok"),
        ("retyped", "3", "ok"),
        ("six", "1", "ok"),
        ("copied", "3", "gcd: 3 answer cells, the last that differs from the starter counts"),
        ("missing", "0", "gcd: missing answer"),
        ("untouched", "0", "gcd: no answer, only the starter"),
        ("misnamed", "0", "is it `gcd`?"),
        ("markdown", "0", "is a markdown cell"),
        ("loop", "0", "endless loop"),
        ("flood", "0", "endless output"),
        ("exit", "0", "gcd: exits before"),
        ("nameless", "0", ""),
        ("edited", "0", "ok"),
        ("python", "0", "gcd: missing answer"),
        ("script", "0", "gcd: cannot be read"),
    ],
)
def test_what_befalls_one_answer_costs_that_exercise_alone(grades, student, points, status):
    row = grades[student]
    assert (row["gcd"], row["size"], row["total"]) == (points, "1", str(int(points) + 1))
    assert status in row["status"]


def test_a_flood_that_outruns_the_instruction_limit_is_named():
    exercise = "%%exercise f mips\n--- given\nint f(void);\n--- test\nf() == 1"
    flood = f'.data\ns: .asciiz "{"x" * 2000}"\n.text\nf: la $a0, s\nli $v0, 4\nsyscall\nj f'
    outcome = mark_answer(exercise, Answer("f", flood), reveal=False)
    assert (outcome.points, outcome.trouble) == (0, "flood of output (output limit)")


def test_a_submissions_python_is_never_run(folder, grades):
    assert not (folder / "ran").exists()


def test_a_corrupt_file_or_a_missing_notebook_still_has_its_row(grades):
    assert grades["corrupt"]["total"] == grades["pdf"]["total"] == "0"
    assert "corrupt" in grades["corrupt"]["status"]
    assert "no notebook" in grades["pdf"]["status"]


def test_two_files_for_one_student_are_reported_and_not_merged(folder, grades):
    rows = [row for row in rows_of(folder / "out/grades.csv") if row["student"] == "twice"]
    assert [row["total"] for row in rows] == ["3", "1"]
    assert all("2 files for one student" in row["status"] for row in rows)


def test_names_open_in_excel_as_text(folder, grades):
    heading = b"\xef\xbb\xbfstudent,gcd,size,practice,total,status\r\n"
    assert (folder / "out/grades.csv").read_bytes().startswith(heading)
    assert grades["李雷"]["total"] == grades["'=1+1"]["total"] == "4"


def test_pages_escape_what_students_wrote(folder, grades):
    summary = (folder / "out/summary.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page(folder, "script")
    assert "<script" not in page(folder, "script") + summary
    assert "<svg" in summary and "× </b>no answer" in summary


def test_hidden_tests_show_only_with_reveal(folder, grades, tmp_path):
    for student in grades:
        assert "gcd(1717" not in page(folder, student.lstrip("'"))
    lay_out(tmp_path, {"master.ipynb": notebook(GCD), "in/six.ipynb": notebook(gcd("return 6;"))})
    run(tmp_path, "--reveal")
    assert "gcd(1717" in page(tmp_path, "six")


def test_page_names_are_safe_and_distinct():
    students = ["ann", "Ann", "ann", "a/b", "a?b", "..", "CON", "李" * 200, "李" * 201]
    names = list(page_names(students))
    assert len({name.casefold() for name in names}) == len(students)
    assert all(len(name.encode()) < 255 and not set(name) & set("/?") for name in names)
    assert "CON.html" not in names


@pytest.mark.parametrize("line", ["%answer size", "// mine\n％ Answer size", "%%%answer size"])
def test_an_answer_with_the_wrong_number_of_percent_signs_counts_and_is_noted(tmp_path, line):
    with opened(lay_out(tmp_path, {"ann.ipynb": notebook(f"{line}\n8")}), []) as roll:
        [(paper, _)] = papers_of(roll, [read_exercise(Source(SIZE))])
    assert paper.answers["size"].text == "8"
    assert paper.notes == ["cell 1 should start `%%answer`, and is read as if it did"]


def test_a_bug_or_a_crash_leaves_one_answer_unmarked_and_the_rest_marked():
    answers = [Answer("size", text) for text in ["1", "crash", "2", "bug", "3", "1", "4", "5"]]
    marked = list(mark_all([read_exercise(Source(SIZE))], answers, False, faulty_marker))
    assert len(marked) == 7, "equal answers are marked once"
    points = {answer.text: outcome.points for answer, outcome in marked}
    assert points == {"crash": None, "bug": None} | {n: Fraction(n) for n in "12345"}


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("wrapper", ["", "export/"])
@pytest.mark.parametrize("layout", ["{}.ipynb", "{}/hw.ipynb", "{}/files/hw.ipynb"])
def test_students_are_found_however_they_were_exported(tmp_path, as_zip, wrapper, layout):
    names = [wrapper + layout.format(student) for student in ("ann", "Zoe\u0308")]
    names += [f"{wrapper}.ipynb_checkpoints/x.ipynb", "__MACOSX/y.ipynb", "index.html"]
    files = dict.fromkeys(names, b"")
    place = zipped(tmp_path / "all.zip", files) if as_zip else lay_out(tmp_path, files)
    with opened(place, []) as roll:
        assert {name: len(files) for name, files in roll.students.items()} == {"ann": 1, "Zoë": 1}
        assert [str(file.path) for file in roll.strays] == ["index.html"]


def test_a_zip_is_never_extracted_and_each_entry_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "NOTEBOOK_SIZE", 1000)
    files = {"../ann.ipynb": notebook(EIGHT), "ann (1).ipynb": notebook(EIGHT) + b" " * 1000}
    with opened(zipped(tmp_path / "all.zip", files), []) as roll:
        papers = {p.student: (p, d) for p, d in papers_of(roll, [read_exercise(Source(SIZE))])}
    assert papers["ann"][0].answers and "ann (1)" in papers["ann"][1][0]
    assert "too large" in papers["ann (1)"][0].notes[0]
    assert [path.name for path in tmp_path.iterdir()] == ["all.zip"]


@pytest.mark.parametrize("encoding", ["utf-8", "gb2312"])
def test_a_zip_need_not_say_how_its_names_are_encoded(tmp_path, encoding):
    name = "李雷".encode(encoding)
    place = zipped(tmp_path / "all.zip", {"x" * len(name) + ".ipynb": b""})
    place.write_bytes(place.read_bytes().replace(b"x" * len(name), name))
    with opened(place, []) as roll:
        assert list(roll.students) == ["李雷"]


def test_the_master_and_the_results_are_not_taken_for_students(tmp_path):
    lay_out(tmp_path, {"master.ipynb": notebook(WHY), "ann.ipynb": notebook(), "out/x": b""})
    grading = grade_class(tmp_path / "master.ipynb", tmp_path, tmp_path / "out")
    assert [result.paper.student for result in grading.results] == ["ann"]


def test_the_students_copy_cannot_stand_in_for_the_master(tmp_path):
    lay_out(tmp_path, {"student.ipynb": notebook("%%exercise size value --assigned")})
    with pytest.raises(Refusal, match="students' copy"):
        grade_class(tmp_path / "student.ipynb", tmp_path, tmp_path / "out")


@pytest.fixture
def sheet(tmp_path):
    files = {f"in/{name}.ipynb": notebook('%%answer why\n=so; "é",\nyes') for name in ("007", "李")}
    lay_out(tmp_path, files | {"master.ipynb": notebook(WHY)})
    row = run(tmp_path)["007"]
    assert (row["why"], row["status"]) == ("", "why: awaits your mark")
    return tmp_path / "out/text-answers.csv"


def mark_in_excel(sheet, marks, encoding="utf-8-sig", separator=","):
    rows = [
        row | {"student": row["student"].lstrip("0"), "mark": mark, "comment": "<ok>", "mine": "x"}
        for row, mark in zip(rows_of(sheet), marks, strict=True)
    ]
    with sheet.open("w", encoding=encoding, errors="replace", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]), delimiter=separator)
        writer.writeheader()
        writer.writerows(reversed(rows))


@pytest.mark.parametrize(
    "saved", [("utf-8-sig", ","), ("cp1252", ";"), ("gbk", ","), ("utf-16", "\t")]
)
def test_marks_for_prose_survive_excel_and_grading_again(tmp_path, sheet, saved):
    mark_in_excel(sheet, ["1,5", "0"], *saved)
    for _ in range(2):
        assert [row["why"] for row in run(tmp_path).values()] == ["1.5", "0"]
    assert [(row["answer"][:2], row["mine"]) for row in rows_of(sheet)] == [("'=", "x")] * 2
    assert "&lt;ok&gt;" in page(tmp_path, "007")


def test_a_mark_is_kept_but_not_counted_while_its_answer_is_changed(tmp_path, sheet):
    mark_in_excel(sheet, ["2", "1"])
    first = (tmp_path / "in/007.ipynb").read_bytes()
    lay_out(tmp_path, {"in/007.ipynb": notebook("%%answer why\nno")})
    row = run(tmp_path)["007"]
    assert (row["why"], row["status"]) == ("", "why: changed since you marked it")
    lay_out(tmp_path, {"in/007.ipynb": first})
    assert run(tmp_path)["007"]["why"] == "2"


def test_an_impossible_mark_is_kept_and_queried(tmp_path, sheet):
    mark_in_excel(sheet, ["20", "02-Jan"])
    assert all("from 0 to 2" in row["status"] for row in run(tmp_path).values())
    assert [row["mark"] for row in rows_of(sheet)] == ["20", "02-Jan"]


def test_a_sheet_that_cannot_be_read_is_left_alone(tmp_path, sheet):
    sheet.write_bytes(b"student,mark\n007,2\n")
    with pytest.raises(Refusal, match="Nothing was changed"):
        grade_class(tmp_path / "master.ipynb", tmp_path / "in", tmp_path / "out")
    assert sheet.read_bytes() == b"student,mark\n007,2\n"
