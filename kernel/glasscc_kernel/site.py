"""Run the lessons, and write them as a static site."""

import logging
from collections.abc import Iterator
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from urllib.parse import quote

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from glasscc_kernel.flags import Refusal
from glasscc_kernel.lessons import PACKAGES, SOURCE_FOLDER, SOURCE_LINK
from glasscc_kernel.progress import Progress
from glasscc_widgets import pages

FRONT_PAGE = "index.html"


def export(folder: Path, output: Path, progress: Progress) -> Path:
    """The first notebook by name is also the front page, whose path is returned."""
    files = sorted(folder.glob("*.ipynb"))
    notebooks = [nbformat.read(file, as_version=4) for file in files]
    links = [
        pages.Link(pages.title_of(notebook), quote(f"{file.stem}.html"))
        for file, notebook in zip(files, notebooks, strict=True)
    ]
    site: dict[str, str] = {}
    for number, (file, notebook) in enumerate(zip(files, notebooks, strict=True)):
        progress.announce(f"Running {file.name}")
        _run(notebook, file)
        site |= _take_along_source(notebook)
        site[f"{file.stem}.html"] = pages.of_notebook(notebook, links, number)
    site.setdefault(FRONT_PAGE, site[f"{files[0].stem}.html"])

    for name, page in site.items():
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        (output / name).write_text(page, encoding="utf-8", errors="replace", newline="\n")
    return output / FRONT_PAGE


def _run(notebook: NotebookNode, file: Path) -> None:
    if not any(cell.cell_type == "code" for cell in notebook.cells):
        return
    client = NotebookClient(notebook, log=logging.getLogger(__name__), store_widget_state=False)
    # Elsewhere, so that a `--save` leaves nothing among the notebooks.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            client.execute(cwd=scratch, stderr=DEVNULL)
        except CellExecutionError as error:
            fault = f"a cell of `{file}` fails, and lacks the tag `raises-exception`"
            raise Refusal(f"{fault}:\n{error.evalue}") from None


def _take_along_source(notebook: NotebookNode) -> Iterator[tuple[str, str]]:
    """A page for each of our files that the notebook links to. Its links then lead there."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for name in SOURCE_LINK.findall(cell.source):
                text = (PACKAGES / name).read_text(encoding="utf-8")
                yield f"{SOURCE_FOLDER}/{name}.html", pages.of_source(name, text)
            cell.source = SOURCE_LINK.sub(rf"{SOURCE_FOLDER}/\1.html", cell.source)
