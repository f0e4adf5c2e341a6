"""The parsing tables of the corpus's C89 grammar: LALR beside Lark and PLY, LR(1) beside Bison."""

import gc
import json
import shutil
import subprocess
from collections.abc import Callable
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from measuring import verdict
from ply import yacc

import glasscc

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpora" / "grammars.jsonl"
LALR_STATES, LR1_STATES = 349, 1_572
RUNS = 9

Productions = list[tuple[str, list[str]]]


def measure() -> bool:
    print(f"grammars, the tables of C89 (wall time, best of {RUNS})")
    if not (CORPUS.exists() and find_spec("lark") and shutil.which("bison")):
        print(f'  this needs {CORPUS}, bison, and pip install -e ".[benchmarks]"')
        return verdict("measured beside Lark, PLY and Bison", False)
    cases = map(json.loads, CORPUS.read_text(encoding="utf-8").splitlines())
    text = next(case["source"] for case in cases if case["name"] == "c89")
    grammar = glasscc.Grammar(text)
    # The peers are given plain names: terminals in capitals, as Lark wants them.
    name = {terminal: f"T{n}" for n, terminal in enumerate(grammar.terminals)}
    tokens = list(name.values())
    name |= {head: f"n{n}" for n, head in enumerate(grammar.nonterminals)}
    rules = [(name[p.head], [name[symbol] for symbol in p.body]) for p in grammar.productions]

    def ours(method: str, states: int) -> Callable[[], None]:
        def build() -> None:
            assert len(glasscc.Grammar(text).table(method).states) == states

        return build

    with TemporaryDirectory() as folder:
        lines = [f"%token {' '.join(tokens)}", "%%", *(f"{h}: {' '.join(b)};" for h, b in rules)]
        Path(folder, "c89.y").write_text("\n".join(lines), encoding="utf-8")
        contenders = {
            "LALR, glasscc": ours("lalr", LALR_STATES),
            "LALR, Lark": lambda: with_lark(rules),
            "LALR, PLY": lambda: with_ply(rules, tokens),
            "LR(1), glasscc": ours("lr1", LR1_STATES),
            "LR(1), Bison": lambda: with_bison(folder),
        }
        runs = [[seconds(build) for build in contenders.values()] for _ in range(RUNS)]
    lalr, lark, ply, lr1, bison = best = [min(times) for times in zip(*runs, strict=True)]
    for contender, time in zip(contenders, best, strict=True):
        print(f"  {contender:15} {time:5.3f} s")
    print(f"  (Lark {version('lark')}, PLY {version('ply')}); LR(1) is {lr1 / bison:.2f} of Bison")
    return all(
        [
            verdict("LALR faster than Lark and PLY", lalr < min(lark, ply)),
            verdict("LR(1) within 4 times Bison", lr1 <= 4 * bison),
        ]
    )


def with_lark(rules: Productions) -> None:
    from lark.common import ParserConf
    from lark.grammar import NonTerminal, Rule, Terminal
    from lark.parsers.lalr_analysis import LALR_Analyzer

    def symbol(name: str) -> Terminal | NonTerminal:
        return Terminal(name) if name.isupper() else NonTerminal(name)

    listed = [Rule(NonTerminal(head), list(map(symbol, body))) for head, body in rules]
    analyser = LALR_Analyzer(ParserConf(listed, {}, [rules[0][0]]))
    analyser.compute_lalr()
    assert len(analyser.parse_table.states) == LALR_STATES


def with_ply(rules: Productions, tokens: list[str]) -> None:
    grammar = yacc.Grammar(tokens)
    for head, body in rules:
        grammar.add_production(head, list(body))
    grammar.set_start()
    # PLY tells kernels apart by the order of their items, so it may make a few states twice.
    assert len(yacc.LRGeneratedTable(grammar, "LALR").lr_action) >= LALR_STATES


def with_bison(folder: str) -> None:
    subprocess.run(["bison", "-Wnone", "-Dlr.type=canonical-lr", "c89.y"], cwd=folder, check=True)


def seconds(build: Callable[[], None]) -> float:
    gc.collect()  # so that none pays for another's rubbish
    start = perf_counter()
    build()
    return perf_counter() - start
