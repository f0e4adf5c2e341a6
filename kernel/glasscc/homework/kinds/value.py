"""A number, word, choice, set or sequence, which must equal the solution however it is spaced."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from itertools import pairwise

from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.source import Source, Span

DEEPEST = 50
TOKEN = re.compile(
    r"""(?P<quoted> "[^"\n]*" | '[^'\n]*' )
      | (?P<hex> 0[xX][0-9a-fA-F]{1,50} (?!\w) )
      | (?P<number> (?:(?:0|[1-9][0-9]{0,50})(?:\.[0-9]{1,50})? | (?<![\w.])\.[0-9]{1,50} ) (?!\w) )
      | (?P<word> \w+ )
      | (?P<operator> [<>=!:]= | -> | && | \|\| | << | >> | \+\+ )
      | \S""",
    re.VERBOSE,
)
PLAIN = str.maketrans("−–“”‘’、", "--\"\"'',", "\u200b\ufeff")
Value = tuple[Hashable, ...]  # a sequence; each set in it is a frozenset of sequences


def check(exercise: Exercise, answer: Source) -> list[Check]:
    words = set(re.findall(r"\w+", exercise.solution.text if exercise.solution else ""))
    has_both_cases = len({word.casefold() for word in words}) < len(words)  # as in `A -> a`
    has_symbols = len(words) > 1 and any(len(word) == 1 and word.isalpha() for word in words)
    exact_case = has_both_cases or has_symbols or "--match-case" in exercise.options
    given = read_value(answer, exact_case)
    if exercise.solution is None:
        return []
    wanted = read_value(exercise.solution, exact_case)
    if given[-1:] == (".",) != wanted[-1:]:  # a full stop
        given = _sequence(given[:-1])
    match wanted, given:
        case [Fraction() as top, "/", Fraction() as bottom], [Fraction()] if bottom:
            wanted = (top / bottom,)
        case [Fraction()], [Fraction() as top, "/", Fraction() as bottom] if bottom:
            given = (top / bottom,) if wanted[0] != int(top / bottom) else given  # not a sum to do
        case [frozenset()], [frozenset()]:
            pass
        case [frozenset()], _:  # a set may be typed without its braces
            given = read_value(answer, exact_case, as_set=True)
        case [Fraction()], [_, _, *_] if re.fullmatch(r"-?\d{1,3}(,\d{3}){1,9}", _plain(answer)):
            given = (Fraction(_plain(answer).replace(",", "")),)
        case [Fraction() | str()], ["(", choice, ")"] | [choice, ")" | "."]:
            given = (choice,)
        case [str() as word], [str() as quoted] if quoted == f"'{word}'":
            given = wanted
        case ["(", choice, ")"], [_]:
            wanted = (choice,)
        case _, ["[", *items, "]"] | ["(", *items, ")"] if tuple(items) == wanted:
            given = wanted
        case ["[", *items, "]"], _ if tuple(items) == given:
            wanted = given
    is_difference = re.search(r"\d-\d", _plain(answer)) and not re.search(
        r"\d\s*-\s*\d", _plain(exercise.solution)
    )  # `4-8` is not `4, -8`
    if given == wanted and not is_difference:
        return [Check("the value is right", True)]
    mistake, detail = _difference(given, wanted)
    return [Check("the value is not right", False, detail, mistake=mistake)]


def read_value(source: Source, exact_case: bool, as_set: bool = False) -> Value:
    """Commas and blanks both separate items, and only braces give them a structure."""
    text = _plain(source).replace("∅", "{}").replace("→", "->")
    whole = Span(source, len(source.text) - len(source.text.lstrip()), len(source.text))
    if not text:
        refuse("there is no value here, only a comment", whole)
    stack: list[list[Hashable]] = [[]]
    for token in _tokens("{" + text + "}" if as_set else text, exact_case):
        if token == "{":
            stack.append([])
            if len(stack) > DEEPEST:
                refuse(f"sets are nested more than {DEEPEST} deep", whole)
        elif token == "}":
            if len(stack) == 1:
                refuse("this value has a `}` with no `{`", whole, "to mean the character, quote it")
            members = stack.pop()
            stack[-1].append(frozenset(_members(members)))
        else:
            stack[-1].append(token)
    if len(stack) > 1:
        refuse("this value has a `{` with no `}`", whole, "to mean the character, quote it")
    return _sequence(stack[0])


def _plain(source: Source) -> str:
    text = re.sub(r"(?m)^[^\S\n]*//(?:[^\S\n].*)?$", "", source.text)
    # Full-width forms become plain ones, but `2²` must not become `22`.
    text = re.sub("[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return unicodedata.normalize("NFC", text).translate(PLAIN).strip()


def _tokens(text: str, exact_case: bool) -> Iterator[Hashable]:
    """A sign is a token of its own, so `i-1` is `i - 1`. `011` is a word, as a bit string is."""
    text = re.sub(r"(\A|[,{])\s*\+(?=[0-9])", r"\1", text)
    for token in TOKEN.finditer(text):
        match token.lastgroup:
            case "quoted":
                yield f"'{token[0][1:-1]}'"
            case "hex":
                yield Fraction(int(token[0], 16))
            case "number":
                yield Fraction(token[0])
            case _:
                yield token[0] if exact_case else token[0].casefold()


def _sequence(items: Iterable[Hashable]) -> Value:
    match tuple(item for item in items if item != ","):
        case ["-", Fraction() as number]:
            return (-number,)
        case ["+", Fraction() as number]:
            return (number,)
        case sequence:
            return sequence


def _members(items: list[Hashable]) -> Iterator[Value]:
    """Split at the commas outside brackets; with no such comma, at every item outside them."""
    groups: list[list[Hashable]] = []
    depth = 0
    is_nested = items.count("(") + items.count("[") == items.count(")") + items.count("]")
    for item, following in pairwise([*items, ","]):
        if depth == 0 and not (groups[-1:] == [["-"]] and isinstance(item, Fraction)):
            groups.append([])
        groups[-1].append(item)
        # In `{(, id, )}` the brackets are members themselves.
        if is_nested and item in ("(", "[") and following not in (",", ")", "]"):
            depth += 1
        elif depth and item in (")", "]"):
            depth -= 1
    is_by_commas = [","] in groups or ["->"] in groups[1:-1]  # a production is one member
    member: list[Hashable] = []
    groups.append([","])
    for group in groups:
        if group != [","]:
            member.extend(group)
        if member and (group == [","] or not is_by_commas):
            yield _sequence(member)
            member = []


def _difference(given: Value, wanted: Value) -> tuple[str, str]:
    """A label for the mistake, and a hint that does not give the value away."""
    match given, wanted:
        case [frozenset() as found], [frozenset() as right]:
            if found < right:
                return "members missing", "Everything in your set belongs, but some are missing."
            if found > right:
                return "extra members", "Your set has all it needs, and some that do not belong."
            return "wrong members", "Your set lacks something, and has something that is wrong."
        case [Fraction()], [Fraction()]:
            return "wrong number", ""
        case _, [Fraction()]:
            return "not a number", "The answer is one number, with nothing else."
        case _ if len(given) == len(wanted) and set(given) == set(wanted):
            return "wrong order", "These are the right items, but not in the right places."
    return "wrong value", ""


VALUE = Kind(
    "value",
    "a number, word, choice, set or sequence",
    "`12` or `0xc`, `yes`, `b`, a set `{a, b}` in any order, or a sequence `a, b, c`. Spacing does "
    "not count, except in quotes; nor does case, unless the exercise has `--match-case` or "
    "its solution has a word in two cases or one-letter symbols, as in `{S, a}`.",
    check,
    options=("--match-case",),
)
