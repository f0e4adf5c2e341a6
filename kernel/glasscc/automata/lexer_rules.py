"""Read the lines of a lexer: rules, `NAME pattern`, and definitions, `name = pattern`."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from glasscc.automata.doubts import without_literals
from glasscc.automata.escapes import refuse
from glasscc.automata.patterns import Concatenation, Named, Pattern, Repeat, Union
from glasscc.automata.reader import Notation, lines_of
from glasscc.automata.signs import BAR, DEFINITION, NAME, WORD
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.source import Source, Span

SKIP = "skip"
RULE = re.compile(rf"({NAME})(?:\s+|$)")
STARTS_OPERAND = re.compile(r"""[\w\[({"“\\]""")
PUNCTUATION = re.compile(r"""[^\w\s"“”]+""")
SINGLE_QUOTED = re.compile(r"""['‘’]((?!\.[*+]?['‘’])[^'‘’"\s]+)['‘’]""")
TRAILING_COMMENT = re.compile(r"[^\s|(][ \t]+(// +\w.*)")


@dataclass(frozen=True, eq=False)
class Rule:
    number: int  # from 1; of two rules that match the same text, the lower number wins
    name: str
    pattern: Pattern
    span: Span  # of the name


def read_rules(source: Source, report: Report) -> tuple[dict[str, Pattern], tuple[Rule, ...]]:
    """The definitions and the rules, each in written order."""
    # Pasted from a page, `[ \t]` may hold a no-break space. A real one is written `\xa0`.
    source = replace(source, text=source.text.replace("\xa0", " "))
    notation = Notation(report, quotes_are_literal=True)
    definitions: list[Named] = []
    rules: list[Rule] = []
    for line in lines_of(source):
        try:
            if _is_definition(line):
                definitions.append(notation.define(line))
            else:
                rules.append(_rule(line, len(rules) + 1, notation))
        except CompileError as error:
            report.add(error.diagnostics[0])
            if _is_definition(line):
                break  # every use of it would be one more error
    report.raise_if_failed()
    if not rules:
        fix = "a rule is a name, a blank and a pattern, with no `=`: `NUMBER [0-9]+`"
        if definitions:
            refuse("this lexer has definitions but no rules", definitions[-1].span, help=fix)
        refuse("this lexer has no rules", Span(source, 0, 0), help=fix)
    _check_names(definitions, rules, report)
    return notation.definitions, tuple(rules)


def _is_definition(line: Span) -> bool:
    """`digit = [0-9]` is one. In `ASSIGN =`, `EQ ==` and `SET = | :=`, the sign is the pattern."""
    if not (head := DEFINITION.match(line.text)):
        return False
    sign, rest = head[0].removeprefix(head[1]), line.text[head.end() :].lstrip()
    if not sign[0].isspace():
        return True
    if not rest or BAR.match(rest):
        return False
    return sign[-1].isspace() or bool(STARTS_OPERAND.match(rest))


def _rule(line: Span, number: int, notation: Notation) -> Rule:
    if not (head := RULE.match(line.source.text, line.start, line.end)):
        fix = "write the token's name, a blank, and then its pattern: `NUMBER [0-9]+`"
        refuse("a rule starts with a name and a blank", line, help=fix)
    name, place = head[1], Span(line.source, *head.span(1))
    written = line._replace(start=head.end())
    if not written.text:
        fix = f'for a keyword, write `{name.upper()} "{name.lower()}"`'
        refuse(f"the rule `{name}` has no pattern", place, help=fix)
    if written.text in ("^", "$"):  # alone, these cannot have been meant as anchors
        notation = replace(notation, report=Report())
    try:
        rule = Rule(number, name, notation.read(written), place)
    except CompileError as error:
        if fix := _likely_fix(name, written.text, error.diagnostics[0]):
            raise CompileError(replace(error.diagnostics[0], help=fix)) from None
        raise
    _check_spelling(rule, written, notation.report)
    return rule


def _likely_fix(name: str, pattern: str, mistake: Diagnostic) -> str:
    if "range" in mistake.message:
        return ""
    if quoted := _with_quotes(pattern):
        return f"an operator stands for itself only in quotes: write `{name} {quoted}`"
    if re.search(r"\s\{[^}]*(;|return)", pattern):
        return "a rule has no action: its name is the token, so leave out the `{ … }`"
    if pattern.startswith('"[^"'):
        return f'a quote to be matched takes a backslash: `{name} \\"[^"]*\\"`'
    if mistake.message.endswith("is not defined"):
        return f"{mistake.help} (without the `=`, a line is a rule, which no pattern can use)"
    return ""


def _with_quotes(pattern: str) -> str | None:
    """What a pattern of nothing but punctuation, such as `++` or `+|-`, was surely meant to be."""
    text = pattern.partition("\n")[0].strip()
    options = [option.strip() for option in text.split("|")]
    options = options if all(options) else [text]
    if not all(PUNCTUATION.fullmatch(option) and "\\" not in option for option in options):
        return None
    return " | ".join(f'"{option.strip(chr(39)) or option}"' for option in options)


def _check_spelling(rule: Rule, written: Span, report: Report) -> None:
    """Warn of patterns that can be read, but hardly as their writer meant."""

    def part(found: re.Match[str]) -> Span:
        return Span(written.source, written.start + found.start(1), written.start + found.end(1))

    text, bare = written.text, without_literals(written.text, quotes_are_literal=True)
    any_character = "`.` matches any character but a newline"
    if set(text) == {"."} and (text != "." or re.search("(?i)dot|period|point", rule.name)):
        report.warn(any_character, written, help=f'for the dot itself, write `"{text}"`')
    if quoted := SINGLE_QUOTED.fullmatch(bare):
        fix = f'only double quotes make text literal: `"{quoted[1]}"`'
        report.warn("these single quotes are characters to be matched", written, help=fix)
    if comment := TRAILING_COMMENT.search(bare):
        fix = 'a comment needs a line of its own; for two slashes, write `"//"`'
        report.warn("this is read as part of the pattern", part(comment), help=fix)


def _check_names(definitions: Collection[Named], rules: Collection[Rule], report: Report) -> None:
    used = _names_used([*(d.body for d in definitions), *(rule.pattern for rule in rules)])
    for name, span in ((d.name, d.span) for d in definitions if d.name not in used):
        fix = f"use it on a later line, as `{{{name}}}`; to make it a rule, drop the sign after it"
        report.warn(f"`{name}` is a definition that nothing uses", span, help=fix)
    tokens = {rule.name for rule in rules} - {SKIP} - {d.name for d in definitions}
    for rule in rules:
        source, start, _ = rule.pattern.span
        for word in WORD.finditer(without_literals(rule.pattern.span.text, True)):
            if word[0] in tokens and word[0] != rule.name and len(word[0]) > 1:
                message = f"`{word[0]}` is read as plain letters: a pattern cannot use a rule"
                fix = "put what they share in a definition, `name = …`, or quote the letters"
                report.warn(
                    message, Span(source, start + word.start(), start + word.end()), help=fix
                )


def _names_used(pending: list[Pattern]) -> set[str]:
    used = set()
    while pending:
        match pending.pop():
            case Named(name):
                used.add(name)
            case Union(children) | Concatenation(children):
                pending += children
            case Repeat(inner):
                pending.append(inner)
    return used
