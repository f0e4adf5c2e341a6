"""Python, which IPython runs in the usual way."""

import re
import tokenize
from collections import deque

from glasscc_kernel.language import Language

EXAMPLE = """\
%%py
program = glasscc.compile("int main(void) { return 6 * 7; }")
program.run().exit_code"""


def as_python(body: str) -> str:
    """Make `// ` lines comments, except inside brackets and strings, which may well hold C."""
    done: list[str] = []
    statement: list[str] = []
    for line in body.split("\n"):
        if re.match(r"\s*//(\s|$)", line) and _is_whole(statement):
            line = line.replace("//", "# ", 1)
            statement.clear()
        done.append(line)
        statement.append(line.lstrip() + "\n")
    return "\n".join(done)


def _is_whole(lines: list[str]) -> bool:
    try:
        deque(tokenize.generate_tokens(iter(lines).__next__), maxlen=0)
    except tokenize.TokenError:
        return False
    return True


PYTHON = Language(
    "py",
    "Python, with `glasscc` imported and the last cell's object as `last`.",
    EXAMPLE,
    as_python=as_python,
)
