"""Words for the syntax errors (type B) that people who know C make in C--."""

import re

from glasscc.diagnostics import Diagnostic
from glasscc.frontend.recovery import Repair, Stuck
from glasscc.frontend.tokens import Token, quoted

_REACH = 60  # tokens each way, in which the rest of a statement is sought
_NO_TYPE = "C-- has no `{0}`: its types are `int`, `float`, structs and arrays"
_NO_DO = "C-- has no `do` loop: write it with `while`"
_TYPE = r"(?:int|float|struct \w+)"

# Each pattern is sought in the faulty statement, spelt with a blank between tokens and with `@`
# before the token that cannot be read. The first to match gives the message.
_ADVICE = (
    (r"\* @/|@\* /", "`*/` closes no comment: comments do not nest"),
    (r"\bdo @", _NO_DO),
    (r"^switch \(.*\) @\{", "C-- has no `switch`: write it with `if` and `else`"),
    (r"^@?(goto|typedef|enum|union|static|extern|const) @?\w", "C-- has no `{0}`"),
    (r"\( @void \)", "C-- has no `void`: write `()` for a function without parameters"),
    (r"^@void \w", "C-- has no `void`: give the function the type `int`, and return 0"),
    (r"(?:^|[(,] )@?(void|char|double|long|short|unsigned|signed|bool) @?[\w*]", _NO_TYPE),
    (r"sizeof \( @", "C-- has no `sizeof`: an `int` and a `float` take 4 bytes each"),
    (r"\+ @\+|@\+ \+", "C-- has no `++`: write `i = i + 1`"),
    (r"- - @[;)\],]", "C-- has no `--`: write `i = i - 1`"),
    (r"([-+*/]) @=(?!=)", "C-- has no `{0}=`: write `a = a {0} b`"),
    (r"([<>]) @\1(?!=)", "C-- has no `{0}{0}`: multiply or divide by a power of 2"),
    (r"- @> ", "C-- has no pointers, so no `->`: a field is `s.f`"),
    (rf"{_TYPE} @\*", "C-- has no pointers: arrays and structs are passed by reference"),
    (r"[-=(,*/] @\+", "C-- has no unary `+`: leave it out"),
    (r"\breturn @;", "C-- has no `return` without a value: write `return 0;`"),
    (r"= @\{", "C-- has no initialiser in braces: assign to each element"),
    (r"\( @(?:int|float) \)", "C-- has no casts: `int` and `float` never convert"),
    (rf"{_TYPE} .*\[ @\]", "C-- has no `[]` without a length, even in a parameter: write `a[10]`"),
    (rf"^{_TYPE} [^=]*\[ (?:\w+ @[-+*/]|@)", "an array's length in C-- is one integer literal"),
    (r"\[[^\](]* @,", "C-- has no comma operator: each subscript has its own `[]`"),
    (r"@\. \d|\b\d+ \. @", "a float in C-- has digits on both sides of its point, as in `0.5`"),
    (r"\b\d+ @[eE](?:\d+\b| [-+] \d)", "a float in C-- needs a point, as in `1.0e5`"),
    (r"\d @(?:[fF]|[uUlL]+) [^\w]", "C-- has no suffixes on numbers"),
)


def advise(stuck: Stuck) -> Repair | Diagnostic | None:
    at, found = stuck.at, stuck[stuck.at]
    if found.kind == "UNCLOSED_COMMENT":
        opener = found.span._replace(end=found.span.start + 2)
        diagnostic = Diagnostic("this comment is never closed by `*/`", opener)
        return Repair(diagnostic, at, len(stuck.tokens))
    start = at
    while start > max(0, at - _REACH) and stuck[start - 1].kind not in ("SEMI", "LC", "RC"):
        start -= 1
    if repair := _for_loop(stuck, start) or _do_loop(stuck):
        return repair
    message = _by_spelling(stuck, start) or _by_place(stuck, start)
    return Diagnostic(message, found.span) if message else None


