"""LLVM IR, as text. Its pointers have 8 bytes, so the source is translated again for that size."""

from __future__ import annotations

from typing import TYPE_CHECKING

from glasscc import libc
from glasscc.backends.llvm.modules import lines_of
from glasscc.backends.llvm.types import HOST
from glasscc.ir import code as ir
from glasscc.listing import Line
from glasscc.tracing import ignore

if TYPE_CHECKING:
    from glasscc.program import Translation


def listing_lines(translation: Translation) -> list[Line]:
    """The student's own code, with a declaration of whatever else it mentions."""
    own = _for_host(translation)
    return lines_of(own, libc.needed_by(own), is_whole=False)


def program_lines(translation: Translation) -> list[Line]:
    """A whole program, with its library, for `lli` to run."""
    own = _for_host(translation)
    return lines_of(own, libc.needed_by(own), is_whole=True)


def _for_host(translation: Translation) -> ir.Module:
    return translation.again(ignore, HOST).optimised(translation.options).module
