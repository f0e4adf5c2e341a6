"""The checked tree as a tree to draw: what each node is called, and what hangs from it."""

from dataclasses import replace
from typing import assert_never

from glasscc.frontend import checked as c
from glasscc.frontend import symbols, types
from glasscc.frontend.types import Layout, Type, spell
from glasscc_widgets.figure import Card, Colour, excerpt, shortened
from glasscc_widgets.tree_layout import Tree

# What a notebook makes up, to run a cell's bare statements and to show its last expression.
CELL_STATEMENTS, CELL_VALUE, CELL_FINISHED = "cell.top", "cell.value", "cell.finished"


def unit_trees(unit: c.Unit) -> list[Tree]:
    """One tree for the static variables, if there are any, and one for each function."""
    functions = [_function(function, unit.layout) for function in unit.functions]
    statics = [
        _static(static, unit.layout)
        for static in unit.variables
        if static.variable.name not in (CELL_VALUE, CELL_FINISHED)
    ]
    return [_keyword("static data", *statics), *functions] if statics else functions


def _function(function: c.Function, layout: Layout) -> Tree:
    name = function.symbol.name
    parameters = ", ".join(spell(p.type, p.name) for p in function.parameters) or "void"
    heading = shortened(spell(function.symbol.type.result, f"{name}({parameters})"), 60)
    body = [
        statement_tree(statement, layout)
        for statement in function.body.statements
        if not (isinstance(statement, c.Declare) and statement.variable.name == CELL_FINISHED)
    ]
    return _keyword("this cell" if name == CELL_STATEMENTS else heading, *body)


def statement_tree(statement: c.Statement, layout: Layout) -> Tree:
    tree = _statement(statement, layout)
    return replace(tree, card=replace(tree.card, tooltip=excerpt(statement.span)))


def _statement(statement: c.Statement, layout: Layout) -> Tree:
    def part(role: str, child: c.Statement | c.Expr | None) -> Tree | None:
        if child is None:
            return None
        tree = (
            expression_tree(child) if isinstance(child, c.Typed) else statement_tree(child, layout)
        )
        return replace(tree, role=role)

    match statement:
        case c.Declare(variable, initials):
            values = [
                part(
                    _path(variable.type, initial.offset, layout, initial.value.type), initial.value
                )
                for initial in initials or ()
            ]
            return _declaration(variable, *values, is_initialised=initials is not None)
        case c.Evaluate(expression):
            return expression_tree(expression)
        case c.Block(statements):
            return _keyword("{ }", *[statement_tree(each, layout) for each in statements])
        case c.If(condition, then, otherwise):
            return _keyword(
                "if", part("test", condition), part("then", then), part("else", otherwise)
            )
        case c.While(condition, body):
            return _keyword("while", part("test", condition), part("body", body))
        case c.DoWhile(body, condition):
            return _keyword("do while", part("body", body), part("test", condition))
        case c.For(start, condition, step, body):
            starts = [part("start", each) for each in start]
            return _keyword(
                "for", *starts, part("test", condition), part("step", step), part("body", body)
            )
        case c.Case(cases, body):
            labels = ", ".join("default" if case is None else f"case {case}" for case in cases)
            return _keyword(shortened(labels), part("", body))
        case c.Switch(subject, body):
            return _keyword("switch", part("on", subject), part("body", body))
        case c.Break():
            return _keyword("break")
        case c.Continue():
            return _keyword("continue")
        case c.Return(value):
            return _keyword("return", part("", value))
        case _:
            assert_never(statement)


