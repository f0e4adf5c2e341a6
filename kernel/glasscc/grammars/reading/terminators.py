"""Tell a `;`, `.` or `,` that ends a rule from one that is a terminal."""

from dataclasses import replace
from itertools import pairwise

from glasscc.diagnostics import Report
from glasscc.grammars.reading.draft import Piece, Rule

MARKS = (";", ".", ",", "。")


def drop_terminators(rules: list[Rule], report: Report) -> None:
    """A mark is punctuation when every rule ends in it; the last rule may differ, as in prose."""
    for rule in rules:
        if _mark_of(rule) == "。" or (_mark_of(rule) == ";" and _stands_alone(rule)):
            _drop_mark(rule)
    open_rules = [rule for rule in rules if not rule.is_ended]
    marked = [rule for rule in open_rules if _mark_of(rule)]
    if not marked or len({_mark_of(rule) for rule in open_rules[:-1]}) > 1:
        return
    mark, span = _mark_of(marked[0]), marked[0].body[-1].span.last_character
    is_glued = all(map(_is_glued, marked))
    has_ended_rules = len(open_rules) < len(rules)
    if len(marked) < len(open_rules):
        is_prose = is_glued and (len(marked) > 1 or mark == "," or has_ended_rules)
        if not is_prose or not _mark_of(open_rules[0]):
            return
    elif len({_mark_of(rule) for rule in marked}) > 1 and not is_glued:
        return
    ends_alternatives = any(
        piece.kind == "word" and piece.text.endswith(mark) and following.is_operator("|")
        for rule in rules
        for piece, following in pairwise(rule.body)
    )
    is_certain = has_ended_rules or marked[0].arrow.text in (":", "=")
    is_certain |= any(piece.text == "ε" for rule in marked for piece in rule.body[-2:-1])
    is_certain |= any(rule.body[-1].text == "ε" + mark for rule in marked)
    has_quotes = any(piece.kind == "quoted" for rule in rules for piece in rule.body)
    if ends_alternatives and not is_certain:
        return
    is_terminal_elsewhere = any(
        piece.kind == "word" and piece.text == mark for rule in rules for piece in rule.body[:-1]
    )
    is_likely = is_glued or has_quotes or len(marked) > 1
    if not is_certain and (not is_likely or (is_terminal_elsewhere and not is_glued)):
        advice = f"write `'{mark}'` to say so, or leave it out if it only ends the rule"
        report.warn(f"the last `{mark}` was read as a terminal", span, help=advice)
        return
    if not is_certain:
        message = f"`{mark}` was read as the end of each rule, not as a terminal"
        report.warn(message, span, help=f"for a terminal, write `'{mark}'`")
    for rule in marked:
        _drop_mark(rule)


def _mark_of(rule: Rule) -> str:
    if not rule.body or (last := rule.body[-1]).kind != "word" or last.text.endswith(".."):
        return ""
    return last.text[-1] if last.text.endswith(MARKS) else ""


def _stands_alone(rule: Rule) -> bool:
    before = rule.body[-2] if len(rule.body) > 1 else rule.arrow
    return rule.body[-1].text == ";" and rule.body[-1].span.line > before.span.last_character.line


def _is_glued(rule: Rule) -> bool:
    *earlier, last = rule.body
    before: Piece = earlier[-1] if earlier else rule.arrow
    return len(last.text) > 1 or (before.kind != "operator" and before.touches(last))


def _drop_mark(rule: Rule) -> None:
    last, rule.is_ended = rule.body.pop(), True
    if len(last.text) > 1:
        span = last.span._replace(end=last.span.end - 1)
        rule.body.append(replace(last, text=last.text[:-1], span=span))
