"""Each notation means what its writer meant, and a doubtful one says how it was read."""

import pytest

from glasscc import Grammar, limits
from glasscc.diagnostics import CompileError, Report
from glasscc.grammars.reading.arrows import read_arrows
from glasscc.grammars.reading.spellings import tidied
from glasscc.source import Source


def read(text, **options):
    rules = Grammar(text, **options).rules
    return " / ".join(
        f"{head}: " + " | ".join(" ".join(p.body) or "ε" for p in productions)
        for head, productions in rules.by_head.items()
    )


@pytest.mark.parametrize(
    "arrow", ["->", "-->", "→", "⟶", "::=", "=>", "⇒", ":", "=", ":=", "—>", "－＞", "\\to "]
)
def test_every_arrow_is_an_arrow(arrow):
    assert read(f"S{arrow}aSb|ab") == read(f"S {arrow} a S b | a b") == "S: a S b | a b"


@pytest.mark.parametrize(
    "empty", ["ε", "ϵ", "ɛ", "𝜀", "λ", "Λ", "eps", "EPSILON", "", "''", "%empty", r"\varepsilon"]
)
def test_every_spelling_of_epsilon_is_empty(empty):
    assert read(f"S -> a S | {empty}") == read(f"S->aS|{empty}") == "S: a S | ε"


CLEAR = [
    ("S→aA;A→b", "S: a A / A: b"),
    ("G[S]：S→aA，A→b｜c。", "S: a A / A: b | c"),
    ("S -> a A   A -> b", "S: a A / A: b"),
    ("1. S -> a\n(2) S -> b\n③S->c\n4 S -> d\n5 | e\n  -> f", "S: a | b | c | d | e | f"),
    ("S->iEtSS′|a\nS’->eS|ε\nE->b", "S: i E t S S' | a / S': e S | ε / E: b"),
    ("S->ifEthenS|id:=E\nE->num", "S: if E then S | id := E / E: num"),
    ("S -> 0S1 | 01", "S: 0 S 1 | 0 1"),
    ("S->A₁A_2\nA1->a\nA₂->b", "S: A1 A₂ / A1: a / A₂: b"),
    ("D -> 0|1|...|4", "D: 0 | 1 | 2 | 3 | 4"),
    ("e->e+term|term\nterm->(e)|id", "e: e + term | term / term: ( e ) | id"),
    ("句子→主语谓语\n主语→我\n谓语→学习", "句子: 主语 谓语 / 主语: 我 / 谓语: 学习"),
    (r"$S \rightarrow aSb \;|\; \lambda$", "S: a S b | ε"),
    (
        r"\begin{align*} E &\to \mathbf{foo}E^\prime \\ E' &\to \{E\} \end{align*}",
        "E: foo E' / E': { E }",
    ),
    ('<a b> ::= "x"<a b> | " " | ""', "a-b: x a-b | ' ' | ε"),
    ("⟨E⟩ → ⟨E⟩+a | a", "E: E + a | a"),
    ("e\n  : e '+' N1  # Add\n  | x\n  ;\nN1: y;", "e: e + N1 | x / N1: y"),
    ("S -> a /* one */ | b  // two\n# three\n\u00a0\u200bS -> c", "S: a | b | c"),
    ("S -> id := S ; | { S } | ' S ' | < . >", "S: id := S ; | { S } | ' S ' | < . >"),
    ("T -> T -> T | T || T | λ x . T | null", "T: T -> T | T || T | λ x . T | null"),
    ('S -> " | \\ | & | ` | </script>', 'S: " | \\ | & | ` | </script>'),
    ("S -> 'S' S | 'ε' | '$' | 'a b'", "S: 'S' S | 'ε' | '$' | a b"),
]


@pytest.mark.parametrize(("text", "meaning"), CLEAR)
def test_a_clear_notation_is_read_without_a_warning(text, meaning):
    assert read(text) == meaning
    assert Grammar(text).warnings == []


DOUBTFUL = [
    ("S -> ab | ba", "S: ab | ba", "ab"),
    ("S -> a S | bS", "S: a S | b S", "bS"),
    ("S->aS|foo", "S: a S | f o o", "foo"),
    ("S -> aSb | rest\nrest -> c", "S: aSb | rest / rest: c", "aSb"),
    ("S -> a B", "S: a B", "B"),
    ("expr -> trem\nterm -> x", "expr: trem / term: x", "trem"),
    ("S -> a S b .\nS -> .", "S: a S b | ε", "."),
    ("S -> a ;", "S: a ;", ";"),
    ("S -> a A A -> b", "S: a A / A: b", "->"),
    ("S -> a\n  b", "S: a b", "b"),
    ("s:\n  a b\n  c", "s: a b | c", "s"),
    ("S -> a | empty", "S: a | ε", "empty"),
    ("list -> item*\nitem -> x", "list: item * / item: x", "*"),
    ("S -> ( a | b ) c", "S: ( a | b ) c", "("),
    ("S -> a | b | a", "S: a | b | a", "a"),
    ("S -> a $ | b", "S: a '$' | b", "$"),
    ("E -> E // E | x", "E: E // E | x", "//"),
    ("S -> a A\naA -> b\nA -> c", "S: a A / aA: b / A: c", "aA"),
    ("<s> ::= <if>\n<if> ::= if <s>", "s: if / if: 'if' s", "if"),
]


