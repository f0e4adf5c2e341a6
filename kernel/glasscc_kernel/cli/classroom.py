"""The commands that put the course in front of students: `lab`, `site` and `install`."""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from glasscc_kernel import lessons
from glasscc_kernel.progress import on_terminal


def lab(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FOLDER] [--OPTION …]",
            help=f"Where your notebooks go ({lessons.FOLDER}); options are JupyterLab's.",
        ),
    ] = None,
) -> None:
    """Copy the lessons to a folder, never over your own files, and open JupyterLab there."""
    options = arguments or []
    folder = Path(options.pop(0) if options and options[0][:1] != "-" else lessons.FOLDER)
    folder = folder.expanduser().resolve()
    first_new = [str(notebook) for notebook in lessons.copy_to(folder)[:1]]

    from jupyterlab.labapp import LabApp

    root = f"--ServerApp.root_dir={folder}"
    kernel = "--MappingKernelManager.default_kernel_name=glasscc"
    LabApp.launch_instance([*first_new, root, kernel, *options])


def site(
    output: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the pages go.")],
) -> None:
    """Run the lessons, and write them as web pages that need no server."""
    from glasscc_kernel.site import export

    with on_terminal("Running the lessons") as progress:
        front_page = export(lessons.originals(), output, progress)
    print(f"Wrote the site. Open {front_page}")


def install(
    prefix: Annotated[
        Path | None,
        typer.Option(help="The environment whose Jupyter to register with, not all of yours."),
    ] = None,
) -> None:
    """Register the kernel with a Jupyter that is installed somewhere else."""
    from jupyter_client.kernelspec import KernelSpecManager

    with TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(Path(__file__).parents[1] / "kernelspec", Path(scratch, "k")))
        spec = json.loads((folder / "kernel.json").read_text(encoding="utf-8"))
        spec["argv"][0] = sys.executable  # a bare `python` would mean the other Jupyter's
        (folder / "kernel.json").write_text(json.dumps(spec, indent=2), encoding="utf-8")
        place = KernelSpecManager().install_kernel_spec(
            str(folder), "glasscc", user=prefix is None, prefix=str(prefix) if prefix else None
        )
    print(f"The glasscc kernel is registered in {place}")
