"""Read the rules of an attribute grammar, in which `E1`, `E_1` and `E₁` all stand for `E`."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from glasscc.attributes.tokens import CLASSES
from glasscc.diagnostics import Report
from glasscc.grammars.reader import all_alternatives, check_length, rules_of
from glasscc.grammars.reading import doubts
from glasscc.grammars.reading.arrows import read_arrows
from glasscc.grammars.reading.compact import split_words
from glasscc.grammars.reading.draft import Alternative, Draft, Piece, Rule, check_size, refuse
from glasscc.grammars.reading.spellings import Tidy, evened, tidied
from glasscc.grammars.reading.terminators import drop_terminators
from glasscc.grammars.reading.yacc import is_yacc, read_yacc
from glasscc.grammars.rules import Production, Rules
from glasscc.source import Source, Span

_NUMBERED = re.compile(r"([^\W\d][\w'-]{0,80}?)_?(\d+)('*)")
_NAME = re.compile(r"\w[\w']*")
_MENTION = re.compile(r"(?<![\w'])(\w[\w']*)\.[^\W\d]")
_BARE_EQUATION = re.compile(r"[\w']{1,80}\.[^\W\d]\w{0,80}[ \t]*:?=")
_INDENT = 80  # deeper than any rule's


@dataclass(frozen=True)
class Written:
    """A production as its writer spelt it."""

    production: Production
    occurrences: tuple[str, ...]  # the head's, and then the body's
    actions: tuple[tuple[int, Span], ...]  # each after so many symbols, and without its braces


def plain(occurrence: str) -> str:
    """One spelling for `T'1`, `T'_1` and `T₁'`, which is `T1'`."""
    name = unicodedata.normalize("NFKC", evened(occurrence))
    if not (match := _NUMBERED.fullmatch(name)):
        return name
    return match[1].replace("'", "") + match[2] + "'" * name.count("'")


def _stem(name: str) -> str | None:
    """`T'` for `T1'`; None for a name with no number."""
    match = _NUMBERED.fullmatch(unicodedata.normalize("NFKC", name))
    return match[1] + match[3] if match else None


def read_productions(source: Source, report: Report) -> tuple[Rules, list[Written]]:
    draft = _draft(source, report)
    symbol_of = _occurrences(draft)
    if not draft.is_yacc:
        _split_around(symbol_of, draft, report)
    spelt = all_alternatives(draft, {*draft.heads, *draft.tokens, *symbol_of.values()}, report)

    def unnumbered(piece: Piece) -> Piece:
        is_name = piece.kind in ("word", "name")
        return replace(piece, text=symbol_of.get(piece.text, piece.text)) if is_name else piece

    bare = [
        replace(a, head=unnumbered(a.head), body=tuple(map(unnumbered, a.symbols))) for a in spelt
    ]
    doubts.warn_of_names(draft, bare, report)
    rules = rules_of(draft, bare, report)
    return rules, [_written(*pair) for pair in zip(rules.productions, spelt, strict=True)]


def _written(production: Production, alternative: Alternative) -> Written:
    occurrences, actions = [alternative.head.text], []
    for piece in alternative.body:
        if piece.kind == "action":
            source, start, end = piece.span
            actions.append((len(occurrences) - 1, Span(source, start + 1, end - 1)))
        else:
            occurrences.append(piece.text)
    return Written(production, tuple(occurrences), tuple(actions))


def _draft(source: Source, report: Report) -> Draft:
    check_length(source)
    tidy = tidied(source)
    if is_yacc(tidy, ebnf=False):
        draft = read_yacc(tidy)
    else:
        draft = read_arrows(_with_actions_indented(tidy), report, ebnf=False, actions=True)
    for piece in (piece for rule in draft.rules for piece in rule.body):
        if piece.kind == "word" and _BARE_EQUATION.match(source.text, piece.span.start):
            advice = "write the rule as `E -> T { E.val = T.val }`"
            report.error("this equation must stand between braces", piece.span, help=advice)
    report.raise_if_failed()
    if not draft.rules:
        advice = "write a rule on each line, such as `F -> num { F.val = num.val }`"
        refuse("this grammar has no rules", Span(source, 0, len(source.text)), advice)
    return draft


def _with_actions_indented(tidy: Tidy) -> Tidy:
    """A line that opens with an action goes on with the rule above, as an indented line does."""
    parts, starts, ends, done = [], [], [], 0
    for count, line in enumerate(re.finditer(r"(?m)^(?=[ \t]*\{)", tidy.text)):
        at = line.start()
        check_size(tidy.span(at, at + 1), symbols=count)
        parts += [tidy.text[done:at], " " * _INDENT]
        starts += tidy.starts[done:at] + [tidy.starts[at]] * _INDENT
        ends += tidy.ends[done:at] + [tidy.starts[at]] * _INDENT
        done = at
    text = "".join(parts) + tidy.text[done:]
    starts, ends = starts + tidy.starts[done:], ends + tidy.ends[done:]
    return replace(tidy, text=text, starts=starts, ends=ends)


def _names_in(draft: Draft) -> Iterator[str]:
    """Those in actions count too, since they tell that `aS1b` holds an `S1`."""
    for rule in draft.rules:
        yield rule.head.text
        for piece in rule.body:
            if piece.kind == "action":
                yield from _MENTION.findall(evened(piece.text))
            elif piece.kind in ("word", "name"):
                yield from (piece.text, *_NAME.findall(piece.text))


def _occurrences(draft: Draft) -> dict[str, str]:
    """The symbol that each numbered name stands for."""
    stems = {name: stem for name in _names_in(draft) if (stem := _stem(name))}
    words = (p.text for rule in draft.rules for p in rule.body if p.kind in ("word", "name"))
    heads = draft.heads
    symbols = {*heads, *draft.tokens, *CLASSES, *words}
    # In `exp1 -> exp2 + id`, a numbered name with no rule shows that `exp` is meant.
    headed = {plain(name) for name in heads}
    symbols |= {stems[name] for name in heads if name in stems} & {
        stem for name, stem in stems.items() if plain(name) not in headed
    }
    return {name: stem for name, stem in stems.items() if stem in symbols}


def _split_around(symbol_of: dict[str, str], draft: Draft, report: Report) -> None:
    """Cut up words like `E1+T`. For that while, each occurrence passes for a symbol of its own."""
    drop_terminators(draft.rules, report)
    heads = {symbol_of.get(head, head) for head in draft.heads}
    first, count = draft.rules[0], len(draft.rules)
    for name, symbol in symbol_of.items():
        if symbol in heads:
            draft.rules += [
                Rule(replace(first.head, text=text), first.arrow) for text in (name, symbol)
            ]
    split_words(draft, frozenset(symbol_of), report)
    del draft.rules[count:]
