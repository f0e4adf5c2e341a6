"""Our own examples, and an endless seeded supply of slightly wrong copies of them."""

import json
import re
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"^```\w*\n(.*?)^```", re.MULTILINE | re.DOTALL)
MAGIC_LINE = re.compile(r"\A(?:\s*//.*\n|\s*%\w.*\n)*\s*%%(\w+)(.*)\n?")
TOKEN = re.compile(r"\w+|\s+|->|:=|[-+<>=!&|:.]{2}|.", re.DOTALL)

NUMBERS = [
    *["0", "1", "-1", "00", "08", "0x", "0b2", "1.", ".5", "1e", "1_0", "255", "256", "32768"],
    *["65536", "2147483647", "2147483648", "-2147483648", "4294967296", "0xffffffff"],
    *["2000000000", "18446744073709551616", "1e39", "1e999", "1e-999", "9" * 400, "9" * 5000],
    *["0x" + "f" * 5000, "0" * 5000 + "1", "²", "٣", "１２", "½", "①"],
]
ODD_CHARACTERS = [
    *"\0\t\r\v\f\x1b\x1c\x7f\x85\xa0\xad\u200b\u2028\u202e\u3000\ufeff\u0301",
    *"éßİıſﬁ变😀²٣ελ→←≤≠×−–—“”‘’…；（）",
    "\r\n",
]
PUNCTUATION = [*"()[]{}<>\"'`\\/*+-=!&|^~%#$@?:;,._ \n", "/*", "*/", "//", "\\\n", "{}", "()", '""']


class Example(NamedTuple):
    flags: str  # the rest of the magic's line
    text: str


def examples_of(magic):
    """The text of every `%%magic` cell in the lessons and the docs, without its first line."""
    return [example.text for example in cells_of(magic)]


def cells_of(magic):
    """The same cells, each with its flags. A lesson's cell with no magic is C."""
    found = []
    for cell in _cells():
        line = MAGIC_LINE.match(cell)
        if line and line[1] == magic and cell[line.end() :].strip():
            found.append(Example(line[2].strip(), cell[line.end() :]))
    return list(dict.fromkeys(found))


@cache
def _cells():
    cells = []
    for lesson in sorted((ROOT / "lessons").rglob("*.ipynb")):
        for cell in json.loads(lesson.read_text(encoding="utf-8"))["cells"]:
            text = "".join(cell["source"])
            if cell["cell_type"] == "code":
                cells.append(text if re.search(r"^%", text, re.MULTILINE) else "%%c\n" + text)
    for page in sorted((ROOT / "docs").glob("*.md")):
        cells += FENCED.findall(page.read_text(encoding="utf-8"))
    return cells


def mutants(examples, seed):
    """Endless texts, each an example after a few edits. Most have one, so that many are read."""
    random = Random(seed)
    tokenised = [TOKEN.findall(example) for example in examples if example]
    while True:
        tokens = list(random.choice(tokenised))
        for _ in range(random.choice([1, 1, 1, 1, 2, 2, 3, 6])):
            edit = random.choice(EDITS)
            edit(tokens, _place(tokens, random), random.choice(tokenised), random)
            tokens = tokens or [""]
        yield "".join(tokens)


def _place(tokens, random, wanted=str.strip):
    """The index of a wanted token, or of any if there is none."""
    return random.choice([i for i, t in enumerate(tokens) if wanted(t)] or range(len(tokens)))


def _kind(token):
    return token[:1].isdigit(), token.isidentifier(), token.isspace()


def _delete(tokens, at, donor, random):
    del tokens[at : at + random.choice([1, 1, 1, 2, 3, 8])]


def _truncate(tokens, at, donor, random):
    del tokens[at:]


def _repeat(tokens, at, donor, random):
    tokens[at:at] = tokens[at : at + random.randint(1, 4)] * random.choice([1, 1, 1, 2, 40])


def _swap(tokens, at, donor, random):
    other = _place(tokens, random)
    tokens[at], tokens[other] = tokens[other], tokens[at]


def _replace_with_its_like(tokens, at, donor, random):
    """A name for a name, or a sign for a sign: such a mutant often gets past the parser."""
    pool = random.choice([tokens, donor])
    tokens[at] = pool[_place(pool, random, lambda token: _kind(token) == _kind(tokens[at]))]


def _splice(tokens, at, donor, random):
    start = _place(donor, random)
    tokens[at : at + random.randint(0, 3)] = donor[start : start + random.choice([1, 1, 3, 6, 20])]


def _change_number(tokens, at, donor, random):
    tokens[_place(tokens, random, str.isdigit)] = random.choice(NUMBERS)


def _edit_character(tokens, at, donor, random):
    token, cut = tokens[at], random.randint(0, len(tokens[at]))
    new = random.choice(random.choice([ODD_CHARACTERS, PUNCTUATION, PUNCTUATION, [""]]))
    tokens[at] = token[:cut] + new + token[cut + random.randint(0, 1) :]


def _edit_line(tokens, at, donor, random):
    """Drop a line, or put in a copy of one from this example or another."""
    lines = "".join(tokens).splitlines(keepends=True) or [""]
    others = random.choice([lines, "".join(donor).splitlines(keepends=True), [""]])
    line = random.randrange(len(lines))
    lines[line : line + random.randint(0, 1)] = [random.choice(others)]
    tokens[:] = TOKEN.findall("".join(lines))


EDITS = [
    *[_delete, _truncate, _repeat, _swap, _splice, _change_number],
    *[_edit_character, _edit_line] * 2,
    *[_replace_with_its_like] * 3,
]
