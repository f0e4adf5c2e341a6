"""C-minus, from characters to trees, with words for the C that it lacks."""

import re
from collections.abc import Sequence
from functools import partial

from glasscc.diagnostics import Report
from glasscc.frontend import syntax
from glasscc.frontend.dialects import subset_mistakes, subset_words
from glasscc.frontend.dialects.cminus import grammar
from glasscc.frontend.dialects.parsing import Parser
from glasscc.frontend.dialects.scanning import Lexicon
from glasscc.frontend.dialects.subset_mistakes import Clause
from glasscc.frontend.dialects.subset_words import TYPES, Lack
from glasscc.frontend.parse_tree import ParseTree, record
from glasscc.frontend.tokens import Token, quoted
from glasscc.source import Source, Span

LANGUAGE = "C-minus"
LEXICON = Lexicon(
    LANGUAGE,
    patterns={
        "LINE_COMMENT": r"//(?!\*)[^\n]*",  # but `a //* half */ 2` divides
        "FLOATING": r"(?:[0-9]++\.[0-9]*+|\.[0-9]++)(?![\w.])",
        "INTEGER": r"[0-9]++(?![\w.])",
        **subset_words.C_PATTERNS,
        "ID": r"(?:return|else)(?=[0-9]) | [\w$]+",  # a word ends at a digit: `return0;` is legal
    },
    keywords={w: w.upper() for w in ("else", "if", "int", "float", "return", "void", "while")},
    punctuators={**subset_words.C_PUNCTUATORS, "--": "DECREMENT"},
)

_LACKS: dict[str, Lack] = {
    **subset_words.LACKS,
    "LINE_COMMENT": ("`//` comments", "write `/* … */`"),
    "STRING": ("strings", "print numbers with `output` and `outputFloat`"),
    "&&": ("`&&`", "put one `if` inside another"),
    "||": ("`||`", "use `if` and `else if`"),
    "!": ("`!`", "write `x == 0`"),
    "~": ("`~`", "write `0 - x - 1`"),
    "%": ("`%`", "write `a - a / b * b`"),
    "%=": ("`%=`", "write `a = a - a / b * b`"),
    "?": ("`?:`", "use `if` and `else`"),
    "for": ("`for`", "use `while`"),
    "break": ("`break`", "test a flag in the loop's condition"),
    "continue": ("`continue`", "put the rest of the loop's body in an `if`"),
    "double": ("`double`", "use `float`"),
}
_RELATIONS = ("LT", "LE", "GT", "GE", "EQ", "NE")


def tokenize(source: Source, report: Report) -> Sequence[Token]:
    tokens = subset_words.refuse_foreign(LEXICON.scan(source), LEXICON, _LACKS, report)
    seen = {"neg_idx_except"}  # built in, so a program may call it
    for token in tokens:
        if token.kind == "INTEGER" and re.fullmatch("[0-9]+", token.text):
            subset_words.check_integer(token, LANGUAGE, 2**32 - 1, report)
        elif token.kind == "ID" and token.text not in seen:
            seen.add(token.text)  # a badly chosen name is one mistake, however often it is used
            _check_name(token, report)
    return tokens


def _check_name(name: Token, report: Report) -> None:
    if other := re.search("[^A-Za-z]", name.text):
        what = "digits" if other[0] in "0123456789" else f"`{other[0]}`"
        what = "underscores" if other[0] == "_" else what
        lack = f"{what} in names", f"rename {quoted(name)} with the letters A to Z only"
        report.add(subset_words.lacks(LANGUAGE, lack, name))


def _recognise(clause: Clause) -> Lack | None:
    before, found, after = clause.kind(-1), clause.kind(0), clause.kind(1)
    is_in_head = clause.is_declaring and "LPAREN" in clause.read
    place = clause.stuck[clause.stuck.at].span
    if place.source.text.startswith("//*", place.start):
        return _LACKS["LINE_COMMENT"]
    if found == "MINUS" and clause.expects("LPAREN"):
        return "unary minus", "write `0 - x`"
    if found in _RELATIONS and clause.expects("PLUS"):
        return "chains of comparisons", "put one comparison in parentheses, or use two `if`s"
    if found == "ASSIGN" and clause.is_declaring and clause.expects("SEMICOLON"):
        return "initialisers", "declare the variable, and assign to it in a statement"
    if found == "ASSIGN" and before == "RPAREN" and clause.expects("PLUS"):
        return "assignment to anything but `x` or `a[i]`", "write the variable without parentheses"
    if is_in_head and found == "SEMICOLON" and before == "RPAREN" and after != "LBRACE":
        return "prototypes", "define each function above its first call"
    if is_in_head and found == "RPAREN" and before == "LPAREN":
        return "empty parameter lists", "write `(void)`"
    if is_in_head and found == "INTEGER" and before == "LBRACKET":
        return "lengths on array parameters", "write `[]`"
    if found == "LBRACKET" and before == "RBRACKET":
        return "arrays of arrays", "use one array, and write `a[row * width + column]`"
    if found == "LBRACKET" and before == "RPAREN":
        return "subscripts on anything but a name", "write `a[i]`"
    if found in TYPES and clause.expects("RBRACE") and clause.kind(2) != "LPAREN":
        return "declarations after a statement", "move this to the top of its block"
    return None


PARSER = Parser(LEXICON, grammar, partial(subset_mistakes.advise, LANGUAGE, _recognise))


def parse(source: Source, tokens: Sequence[Token], report: Report) -> syntax.Unit:
    return PARSER.parse(source, tokens, report)


def parse_tree(source: Source, tokens: Sequence[Token]) -> ParseTree:
    derivation = PARSER.derivation(source, tokens)
    return record(derivation, Span(source, 0, 0), grammar.LISTS, grammar.LINKS)
