"""The grammar of MiniDecaf, for PLY. Each docstring is a production; its action builds the AST.

`binary` is written ambiguously, and `precedence` settles its conflicts.
"""

from glasscc import limits
from glasscc.frontend import syntax
from glasscc.frontend.dialects import actions
from glasscc.frontend.lr import Production
from glasscc.frontend.nesting import too_deep

tokens = (
    "ID", "INTEGER", "INT", "RETURN", "IF", "ELSE", "WHILE", "FOR", "BREAK", "CONTINUE",
    "PLUS", "MINUS", "STAR", "SLASH", "PERCENT", "TILDE", "NOT", "AND", "OR",
    "LT", "LE", "GT", "GE", "EQ", "NE", "ASSIGN", "QUESTION", "COLON",
    "SEMICOLON", "COMMA", "LPAREN", "RPAREN", "LBRACKET", "RBRACKET", "LBRACE", "RBRACE",
)  # fmt: skip
start = "program"

precedence = (  # loosest first
    ("nonassoc", "WITHOUT_ELSE"),
    ("nonassoc", "ELSE"),  # so an `else` belongs to the nearest `if`
    ("left", "OR"),
    ("left", "AND"),
    ("left", "EQ", "NE"),
    ("left", "LT", "LE", "GT", "GE"),
    ("left", "PLUS", "MINUS"),
    ("left", "STAR", "SLASH", "PERCENT"),
)

# For the parse tree: lists are shown flat, and a link with one child is not shown.
LISTS = frozenset({"definitions", "params", "lengths", "integers", "items", "arguments"})
LINKS = frozenset({
    "definition", "item", "statement", "for_start", "expr", "conditional", "binary", "unary",
})  # fmt: skip


def p_program(p: Production) -> None:
    """program : definitions
    |"""
    p[0] = syntax.Unit(tuple(p[1]) if len(p) == 2 else (), span=p.span)


def p_same(p: Production) -> None:
    """definition  : function
                | declaration
    item        : statement
                | declaration
    statement   : block
                | expr_statement
    for_start   : declaration
                | expr_statement
    expr        : conditional
    conditional : binary
    binary      : unary
    unary       : postfix"""
    p[0] = p[1]


def p_list_of_one(p: Production) -> None:
    """definitions : definition
    params      : param
    lengths     : length
    integers    : INTEGER
    items       : item
    arguments   : expr"""
    p[0] = [p[1]]


def p_longer_list(p: Production) -> None:
    """definitions : definitions definition
    params      : params COMMA param
    integers    : integers COMMA INTEGER
    items       : items item
    arguments   : arguments COMMA expr"""
    p[0] = p[1]
    p[0].append(p[-1])


# Declarations


def p_function(p: Production) -> None:
    """function : INT ID LPAREN params RPAREN block
    | INT ID LPAREN RPAREN block"""
    p[0] = syntax.FunctionDefinition(actions.type_of(p[1]), _head(p), p[-1], span=p.span)


def p_prototype(p: Production) -> None:
    """function : INT ID LPAREN params RPAREN SEMICOLON
    | INT ID LPAREN RPAREN SEMICOLON"""
    p[0] = _declaration(p, _head(p))


def _head(p: Production) -> syntax.Declarator:
    params = p[4] if len(p) == 7 else []
    return actions.function_declarator(actions.name_of(p[2]), params, p[3].span.to(p[-2].span))


def p_param(p: Production) -> None:
    """param : INT ID
    | INT ID lengths"""
    p[0] = actions.parameter(p[1], actions.name_of(p[2]), p[3] if len(p) == 4 else [])


def p_param_of_any_length(p: Production) -> None:
    """param : INT ID LBRACKET RBRACKET
    | INT ID LBRACKET RBRACKET lengths"""
    first = syntax.ArrayOf(None, span=p[3].span.to(p[4].span))
    p[0] = actions.parameter(p[1], actions.name_of(p[2]), [first, *(p[5] if len(p) == 6 else [])])


def p_scalar(p: Production) -> None:
    """declaration : INT ID SEMICOLON
    | INT ID ASSIGN expr SEMICOLON"""
    value = p[4] if len(p) == 6 else None
    p[0] = _declaration(p, actions.declarator(actions.name_of(p[2]), [], value))


def p_array(p: Production) -> None:
    """declaration : INT ID lengths SEMICOLON
    | INT ID lengths ASSIGN initialiser SEMICOLON"""
    values = p[5] if len(p) == 7 else None
    p[0] = _declaration(p, actions.declarator(actions.name_of(p[2]), p[3], values))


