"""Infer which attributes are synthesised and which inherited, and find what the equations lack."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from glasscc.attributes.formulas import references
from glasscc.attributes.model import Definition, Equation, SemanticRule, Slot
from glasscc.attributes.tokens import TOKEN_ATTRIBUTES
from glasscc.diagnostics import Note, Report, nearest
from glasscc.grammars.rules import Rules
from glasscc.source import Span

MOST_ERRORS = 50


class Attribute(NamedTuple):
    symbol: str
    name: str

    def __str__(self) -> str:
        return f"{self.symbol}.{self.name}"


class Site(NamedTuple):
    """Where an attribute is given a value, or is read."""

    rule: SemanticRule
    place: int
    span: Span


def checked(
    rules: Rules, semantics: Sequence[SemanticRule], faulty: set[SemanticRule], report: Report
) -> Definition:
    """A `faulty` rule has an equation that could not be read, so it is not said to lack one."""
    checker = _Checker(rules, semantics, faulty, report)
    checker.check()
    report.raise_if_failed()
    synthesised: dict[str, tuple[str, ...]] = dict.fromkeys(rules.by_head, ())
    inherited = dict(synthesised)
    for attribute in checker.defined:
        table = inherited if attribute in checker.inherited else synthesised
        table[attribute.symbol] = (*table.get(attribute.symbol, ()), attribute.name)
    return Definition(rules, {rule.production: rule for rule in semantics}, synthesised, inherited)


def _symbols(rule: SemanticRule) -> tuple[str, ...]:
    return (rule.production.head, *rule.production.body)


class _Checker:
    def __init__(
        self,
        rules: Rules,
        semantics: Sequence[SemanticRule],
        faulty: set[SemanticRule],
        report: Report,
    ) -> None:
        self.rules, self.semantics, self.report = rules, semantics, report
        self.faulty = set(faulty)
        self.has_lost_equations = bool(faulty)
        self.defined: dict[Attribute, list[Site]] = defaultdict(list)
        self.read: dict[Attribute, list[Site]] = defaultdict(list)
        self.inherited: set[Attribute] = set()
        self.of_symbol: dict[str, list[Attribute]] = defaultdict(list)
        for rule in semantics:
            self.collect(rule)
        self.defined, self.read = dict(self.defined), dict(self.read)
        for attribute in self.defined:
            self.of_symbol[attribute.symbol].append(attribute)

    def error(
        self, message: str, span: Span, label: str = "", *notes: Note, help: str = ""
    ) -> None:
        self.report.error(message, span, label, *notes, help=help)
        if self.report.count >= MOST_ERRORS:
            self.report.raise_if_failed()

    def collect(self, rule: SemanticRule) -> None:
        symbols = _symbols(rule)
        first: dict[Slot, Equation] = {}
        for equation in rule.equations:
            spans = {r.span.text: r.span for r in references(equation.statement.formula)}
            for spelling, (place, name) in equation.reads.items():
                if place is not None:
                    site = Site(rule, place, spans[spelling])
                    self.read[Attribute(symbols[place], name)].append(site)
            if not (equation.target and equation.statement.target):
                continue
            (place, name), span = equation.target, equation.statement.target.span
            if (earlier := first.setdefault(equation.target, equation)) is not equation:
                message = f"`{span.text}` has two equations in `{rule}`"
                advice = "it is given its value once; to choose, use `if … then … else …`"
                self.error(message, span, "", Note(earlier.span, "the first"), help=advice)
                self.faulty.add(rule)
            elif place and self.is_from_input(Attribute(symbols[place], name)):
                message = f"`{span.text}` comes from the input, so no equation can give it a value"
                self.error(message, span)
                self.faulty.add(rule)
            elif place is not None:
                self.defined[Attribute(symbols[place], name)].append(Site(rule, place, span))

    def is_from_input(self, attribute: Attribute) -> bool:
        return attribute.symbol not in self.rules.by_head and attribute.name in TOKEN_ATTRIBUTES

    def check(self) -> None:
        for attribute, sites in self.defined.items():
            self.infer(attribute, sites)
        for attribute, sites in self.read.items():
            if attribute not in self.defined and not self.is_from_input(attribute):
                self.complain_of_unknown(attribute, sites)
        misspelt = self.find_misspelt_targets()
        for attribute in self.of_symbol[self.rules.start]:
            self.check_start(attribute)
        useful = set(self.rules.useful.productions)
        for rule in self.semantics:
            if rule.production in useful and rule not in self.faulty:
                self.check_complete(rule, misspelt)
            self.check_positions(rule)

    def infer(self, attribute: Attribute, sites: list[Site]) -> None:
        """Where its equations disagree, the greater number are taken to be right."""
        [(is_inherited, _)] = Counter(site.place > 0 for site in sites).most_common(1)
        if is_inherited:
            self.inherited.add(attribute)
        model = next(site for site in sites if (site.place > 0) == is_inherited)
        kind = "inherited" if is_inherited else "synthesised"
        side = "in the body" if is_inherited else "the head"
        for site in sites:
            if (site.place > 0) != is_inherited:
                message = f"this equation is misplaced: `{attribute}` is {kind}, so it is given"
                message += f" its value only where `{attribute.symbol}` is {side}"
                advice = "no attribute is both synthesised and inherited; use two names"
                self.error(message, site.span, "", Note(model.span, f"{kind} here"), help=advice)
                self.faulty.add(site.rule)

    def complain_of_unknown(self, attribute: Attribute, sites: list[Site]) -> None:
        symbol, name = attribute
        known = [other.name for other in self.of_symbol[symbol]]
        if symbol in self.rules.by_head:
            if self.has_lost_equations and not nearest_short(name, known):
                return
            message = f"`{attribute}` is read, but no equation gives it a value"
            advice = f"`{symbol}` has {_listed(known)}" if known else ""
        else:
            known += TOKEN_ATTRIBUTES
            message = f"the terminal `{symbol}` has no attribute `{name}`"
            advice = f"its number or text is any of {_listed(TOKEN_ATTRIBUTES)}"
        for site in sites:
            if meant := nearest_short(name, known):
                advice = f"did you mean `{site.rule.occurrences[site.place]}.{meant}`?"
            self.error(message, site.span, help=advice)

    def find_misspelt_targets(self) -> set[Attribute]:
        """An attribute that is set once and never read, just where a similar one is not set."""
        found = set()
        for attribute, (site, *others) in self.defined.items():
            if others or attribute in self.read:
                continue
            given = {equation.target for equation in site.rule.equations}
            lacking = [
                other.name
                for other in self.of_symbol[attribute.symbol]
                if Slot(site.place, other.name) not in given
                and (other in self.inherited) == (site.place > 0)
                and other not in found
                and (other in self.read or len(self.defined[other]) > 1)
                and self.is_needed(other, site.rule, site.place)
            ]
            if meant := nearest_short(attribute.name, lacking):
                occurrence = site.rule.occurrences[site.place]
                message = f"`{site.rule}` has no equation for `{occurrence}.{meant}`, and nothing"
                advice = f"did you mean `{occurrence}.{meant}`?"
                self.error(f"{message} reads `{attribute}`", site.span, help=advice)
                self.faulty.add(site.rule)
                found.add(attribute)
        return found

    def check_start(self, attribute: Attribute) -> None:
        readers = [site for site in self.read.get(attribute, ()) if site.place == 0]
        if attribute in self.inherited and readers:
            start, name = attribute
            message = f"`{attribute}` is inherited, but `{start}` is the start symbol, so nothing"
            message += " gives it a value at the root"
            advice = f"put a rule first, such as `Start -> {start} {{ {start}.{name} = … }}`"
            note = Note(self.defined[attribute][0].span, "inherited here")
            self.error(message, readers[0].span, "", note, help=advice)

    def reader_of(self, attribute: Attribute, rule: SemanticRule, place: int) -> Site | None:
        """An equation that may read the attribute of the symbol at `place` in `rule`."""
        for site in self.read.get(attribute, ()):
            is_other_side = (site.place == 0) != (place == 0)
            if is_other_side or (site.rule, site.place) == (rule, place):
                return site
        return None

    def is_needed(self, attribute: Attribute, rule: SemanticRule, place: int) -> bool:
        is_result = place == 0 and attribute.symbol == self.rules.start
        return is_result or self.reader_of(attribute, rule, place) is not None

    def check_complete(self, rule: SemanticRule, misspelt: set[Attribute]) -> None:
        given = {equation.target for equation in rule.equations}
        for place, symbol in enumerate(_symbols(rule)):
            for attribute in self.of_symbol[symbol]:
                is_due = (attribute in self.inherited) == (place > 0) and attribute not in misspelt
                if is_due and Slot(place, attribute.name) not in given:
                    self.complain_of_missing(attribute, rule, place)

    def complain_of_missing(self, attribute: Attribute, rule: SemanticRule, place: int) -> None:
        name = f"{rule.occurrences[place]}.{attribute.name}"
        message, span = f"`{rule}` has no equation for `{name}`", rule.production.span
        advice = f"add `{name} = …` to its action"
        if reader := self.reader_of(attribute, rule, place):
            self.error(message, span, "", Note(reader.span, "it is read here"), help=advice)
        elif self.is_needed(attribute, rule, place) and not self.is_working_value(attribute):
            note = Note(self.defined[attribute][0].span, "this production has one")
            self.error(message, span, "", note, help=advice)

    def is_working_value(self, attribute: Attribute) -> bool:
        """Whether each production that sets it also uses it, as books do with `S.begin`."""
        readers = {site.rule for site in self.read.get(attribute, ())}
        return all(site.rule in readers for site in self.defined[attribute])

    def check_positions(self, rule: SemanticRule) -> None:
        """An action inside a body asks to run there, so say when it cannot."""
        symbols = _symbols(rule)
        for equation in rule.equations:
            for spelling, (place, name) in equation.reads.items():
                is_ahead = place and place > equation.position
                if place and is_ahead and Attribute(symbols[place], name) not in self.inherited:
                    message = f"this action stands before `{rule.occurrences[place]}`, so"
                    message += f" `{spelling}` is worked out ahead of its turn"
                    advice = "a parser that runs each action in its place could not do that"
                    self.report.warn(message, equation.span, help=advice)


def nearest_short(name: str, known: Sequence[str]) -> str | None:
    """In a short name, one wrong letter or two swapped ones leave little likeness."""

    def is_slip(other: str) -> bool:
        wrong = sum(a != b for a, b in zip(name, other, strict=True))
        return sorted(other) == sorted(name) or (wrong == 1 and len(name) > 2)

    return nearest(name, known) or next(
        (k for k in known if len(k) == len(name) and is_slip(k)), None
    )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
