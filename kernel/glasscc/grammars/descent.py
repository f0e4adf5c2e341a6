"""An LL(1) table as a recursive-descent parser in C: a function a row, and a `case` an entry.

Aho, Lam, Sethi and Ullman, *Compilers*, sections 2.4.2 and 4.4.1.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from string import Template

from glasscc.automata.c_code import braced, comment, indented
from glasscc.diagnostics import CompileError, Diagnostic, Note
from glasscc.grammars.analysis import left_recursive
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.ll import LLConflict, LLTable
from glasscc.grammars.rules import Production
from glasscc.grammars.sentences import tokens_of

PUNCTUATION = {
    **{"(": "lparen", ")": "rparen", "[": "lbracket", "]": "rbracket", "{": "lbrace"},
    **{"}": "rbrace", "+": "plus", "-": "minus", "*": "star", "/": "slash", "\\": "backslash"},
    **{"<": "less", ">": "greater", "=": "equals", "!": "bang", "?": "question", ".": "dot"},
    **{"'": "prime", '"': "quote", "`": "backquote", "|": "bar", "^": "caret", "#": "hash"},
    **{"%": "percent", "@": "at", "$": "dollar"},
}
WIDTH = 80

PROGRAM = Template("""\
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

$tokens
static enum token lookahead;

static int match(enum token wanted);
static int expected(const char *wanted);
$prototypes

/* Each of these reads one nonterminal, and returns 0 after a syntax error. */

$functions
/* The rest is the same for every grammar: a tokenizer, and the entry point. */

static const char *input;
static enum token *token_at;  /* the token that starts at each place in it */
static size_t start, finish;  /* where the lookahead is */

static int ends_word(size_t at) {
    return input[at] == 0 || isspace((unsigned char)input[at]);
}

/* Blanks are optional: take the longest token after which the rest of the
   word can still be split. Going backwards, we already know that. */
static void split(void) {
    for (size_t at = strlen(input); at-- > 0;) {
        size_t longest = 0;
        token_at[at] = UNKNOWN;
        for (int token = 0; token <= END; token++) {
            size_t size = strlen(spelling[token]);
            if (size <= longest || strncmp(input + at, spelling[token], size))
                continue;
            if (ends_word(at + size) || token_at[at + size] != UNKNOWN) {
                token_at[at] = (enum token)token;
                longest = size;
            }
        }
    }
}

static size_t after_blanks(size_t at) {
    while (isspace((unsigned char)input[at]))
        at++;
    return at;
}

static void advance(void) {
    start = finish = after_blanks(finish);
    lookahead = input[start] ? token_at[start] : END;
    if (lookahead == UNKNOWN) {
        while (!ends_word(finish))
            finish++;
    } else if (input[start]) {
        finish += strlen(spelling[lookahead]);
    }
    if (lookahead == END && input[after_blanks(finish)])
        lookahead = UNKNOWN;  /* the end marker may be typed, but only last */
}

static int match(enum token wanted) {
    if (lookahead != wanted)
        return expected(spelling[wanted]);
    advance();
    return 1;
}

static int expected(const char *wanted) {
    int size = (int)(finish - start);
    if (lookahead == UNKNOWN)
        printf("cannot split %.*s into tokens\\n", size, input + start);
    else if (lookahead == END)
        printf("syntax error at the end of the input, expected %s\\n", wanted);
    else
        printf("syntax error at %s, expected %s\\n", spelling[lookahead], wanted);
    return 0;
}

