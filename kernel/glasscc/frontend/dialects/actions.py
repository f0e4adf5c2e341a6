"""Small pieces of the AST, which the dialects' grammars all build alike."""

from collections.abc import Iterable

from glasscc.frontend import syntax
from glasscc.frontend.tokens import Token
from glasscc.source import Span

Derivation = syntax.ArrayOf | syntax.FunctionOf


def name_of(token: Token) -> syntax.Name:
    return syntax.Name(token.text, span=token.span)


def type_of(token: Token) -> tuple[syntax.Specifier, ...]:
    """The specifiers of a type that is written as one word."""
    return (syntax.Keyword(token.text.lower(), span=token.span),)


def decimal(token: Token) -> syntax.IntegerLiteral:
    """Leading zeros mean nothing. The lexer has already refused a value that is out of range."""
    return syntax.IntegerLiteral(int(token.text.lstrip("0") or "0"), span=token.span)


def declarator(
    name: syntax.Name,
    derivations: Iterable[Derivation] = (),
    initialiser: syntax.Expr | syntax.InitialiserList | None = None,
) -> syntax.Declarator:
    """It spans from the name to the last of its parts."""
    derived = tuple(derivations)
    last = initialiser or (derived[-1] if derived else name)
    return syntax.Declarator(name, derived, initialiser, span=name.span.to(last.span))


def parameter(
    type_word: Token, name: syntax.Name, derivations: Iterable[Derivation] = ()
) -> syntax.TypeName:
    declared = declarator(name, derivations)
    return syntax.TypeName(type_of(type_word), declared, span=type_word.span.to(declared.span))


def function_declarator(
    name: syntax.Name, parameters: Iterable[syntax.TypeName], parentheses: Span
) -> syntax.Declarator:
    return declarator(name, [syntax.FunctionOf(tuple(parameters), span=parentheses)])
