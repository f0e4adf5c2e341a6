"""Making up grammars to practise on: draw small ones at random until one has something to teach."""

from collections.abc import Iterator
from random import Random

from glasscc.grammars.analysis import cyclic, shortest_sentences
from glasscc.grammars.grammar import Grammar

TERMINALS = "abcd"
STATES = range(7, 13)  # of an LR table that can be built by hand in a quarter of an hour
TOKENS = range(4, 7)  # of a sentence to parse

Bodies = dict[str, list[tuple[str, ...]]]  # the alternatives of each nonterminal


def grammar_for(method: str, random: Random) -> str:
    """A grammar for `method`, which is `sets` or a parsing method. Its table has no conflicts."""
    return next(text for text in _grammars(method, random) if _teaches(method, Grammar(text)))


def grammar_and_sentence(method: str, random: Random) -> tuple[str, str]:
    while True:
        text = grammar_for(method, random)
        sentences = shortest_sentences(Grammar(text).rules, 12)
        if fit := [each for each in sentences if len(each) in TOKENS and len(set(each)) > 1]:
            return text, " ".join(random.choice(fit))


def _teaches(method: str, grammar: Grammar) -> bool:
    """Whether the problem calls for what is new in `method`, and is of a sensible size."""
    if grammar.rules.useful.productions != grammar.productions or cyclic(grammar.rules):
        return False
    if method in ("sets", "ll1"):
        # What makes these hard is a symbol that can vanish, with something after it.
        inner = {symbol for each in grammar.productions for symbol in each.body[:-1]}
        return bool(inner & grammar.nullable) and (method == "sets" or _suits("ll1", grammar))
    table = grammar.table(method)
    if table.conflicts or len(table.states) not in STATES:
        return False
    match method:
        case "slr":
            return not _suits("lr0", grammar)
        case "lalr":
            return not _suits("slr", grammar)
        case "lr1":
            return len(table.states) > len(grammar.table("lalr").states)
    return True


def _suits(method: str, grammar: Grammar) -> bool:
    return not grammar.table(method).conflicts


def _grammars(method: str, random: Random) -> Iterator[str]:
    heads = "SABC" if method == "sets" else "SAB"
    while True:
        bodies = {head: _alternatives(heads, method, random) for head in heads}
        used = {symbol for each in bodies.values() for body in each for symbol in body}
        count = sum(map(len, bodies.values()))
        is_varied = len(used.intersection(TERMINALS)) >= 3 and used.issuperset(heads[1:])
        # Books differ on whether a start such as `S -> A` is augmented again.
        looks_augmented = [len(body) for body in bodies["S"]] == [1]
        if is_varied and not looks_augmented and count >= len(heads) + 2:
            yield _written(bodies)


def _alternatives(heads: str, method: str, random: Random) -> list[tuple[str, ...]]:
    lengths = [0, 0, 1, 2, 2, 3, 3] if method in ("sets", "ll1") else [0, 1, 1, 1, 2, 2, 2, 3, 3]
    symbols = TERMINALS + heads + heads[1:]
    count = random.choice([1, 2, 2])
    drawn = [tuple(random.choices(symbols, k=random.choice(lengths))) for _ in range(count)]
    return sorted(dict.fromkeys(drawn), key=len, reverse=True)


def _written(bodies: Bodies) -> str:
    lines = (
        f"{head} -> " + " | ".join(" ".join(body) or "ε" for body in alternatives)
        for head, alternatives in bodies.items()
    )
    return "\n".join(lines)
