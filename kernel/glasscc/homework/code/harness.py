"""Compile the `given` C, an answer and the tests, so that the answer cannot rewrite the others.

Each is preprocessed and parsed by itself, and they meet only in the checker's scope.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from glasscc import libc, limits
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.frontend import calls, checked, checker, expressions, parser, symbols, syntax, types
from glasscc.frontend.context import Body, Context
from glasscc.frontend.conversions import is_wide
from glasscc.frontend.preprocessor import Macro, preprocess
from glasscc.homework.code.cases import Claim
from glasscc.ir import code as ir
from glasscc.ir.lower import lower
from glasscc.source import Source

NOTHING = Source("")


@dataclass(frozen=True)
class Test:
    """A function that returns 1 if a claim is true."""

    label: str
    sides: tuple[symbols.Variable, ...]  # where it leaves the actual and the expected side of `==`


@dataclass(frozen=True)
class Harness:
    module: ir.Module
    tests: Mapping[Claim, Test | CompileError]  # an error stays with its test, which may be hidden


def build(given: Source, answer: Source, asked: frozenset[str], claims: Sequence[Claim]) -> Harness:
    """`asked` names the functions that the answer is to supply, even if the library has them."""
    limits.allow_nesting()
    report, library = Report(), libc.scope()
    text = preprocess(given, report)
    given_tree = parser.parse(given, text.tokens, report, library.is_type_name)
    provided = checker.defined_functions(given_tree)
    context = Context(report, symbols.Scope(library), defines=provided | asked)
    waiting = _check_given(context, given_tree, asked)
    trusted = asked | context.top.own_names()

    tokens = preprocess(answer, report, text.macros).tokens
    tree = parser.parse(answer, tokens, report, context.top.is_type_name)
    context.defines |= checker.defined_functions(tree)
    for item in tree.items:
        if not (_name_of(item) == "main" and "main" in provided):
            checker.check_item(context, item)

    _settle_library_names(context.top, trusted, asked)
    for function in waiting:
        checker.check_item(context, function)
    unit = checker.finish(context, tree.span)
    report.raise_if_failed()

    macros = {n: m for n, m in _standard_macros().items() if n not in trusted} | text.macros
    return _with_tests(context, unit, claims, macros)


def around(unit: checked.Unit, claims: Sequence[Claim]) -> Harness:
    """Tests are in C whatever the program is in, and see its functions and globals."""
    context = Context(Report(), symbols.Scope(libc.scope()))
    for name, known in unit.scope.symbols.items():
        if not isinstance(known, symbols.Function):
            context.top.symbols[name] = known
    for function in unit.functions:  # to C, what is passed by reference is a pointer
        symbol, passed = function.symbol, tuple(each.type for each in function.parameters)
        signature = types.Function(symbol.type.result, passed)
        context.top.symbols[symbol.name] = replace(symbol, type=signature)
    context.functions += unit.functions
    context.statics |= {static.variable.label: static for static in unit.variables}
    macros = {n: m for n, m in _standard_macros().items() if n not in unit.scope.symbols}
    return _with_tests(context, unit, claims, macros)


def _with_tests(
    context: Context, unit: checked.Unit, claims: Sequence[Claim], macros: Mapping[str, Macro]
) -> Harness:
    tests: dict[Claim, Test | CompileError] = {}
    for number, claim in enumerate(claims, 1):
        try:
            tests[claim] = _add_test(context, claim, f"test.{number}", macros)
        except CompileError as error:
            tests[claim] = error
    whole = replace(
        unit, functions=tuple(context.functions), variables=tuple(context.statics.values())
    )
    return Harness(lower(whole), tests)


def functions_in(source: Source | None, given: Source) -> frozenset[str]:
    """The functions that `source` defines, as far as it can be read."""
    if source is None:
        return frozenset()
    report = Report()
    text = preprocess(given, report)
    tokens = [*text.tokens, *preprocess(source, report, text.macros).tokens]
    both = parser.parse(source, tokens, report, libc.scope().is_type_name)
    return frozenset(
        n for item in both.items if item.span.source is source and (n := _name_of(item))
    )


def _name_of(item: syntax.Node) -> str:
    name = item.declarator.name if isinstance(item, syntax.FunctionDefinition) else None
    return name.text if name else ""


def _check_given(context: Context, tree: syntax.Unit, asked: frozenset[str]) -> list[syntax.Node]:
    """A function that calls the answer with no prototype must wait until the answer is in."""
    waiting: list[syntax.Node] = []
    coming = set(asked)
    for item in tree.items:
        called = {
            node.function.text
            for node in syntax.walk(item)
            if isinstance(node, syntax.Call) and isinstance(node.function, syntax.Name)
        }
        if _name_of(item) and (called & coming) - context.top.own_names():
            waiting.append(item)
            coming.add(_name_of(item))
        else:
            checker.check_item(context, item)
    return waiting


def _settle_library_names(
    top: symbols.Scope, trusted: frozenset[str], asked: frozenset[str]
) -> None:
    """To a test, `strcmp` is the library's, unless the exercise is to write it."""
    for name, symbol in libc.scope().symbols.items():
        if name not in trusted:
            top.symbols.pop(name, None)
        elif name in asked and isinstance(symbol, symbols.Function):
            top.symbols.setdefault(name, symbols.Function(name, symbol.type, symbol.span, name))


