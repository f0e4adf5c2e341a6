"""What the checker knows as it reads a course's program, and the kinds of mistake it can find."""

from dataclasses import dataclass, field
from enum import IntEnum

from glasscc.diagnostics import Diagnostic, Note
from glasscc.frontend import checked, symbols
from glasscc.frontend.context import Context, invalid
from glasscc.frontend.dialects.rules import Rules
from glasscc.frontend.symbols import Scope
from glasscc.frontend.types import Record, Type
from glasscc.source import Span


class Mistake(IntEnum):
    """Numbered as the C-- course numbers them."""

    UNDEFINED_VARIABLE = 1
    UNDEFINED_FUNCTION = 2
    REPEATED_VARIABLE = 3
    REPEATED_FUNCTION = 4
    ASSIGNED_TYPE = 5
    NOT_A_PLACE = 6
    OPERAND_TYPE = 7
    RETURNED_TYPE = 8
    ARGUMENTS = 9
    NOT_AN_ARRAY = 10
    NOT_A_FUNCTION = 11
    SUBSCRIPT_TYPE = 12
    NOT_A_STRUCT = 13
    NO_SUCH_FIELD = 14
    BAD_FIELD = 15
    REPEATED_STRUCT = 16
    UNDEFINED_STRUCT = 17
    NEVER_DEFINED = 18
    DISAGREEMENT = 19


@dataclass(kw_only=True)
class Course(Context):
    rules: Rules
    library: Scope  # all of `libc/courses.c`, of which the program sees only its built-ins

    routines: dict[str, symbols.Function] = field(default_factory=dict)  # the program's own
    first_calls: dict[symbols.Function, Span] = field(default_factory=dict)
    # An array or struct parameter is a pointer. This is the type that it was written with.
    by_reference: dict[symbols.Variable, Type] = field(default_factory=dict)
    verdicts: dict[tuple[Record, Record], bool] = field(default_factory=dict)  # of equivalence
    missing: set[tuple[str, int]] = field(default_factory=set)  # reported already

    def refuse(
        self, kind: Mistake, message: str, span: Span, *notes: Note, help: str = ""
    ) -> checked.Invalid:
        """Report a mistake, and give an expression that can stand in for it anywhere."""
        code = str(kind.value) if self.rules.numbers_errors else None
        self.report.add(Diagnostic(message, span, "", notes, help, course_code=code))
        return invalid(span)

    def add(self, symbol: symbols.Symbol) -> None:
        self.scope.symbols[symbol.name] = symbol
        self.declared(symbol, symbol.span)

    def hidden_variable(self, name: str, type_: Type, span: Span) -> checked.Variable:
        """A local that the program cannot name."""
        assert self.body is not None
        self.body.locals.append(variable := symbols.Variable(name, type_, span, "local"))
        return checked.Variable(variable, type=type_, span=span)

    def library_call(self, name: str, *arguments: checked.Expr, span: Span) -> checked.Call:
        function = self.library.symbols[name]
        assert isinstance(function, symbols.Function)
        return checked.Call(function, arguments, type=function.type.result, span=span)


def on_first_line(part: Span, whole: Span) -> Span:
    """An expression is graded by its first line, so point at `part` only if it is there too."""
    return part if part.line == whole.line else whole