def expression_tree(expr: c.Expr) -> Tree:
    def operator(text: str, *operands: c.Expr) -> Tree:
        card = Card(shortened(text), shortened(str(expr.type)), "blue", "pill", excerpt(expr.span))
        return Tree(card, tuple([expression_tree(operand) for operand in operands]))  # noqa: C409

    def leaf(text: str, colour: Colour) -> Tree:
        type_ = shortened(str(expr.type))
        return Tree(Card(shortened(text), type_, colour, "none", excerpt(expr.span)))

    def implicit(operand: c.Expr) -> Tree:
        why = f"an implicit conversion from {operand.type} to {expr.type}"
        card = Card(shortened(f"to {expr.type}"), "", "quiet", "dashed", why)
        return Tree(card, (expression_tree(operand),))

    match expr:
        case c.Variable(symbol):
            return leaf(symbol.name, "text")
        case c.Constant(value):
            return leaf(_constant(expr.span.text, value), "orange")
        case c.String(value):
            return leaf(_quoted(value), "red")
        case c.Decay(operand) | c.Convert(operand, is_implicit=True):
            return implicit(operand)
        case c.Convert(operand):
            return operator(f"({expr.type})", operand)
        case c.Dereference(pointer):
            return operator("*", pointer)
        case c.AddressOf(place):
            return operator("&", place)
        case c.Subscript(base, index):
            return operator("[ ]", base, index)
        case c.Member(record, field):
            return operator(f".{field.name}", record)
        case c.Unary(op, operand):
            return operator(op, operand)
        case c.Binary() | c.PointerArithmetic() | c.Logical():
            return operator(expr.op, expr.left, expr.right)
        case c.Conditional(condition, then, otherwise):
            return operator("? :", condition, then, otherwise)
        case c.Comma(left, right):
            return operator(",", left, right)
        case c.Assign(target, value):
            return operator("=", target, value)
        case c.Update(op, target, operand, working_type, is_postfix):
            if is_postfix:
                tree = operator(f"…{op * 2}", target)
            elif expr.span.text.startswith(op * 2) and expr.span.start < target.span.start:
                tree = operator(f"{op * 2}…", target)
            else:
                tree = operator(f"{op}=", target, operand)
            if working_type == expr.type:
                return tree
            return replace(tree, card=replace(tree.card, detail=f"{expr.type}, via {working_type}"))
        case c.Call(function, arguments):
            return operator(f"{function.name}( )", *arguments)
        case c.Invalid():
            return leaf(expr.span.text, "red")
        case _:
            assert_never(expr)


def _static(static: c.StaticVariable, layout: Layout) -> Tree:
    values = []
    for each in static.values:
        part = None
        match each.value:
            case c.StaticAddress(base, offset):
                text = _quoted(base.value) if isinstance(base, c.String) else f"&{base.name}"
                text += f" {offset:+} bytes" if offset else ""
            case bytes(characters):
                text, part = _quoted(characters), types.Array(types.CHAR, len(characters))
            case number:
                text = str(number)
        card = Card(shortened(text), colour="orange", outline="none")
        values.append(Tree(card, role=_path(static.variable.type, each.offset, layout, part)))
    return _declaration(static.variable, *values, is_initialised=bool(values))


def _declaration(variable: symbols.Variable, *values: Tree | None, is_initialised: bool) -> Tree:
    if variable.name == CELL_VALUE:
        return _keyword("show", *values)
    text = shortened(spell(variable.type, variable.name))
    return _keyword(f"{text} =" if is_initialised else text, *values)


def _keyword(text: str, *children: Tree | None) -> Tree:
    return Tree(Card(text, colour="purple"), tuple(child for child in children if child))


def _path(whole: Type, offset: int, layout: Layout, part: Type | None = None) -> str:
    """How C names the `part` (or else the scalar) at `offset` in a variable: `[2].x`, say."""
    match whole:
        case types.Array(element) if not (
            isinstance(part, types.Array) and types.is_scalar(element)
        ):
            index, rest = divmod(offset, layout.size_of(element) or 1)
            return f"[{index}]{_path(element, rest, layout, part)}"
        case types.Struct(record) if record.fields and whole != part:
            field = [field for field in record.fields.values() if field.offset <= offset][-1]
            return f".{field.name}{_path(field.type, offset - field.offset, layout, part)}"
        case _:
            return ""


def _constant(written: str, value: float) -> str:
    """A literal as it was written. Anything else, such as a macro or a `sizeof`, with its value."""
    if written[:1].isdigit() or written[:1] in ("'", "."):
        return written
    return f"{value} ({written})" if written.isidentifier() or "sizeof" in written else str(value)


def _quoted(value: bytes) -> str:
    text = value.removesuffix(b"\0").decode(errors="replace").replace("\\", "\\\\")
    shown = "".join(ch if ch.isprintable() else repr(ch)[1:-1] for ch in text)
    return '"' + shown.replace('"', '\\"') + '"'
