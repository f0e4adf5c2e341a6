"""What a recording says at each step."""

import re
from collections.abc import Iterator, Sequence

from glasscc.backends.mips.target import MIPS
from glasscc.ir import code as ir
from glasscc.ir.code import scalar_of
from glasscc.runtime import inspection_frames as frames
from glasscc.runtime.inspection_calls import is_cell, is_own, name_of
from glasscc.runtime.recording_stops import Stage, Stop
from glasscc.runtime.routines import routine_of
from glasscc.runtime.shadow import Activation
from glasscc.runtime.watcher import Watcher
from glasscc.source import Span
from glasscc.wording import series

LONGEST_QUOTE = 60
MOST_LISTED = 4


def code(text: str) -> str:
    text = " ".join(text.split()).replace("`", "'")
    return f"`{text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + '…'}`"


def listed(things: Sequence[str], most: int = MOST_LISTED) -> str:
    if len(things) > most:
        things = [*things[: most - 1], f"{len(things) - most + 1} more"]
    return series(things)


def statement(span: Span) -> str:
    return f"Next: {code(span.text)}"


def verdict(latest: Stop | None, stop: Stop) -> str:
    """Why the run has come to `stop`, if the statement before it was a test."""
    here = stop.span if stop.stage is Stage.STATEMENT else None
    if not (latest and latest.outcomes and here in latest.outcomes):
        return ""
    test = re.sub(r"(?s)\A(?:if|while)\s*\((.*)\)\Z", r"\1", latest.span.text)
    return f"{code(test)} was {'true' if here == latest.outcomes[0] else 'false'}. "


def of_stop(stop: Stop, watcher: Watcher, active: Activation) -> tuple[str, list[int]]:
    """The sentence, and the offsets of the slots that it is about. `active` is the call in hand."""
    name, frame = f"`{name_of(stop.function)}`", active.frame
    match stop.stage:
        case Stage.STATEMENT:
            return statement(stop.span), []
        case Stage.ARGUMENTS_PASSED:
            assert stop.call is not None
            return _arguments_passed(stop.function, stop.call, watcher)
        case Stage.RETURN_ADDRESS_SAVED:
            start = "`jal` jumps to" if active.call else "The run starts at"
            return (
                f"{start} {name}, with the return address in `$ra`. {name} pushes two words and "
                "saves `$ra` in the first, since any call that it makes will overwrite `$ra`."
            ), [4]
        case Stage.LINKED:
            return (
                f"{name} saves its caller's `$fp` as the control link, and points `$fp` at that "
                "word. `$fp` now stays put, so all in the frame has a fixed offset from it."
            ), [0]
        case Stage.ROOM_MADE:
            purpose = listed([*_contents(active)])
            return f"`$sp` moves down {frame.size:,} bytes, to make room for {purpose}.", []
        case Stage.ARGUMENTS_STORED:
            copied = listed([f"`{p.name}` from `{r}`" for p, r in frame.arrivals.items()])
            return (
                f"{name} copies {copied} into its frame, which frees the argument registers "
                "for other calls."
            ), [frame.variables[parameter] for parameter in frame.arrivals]
        case Stage.FINISHED:
            return _finished(stop.function, watcher), []
        case Stage.GIVEN_BACK:
            return (
                f"{name} gives back its frame by moving `$sp` to 8 above `$fp`. Nothing is erased: "
                "the next call will simply write over it."
            ), []
        case Stage.UNLINKED:
            return (
                "`$ra` is reloaded from the return address, and `$fp` from the control link."
            ), [4, 0]
        case Stage.RETURNED:
            return _returned(active, watcher), []
        case Stage.ENTERED:
            return _entered(watcher.shadow.stack[-1]), []


