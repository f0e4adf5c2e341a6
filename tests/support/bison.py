"""GNU Bison as a referee for LALR(1) and LR(1) tables."""

import re
import shutil
import subprocess

import pytest

needs_bison = pytest.mark.skipif(not shutil.which("bison"), reason="bison is not installed")


def as_yacc(rules):
    """With plain names for every symbol, so that nothing needs quoting."""
    tokens = dict.fromkeys([*rules.terminals, *rules.precedence])
    name = {symbol: f"s{number}" for number, symbol in enumerate([*tokens, *rules.by_head])}
    lines = [f"%token {name[token]}" for token in tokens]
    for level in sorted(set(rules.precedence.values())):
        members = [name[token] for token, own in rules.precedence.items() if own == level]
        lines.append(f"%{level.associativity} {' '.join(members)}")
    lines += [f"%start {name[rules.start]}", "%%"]
    for p in rules.productions:
        like = f" %prec {name[p.precedence_of]}" if p.precedence_of else ""
        lines.append(f"{name[p.head]}: {' '.join(name[symbol] for symbol in p.body)}{like};")
    return "\n".join(lines) + "\n"


def ask_bison(rules, method, folder):
    """How many states it makes, less the one after its end marker; and how many have a conflict."""
    # Given useless rules, the canonical LR(1) of Bison 3.8.2 gets its lookaheads wrong.
    (folder / "g.y").write_text(as_yacc(rules.useful), encoding="utf-8")
    kind = {"lalr": "lalr", "lr1": "canonical-lr"}[method]
    command = ["bison", "-Wnone", "--report=state", f"-Dlr.type={kind}", "g.y"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    report = (folder / "g.output").read_text(encoding="utf-8")
    states = re.findall(r"^State \d+$", report, re.MULTILINE)
    return len(states) - 1, len(re.findall(r"^State \d+ conflicts", report, re.MULTILINE))