@cache
def _standard_macros() -> dict[str, Macro]:
    headers = "".join(f"#include <{name}.h>\n" for name in ("float", "limits", "stdbool"))
    return preprocess(Source(headers, is_library=True), Report()).macros


def _add_test(context: Context, claim: Claim, label: str, macros: Mapping[str, Macro]) -> Test:
    span = claim.span
    function = symbols.Function("test", types.Function(types.INT, ()), span, label)
    context.report, context.blind_calls, context.body = Report(), [], Body(function)
    truth = expressions.condition(context, _parsed(context, claim, macros))
    calls.check_blind_calls(context)
    context.report.raise_if_failed()

    steps: list[checked.Statement] = []
    sides: list[symbols.Variable] = []

    def kept(value: checked.Expr, role: str) -> checked.Expr:
        side = symbols.Variable(
            role, value.type.qualified(False), span, "static", f"{label}.{role}"
        )
        context.statics[side.label] = checked.StaticVariable(side, span=span)
        steps.append(checked.Declare(side, (checked.Initial(0, value, span=span),), span=span))
        sides.append(side)
        return checked.Variable(side, type=side.type, span=span)

    match truth:
        case checked.Binary("==", left, right) if not is_wide(left.type):
            truth = replace(truth, left=kept(left, "left"), right=kept(right, "right"))
            if _has_call(right) and not _has_call(left):
                sides.reverse()
    yes, no = (
        checked.Return(checked.Constant(value, type=types.INT, span=span), span=span)
        for value in (1, 0)
    )
    body = checked.Block((*steps, checked.If(truth, yes, None, span=span), no), span=span)
    variables = tuple(context.body.locals)
    context.functions.append(checked.Function(function, (), body, variables, span=span))
    return Test(label, tuple(sides))


def _parsed(context: Context, claim: Claim, macros: Mapping[str, Macro]) -> syntax.Expr:
    source, report = claim.span.source, context.report
    tokens = preprocess(source, report, macros, claim.span).tokens
    tree = parser.parse(source, tokens, report, context.top.is_type_name, as_cell=True)
    report.raise_if_failed()
    match tree.items, tree.value:
        case ((), value) | ((syntax.ExpressionStatement(value),), None) if value:
            return value
    raise CompileError(Diagnostic("a test is one C expression on a line", claim.span))


def _has_call(expression: checked.Expr) -> bool:
    return any(isinstance(node, checked.Call) for node in syntax.walk(expression))
