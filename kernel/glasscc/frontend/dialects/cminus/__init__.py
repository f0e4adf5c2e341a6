"""C-minus, of the University of Science and Technology of China, with `float`."""

from glasscc.frontend.dialects.cminus import reader
from glasscc.frontend.dialects.dialect import Dialect
from glasscc.frontend.dialects.rules import Rules

RULES = Rules(
    "C-minus",
    built_ins=("input", "output", "outputFloat", "neg_idx_except"),
    converts=True,
    main_takes_nothing=True,
    stops_at_negative_subscript=True,
)
DIALECT = Dialect(reader.tokenize, reader.parse, reader.parse_tree, RULES)