def _declaration(p: Production, declarator: syntax.Declarator) -> syntax.Declaration:
    return syntax.Declaration(actions.type_of(p[1]), (declarator,), span=p.span)


def p_length(p: Production) -> None:
    "length : LBRACKET INTEGER RBRACKET"
    p[0] = syntax.ArrayOf(actions.decimal(p[2]), span=p.span)


def p_more_lengths(p: Production) -> None:
    "lengths : lengths length"
    if len(p[1]) >= limits.NESTING:
        raise too_deep(p.span)
    p[0] = [*p[1], p[2]]


def p_initialiser(p: Production) -> None:
    """initialiser : LBRACE integers RBRACE
    | LBRACE RBRACE"""
    integers = p[2] if len(p) == 4 else []
    p[0] = syntax.InitialiserList(tuple(map(actions.decimal, integers)), span=p.span)


# Statements


def p_block(p: Production) -> None:
    """block : LBRACE items RBRACE
    | LBRACE RBRACE"""
    p[0] = syntax.Block(tuple(p[2]) if len(p) == 4 else (), span=p.span)


def p_expression_statement(p: Production) -> None:
    """expr_statement : expr SEMICOLON
    | SEMICOLON"""
    p[0] = syntax.ExpressionStatement(p[1] if len(p) == 3 else None, span=p.span)


def p_return(p: Production) -> None:
    "statement : RETURN expr SEMICOLON"
    p[0] = syntax.Return(p[2], span=p.span)


def p_break(p: Production) -> None:
    "statement : BREAK SEMICOLON"
    p[0] = syntax.Break(span=p.span)


def p_continue(p: Production) -> None:
    "statement : CONTINUE SEMICOLON"
    p[0] = syntax.Continue(span=p.span)


def p_if(p: Production) -> None:
    """statement : IF LPAREN expr RPAREN statement %prec WITHOUT_ELSE
    | IF LPAREN expr RPAREN statement ELSE statement"""
    p[0] = syntax.If(p[3], p[5], p[7] if len(p) == 8 else None, span=p.span)


def p_while(p: Production) -> None:
    "statement : WHILE LPAREN expr RPAREN statement"
    p[0] = syntax.While(p[3], p[5], span=p.span)


def p_for(p: Production) -> None:
    """statement : FOR LPAREN for_start expr_statement expr RPAREN statement
    | FOR LPAREN for_start expr_statement RPAREN statement"""
    p[0] = syntax.For(p[3], p[4].expression, p[5] if len(p) == 8 else None, p[-1], span=p.span)


# Expressions


def p_assign(p: Production) -> None:
    "expr : unary ASSIGN expr"
    p[0] = syntax.Assign("=", p[1], p[3], span=p.span)


def p_conditional(p: Production) -> None:
    "conditional : binary QUESTION expr COLON conditional"
    p[0] = syntax.Conditional(p[1], p[3], p[5], span=p.span)


def p_binary(p: Production) -> None:
    """binary : binary OR binary
    | binary AND binary
    | binary EQ binary
    | binary NE binary
    | binary LT binary
    | binary LE binary
    | binary GT binary
    | binary GE binary
    | binary PLUS binary
    | binary MINUS binary
    | binary STAR binary
    | binary SLASH binary
    | binary PERCENT binary"""
    p[0] = syntax.Binary(p[2].text, p[1], p[3], span=p.span)


def p_unary(p: Production) -> None:
    """unary : MINUS unary
    | TILDE unary
    | NOT unary"""
    p[0] = syntax.Unary(p[1].text, p[2], span=p.span)


def p_integer(p: Production) -> None:
    "postfix : INTEGER"
    p[0] = actions.decimal(p[1])


def p_name(p: Production) -> None:
    "postfix : ID"
    p[0] = actions.name_of(p[1])


def p_parenthesised(p: Production) -> None:
    "postfix : LPAREN expr RPAREN"
    p[0] = syntax.Parenthesised(p[2], span=p.span)


def p_call(p: Production) -> None:
    """postfix : ID LPAREN arguments RPAREN
    | ID LPAREN RPAREN"""
    p[0] = syntax.Call(actions.name_of(p[1]), tuple(p[3]) if len(p) == 5 else (), span=p.span)


def p_subscript(p: Production) -> None:
    "postfix : postfix LBRACKET expr RBRACKET"
    p[0] = syntax.Subscript(p[1], p[3], span=p.span)


def p_error(token: object) -> None:
    raise AssertionError("PLY asks for this function, but `lr` runs the tables")
