"""The C around a recursive-descent parser: its fixed parts, and how symbols are spelt in it."""

import re
import unicodedata
from collections.abc import Iterable
from string import Template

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


def filled(items: Iterable[str], width: int = WIDTH - 4) -> list[str]:
    """As many to a line as fit. An item is never broken, though it may have blanks in it."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) < width:
            lines[-1] += f" {item}"
        else:
            lines.append(item)
    return lines


def printable(text: str) -> str:
    """With any other character as the octal escapes of its bytes."""
    return "".join(
        c if c.isprintable() else "".join(f"\\{byte:03o}" for byte in c.encode(errors="replace"))
        for c in text
    )


def literal(text: str) -> str:
    """A literal. `??` could start a trigraph, so its second mark is escaped too."""
    return '"' + printable(re.sub(r'(["\\]|(?<=\?)\?)', r"\\\1", text)) + '"'


def identifier(symbol: str) -> str:
    """`E'` is E_prime, `<if-stmt>` is if_stmt, and `<=` is less_equals."""
    bare = re.sub(r"^<(\w.*)>$", r"\1", symbol)
    parts = re.findall(r"[A-Za-z0-9_]+|.", re.sub(r"(?<=\w)[- ](?=\w)", "_", bare), re.DOTALL)
    return "_".join(map(_word, parts))


def _word(part: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_]+", part):
        return part
    name = unicodedata.name(part, "").lower().removeprefix("greek small letter ")
    return PUNCTUATION.get(part) or (name if name.isalpha() else f"u{ord(part):04x}")


def distinct(wishes: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each symbol with the name it wishes for or, if that is taken, with a number after it."""
    owners: dict[str, str] = {}
    for symbol, wish in wishes:
        name, number = wish, 1
        while name in owners:
            name = f"{wish}_{(number := number + 1)}"
        owners[name] = symbol
    return {symbol: name for name, symbol in owners.items()}
