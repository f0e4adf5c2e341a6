"""A number, word, choice, set or sequence, which must equal the solution however it is spaced."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from itertools import chain, groupby
from typing import Literal, get_args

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
      | (?P<blank> \s+ )
      | \S""",
    re.VERBOSE,
)
PLAIN = str.maketrans("−–“”‘’、", "--\"\"'',", "\u200b\ufeff")
Value = tuple[Hashable, ...]  # a sequence; each set in it is a frozenset of sequences
Group = list[Hashable]  # a token, or a pair of brackets with all that is inside
BLANK: Group = [" "]
OPERATORS = {*"+-*/%^&|<>=×÷≤≥≠", "<=", ">=", "==", "!=", ":=", "&&", "||", "<<", ">>"}
# Where a set with no commas is split. `{a + b}` is one member, unless it is split at blanks.
Split = Literal["between expressions", "at blanks", "nowhere"]


def check(exercise: Exercise, answer: Source) -> list[Check]:
    words = set(re.findall(r"\w+", exercise.solution.text if exercise.solution else ""))
    has_both_cases = len({word.casefold() for word in words}) < len(words)  # as in `A -> a`
    has_symbols = len(words) > 1 and any(len(word) == 1 and word.isalpha() for word in words)
    exact_case = has_both_cases or has_symbols or "--match-case" in exercise.options
    if exercise.solution is None:
        read_value(answer, exact_case, "nowhere")
        return []
    # An answer that can be read in more than one way has the benefit of the doubt.
    checks = [_compare(answer, exercise.solution, exact_case, split) for split in get_args(Split)]
    return [max(checks, key=lambda check: check.passed)]


def _compare(answer: Source, solution: Source, exact_case: bool, split: Split) -> Check:
    given = read_value(answer, exact_case, split)
    wanted = read_value(solution, exact_case, "between expressions")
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
            given = read_value(answer, exact_case, split, as_set=True)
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
        r"\d\s*-\s*\d", _plain(solution)
    )  # `4-8` is not `4, -8`
    if given == wanted and not is_difference:
        return Check("the value is right", True)
    mistake, detail = _difference(given, wanted)
    return Check("the value is not right", False, detail, mistake=mistake)


def read_value(source: Source, exact_case: bool, split: Split, as_set: bool = False) -> Value:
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
            stack[-1].append(frozenset(_members(members, split)))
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
            case "blank":
                yield " "
            case "hex":
                yield Fraction(int(token[0], 16))
            case "number":
                yield Fraction(token[0])
            case _:
                yield token[0] if exact_case else token[0].casefold()


def _sequence(items: Iterable[Hashable]) -> Value:
    match tuple(item for item in items if item not in (",", " ")):
        case ["-", Fraction() as number]:
            return (-number,)
        case ["+", Fraction() as number]:
            return (number,)
        case sequence:
            return sequence


def _members(items: list[Hashable], split: Split) -> Iterator[Value]:
    """Split at the commas outside brackets; with no such comma, as `split` says."""
    groups = _groups(items)
    solid = [group for group in groups if group != BLANK]
    if [","] in groups or ["->"] in solid[1:-1] or split == "nowhere":  # a production is one member
        members = _runs(groups, [","])
    elif split == "between expressions" and _are_expressions(groups):
        members = _runs(_without_blanks_at_operators(groups), BLANK)
    else:
        members = []
        for run in _runs(groups, BLANK):  # `a[i]` and `-4` are one member, but `)$` is two
            is_one = any(map(_is_name_or_number, run)) or _are_expressions(run)
            members += [run] if is_one else [[group] for group in run]
    return filter(None, (_sequence(chain(*member)) for member in members))


def _groups(items: list[Hashable]) -> list[Group]:
    """Each item alone, except that brackets keep together what is inside them."""
    groups: list[Group] = []
    depth = 0
    is_nested = items.count("(") + items.count("[") == items.count(")") + items.count("]")
    for at, item in enumerate(items):
        if depth == 0:
            groups.append([])
        groups[-1].append(item)
        following = next((each for each in items[at + 1 : at + 3] if each != " "), ",")
        # In `{(, id, )}` the brackets are members themselves.
        if is_nested and item in ("(", "[") and following not in (",", ")", "]"):
            depth += 1
        elif depth and item in (")", "]"):
            depth -= 1
    return groups


def _runs(groups: list[Group], separator: Group) -> list[list[Group]]:
    return [list(run) for is_gap, run in groupby(groups, separator.__eq__) if not is_gap]


def _is_name_or_number(group: Group) -> bool:
    match group:
        case [str() as word]:
            return re.match(r"\w", word) is not None
    return isinstance(group[0], Fraction)


def _are_expressions(groups: list[Group]) -> bool:
    """Whether there are operators, each between two operands: unlike `+ id )` and `8 -4`."""

    def role(group: Group) -> str:
        if group == BLANK:
            return " "
        if group[0] in OPERATORS:
            return "-" if group == ["-"] else "+"
        is_enclosed = len(group) > 1 or isinstance(group[0], frozenset) or str(group[0])[0] == "'"
        return "x" if is_enclosed or _is_name_or_number(group) else "?"

    shape = re.sub(" -x", " x", "".join(map(role, groups))).replace(" ", "")
    return re.fullmatch(r"x++(?:[-+]x++)+", shape) is not None


def _without_blanks_at_operators(groups: list[Group]) -> list[Group]:
    neighbours = zip([BLANK, *groups], groups, [*groups[1:], BLANK], strict=False)
    return [
        group
        for before, group, after in neighbours
        if group != BLANK or not (before[0] in OPERATORS or after[0] in OPERATORS)
    ]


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