@pytest.mark.parametrize(("text", "meaning", "place"), DOUBTFUL)
def test_a_doubtful_notation_says_how_to_choose(text, meaning, place):
    warning = Grammar(text).warnings[0]
    assert (read(text), warning.span.text) == (meaning, place)
    assert warning.help


@pytest.mark.parametrize(
    ("text", "complaint", "line"),
    [
        ("// nothing", "no rules", 1),
        ("S -> a\nb c", "no arrow", 2),
        ("S -> a\na S -> b", "one nonterminal", 2),
        ("S -> 'a", "never closed", 1),
        ("S -> a\nε -> b", "cannot have a rule", 2),
        ("G[T]:\nS -> a", "start symbol `T`", 1),
        ("%lfet +\nS -> a", "no declaration", 1),
        ("%left a\n%right a\nS -> a", "twice", 2),
        ("S -> a %prec", "needs a terminal", 1),
        ("%%\ns : 'a' { f(;", "never closed", 2),
        ("%%\ns : s + s ;", "cannot stand bare", 2),
        ("%token s\n%%\ns : 'a' ;", "declared a terminal", 3),
    ],
)
def test_a_mistake_is_named_and_placed(text, complaint, line):
    with pytest.raises(CompileError, match=complaint) as caught:
        Grammar(text)
    assert caught.value.line == line


YACC = r"""
%{
#include <stdio.h>
int f(struct n *p) { return p->x % 2; }
%}
%union { int n; struct { char *s; } t; }
%define parse.error verbose
%token <n> NUM 300 "number" LE "<="
%type <n> exp
%start lines
%nonassoc "<="
%left '+' '-'
%precedence NEG
%%
exp[out] : "number"
    | exp[a] '+' exp { if (x) { puts("}"); c = '}'; /* } */ } }
    | exp "<=" exp
    | '-' exp %prec NEG { $$ = -$2; }
lines: %empty | lines exp '\n' | lines error ';' ;
%%
int main(void) { it's not read {
"""


def test_a_whole_yacc_file_gives_its_rules_and_precedence():
    grammar = Grammar(YACC)
    assert read(YACC) == (
        r"exp: NUM | exp + exp | exp LE exp | - exp / lines: ε | lines exp \n | lines error ;"
    )
    levels = {symbol: level for symbol, (level, _) in grammar.rules.precedence.items()}
    assert levels == {"LE": 1, "+": 2, "-": 2, "NEG": 3}
    assert (grammar.start, grammar.productions[3].precedence_of) == ("lines", "NEG")
    assert grammar.warnings == []


def test_precedence_lines_above_arrow_rules_settle_conflicts():
    assert not Grammar("%left +\n%left *\nE->E+E|E*E|id").table("lalr").conflicts


def test_a_title_names_the_start():
    assert Grammar("文法G[E]：\nT→i\nE→E+T|T").start == "E"


def test_the_end_marker_may_end_the_starts_one_rule():
    grammar = Grammar("Z->S#\nS->aS|b", end="#")
    assert grammar.rules.reads_end_marker
    assert grammar.derives("ab#") and grammar.derives("ab")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("S -> a { ',' a }", "S: a S_list / S_list: , a S_list | ε"),
        ("S -> a+ [ b ] b?", "S: a a_list b_opt b_opt / a_list: a a_list | ε / b_opt: b | ε"),
        ("S -> x ( + | - )", "S: x S_choice / S_choice: + | -"),
        ('s = "a" , t ; t = "b" ;', "s: a t / t: b"),
        ("grammar G;\ne : left=e '+' ID # Add\n | ID ;\nID : [a-z]+ ;", "e: e + ID | ID"),
        ('?start: "a" N -> one\n | N\nN: /\\d+/\n%ignore " "', "start: a N | N"),
        ("D -> [0-2]", "D: 0 | 1 | 2"),
    ],
)
def test_ebnf_becomes_plain_rules(text, meaning):
    assert read(text, ebnf=True) == meaning


def test_ebnf_repetition_stays_ll1():
    grammar = Grammar("E -> T {('+'|'-') T}\nT -> digit+ | '(' E ')'", ebnf=True)
    assert not grammar.table("ll1").conflicts
    assert grammar.derives("(digit digit-digit)") and not grammar.derives("()")


@pytest.mark.parametrize(
    "text",
    [
        "S -> a" + " " * limits.SOURCE_SIZE,
        "S -> a\n" * (limits.PRODUCTIONS + 1),
        "S -> " + "(" * 1001 + "a" + ")" * 1001,
    ],
    ids=["size", "productions", "nesting"],
)
def test_a_limit_is_named(text):
    with pytest.raises(CompileError, match="the limit of"):
        Grammar(text, ebnf=True)


def test_productions_and_symbols_know_their_places():
    grammar = Grammar("// sums\nE→E＋T ｜ T\nT \\to x")
    assert [p.span.text for p in grammar.productions] == ["E→E＋T", "T", "T \\to x"]
    assert grammar.rules.span.line == 2
    text = tidied(Source("S -> a{ f('}') }S'\n"))
    [written] = read_arrows(text, Report(), ebnf=False, actions=True).rules
    assert [(piece.kind, piece.span.text) for piece in written.body] == [
        ("word", "a"),
        ("action", "{ f('}') }"),
        ("word", "S'"),
    ]
