"""The grammar of C-minus, for PLY. Each docstring is a production; its action builds the AST.

A symbol for each level of precedence makes it unambiguous, but for the dangling `else`.
"""

from glasscc.frontend import literals, syntax
from glasscc.frontend.dialects import actions
from glasscc.frontend.lr import Production

tokens = (
    "ID", "INTEGER", "FLOATING", "ELSE", "IF", "INT", "FLOAT", "RETURN", "VOID", "WHILE",
    "PLUS", "MINUS", "STAR", "SLASH", "LT", "LE", "GT", "GE", "EQ", "NE", "ASSIGN",
    "SEMICOLON", "COMMA", "LPAREN", "RPAREN", "LBRACKET", "RBRACKET", "LBRACE", "RBRACE",
)  # fmt: skip
start = "program"

precedence = (
    ("nonassoc", "WITHOUT_ELSE"),
    ("nonassoc", "ELSE"),  # so an `else` belongs to the nearest `if`
)

# For the parse tree: lists are shown flat, and a link with one child is not shown.
LISTS = frozenset({"declarations", "params", "variables", "statements", "arguments"})
LINKS = frozenset({"declaration", "expr", "sum", "term"})


def p_program(p: Production) -> None:
    "program : declarations"
    p[0] = syntax.Unit(tuple(p[1]), span=p.span)


def p_same(p: Production) -> None:
    """declaration : variable
                | function
    type        : INT
                | FLOAT
                | VOID
    statement   : block
    expr        : sum
    sum         : term
    term        : factor
    factor      : var"""
    p[0] = p[1]


def p_list_of_one(p: Production) -> None:
    """declarations : declaration
    params       : param
    variables    : variable
    statements   : statement
    arguments    : expr"""
    p[0] = [p[1]]


def p_longer_list(p: Production) -> None:
    """declarations : declarations declaration
    params       : params COMMA param
    variables    : variables variable
    statements   : statements statement
    arguments    : arguments COMMA expr"""
    p[0] = p[1]
    p[0].append(p[-1])


# Declarations


def p_variable(p: Production) -> None:
    """variable : type ID SEMICOLON
    | type ID LBRACKET INTEGER RBRACKET SEMICOLON"""
    lengths = []
    if len(p) == 7:
        lengths.append(syntax.ArrayOf(actions.decimal(p[4]), span=p[3].span.to(p[5].span)))
    declarator = actions.declarator(actions.name_of(p[2]), lengths)
    p[0] = syntax.Declaration(actions.type_of(p[1]), (declarator,), span=p.span)


def p_function(p: Production) -> None:
    """function : type ID LPAREN params RPAREN block
    | type ID LPAREN VOID RPAREN block"""
    params = p[4] if isinstance(p[4], list) else []
    head = actions.function_declarator(actions.name_of(p[2]), params, p[3].span.to(p[5].span))
    p[0] = syntax.FunctionDefinition(actions.type_of(p[1]), head, p[6], span=p.span)


def p_param(p: Production) -> None:
    """param : type ID
    | type ID LBRACKET RBRACKET"""
    lengths = [syntax.ArrayOf(None, span=p[3].span.to(p[4].span))] if len(p) == 5 else []
    p[0] = actions.parameter(p[1], actions.name_of(p[2]), lengths)


# Statements


def p_block(p: Production) -> None:
    """block : LBRACE variables statements RBRACE
    | LBRACE variables RBRACE
    | LBRACE statements RBRACE
    | LBRACE RBRACE"""
    p[0] = syntax.Block(tuple(item for part in p[2:-1] for item in part), span=p.span)


def p_expression_statement(p: Production) -> None:
    """statement : expr SEMICOLON
    | SEMICOLON"""
    p[0] = syntax.ExpressionStatement(p[1] if len(p) == 3 else None, span=p.span)


def p_return(p: Production) -> None:
    """statement : RETURN expr SEMICOLON
    | RETURN SEMICOLON"""
    p[0] = syntax.Return(p[2] if len(p) == 4 else None, span=p.span)


def p_if(p: Production) -> None:
    """statement : IF LPAREN expr RPAREN statement %prec WITHOUT_ELSE
    | IF LPAREN expr RPAREN statement ELSE statement"""
    p[0] = syntax.If(p[3], p[5], p[7] if len(p) == 8 else None, span=p.span)


def p_while(p: Production) -> None:
    "statement : WHILE LPAREN expr RPAREN statement"
    p[0] = syntax.While(p[3], p[5], span=p.span)


# Expressions


def p_assign(p: Production) -> None:
    "expr : var ASSIGN expr"
    p[0] = syntax.Assign("=", p[1], p[3], span=p.span)


def p_binary(p: Production) -> None:
    """expr : sum LT sum
         | sum LE sum
         | sum GT sum
         | sum GE sum
         | sum EQ sum
         | sum NE sum
    sum  : sum PLUS term
         | sum MINUS term
    term : term STAR factor
         | term SLASH factor"""
    p[0] = syntax.Binary(p[2].text, p[1], p[3], span=p.span)


def p_name(p: Production) -> None:
    "var : ID"
    p[0] = actions.name_of(p[1])


def p_subscript(p: Production) -> None:
    "var : ID LBRACKET expr RBRACKET"
    p[0] = syntax.Subscript(actions.name_of(p[1]), p[3], span=p.span)


def p_parenthesised(p: Production) -> None:
    "factor : LPAREN expr RPAREN"
    p[0] = syntax.Parenthesised(p[2], span=p.span)


def p_call(p: Production) -> None:
    """factor : ID LPAREN arguments RPAREN
    | ID LPAREN RPAREN"""
    p[0] = syntax.Call(actions.name_of(p[1]), tuple(p[3]) if len(p) == 5 else (), span=p.span)


def p_integer(p: Production) -> None:
    "factor : INTEGER"
    p[0] = actions.decimal(p[1])


def p_floating(p: Production) -> None:
    "factor : FLOATING"
    p[0] = literals.floating(p[1]._replace(text=p[1].text + "f"), p.report)  # C's single precision


def p_error(token: object) -> None:
    raise AssertionError("PLY asks for this function, but `lr` runs the tables")
