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
        statement_tree(statement, layout, function.symbol.type.result)
        for statement in function.body.statements
        if not (isinstance(statement, c.Declare) and statement.variable.name == CELL_FINISHED)
    ]
    return _keyword("this cell" if name == CELL_STATEMENTS else heading, *body)


def statement_tree(statement: c.Statement, layout: Layout, result: Type) -> Tree:
    """`result` is the type that the function returns."""
    tree = _statement(statement, layout, result)
    return replace(tree, card=replace(tree.card, tooltip=excerpt(statement.span)))


def _statement(statement: c.Statement, layout: Layout, result: Type) -> Tree:
    def part(role: str, child: c.Statement | c.Expr | None) -> Tree | None:
        if child is None:
            return None
        tree = (
            expression_tree(child)
            if isinstance(child, c.Typed)
            else statement_tree(child, layout, result)
        )
        return replace(tree, role=role)

    match statement:
        case c.Allocate(variable, length):
            return _keyword(spell(variable.type, variable.name), part("length", length))
        case c.Declare(variable, initials):
            values = [_initial(variable, initial, layout) for initial in initials or ()]
            return _declaration(variable, *values, is_initialised=initials is not None)
        case c.Evaluate(expression):
            return expression_tree(expression)
        case c.Block(statements):
            return _keyword("{ }", *[statement_tree(each, layout, result) for each in statements])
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
            return _keyword("return", _given_as(result, value) if value else None)
        case _:
            assert_never(statement)


def expression_tree(expr: c.Expr) -> Tree:
    def operator(text: str, *operands: c.Expr | Tree, type_: Type = expr.type) -> Tree:
        card = Card(shortened(text), shortened(str(type_)), "blue", "pill", excerpt(expr.span))
        trees = [each if isinstance(each, Tree) else expression_tree(each) for each in operands]
        return Tree(card, tuple(trees))

    def leaf(text: str, colour: Colour) -> Tree:
        type_ = shortened(str(expr.type))
        return Tree(Card(shortened(text), type_, colour, "none", excerpt(expr.span)))

    match expr:
        case c.Variable(symbol):
            return leaf(symbol.name, "text")
        case c.Constant(value):
            return leaf(_constant(expr.span.text, value), "orange")
        case c.String(value):
            return leaf(_quoted(value), "red")
        case c.Convert(operand, is_implicit=True) if _is_unary_plus(expr, operand):
            return operator("+", _given_as(expr.type, operand))
        case c.Decay(operand) | c.Convert(operand, is_implicit=True):
            return _converted(expression_tree(operand), operand.type, expr.type)
        case c.Convert(operand):
            return operator(f"({expr.type})", operand)
        case c.Dereference(pointer):
            return operator("*", pointer)
        case c.AddressOf(place):
            return operator("&", place)
        case c.Subscript(c.Typed(type=types.Array(element)) as base, index):
            return operator("[ ]", _given_as(types.Pointer(element), base), index)
        case c.Subscript(base, index):
            return operator("[ ]", base, index)
        case c.Member(record, field):
            return operator(f".{field.name}", record)
        case c.Unary(op, operand):
            return operator(op, operand)
        case c.Binary(op, left, right) if _points_at_const(left.type) != _points_at_const(
            right.type
        ):
            both = left.type if _points_at_const(left.type) else right.type
            return operator(op, _given_as(both, left), _given_as(both, right))
        case c.Binary() | c.PointerArithmetic() | c.Logical():
            return operator(expr.op, expr.left, expr.right)
        case c.Conditional(condition, then, otherwise):
            return operator(
                "? :", condition, _given_as(expr.type, then), _given_as(expr.type, otherwise)
            )
        case c.Comma(left, right):
            return operator(",", left, right)
        case c.Assign(target, value):
            return operator("=", target, _given_as(target.type, value))
        case c.CopyWords(target, source, size):
            return operator(f"= (copy {size} bytes)", target, source)
        case c.NotNegative(operand, otherwise):
            return operator("check ≥ 0", operand, replace(expression_tree(otherwise), role="else"))
        case c.Update(op, target, operand, working_type, is_postfix):
            # The target is converted on its way out, and the result on its way back in.
            read = _given_as(working_type, target)
            if is_postfix:
                tree = operator(f"…{op * 2}", read, type_=working_type)
            elif expr.span.text.startswith(op * 2) and expr.span.start < target.span.start:
                tree = operator(f"{op * 2}…", read, type_=working_type)
            else:
                tree = operator(f"{op}=", read, operand, type_=working_type)
            if working_type == expr.type:
                return tree
            return _converted(tree, working_type, expr.type, ", to store")
        case c.Call(function, arguments):
            wanted = function.type.parameters or ()
            passed = [  # a block that goes by reference is a pointer already
                _given_as(type_ if types.is_scalar(type_) else each.type, each)
                for type_, each in zip(wanted, arguments, strict=False)
            ]
            return operator(f"{function.name}( )", *passed, *arguments[len(passed) :])
        case c.Invalid():
            return leaf(expr.span.text, "red")
        case _:
            assert_never(expr)


