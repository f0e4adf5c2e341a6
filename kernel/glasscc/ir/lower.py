"""From the checked tree to three-address code."""

from glasscc.arithmetic import Scalar
from glasscc.frontend import checked, symbols, types
from glasscc.frontend.declarations import MAIN_WITH_ARGUMENTS
from glasscc.ir import code as ir
from glasscc.ir.builder import Builder, Globals
from glasscc.ir.code import Address, Const
from glasscc.ir.lower_statements import Exits, leave, result_of, statement


def lower(unit: checked.Unit, label_prefix: str = "") -> ir.Module:
    shared = Globals(unit.layout, label_prefix)
    variables = [_static_variable(shared, static) for static in unit.variables]
    functions = [_function(shared, function) for function in unit.functions]
    for main in [function for function in functions if function.name == MAIN_WITH_ARGUMENTS]:
        argv, start = _command_line(shared, main)
        variables.append(argv)
        functions.append(start)
    return ir.Module(tuple(functions), (*variables, *shared.strings.values()), unit.layout)


def _function(shared: Globals, node: checked.Function) -> ir.Function:
    builder = Builder(node, shared)
    statement(builder, node.body, Exits())
    if not builder.has_returned:
        leave(builder, None, node.body.span.last_character)
    return ir.Function(
        node.symbol.label,
        tuple(builder.parameters),
        tuple(builder.locals),
        result_of(node),
        builder.finished_code(),
        node.symbol.span,
    )


def _static_variable(shared: Globals, node: checked.StaticVariable) -> ir.Global:
    data = []
    for part in node.values:
        match part.value:
            case checked.StaticAddress(checked.String() as literal, addend):
                data.append(ir.Datum(part.offset, Address(shared.string(literal)), addend))
            case checked.StaticAddress(symbols.Variable() as base, addend):
                data.append(ir.Datum(part.offset, Address(shared.variable(base)), addend))
            case bytes(text):
                data.append(ir.Datum(part.offset, text))
            case int(number) | float(number):
                data.append(ir.Datum(part.offset, Const(number, part.scalar)))
    return ir.Global(shared.variable(node.variable), tuple(data))


def _command_line(shared: Globals, main: ir.Function) -> tuple[ir.Global, ir.Function]:
    """For `main(argc, argv)`: a command line that holds only the program's name, and a caller."""
    span, text = main.span, b"program\0"
    name = checked.String(text, type=types.Array(types.CHAR, len(text)), span=span)
    argv = shared.describe("argv.0", "global", types.Array(types.Pointer(types.CHAR), 2), None)
    status = ir.Var("t1", Scalar.I32)
    body = (
        ir.Call(status, main.name, (Const(1), Address(argv)), span=span),
        ir.Return(status, span=span),
    )
    return (
        ir.Global(argv, (ir.Datum(0, Address(shared.string(name))),)),
        ir.Function("main", (), (), Scalar.I32, body, span),
    )
