"""Making up three-address code to analyse: a loop, with a choice inside it."""

from random import Random

from glasscc.ir_program import read_ir
from glasscc.optimize.study import Study, study

LIVE_OUT = "x"


def fragment_for(analysis: str, random: Random) -> str:
    """One in which something survives a meeting of paths, and something does not."""
    while True:
        program = read_ir(text := _fragment(analysis, random), [LIVE_OUT])
        if _is_instructive(study(analysis, program.module.functions[0], program.notation)):
            return text


def _fragment(analysis: str, random: Random) -> str:
    sums = [random.choice(["{} + {}", "{} - {}"]).format(*random.sample("abcn", 2)) for _ in "123"]

    def assignment(dest: str) -> str:
        copy, number = random.choice([v for v in "abcn" if v != dest]), str(random.randint(1, 3))
        favoured = {"copies": [copy] * 5, "constants": [number] * 4}.get(analysis, [])
        return f"{dest} = {random.choice([*sums, copy, number, *favoured])}"

    a, b, *rest = map(assignment, [*random.sample("abc", 2), *random.choices("abcx", k=3), "x"])
    one, other = random.choices("abc", k=2)
    lines = [a, b, f"if {one} < n goto (6)", rest[0], "goto (7)", rest[1], rest[2]]
    lines += [f"if {other} > 0 goto (3)", rest[3]]
    return "\n".join(f"({number}) {line}" for number, line in enumerate(lines, 1))


def _is_instructive(found: Study) -> bool:
    """B3 and B4 are the two arms of the choice, and B5 is where they meet."""
    side = found.IN if found.name == "liveness" else found.OUT
    joined = found.IN["B5"]
    if found.name == "constants":
        joined = [value for value in joined.values() if isinstance(value, int)]
    return bool(joined) and side["B3"] != side["B4"]
