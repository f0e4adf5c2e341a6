"""`glasscc grade` on a class in which no two answers have the same text."""

import csv
import json
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from measuring import verdict

STUDENTS = 200
RUNAWAY_EVERY = 20  # students
ENDLESS = "int gcd(int a, int b) { while (b) a = a % b; return a; }"
SORT = """void sort(int a[], int n) {
    for (int i = 1; i < n; i++)
        for (int j = i; j > %d && a[j - 1] > a[j]; j--) {
            int t = a[j]; a[j] = a[j - 1]; a[j - 1] = t;
        }
}"""
SETS = "FIRST(S) = {%s}\nFIRST(A) = {a, ε}\nFOLLOW(S) = {$}\nFOLLOW(A) = {b}"
MACHINE = "start 0\naccept %d\n0 a 1\n0 b 0\n1 a 0\n1 b 1"

# Each exercise without its solution, then a right answer, then a wrong one.
EXERCISES = [
    (
        "gcd c\n--- test\ngcd(12, 18) == 6\ngcd(7, 7) == 7\n"
        "--- hidden test\ngcd(17, 5) == 1\ngcd(0, 9) == 9",
        "int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }",
        "int gcd(int a, int b) { return a < b ? a : b; }",
    ),
    (
        "sort c\n--- given\nint v[] = {5, 3, 9, 1, 7, 2};\n"
        "--- test\n(sort(v, 6), v[0]) == 1\n--- hidden test\n(sort(v, 6), v[5]) == 9",
        SORT % 0,
        SORT % 1,
    ),
    (
        "larger mips\n--- given\nint larger(int a, int b);\n"
        "--- test\nlarger(3, 8) == 8\nlarger(8, 3) == 8\n--- hidden test\nlarger(-4, 2) == 2",
        "larger: move $v0, $a0\nbge $a0, $a1, done\nmove $v0, $a1\ndone: jr $ra",
        "larger: move $v0, $a0\njr $ra",
    ),
    ("abb regex", "(a|b)*abb", "(a|b)*ab+"),
    ("even dfa --minimal", MACHINE % 0, MACHINE % 1),
    ("list grammar --require ll1", "L -> id R\nR -> , id R | ε", "L -> id , L | id"),
    ("brackets grammar", "S -> ( S ) S | ε", "S -> ( S ) | ε"),
    ("trees ambiguous\n--- given\nE -> E - E | id", "id - id - id", "id - id"),
    ("first sets\n--- given\nS -> A b\nA -> a A | ε", SETS % "a, b", SETS % "a"),
    ("padding value", "12", "9"),
]


def save(file: Path, cells: list[str]) -> None:
    saved = [{"cell_type": "code", "source": cell} for cell in cells]
    file.write_text(json.dumps({"cells": saved, "nbformat": 4}), encoding="utf-8")


def make_class(folder: Path) -> dict[str, bool]:
    """Write the notebooks, and say who should have full marks for each exercise."""
    master = [f"%%exercise {head}\n--- solution\n{right}" for head, right, _ in EXERCISES]
    save(folder / "master.ipynb", master)
    (folder / "in").mkdir()
    random, expected = Random(0), {}
    for student in range(STUDENTS):
        cells = []
        for head, right, wrong in EXERCISES:
            name = head.split()[0]
            answer = right if random.random() < 0.7 else wrong
            if name == "gcd" and student % RUNAWAY_EVERY == 0:
                answer = ENDLESS
            expected[f"{student} {name}"] = answer == right
            cells.append(f"%%answer {name}\n{answer}\n// by student {student}")
        save(folder / "in" / f"{student}.ipynb", cells)
    return expected


def measure() -> bool:
    print(f"grading, {STUDENTS} different submissions of {len(EXERCISES)} exercises (one run)")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        expected = make_class(folder)
        glasscc = [sys.executable, "-c", "from glasscc_kernel.cli import app; app()"]
        start = perf_counter()
        subprocess.run(
            [*glasscc, "grade", "master.ipynb", "in", "-o", "out"], cwd=folder, check=True
        )
        seconds = perf_counter() - start
        with (folder / "out/grades.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = {row["student"]: row for row in csv.DictReader(stream)}
    for place, is_right in expected.items():
        student, name = place.split()
        assert (rows[student][name] == "1") == is_right, rows[student]
    print(f"  glasscc  {seconds:5.1f} s")
    return verdict("under 30 s", seconds < 30)
