"""C--, of Nanjing University."""

from glasscc.frontend.dialects.cmm import reader
from glasscc.frontend.dialects.dialect import Dialect
from glasscc.frontend.dialects.rules import Rules

RULES = Rules(
    "C--",
    built_ins=("read", "write"),
    numbers_errors=True,
    assigns_blocks=True,
    ignores_lengths=True,
    allows_empty_arrays=True,
    functions_apart=True,
    defines_all_declared=True,
    truth_by_jumps=True,
)
DIALECT = Dialect(reader.tokenize, reader.parse, reader.parse_tree, RULES)
