"""A picture: HTML that needs neither a kernel nor a network, and the same result as plain text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path

from markupsafe import Markup

from glasscc import limits
from glasscc_widgets.markup import Content, prose, tag

# Without the last two, MathJax would read `$t0, $t1` as a formula.
ROOT_CLASSES = "gc mathjax_ignore tex2jax_ignore"


@dataclass(frozen=True)
class Picture:
    html: str = field(repr=False)
    text: str
    # The other formats that it can be saved in, by suffix; each is made only when asked for.
    exports: Mapping[str, Callable[[], bytes]] = field(
        default_factory=dict, repr=False, compare=False
    )

    def __str__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return {"text/html": self.html, "text/plain": self.text}

    @property
    def size(self) -> int:
        """In bytes, of both forms."""
        return len(self.html.encode(errors="replace")) + len(self.text.encode(errors="replace"))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file in the format that its suffix names."""
        path = Path(path)
        formats = {".html": self._page, **self.exports}
        if path.suffix.lower() not in formats:
            wanted = f"as {path.suffix}" if path.suffix else "without a suffix"
            raise ValueError(f"this picture cannot be saved {wanted}: use {' or '.join(formats)}")
        path.write_bytes(formats[path.suffix.lower()]())

    def _page(self) -> bytes:
        head = tag("head", tag("meta", charset="utf-8"), tag("title", "glasscc"))
        page = tag("html", head, tag("body", Markup(self.html)), lang="en")
        return f"<!DOCTYPE html>\n{page}\n".encode(errors="replace")


def picture(
    body: Content,
    text: str,
    *,
    title: str = "",
    caption: str = "",
    notes: Sequence[str] = (),
    styles: Sequence[str] = (),
    scripts: Sequence[str] = (),
    exports: Mapping[str, Callable[[], bytes]] | None = None,
) -> Picture:
    """Frame `body` with the named `styles` and `scripts`, a heading above and notes below.

    The caption says how to read the drawing, so the text twin has only the notes.
    """
    heading = tag("div", tag("b", title), " ", tag("span", prose(caption)), class_="gc-heading")
    html = tag(
        "div",
        (tag("style", static(style)) for style in ["pictures.css", *styles]),
        heading if title else None,
        body,
        (tag("div", tag("small", prose(note)), class_="gc-note") for note in notes),
        (tag("script", static(script)) for script in scripts),
        class_=ROOT_CLASSES,
    )
    return Picture(str(html), "\n".join(filter(None, [text.rstrip("\n"), *notes])), exports or {})


def one_below_another(*pictures: Picture) -> str:
    """Their HTML, with only the first copy of each stylesheet and of the player's script."""
    html = "".join(each.html for each in pictures)
    styles = re.findall(r"<style>.*?</style>", html, re.DOTALL)
    for shared in {*styles, str(tag("script", static("player.js")))}:
        before, first, after = html.partition(shared)
        html = before + first + after.replace(shared, "")
    return html


def fitted(draw: Callable[[int], Picture], count: int) -> Picture:
    """`draw(n)` shows the first n of `count` items: find an n that keeps to the size limit."""
    shown = min(count, 1000)
    while (drawn := draw(shown)).size <= limits.PICTURE_SIZE and shown < count:
        shown = min(count, 3 * shown)
    while drawn.size > limits.PICTURE_SIZE and shown:
        shown = int(shown * 0.95 * limits.PICTURE_SIZE / drawn.size)
        drawn = draw(shown)
    return drawn


def cut_short(shown: int, count: int, items: str) -> list[str]:
    """The note that a `fitted` picture owes its reader, if it owes one."""
    if shown >= count:
        return []
    limit = f"a picture is limited to {limits.PICTURE_SIZE // limits.MEGABYTE} MB"
    return [f"Only the first {shown:,} of {count:,} {items} are shown: {limit}."]


@cache
def static(name: str) -> Markup:
    """One of our stylesheets or scripts."""
    text = (files(__package__) / "static" / name).read_text(encoding="utf-8")
    return Markup(re.sub(r"\n +", "\n", text))  # a notebook stores this with every picture
