"""The grammar of extended C0, for PLY. Each docstring is a production; its action builds the AST.

The rules derive the course's language and nothing more: `mistakes` words what they refuse.
"""

from glasscc.frontend import literals, syntax
from glasscc.frontend.dialects import actions
from glasscc.frontend.dialects.c0.lexer import KEYWORDS, PUNCTUATORS
from glasscc.frontend.grammar import name_of
from glasscc.frontend.lr import Production
from glasscc.frontend.tokens import LITERALS, Token

tokens = sorted({"ID", *LITERALS, *KEYWORDS.values(), *PUNCTUATORS.values()})
start = "program"

# The one conflict in the grammar: an `else` belongs to the nearest `if`.
precedence = (("nonassoc", "WITHOUT_ELSE"), ("nonassoc", "ELSE"))

# For the parse tree: lists are shown flat, and a link with one child is not shown.
LISTS = frozenset({
    "constants", "variables", "functions", "constant_items", "items", "initialisers",
    "parameters", "statements", "cases", "names", "arguments",
})  # fmt: skip
LINKS = frozenset({"number", "sign", "multiplier", "relation", "type", "operand", "initialiser"})


def p_same(p: Production) -> None:
    """type      : INT
                 | CHAR
                 | FLOAT
    sign         : PLUS
                 | MINUS
    multiplier   : STAR
                 | SLASH
    relation     : LT
                 | LE
                 | GT
                 | GE
                 | EQ
                 | NE
    initialiser  : constant
    condition    : expression
    expression   : term
    term         : factor
    factor       : operand
                 | constant
    first_term   : first_factor
    first_factor : operand
                 | character
    operand      : place
                 | call
    constant     : character"""
    p[0] = p[1]


def p_list_of_one(p: Production) -> None:
    """constants   : constant_declaration
    variables      : variable_declaration
    functions      : function
    constant_items : constant_item
    items          : item
    initialisers   : initialiser
    parameters     : parameter
    statements     : statement
    cases          : case
    names          : ID
    arguments      : expression"""
    p[0] = [p[1]]


def p_longer_list(p: Production) -> None:
    """constants   : constants constant_declaration
    variables      : variables variable_declaration
    functions      : functions function
    constant_items : constant_items COMMA constant_item
    items          : items COMMA item
    initialisers   : initialisers COMMA initialiser
    parameters     : parameters COMMA parameter
    statements     : statements statement
    cases          : cases case
    names          : names COMMA ID
    arguments      : arguments COMMA expression"""
    p[0] = p[1]
    p[0].append(p[-1])


# Programs and functions. A function starts as a variable does, so the optional parts of a program
# are written out: an empty rule between them would have to be reduced before we can tell which.


def p_program(p: Production) -> None:
    """program : constants variables functions main_function
    | constants variables main_function
    | constants functions main_function
    | constants main_function
    | variables functions main_function
    | variables main_function
    | functions main_function
    | main_function"""
    p[0] = syntax.Unit((*(item for part in p[1:-1] for item in part), p[-1]), span=p.span)


def p_function(p: Production) -> None:
    """function   : type ID LPAREN parameters RPAREN body
                  | type ID LPAREN RPAREN body
                  | VOID ID LPAREN parameters RPAREN body
                  | VOID ID LPAREN RPAREN body
    main_function : VOID MAIN LPAREN RPAREN body"""
    parameters = p[4] if len(p) == 7 else ()
    declarator = actions.function_declarator(name_of(p[2]), parameters, p[3].span.to(p[-2].span))
    p[0] = syntax.FunctionDefinition(actions.type_of(p[1]), declarator, p[-1], span=p.span)


def p_parameter(p: Production) -> None:
    "parameter : type ID"
    p[0] = actions.parameter(p[1], name_of(p[2]))


def p_block(p: Production) -> None:
    """body   : LBRACE declarations statements RBRACE
              | LBRACE declarations RBRACE
              | LBRACE statements RBRACE
              | LBRACE RBRACE
    statement : LBRACE statements RBRACE
              | LBRACE RBRACE"""
    p[0] = syntax.Block(tuple(item for part in p[2:-1] for item in part), span=p.span)


# Declarations


def p_declarations(p: Production) -> None:
    """declarations : constants variables
    | constants
    | variables"""
    p[0] = [item for part in p[1:] for item in part]


def p_constant_declaration(p: Production) -> None:
    "constant_declaration : CONST type constant_items SEMICOLON"
    specifiers = actions.type_of(p[1]) + actions.type_of(p[2])
    p[0] = syntax.Declaration(specifiers, tuple(p[3]), span=p.span)


def p_variable_declaration(p: Production) -> None:
    "variable_declaration : type items SEMICOLON"
    p[0] = syntax.Declaration(actions.type_of(p[1]), tuple(p[2]), span=p.span)


def p_item(p: Production) -> None:
    """item : ID
    | ID length
    | ID length length"""
    p[0] = actions.declarator(name_of(p[1]), p[2:])


def p_initialised_item(p: Production) -> None:
    """item       : ID ASSIGN initialiser
                  | ID length ASSIGN initialiser
                  | ID length length ASSIGN initialiser
    constant_item : ID ASSIGN constant"""
    p[0] = actions.declarator(name_of(p[1]), p[2:-2], p[-1])


def p_length(p: Production) -> None:
    "length : LBRACKET INTEGER RBRACKET"
    p[0] = syntax.ArrayOf(actions.decimal(p[2]), span=p.span)


def p_initialiser_list(p: Production) -> None:
    "initialiser : LBRACE initialisers RBRACE"
    p[0] = syntax.InitialiserList(tuple(p[2]), span=p.span)


