"""Run compiled C with a shadow beside it, and tell of a fault in the program's own terms."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from glasscc.arithmetic import Scalar
from glasscc.backends.mips import label_of, translation_at
from glasscc.diagnostics import Diagnostic, RunError
from glasscc.ir import code as ir
from glasscc.machine.emulator import Machine
from glasscc.machine.faults import Fault
from glasscc.machine.memory import IN_PAGE, PAGE_OF
from glasscc.machine.result import Result
from glasscc.machine.semantics import Step
from glasscc.machine.translation.twins import Twin
from glasscc.runtime import mistakes
from glasscc.runtime.assembly import index_at
from glasscc.runtime.hooks import Hook, Hooks
from glasscc.runtime.hooks_optimised import OptimisedHooks
from glasscc.runtime.routines import routine_of
from glasscc.runtime.shadow import LIBRARY, Region, Shadow
from glasscc.source import Span
from glasscc.wording import quotation

MOST_WARNINGS = 20
_read_word: Callable[[bytearray, int], tuple[int, ...]] = Scalar.I32.format.unpack_from


class Watcher:
    """Attaches itself to a machine that has not started, and keeps `shadow` up to date.

    Unless `is_strict`, it follows the run and lets every mistake go ahead. A picture that shows
    which locals have no value yet needs `tracks_every_local`; the checks alone do not.
    """

    def __init__(
        self,
        machine: Machine,
        module: ir.Module,
        shadow: Shadow | None = None,
        *,
        is_strict: bool = True,
        tracks_every_local: bool = False,
    ) -> None:
        self.machine, self.module, self.shadow = machine, module, shadow or Shadow()
        self.is_strict, self.tracks_every_local = is_strict, tracks_every_local
        self.warnings: dict[Span | None, Diagnostic] = {}  # one for each variable
        self._literals = {data.variable.name for data in module.globals if data.is_literal}
        self._hooks: dict[ir.Function, Hooks] = {}
        inner, machine.instrument = machine.instrument, self._instrumented
        machine.booster.add_twin(self._twin, inner)
        self._tag_static_pointers()
        self.shadow.trust_marks()

    def run(self, limit: int | None = None) -> Result:
        try:
            result = self.machine.run(limit)
        except RunError as error:
            raise self.explained(error) from None
        while self.shadow.stack:  # `exit` leaves calls unfinished
            self.shadow.leave()
        return replace(result, warnings=tuple(self.warnings.values()))

    def explained(self, error: RunError) -> RunError:
        """The same fault, with the call stack, and with the warnings that may have led to it."""
        [diagnostic], stack = error.diagnostics, self.shadow.stack
        notes = (*diagnostic.notes, *mistakes.call_stack(stack))
        diagnostic = replace(diagnostic, notes=notes)
        if diagnostic.message.startswith("stack overflow"):
            message, fix = mistakes.overflow(stack, diagnostic)
            diagnostic = replace(diagnostic, message=message, help=fix)
        is_echo = diagnostic.message.startswith("wild pointer")
        better = RunError(diagnostic, *(() if is_echo else self.warnings.values()))
        better.stdout = error.stdout
        return better

    # What the hooks need

    def word_at(self, address: int) -> int:
        """Signed, as in a register. Looking never faults: that is for the program to do."""
        page = self.machine.cpu.memory.pages.get(address & (PAGE_OF | 3))
        return _read_word(page, address & IN_PAGE)[0] if page else 0

    def address_of(self, variable: ir.Var) -> int:
        return self.machine.image.labels[label_of(variable.name)]

    def region_of(self, variable: ir.Var) -> Region:
        if variable.name.startswith(ir.LIBRARY_PREFIX):
            return LIBRARY
        sized = next((g.variable for g in self.module.globals if g.variable == variable), variable)
        return self.shadow.static(sized, self.address_of(sized), sized.name in self._literals)

    def static_at(self, address: int) -> Region | None:
        """The program's own global or literal at `address`: for pictures, not for checks."""
        for variable in (data.variable for data in self.module.globals):
            is_own = not variable.name.startswith(ir.LIBRARY_PREFIX)
            if is_own and 0 <= address - self.address_of(variable) < variable.size:
                return self.region_of(variable)
        return None

    def stop(self, fault: Fault) -> None:
        if self.is_strict:
            raise fault

    def refuse_access(
        self, instruction: ir.Load | ir.Store, region: Region | None, address: int, size: int
    ) -> None:
        verb = "reads" if isinstance(instruction, ir.Load) else "writes"
        doer = quotation(instruction.span)
        for activation in reversed(self.shadow.stack):
            if not activation.is_library:
                break
            doer = f"`{activation.function.span.text}`"  # ends as the one that the student called
        if region is None:
            self.stop(mistakes.stray_access(doer, verb, address))
        else:
            is_live = region in self.shadow.live
            self.stop(mistakes.bad_access(doer, verb, region, address, size, is_live))

    def warn(self, what: str, span: Span, declared: Span | None) -> None:
        is_new = declared not in self.warnings and len(self.warnings) < MOST_WARNINGS
        if self.is_strict and is_new:
            self.warnings[declared] = mistakes.never_assigned(what, span, declared)

    # Putting the hooks in

    def _tag_static_pointers(self) -> None:
        for data in self.module.globals:
            for datum in data.data:
                if isinstance(datum.value, ir.Address):
                    place, target = (
                        self.address_of(data.variable) + datum.offset,
                        datum.value.variable,
                    )
                    value = self.address_of(target) + datum.addend
                    if self.word_at(place) == value:  # in a notebook, it may have moved on
                        self.shadow.words[place] = value, self.region_of(target)

    def _instrumented(self, index: int, step: Step) -> Step:
        for hook in reversed(self.hooks_at(index, self.hooks_of)):
            step = (_after if self.is_strict else _leniently_after)(hook, step)
        return step

    def _twin(self) -> Twin:
        from glasscc.runtime.translated.watcher_twin import WatcherTwin

        return WatcherTwin(self)

    def hooks_at(self, index: int, hooks_of: Callable[[ir.Function], Hooks]) -> list[Hook]:
        """All that must be done before one machine instruction, in order."""
        image = self.machine.image
        function, line = translation_at(image, index)
        previous, before = translation_at(image, index - 1) if index else (None, line)
        mnemonic = image.statements[index].instruction.mnemonic
        if previous is function and line.origin is before.origin and mnemonic not in ("jal", "jr"):
            return []  # the middle of a translation, as most instructions are
        hooks: list[Hook] = []
        if function:
            hooks += hooks_of(function).at(line, before if previous is function else None)
        # A leaf may have no prologue, to be entered in.
        if mnemonic == "jal" and (leaf := self._leaf_called_at(index)):
            hooks.append(hooks_of(leaf).enter())
        return hooks

    def hooks_of(self, function: ir.Function) -> Hooks:
        if function not in self._hooks:
            kind = OptimisedHooks if function.tuning else Hooks
            self._hooks[function] = kind(self, routine_of(function))
        return self._hooks[function]

    def _leaf_called_at(self, index: int) -> ir.Function | None:
        image = self.machine.image
        callee, _ = translation_at(image, index_at(image.values(index)[-1]))
        is_own = callee and not callee.span.source.is_library
        return callee if callee and is_own and routine_of(callee).frame.is_leaf else None


def _after(hook: Hook, step: Step) -> Step:
    def watched() -> int:
        hook()
        return step()

    return watched


def _leniently_after(hook: Hook, step: Step) -> Step:
    """Once a program has smashed its stack, it may run code that no call entered."""

    def watched() -> int:
        with suppress(LookupError):
            hook()
        return step()

    return watched
