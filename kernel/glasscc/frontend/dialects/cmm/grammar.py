"""The course's grammar of C--, rule for rule, with actions that build the AST.

Its lists are right-recursive, so they are built from the last item, in deques.
"""

from collections import deque
from dataclasses import replace

from glasscc import limits
from glasscc.frontend import literals, syntax
from glasscc.frontend.dialects import actions
from glasscc.frontend.dialects.cmm.words import KEYWORDS, PUNCTUATORS, integer_value
from glasscc.frontend.lr import Production
from glasscc.frontend.nesting import too_deep
from glasscc.frontend.tokens import Token

tokens = sorted({"ID", "INT", "FLOAT", *KEYWORDS.values(), *PUNCTUATORS.values()})
start = "Program"
precedence = (
    ("nonassoc", "NO_ELSE"),
    ("nonassoc", "ELSE"),
    ("right", "ASSIGNOP"),
    ("left", "OR"),
    ("left", "AND"),
    ("left", "RELOP"),
    ("left", "PLUS", "MINUS"),
    ("left", "STAR", "DIV"),
    ("right", "NOT"),
    ("left", "LB", "DOT"),
)


def p_program(p: Production) -> None:
    "Program : ExtDefList"
    p[0] = syntax.Unit(tuple(p[1]), span=p.span)


def p_empty_list(p: Production) -> None:
    """ExtDefList :
    StmtList :
    DefList :"""
    p[0] = deque()


def p_last_item(p: Production) -> None:
    """ExtDecList : VarDec
    VarList : ParamDec
    DecList : Dec
    Args : Exp"""
    p[0] = deque([p[1]])


def p_earlier_item(p: Production) -> None:
    """ExtDefList : ExtDef ExtDefList
    StmtList : Stmt StmtList
    DefList : Def DefList
    ExtDecList : VarDec COMMA ExtDecList
    VarList : ParamDec COMMA VarList
    DecList : Dec COMMA DecList
    Args : Exp COMMA Args"""
    p[0] = p[-1]
    p[0].appendleft(p[1])


def p_same(p: Production) -> None:
    """Dec : VarDec
    Stmt : CompSt"""
    p[0] = p[1]


# Declarations


def p_declaration(p: Production) -> None:
    """ExtDef : Specifier ExtDecList SEMI
    | Specifier SEMI
    Def : Specifier DecList SEMI"""
    p[0] = syntax.Declaration(p[1], tuple(p[2]) if len(p) == 4 else (), span=p.span)


def p_function_definition(p: Production) -> None:
    "ExtDef : Specifier FunDec CompSt"
    p[0] = syntax.FunctionDefinition(p[1], p[2], p[3], span=p.span)


def p_function_declaration(p: Production) -> None:
    "ExtDef : Specifier FunDec SEMI"
    p[0] = syntax.Declaration(p[1], (p[2],), span=p.span)


def p_specifier(p: Production) -> None:
    """Specifier : TYPE
    | StructSpecifier"""
    p[0] = actions.type_of(p[1]) if isinstance(p[1], Token) else (p[1],)


def p_struct(p: Production) -> None:
    """StructSpecifier : STRUCT OptTag LC DefList RC
    | STRUCT Tag"""
    p[0] = syntax.StructSpecifier(p[2], tuple(p[4]) if len(p) == 6 else None, span=p.span)


def p_tag(p: Production) -> None:
    """OptTag : ID
    |
    Tag : ID"""
    p[0] = actions.name_of(p[1]) if len(p) == 2 else None


def p_variable(p: Production) -> None:
    "VarDec : ID"
    p[0] = actions.declarator(actions.name_of(p[1]))


def p_array(p: Production) -> None:
    "VarDec : VarDec LB INT RB"
    if len(p[1].derivations) == limits.NESTING:
        raise too_deep(p[2].span)
    dimension = syntax.ArrayOf(_integer(p[3]), span=p[2].span.to(p[4].span))
    p[0] = actions.declarator(p[1].name, (*p[1].derivations, dimension))


def p_function(p: Production) -> None:
    """FunDec : ID LP VarList RP
    | ID LP RP"""
    parameters = p[3] if len(p) == 5 else ()
    p[0] = actions.function_declarator(actions.name_of(p[1]), parameters, p[2].span.to(p[-1].span))


def p_parameter(p: Production) -> None:
    "ParamDec : Specifier VarDec"
    p[0] = syntax.TypeName(p[1], p[2], span=p.span)


def p_initialised(p: Production) -> None:
    "Dec : VarDec ASSIGNOP Exp"
    p[0] = replace(p[1], initialiser=p[3], span=p.span)


# Statements


def p_block(p: Production) -> None:
    "CompSt : LC DefList StmtList RC"
    p[0] = syntax.Block((*p[2], *p[3]), span=p.span)


def p_expression_statement(p: Production) -> None:
    "Stmt : Exp SEMI"
    p[0] = syntax.ExpressionStatement(p[1], span=p.span)


def p_return(p: Production) -> None:
    "Stmt : RETURN Exp SEMI"
    p[0] = syntax.Return(p[2], span=p.span)


def p_if(p: Production) -> None:
    """Stmt : IF LP Exp RP Stmt %prec NO_ELSE
    | IF LP Exp RP Stmt ELSE Stmt"""
    p[0] = syntax.If(p[3], p[5], p[7] if len(p) == 8 else None, span=p.span)


def p_while(p: Production) -> None:
    "Stmt : WHILE LP Exp RP Stmt"
    p[0] = syntax.While(p[3], p[5], span=p.span)


# Expressions


def p_assignment(p: Production) -> None:
    "Exp : Exp ASSIGNOP Exp"
    p[0] = syntax.Assign("=", p[1], p[3], span=p.span)


def p_binary(p: Production) -> None:
    """Exp : Exp AND Exp
    | Exp OR Exp
    | Exp RELOP Exp
    | Exp PLUS Exp
    | Exp MINUS Exp
    | Exp STAR Exp
    | Exp DIV Exp"""
    p[0] = syntax.Binary(p[2].text, p[1], p[3], span=p.span)


def p_parenthesised(p: Production) -> None:
    "Exp : LP Exp RP"
    p[0] = syntax.Parenthesised(p[2], span=p.span)


def p_unary(p: Production) -> None:
    """Exp : MINUS Exp %prec NOT
    | NOT Exp"""
    p[0] = syntax.Unary(p[1].text, p[2], span=p.span)


def p_call(p: Production) -> None:
    """Exp : ID LP Args RP
    | ID LP RP"""
    p[0] = syntax.Call(actions.name_of(p[1]), tuple(p[3]) if len(p) == 5 else (), span=p.span)


def p_subscript(p: Production) -> None:
    "Exp : Exp LB Exp RB"
    p[0] = syntax.Subscript(p[1], p[3], span=p.span)


def p_field(p: Production) -> None:
    "Exp : Exp DOT ID"
    p[0] = syntax.Member(p[1], actions.name_of(p[3]), False, span=p.span)


def p_name(p: Production) -> None:
    "Exp : ID"
    p[0] = actions.name_of(p[1])


def p_integer(p: Production) -> None:
    "Exp : INT"
    p[0] = _integer(p[1])


def p_float(p: Production) -> None:
    "Exp : FLOAT"
    value = literals.nearest_single(p[1].text, float(p[1].text))
    p[0] = syntax.FloatLiteral(value, True, span=p.span)


def p_error(token: object) -> None:
    """PLY asks for this, but our own driver runs the tables and does the recovering."""


def _integer(token: Token) -> syntax.IntegerLiteral:
    return syntax.IntegerLiteral(integer_value(token.text), span=token.span)
