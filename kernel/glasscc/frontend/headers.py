"""The headers that `#include` can name. They hold only macros: the library is always in scope."""

from functools import cache
from pathlib import Path

from glasscc.diagnostics import nearest
from glasscc.frontend.lexer import tokenize
from glasscc.frontend.tokens import Token
from glasscc.source import Source

_FOLDER = Path(__file__).parent.parent / "libc" / "include"
_CPP_HEADERS = {"iostream", "iostream.h", "bits/stdc++.h", "vector", "string", "algorithm"}
_ADVICE = {
    "conio.h": "it belongs to DOS: remove it with `clrscr()`, and use `getchar()` for `getch()`",
    "windows.h": "it belongs to Windows: remove it, with calls such as `Sleep` and `system`",
    "unistd.h": "it belongs to Unix, and a program here has no operating system to call",
    "malloc.h": "`malloc` is in `<stdlib.h>`",
    **dict.fromkeys(_CPP_HEADERS, "that is C++: in C, use `<stdio.h>`, with `printf` and `scanf`"),
}


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(path.name for path in _FOLDER.glob("*.h")))


@cache
def tokens_of(name: str) -> list[Token]:
    text = (_FOLDER / name).read_text(encoding="utf-8")
    return tokenize(Source(text, name, is_library=True))


def advice(name: str, is_quoted: bool) -> str:
    """What to do about a header that we do not have."""
    if name in _ADVICE:
        return _ADVICE[name]
    if name.startswith("c") and f"{name[1:]}.h" in names():
        return f"that is its name in C++: in C, write `<{name[1:]}.h>`"
    stems = [header.removesuffix(".h") for header in names()]
    if not is_quoted and (meant := nearest(name.removesuffix(".h"), stems)):
        return f"did you mean `<{meant}.h>`?"
    if is_quoted:
        return "a program is one text: paste the header's contents here, or into an earlier cell"
    return "the headers are " + ", ".join(names())
