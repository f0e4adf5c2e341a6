"""Whose notebooks a folder or a zip holds. A zip is read in memory, and never extracted."""

import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import FileIO
from pathlib import Path, PurePosixPath
from typing import IO

from glasscc import limits
from glasscc_kernel.flags import Refusal

CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}  # and whatever starts with a dot
UTF8_NAME = 0x800  # a zip entry's flag
COPY_SUFFIX = re.compile(r"(\s*\(\d+\)|[-_ ]+copy ?\d*)$")  # as browsers and Jupyter name a copy


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    open: Callable[[], IO[bytes]]

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    def read(self) -> bytes:
        try:
            with self.open() as stream:
                content = stream.read(limits.NOTEBOOK_SIZE + 1)
        except Exception as error:  # a damaged zip entry can raise nearly anything
            raise Refusal(f"the file cannot be read ({error})") from None
        if len(content) > limits.NOTEBOOK_SIZE:
            megabytes = limits.NOTEBOOK_SIZE // limits.MEGABYTE
            raise Refusal(f"the file is too large: a notebook is limited to {megabytes} MB")
        return content


@dataclass(frozen=True)
class Roll:
    students: dict[str, list[File]]  # all of each one's files, notebooks or not
    strays: list[File]  # neither a notebook nor in a student's folder


@contextmanager
def opened(place: Path, ignored: Sequence[Path]) -> Iterator[Roll]:
    """The students in a folder, a zip or a single notebook, apart from the `ignored` paths."""
    if place.is_dir():
        yield _roll(list(_in_folder(place, ignored)), place.name)
    elif place.suffix.lower() == ".ipynb" and place.is_file():
        yield _roll([File(PurePosixPath(place.name), partial(FileIO, place))], "")
    else:
        try:
            archive = zipfile.ZipFile(place)
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise Refusal(f"`{place}` is neither a folder nor a zip, or is damaged") from None
        with archive:
            yield _roll(list(_in_zip(archive)), place.stem)


def namesakes(students: Sequence[str]) -> dict[str, list[str]]:
    """For each student, the others who may be the same person: `Ann` and `ann (1)` for `ann`."""
    groups = defaultdict(list)
    for student in students:
        groups[COPY_SUFFIX.sub("", student.casefold())].append(student)
    return {one: [s for s in group if s != one] for group in groups.values() for one in group}


def _in_folder(folder: Path, ignored: Sequence[Path]) -> Iterator[File]:
    # An ignored folder that holds the submissions themselves must not hide them.
    skipped = {
        path.resolve() for path in ignored if not folder.resolve().is_relative_to(path.resolve())
    }
    for path in folder.rglob("*"):
        real = path.resolve()
        if path.is_file() and skipped.isdisjoint([real, *real.parents]):
            yield File(_tidied(path.relative_to(folder).as_posix()), partial(FileIO, path))


def _in_zip(archive: zipfile.ZipFile) -> Iterator[File]:
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        if not entry.flag_bits & UTF8_NAME:
            name = _respelt(name)
        if not name.endswith("/"):
            yield File(_tidied(name), partial(_open_entry, archive, entry))


def _respelt(name: str) -> str:
    """macOS and Chinese Windows write names in their own encodings, without saying so."""
    for encoding in ("utf-8", "gb2312"):
        with suppress(UnicodeError):
            return name.encode("cp437").decode(encoding)
    return name


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # With the other methods, `zipfile` expands a whole block however little is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("it is not compressed with Deflate: unpack the zip and grade the folder")
    return archive.open(entry)


def _tidied(path: str) -> PurePosixPath:
    """One spelling for each accented letter, and no way out of the folder."""
    text = unicodedata.normalize("NFC", path.encode(errors="backslashreplace").decode())
    return PurePosixPath(*(part for part in text.split("/") if part != ".."))


def _roll(found: list[File], container: str) -> Roll:
    files = [
        file
        for file in sorted(found, key=lambda file: (str(file.path).casefold(), file.path))
        if not any(part[0] == "." or part.lower() in CLUTTER for part in file.path.parts)
    ]
    wrapper = _wrapper(files, container)
    roll = Roll({}, [])
    for file in files:
        inside = file.path.parts[len(wrapper) :] if file.path.parts[:1] == wrapper else None
        parts = inside or (() if wrapper else file.path.parts)
        if len(parts) > 1:
            roll.students.setdefault(parts[0], []).append(file)
        elif file.is_notebook:
            roll.students.setdefault(file.path.stem, []).append(file)
        else:
            roll.strays.append(file)
    return roll


def _wrapper(files: list[File], container: str) -> tuple[str, ...]:
    """The folder that holds the whole class, if there is one and it is not a lone student's."""
    notebooks = [file.path for file in files if file.is_notebook]
    tops = {path.parts[0] for path in notebooks}
    if len(tops) != 1 or any(len(path.parts) == 1 for path in notebooks):
        return ()
    (top,) = tops
    if top == container:
        return (top,)
    has_neighbours = any(len(f.path.parts) > 1 and f.path.parts[0] != top for f in files)
    is_one_students = len(notebooks) == 1 and len(notebooks[0].parts) == 2
    return () if has_neighbours or is_one_students else (top,)
