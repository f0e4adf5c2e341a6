"""Small seeded grammars, rich in ε-rules, cycles and useless symbols; and a brute-force referee."""

import random
from itertools import product

from glasscc import Grammar
from glasscc.grammars.rules import Production, Rules, numbered
from glasscc.source import Source, Span

NOWHERE = Span(Source.read(""), 0, 0)


def grammar_of(pairs, **more):
    """From (head, body) pairs, with no reader in between. The first head is the start."""
    productions = [Production(head, tuple(body), 0, NOWHERE) for head, body in pairs]
    start = productions[0].head
    return Grammar(Rules(numbered(productions, start, "$"), start, NOWHERE, **more))


def random_grammar(seed):
    """Its language may be empty. Some seeds favour terminals, so that parsers without conflicts
    are common too."""
    dice = random.Random(seed)
    heads, terminals = "SABCD"[: dice.randint(1, 5)], "abc"[: dice.randint(2, 3)]
    terminal_share = dice.choice([0.3, 0.5, 0.5, 0.7])

    def body():
        length = dice.choice([0, 1, 1, 2, 2, 2, 3, 3, 4])
        pools = (terminals if dice.random() < terminal_share else heads for _ in range(length))
        return tuple(dice.choice(pool) for pool in pools)

    pairs = [(head, body()) for head in heads for _ in range(dice.choice([1, 2, 2, 3, 3]))]
    return grammar_of(dict.fromkeys(pairs))


def random_grammars(count, first_seed=0):
    """`count` grammars that each have at least one sentence."""
    seed = first_seed
    while count:
        grammar, seed = random_grammar(seed), seed + 1
        if grammar.start in grammar.rules.productive:
            count -= 1
            yield grammar


def shown(grammar):
    """For the message of a failed assertion."""
    return "; ".join(map(str, grammar.productions))


def strings(terminals, longest):
    return [s for length in range(longest + 1) for s in product(terminals, repeat=length)]


def tree_counts(grammar, longest):
    """Each sentence of up to `longest` tokens, with 1 if it has one tree and 2 if it has more."""
    counts = {head: {} for head in grammar.nonterminals}

    def own(symbol):
        return counts.get(symbol, {() if symbol == grammar.rules.end else (symbol,): 1})

    while True:
        fresh = {head: {} for head in counts}
        for production in grammar.productions:
            ways = {(): 1}
            for symbol in production.body:
                before, ways = ways, {}
                for (front, m), (tail, n) in product(before.items(), own(symbol).items()):
                    if len(front) + len(tail) <= longest:
                        ways[front + tail] = ways.get(front + tail, 0) + m * n
            total = fresh[production.head]
            for sentence, n in ways.items():
                total[sentence] = min(2, total.get(sentence, 0) + n)
        if fresh == counts:
            return counts[grammar.start]
        counts = fresh


def language(grammar, longest):
    return set(tree_counts(grammar, longest))
