"""Split a sentence into a grammar's terminals, with or without blanks between them."""

import re
from collections.abc import Sequence

from glasscc.grammars.reading.spellings import EMPTY_WORDS, QUOTED, evened, unquoted
from glasscc.grammars.rules import EMPTY, Rules

_WORD = re.compile(rf"""(?:{QUOTED}|' '|" ")(?!\S)|\S+""")
_EMPTY = EMPTY_WORDS | {"''", '""', r"\epsilon", r"\varepsilon"}
_PART = re.compile(rf"{QUOTED}|\w+|\S")


def tokens_of(rules: Rules, sentence: str | Sequence[str]) -> tuple[str, ...]:
    """What is not made of terminals stays as it is, for a parser to stop at."""
    if not isinstance(sentence, str):
        return tuple(sentence)
    known = _spellings(rules)
    lengths = sorted({len(spelling) for spelling in known}, reverse=True)
    if "\\n" in known:  # yacc's '\n' is a token, and not just layout
        sentence = sentence.replace("\n", " \\n ")
    text = evened(sentence).strip()
    if text.lower() in _EMPTY and not _split(text, known, lengths):
        return ()
    tokens: list[str] = []
    for word in _words(text, known):
        if word == EMPTY:
            continue
        if found := _quoted(word, rules, known) or _split(word, known, lengths):
            tokens += found
        else:
            # Keep the good parts of `id+x`, so that the error falls on `x`.
            for part in _PART.findall(word):
                tokens += _quoted(part, rules, known) or _split(part, known, lengths) or [part]
    return tuple(tokens[:-1] if tokens[-1:] == [rules.end] else tokens)


def _spellings(rules: Rules) -> dict[str, str]:
    """Each way to type a terminal. One that is shown as `'S'` may be typed as `S`."""
    known = {rules.end: rules.end}
    for terminal in rules.terminals:
        is_quoted = len(terminal) > 2 and terminal[0] == terminal[-1] == "'"
        if is_quoted and terminal[1:-1] in (*rules.by_head, rules.end):
            known[terminal[1:-1]] = terminal
    known |= {evened(terminal): terminal for terminal in rules.terminals if evened(terminal)}
    return known | {terminal: terminal for terminal in rules.terminals}


def _words(text: str, known: dict[str, str]) -> list[str]:
    """Quotes hold a terminal with blanks together, unless they are terminals themselves."""
    words: list[str] = []
    for word in _WORD.findall(text):
        words += [word] if word in known or word[0] not in known else word.split()
    return words


def _quoted(word: str, rules: Rules, known: dict[str, str]) -> list[str]:
    if word in known:
        return [known[word]]
    if word[0] in known or not re.fullmatch(rf"""{QUOTED}|" \"""", word):
        return []
    inside = unquoted(word)
    found = known.get(f"'{inside}'") or known.get(inside)
    return [found] if found and found != rules.end else []


def _split(word: str, known: dict[str, str], lengths: list[int]) -> list[str]:
    """Longest terminals first, so long as the rest can still be split."""
    step: dict[int, int] = {len(word): 0}  # from each place that leads to the end: how far to go
    for start in reversed(range(len(word))):
        fits = (n for n in lengths if start + n in step and word[start : start + n] in known)
        if length := next(fits, 0):
            step[start] = length
    tokens, start = [], 0
    while step.get(start):
        tokens.append(known[word[start : start + step[start]]])
        start += step[start]
    return tokens
