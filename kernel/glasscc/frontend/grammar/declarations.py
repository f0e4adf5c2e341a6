"""The productions for files, functions and declarations."""

from dataclasses import replace

from glasscc import limits
from glasscc.frontend import syntax
from glasscc.frontend.grammar import name_of
from glasscc.frontend.lr import Production
from glasscc.frontend.nesting import too_deep
from glasscc.frontend.tokens import (
    KEYWORDS,
    TYPE_WORDS,
)
from glasscc.source import Span

# Files and functions


def p_unit(p: Production) -> None:
    """unit : items
    |"""
    p[0] = syntax.Unit(tuple(p[1]) if len(p) == 2 else (), span=p.span)


def p_unit_with_value(p: Production) -> None:
    """unit : items comma_expression
    | comma_expression"""
    p[0] = syntax.Unit(tuple(p[1]) if len(p) == 3 else (), p[-1], span=p.span)


def p_function_definition(p: Production) -> None:
    "function_definition : function_head block"
    p[0] = syntax.FunctionDefinition(*p[1], body=p[2], span=p.span)  # type: ignore[misc]


def p_function_head(p: Production) -> None:
    "function_head : specifiers declarator"
    p[0] = _specifiers(p), p[2]


# Declarations


def p_declaration(p: Production) -> None:
    """declaration : specifiers declarators SEMICOLON
                | specifiers SEMICOLON
    member      : specifiers member_declarators SEMICOLON
                | specifiers SEMICOLON"""
    declarators = tuple(filter(None, p[2])) if len(p) == 4 else ()
    p[0] = syntax.Declaration(_specifiers(p), declarators, span=p.span)
    if len(p) == 4 and not declarators:
        p[0] = syntax.Invalid(span=p.span)


def _specifiers(p: Production) -> tuple[syntax.Specifier, ...]:
    """Those of `p[1]`, with a type that we have in place of one that we refuse."""
    specifiers: list[syntax.Specifier] = p[1]
    span = specifiers[0].span.to(specifiers[-1].span)
    words = [s.text for s in specifiers if isinstance(s, syntax.Keyword)]
    if len(words) == len(specifiers) and TYPE_WORDS.isdisjoint(map(KEYWORDS.get, words)):
        help = "C no longer assumes `int`, so write it"
        p.report.error(f"a type is missing after `{words[-1]}`", span, help=help)
        return (*specifiers, syntax.Keyword("int", span=span))
    if "long" in words and "double" in words:
        p.refuse("`long double` is not in this subset", span, "use `double`")
    elif words.count("long") == 2:
        p.refuse("`long long` is not in this subset", span, "`int` and `long` have 32 bits")
    else:
        return tuple(specifiers)
    long = next(s for s in specifiers if isinstance(s, syntax.Keyword) and s.text == "long")
    return tuple(s for s in specifiers if s is not long)


def p_keyword(p: Production) -> None:
    """specifier : VOID
              | CHAR
              | SHORT
              | INT
              | LONG
              | FLOAT
              | DOUBLE
              | SIGNED
              | UNSIGNED
              | BOOL
              | TYPEDEF
              | STATIC
              | EXTERN
              | AUTO
              | REGISTER
              | INLINE
              | NORETURN
    qualifier : CONST
              | VOLATILE
              | RESTRICT"""
    p[0] = syntax.Keyword(p[1].text, span=p.span)


def p_name(p: Production) -> None:
    """specifier  : TYPE_NAME
    tag        : ID
    expression : ID"""
    p[0] = name_of(p[1])


def p_struct(p: Production) -> None:
    """struct_specifier : STRUCT tag
    | STRUCT tag struct_body
    | STRUCT struct_body
    | UNION tag
    | UNION tag struct_body
    | UNION struct_body"""
    if p[1].kind == "UNION":
        p.refuse("unions are not in this subset", p[1].span)
    tag = p[2] if isinstance(p[2], syntax.Name) else None
    p[0] = syntax.StructSpecifier(tag, None if p[-1] is tag else p[-1], span=p.span)


def p_body(p: Production) -> None:
    """struct_body : LBRACE members RBRACE
                | LBRACE RBRACE
    enum_body   : LBRACE enumerators RBRACE
                | LBRACE enumerators COMMA RBRACE"""
    p[0] = tuple(filter(None, p[2])) if len(p) > 3 else ()