# Statements


def p_expression_statement(p: Production) -> None:
    """statement : assignment SEMICOLON
    | call SEMICOLON
    | SEMICOLON"""
    p[0] = syntax.ExpressionStatement(p[1] if len(p) == 3 else None, span=p.span)


def p_assignment(p: Production) -> None:
    """assignment : place ASSIGN expression
    step          : ID ASSIGN expression"""
    target = name_of(p[1]) if isinstance(p[1], Token) else p[1]
    p[0] = syntax.Assign("=", target, p[3], span=p.span)


def p_return(p: Production) -> None:
    """statement : RETURN LPAREN expression RPAREN SEMICOLON
    | RETURN SEMICOLON"""
    p[0] = syntax.Return(p[3] if len(p) == 6 else None, span=p.span)


def p_if(p: Production) -> None:
    """statement : IF LPAREN condition RPAREN statement %prec WITHOUT_ELSE
    | IF LPAREN condition RPAREN statement ELSE statement"""
    p[0] = syntax.If(p[3], p[5], p[7] if len(p) == 8 else None, span=p.span)


def p_while(p: Production) -> None:
    "statement : WHILE LPAREN condition RPAREN statement"
    p[0] = syntax.While(p[3], p[5], span=p.span)


def p_do(p: Production) -> None:
    "statement : DO statement WHILE LPAREN condition RPAREN"
    p[0] = syntax.DoWhile(p[2], p[5], span=p.span)


def p_for(p: Production) -> None:
    "statement : FOR LPAREN step SEMICOLON condition SEMICOLON step RPAREN statement"
    first = syntax.ExpressionStatement(p[3], span=p[3].span)
    p[0] = syntax.For(first, p[5], p[7], p[9], span=p.span)


def p_switch(p: Production) -> None:
    """statement : SWITCH LPAREN expression RPAREN LBRACE cases default RBRACE
    | SWITCH LPAREN expression RPAREN LBRACE cases RBRACE
    | SWITCH LPAREN expression RPAREN LBRACE default RBRACE
    | SWITCH LPAREN expression RPAREN LBRACE RBRACE"""
    cases = tuple(case for part in p[6:-1] for case in part)
    p[0] = syntax.Switch(p[3], syntax.Block(cases, span=p[5].span.to(p[-1].span)), span=p.span)


def p_case(p: Production) -> None:
    "case : CASE constant COLON statement"
    p[0] = syntax.Case((p[2],), p[4], span=p.span)


def p_default(p: Production) -> None:
    "default : DEFAULT COLON statement"
    p[0] = [syntax.Case((None,), p[3], span=p.span)]


def p_scanf(p: Production) -> None:
    "statement : SCANF LPAREN names RPAREN SEMICOLON"
    p[0] = syntax.Scan(tuple(map(name_of, p[3])), span=p.span)


def p_printf_text(p: Production) -> None:
    """statement : PRINTF LPAREN STRING COMMA expression RPAREN SEMICOLON
    | PRINTF LPAREN STRING RPAREN SEMICOLON"""
    text = syntax.StringLiteral(p[3].text[1:-1].encode("ascii"), span=p[3].span)
    p[0] = syntax.Print(text, p[5] if len(p) == 8 else None, span=p.span)


def p_printf_value(p: Production) -> None:
    "statement : PRINTF LPAREN expression RPAREN SEMICOLON"
    p[0] = syntax.Print(None, p[3], span=p.span)


# Expressions. The course's grammar is ambiguous: the `-` of `-1` may be the expression's or the
# constant's. Here a constant takes the signs that it can, and so `first_term`, which follows an
# expression's own sign, cannot start with a constant that has room for one more.


def p_binary(p: Production) -> None:
    """condition : expression relation expression
    expression   : expression sign term
    term         : term multiplier factor
    first_term   : first_term multiplier factor"""
    p[0] = syntax.Binary(p[2].text, p[1], p[3], span=p.span)


def p_signed(p: Production) -> None:
    """expression : sign first_term
    first_factor  : sign sign number
    constant      : sign sign number
                  | sign number
                  | number"""
    p[0] = p[-1]
    for sign in reversed(p[1:-1]):
        p[0] = syntax.Unary(sign.text, p[0], span=sign.span.to(p.span.last_character))


def p_parenthesised(p: Production) -> None:
    "operand : LPAREN expression RPAREN"
    p[0] = syntax.Parenthesised(p[2], span=p.span)


def p_place(p: Production) -> None:
    """place : ID
    | ID LBRACKET expression RBRACKET
    | ID LBRACKET expression RBRACKET LBRACKET expression RBRACKET"""
    p[0] = name_of(p[1])
    for index, closer in zip(p[3::3], p[4::3], strict=True):
        p[0] = syntax.Subscript(p[0], index, span=p[1].span.to(closer.span))


def p_call(p: Production) -> None:
    """call : ID LPAREN arguments RPAREN
    | ID LPAREN RPAREN"""
    p[0] = syntax.Call(name_of(p[1]), tuple(p[3]) if len(p) == 5 else (), span=p.span)


def p_integer(p: Production) -> None:
    "number : INTEGER"
    p[0] = actions.decimal(p[1])


def p_real(p: Production) -> None:
    "number : FLOATING"
    p[0] = literals.floating(p[1]._replace(text=p[1].text + "f"), p.report)  # as C's `1.5f`


def p_character(p: Production) -> None:
    "character : CHARACTER"
    p[0] = syntax.CharLiteral(ord(p[1].text[1]), span=p.span)


def p_error(token: object) -> None:
    raise AssertionError("PLY asks for this function, but `lr` runs the tables")
