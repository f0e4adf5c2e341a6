"""Turn a Pascal program's declarations into symbols, and check each body where it stands."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from glasscc import limits
from glasscc.diagnostics import Note, Report
from glasscc.models.pascal import operators
from glasscc.models.pascal import syntax as s
from glasscc.models.pascal.checker import Checker, Labels, Meanings, described, signature, type_of
from glasscc.models.pascal.symbols import (
    INTEGER,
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
    position_of,
    predefined,
)

Scope = ChainMap[str, Symbol | None]  # None for a name whose declaration had a mistake


@dataclass
class Checked:
    routines: list[Routine] = field(default_factory=list)  # the program first
    meanings: Meanings = field(default_factory=dict)  # under static scope
    labels: Labels = field(default_factory=dict)


def check_program(program: s.Block, is_dynamic: bool) -> Checked:
    declarer = Declarer(is_dynamic)
    name = program.heading.name.span
    main = Routine(name.text, "program", None, name)
    declarer.block(program, main, ChainMap({}, dict(predefined())))
    if is_dynamic and not declarer.report.failed:
        declarer.check_whoever_calls()
    declarer.report.raise_if_failed()
    return declarer.checked


def statements_in(statement: s.Statement | None) -> Iterator[s.Statement]:
    """The statement, and every one within it."""
    waiting = [statement]
    while waiting:
        if (next_one := waiting.pop()) is None:
            continue
        yield next_one
        match next_one:
            case s.Compound(statements):
                waiting += statements
            case s.If(_, then, otherwise):
                waiting += [then, otherwise]
            case s.While(body=body) | s.Repeat(body=body) | s.For(body=body):
                waiting.append(body)
            case s.Case(_, arms, otherwise):
                waiting += [*(arm.body for arm in arms), otherwise]


class Declarer:
    def __init__(self, is_dynamic: bool) -> None:
        self.is_dynamic = is_dynamic
        self.report = Report()
        self.checked = Checked()
        self.flawed: set[Routine] = set()  # their headings have mistakes, so calls go unchecked

    def checker(self, visible: Mapping[str, Symbol | None], inside: Routine | None) -> Checker:
        active = []
        while inside:
            active.append(inside)
            inside = inside.owner
        return Checker(visible, active, self.checked.meanings, self.checked.labels, self.report)

    def block(self, block: s.Block, routine: Routine, scope: Scope) -> None:
        self.checked.routines.append(routine)
        routine.body = block.body
        for declaration in block.declarations:
            match declaration:
                case s.ConstDefinition(name, expr):
                    value = self.constant(expr, scope)
                    constant = None if value is None else Constant(name.span.text, value, name.span)
                    self.declare(name, constant, routine, scope)
                case s.TypeDefinition(name, type_expr):
                    type = self.type(type_expr, scope)
                    named = TypeName(name.span.text, type, name.span) if type else None
                    self.declare(name, named, routine, scope)
                case s.Variables():
                    self.variables(declaration, routine, scope, scope)
                case s.Block():
                    self.routine(declaration, routine, scope)
        for symbol in routine.names.values():
            if is_awaited(symbol) and symbol.span:
                self.report.error(f"`{symbol.name}` is `forward`, but has no body", symbol.span)
        checker = self.checker(scope, routine)
        for statement in statements_in(block.body):
            if isinstance(statement, s.Case):
                self.labels(statement, scope)
            if isinstance(statement, s.For):
                self.protect_counter(statement)
            if not self.is_dynamic:
                checker.statement(statement)

    def check_whoever_calls(self) -> None:
        """Under dynamic scope only a routine's own names are certain, but typing errors show."""
        anywhere: dict[str, Symbol | None] = dict(predefined())
        for routine in self.checked.routines:
            anywhere |= dict.fromkeys(routine.names)
        for routine in self.checked.routines:
            own: dict[str, Symbol | None] = dict(routine.names)
            checker = self.checker(ChainMap(own, anywhere), routine)
            for statement in statements_in(routine.body):
                checker.statement(statement)

    def declare(self, name: s.Name, symbol: Symbol | None, owner: Routine, scope: Scope) -> None:
        if (earlier := owner.names.get(name.key)) and earlier.span:
            message = f"`{name.span.text}` is declared twice in `{owner.name}`"
            help = "" if earlier.name == name.span.text else "Pascal ignores the case of letters"
            self.report.error(message, name.span, "", Note(earlier.span, "first here"), help=help)
            return
        scope[name.key] = symbol
        if symbol:
            owner.names[name.key] = symbol

    def variables(self, group: s.Variables, owner: Routine, scope: Scope, types: Scope) -> bool:
        type = self.type(group.type, types)
        for name in group.names:
            variable = (
                Variable(name.span.text, type, group.role, owner, name.span) if type else None
            )
            self.declare(name, variable, owner, scope)
            if variable and group.role != "local":
                owner.parameters.append(variable)
        return type is not None

    def routine(self, block: s.Block, owner: Routine, scope: Scope) -> None:
        heading, inner = block.heading, scope.new_child()
        routine = self.heading(heading, owner, scope, inner)
        earlier = owner.names.get(heading.name.key)
        if block.body and isinstance(earlier, Routine) and is_awaited(earlier):
            # Standard Pascal leaves the parameters out the second time; others repeat them.
            is_repeated = heading.parameters or heading.result or routine.kind != earlier.kind
            names = [list(routine.names), list(earlier.names)]
            if is_repeated and (signature(routine), names[0]) != (signature(earlier), names[1]):
                message = f"`{routine.name}` differs from its `forward` declaration"
                self.report.error(message, routine.span, "", Note(earlier.span, "declared here"))
            routine = earlier
            inner.update(earlier.names)
        else:
            self.require_result(heading, routine)
            self.declare(heading.name, None if routine in self.flawed else routine, owner, scope)
        if block.body:
            self.block(block, routine, inner)

    def heading(self, heading: s.Heading, owner: Routine, outer: Scope, inner: Scope) -> Routine:
        routine = Routine(heading.name.span.text, heading.kind, owner, heading.name.span)
        for group in heading.parameters:
            if isinstance(group, s.Variables):
                is_sound = self.variables(group, routine, inner, outer)
            else:
                parameter = self.heading(group, routine, outer, outer.new_child())
                parameter.is_parameter = True
                self.require_result(group, parameter)
                is_sound = parameter not in self.flawed
                self.declare(group.name, parameter if is_sound else None, routine, inner)
                routine.parameters.append(parameter)
            if not is_sound:
                self.flawed.add(routine)
        if heading.result:
            routine.result = self.type(heading.result, outer)
            if isinstance(routine.result, Array):
                help = "fill in a `var` parameter instead"
                self.report.error(
                    "a function cannot return an array", heading.result.span, help=help
                )
        return routine

    def require_result(self, heading: s.Heading, routine: Routine) -> None:
        if heading.kind == "function" and not heading.result:
            message = f"the function `{routine.name}` needs a result type, such as `: integer`"
            self.report.error(message, routine.span)

    def type(self, expr: s.TypeExpr, scope: Scope) -> Type | None:
        if isinstance(expr, s.Name):
            symbol = self.checker(scope, None).meaning(expr)
            if isinstance(symbol, TypeName):
                return symbol.type
            if symbol:
                self.report.error(
                    f"`{expr.span.text}` is {described(symbol)}, not a type", expr.span
                )
            return None
        if isinstance(expr, s.Range):
            if not (bounds := self.range(expr, scope)):
                return None
            low, high = map(position_of, bounds)
            return Ordinal(operators.ordinal_of(bounds[0]).kind, low, high)
        index, element = self.type(expr.index, scope), self.type(expr.element, scope)
        if isinstance(index, Array):
            self.report.error("an array's subscripts need a range, like `1..10`", expr.index.span)
        elif index and element:
            size = (index.high - index.low + 1) * element.size
            if size <= limits.PASCAL_CELLS:
                return Array(index, element, size)
            message = f"this array has {size:,} elements, and the limit is {limits.PASCAL_CELLS:,}"
            self.report.error(message, expr.span)
        return None

    def range(self, expr: s.Range, scope: Scope) -> tuple[Value, Value] | None:
        low, high = self.constant(expr.low, scope), self.constant(expr.high, scope)
        if low is None or high is None:
            return None
        if "string" in (type_of(low), type_of(high)):
            problem = "must be made of integers, booleans or single characters"
        elif type_of(low) != type_of(high):
            problem = "has ends of different types"
        elif position_of(low) > position_of(high):
            problem = "is empty: the lower bound comes first"
        elif position_of(low) < INTEGER.low or position_of(high) > INTEGER.high:
            problem = f"goes outside `integer`, which is {INTEGER.bounds}"
        else:
            return low, high
        self.report.error(f"`{expr.span.text}` {problem}", expr.span)
        return None

    def constant(self, expr: s.Expr, scope: Scope) -> Value | None:
        if self.checker(scope, None).is_sound(expr):
            try:
                return self.fold(expr)
            except operators.NoValue as problem:
                self.report.error(str(problem), expr.span)
        return None

    def fold(self, expr: s.Expr) -> Value:
        match expr:
            case s.Const(value):
                return value
            case s.Name() if isinstance(symbol := self.checked.meanings.get(expr), Constant):
                return symbol.value
            case s.Unary(op, operand):
                return operators.unary(op, self.fold(operand))
            case s.Binary(op, left, right):
                return operators.binary(op, self.fold(left), self.fold(right))
            case s.Call(name, (argument,)) if isinstance(self.checked.meanings.get(name), Builtin):
                return operators.standard_function(name.key, self.fold(argument))
        raise operators.NoValue(f"a constant is needed here, but `{expr.span.text}` is not one")

    def labels(self, case: s.Case, scope: Scope) -> None:
        found = []
        for label in (label for arm in case.arms for label in arm.labels):
            if bounds := self.range(label, scope):
                self.checked.labels[label] = bounds
                found.append((position_of(bounds[0]), position_of(bounds[1]), label.span))
        for (_, high, first), (low, _, second) in pairwise(sorted(found, key=lambda f: f[0])):
            if low <= high:
                self.report.error("two labels of this `case` overlap", second, "", Note(first, ""))

    def protect_counter(self, loop: s.For) -> None:
        for statement in statements_in(loop.body):
            match statement:
                case s.Assign(s.Name(key, span)) | s.For(s.Name(key, span)) if (
                    key == loop.counter.key
                ):
                    message = f"`{span.text}` cannot be assigned while a `for` loop counts in it"
                    self.report.error(message, span, "", Note(loop.counter.span, "the loop"))


def is_awaited(symbol: Symbol) -> bool:
    """Whether it was declared `forward`, and its body has not come yet."""
    return isinstance(symbol, Routine) and not symbol.is_parameter and symbol.body is None
