"""Working with Python's own garbage collector."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Key = TypeVar("Key")
Value = TypeVar("Value")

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


def give_back_memory() -> None:
    """Free what is unreachable, and return it to the system, which other students may share."""
    gc.collect()
    if sys.platform == "linux":
        from ctypes import CDLL

        # Unasked, glibc shrinks its heap only from the top, so one small object can hold it all.
        if trim := getattr(CDLL(None), "malloc_trim", None):
            trim(0)


def cache_while_alive(compute: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Like `functools.cache`, but an old cell's code can go. A value must not refer to its key."""
    values: WeakKeyDictionary[Key, Value] = WeakKeyDictionary()

    @wraps(compute)
    def cached(key: Key) -> Value:
        if key not in values:
            values[key] = compute(key)
        return values[key]

    return cached
