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
from glasscc.ir.printer import MINDS_THE_SIGN, TYPE_NAMES, operand_text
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
        self._waiting = waiting_arguments(lines, callee)
        self._arguments: list[Operand] = []  # of the `ARG` lines just before this one
        self._kept: dict[tuple[int, Scalar], Var] = {}  # earlier ones, by depth and type

    def build(self, report: Report) -> ir.Function:
        for index, line in enumerate(self.lines):
            try:
                self._keep_arguments(line, index)
                self.span = line.span
                self._uncounted += 1
                self._translate(line, index)
            except CompileError as error:
                report.add(error.diagnostics[0])
        if not (self.code and isinstance(self.code[-1], ir.Return)):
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
            case s.Arg(value):
                self._arguments.append(self._value(value))
            case s.Call():
                self._call(line, index)
            case s.Read(place):
                self._assign(place, Scalar.I32, lambda to: ir.Call(to, ir.READ, (), span=span))
            case s.Write(value):
                self._emit(ir.Call(None, ir.WRITE, (self._word(value),), span=span))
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
        dest = self.names.fresh(pointee)
        self._emit(ir.Load(dest, self._address(value), span=self.span))
        return dest

    def _address(self, place: s.Place) -> Operand:
        """Of `*p`, or of an array whose bare name is used: that means its first word."""
        if isinstance(place, s.Name):
            return Address(self.names[place])
        return self._word(place.pointer)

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
        """Integers of all widths mix freely. A real number needs a cast."""
        if isinstance(operand, Const) and (kind.is_float or not operand.scalar.is_float):
            return Const(convert(operand.value, kind), kind)
        if operand.scalar is kind or (isinstance(operand, Address) and kind is Scalar.I32):
            return operand
        self._check(scalar_of(operand), kind, f"`{operand_text(operand)}`")
        return self._converted(operand, kind)

    def _check(self, found: Scalar, wanted: Scalar, what: str) -> None:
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
        if isinstance(place, s.Through) or (variable := self.names[place]).scalar is None:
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
            self._emit(ir.Store(self._address(place), dest, span=self.span))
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
            source = self._value(value)
            self._emit(ir.Store(self._address(place), source, span=span))
        elif isinstance(value, s.Through):
            self._emit(ir.Load(variable, self._address(value), span=span))
        else:
            source = self._as(self._value(value), scalar_of(variable))
            self._emit(ir.Copy(variable, source, span=span))

    # Calls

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
        for number, parameter in enumerate(function.parameters, 1):
            kind, depth = scalar_of(parameter), self._waiting.get(index, 0) - number
            argument = ready.pop() if ready else self._kept.get((depth, _passed_as(kind)))
            if argument is None and index in self._waiting:
                name = TYPE_NAMES[kind]
                self._refuse(f"argument {number} of `{function.name}` must have type `{name}`")
            arguments.append(self._as(argument or Const(0), kind))

        def call(dest: Var | None) -> ir.Call:
            return ir.Call(dest, function.name, tuple(arguments), span=span)

        if self._is_discarded(line.place):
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
        result = self._as(self._value(value or Const(0)), self.head.result or Scalar.I32)
        self._emit(ir.Return(result, span=self.span))


def _passed_as(scalar: Scalar) -> Scalar:
    return scalar if scalar.is_float else Scalar.I32
