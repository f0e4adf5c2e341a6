"""Which function a piece of source lies in. Once calls are inlined, the code no longer says."""

import re

from glasscc.collector import cache_while_alive
from glasscc.ir import code as ir
from glasscc.source import Span

NOT_CODE = re.compile(
    r"""(?:"(?:\\.|[^"\\\n])*")|'(?:\\.|[^'\\\n])*'|//[^\n]*|/\*.*?\*/""", re.DOTALL
)
_BRACES = re.compile(NOT_CODE.pattern + "|[{}]", re.DOTALL)


@cache_while_alive
def closing_brace(function: ir.Function) -> Span:
    """A cell's bare statements have none, so for them it is their last character."""
    name, depth = function.span, 0
    if name.text.isidentifier():
        for token in _BRACES.finditer(name.source.text, name.end):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if token[0] == "}" and depth == 0:
                return Span(name.source, *token.span())
    return name.last_character


def inlined_from(span: Span | None, host: ir.Function, module: ir.Module) -> str:
    """The name of the function whose text holds `span`; "" if that is `host` itself."""
    for function in module.functions if span and host.tuning else ():
        name = function.span
        if span and name.source is span.source and name.text.isidentifier():
            is_inside = name.start < span.start < closing_brace(function).end
            if is_inside and name != host.span:
                return name.text
    return ""
