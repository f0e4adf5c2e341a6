"""Finding the lessons that came with glasscc, and handing a student copies."""

import shutil
from pathlib import Path

FOLDER = "glasscc-lessons"


def originals() -> Path:
    """They are inside an installed package, and at the root of a checkout."""
    package = Path(__file__).parent
    packaged = package / "lesson_files"
    return packaged if packaged.is_dir() else package.parents[1] / "lessons"


def copy_to(folder: Path) -> list[Path]:
    """Copy the files that `folder` lacks. Returns the notebooks that are new, in order."""
    folder.mkdir(parents=True, exist_ok=True)
    source, copied = originals(), []
    for original in sorted(source.rglob("*")):
        name = original.relative_to(source)
        copy = folder / name
        is_hidden = any(part.startswith(".") for part in name.parts)
        if original.is_file() and not (is_hidden or copy.exists() or copy.is_symlink()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
            copied.append(copy)
    return [copy for copy in copied if copy.suffix == ".ipynb" and copy.parent == folder]
