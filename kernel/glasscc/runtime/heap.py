"""Follow the allocator from outside: what a call gives it, and what it gives back."""

from glasscc.runtime import mistakes
from glasscc.runtime.shadow import Activation, Region, Shadow, Tag


def check_release(shadow: Shadow, function: str, address: int, tag: Tag) -> None:
    """`free` and `realloc` take only the start of a live block, or NULL."""
    block = shadow.blocks.get(address)
    if address == 0 or (block and tag in (block, None)):
        return
    if tag is None:
        holders = (b for b in shadow.blocks.values() if 0 <= address - b.start < b.size)
        tag = next(holders, shadow.freed.get(address))
    raise mistakes.bad_free(function, tag, address, tag in shadow.live)


def record(shadow: Shadow, finished: Activation, result: int) -> Tag:
    """Note what a call of the allocator has done, and give the tag of its result."""
    site = finished.call.span if finished.call else None
    old, size = None, 0
    match finished.function.span.text, finished.arguments:
        case "malloc", (size,):
            marks = bytearray(size if result else 0)
        case "calloc", (count, each):
            size = count * each
            marks = bytearray(b"\1") * (size if result else 0)
        case "realloc", (address, size) if result or not size:
            old = shadow.blocks.pop(address, None)
            kept = shadow.live.pop(old)[:size] if old else b"\1" * size * bool(address)
            marks = bytearray(kept).ljust(size, b"\0")
        case "free", (address,):
            if old := shadow.blocks.pop(address, None):
                del shadow.live[old]
            result = 0
    if old:
        old.freed_at = site
        if shadow.stack and shadow.stack[-1].function.tuning:
            shadow.freed[old.start] = old
    if not result:
        return None
    if old and old.start != result:
        for offset in range(0, min(old.size, size), 4):
            if word := shadow.words.get(old.start + offset):
                shadow.words[result + offset] = word
    shadow.freed.pop(result, None)
    block = shadow.blocks[result] = Region("heap", result, size, span=site)
    shadow.live[block] = marks
    return block