def _given_as(wanted: Type, expr: c.Expr) -> Tree:
    """Add the conversions that the checked tree leaves out, such as one that only adds `const`."""
    tree = expression_tree(expr)
    if wanted == expr.type and _points_at_const(wanted) == _points_at_const(expr.type):
        return tree
    return _converted(tree, expr.type, wanted.qualified(False))


def _converted(tree: Tree, old: Type, new: Type, purpose: str = "") -> Tree:
    why = f"an implicit conversion from {old} to {new}"
    return Tree(Card(shortened(f"to {new}{purpose}"), "", "quiet", "dashed", why), (tree,))


def _points_at_const(type_: Type) -> bool:
    return isinstance(type_, types.Pointer) and type_.target.is_const


def _is_unary_plus(conversion: c.Expr, operand: c.Expr) -> bool:
    """The checker makes `+x` a mere promotion, which may even change nothing."""
    has_sign = conversion.span != operand.span and conversion.span.text.lstrip("( \t\n")[:1] == "+"
    return has_sign or conversion.type == operand.type


def _static(static: c.StaticVariable, layout: Layout) -> Tree:
    values = [_initial(static.variable, initial, layout) for initial in static.initials]
    return _declaration(static.variable, *values, is_initialised=bool(values))


def _initial(variable: symbols.Variable, initial: c.Initial, layout: Layout) -> Tree:
    path, type_ = _path(variable.type, initial.offset, layout, initial.value.type)
    is_pointer = isinstance(type_, types.Pointer)
    tree = _given_as(type_, initial.value) if is_pointer else expression_tree(initial.value)
    return replace(tree, role=path)


def _declaration(variable: symbols.Variable, *values: Tree | None, is_initialised: bool) -> Tree:
    if variable.name == CELL_VALUE:
        return _keyword("show", *values)
    text = shortened(spell(variable.type, variable.name))
    return _keyword(f"{text} =" if is_initialised else text, *values)


def _keyword(text: str, *children: Tree | None) -> Tree:
    return Tree(Card(text, colour="purple"), tuple(child for child in children if child))


def _path(whole: Type, offset: int, layout: Layout, part: Type) -> tuple[str, Type]:
    """How C names the `part` at `offset` in a variable (`[2].x`, say), and its declared type."""
    match whole:
        case types.Array(element) if not (
            isinstance(part, types.Array) and types.is_scalar(element)
        ):
            index, rest = divmod(offset, layout.size_of(element) or 1)
            path, type_ = _path(element, rest, layout, part)
            return f"[{index}]{path}", type_
        case types.Struct(record) if record.fields and whole != part:
            field = [field for field in record.fields.values() if field.offset <= offset][-1]
            path, type_ = _path(field.type, offset - field.offset, layout, part)
            return f".{field.name}{path}", type_
        case _:
            return "", whole


def _constant(written: str, value: float) -> str:
    """A literal as it was written. Anything else, such as a macro or a `sizeof`, with its value."""
    if written[:1].isdigit() or written[:1] in ("'", "."):
        return written
    return f"{value} ({written})" if written.isidentifier() or "sizeof" in written else str(value)


def _quoted(value: bytes) -> str:
    text = value.removesuffix(b"\0").decode(errors="replace").replace("\\", "\\\\")
    shown = "".join(ch if ch.isprintable() else repr(ch)[1:-1] for ch in text)
    return '"' + shown.replace('"', '\\"') + '"'