/* 1 if the text is a sentence. Otherwise 0, having printed the first error. */
int parse(const char *text) {
    input = strcmp(text, "ε") ? text : "";
    token_at = malloc((strlen(input) + 1) * sizeof *token_at);
    if (token_at == NULL)
        abort();
    split();
    finish = 0;
    advance();
    int is_sentence = $start() && match(END);
    free(token_at);
    return is_sentence;
}
""")


def c_parser(grammar: Grammar) -> str:
    """Defines `int parse(const char *text)`. Raises CompileError unless the grammar is LL(1)."""
    table = grammar.table("ll1")
    if grammar.start not in grammar.rules.productive:
        message = f"`{grammar.start}` derives no sentence, so there is nothing to parse"
        raise CompileError(Diagnostic(message, grammar.rules.span))
    if table.conflicts:
        raise CompileError(_refusal(table))
    return _Writer(table).program()


class _Writer:
    def __init__(self, table: LLTable) -> None:
        self.table, self.rules = table, table.rules
        # The prefixes keep a symbol such as `int` or `main` clear of C's names, and of ours.
        # A terminal that only useless rules have still bears on how a word is split.
        terminals = table.written.terminals
        self.tokens = _distinct((t, f"TOKEN_{_identifier(t).upper()}") for t in terminals)
        self.tokens[self.rules.end] = "END"
        self.functions = _distinct((head, f"parse_{_identifier(head)}") for head in table.states)
        self.lookaheads: dict[Production, list[str]] = defaultdict(list)
        for (_, terminal), [entry] in table.entries.items():
            self.lookaheads[entry.production].append(terminal)

    def program(self) -> str:
        names = [f"{name}," for name in [*self.tokens.values(), "UNKNOWN"]]
        spellings = [f"{_string(self._typed(terminal))}," for terminal in self.tokens]
        table = "static const char *const spelling[] = {", *indented(_filled(spellings)), "};"
        return PROGRAM.substitute(
            tokens="\n".join([*braced("enum token", names), *table]),
            prototypes="\n".join(f"static int {name}(void);" for name in self.functions.values()),
            functions="\n".join(line for head in self.functions for line in self._function(head)),
            start=self.functions[self.rules.start],
        )

    def _typed(self, terminal: str) -> str:
        """As in a sentence: quotes hold blanks together, but `'S'` is typed without its own."""
        if any(character.isspace() for character in terminal):
            return f"'{terminal}'"
        bare = terminal[1:-1]
        is_quoted = terminal == f"'{bare}'" and tokens_of(self.table.written, bare) == (terminal,)
        return bare if is_quoted else terminal

    def _function(self, head: str) -> Iterator[str]:
        productions = self.rules.by_head[head]
        wanted = [self._typed(terminal) for p in productions for terminal in self.lookaheads[p]]
        yield f"static int {self.functions[head]}(void) {{"
        yield "    switch (lookahead) {"
        for production in productions:
            cases = (f"case {self.tokens[terminal]}:" for terminal in self.lookaheads[production])
            yield from indented(_filled(cases))
            yield f"        {comment(_printable(str(production)))}"
            yield from indented(indented(self._body(production)))
        yield "    default:"
        yield f"        return expected({_string(' or '.join(wanted))});"
        yield "    }"
        yield "}"
        yield ""

    def _body(self, production: Production) -> list[str]:
        calls = [
            f"{self.functions[s]}()" if s in self.functions else f"match({self.tokens[s]})"
            for s in production.body
        ] or ["1"]
        words = [f"return {calls[0]}", *(f"&& {call}" for call in calls[1:])]
        first, *others = _filled([*words[:-1], f"{words[-1]};"], WIDTH - 12)
        return [first, *indented(others)]


def _filled(items: Iterable[str], width: int = WIDTH - 4) -> list[str]:
    """As many to a line as fit. An item is never broken, though it may have blanks in it."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) < width:
            lines[-1] += f" {item}"
        else:
            lines.append(item)
    return lines


def _printable(text: str) -> str:
    """With any other character as the octal escapes of its bytes."""
    return "".join(
        c if c.isprintable() else "".join(f"\\{byte:03o}" for byte in c.encode(errors="replace"))
        for c in text
    )


def _string(text: str) -> str:
    """A literal. `??` could start a trigraph, so its second mark is escaped too."""
    return '"' + _printable(re.sub(r'(["\\]|(?<=\?)\?)', r"\\\1", text)) + '"'


def _identifier(symbol: str) -> str:
    """`E'` is E_prime, `<if-stmt>` is if_stmt, and `<=` is less_equals."""
    bare = re.sub(r"^<(\w.*)>$", r"\1", symbol)
    parts = re.findall(r"[A-Za-z0-9_]+|.", re.sub(r"(?<=\w)[- ](?=\w)", "_", bare), re.DOTALL)
    return "_".join(map(_word, parts))


def _word(part: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_]+", part):
        return part
    name = unicodedata.name(part, "").lower().removeprefix("greek small letter ")
    return PUNCTUATION.get(part) or (name if name.isalpha() else f"u{ord(part):04x}")


def _distinct(wishes: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each symbol with the name it wishes for or, if that is taken, with a number after it."""
    owners: dict[str, str] = {}
    for symbol, wish in wishes:
        name, number = wish, 1
        while name in owners:
            name = f"{wish}_{(number := number + 1)}"
        owners[name] = symbol
    return {symbol: name for name, symbol in owners.items()}


def _refusal(table: LLTable) -> Diagnostic:
    """Left recursion comes first: removing it often removes the other conflicts too."""
    recursive = left_recursive(table.rules)
    conflict = next((c for c in table.conflicts if c.head in recursive), table.conflicts[0])
    first, second = (entry.production for entry in conflict.entries[:2])
    message = (
        f"recursive descent needs an LL(1) grammar, but with `{conflict.terminal}` next, "
        f"`{conflict.head}` could use `{first}` or `{second}`"
    )
    advice = _advice(conflict)
    if recursive:
        culprit = conflict.head if conflict.head in recursive else next(iter(recursive))
        advice = f"`{culprit}` is left-recursive: try `--transform left-recursion`"
    other = Note(second.span, "or this?")
    return Diagnostic(message, first.span, "this?", (other,), advice)


def _advice(conflict: LLConflict) -> str:
    beginnings = [entry.production.body[:1] for entry in conflict.entries]
    for beginning in beginnings:
        if beginning and beginnings.count(beginning) > 1:
            return f"two bodies begin with `{beginning[0]}`: try `--transform left-factor`"
    if all(entry.reason == "FIRST" for entry in conflict.entries):
        return (
            f"both can begin with `{conflict.terminal}`: write out the bodies of the nonterminals "
            "that they begin with, then try `--transform left-factor`"
        )
    return (
        f"`{conflict.head}` can vanish, and `{conflict.terminal}` can follow it. Neither removing "
        "left recursion nor left factoring cures that: `--show conflicts` looks for the cause"
    )
