"""Finding the lessons that came with glasscc, and handing a student copies."""

import re
from collections.abc import Iterator
from pathlib import Path

FOLDER = "glasscc-lessons"
PACKAGES = Path(__file__).parents[1]
SOURCE_LINK = re.compile(r"(?<=\]\()\.\./kernel/(glasscc(?:/\w+)+\.\w+)(?=\))")
SOURCE_FOLDER = "source"


def originals() -> Path:
    """They are inside an installed package, and at the root of a checkout."""
    packaged = PACKAGES / "glasscc_kernel" / "lesson_files"
    return packaged if packaged.is_dir() else PACKAGES.parent / "lessons"


def copy_to(folder: Path) -> list[Path]:
    """Copy the files that `folder` lacks. Returns the lessons that are new, in order."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for name, content in _files():
        copy = folder / name
        if not (copy.exists() or copy.is_symlink()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
            copied.append(copy)
    return [copy for copy in copied if copy.suffix == ".ipynb" and copy.parent == folder]


def _files() -> Iterator[tuple[Path, bytes]]:
    """A student has no repository, so the source that a lesson links to goes with it."""
    for original in sorted(originals().rglob("*")):
        name = original.relative_to(originals())
        if original.is_file() and not any(part.startswith(".") for part in name.parts):
            text = original.read_text(encoding="utf-8")
            yield name, SOURCE_LINK.sub(rf"{SOURCE_FOLDER}/\1", text).encode()
            for linked in SOURCE_LINK.findall(text):
                yield Path(SOURCE_FOLDER, linked), (PACKAGES / linked).read_bytes()
