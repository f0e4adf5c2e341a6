"""HTML and SVG, built so that text stays text: whatever is not `Markup` already is escaped."""

import re
from collections.abc import Iterable

from markupsafe import Markup, escape

Content = str | Iterable["Content"] | None

VOID_ELEMENTS = frozenset({"br", "img", "input", "meta"})


def join(content: Content) -> Markup:
    """Strings, elements and nested sequences of them, one after another."""
    if content is None or isinstance(content, str):
        return escape(content or "")
    return Markup("".join(map(join, content)))


def tag(name: str, /, *content: Content, **attributes: str | float | bool | None) -> Markup:
    """An element. Write `class_` for `class` and `data_line` for `data-line`; None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_attribute(key, value)}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    if name in VOID_ELEMENTS:
        return Markup(f"<{name}{written}>")
    return Markup(f"<{name}{written}>{join(content)}</{name}>")


def prose(text: str) -> Markup:
    """A sentence in which `backquotes` mark code."""
    parts = re.split(r"`([^`]+)`", text)
    return join(tag("code", part) if i % 2 else part for i, part in enumerate(parts))


def _attribute(key: str, value: str | float | bool) -> str:
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    return key if value is True else escape(value)  # JupyterLab's sanitiser drops an empty one
