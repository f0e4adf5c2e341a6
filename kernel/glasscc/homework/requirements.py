"""What `--require` can ask of a grammar."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from glasscc.grammars.analysis import cyclic, left_recursive
from glasscc.grammars.ll import LLTable
from glasscc.grammars.lr import NAMES, LRTable
from glasscc.grammars.rules import Production, Rules
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check


class Property(NamedTuple):
    adjective: str
    faults: Callable[[Rules], Iterator[str]]  # each reason why a grammar does not have it


class Requirement(NamedTuple):
    property: Property
    is_wanted: bool

    def check(self, rules: Rules) -> Check:
        # Neither a declared precedence nor a rule that no sentence uses may buy a requirement.
        plain = replace(rules if self.is_wanted else rules.useful, precedence={})
        fault, adjective = next(self.property.faults(plain), ""), self.property.adjective
        title = f"Is {adjective}" if self.is_wanted else f"Is not {adjective}"
        if bool(fault) != self.is_wanted:
            return Check(title, True)
        if not self.is_wanted:
            return Check(title, False, f"Your grammar is {adjective}.", mistake=f"is {adjective}")
        fault += " Precedence declarations do not count here." * bool(rules.precedence)
        return Check(title, False, fault, mistake=f"is not {adjective}")


def requirements_of(exercise: Exercise) -> list[Requirement]:
    found = []
    typed = exercise.options.get("--require")
    for word in [] if typed is None else re.findall(r"[^\s,，]+", typed.lower()) or [""]:
        name = re.sub(r"[()]", "", word).removeprefix("not-")
        name = {"slr1": "slr", "lalr1": "lalr"}.get(name, name)
        if name not in PROPERTIES:
            advice = f"choose from {', '.join(PROPERTIES)}; `not-` before one asks for its opposite"
            if name == "unambiguous":
                advice = "no program can decide that; `lr1` implies it"
            refuse(f"`{word}` cannot be required of a grammar", exercise.span, help=advice)
        found.append(Requirement(PROPERTIES[name], not word.startswith("not-")))
    return found


def _ll_conflicts(rules: Rules) -> Iterator[str]:
    for conflict in LLTable(rules).conflicts:
        one, other = (entry.production for entry in conflict.entries[:2])
        yield f"With `{conflict.terminal}` next, a parser cannot choose `{one}` or `{other}`."


def _lr_conflicts(method: str, rules: Rules) -> Iterator[str]:
    for conflict in LRTable(rules, method).conflicts:
        one, other = (
            f"reduce by `{action.production}`" if action.production else action.kind
            for action in conflict.actions[:2]
        )
        yield f"With `{conflict.terminal}` next, a parser could {one} or {other}."


def _left_recursions(rules: Rules) -> Iterator[str]:
    for symbol, chain in left_recursive(rules).items():
        yield f"`{symbol}` can begin with itself, by {_listed(chain)}."


def _cycles(rules: Rules) -> Iterator[str]:
    for symbol, chain in cyclic(rules).items():
        yield f"`{symbol}` derives just itself, by {_listed(chain)}."


def _common_prefixes(rules: Rules) -> Iterator[str]:
    first: dict[tuple[str, str], Production] = {}
    for production in rules.productions:
        for symbol in production.body[:1]:
            if (rival := first.setdefault((production.head, symbol), production)) is not production:
                yield f"`{rival}` and `{production}` begin alike."


def _epsilon_rules(rules: Rules) -> Iterator[str]:
    """A start that no rule uses may vanish: there is no other way for ε to be a sentence."""
    is_start_used = any(rules.start in production.body for production in rules.productions)
    for production in rules.productions:
        if not production.body and (production.head != rules.start or is_start_used):
            yield f"`{production}` is an ε-rule."


def _unit_rules(rules: Rules) -> Iterator[str]:
    for production in rules.productions:
        if len(production.body) == 1 and production.body[0] in rules.by_head:
            yield f"`{production}` is a unit rule."


def _useless_rules(rules: Rules) -> Iterator[str]:
    useful = set(rules.useful.productions)
    return (f"No sentence uses `{p}`." for p in rules.productions if p not in useful)


def _unlike_chomsky(rules: Rules) -> Iterator[str]:
    yield from _epsilon_rules(rules)
    for production in rules.productions:
        if [s in rules.by_head for s in production.body] not in ([], [False], [True, True]):
            yield f"The body of `{production}` is neither one terminal nor two nonterminals."


def _listed(chain: tuple[Production, ...]) -> str:
    return ", then ".join(f"`{p}`" for p in chain[:5]) + " and so on" * (len(chain) > 5)


PROPERTIES = {
    "ll1": Property("LL(1)", _ll_conflicts),
    **{m: Property(NAMES[m], partial(_lr_conflicts, m)) for m in ("lr0", "slr", "lalr", "lr1")},
    "no-left-recursion": Property("free of left recursion", _left_recursions),
    "left-factored": Property("left-factored", _common_prefixes),
    "no-epsilon-rules": Property("free of ε-rules", _epsilon_rules),
    "no-unit-rules": Property("free of unit rules", _unit_rules),
    "no-useless-symbols": Property("free of useless symbols", _useless_rules),
    "no-cycles": Property("free of cycles", _cycles),
    "cnf": Property("in Chomsky normal form", _unlike_chomsky),
}