def p_nothing(p: Production) -> None:
    """member      : SEMICOLON
    designators : designator
                | designators designator
    designator  : DOT ID
                | LBRACKET expression RBRACKET"""


def p_bit_field(p: Production) -> None:
    """member_declarator : declarator COLON expression
    | COLON expression"""
    p.refuse("bit-fields are not in this subset")
    p[0] = p[1] if len(p) == 4 else None


def p_enum(p: Production) -> None:
    """enum_specifier : ENUM tag
    | ENUM tag enum_body
    | ENUM enum_body"""
    tag = p[2] if isinstance(p[2], syntax.Name) else None
    p[0] = syntax.EnumSpecifier(tag, None if p[-1] is tag else p[-1], span=p.span)


def p_enumerator(p: Production) -> None:
    """enumerator : ID
    | ID ASSIGN expression"""
    p[0] = syntax.Enumerator(name_of(p[1]), p[3] if len(p) == 4 else None, span=p.span)


def p_initialised(p: Production) -> None:
    "init_declarator : declarator ASSIGN initialiser"
    p[0] = replace(p[1], initialiser=p[3], span=p.span)


def p_initialiser_list(p: Production) -> None:
    """initialiser_list : LBRACE initialisers RBRACE
    | LBRACE initialisers COMMA RBRACE
    | LBRACE RBRACE"""
    items = tuple(p[2]) if len(p) > 3 else ()
    p[0] = (
        syntax.Invalid(span=p.span) if None in items else syntax.InitialiserList(items, span=p.span)
    )


def p_designated(p: Production) -> None:
    "list_item : designators ASSIGN initialiser"
    p.refuse("designated initialisers are not in this subset", help="give the values in order")


# Declarators


def p_declared_name(p: Production) -> None:
    "direct_declarator : ID"
    p[0] = syntax.Declarator(name_of(p[1]), span=p.span)


def p_grouped_declarator(p: Production) -> None:
    """direct_declarator : LPAREN declarator RPAREN
    direct_abstract   : LPAREN abstract_declarator RPAREN"""
    p[0] = replace(p[2], span=p.span)


def p_pointer_declarator(p: Production) -> None:
    """declarator          : pointer direct_declarator
    abstract_declarator : pointer direct_abstract
                        | pointer"""
    p[0] = _derive(p[2] if len(p) == 3 else None, p[1][::-1], p.span)


def p_suffixed_declarator(p: Production) -> None:
    """direct_declarator : direct_declarator suffix
    direct_abstract   : direct_abstract suffix
                      | suffix"""
    p[0] = _derive(p[1] if len(p) == 3 else None, [p[-1]], p.span)


def _derive(
    inner: syntax.Declarator | None,
    more: list[syntax.PointerTo | syntax.ArrayOf | syntax.FunctionOf],
    span: Span,
) -> syntax.Declarator:
    name, derivations = (inner.name, inner.derivations) if inner else (None, ())
    if len(derivations) + len(more) > limits.NESTING:
        raise too_deep(span)
    return syntax.Declarator(name, (*derivations, *more), span=span)


def p_pointer(p: Production) -> None:
    """pointer : STAR
    | pointer STAR"""
    p[0] = p[1] if len(p) == 3 else []
    p[0].append(syntax.PointerTo(span=p[-1].span))


def p_qualified_pointer(p: Production) -> None:
    "pointer : pointer qualifier"
    p[0], last = p[1], p[1][-1]
    p[0][-1] = syntax.PointerTo(last.is_const or p[2].text == "const", span=last.span.to(p[2].span))


def p_array_suffix(p: Production) -> None:
    """suffix : LBRACKET expression RBRACKET
    | LBRACKET RBRACKET"""
    p[0] = syntax.ArrayOf(p[2] if len(p) == 4 else None, span=p.span)


def p_function_suffix(p: Production) -> None:
    """suffix : LPAREN parameters RPAREN
    | LPAREN parameters COMMA ELLIPSIS RPAREN
    | LPAREN RPAREN"""
    p[0] = syntax.FunctionOf(tuple(p[2]) if len(p) > 3 else (), len(p) == 6, span=p.span)


def p_type_name(p: Production) -> None:
    """parameter : specifiers declarator
              | specifiers abstract_declarator
              | specifiers
    type_name : specifiers abstract_declarator
              | specifiers"""
    declarator = p[2] if len(p) == 3 else syntax.Declarator(None, span=p.span)
    p[0] = syntax.TypeName(_specifiers(p), declarator, span=p.span)
