"""Match each `ARG` with its `CALL`.

`ARG` pushes a value, and `CALL` pops one for each `PARAM` of its function. Other lines may come
between them, even jumps and other calls, so we follow every path and count what is waiting.
"""

from collections.abc import Callable, Sequence

from glasscc.diagnostics import CompileError, Diagnostic, Note
from glasscc.ir import code as ir
from glasscc.ir.reading import statements as s

Callee = Callable[[s.Name], ir.Function]


def waiting_arguments(body: Sequence[s.Executable], callee: Callee) -> dict[int, int]:
    """For each line that can be reached, by its index: how many are waiting as it begins."""
    labels = {line.name.text: i for i, line in enumerate(body) if isinstance(line, s.Label)}
    waiting: dict[int, int] = {}
    # With each line go the `ARG` or `CALL` to blame if something is left over, and its count.
    pending: list[tuple[int, int, int]] = [(0, 0, 0)]
    culprits: dict[int, int] = {}
    while pending:
        index, depth, culprit = pending.pop()
        if index in waiting:
            if depth != waiting[index]:
                culprit = culprit if depth > waiting[index] else culprits[index]
                raise _mismatch(body[culprit], waiting[culprit], callee)
            continue
        waiting[index], culprits[index] = depth, culprit
        line = body[index] if index < len(body) else None
        if isinstance(line, s.Arg):
            depth, culprit = depth + 1, culprit if depth else index
        elif isinstance(line, s.Call):
            wanted = len(callee(line.function).parameters)
            if line.count not in (None, wanted):
                message = f"{_takes(line, wanted)}, but this call passes {line.count}"
                raise CompileError(Diagnostic(message, line.span))
            if depth < wanted:
                raise _mismatch(line, depth, callee)
            if depth > wanted and isinstance(body[culprit], s.Arg):
                culprit = index
            depth -= wanted
        if line is None or isinstance(line, s.Return):
            if depth:
                raise _mismatch(body[culprit], waiting[culprit], callee)
            continue
        if isinstance(line, s.Goto | s.If):
            pending.append((labels[line.target.text], depth, culprit))
        if not isinstance(line, s.Goto):
            pending.append((index + 1, depth, culprit))
    return waiting


def _takes(call: s.Call, wanted: int) -> str:
    return f"`{call.function.text}` takes {wanted} argument{'s' * (wanted != 1)}"


def _mismatch(line: s.Executable, given: int, callee: Callee) -> CompileError:
    if not isinstance(line, s.Call):
        message = "there is a path on which no `CALL` takes this `ARG`"
        return CompileError(Diagnostic(message, line.span))
    function = callee(line.function)
    wanted = len(function.parameters)
    word = "param" if line.is_in_order or line.count else "ARG"
    message = (
        f"{_takes(line, wanted)}, "
        f"but {given} `{word}` line{' comes' if given == 1 else 's come'} before this call"
    )
    notes = () if function.span.source.is_library else (Note(function.span, "defined here"),)
    return CompileError(Diagnostic(message, line.span, notes=notes))
