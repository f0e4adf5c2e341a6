"""Keep Python's own garbage collector from dominating a long compilation."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

ALLOCATIONS = 100_000  # between collections; Python's default is 700 or 2,000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """A compiler makes millions of objects that all stay alive, so looking them over is wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(ALLOCATIONS, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
