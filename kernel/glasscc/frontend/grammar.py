"""The grammar of C, for PLY. Each docstring is a production, and its action builds the AST.

Expressions are written ambiguously, as in the textbooks, and `precedence` settles the conflicts.
Some productions are for features outside the subset, so that we can refuse those by name.
"""

from dataclasses import replace

from glasscc import limits
from glasscc.diagnostics import Note, nearest
from glasscc.frontend import literals, syntax
from glasscc.frontend.lr import Production
from glasscc.frontend.nesting import too_deep
from glasscc.frontend.tokens import (
    INVALID,
    KEYWORDS,
    LITERALS,
    PUNCTUATORS,
    SKIPPED,
    TYPE_WORDS,
    Token,
)
from glasscc.source import Span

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

_NO_GOTO = "`goto` and labels are not in this subset"


def _name(token: Token) -> syntax.Name:
    return syntax.Name(token.text, span=token.span)


# Rules that many symbols share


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


# Files and functions


def p_unit(p: Production) -> None:
    """unit : items
    |"""
    p[0] = syntax.Unit(tuple(p[1]) if len(p) == 2 else (), span=p.span)


def p_unit_with_value(p: Production) -> None:
    """unit : items comma_expression
    | comma_expression"""
    p[0] = syntax.Unit(tuple(p[1]) if len(p) == 3 else (), p[-1], span=p.span)


def p_items(p: Production) -> None:
    """items : items item
    | item"""
    p[0] = p[1]
    if len(p) == 3:
        p[0] += p[2]


def p_labelled_declaration(p: Production) -> None:
    "item : labels declaration"
    p[0] = [_labelled(p[1], None), p[2]]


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
    p[0] = _name(p[1])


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
    p[0] = syntax.Enumerator(_name(p[1]), p[3] if len(p) == 4 else None, span=p.span)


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
    p[0] = syntax.Declarator(_name(p[1]), span=p.span)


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


# Statements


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
    if nearest(p[1].text, ["default"]):
        p.refuse(_NO_GOTO, help="did you mean `default:`?")
    elif p[1].text.startswith("case"):
        p.refuse(_NO_GOTO, help=f"did you mean `case {p[1].text[4:]}:`?")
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


# Expressions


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
    p[0] = syntax.Member(p[1], _name(p[3]), p[2].kind == "ARROW", span=p.span)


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


def p_error(token: object) -> None:
    raise AssertionError("PLY asks for this function, but `lr` and `recovery` run the tables")
