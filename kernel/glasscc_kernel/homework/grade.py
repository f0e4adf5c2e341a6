"""The `glasscc grade` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def grade(
    master: Annotated[Path, typer.Argument(help="The notebook with the solutions.")],
    submissions: Annotated[Path, typer.Argument(help="A folder or a zip of students' notebooks.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder for the results.")],
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show hidden tests in the students' feedback.")
    ] = False,
) -> None:
    """Mark a whole class: a spreadsheet, a page for each student, and a summary."""
    from glasscc_kernel.homework.grading import GRADES, SHEET, SUMMARY, grade_class

    grading = grade_class(master, submissions, output, reveal)
    for warning in grading.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    flagged = sum(bool(result.status) for result in grading.results)
    print(f"Submissions: {len(grading.results)}. With a status to read: {flagged}.")
    print(f"Wrote {output / GRADES} and {output / SUMMARY}.")
    if waiting := sum(not result.is_complete for result in grading.results):
        print(f"Totals that still lack a mark: {waiting}.")
        if (output / SHEET).exists():
            print(f"Mark the prose in {output / SHEET}, and run this command again.")
