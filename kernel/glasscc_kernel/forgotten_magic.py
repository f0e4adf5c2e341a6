"""A cell with no magic is read as C. When that fails, say if it looks like another language."""

import re
from dataclasses import replace

from glasscc.diagnostics import CompileError
from glasscc.source import Source
from glasscc_kernel.languages import LANGUAGES

# For each language, a line that C never has.
TELLTALES = {
    "mips": r"\.(text|data|globl)\b|(\w+:\s*)?[a-z.]+\s+\$\w+",
    "ir": r"FUNCTION \w+ :|\(\d+\)\s+\w+\s*(=|:=|←)",
    "pascal": r"(?i:program) \w+;",
    "grammar": r"[A-Z]\w*'*\s+(->|→|::=)\s[^;{]*$",
}
BARE_MAGIC = re.compile(rf"\s*({'|'.join(LANGUAGES)})( +--?[A-Za-z].*)? *\n")


def with_hint(error: CompileError, cell: Source) -> CompileError:
    """The rest of C's complaints would only be noise, so a hint comes with the first alone."""
    if bare := BARE_MAGIC.match(cell.text):
        hint = f"a magic starts with two percent signs: `%%{bare[1]}`"
    elif name := next((n for n, line in TELLTALES.items() if _has(line, cell)), None):
        hint = f"this cell was read as C; if it is not, start it with a magic such as `%%{name}`"
    else:
        return error
    first = next(each for each in error.diagnostics if each.severity == "error")
    return CompileError(replace(first, help=hint))


def _has(line: str, cell: Source) -> bool:
    without_comments = re.sub(r"/\*.*?(\*/|\Z)", "", cell.text, flags=re.DOTALL)
    return bool(re.search(rf"^[ \t]*+(?:{line})", without_comments, re.MULTILINE))
