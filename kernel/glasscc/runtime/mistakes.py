"""The sentences for memory errors."""

import re
from itertools import groupby

from glasscc.diagnostics import Diagnostic, Note
from glasscc.frontend.types import ILP32, Array, element_of
from glasscc.machine.faults import Fault
from glasscc.runtime.shadow import Activation, Region
from glasscc.source import Span
from glasscc.wording import quotation

MOST_CALLS_SHOWN = 6


def _fault(message: str, help: str = "", *notes: Note) -> Fault:
    return Fault(message, help, notes=notes)


def named(span: Span, otherwise: str) -> str:
    """The expression itself; but inside a macro, all that we know is the macro's use."""
    return otherwise if re.fullmatch(r"\w+\s*\(.*\)", span.text, re.S) else quotation(span)


def subscript(span: Span, index: int, length: int) -> Fault:
    depth, text = 0, span.text.strip("() ") if span.text.startswith("(") else span.text
    for place in reversed(range(len(text))):
        depth += (text[place] == "]") - (text[place] == "[")
        if depth == 0:
            break
    array = f"`{text[:place].strip()}`" if text.endswith("]") and place else "this array"
    return _fault(
        f"subscript {index} is outside {array}, which has {_counted(length, 'element')}",
        f"its subscripts run from 0 to {length - 1}",
    )


def bad_access(
    doer: str, verb: str, region: Region, address: int, size: int, is_live: bool
) -> Fault:
    """`doer` is the student's expression, or the library function that they called."""
    notes = _origin(region)
    if region.kind == "null":
        return stray_access(doer, verb, 0)
    if region.kind == "wild":
        return _fault(
            f"wild pointer: {doer} {verb} through {region.name}, which was never assigned",
            "make it point at a variable, or at memory from `malloc`, first",
        )
    if region.kind == "heap" and not is_live:
        return _fault(
            f"use after `free`: {doer} {verb} a block that has been freed",
            "",
            *notes,
            *_freeing(region),
        )
    if region.kind == "local" and not is_live:
        return _fault(
            f"dangling pointer: {doer} {verb} {_name(region)}, which ended when "
            f"{region.owner} returned or left its block",
            "a local ends with its call: use `malloc`, or let the caller provide the memory",
            *notes,
        )
    offset = address - region.start
    if region.kind == "literal" and 0 <= offset < region.size and verb == "writes":
        return _fault(
            f"{doer} writes to a string literal, which cannot be changed",
            f"for a copy that can, declare an array: `char text[] = {region.name[:40]};`",
            *notes,
        )
    side = "before the start" if offset < 0 else "past the end"
    if isinstance(region.type, Array):
        each = ILP32.size_of(element_of(region.type))
        index = offset // each if offset < 0 else max(offset, region.size) // each
        extent = f"element {index}, but it has {_counted(region.size // each, 'element')}"
    else:
        reach = f"byte {offset}" if size == 1 else f"bytes {offset} to {offset + size - 1}"
        extent = f"{reach}, but it has {_counted(region.size, 'byte')}"
    return _fault(f"{doer} {verb} {side} of {_name(region)}: {extent}", "", *notes)


def stray_access(doer: str, verb: str, address: int) -> Fault:
    """Through a pointer that was made from no object."""
    if address:
        message = f"wild pointer: {doer} {verb} at address {address}, where there is nothing"
        return _fault(message, "a number has been used as a pointer: is an `&` missing?")
    return _fault(
        f"null pointer: {doer} {verb} through a pointer that is `NULL`",
        "test the pointer before you follow it",
    )


def bad_free(function: str, region: Region | None, address: int, is_live: bool) -> Fault:
    if region and region.kind == "heap" and not is_live:
        message = f"double `free`: `{function}` is given a block that has already been freed"
        return _fault(message, "", *_origin(region), *_freeing(region))
    if region is None:
        given = f"{address:#010x}, which is not the start of a block"
    elif region.kind == "heap":
        given = f"a pointer {_counted(address - region.start, 'byte')} from the start of its block"
    elif region.kind == "wild":
        given = f"{region.name}, which was never assigned"
    else:
        given = f"the address of {_name(region)}, which is not on the heap"
    return _fault(
        f"invalid `free`: `{function}` is given {given}",
        "pass it only what `malloc`, `calloc` or `realloc` returned",
        *(_origin(region) if region else ()),
    )


def never_assigned(what: str, span: Span, declared: Span | None) -> Diagnostic:
    notes = (Note(declared, "declared here, with no value"),) if declared else ()
    why = "a local starts with whatever was in the stack; give it a value first"
    return Diagnostic(f"{what} is read before it is assigned", span, "", notes, why, "warning")


def call_stack(stack: list[Activation]) -> list[Note]:
    """The calls in the student's code, innermost first, with recursion folded."""
    calls = [
        (a.function.span.text, a.call.span) for a in reversed(stack) if a.call and not a.is_library
    ]
    notes = []
    for (name, span), same in groupby(calls):
        times = sum(1 for _ in same)
        notes.append(Note(span, f"in this call of `{name}`" + f", {times:,} deep" * (times > 1)))
    if (hidden := len(notes) - MOST_CALLS_SHOWN) > 0:
        last = Note(notes[-1].span, f"after {_counted(hidden, 'more call')}, {notes[-1].label}")
        notes[MOST_CALLS_SHOWN - 1 :] = [last]
    return notes


def overflow(stack: list[Activation], original: Diagnostic) -> tuple[str, str]:
    """A better headline and help for a stack overflow, where recursion is the cause."""
    names = [activation.function.span.text for activation in stack if not activation.is_library]
    cycle = sorted(set(names[len(names) // 2 :]), key=names[len(names) // 2 :].index)
    repeated = [f"`{name}`" for name in cycle[:4] if names.count(name) > 2]
    if not repeated:
        return original.message, "a big array belongs outside any function, or in `malloc`'s heap"
    who = (
        f"{repeated[0]} called itself"
        if len(repeated) == 1
        else f"{' and '.join(repeated)} called one another"
    )
    return (
        f"{original.message}, as {who} {len(names) - names.index(cycle[0]):,} calls deep",
        "runaway recursion: there must be a base case, and every call must get nearer to it",
    )


def _name(region: Region) -> str:
    if region.kind == "heap":
        return "a heap block"
    if region.kind == "literal":
        return "a string literal"
    return f"`{region.name}`" if region.name else "the arguments of a call"


def _origin(region: Region) -> tuple[Note, ...]:
    label = {"heap": "allocated here", "literal": "the literal"}.get(region.kind, "declared here")
    return (Note(region.span, label),) if region.span else ()


def _freeing(region: Region) -> tuple[Note, ...]:
    return (Note(region.freed_at, "freed here"),) if region.freed_at else ()


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