def _for_loop(stuck: Stuck, start: int) -> Repair | None:
    """`for (i = 0` reads as a call. The whole header becomes a `while`'s, to be one mistake."""
    for first in range(start, stuck.at):
        if stuck[first].text != "for" or stuck[first + 1].kind != "LP":
            continue
        depth = semicolons = 0
        for last in range(first + 1, stuck.at + _REACH):
            kind = stuck[last].kind
            depth += (kind == "LP") - (kind == "RP")
            semicolons += kind == "SEMI"
            if depth == 0 or kind in ("LC", "RC"):
                break
        if depth == 0 and semicolons == 2 and last >= stuck.at and stuck.could_read("WHILE", first):
            word, found = stuck[first].span, stuck[stuck.at].span
            message = "C-- has no `for` loop: write it with `while`"
            diagnostic = Diagnostic(message, word if word.line == found.line else found)
            header = [Token(kind, "", found) for kind in ("WHILE", "LP", "ID", "RP")]
            return Repair(diagnostic, first, last + 1, header)
    return None


def _do_loop(stuck: Stuck) -> Repair | None:
    """`do` reads as a name. Its `while (…);` gets a body, so as not to be a second mistake."""
    at, tokens = stuck.at, stuck.tokens
    if stuck[at - 1].text != "do" or stuck[at].kind != "LC" or not stuck.could_read("LC", at - 1):
        return None
    word = _after_closer(tokens, at, "LC", "RC")
    if stuck[word].kind != "WHILE" or stuck[word + 1].kind != "LP":
        return None
    end = _after_closer(tokens, word + 1, "LP", "RP")
    if stuck[end].kind != "SEMI":
        return None
    body = Token("ID", "", stuck[end].span)
    return Repair(Diagnostic(_NO_DO, stuck[at].span), at - 1, end, [*tokens[at:end], body])


def _after_closer(tokens: list[Token], opener: int, left: str, right: str) -> int:
    depth = 0
    for index in range(opener, len(tokens)):
        depth += (tokens[index].kind == left) - (tokens[index].kind == right)
        if depth == 0:
            return index + 1
    return len(tokens)


def _by_spelling(stuck: Stuck, start: int) -> str | None:
    words = [token.text[:40] for token in stuck.tokens[start : stuck.at + 3]]
    words[stuck.at - start] = "@" + words[stuck.at - start]
    text = " ".join(words) + " "
    for pattern, message in _ADVICE:
        if match := re.search(pattern, text):
            return message.format(*filter(None, match.groups()))
    return None


def _by_place(stuck: Stuck, start: int) -> str | None:
    """Mistakes that the parser's state gives away."""
    at, kind = stuck.at, stuck[stuck.at].kind
    if kind == "SEMI" and stuck.could_read("IF", at):
        return "C-- has no empty statement: leave out this `;`, or write `{}` for an empty body"
    if kind == "SEMI" and stuck[at - 1].kind == "RC" and stuck.could_read("TYPE", at):
        return "C-- has no `;` after the body of a function"
    if kind in ("TYPE", "STRUCT") and stuck.could_read("IF", at):
        name = at + (2 if kind == "STRUCT" else 1)
        if stuck[name].kind == "ID" and stuck[name + 1].kind == "LP":
            return "a function cannot start inside another: is a `}` missing above?"
        if stuck[name].kind == "ID":
            return "C-- has no declaration after a statement: move it to the start of its block"
    first, second, third = (stuck[start + offset] for offset in range(3))
    is_two_names = first.kind == second.kind == "ID" and not second.starts_line
    if is_two_names and at <= start + 1 and third.kind in ("SEMI", "COMMA", "ASSIGNOP", "LB"):
        return f"{quoted(first)} is not a type: a struct's type is written with the word `struct`"
    is_declarator = stuck.could_read("COMMA", at) and stuck.could_read("SEMI", at)
    if kind == "ASSIGNOP" and is_declarator:
        return "C-- has no initialiser for a global variable: assign to it in a function"
    if kind == "COMMA" and stuck.could_read("PLUS", at) and stuck.could_read("SEMI", at):
        return "C-- has no comma operator: write separate statements"
    if kind in ("COMMA", "RP") and stuck[at - 1].kind == "TYPE" and at - 1 > start:
        return "every parameter has a name in C--, even in a declaration"
    return None
