"""The answer is C: functions for the tests to call, or a whole program."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache, partial

from glasscc import libc
from glasscc.backends import mips
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.homework.code import dialects, running
from glasscc.homework.code.cases import Claim
from glasscc.homework.code.harness import NOTHING, Harness, build, functions_in
from glasscc.homework.exercise import Exercise
from glasscc.homework.kind import Kind
from glasscc.ir import code as ir
from glasscc.ir import references
from glasscc.machine.console import Console
from glasscc.machine.emulator import Machine
from glasscc.machine.linker import Image
from glasscc.machine.memory import Memory
from glasscc.machine.result import Result
from glasscc.program import library_for
from glasscc.runtime.watcher import Watcher
from glasscc.source import Source, Span


class CompiledAnswer:
    def __init__(self, exercise: Exercise, answer: Source, claims: Sequence[Claim]) -> None:
        self.answer = answer
        is_c = dialects.dialect_of(exercise) == "c"
        self._whole = None if is_c else dialects.Whole(exercise, answer)
        self.harness = self._whole.build(claims) if self._whole else _in_c(exercise, answer, claims)
        self._linked: dict[bool, tuple[Image, Memory, ir.Module]] = {}

    def start(self, entry: str, is_hidden: bool, console: Console) -> tuple[Machine, running.Run]:
        needed = running.reached(self.harness.module, [entry])
        if not needed.functions:
            raise CompileError(Diagnostic("there is no `main` to run", Span(self.answer, 0, 0)))
        library_for(needed)  # a function that is missing costs only the tests that reach it
        if is_hidden not in self._linked:
            self._linked[is_hidden] = self._link(is_hidden)
        image, memory, module = self._linked[is_hidden]
        image = replace(image, entry=running.index_of(image.labels[entry]))
        machine = Machine(image, memory.copy(), console)
        watcher = Watcher(machine, module)

        def run(limit: int) -> Result:
            with self._whole.blaming_the_parts() if self._whole else nullcontext():
                return watcher.run(limit)

        return machine, run

    def _link(self, is_hidden: bool) -> tuple[Image, Memory, ir.Module]:
        own = running.reached(self.harness.module, running.entries(self.harness, is_hidden))
        outside = references.outside_references(own)
        library, memory = libc.reached(outside), Memory()
        missing = {name: 0 for name in outside if not libc.defines(name)}
        return mips.load(own, library, memory, missing), memory, references.joined(own, library)


def _in_c(exercise: Exercise, answer: Source, claims: Sequence[Claim]) -> Harness:
    given, asked = exercise.given or NOTHING, _asked(exercise)
    if not asked and exercise.solution is None:
        asked = functions_in(answer, given)
    return build(given, answer, asked, claims)


@lru_cache(maxsize=128)
def _asked(exercise: Exercise) -> frozenset[str]:
    return functions_in(exercise.solution or exercise.starter, exercise.given or NOTHING)


C = Kind(
    "c",
    "Code in C or a course's language, marked by tests in equal shares.",
    "C as in a file: functions, with any types, globals and macros that they need.",
    partial(running.check, CompiledAnswer),
    options=(running.BUDGET, *dialects.OPTIONS),
)
