"""One hash table for all the open scopes, with chains or with open addressing.

The checker keeps a dictionary for each scope. These tables give the same answers in one search.
Both keep, for each bucket, a list of entries with those of inner scopes first.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from glasscc.tracing import Emit, ignore


class Entry(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def space(self) -> Hashable: ...  # a tag and a variable may have one name

    @property
    def depth(self) -> int: ...  # of its scope


E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class Hashed:
    name: str
    size: int
    bucket: int


@dataclass(frozen=True)
class Probed:
    bucket: int
    entry: Entry | None  # None where a slot holds nothing
    is_tombstone: bool = False


@dataclass(frozen=True)
class Grown:
    size: int


def codes(name: str) -> list[int]:
    return list(name.encode())


def hash_of(name: str, size: int) -> int:
    """A poor hash, which sends anagrams to one bucket, but one that can be worked out by hand."""
    return sum(codes(name)) % size


class _Table(Generic[E]):
    def __init__(self, size: int, emit: Emit = ignore) -> None:
        self.buckets: list[list[E]] = [[] for _ in range(size)]
        self.tombstones: set[int] = set()  # only open addressing leaves any
        self.emit = emit

    def _home(self, name: str) -> int:
        bucket = hash_of(name, len(self.buckets))
        self.emit(Hashed(name, len(self.buckets), bucket))
        return bucket

    def _put(self, bucket: int, entry: E) -> None:
        # Nearly always at the front. But a function is entered after its own parameters.
        entries = self.buckets[bucket]
        entries.insert(sum(other.depth > entry.depth for other in entries), entry)

    def close_scope(self, depth: int) -> None:
        """Take out the entries of the innermost scope, which uncovers whatever they hid."""
        for entries in self.buckets:
            while entries and entries[0].depth >= depth:
                del entries[0]


class ChainedTable(_Table[E]):
    """A bucket holds all the names that hash to it, so the table is never full."""

    def declare(self, entry: E) -> None:
        self._put(self._home(entry.name), entry)

    def find(self, name: str, space: Hashable) -> E | None:
        bucket = self._home(name)
        for entry in self.buckets[bucket]:
            self.emit(Probed(bucket, entry))
            if (entry.name, entry.space) == (name, space):
                return entry
        return None


class OpenTable(_Table[E]):
    """A slot holds one name: its innermost declaration, and behind that the ones it hides."""

    def declare(self, entry: E) -> None:
        slot = self._slot_for(entry.name, entry.space)
        while slot is None:
            self._grow()
            slot = self._slot_for(entry.name, entry.space)
        self.tombstones.discard(slot)
        self._put(slot, entry)

    def find(self, name: str, space: Hashable) -> E | None:
        slot = self._slot_for(name, space)
        return self.buckets[slot][0] if slot is not None and self.buckets[slot] else None

    def close_scope(self, depth: int) -> None:
        # A search must not stop at a slot that we empty: its name may lie further on.
        taken = [slot for slot, entries in enumerate(self.buckets) if entries]
        super().close_scope(depth)
        self.tombstones.update(slot for slot in taken if not self.buckets[slot])

    def _slot_for(self, name: str, space: Hashable) -> int | None:
        """The slot that has the name, or else the first free one; None if there is neither."""
        free = None
        for slot in self._slots_from(self._home(name)):
            entry = self.buckets[slot][0] if self.buckets[slot] else None
            self.emit(Probed(slot, entry, slot in self.tombstones))
            if entry is None:
                free = slot if free is None else free
                if slot not in self.tombstones:
                    break
            elif (entry.name, entry.space) == (name, space):
                return slot
        return free

    def _slots_from(self, home: int) -> Iterator[int]:
        """Linear probing: each slot once, wrapping round at the end."""
        return ((home + step) % len(self.buckets) for step in range(len(self.buckets)))

    def _grow(self) -> None:
        """A name's home depends on the table's size, so every name is placed again."""
        old, self.buckets = self.buckets, [[] for _ in range(2 * len(self.buckets) + 1)]
        for entries in old:
            slots = self._slots_from(hash_of(entries[0].name, len(self.buckets)))
            self.buckets[next(slot for slot in slots if not self.buckets[slot])] = entries
        self.emit(Grown(len(self.buckets)))
