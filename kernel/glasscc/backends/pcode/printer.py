"""P-code as text, which the reader takes back."""

import math
from collections.abc import Iterator

from glasscc.arithmetic import Scalar
from glasscc.backends.pcode.code import Address, Code, Datum, Procedure, Variable
from glasscc.backends.pcode.instructions import TYPE_NAMES
from glasscc.listing import Line

INDENT = "    "
WIDEST_COMMENT = 100


def code_lines(code: Code) -> list[Line]:
    lines = []
    for variable in code.globals:
        lines.append(Line(f"glb {_declared(variable)}", variable.span))
        for datum in variable.data:
            text = f"{INDENT}ini {variable.name} {datum.offset} {_value(datum)}"
            lines.append(Line(text, variable.span))
    for procedure in code.procedures:
        if lines:
            lines.append(Line(""))
        lines += _procedure_lines(procedure)
    return lines


def _procedure_lines(procedure: Procedure) -> Iterator[Line]:
    quoted = 0  # the source line that was quoted last
    for instruction in procedure.body:
        span, is_margin = instruction.span, instruction.op in ("ent", "lab")
        if not is_margin and not span.source.is_library and span.line != quoted:
            quoted = span.line
            text = " ".join(span.source.line_text(quoted)[: 10 * WIDEST_COMMENT].split())
            text = text if len(text) <= WIDEST_COMMENT else text[:WIDEST_COMMENT] + "…"
            yield Line(f"{INDENT}; {quoted}: {text}", span)
        text = str(instruction)
        if isinstance(instruction.operand, float):
            text = f"ldc {_real(instruction.operand)}"
        yield Line(text if is_margin else INDENT + text, span)
        if instruction.op == "ent":
            for word, variables in ("par", procedure.parameters), ("loc", procedure.locals):
                yield from (Line(f"{INDENT}{word} {_declared(v)}", v.span) for v in variables)


def _declared(variable: Variable) -> str:
    if variable.scalar is None:
        return f"{variable.name} {variable.size}"
    length = "" if variable.length is None else f"[{variable.length}]"
    return f"{variable.name} {TYPE_NAMES[variable.scalar]}{length}"


def _real(number: float) -> str:
    """Python prints no sign for a NaN, but `printf` does."""
    return "-nan" if math.isnan(number) and math.copysign(1, number) < 0 else repr(number)


def _value(datum: Datum) -> str:
    match datum.value:
        case Address(variable, offset):
            return f"&{variable} {offset:+}" if offset else f"&{variable}"
        case bytes(text):
            return f'"{"".join(map(_character, text))}"'
        case number:
            digits = _real(number) if isinstance(number, float) else str(number)
            return digits if datum.scalar is Scalar.I32 else f"{digits} {TYPE_NAMES[datum.scalar]}"


def _character(byte: int) -> str:
    if chr(byte) in '\n"\\':
        return "\\" + chr(byte).replace("\n", "n")
    return chr(byte) if 32 <= byte < 127 else f"\\{byte:02X}"
