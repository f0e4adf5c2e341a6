"""MiniDecaf, of Tsinghua University."""

from glasscc.frontend.dialects.dialect import Dialect
from glasscc.frontend.dialects.minidecaf import reader
from glasscc.frontend.dialects.rules import Rules

RULES = Rules(
    "MiniDecaf",
    needs_main=True,
    flat_initialisers=True,
    assigns_in_brackets=True,
)
DIALECT = Dialect(reader.tokenize, reader.parse, reader.parse_tree, RULES)
