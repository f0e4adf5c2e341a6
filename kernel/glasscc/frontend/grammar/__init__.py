"""The grammar of C, for PLY. Each docstring is a production, and its action builds the AST.

Expressions are written ambiguously, as in the textbooks, and `precedence` settles the conflicts.
Some productions are for features outside the subset, so that we can refuse those by name.
This file has the terminals and the rules that many symbols share.
"""

from glasscc import limits as limits
from glasscc.diagnostics import Note as Note
from glasscc.diagnostics import nearest as nearest
from glasscc.frontend import literals as literals
from glasscc.frontend import syntax
from glasscc.frontend.lr import Production
from glasscc.frontend.nesting import too_deep as too_deep
from glasscc.frontend.tokens import (
    INVALID,
    KEYWORDS,
    LITERALS,
    PUNCTUATORS,
    SKIPPED,
    Token,
)
from glasscc.frontend.tokens import TYPE_WORDS as TYPE_WORDS
from glasscc.source import Span as Span

tokens = sorted(
    {"ID", "TYPE_NAME", INVALID, SKIPPED, *LITERALS, *KEYWORDS.values(), *PUNCTUATORS.values()}
    - {"HASH", "PASTE"}
)
start = "unit"

precedence = (  # loosest first
    ("nonassoc", "WITHOUT_ELSE"),
    ("nonassoc", "ELSE"),  # so an `else` belongs to the nearest `if`
    ("right", "ASSIGN", "OP_ASSIGN"),
    ("right", "QUESTION", "COLON"),
    ("left", "OR"),
    ("left", "AND"),
    ("left", "BAR"),
    ("left", "CARET"),
    ("left", "AMPERSAND"),
    ("left", "EQ", "NE"),
    ("left", "LT", "LE", "GT", "GE"),
    ("left", "SHIFT_LEFT", "SHIFT_RIGHT"),
    ("left", "PLUS", "MINUS"),
    ("left", "STAR", "SLASH", "PERCENT"),
    ("right", "PREFIX"),
    ("left", "INCREMENT", "DECREMENT", "LPAREN", "LBRACKET", "DOT", "ARROW"),
)

# For the parse tree: lists are shown flat, and a link with one child is not shown.
LISTS = frozenset({
    "items", "specifiers", "declarators", "members", "member_declarators", "enumerators",
    "parameters", "initialisers", "labels", "arguments", "strings", "pointer", "designators",
})  # fmt: skip
LINKS = frozenset({
    "item", "statement", "unlabelled", "for_start", "comma_expression", "specifier", "qualifier",
    "init_declarator", "member_declarator", "direct_declarator", "direct_abstract", "initialiser",
    "list_item", "strings", "tag",
})  # fmt: skip


def name_of(token: Token) -> syntax.Name:
    return syntax.Name(token.text, span=token.span)


def p_same(p: Production) -> None:
    """statement           : unlabelled
    unlabelled          : expression_statement
                        | block
                        | if_statement
                        | while_statement
                        | do_statement
                        | for_statement
                        | switch_statement
                        | jump_statement
    for_start           : declaration
                        | expression_statement
    specifier           : qualifier
                        | struct_specifier
                        | enum_specifier
    init_declarator     : declarator
    member_declarator   : declarator
    declarator          : direct_declarator
    abstract_declarator : direct_abstract
    initialiser         : expression
                        | initialiser_list
    list_item           : initialiser
    comma_expression    : expression"""
    p[0] = p[1]


def p_list_of_one(p: Production) -> None:
    """item               : statement
                       | declaration
                       | function_definition
    specifiers         : specifier
    declarators        : init_declarator
    members            : member
    member_declarators : member_declarator
    enumerators        : enumerator
    parameters         : parameter
    initialisers       : list_item
    labels             : label
    arguments          : expression
    strings            : STRING"""
    p[0] = [p[1]]


def p_longer_list(p: Production) -> None:
    """specifiers         : specifiers specifier
    declarators        : declarators COMMA init_declarator
    members            : members member
    member_declarators : member_declarators COMMA member_declarator
    enumerators        : enumerators COMMA enumerator
    parameters         : parameters COMMA parameter
    initialisers       : initialisers COMMA list_item
    labels             : labels label
    arguments          : arguments COMMA expression
    strings            : strings STRING"""
    p[0] = p[1]
    p[0].append(p[-1])


def p_skipped(p: Production) -> None:
    """unlabelled : SKIPPED
    member     : SKIPPED"""
    p[0] = syntax.Invalid(tuple(p[1].text.split()), span=p.span)


def p_error(token: object) -> None:
    raise AssertionError("PLY asks for this function, but `lr` and `recovery` run the tables")
