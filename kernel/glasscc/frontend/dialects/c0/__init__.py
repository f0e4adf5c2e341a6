"""Extended C0, of Beihang University."""

from glasscc.frontend.dialects.c0 import reader
from glasscc.frontend.dialects.dialect import Dialect
from glasscc.frontend.dialects.rules import Rules

RULES = Rules(
    "C0",
    converts=True,
    allows_empty_arrays=True,
    needs_main=True,
    needs_a_return=True,
)
DIALECT = Dialect(reader.tokenize, reader.parse, reader.parse_tree, RULES)
