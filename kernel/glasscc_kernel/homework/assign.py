"""The `glasscc assign` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from glasscc_kernel.flags import Refusal
from glasscc_kernel.progress import on_terminal


def assign(
    master: Annotated[Path, typer.Argument(help="The notebook with the solutions.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The notebook to hand out.")],
    practice: Annotated[
        bool, typer.Option("--practice", help="Keep the solutions, folded, for full feedback.")
    ] = False,
) -> None:
    """Check every solution in a notebook, and write the students' copy without them."""
    from glasscc_kernel.homework.handout import hand_out

    if output.exists() and output.samefile(master):
        raise Refusal(f"`{output}` is the master itself: give `-o` another name")
    if output.suffix.lower() != ".ipynb":
        raise Refusal(f"Jupyter would not open `{output}` as a notebook: end its name with .ipynb")
    with on_terminal("Checking the solutions"):
        handout = hand_out(master, practice)
    for warning in handout.warnings:
        print(warning, end="\n\n", file=sys.stderr)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(handout.text, encoding="utf-8", newline="\n")

    points = float(sum(exercise.points for exercise in handout.exercises))
    print(f"Wrote {output}. Exercises: {len(handout.exercises)}. Points: {points:g}.")
    if practice:
        print("It holds every solution and hidden test, so it is not for credit.")