def _entered(active: Activation) -> str:
    """The whole prologue of an optimised function."""
    name, frame = f"`{name_of(active.function)}`", active.frame
    start = f"`jal` jumps to {name}" if active.call else f"The run starts at {name}"
    if frame.size < 0:
        return (
            f"{start}, which calls nothing and keeps everything in registers, so it needs no frame."
        )
    saved = ["$ra"] * (not frame.is_leaf) + ["$fp"] * frame.has_frame_pointer
    saved = [f"`{register}`" for register in (*saved, *frame.saved_registers)]
    deeds = [f"moves `$sp` down {frame.size + MIPS.linkage:,} bytes"]
    deeds += [f"saves {listed(saved)}"] * bool(saved)
    fp = (
        ""
        if frame.has_frame_pointer
        else " It leaves `$fp` alone, and reaches its frame from `$sp`."
    )
    return f"{start}, which {' and '.join(deeds)}.{fp}"


def _arguments_passed(
    caller: ir.Function, call: ir.Call, watcher: Watcher
) -> tuple[str, list[int]]:
    routine = routine_of(caller)
    saved = [routine.allocation.registers[temp] for temp in routine.allocation.saved.get(call, ())]
    places, _ = MIPS.pass_arguments(map(scalar_of, call.arguments))
    passed = [
        f"{frames.in_register(watcher, place, scalar_of(argument))} in `{place}`"
        for argument, place in zip(call.arguments, places, strict=True)
        if isinstance(place, str)
    ]
    if (rest := len(places) - len(passed)) > 0:
        passed.append(f"{rest} more on the stack")
    deeds = [f"puts {listed(passed, len(passed))}"] if passed else []
    if saved:
        registers = listed([f"`{register}`" for register in saved])
        deeds.insert(0, f"saves {registers} (the call may overwrite any register)")
    sentence = f"For {code(call.span.text)}, the caller {' and '.join(deeds)}."
    plain = f"{code(call.span.text)} has no arguments, so the caller has only to jump."
    return sentence if deeds else plain, [routine.frame.saved_registers[r] for r in saved]


def _contents(active: Activation) -> Iterator[str]:
    frame, function = active.frame, active.function
    named = [variable for variable in function.locals if variable.span]
    wanted = {
        "arguments": bool(frame.arrivals),
        "locals": bool(named),
        "temporaries": len(frame.variables) > len(function.parameters) + len(named)
        or bool(frame.saved_registers),
        "the arguments that it will pass": bool(frame.outgoing),
    }
    return (what for what, is_wanted in wanted.items() if is_wanted)


def _result(function: ir.Function, watcher: Watcher) -> tuple[str, str]:
    assert function.result is not None
    register = MIPS.registers_for(function.result).result
    return frames.in_register(watcher, register, function.result), f"`{register}`"


def _finished(function: ir.Function, watcher: Watcher) -> str:
    name = f"`{name_of(function)}`"
    if is_cell(function):
        return "The cell has run to its end."
    if function.result:
        value, register = _result(function, watcher)
        return f"{name} leaves its result, {value}, in {register}, where its caller will look."
    if function.parameters and not function.parameters[0].span:
        return f"{name} has copied its result to the room that the caller made for it."
    return f"{name} has finished, and has no result."


def _returned(finished: Activation, watcher: Watcher) -> str:
    stack, call = watcher.shadow.stack, finished.call
    if not (stack and call and is_own(stack[-1].function, watcher.module)):
        return "`jr $ra` jumps back to the start-up code."
    allocation = routine_of(stack[-1].function).allocation
    deeds = []
    if call.dest:
        value, register = _result(finished.function, watcher)
        deeds.append(f"takes {value} from {register}")
    if saved := [f"`{allocation.registers[temp]}`" for temp in allocation.saved.get(call, ())]:
        deeds.append(f"reloads {listed(saved)}")
    then = " and ".join(deeds) or "carries on"
    back = f"`jr $ra` jumps back to line {call.span.line}, where the caller {then}."
    if not finished.function.tuning or finished.frame.size < 0:
        return back
    restored = listed([f"`{register}`" for register in finished.frame.saved_registers])
    reloads = f"reloads {restored} and " if restored else ""
    return f"{finished.name} {reloads}gives back its frame. {back}"
