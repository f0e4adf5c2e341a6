"""From the checked tree to P-code, for a unit and for the part of the library that it needs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from glasscc import libc, limits
from glasscc.arithmetic import Scalar, convert
from glasscc.backends.pcode.builder import Builder, Globals
from glasscc.backends.pcode.code import Address, Code, Datum, Instruction, Procedure, Variable
from glasscc.backends.pcode.statements import leave, statement
from glasscc.frontend import checked, symbols
from glasscc.frontend.declarations import MAIN_WITH_ARGUMENTS
from glasscc.frontend.types import ILP32
from glasscc.ir.code import LIBRARY_PREFIX
from glasscc.ir.lower_statements import Exits
from glasscc.ir.references import reachable
from glasscc.source import Span


def generate(unit: checked.Unit, label_prefix: str = "") -> Code:
    limits.allow_nesting()
    shared = Globals(unit.layout, label_prefix)
    variables = [_static_variable(shared, static) for static in unit.variables]
    procedures = [_procedure(shared, function) for function in unit.functions]
    for main in [procedure for procedure in procedures if procedure.name == MAIN_WITH_ARGUMENTS]:
        argv, start = _command_line(shared, main.span)
        variables.append(argv)
        procedures.append(start)
    return Code((*variables, *shared.strings.values()), tuple(procedures))


def with_library(own: Code) -> Code:
    library, needs = _library()
    parts: list[Variable | Procedure] = [*own.globals, *own.procedures]
    wanted = [name for part in parts for name in _mentioned(part)]
    reached = reachable(wanted, lambda name: needs.get(name, ()))
    return Code(
        own.globals + tuple(v for v in library.globals if v.name in reached),
        own.procedures + tuple(p for p in library.procedures if p.name in reached),
    )


@cache
def _library() -> tuple[Code, dict[str, tuple[str, ...]]]:
    """All of it, and what each part mentions."""
    code = generate(libc.checked_unit(ILP32), LIBRARY_PREFIX)
    parts: list[Variable | Procedure] = [*code.globals, *code.procedures]
    return code, {part.name: tuple(_mentioned(part)) for part in parts}


def _mentioned(part: Variable | Procedure) -> Iterator[str]:
    if isinstance(part, Variable):
        yield from (d.value.variable for d in part.data if isinstance(d.value, Address))
    else:
        yield from (str(i.operand) for i in part.body if i.op in ("lod", "lda", "cup"))


def _procedure(shared: Globals, function: checked.Function) -> Procedure:
    builder = Builder(function, shared)
    statement(builder, function.body, Exits())
    leave(builder, None, function.body.span.last_character)
    return builder.finished()


def _static_variable(shared: Globals, node: checked.StaticVariable) -> Variable:
    data = []
    for part in node.values:
        match part.value:
            case checked.StaticAddress(checked.String(text) as literal, addend):
                data.append(Datum(part.offset, Address(shared.string(text, literal.span), addend)))
            case checked.StaticAddress(symbols.Variable() as base, addend):
                data.append(Datum(part.offset, Address(base.label, addend)))
            case bytes(text):
                data.append(Datum(part.offset, text))
            case int(number) | float(number):
                scalar = Scalar.U32 if part.scalar is Scalar.POINTER else part.scalar
                data.append(Datum(part.offset, convert(number, scalar), scalar))
    symbol = node.variable
    return replace(shared.describe(symbol.label, symbol.type, symbol.span), data=tuple(data))


def _command_line(shared: Globals, span: Span) -> tuple[Variable, Procedure]:
    """For `main(argc, argv)`: a command line that holds only the program's name, and a caller."""
    name = Datum(0, Address(shared.string(b"program\0", span)))
    argv = Variable("argv.0", Scalar.U32, 2, (name,), span=span)
    body = (
        Instruction("ent", "main", span=span),
        Instruction("mst", span=span),
        Instruction("ldc", 1, span=span),
        Instruction("lda", argv.name, span=span),
        Instruction("cup", MAIN_WITH_ARGUMENTS, span=span),
        Instruction("ret", span=span),
    )
    return argv, Procedure("main", (), (), body, span=span)
