"""Tab, Shift-Tab and Enter in a cell that may be in a course's language.

Each is so near to a part of C that C's forgiving parser can outline a half-written program.
"""

import re
from dataclasses import replace

from glasscc.frontend.lexer import tokenize
from glasscc.source import Source
from glasscc_kernel.dialects import TITLES, Choice, name_of
from glasscc_kernel.language import Completions, Cursor, Session
from glasscc_kernel.languages import c_editing
from glasscc_kernel.languages.c_outline import Entry, open_brackets

KEYWORDS = {
    "cmm": "else float if int return struct while",
    "minidecaf": "break continue else for if int return while",
    "cminus": "else float if int return void while",
    "c0": "case char const default do else float for if int main printf return scanf switch void "
    "while",
}
BUILT_IN = {
    "cmm": {
        "read": ("int read()", "Gives the next integer of the input."),
        "write": ("int write(int)", "Prints the value and a newline, and gives 0."),
    },
    "cminus": {
        "input": ("int input(void)", "Gives the next integer of the input."),
        "output": ("void output(int)", "Prints the value and a newline."),
        "outputFloat": ("void outputFloat(float)", "Prints it to six places, and a newline."),
        "neg_idx_except": ("void neg_idx_except(void)", "Stops, as a negative subscript does."),
    },
    "c0": {
        "printf": ('printf("text", value);', "Prints either or both, and then a newline."),
        "scanf": ("scanf(a, b);", "Reads each variable, according to its type."),
    },
}
_NAMED = re.compile(r"""(?:%|[-–—])dialect[ \t=]+["']?([\w-]+)""", re.IGNORECASE)


def _dialect_at(cursor: Cursor) -> str:
    named = [name_of(name) for name in _NAMED.findall(re.sub(r"(?m)^\s*//.*", "", cursor.above))]
    return named[-1] if named and named[-1] in TITLES else cursor.session.state(Choice).name


def _as_c(cursor: Cursor, dialect: str) -> Cursor:
    """The cell by itself, spelt so that C's lexer splits it rightly. Nothing in it moves."""
    text = cursor.text
    if dialect == "c0":  # which has no escapes, and whose keywords may be in capitals
        keyword = rf"\b({KEYWORDS[dialect].replace(' ', '|')})\b"
        text = re.sub(keyword, lambda word: word[0].lower(), text, flags=re.IGNORECASE | re.ASCII)
        text = text.replace("\\", " ")
    return replace(cursor, text=text, session=Session())


def _library(dialect: str) -> list[Entry]:
    return [
        Entry(name, "function", declaration, comment=comment)
        for name, (declaration, comment) in BUILT_IN.get(dialect, {}).items()
    ]


def complete(cursor: Cursor) -> Completions:
    if (dialect := _dialect_at(cursor)) == "c":
        return c_editing.complete(cursor)
    words = c_editing.Vocabulary(KEYWORDS[dialect].split(), _library(dialect), directives=())
    return c_editing.complete(_as_c(cursor, dialect), words)


def describe(cursor: Cursor) -> str | None:
    if (dialect := _dialect_at(cursor)) == "c":
        return c_editing.describe(cursor)
    return c_editing.describe(_as_c(cursor, dialect), _library(dialect))


def is_complete(cursor: Cursor) -> bool:
    """A program stands alone, so it goes on to the end of `main`, or else to a blank line."""
    if (dialect := _dialect_at(cursor)) == "c":
        return c_editing.is_complete(cursor.text)
    text = _as_c(cursor, dialect).text
    tokens = tokenize(Source(text))
    if open_brackets(tokens) or not c_editing.is_complete(text):
        return False
    words = [token.text.lower() for token in tokens]
    return ("main" in words and words[-1] == "}") or not text.rpartition("\n")[2].strip()
