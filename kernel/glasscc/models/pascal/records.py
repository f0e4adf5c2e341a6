"""What a running Pascal program keeps: activation records, and what their names are bound to."""

from dataclasses import dataclass, field

from glasscc.models.pascal.symbols import Array, Routine, Type, Value, spelt
from glasscc.models.pascal.syntax import Expr
from glasscc.source import Span


@dataclass(eq=False, slots=True)
class Cell:
    """The storage of a variable, or of one element of an array."""

    name: str  # "x", "a[2]"
    type: Type
    owner: "Activation" = field(repr=False)
    value: Value | None = None  # None until it is assigned, and always for an array
    elements: "tuple[Cell, ...]" = field(default=(), repr=False)


@dataclass(frozen=True, eq=False)
class Reference:
    """A parameter that is another name for the caller's cell."""

    target: Cell


@dataclass(frozen=True, eq=False)
class Thunk:
    """A parameter passed by name: the argument, to be worked out afresh at each use."""

    argument: Expr  # `argument.span.text` is as the user wrote it
    environment: "Activation"  # the caller's, where the argument's names are looked up


@dataclass(frozen=True, eq=False)
class Closure:
    """A procedure passed as a parameter, with the access link that it will be given."""

    routine: Routine
    environment: "Activation | None"  # None under dynamic scope, which has no access links


Binding = Cell | Reference | Thunk | Closure


@dataclass(eq=False)
class Activation:
    """The record of one call. In a static environment, of every call of its routine."""

    routine: Routine
    number: int  # in the order in which records are made: 0 for the program's
    control_link: "Activation | None" = field(default=None, repr=False)  # the caller's record
    access_link: "Activation | None" = field(default=None, repr=False)  # None if scope is dynamic
    return_address: Span | None = None  # the call
    parameters: dict[str, Binding] = field(default_factory=dict)  # by name, as declared
    locals: dict[str, Cell] = field(default_factory=dict)
    result: Cell | None = None  # of a function
    copy_back: dict[str, Cell] = field(default_factory=dict)  # where value-result will store
    temporaries: dict[object, Value] = field(default_factory=dict, repr=False)


def new_cell(name: str, type: Type, owner: Activation) -> Cell:
    if not isinstance(type, Array):
        return Cell(name, type, owner)
    stem = name[:-1] + ", " if name.endswith("]") else name + "["
    elements = [
        new_cell(f"{stem}{spelt(type.index.value(position))}]", type.element, owner)
        for position in range(type.index.low, type.index.high + 1)
    ]
    return Cell(name, type, owner, elements=tuple(elements))


def copy(source: Cell, target: Cell) -> None:
    """Copy between cells of one shape. What is unassigned stays so."""
    target.value = source.value
    for source_element, target_element in zip(source.elements, target.elements, strict=True):
        copy(source_element, target_element)
