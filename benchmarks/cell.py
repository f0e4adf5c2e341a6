"""Everyday cells, from request to reply, beside Python's in plain ipykernel."""

import json
from pathlib import Path
from statistics import median
from time import perf_counter

from jupyter_client.blocking.client import BlockingKernelClient
from measuring import kernel, verdict

# Each run has a different number for `@`, so that no cache of whole cells could help.
HELLO = (
    '#include <stdio.h>\nint main(void) {\n    printf("hello, world %d\\n", @);\n    return 0;\n}'
)
PYTHON = 'print("hello, world", @)'
HUNDRED_LINES = (Path(__file__).parent / "hundred.c").read_text(encoding="utf-8")
RUNS = 50

EXPRESSIONS = "E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id"
PREDICTIVE = "E -> T E'\nE' -> + T E' | ε\nT -> F T'\nT' -> * F T' | ε\nF -> ( E ) | id"
BINARY = """\
N -> L1 . L2 { N.val = L1.val + L2.val / 2 ** L2.len }
L -> L1 B    { L.val = 2 * L1.val + B.val; L.len = L1.len + 1 }
L -> B       { L.val = B.val; L.len = 1 }
B -> 0       { B.val = 0 }
B -> 1       { B.val = 1 }"""
TOKENS = "IF if\nELSE else\nID [a-z][a-z0-9]*\nNUM [0-9]+\nRELOP <|<=|==|>|>=\nskip [ ]+"
# The Dragon book's running examples. Here `@` renames a symbol, so each graph is laid out anew.
THEORY = {
    "regex to minimal DFA": "%%regex --show nfa,dfa,min\n(a|@)*a@@",
    "lexer": f"%%lexer --input 'if x@ <= 10 else y'\n{TOKENS}",
    "LL(1) and a parse": "%%grammar --show sets,ll1,parse --input 'id@ + id@ * id@'\n"
    + PREDICTIVE.replace("id", "id@"),
    "SLR and a parse": "%%grammar --show slr,parse --input 'id@ * id@ + id@'\n"
    + EXPRESSIONS.replace("id", "id@"),
    "LR(1) and LALR": "%%grammar --show lr1,lalr\nS -> L = R | R\nL -> * R | id@\nR -> L",
    "attributes": f"%%attributes --input '1 1 0 1 . 0 1'\n{BINARY}".replace("len", "len@"),
}
SYMBOLS = "bcdefghijklm"


def timed(client: BlockingKernelClient, cell: str) -> tuple[float, list[dict]]:
    """Milliseconds until the kernel is idle again, and the outputs."""
    outputs = []

    def hear(message: dict) -> None:
        if message["msg_type"] in ("stream", "display_data", "execute_result"):
            outputs.append(message["content"])

    start = perf_counter()
    reply = client.execute_interactive(cell, output_hook=hear, timeout=60)
    taken = 1000 * (perf_counter() - start)
    assert reply["content"]["status"] == "ok", reply["content"]
    return taken, outputs


def program(client: BlockingKernelClient, title: str, cell: str) -> float:
    times = []
    for run in range(RUNS + 1):
        taken, outputs = timed(client, cell.replace("@", str(run)))
        assert "".join(output.get("text", "") for output in outputs).endswith(f" {run}\n")
        times.append(taken)
    first, *warm = times
    print(f"  {title:28} {median(warm):6.1f} ms warm; the first took {first:.0f} ms")
    return median(warm)


def theory(client: BlockingKernelClient, title: str, cell: str) -> bool:
    runs = [timed(client, cell.replace("@", symbol)) for symbol in SYMBOLS]
    first, *warm = (taken for taken, _ in runs)
    kilobytes = max(len(json.dumps(outputs).encode()) for _, outputs in runs) / 1000
    print(f"  {title:28} {median(warm):6.1f} ms warm; {kilobytes:.0f} KB; first {first:.0f} ms")
    return median(warm) < 300 and kilobytes < 300


def measure() -> bool:
    print(f"cells, from request to idle (median of {RUNS}, or {len(SYMBOLS) - 1} for theory)")
    with kernel("python3") as client:
        program(client, "ipykernel, Python's print", PYTHON)
    with kernel("glasscc") as client:
        hello = program(client, "hello, world", HELLO)
        hundred = program(client, "100 lines of C", HUNDRED_LINES)
        are_light = [theory(client, title, cell) for title, cell in THEORY.items()]
    return (
        verdict("hello under 20 ms", hello < 20)
        & verdict("100 lines under 100 ms", hundred < 100)
        & verdict("theory under 300 ms and 300 KB", all(are_light))
    )
