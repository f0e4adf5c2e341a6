"""Which functions and globals a piece of code needs, and everything that those need in turn."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from glasscc.collector import cache_while_alive
from glasscc.ir import code as ir
from glasscc.ir.operands import read_by, written_by
from glasscc.source import Span

Definition = ir.Function | ir.Global


def name_of(definition: Definition) -> str:
    return definition.name if isinstance(definition, ir.Function) else definition.variable.name


def definitions_of(module: ir.Module) -> dict[str, Definition]:
    both: list[Definition] = [*module.functions, *module.globals]
    return {name_of(definition): definition for definition in both}


def references(definition: Definition) -> Mapping[str, Span | None]:
    """Each function and global that it mentions, with the first place where it does."""
    if isinstance(definition, ir.Global):
        pointers = _globals_among(datum.value for datum in definition.data)
        return dict.fromkeys(pointers, definition.variable.span)
    return _references_in(definition)


@cache_while_alive
def _references_in(function: ir.Function) -> Mapping[str, Span | None]:
    found: dict[str, Span | None] = {}
    for instruction in function.body:
        if isinstance(instruction, ir.Call):
            found.setdefault(instruction.function, instruction.span)
        for name in _globals_among([*read_by(instruction), written_by(instruction)]):
            found.setdefault(name, instruction.span)
    return found


def outside_references(module: ir.Module) -> dict[str, Span | None]:
    """What the module uses and does not define."""
    own = definitions_of(module)
    found: dict[str, Span | None] = {}
    for definition in own.values():
        for name, span in references(definition).items():
            if name not in own:
                found.setdefault(name, span)
    return found


def reachable(roots: Iterable[str], needs: Callable[[str], Iterable[str]]) -> set[str]:
    reached = set(roots)
    pending = list(reached)
    while pending:
        fresh = set(needs(pending.pop())) - reached
        reached |= fresh
        pending += fresh
    return reached


def only(module: ir.Module, names: set[str]) -> ir.Module:
    functions = tuple(function for function in module.functions if function.name in names)
    globals_ = tuple(data for data in module.globals if data.variable.name in names)
    return ir.Module(functions, globals_, module.layout)


def joined(one: ir.Module, other: ir.Module) -> ir.Module:
    return ir.Module(one.functions + other.functions, one.globals + other.globals, one.layout)


def _globals_among(operands: Iterable[object]) -> Iterator[str]:
    for operand in operands:
        variable = operand.variable if isinstance(operand, ir.Address) else operand
        if isinstance(variable, ir.Var) and variable.role == "global":
            yield variable.name
