"""The productions for statements."""

from glasscc.diagnostics import Note, nearest
from glasscc.frontend import syntax
from glasscc.frontend.lr import Production
from glasscc.source import Span

_NO_GOTO = "`goto` and labels are not in this subset"


def p_items(p: Production) -> None:
    """items : items item
    | item"""
    p[0] = p[1]
    if len(p) == 3:
        p[0] += p[2]


def p_labelled_declaration(p: Production) -> None:
    "item : labels declaration"
    p[0] = [_labelled(p[1], None), p[2]]


def p_block(p: Production) -> None:
    """block : LBRACE items RBRACE
    | LBRACE RBRACE"""
    p[0] = _block(p, p[2] if len(p) == 4 else [])


def p_block_ending_in_labels(p: Production) -> None:
    """block : LBRACE items labels RBRACE
    | LBRACE labels RBRACE"""
    p[0] = _block(p, [*(p[2] if len(p) == 5 else []), _labelled(p[-2], None)])


def _block(
    p: Production, items: list[syntax.Statement | syntax.Declaration | syntax.FunctionDefinition]
) -> syntax.Block:
    kept: list[syntax.Statement | syntax.Declaration] = []
    for item in items:
        if isinstance(item, syntax.FunctionDefinition):
            name = item.declarator.name
            assert name is not None
            note = Note(p[1].span, "inside this block")
            help = f"move `{name.text}` out, above the function that uses it"
            message = "nested functions are not in this subset"
            p.report.error(message, name.span, "", note, help=help)
            item = syntax.Invalid((name.text,), span=item.span)
        kept.append(item)
    return syntax.Block(tuple(kept), span=p.span)


def p_labelled_statement(p: Production) -> None:
    "statement : labels unlabelled"
    p[0] = _labelled(p[1], p[2])


def _labelled(
    labels: list[tuple[Span, list[syntax.Expr | None]]], body: syntax.Statement | None
) -> syntax.Statement:
    """As in gcc, labels before a declaration or a `}` are on an empty statement."""
    body = body or syntax.ExpressionStatement(None, span=labels[-1][0])
    values = tuple(value for _, values in labels for value in values)
    return syntax.Case(values, body, span=labels[0][0].to(body.span)) if values else body


def p_case_label(p: Production) -> None:
    """label : CASE expression COLON
    | CASE expression ELLIPSIS expression COLON
    | DEFAULT COLON"""
    if len(p) == 6:
        p.refuse("case ranges are not in this subset", help="give each value its own `case`")
    p[0] = p.span, [p[2] if len(p) > 3 else None]


def p_named_label(p: Production) -> None:
    "label : ID COLON"
    text = p[1].text
    if nearest(text, ["default"]):
        p.refuse(f"`{text}` is not part of C", p[1].span, "did you mean `default`?")
    elif text.startswith("case") and text[4:].isdigit():
        p.refuse("`case` needs a space after it", p[1].span, f"write `case {text[4:]}`")
    else:
        p.refuse(_NO_GOTO)
    p[0] = p.span, []


def p_expression_statement(p: Production) -> None:
    """expression_statement : comma_expression SEMICOLON
    | SEMICOLON"""
    p[0] = syntax.ExpressionStatement(p[1] if len(p) == 3 else None, span=p.span)


def p_if(p: Production) -> None:
    """if_statement : IF LPAREN comma_expression RPAREN statement %prec WITHOUT_ELSE
    | IF LPAREN comma_expression RPAREN statement ELSE statement"""
    p[0] = syntax.If(p[3], p[5], p[7] if len(p) == 8 else None, span=p.span)


def p_while(p: Production) -> None:
    "while_statement : WHILE LPAREN comma_expression RPAREN statement"
    p[0] = syntax.While(p[3], p[5], span=p.span)


def p_do(p: Production) -> None:
    "do_statement : DO statement WHILE LPAREN comma_expression RPAREN SEMICOLON"
    p[0] = syntax.DoWhile(p[2], p[5], span=p.span)


def p_for(p: Production) -> None:
    """for_statement : FOR LPAREN for_start expression_statement comma_expression RPAREN statement
    | FOR LPAREN for_start expression_statement RPAREN statement"""
    p[0] = syntax.For(p[3], p[4].expression, p[5] if len(p) == 8 else None, p[-1], span=p.span)


def p_switch(p: Production) -> None:
    "switch_statement : SWITCH LPAREN comma_expression RPAREN statement"
    p[0] = syntax.Switch(p[3], p[5], span=p.span)


def p_break(p: Production) -> None:
    "jump_statement : BREAK SEMICOLON"
    p[0] = syntax.Break(span=p.span)


def p_continue(p: Production) -> None:
    "jump_statement : CONTINUE SEMICOLON"
    p[0] = syntax.Continue(span=p.span)


def p_return(p: Production) -> None:
    """jump_statement : RETURN comma_expression SEMICOLON
    | RETURN SEMICOLON"""
    p[0] = syntax.Return(p[2] if len(p) == 4 else None, span=p.span)


def p_goto(p: Production) -> None:
    "jump_statement : GOTO ID SEMICOLON"
    p.refuse(_NO_GOTO, help="use a loop, with `break` or `continue`")
    p[0] = syntax.Invalid(span=p.span)
