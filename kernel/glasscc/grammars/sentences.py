"""Split a sentence into a grammar's terminals, with or without blanks between them."""

from collections.abc import Sequence

from glasscc.grammars.rules import EMPTY, Rules


def tokens_of(rules: Rules, sentence: str | Sequence[str]) -> tuple[str, ...]:
    """A word that is not made of terminals stays as it is, for a parser to stop at."""
    if not isinstance(sentence, str):
        return tuple(sentence)
    known = {*rules.terminals, rules.end}
    tokens = [
        t for word in sentence.split() if word != EMPTY for t in _split(word, known) or [word]
    ]
    return tuple(tokens[:-1] if tokens[-1:] == [rules.end] else tokens)


def _split(word: str, known: set[str]) -> list[str]:
    """Longest terminals first, so long as the rest can still be split."""
    lengths = sorted({len(terminal) for terminal in known}, reverse=True)
    step: dict[int, int] = {len(word): 0}  # from each place that leads to the end: how far to go
    for start in reversed(range(len(word))):
        fits = (n for n in lengths if start + n in step and word[start : start + n] in known)
        if length := next(fits, 0):
            step[start] = length
    tokens, start = [], 0
    while step.get(start):
        tokens.append(word[start : start + step[start]])
        start += step[start]
    return tokens
