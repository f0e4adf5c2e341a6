"""What may stand outside a function: the one way in which files and cells differ."""

from glasscc.diagnostics import Note, Report
from glasscc.frontend import syntax
from glasscc.source import Span

Item = syntax.FunctionDefinition | syntax.Declaration | syntax.Statement


def join_bodies(unit: syntax.Unit, report: Report) -> syntax.Unit:
    """In `int f(void); { ... }`, the block was meant as the function's body."""
    items: list[Item] = []
    for item in unit.items:
        match items[-1:], item:
            case [
                syntax.Declaration(
                    specifiers, [syntax.Declarator(name, [syntax.FunctionOf(), *_]) as declarator]
                ) as head
            ], syntax.Block() as body if name:
                semicolon = Span(head.span.source, head.span.end - 1, head.span.end)
                message = f"this `;` cuts `{name.text}` off from its body"
                report.error(message, semicolon, "", Note(body.span, "the body"), help="remove it")
                span = head.span.to(body.span)
                items[-1] = syntax.FunctionDefinition(specifiers, declarator, body, span=span)
            case _:
                items.append(item)
    return syntax.Unit(tuple(items), unit.value, span=unit.span)


def without_statements(unit: syntax.Unit, report: Report, repaired: list[Span]) -> syntax.Unit:
    """A file holds only declarations. Statements between two functions are one mistake."""
    items: list[Item] = []
    is_reported = False
    value = [syntax.ExpressionStatement(unit.value, span=unit.value.span)] if unit.value else []
    for item in (*unit.items, *value):
        match item:
            case syntax.ExpressionStatement(None):
                continue
            case syntax.FunctionDefinition():
                is_reported = False
            case syntax.Declaration() | syntax.Invalid():
                pass
            case _:
                _, start, end = item.span
                if not is_reported and not any(s.start <= end and start <= s.end for s in repaired):
                    help = "move it into `main`, or look above it for a `}` that comes too early"
                    report.error("a statement must be inside a function", item.span, help=help)
                is_reported = True
                item = syntax.Invalid(_assigned(item), span=item.span)
        items.append(item)
    return syntax.Unit(tuple(items), span=unit.span)


def _assigned(statement: syntax.Statement) -> tuple[str, ...]:
    """`count = 0;` may have been meant as a declaration."""
    match statement:
        case syntax.ExpressionStatement(syntax.Assign("=", syntax.Name(name))):
            return (name,)
    return ()
