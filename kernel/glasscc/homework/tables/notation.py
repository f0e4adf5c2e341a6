"""What goes in a cell: symbols, productions and actions, in the ways that people write them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from glasscc.grammars.reading.spellings import ARROW, EMPTY_WORDS, evened
from glasscc.grammars.rules import EMPTY, Production, Rules

STATE = r"(?:(?i:state|[iqs])\s*_?)?([0-9₀-₉]+)"
_REDUCE = r"(?i:reduce|red|r|output|expand|predict|apply|use|rule)\s*(?i:by|with|using)?\s*:?\s*"
_BETWEEN = re.compile(r"\s*(?:[,/;|]|<br ?/?>|\bor\b|\band\b)\s*")
_SHIFT = re.compile(rf"(?i:shift|sh|s|go ?to|g)?\s*(?i:to)?\s*(?:\({STATE}\)|{STATE})")
_ACCEPT = re.compile(r"(?i:accept(?:ed)?|acc|a)\b\.?")


class Act(NamedTuple):
    kind: str  # "go" (a shift or a goto), "rule" or "accept"
    what: str = ""  # the state, or the production as it is printed


def state_named(text: str) -> str | None:
    found = re.fullmatch(rf"{STATE}[:.]?", text)
    return _number(found[1]) if found else None


def _number(digits: str) -> str:
    return unicodedata.normalize("NFKC", digits).lstrip("0") or "0"


class Notation:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        symbols = [*rules.by_head, rules.goal.head, *rules.terminals, rules.end]
        self.spellings = dict.fromkeys([*sorted(EMPTY_WORDS), "''", '""', r"\epsilon"], EMPTY)
        self.spellings |= {f"<{head}>": head for head in rules.by_head}
        self.spellings |= {f"{q}{t}{q}": t for t in (*rules.terminals, rules.end) for q in "'\""}
        self.spellings |= {evened(symbol): symbol for symbol in symbols}
        self._word = re.compile(rf"{_any_of(list(self.spellings))}|\w+|\S")
        self.acts = lru_cache(maxsize=1000)(self._acts)  # a class writes the same few entries
        self._ways: dict[tuple[str, str], list[tuple[re.Pattern[str], Act, bool]]] = {}

    def symbols(self, text: str) -> list[str]:
        """A word that is no symbol stays as it is."""
        return [self.spellings.get(word, word) for word in self._word.findall(text)]

    def _acts(self, text: str, head: str = "") -> frozenset[Act] | None:
        """All that a cell lists, or None. Given a `head`, the cell is a top-down parser's."""
        # Blanks are believed first, in case both `a b` and `ab` are bodies.
        return self._listed(text, head, r"\s+") or self._listed(text, head, r"\s*")

    def _listed(self, text: str, head: str, gap: str) -> frozenset[Act] | None:
        """A comma may part two productions or belong to one, so try the longest and back up."""
        pending: list[tuple[int, bool, frozenset[Act]]] = [(0, True, frozenset())]
        seen = set()
        while pending:
            start, is_parted, found = pending.pop()
            if (start, is_parted) in seen:
                continue
            seen.add((start, is_parted))
            for end, act in sorted(self._starting(text, start, head, gap, is_parted)):
                if end == len(text):
                    return found | {act}
                if text[end] == " ":
                    pending.append((end + 1, False, found | {act}))
                if between := _BETWEEN.match(text, end):
                    pending.append((between.end(), True, found | {act}))
        return None

    def _starting(
        self, text: str, start: int, head: str, gap: str, is_parted: bool
    ) -> list[tuple[int, Act]]:
        found = [
            (match.end(), act)
            for pattern, act, is_bare in self._productions(head, gap)
            if (is_parted or not is_bare) and (match := pattern.match(text, start))
        ]
        if not head and (match := _SHIFT.match(text, start)):
            found.append((match.end(), Act("go", _number(match[1] or match[2]))))
        if not head and (match := _ACCEPT.match(text, start)):
            found.append((match.end(), Act("accept")))
        return found

    def _productions(self, head: str, gap: str) -> list[tuple[re.Pattern[str], Act, bool]]:
        """Each way to name a production, and whether that way is its bare body."""
        if (head, gap) not in self._ways:
            ways = self._ways[head, gap] = []
            for production in dict.fromkeys([*self.rules.productions, self.rules.goal]):
                is_accept = production is self.rules.goal and not head
                act = Act("accept") if is_accept else Act("rule", str(production))
                body = gap.join(self._spelt(symbol) for symbol in production.body or [EMPTY])
                rest = rf"\s*{body}" if production.body else rf"(?:\s*{body})?"
                written = rf"{self._spelt(production.head)}\s*(?:{ARROW}|[:=]){rest}"
                named = f"{self._numbered(production, head)}|(?:{_REDUCE})?"
                pattern = rf"{named}(?:\({written}\)|{written})"
                ways.append((re.compile(pattern), act, False))
                if production.head == head:
                    ways.append((re.compile(rf"(?:{ARROW}\s*)?{body}"), act, True))
        return self._ways[head, gap]

    def _numbered(self, production: Production, head: str) -> str:
        """A number alone is a state in an LR table, and a terminal where digits are terminals."""
        number = production.number
        is_plain = head and not any(terminal.isdigit() for terminal in self.rules.terminals)
        return rf"(?:{_REDUCE}|#){'?' if is_plain else ''}(?:\({number}\)|{number}(?!\d))"

    def _spelt(self, symbol: str) -> str:
        return _any_of([text for text, meant in self.spellings.items() if meant == symbol])


def _any_of(spellings: Sequence[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) + ")"
