"""A whole module: struct types, globals, functions, and then whatever those mention."""

import re
from collections.abc import Iterable, Sequence

from glasscc.arithmetic import Scalar
from glasscc.backends.llvm import data, runtime
from glasscc.backends.llvm.functions import Signature, function_lines
from glasscc.backends.llvm.spelling import global_name
from glasscc.backends.llvm.types import Types, scalar_type
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Var, scalar_of
from glasscc.ir.operands import read_by, variables_of
from glasscc.listing import Line

# Without this, LLVM would take a student's own `strlen` or `floor` for the standard one.
ATTRIBUTES = "attributes #0 = { nobuiltin }"


def lines_of(own: ir.Module, library: ir.Module, is_whole: bool) -> list[Line]:
    """Unless it is to be a whole program, whatever `own` does not define is only declared."""
    modules, types = [own, library] if is_whole else [own], Types()
    functions = [function for module in modules for function in module.functions]
    globals_ = [each for module in modules for each in module.globals]
    signatures = _as_called(functions)
    outside = [name for name in signatures if name not in ir.PRIMITIVES]
    for function in (*own.functions, *library.functions):
        parameters = tuple(map(scalar_of, function.parameters))
        signatures[function.name] = Signature(function.result, parameters)
    defined = {function.name for function in functions}

    variables = [Line(data.definition(each, types), each.variable.span) for each in globals_]
    for variable in _outside_variables(functions, globals_):
        variables.append(
            Line(f"{global_name(variable.name)} = external global {types.of(variable)}")
        )
    casts = is_whole and any(_makes_pointer(step) for f in functions for step in f.body)
    code = [function_lines(f, types, signatures, casts and f.name == "main") for f in functions]
    declarations = [_declaration(name, signatures[name]) for name in outside if name not in defined]
    called = (name for lines in code for line in lines for name in _routines_in(line))
    wanted = list(dict.fromkeys(called))
    if is_whole:
        support = runtime.definitions(wanted, [each.variable for each in globals_])
    else:
        support = ["\n".join(map(runtime.declaration, wanted))]
    sections = [
        [Line(text) for text in types.definitions()],
        variables,
        *code,
        [Line(text) for text in declarations],
        *([Line(text) for text in part.splitlines()] for part in support),
        [Line(ATTRIBUTES)] if functions else [],
    ]
    return [line for section in sections if section for line in (*section, Line(""))][:-1]


def _makes_pointer(step: ir.Instruction) -> bool:
    return isinstance(step, ir.Convert) and step.dest.scalar is Scalar.POINTER


def _routines_in(line: Line) -> list[str]:
    call = re.match(r"  (?:%\S+ = )?call \w+ @([\w.]+)\(", line.text)
    return [call[1]] if call and call[1] in runtime.PARTS else []


def _as_called(functions: Iterable[ir.Function]) -> dict[str, Signature]:
    """What the calls tell of each function. One that uses the result tells most."""
    calls = [step for function in functions for step in function.body if isinstance(step, ir.Call)]
    return {
        call.function: Signature(
            call.dest.scalar if call.dest else None, tuple(map(scalar_of, call.arguments))
        )
        for call in sorted(calls, key=lambda call: call.dest is not None)
    }


def _declaration(name: str, signature: Signature) -> str:
    parameters = ", ".join(map(scalar_type, signature.parameters))
    return f"declare {scalar_type(signature.result)} {global_name(name)}({parameters})"


def _outside_variables(
    functions: Iterable[ir.Function], globals_: Sequence[ir.Global]
) -> list[Var]:
    steps = [step for function in functions for step in function.body]
    values = [*(o for s in steps for o in read_by(s)), *(d.value for g in globals_ for d in g.data)]
    named = [variable for step in steps for variable in variables_of(step)]
    named += [value.variable for value in values if isinstance(value, Address)]
    defined = {each.variable.name for each in globals_}
    return [v for v in dict.fromkeys(named) if v.role == "global" and v.name not in defined]
