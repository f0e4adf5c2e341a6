"""The type rules of Pascal's statements and expressions.

Under static scope they are applied once, before the run. Under dynamic scope a name's meaning
depends on who is calling, so they are applied again as each statement is reached.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, assert_never

from glasscc.diagnostics import Note, Report, nearest
from glasscc.models.pascal import syntax as s
from glasscc.models.pascal.expression_reader import RELATIONS
from glasscc.models.pascal.operators import ordinal_of
from glasscc.models.pascal.symbols import (
    BOOLEAN,
    CHAR,
    INTEGER,
    STANDARD_FUNCTIONS,
    Array,
    Builtin,
    Constant,
    Ordinal,
    Routine,
    Symbol,
    Type,
    TypeName,
    Value,
    Variable,
)

Found = Type | Literal["string"] | None  # None: not known yet, or already reported
Meanings = dict[s.Name, Symbol]
Labels = dict[s.Range, tuple[Value, Value]]

# What other Pascals predefine.
UNSUPPORTED = {
    *("real", "double", "single", "longint", "int64", "byte", "word", "cardinal", "text"),
    *("sqrt", "sin", "cos", "arctan", "exp", "ln", "round", "trunc", "random", "randomize"),
    *("new", "dispose", "eof", "eoln", "reset", "rewrite", "get", "put", "page", "pack", "unpack"),
    *("inc", "dec", "exit", "halt", "break", "continue", "length", "low", "high"),
    *("input", "output", "result"),
}
MOST_SUGGESTIONS = 20  # each one searches every name in sight


@dataclass
class Checker:
    visible: Mapping[str, Symbol | None]  # None where the meaning is not known
    active: Collection[Routine]  # those whose results may be assigned
    meanings: Meanings  # filled in as names are met
    labels: Labels
    report: Report
    undeclared: str = "is not declared"
    is_certain: bool = True  # until a name of unknown meaning is met

    def statement(self, statement: s.Statement) -> None:
        """Check a statement's own expressions, but not the statements within it."""
        match statement:
            case s.Assign(target, value):
                self.require(value, self.target(target), f"`{target.span.text}` holds")
            case s.Call(name, arguments):
                self.call(name, arguments, statement, wants_value=False)
            case s.If() | s.While() | s.Repeat():
                self.require(statement.condition, BOOLEAN, "a condition is")
            case s.For(counter, first, last):
                type = self.variable(counter, "a `for` loop counts in")
                type = self.ordinal(counter, type, "a `for` loop counts in")
                for bound in (first, last):
                    self.require(bound, type, f"`{counter.span.text}` holds")
            case s.Case(selector, arms):
                type = self.ordinal(selector, self.expression(selector), "`case` chooses by")
                for label in (label for arm in arms for label in arm.labels):
                    for end in self.labels.get(label, ()):
                        self.compare(label, type_of(end), type, f"`{selector.span.text}` is")

    def meaning(self, name: s.Name) -> Symbol | None:
        if name.key in self.visible:
            if symbol := self.visible[name.key]:
                self.meanings[name] = symbol
            else:
                self.is_certain = False
            return symbol
        if name.key in UNSUPPORTED:
            message = f"`{name.span.text}` {self.undeclared}"
            self.report.error(message, name.span, "as a predefined name, it is not supported")
            return None
        meant = nearest(name.key, self.visible) if self.report.count < MOST_SUGGESTIONS else None
        help = f"did you mean `{meant}`?" if meant else ""
        self.report.error(f"`{name.span.text}` {self.undeclared}", name.span, help=help)
        return None

    def expression(self, expr: s.Expr) -> Found:
        match expr:
            case s.Const(value):
                return type_of(value)
            case s.Name():
                match self.meaning(expr):
                    case None:
                        return None
                    case Variable(type=type):
                        return type
                    case Constant(value=constant):
                        return type_of(constant)
                return self.call(expr, (), expr, wants_value=True)
            case s.Call(name, arguments):
                return self.call(name, arguments, expr, wants_value=True)
            case s.Index(array, subscript):
                found = self.expression(array)
                if isinstance(found, Array):
                    self.require(subscript, found.index, "this array's subscript is")
                    return found.element
                if found and isinstance(array, s.Index):
                    self.report.error(f"`{expr.span.text}` has too many subscripts", subscript.span)
                elif found:
                    self.mismatch(array, found, "only an array has subscripts")
                self.expression(subscript)
                return None
            case s.Unary("(", operand):
                found = self.expression(operand)
                if isinstance(found, Array):
                    self.report.error("a whole array cannot go in parentheses", expr.span)
                return found
            case s.Unary(op, operand):
                type = BOOLEAN if op == "not" else INTEGER
                return type if self.require(operand, type, f"`{op}` needs") else None
            case s.Binary():
                return self.binary(expr)
            case s.Padded():
                self.report.error("only `write` and `writeln` take a width", expr.span)
                return None
            case _:
                assert_never(expr)

    def is_sound(self, expr: s.Expr) -> bool:
        """Whether every part of `expr` has a known type, and the right one."""
        quiet = replace(self, report=Report(), is_certain=True)
        quiet.expression(expr)
        for diagnostic in quiet.report.diagnostics:
            self.report.add(diagnostic)
        return quiet.is_certain and not quiet.report.failed

    def binary(self, expr: s.Binary) -> Found:
        op, left, right = expr.op, expr.left, expr.right
        if op in RELATIONS:
            type = self.ordinal(left, self.expression(left), f"`{op}` compares")
            other = self.expression(right)
            self.compare(right, other, type, f"`{left.span.text}` can be compared only with")
            return BOOLEAN if type and other else None
        type, help = INTEGER, ""
        if op in ("and", "or"):
            type, help = BOOLEAN, f"put each comparison in parentheses: `(a < b) {op} (c < d)`"
        if not self.require(left, type, f"`{op}` needs", help):
            self.expression(right)
            return None
        return type if self.require(right, type, f"`{op}` needs", help) else None

    def target(self, expr: s.Expr) -> Found:
        symbol = self.meaning(expr) if isinstance(expr, s.Name) else None
        if not (isinstance(symbol, Routine) and symbol.kind == "function"):
            return self.variable(expr, "`:=` assigns to")
        if symbol not in self.active:
            self.report.error(f"only `{symbol.name}` itself can set its result", expr.span)
        return symbol.result

    def variable(self, expr: s.Expr, needs: str) -> Found:
        if isinstance(expr, s.Index):
            return self.expression(expr)
        what = "is not one"
        if isinstance(expr, s.Name):
            symbol = self.meaning(expr)
            if symbol is None or isinstance(symbol, Variable):
                return symbol.type if symbol else None
            what = f"is {described(symbol)}"
        message = f"{needs} a variable, but `{expr.span.text}` {what}"
        self.report.error(message, expr.span, "", *self.declaration(expr))
        return None

    def call(
        self, name: s.Name, arguments: Sequence[s.Expr], whole: s.Expr, wants_value: bool
    ) -> Found:
        symbol, text = self.meaning(name), name.span.text
        if symbol is None:
            return None
        what, notes = described(symbol), self.declaration(name)
        if what != ("a function" if wants_value else "a procedure"):
            problem = "it cannot be called"
            if what == "a function":
                problem = "its result must be used"
            elif wants_value and (what == "a procedure" or whole is name):
                problem = "it has no value"
            self.report.error(f"`{text}` is {what}, so {problem}", name.span, "", *notes)
            return None
        if isinstance(symbol, Builtin) and not wants_value:
            self.input_or_output(symbol.name, arguments)
            return None
        count = len(symbol.parameters) if isinstance(symbol, Routine) else 1
        if len(arguments) != count:
            message = f"`{text}` takes {count} argument{'s' * (count != 1)}, not {len(arguments)}"
            help = ""
            if whole is name and symbol in self.active:
                help = "here the name is a call: keep a result so far in a local variable"
            self.report.error(message, whole.span, "", *notes, help=help)
            return None
        if not isinstance(symbol, Routine):
            return self.standard_function(symbol.name, arguments[0])
        for parameter, argument in zip(symbol.parameters, arguments, strict=True):
            self.argument(parameter, argument)
        return symbol.result

    def argument(self, parameter: Variable | Routine, argument: s.Expr) -> None:
        if isinstance(parameter, Routine):
            self.routine_argument(parameter, argument)
        elif parameter.role == "plain":
            self.require(argument, parameter.type, f"the parameter `{parameter.name}` is")
        else:
            needs = f"the `var` parameter `{parameter.name}` needs"
            found = self.variable(argument, needs)
            if found and found != parameter.type:
                self.mismatch(argument, found, f"{needs} exactly {a(parameter.type)}")

    def routine_argument(self, parameter: Routine, argument: s.Expr) -> None:
        symbol = None
        if isinstance(argument, s.Name) and not (symbol := self.meaning(argument)):
            return
        text, wanted = argument.span.text, f"the parameter `{parameter.name}`"
        if isinstance(symbol, Builtin):
            message = f"`{text}` is predefined, so it cannot be passed as a parameter"
        elif not isinstance(symbol, Routine):
            message = f"{wanted} needs the name of a {parameter.kind}, but `{text}` is not one"
        elif signature(symbol) != signature(parameter):
            message = f"{wanted} is `{signature(parameter)}`, but `{text}` is `{signature(symbol)}`"
        else:
            return
        self.report.error(message, argument.span, "", Note(parameter.span, "the parameter"))

    def standard_function(self, name: str, argument: s.Expr) -> Found:
        if name in ("ord", "succ", "pred"):
            type = self.ordinal(argument, self.expression(argument), f"`{name}` needs")
            return INTEGER if name == "ord" else type
        self.require(argument, INTEGER, f"`{name}` needs")
        return {"odd": BOOLEAN, "chr": CHAR}.get(name, INTEGER)

    def input_or_output(self, name: str, arguments: Sequence[s.Expr]) -> None:
        for argument in arguments:
            if name in ("read", "readln"):
                found = self.variable(argument, f"`{name}` needs")
                self.compare(argument, found, INTEGER, f"`{name}` supports only")
                continue
            if isinstance(argument, s.Padded):
                self.require(argument.width, INTEGER, "a width is")
                argument = argument.value
            if isinstance(found := self.expression(argument), Array):
                self.mismatch(argument, found, f"`{name}` takes an array one element at a time")

    def require(self, expr: s.Expr, wanted: Found, needs: str, help: str = "") -> bool:
        return self.compare(expr, self.expression(expr), wanted, needs, help)

    def compare(
        self, node: s.Expr | s.Range, found: Found, wanted: Found, needs: str, help: str = ""
    ) -> bool:
        if found and wanted and host(found) != host(wanted):
            self.mismatch(node, found, f"{needs} {a(host(wanted))}", help)
            return False
        return True

    def ordinal(self, expr: s.Expr, found: Found, needs: str) -> Ordinal | None:
        if found is None or isinstance(found, Ordinal):
            return found
        self.mismatch(expr, found, f"{needs} an integer, a boolean or a character")
        return None

    def mismatch(self, node: s.Expr | s.Range, found: Found, needs: str, help: str = "") -> None:
        message = f"{needs}, but `{node.span.text}` is {a(found)}"
        self.report.error(message, node.span, "", *self.declaration(node), help=help)

    def declaration(self, node: s.Expr | s.Range) -> list[Note]:
        symbol = self.meanings.get(node) if isinstance(node, s.Name) else None
        return [Note(symbol.span, "declared here")] if symbol and symbol.span else []


def type_of(value: Value) -> Found:
    if isinstance(value, str) and (len(value) != 1 or ord(value) > CHAR.high):
        return "string"
    return ordinal_of(value)


def host(type: Found) -> Found:
    """A subrange mixes freely with the type that it is a part of."""
    return ordinal_of(type.value(type.low)) if isinstance(type, Ordinal) else type


def a(type: Found) -> str:
    if type == "string":
        return "a string"
    return f"an `{type}`" if str(type)[0] in "ai" else f"a `{type}`"


def described(symbol: Symbol) -> str:
    match symbol:
        case Routine(kind=kind):
            return f"a {kind}"
        case Builtin(name):
            return "a function" if name in STANDARD_FUNCTIONS else "a procedure"
        case TypeName():
            return "a type"
    return "a constant" if isinstance(symbol, Constant) else "a variable"


def signature(routine: Routine) -> str:
    """A heading without its names, such as `function(integer; var integer): boolean`."""
    parts = [
        signature(p) if isinstance(p, Routine) else "var " * (p.role == "var") + str(p.type)
        for p in routine.parameters
    ]
    parameters = f"({'; '.join(parts)})" if parts else ""
    return routine.kind + parameters + (f": {routine.result}" if routine.result else "")
