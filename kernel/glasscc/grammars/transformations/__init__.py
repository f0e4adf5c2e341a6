"""Ways to rewrite a grammar that keep its language, by the names that `--transform` takes."""

from collections.abc import Callable

from glasscc.grammars.rules import Rules
from glasscc.grammars.transformations.epsilon_rules import without_epsilon_rules
from glasscc.grammars.transformations.left_factoring import left_factored
from glasscc.grammars.transformations.left_recursion import without_left_recursion
from glasscc.grammars.transformations.unit_rules import without_unit_rules
from glasscc.grammars.transformations.useless_symbols import without_useless_symbols
from glasscc.tracing import Emit

__all__ = [
    "TRANSFORMATIONS",
    "left_factored",
    "without_epsilon_rules",
    "without_left_recursion",
    "without_unit_rules",
    "without_useless_symbols",
]

TRANSFORMATIONS: dict[str, Callable[[Rules, Emit], Rules]] = {
    "left-recursion": without_left_recursion,
    "left-factor": left_factored,
    "useless": without_useless_symbols,
    "epsilon": without_epsilon_rules,
    "unit": without_unit_rules,
}
