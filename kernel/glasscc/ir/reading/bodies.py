"""Turn a function's statements into instructions.

A line may say more than an instruction can. `*x := *y + #1` becomes a load, an addition and a
store, which all have that line's span and together count as one line executed.
"""

import re
from collections.abc import Callable, Sequence
from typing import NoReturn, assert_never

from glasscc.arithmetic import COMPARISONS, Scalar, convert
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.frontend import types
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.printer import MINDS_THE_SIGN, PASS, TYPE_NAMES, operand_text
from glasscc.ir.reading import statements as s
from glasscc.ir.reading.arguments import Callee, waiting_arguments
from glasscc.ir.reading.variables import Variables, held_as

DISCARDED = re.compile(r"_+\d*")
ON_FLOATS = ("+", "-", "*", "/", *COMPARISONS)


class Body:
    def __init__(
        self, head: ir.Function, lines: Sequence[s.Executable], names: Variables, callee: Callee
    ) -> None:
        self.head, self.lines, self.names, self.callee = head, lines, names, callee
        self.code: list[ir.Instruction] = []
        self.costs: dict[ir.Instruction, int] = {}
        self.span = head.span
        self._uncounted = 0  # lines that have made no instruction yet
        self._waiting = {} if names.is_fragment else waiting_arguments(lines, callee)
        self._is_book = False  # whether this line is in a book's notation
        self._arguments: list[Operand] = []  # of the `ARG` lines just before this one
        self._kept: dict[tuple[int, Scalar], Var] = {}  # earlier ones, by depth and type

    def build(self, report: Report) -> ir.Function:
        counted = self.head.span  # one line may hold several statements, as `f(a, b)` does
        for index, line in enumerate(self.lines):
            try:
                if not self.names.is_fragment:
                    self._keep_arguments(line, index)
                if not (line.is_book and isinstance(line, s.Label)):
                    self._uncounted += line.span != counted
                    counted = line.span
                self.span, self._is_book = line.span, line.is_book
                self._translate(line, index)
            except CompileError as error:
                report.add(error.diagnostics[0])
        if not (self.code and isinstance(self.code[-1], ir.Return)):
            if self.names.is_fragment:
                self.span = self.span._replace(start=self.span.end)  # empty: it stands for EXIT
            elif self._is_book:
                self.span = self.head.span
            self._return(None)
        head = self.head
        locals_ = tuple(v for v in self.names.own.values() if v.role == "local")
        body = tuple(self.code)
        return ir.Function(head.name, head.parameters, locals_, head.result, body, head.span)

    def _translate(self, line: s.Executable, index: int) -> None:
        span = line.span
        match line:
            case s.Param() | s.Dec():
                pass
            case s.Label(name):
                self._emit(ir.Label(name.text, span=span))
            case s.Goto(target):
                self._emit(ir.Jump(target.text, span=span))
            case s.If(op, left, right, target):
                a, b = self._operands(op, left, right)
                self._emit(ir.Branch(op.removesuffix("u"), a, b, target.text, span=span))
            case s.Copy(place, casts, value):
                self._copy(place, casts, value)
            case s.Unary(place, op, value):
                a, _ = self._operands(op, value, Const(0))
                self._assign(place, held_as(a.scalar), lambda to: ir.Unary(to, op, a, span=span))
            case s.Binary(place, written, left, right):
                op, (a, b) = written.removesuffix("u"), self._operands(written, left, right)
                kind = Scalar.I32 if op in COMPARISONS or isinstance(a, Address) else scalar_of(a)
                self._assign(place, kind, lambda to: ir.Binary(to, op, a, b, span=span))
            case s.Allocate(place, length, size, below):
                a, element = self._word(length), types.Array(types.CHAR, size)
                top = self._word(below) if below else None
                self._assign(
                    place, Scalar.I32, lambda to: ir.Allocate(to, a, element, top, span=span)
                )
            case s.Arg(value) if self.names.is_fragment and not self._is_in_a_call(index):
                self._emit(ir.Call(None, PASS, (self._value(value),), span=span))
            case s.Arg(value):
                self._arguments.append(self._value(value))
            case s.Call() if self.names.is_fragment:
                self._call_unknown(line)
            case s.Call():
                self._call(line, index)
            case s.Read(place):
                self._assign(place, Scalar.I32, lambda to: ir.Call(to, ir.READ, (), span=span))
            case s.Write(value):
                shown = self._value(value)
                if not self.names.is_fragment:
                    if line.is_book and scalar_of(shown).is_float:
                        self._refuse("only an integer can be printed", "convert it: `n := (int) x`")
                    shown = self._as(shown, Scalar.I32)
                self._emit(ir.Call(None, ir.WRITE, (shown,), span=span))
            case s.Return(value):
                self._return(value)
            case _:
                assert_never(line)

    def _emit(self, instruction: ir.Instruction) -> None:
        self.code.append(instruction)
        self.costs[instruction], self._uncounted = self._uncounted, 0

    def _refuse(self, message: str, help: str = "") -> NoReturn:
        raise CompileError(Diagnostic(message, self.span, help=help))

    # Values

    def _value(self, value: s.Value, pointee: Scalar = Scalar.I32) -> Operand:
        match value:
            case Const():
                return value
            case s.AddressOf(name):
                return Address(self.names[name])
            case s.Name() if self.names[value].scalar:
                return self.names[value]
            case s.Name() if self._is_book:
                return Address(self.names[value])
        dest = self.names.fresh(self._element(value) or pointee)
        self._load(dest, value)
        return dest

    def _element(self, place: s.Value) -> Scalar | None:
        return self.names.element(place.base) if isinstance(place, s.Indexed) else None

    def _load(self, dest: Var, place: s.Place) -> None:
        address, index = self._cell(place)
        self._emit(ir.Load(dest, address, index=index, span=self.span))

    def _store(self, place: s.Place, value: Operand) -> None:
        if kind := self._element(place):
            value = self._as(value, kind)
        address, index = self._cell(place)
        self._emit(ir.Store(address, value, index=index, span=self.span))

    def _cell(self, place: s.Place) -> tuple[Operand, Operand | None]:
        """An address and an index. In the course, an array's bare name means its first word."""
        if isinstance(place, s.Name):
            return Address(self.names[place]), None
        if isinstance(place, s.Through):
            return self._word(place.pointer), None
        index, right = self._word(place.index), place.right and self._word(place.right)
        is_memory = self.names.is_memory(place.base)
        if is_memory and right and place.op == "+":
            return index, right
        if right:
            total = self.names.fresh(Scalar.I32)
            self._emit(ir.Binary(total, place.op, index, right, span=self.span))
            index = total
        if is_memory:
            return index, None
        base = self.names[place.base]
        return self._as(base, Scalar.I32) if base.scalar else Address(base), index

    def _word(self, value: s.Value) -> Operand:
        return self._as(self._value(value), Scalar.I32)

    def _operands(self, op: str, left: s.Value, right: s.Value) -> tuple[Operand, Operand]:
        a, b = self._value(left), self._value(right)
        floats = [scalar_of(operand) for operand in (a, b) if scalar_of(operand).is_float]
        if floats and op not in ON_FLOATS:
            self._refuse(f"`{op}` works on integers, not on a `{TYPE_NAMES[floats[0]]}`")
        kind = floats[0] if floats else Scalar.U32 if op.endswith("u") else Scalar.I32
        if isinstance(a, Address) and op in MINDS_THE_SIGN:
            a = self._converted(a, kind)
        return self._as(a, kind), self._as(b, kind)

    def _as(self, operand: Operand, kind: Scalar) -> Operand:
        """Integers of all widths mix freely. In the course, a real number needs a cast."""
        if isinstance(operand, Const) and (kind.is_float or not operand.scalar.is_float):
            return Const(convert(operand.value, kind), kind)
        if operand.scalar is kind or (isinstance(operand, Address) and kind is Scalar.I32):
            return operand
        self._check(scalar_of(operand), kind, f"`{operand_text(operand)}`")
        return self._converted(operand, kind)

    def _check(self, found: Scalar, wanted: Scalar, what: str) -> None:
        if self._is_book and not found.is_float:
            return
        if found is not wanted and (found.is_float or wanted.is_float):
            have, need = TYPE_NAMES[found], TYPE_NAMES[wanted]
            self._refuse(
                f"{what} has type `{have}`, where `{need}` is needed",
                f"convert it, as in `y := ({need}) x`, or state a name's type, as in `x:double`",
            )

    def _converted(self, operand: Operand, kind: Scalar) -> Var:
        self._emit(ir.Convert(dest := self.names.fresh(kind), operand, span=self.span))
        return dest

    # Assignments

    def _variable_at(self, place: s.Place) -> Var | None:
        if not isinstance(place, s.Name) or (variable := self.names[place]).scalar is None:
            return None
        if place.scalar and held_as(place.scalar) is not variable.scalar:
            self._refuse(f"`{place.text}` already has type `{TYPE_NAMES[variable.scalar]}`")
        return variable

    def _assign(self, place: s.Place, kind: Scalar, make: Callable[[Var], ir.Instruction]) -> None:
        """`make` gives the instruction that leaves a value of this `kind` in a variable."""
        variable = self._variable_at(place)
        dest = variable if variable and variable.scalar is kind else self.names.fresh(kind)
        self._emit(make(dest))
        if variable is None:
            self._store(place, dest)
        elif dest is not variable:
            self._check(kind, scalar_of(variable), "the right side")
            self._emit(ir.Convert(variable, dest, span=self.span))

    def _copy(self, place: s.Place, casts: Sequence[Scalar], value: s.Value) -> None:
        variable, span = self._variable_at(place), self.span
        if casts:
            source = self._value(value)
            for kind in casts[:-1]:
                source = self._converted(source, kind)
            self._assign(place, casts[-1], lambda to: ir.Convert(to, source, span=span))
        elif variable is None:
            self._store(place, self._value(value))
        elif isinstance(value, s.Through) or (
            isinstance(value, s.Indexed) and not self._needs_converting(value, variable)
        ):
            self._load(variable, value)
        else:
            source = self._as(self._value(value), scalar_of(variable))
            self._emit(ir.Copy(variable, source, span=span))

    def _needs_converting(self, element: s.Indexed, variable: Var) -> bool:
        if self.names.is_memory(element.base):
            return False
        kind = scalar_of(variable)
        return (self._element(element) or Scalar.I32) is not kind and Scalar.F64 in (
            kind,
            self._element(element),
        )

    # Calls

    def _is_in_a_call(self, index: int) -> bool:
        """Whether this argument is one of those in `f(a, b)`."""
        return index + 1 < len(self.lines) and self.lines[index + 1].span == self.span

    def _call_unknown(self, line: s.Call) -> None:
        """A fragment may call anything."""
        arguments, self._arguments = tuple(self._arguments), []

        def call(dest: Var | None) -> ir.Call:
            return ir.Call(dest, line.function.text, arguments, span=line.span)

        if line.place is None:
            self._emit(call(None))
        else:
            variable = self._variable_at(line.place)
            self._assign(line.place, scalar_of(variable) if variable else Scalar.I32, call)

    def _keep_arguments(self, line: s.Executable, index: int) -> None:
        """An `ARG` takes its value at once, so it is copied unless its `CALL` comes straight on."""
        if isinstance(line, s.Arg):
            return
        taken = len(self.callee(line.function).parameters) if isinstance(line, s.Call) else 0
        early = max(len(self._arguments) - taken, 0)
        first = self._waiting.get(index, 0) - len(self._arguments)
        arguments, self._arguments = self._arguments[:early], self._arguments[early:]
        for depth, argument in enumerate(arguments, first):
            kind = _passed_as(scalar_of(argument))
            if (depth, kind) not in self._kept:
                self._kept[depth, kind] = self.names.fresh(kind, "local")
            self._emit(ir.Copy(self._kept[depth, kind], self._as(argument, kind), span=self.span))

    def _call(self, line: s.Call, index: int) -> None:
        function, span = self.callee(line.function), line.span
        ready, self._arguments = self._arguments, []
        arguments = []
        order = -1 if line.is_in_order else 1  # what was pushed last is popped first
        for number, parameter in enumerate(function.parameters[::order], 1):
            kind, depth = scalar_of(parameter), self._waiting.get(index, 0) - number
            argument = ready.pop() if ready else self._kept.get((depth, _passed_as(kind)))
            if argument is None and index in self._waiting:
                name = TYPE_NAMES[kind]
                number = function.parameters.index(parameter) + 1
                self._refuse(f"argument {number} of `{function.name}` must have type `{name}`")
            arguments.append(self._as(argument or Const(0), kind))

        def call(dest: Var | None) -> ir.Call:
            return ir.Call(dest, function.name, tuple(arguments[::order]), span=span)

        if line.place is None or self._is_discarded(line.place):
            self._emit(call(None))
        elif function.result:
            self._assign(line.place, function.result, call)
        else:
            self._emit(call(None))
            self._copy(line.place, (), Const(0))

    def _is_discarded(self, place: s.Place) -> bool:
        if not isinstance(place, s.Name) or place.text in self.names.used:
            return False
        return bool(DISCARDED.fullmatch(place.text)) and self.names[place].role != "global"

    def _return(self, value: s.Value | None) -> None:
        if self.names.is_fragment:
            self._emit(ir.Return(self._value(value) if value else None, span=self.span))
            return
        result = self._as(self._value(value or Const(0)), self.head.result or Scalar.I32)
        self._emit(ir.Return(result, span=self.span))


def _passed_as(scalar: Scalar) -> Scalar:
    return scalar if scalar.is_float else Scalar.I32
