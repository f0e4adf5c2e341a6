"""Read an attribute grammar: tie each name in an action to a place in its production."""

import re
from collections import defaultdict
from collections.abc import Iterator

from glasscc.attributes.checks import MOST_ERRORS, checked, nearest_short
from glasscc.attributes.formula_reader import names_assigned, read_action
from glasscc.attributes.formulas import Literal, Local, Reference, Statement, references, walk
from glasscc.attributes.interpreter import written as text_of
from glasscc.attributes.model import Definition, Equation, SemanticRule, Slot
from glasscc.attributes.occurrences import Written, plain, read_productions
from glasscc.attributes.values import Term
from glasscc.diagnostics import CompileError, Diagnostic, Note, Report
from glasscc.source import Source


def read_definition(source: Source, report: Report) -> Definition:
    rules, productions = read_productions(source, report)
    semantics, faulty = [], set()
    for written in productions:
        errors: list[Diagnostic] = []
        equations = tuple(_equations(written, errors))
        semantics.append(rule := SemanticRule(written.production, written.occurrences, equations))
        for error in errors:
            faulty.add(rule)
            report.add(error)
        if errors and report.count >= MOST_ERRORS:
            report.raise_if_failed()
    _check_shared_names(semantics, report)
    return checked(rules, semantics, faulty, report)


def _equations(written: Written, errors: list[Diagnostic]) -> Iterator[Equation]:
    """Those that can be read. The others leave their errors."""
    local_names: set[str] = set()
    readable = []
    for position, span in written.actions:
        try:
            local_names.update(names_assigned(span))
            readable.append((position, span))
        except CompileError as error:
            errors += error.diagnostics
    places = _Places(written)
    for position, span in readable:
        try:
            statements = read_action(span, local_names)
        except CompileError as error:
            errors += error.diagnostics
            continue
        for statement in statements:
            if equation := _equation(statement, position, places, errors):
                yield equation


def _equation(
    statement: Statement, position: int, places: "_Places", errors: list[Diagnostic]
) -> Equation | None:
    read, target = references(statement.formula), statement.target
    slots: dict[Reference | Local, Slot] = {}
    for name in [target, *read] if target else read:
        if isinstance(found := places.slot_of(name), Slot):
            slots[name] = found
        else:
            errors.append(found)
    if len(slots) < len({*read, target} - {None}):
        return None
    reads = {name.span.text: slots[name] for name in read}
    slot = slots[target] if target else None
    return Equation(statement, text_of(statement), slot, reads, position)


class _Places:
    """The names by which an action may speak of the symbols of one production."""

    def __init__(self, written: Written) -> None:
        self.occurrences = written.occurrences
        self.symbols = (written.production.head, *written.production.body)
        self.by_spelling: dict[str, list[int]] = defaultdict(list)
        self.by_symbol: dict[str, list[int]] = defaultdict(list)
        for place, occurrence in enumerate(self.occurrences):
            self.by_spelling[_key(occurrence)].append(place)
            self.by_symbol[_key(self.symbols[place])].append(place)

    def slot_of(self, name: Reference | Local) -> Slot | Diagnostic:
        if isinstance(name, Local):
            return Slot(None, name.name)
        key = _key(name.occurrence)
        places = self.by_spelling.get(key) or self.by_symbol.get(key, [])
        if len(places) == 1:
            return Slot(places[0], name.attribute)
        rule = f"{self.occurrences[0]} → {' '.join(self.occurrences[1:]) or 'ε'}"
        if places:
            message = f"`{name.span.text}` could mean any of {len(places)} symbols in `{rule}`"
            return Diagnostic(message, name.span, help=self.advice_on_numbering(places[0]))
        message = f"there is no `{name.occurrence}` in `{rule}`"
        return Diagnostic(message, name.span, help=self.advice_on_unknown(key))

    def advice_on_numbering(self, place: int) -> str:
        symbol = self.symbols[place]
        names = [self.occurrences[other] for other in self.by_symbol[_key(symbol)]]
        if len(set(map(_key, names))) == len(names):
            return "write " + " or ".join(f"`{name}`" for name in names)
        numbers = iter(range(1, len(self.symbols)))
        body = [
            plain(f"{symbol}{next(numbers)}") if other == symbol else written
            for other, written in zip(self.symbols[1:], self.occurrences[1:], strict=True)
        ]
        head = symbol if self.symbols[0] == symbol else self.occurrences[0]
        return f"number them in the rule and in its actions: `{head} -> {' '.join(body)}`"

    def advice_on_unknown(self, key: str) -> str:
        alike = self.by_symbol.get(re.sub(r"\d+(?='*$)", "", key), [])
        if len({_key(self.occurrences[place]) for place in alike}) < len(alike):
            return self.advice_on_numbering(alike[0])
        names = [name for name in dict.fromkeys(self.occurrences) if name[0].isalpha()]
        in_body = [self.occurrences[place] for place in alike if place]
        if meant := " or ".join(
            f"`{name}`" for name in in_body or [nearest_short(key, names) or ""] if name
        ):
            return f"did you mean {meant}?"
        return f"this action can use only {', '.join(f'`{name}`' for name in names)}"


def _key(occurrence: str) -> str:
    """A hyphen in a symbol's name may be an underscore in an action, where `-` subtracts."""
    return plain(occurrence).replace("-", "_")


def _check_shared_names(semantics: list[SemanticRule], report: Report) -> None:
    """Some books pass values between productions in global variables, which we lack."""
    assigned = {
        equation.target.name: equation.span
        for rule in reversed(semantics)
        for equation in rule.equations
        if equation.target and equation.target.place is None
    }
    heads = {rule.production.head for rule in semantics}
    formulas = (equation.statement.formula for rule in semantics for equation in rule.equations)
    for part in (part for formula in formulas for part in walk(formula)):
        match part:
            case Literal(Term(name), span) if name in assigned:
                message = f"`{name}` is local to another production, so it has no value here"
                advice = f"pass it on in an attribute; or, for a text, write `'{name}'`"
                report.error(message, span, "", Note(assigned[name], "set here"), help=advice)
            case Literal(Term(name), span) if name in heads:
                message = f"`{name}` is read as a constant, not as the nonterminal"
                report.warn(message, span, help=f"name one of its attributes, as in `{name}.val`")
    for equation in (equation for rule in semantics for equation in rule.equations):
        target = equation.target
        if target and target.place is None and target in equation.reads.values():
            message = f"`{target.name}` has no earlier value: there are no global variables"
            advice = "pass it down in an inherited attribute, and back up in a synthesised one"
            report.error(message, equation.span, help=advice)
