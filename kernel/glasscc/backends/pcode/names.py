"""Check the names in P-code that was read, and make variables of those that nobody declared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from glasscc.arithmetic import Number, Scalar
from glasscc.backends.pcode.code import OPEN_LENGTH, Address, Code, Datum, Procedure, Variable
from glasscc.backends.pcode.instructions import INSTRUCTIONS, STANDARD_PROCEDURES
from glasscc.diagnostics import Note, Report, nearest
from glasscc.source import Span


@dataclass(frozen=True)
class Given:
    """`x = 3` or `a = [1, 2, 3]`."""

    name: str
    value: Number | Sequence[Number]
    span: Span


def resolved(code: Code, given: Sequence[Given], report: Report) -> Code:
    _once(((p.name, p.span) for p in code.procedures), report)
    _once(((v.name, v.span) for v in code.globals), report)
    _once(((g.name, g.span) for g in given), report)
    globals_ = {variable.name: variable for variable in code.globals}
    procedures = {procedure.name for procedure in code.procedures}
    for procedure in code.procedures:
        _check_targets(procedure, procedures, report)
        _add_undeclared(procedure, globals_)
    code = with_values(Code(tuple(globals_.values()), code.procedures), given, report)
    known = {variable.name for variable in code.globals}
    spellings: dict[str, str] = {}
    for variable in code.globals:
        other = spellings.setdefault(variable.name.lower(), variable.name)
        if other != variable.name and not variable.is_declared:
            report.warn(f"`{variable.name}` and `{other}` are different variables", variable.span)
        for datum in variable.data:
            if isinstance(datum.value, Address) and datum.value.variable not in known:
                report.error(f"there is no global `{datum.value.variable}`", variable.span)
    return code


def with_values(code: Code, given: Iterable[Given], report: Report) -> Code:
    """The same code, in which these globals start with these values."""
    globals_ = {variable.name: variable for variable in code.globals}
    for first in given:
        name, value, span = first.name, first.value, first.span
        variable = globals_.get(name) or Variable(name, is_declared=False, span=span)
        values = list(value) if isinstance(value, Sequence) else [value]
        if isinstance(value, Sequence) and not variable.is_declared:
            variable = replace(variable, length=OPEN_LENGTH)
        scalar = variable.scalar or Scalar.I32
        if len(values) * scalar.size > variable.size:
            report.error(f"`{name}` has room for {variable.size // scalar.size:,} values", span)
        if not scalar.is_float and not all(isinstance(number, int) for number in values):
            fix = f"for a real, declare `glb {name} double`"
            report.error(f"`{name}` holds only integers", span, help=fix)
        data = (Datum(i * scalar.size, number, scalar) for i, number in enumerate(values))
        globals_[name] = replace(variable, data=tuple(data))
    for procedure in code.procedures:
        _check_loads(procedure, globals_, report)
    return replace(code, globals=tuple(globals_.values()))


def _once(definitions: Iterable[tuple[str, Span]], report: Report) -> None:
    first: dict[str, Span] = {}
    for name, span in definitions:
        if first.setdefault(name, span) != span:
            report.error(f"`{name}` is defined twice", span, "", Note(first[name], "first here"))


def _check_targets(procedure: Procedure, procedures: set[str], report: Report) -> None:
    labels = [(str(i.operand), i.span) for i in procedure.body if i.op == "lab"]
    _once(labels, report)
    _once(((v.name, v.span) for v in (*procedure.parameters, *procedure.locals)), report)
    jump = "`lab {}`" + (f" in `{procedure.name}`" if procedure.name else ""), dict(labels).keys()
    targets = {
        "ujp": jump,
        "fjp": jump,
        "cup": ("`ent {}`", procedures),
        "csp": ("standard procedure `{}`", STANDARD_PROCEDURES.keys()),
    }
    for instruction in procedure.body:
        if instruction.op in targets:
            (what, known), name = targets[instruction.op], str(instruction.operand)
            if name not in known:
                likely = nearest(name, known) if report.count < 20 else None
                help = f"did you mean `{likely}`?" if likely else ""
                report.error(f"there is no {what.format(name)}", instruction.span, help=help)


def _add_undeclared(procedure: Procedure, globals_: dict[str, Variable]) -> None:
    own = {variable.name for variable in (*procedure.parameters, *procedure.locals)}
    arrays = _subscripted(procedure)
    for instruction in procedure.body:
        if instruction.op in ("lod", "lda") and (name := str(instruction.operand)) not in own:
            variable = Variable(name, is_declared=False, span=instruction.span)
            variable = globals_.setdefault(name, variable)
            if name in arrays and not variable.is_declared:
                globals_[name] = replace(variable, length=OPEN_LENGTH)


def _check_loads(procedure: Procedure, globals_: dict[str, Variable], report: Report) -> None:
    own = {variable.name: variable for variable in (*procedure.parameters, *procedure.locals)}
    for load in (instruction for instruction in procedure.body if instruction.op == "lod"):
        name = str(load.operand)
        if (own.get(name) or globals_[name]).length is not None:
            fix = f"`lda {name}` pushes its address"
            report.error(f"`lod` pushes one value, but `{name}` holds several", load.span, help=fix)


def _subscripted(procedure: Procedure) -> set[str]:
    """The variables from whose address the code moves on. A pretend stack shows which."""
    found: set[str] = set()
    stack: list[str] = []  # whose address each value is, or ""
    for instruction in procedure.body:
        op, form = instruction.op, INSTRUCTIONS[instruction.op]
        if op in ("cup", "csp"):
            while stack and stack.pop() != "(":
                pass
            stack.append("")
            continue
        taken = [stack.pop() if stack else "" for _ in range(form.pops)]
        if op in ("ixa", "adi", "sbi", "mov", "clr") or (op == "ind" and instruction.operand):
            found.update(taken)
        match op:
            case "lda":
                stack.append(str(instruction.operand))
            case "mst":
                stack.append("(")
            case "dup" | "swp":
                stack += (taken * 2)[:2]
            case _:
                stack += [""] * form.pushes
    return found
