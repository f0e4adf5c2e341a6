"""The productions for expressions. The table of precedence is in `__init__`."""

from glasscc.frontend import literals, syntax
from glasscc.frontend.grammar import name_of
from glasscc.frontend.lr import Production


def p_binary(p: Production) -> None:
    """comma_expression : comma_expression COMMA expression
    expression : expression OR expression
               | expression AND expression
               | expression BAR expression
               | expression CARET expression
               | expression AMPERSAND expression
               | expression EQ expression
               | expression NE expression
               | expression LT expression
               | expression LE expression
               | expression GT expression
               | expression GE expression
               | expression SHIFT_LEFT expression
               | expression SHIFT_RIGHT expression
               | expression PLUS expression
               | expression MINUS expression
               | expression STAR expression
               | expression SLASH expression
               | expression PERCENT expression"""
    p[0] = syntax.Binary(p[2].text, p[1], p[3], span=p.span)


def p_assign(p: Production) -> None:
    """expression : expression ASSIGN expression
    | expression OP_ASSIGN expression"""
    p[0] = syntax.Assign(p[2].text, p[1], p[3], span=p.span)


def p_conditional(p: Production) -> None:
    "expression : expression QUESTION comma_expression COLON expression"
    p[0] = syntax.Conditional(p[1], p[3], p[5], span=p.span)


def p_unary(p: Production) -> None:
    """expression : PLUS expression %prec PREFIX
    | MINUS expression %prec PREFIX
    | TILDE expression %prec PREFIX
    | NOT expression %prec PREFIX
    | AMPERSAND expression %prec PREFIX
    | STAR expression %prec PREFIX"""
    p[0] = syntax.Unary(p[1].text, p[2], span=p.span)


def p_prefix_increment(p: Production) -> None:
    """expression : INCREMENT expression %prec PREFIX
    | DECREMENT expression %prec PREFIX"""
    p[0] = syntax.Increment(p[1].text, p[2], is_postfix=False, span=p.span)


def p_postfix_increment(p: Production) -> None:
    """expression : expression INCREMENT
    | expression DECREMENT"""
    p[0] = syntax.Increment(p[2].text, p[1], is_postfix=True, span=p.span)


def p_cast(p: Production) -> None:
    "expression : LPAREN type_name RPAREN expression %prec PREFIX"
    p[0] = syntax.Cast(p[2], p[4], span=p.span)


def p_size_of(p: Production) -> None:
    """expression : SIZEOF expression %prec PREFIX
    | SIZEOF LPAREN type_name RPAREN %prec PREFIX"""
    if isinstance(p[2], syntax.Cast):
        p.report.error("a cast after `sizeof` needs parentheses around it", p[2].span)
    p[0] = syntax.SizeOf(p[2] if len(p) == 3 else p[3], span=p.span)


def p_call(p: Production) -> None:
    """expression : expression LPAREN arguments RPAREN
    | expression LPAREN RPAREN"""
    p[0] = syntax.Call(p[1], tuple(p[3]) if len(p) == 5 else (), span=p.span)


def p_subscript(p: Production) -> None:
    "expression : expression LBRACKET comma_expression RBRACKET"
    p[0] = syntax.Subscript(p[1], p[3], span=p.span)


def p_member(p: Production) -> None:
    """expression : expression DOT ID
    | expression ARROW ID"""
    p[0] = syntax.Member(p[1], name_of(p[3]), p[2].kind == "ARROW", span=p.span)


def p_parenthesised(p: Production) -> None:
    "expression : LPAREN comma_expression RPAREN"
    p[0] = syntax.Parenthesised(p[2], span=p.span)


def p_integer(p: Production) -> None:
    "expression : INTEGER"
    p[0] = literals.integer(p[1], p.report)


def p_floating(p: Production) -> None:
    "expression : FLOATING"
    p[0] = literals.floating(p[1], p.report)


def p_character(p: Production) -> None:
    "expression : CHARACTER"
    p[0] = literals.character(p[1], p.report)


def p_string(p: Production) -> None:
    "expression : strings"
    p[0] = literals.string(p[1], p.report)


def p_invalid(p: Production) -> None:
    "expression : INVALID"
    p[0] = syntax.Invalid(span=p.span)


def p_compound_literal(p: Production) -> None:
    "expression : LPAREN type_name RPAREN initialiser_list"
    p.refuse("compound literals are not in this subset", help="declare a variable, and use that")
    p[0] = syntax.Invalid(span=p.span)


def p_statement_expression(p: Production) -> None:
    "expression : LPAREN block RPAREN"
    p.refuse("statement expressions are not in this subset")
    p[0] = syntax.Invalid(span=p.span)
