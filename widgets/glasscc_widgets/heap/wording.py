"""What each step says, and which things it lights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import assert_never

from glasscc.models.heap import events as e
from glasscc.models.heap.cells import Place, Pointer, Snapshot, Value
from glasscc.models.heap.refcount import cycle_that_keeps
from glasscc.models.heap.words import counted, named
from glasscc.wording import series


@dataclass(frozen=True)
class Block:
    """A free block, or what a copied object has left behind."""

    address: int


Subject = int | Place | Block  # a number stands for that object


@dataclass(frozen=True)
class Telling:
    sentence: str
    lit: Sequence[Subject] = ()
    near: Sequence[Subject] = ()


PHASES = {
    "mark": "Mark: start from the roots, which are the variables, and follow every pointer.",
    "sweep": "Sweep: walk the heap from left to right. What has no mark cannot be reached.",
    "plan": "Plan: walk the heap, and give each marked object the lowest address not yet promised.",
    "update": "Update: before anything moves, change each pointer to its object's forwarding "
    "address.",
    "slide": "Slide: move each marked object to its forwarding address, lowest first, over the "
    "garbage.",
    "flip": "Flip: the empty half becomes to-space, with `scan` and `free` at its start. The roots "
    "go first.",
}


def told(moment: e.Moment, manager: str) -> Telling:
    heap = moment.heap
    match event := moment.event:
        case e.Began():
            room = f"The heap has {counted(len(heap.cells))}"
            room += ", of which half are kept empty for copying" * (manager == "copying")
            return Telling(f"{room}. An object takes one for its header, and one for each field.")
        case e.Stored(place, value):
            return Telling(f"`{place}` now {_holds(value, heap)}.", [place], heap.targets([value]))
        case e.Allocated():
            return Telling(_allocation(event), [event.number])
        case e.PassedOver(at, size, wanted):
            small = f"The free block at {at} has {counted(size)}, and {wanted} are needed"
            return Telling(f"{small}: follow its link.", [Block(at)])
        case e.Released(number, at, size):
            reasons = {"mark-sweep": "has no mark", "refcount": "has a count of 0"}
            freed = f"#{number} {reasons.get(manager, 'is freed')}, so its block of {counted(size)}"
            stale = [name for name, value in heap.roots.items() if _is_to(value, number)]
            sentence = f"{freed} joins the free list."
            if stale:
                sentence += f" That leaves {series(f'`{name}`' for name in stale)} dangling."
            return Telling(sentence, [Block(at)])
        case e.Coalesced(at, (first, second)):
            pair = f"The free blocks at {at} and {at + first} touch"
            return Telling(f"{pair}, so they coalesce into one of {first + second}.", [Block(at)])
        case e.NoRoom(wanted):
            return Telling(f"There is no room for a block of {counted(wanted)}: time to collect.")
        case e.Idle("free"):
            return Telling("Freeing null does nothing, as in C.")
        case e.Idle():
            return Telling(f"`collect` does nothing: `{manager}` never traces from the roots.")
        case e.Phase(name):
            return Telling(PHASES[name], near=[*heap.roots] if name in ("mark", "flip") else [])
        case e.Marked(number, via, is_news):
            verdict = ": mark it." if is_news else ", which is marked already: go no further."
            return Telling(f"`{via}` points to #{number}{verdict}", [number], [via])
        case e.Spared(number):
            return Telling(f"#{number} is marked: keep it, and clear its mark.", [number])
        case e.Planned(number, None):
            return Telling(f"#{number} has no mark, so it gets no address.", [number])
        case e.Planned(number, to):
            why = f"the marked objects before it fill {counted(to)}" if to else "it is the first"
            return Telling(f"#{number} gets the forwarding address {to}: {why}.", [number])
        case e.Redirected(place, number, old, new) if manager == "copying":
            found = f"`{place}` leads to a forwarding pointer at {old}: #{number} has been copied"
            return Telling(f"{found} already, so just change it to {new}.", [place], [Block(old)])
        case e.Redirected(place, number, old, new):
            change = f"stays {old}" if old == new else f"changes from {old} to {new}"
            sentence = f"`{place}` {change}, the forwarding address of #{number}."
            return Telling(sentence, [place], [number])
        case e.Moved(number, old, new):
            move = f"is already at {old}" if old == new else f"slides from {old} to {new}"
            return Telling(f"#{number} {move}, its forwarding address. Clear its mark.", [number])
        case e.Copied(number, old, new, via):
            copy = f"`{via}` points to #{number} in from-space. Copy it to {new}"
            sentence = f"{copy}, leave a forwarding pointer at {old}, and update `{via}`."
            return Telling(sentence, [number], [via, Block(old)])
        case e.Scanned(number):
            sentence = f"No field of #{number} points into from-space now, so `scan` passes it."
            if heap.cursors["scan"] == heap.cursors["free"]:
                sentence += " It has caught up with `free`: all that is reachable has been copied."
            return Telling(sentence, [number])
        case e.Collected(numbers, cells):
            gain = f"reclaimed {named(numbers)}: {counted(cells)}" if numbers else "no garbage"
            sentence = f"The collection has {'' if numbers else 'found '}{gain}."
            return Telling(sentence + " From-space is abandoned whole." * (manager == "copying"))
        case e.Counted(number, change, via):
            cause = f"`{via}` points to" if change > 0 else f"`{via}` has let go of"
            if not isinstance(via, str) and via.number not in heap.addresses:
                cause = f"#{via.number} has been freed, and its field {via.index} pointed to"
            count = f"{'rises' if change > 0 else 'falls'} to {heap.header(number).count}"
            return Telling(f"{cause} #{number}, whose count {count}.", [number], [via])
        case e.Stranded(numbers):
            return Telling(_loss(numbers, heap, manager))  # they turn red, which light would hide
        case e.Failed(message):
            return Telling(f"The script stops. {message[0].upper()}{message[1:]}.")
        case _:
            assert_never(event)


def _is_to(value: Value, number: int) -> bool:
    return isinstance(value, Pointer) and value.tag == number


def _holds(value: Value, heap: Snapshot) -> str:
    if not isinstance(value, Pointer):
        return "is null" if value is None else f"holds the number {value}"
    if value.tag not in heap.addresses:
        return f"dangles: it holds the address {value.address}, where #{value.tag} used to be"
    return f"points to #{value.tag}, at address {value.address}"


def _allocation(event: e.Allocated) -> str:
    needs, at = f"#{event.number} needs {counted(event.size)}", event.address
    if event.hole is None:
        return f"{needs}. It goes at {at}, and `free` moves on to {at + event.size}."
    if event.hole == event.size:
        return f"{needs}. The free block at {at} fits exactly, and leaves the list."
    rest = event.hole - event.size
    return f"{needs}. Split the free block of {event.hole} at {at}, leaving {rest} on the list."


def _loss(numbers: Sequence[int], heap: Snapshot, manager: str) -> str:
    lost = f"No variable leads to {named(numbers)} any more"
    if manager == "free-list":
        return f"{lost}. What cannot be named cannot be freed: this is a leak."
    if manager == "refcount":
        cycle = " → ".join(f"#{number}" for number in cycle_that_keeps(numbers[0], heap))
        return f"{lost}, but the cycle {cycle} keeps the counts above 0: this is a leak."
    return f"{lost}. Garbage stays where it is until the next collection."


def usage(heap: Snapshot) -> str:
    holes = heap.holes
    blocks = f", in blocks of {series(holes)}" if len(holes) > 1 else ""
    return f"{heap.room_of(heap.addresses)} in use, {sum(holes)} free{blocks}"


def spelt(value: Value) -> str:
    if isinstance(value, Pointer):
        return f"@{value.address}"
    return "null" if value is None else str(value)


def summary(heap: Snapshot, manager: str) -> Iterator[str]:
    """The lines of the text twin."""

    def described(value: Value) -> str:
        if not isinstance(value, Pointer):
            return spelt(value)
        return f"#{value.tag}" + " (freed)" * (value.tag not in heap.addresses)

    yield f"{manager}, {counted(len(heap.cells))}: {usage(heap)}"
    if heap.roots:
        yield ", ".join(f"{name} = {described(value)}" for name, value in heap.roots.items())
    for number, address in heap.addresses.items():
        line = f"#{number} at {address}: [{', '.join(map(described, heap.fields(number)))}]"
        line += f", count {heap.header(number).count}" * (manager == "refcount")
        yield line + f", {garbage_word(manager)}" * (number in heap.garbage)


def garbage_word(manager: str) -> str:
    return "leaked" if manager in ("free-list", "refcount") else "garbage"
