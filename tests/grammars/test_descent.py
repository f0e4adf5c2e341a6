import re
from itertools import islice

import pytest

import glasscc
from glasscc import CompileError, Grammar
from glasscc.grammars.analysis import shortest_sentences as shortest
from glasscc.grammars.descent import c_parser
from support.gcc import run_with_gcc
from support.random_grammars import grammar_of, random_grammars, shown, strings

EXPRESSIONS = "E -> T E'\nE' -> + T E' | ε\nT -> F T'\nT' -> * F T' | ε\nF -> ( E ) | id"
MAIN = """
int main(void) {
    char line[200];
    for (int c, size = 0; (c = getchar()) != EOF;) {
        line[size++] = c == '\\n' ? 0 : c;
        if (c == '\\n') {
            printf("%d\\n", parse(line));
            size = 0;
        }
    }
    return 0;
}
"""
AWKWARD = ["<", '"', "\\", "&", "{", "`", "</script>", "*/", "/*", "??/", "%s", "'", "≤", "如果"]
CLASHING = ["int", "main", "id", "ID", "END", "plus", "+", "EOF", "9", "$x"]


def printed(grammar, sentences):
    program = glasscc.compile(c_parser(grammar) + MAIN)
    return program.run(stdin="".join(f"{s}\n" for s in sentences), on="mips").stdout


def verdicts(output):
    return [line == "1" for line in output.splitlines() if line in ("0", "1")]


def awkward_grammar():
    heads = ["E'", "E_prime", "main2", "<if-stmt>", "if_stmt", "表达式", "α", "A*/"]
    return grammar_of(
        [
            *((head, [following]) for head, following in zip(heads, heads[1:], strict=False)),
            *((heads[-1], [terminal, heads[0]]) for terminal in AWKWARD + CLASHING),
            (heads[-1], []),
        ]
    )


def test_the_parser_agrees_with_earley_on_random_ll1_grammars():
    fit = (g for g in random_grammars(3000) if not g.table("ll1").conflicts)
    grammars = list(islice((g for g in fit if len(g.rules.useful.productions) > 3), 12))
    assert len(grammars) == 12
    for grammar in grammars:
        sentences = ["".join(string) for string in strings("abc", 3) + shortest(grammar.rules, 12)]
        right = [grammar.derives(sentence) for sentence in sentences]
        assert verdicts(printed(grammar, sentences)) == right, shown(grammar)


def test_an_error_names_its_token_and_what_was_expected():
    assert printed(Grammar(EXPRESSIONS), ["id+*id", "(id", "id+oops"]).splitlines()[::2] == [
        "syntax error at *, expected ( or id",
        "syntax error at the end of the input, expected )",
        "cannot split id+oops into tokens",
    ]


def test_words_are_split_as_the_library_splits_them():
    grammar = grammar_of([("S", ["a", "bc"]), ("S", ["ab", "S"]), ("S", [])])
    sentences = ["abc", "ab abc", "ababc", "a b", "\tab ", "", "ε", "ab$", "ab $ ", "$ab", "ab c"]
    right = [grammar.derives(sentence) for sentence in sentences]
    assert verdicts(printed(grammar, sentences)) == right
    assert right[0], "the longest first token, `ab`, would leave `c`"


def test_a_quoted_terminal_is_typed_as_in_a_sentence():
    grammar = Grammar("S -> 'S' S | '$' S | 'end if' | end")
    sentences = ["SS end", "$S$end", "S 'end if'", "end if", "S"]
    assert [grammar.derives(sentence) for sentence in sentences] == [True] * 3 + [False] * 2
    assert verdicts(printed(grammar, sentences)) == [True] * 3 + [False] * 2


def test_a_grammar_may_spell_out_its_end_marker():
    grammar = grammar_of([("S", ["L", "$"]), ("L", ["a", "L"]), ("L", [])])
    assert verdicts(printed(grammar, ["aa", "aa$", "", "a$a"])) == [True, True, True, False]


def test_any_symbol_gets_a_name_of_its_own_in_c():
    sentences = [*AWKWARD, " ".join(CLASHING), "Id"]
    assert verdicts(printed(awkward_grammar(), sentences)) == [True] * (len(sentences) - 1) + [
        False
    ]


@pytest.mark.parametrize("grammar", [awkward_grammar(), grammar_of([("main", [])])])
def test_neither_we_nor_gcc_warn_of_anything(grammar, monkeypatch):
    source = c_parser(grammar) + MAIN
    assert glasscc.check(source) == []
    strict = ("-m32", "-std=c17", "-Wall", "-Wextra", "-pedantic", "-Werror")
    run_with_gcc("int main(void) { return 0; }")  # skips where there is no gcc
    monkeypatch.setattr("support.gcc.FLAGS", strict)
    assert verdicts(run_with_gcc(source, "\n?\n")[0]) == [True, False]


@pytest.mark.parametrize(
    ("text", "rivals", "advice"),
    [
        ("E -> E + id | id", "`E → E + id` or `E → id`", "`E` is left-recursive"),
        ("S -> A x | y\nA -> S z", "`S → A x` or `S → y`", "--transform left-recursion"),
        ("S -> a b | a c", "`S → a b` or `S → a c`", "--transform left-factor"),
        ("S -> A | a c\nA -> a b", "`S → A` or `S → a c`", "write out the bodies"),
        ("S -> A a\nA -> a | ε", "`A → a` or `A → ε`", "--show conflicts"),
    ],
)
def test_a_refusal_names_the_conflict_and_what_to_try(text, rivals, advice):
    with pytest.raises(CompileError, match=re.escape(rivals)) as caught:
        c_parser(Grammar(text))
    assert advice in caught.value.diagnostics[0].help


def test_a_grammar_with_no_sentences_is_refused():
    with pytest.raises(CompileError, match="derives no sentence"):
        c_parser(grammar_of([("S", ["a", "S"])]))
