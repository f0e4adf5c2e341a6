"""The search for a way past a syntax error, knowing only a language's words and its tables.

Small edits are tried before large ones, and the first that takes the parser furthest wins. Only
the faulty line and what came before it are edited, so that the next mistake is still there to find.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from glasscc.diagnostics import Diagnostic, Note
from glasscc.frontend import lr
from glasscc.frontend.dialects.scanning import Lexicon
from glasscc.frontend.recovery import Repair, Stuck
from glasscc.frontend.tokens import END, Token, just_after, quoted

HORIZON = 40  # a repair that gets this many tokens past the error is as good as any
_LOOK_BACK = 8  # tokens, or entries of the stack, before the error where its cause is sought
_LONGEST_CUT = 30
_LONGEST_FILLING = 4
_ENDS = (";", "{", "}")
_FILLINGS = 40  # tried at one place
THOROUGH_TRIALS = 40_000  # repairs tried in one file, after which the search is hasty
_LIKELIEST = (";", ")", "]", ",", "name", "int", "=", "(", "[", "+", "1")


class _Trial(NamedTuple):
    repair: Repair
    reached: int  # the index of the token that stops the parser next
    allows_declaration: bool = False  # on the next line, where it would else be a false error

    def merit(self) -> tuple[int, bool]:
        return self.reached, self.allows_declaration


@dataclass
class Mender:
    lexicon: Lexicon
    unclosed: int  # how many more `{` than `}` the file has, as repaired so far
    trials: int = 0

    def mend(self, stuck: Stuck, advice: Repair | Diagnostic | None) -> Repair:
        """A repair that takes away even the END token gives up."""
        if isinstance(advice, Repair):
            repair = advice
        else:
            repair = self._search(stuck)
            repair = replace(repair, diagnostic=advice or self._describe(stuck, repair))
        self.unclosed += _braces_added(stuck, repair)
        return repair

    def _search(self, stuck: Stuck) -> Repair:
        at = stuck.at
        if stuck[at].kind == END:
            return Repair(None, at, at + 1)
        if self.trials > THOROUGH_TRIALS:
            return self._search_hastily(stuck)
        small = sorted(self._small_edits(stuck), key=lambda edit: not self._evens_out(stuck, edit))
        best = self._best(stuck, self._balancing(stuck, small))
        # If the line before only lacked its `;`, this line may have a mistake of its own.
        ends_last_line = stuck[at].starts_line and _inserted(stuck, best.repair) == [";"]
        if best.reached < at + HORIZON and not (ends_last_line and best.reached > at + 1):
            cut = self._best(stuck, self._balancing(stuck, self._cuts(stuck)))
            best = max(best, cut, key=_Trial.merit)
        if best.reached < _end_of_line(stuck):  # two mistakes with braces may have cancelled out
            best = max(best, self._best(stuck, small), key=_Trial.merit)
        return best.repair if best.reached > at else Repair(None, at, at + 1)

    def _search_hastily(self, stuck: Stuck) -> Repair:
        """Edit only the token at the error. Text that is hardly this language comes to this."""
        edits = takewhile(lambda edit: edit.start == stuck.at, self._small_edits(stuck))
        best = self._best(stuck, self._balancing(stuck, edits))
        return best.repair if best.reached > stuck.at else Repair(None, stuck.at, stuck.at + 1)

    def _best(self, stuck: Stuck, repairs: Iterable[Repair]) -> _Trial:
        """The first of those with most merit."""
        best, next_line = _Trial(Repair(None, stuck.at, stuck.at + 1), -1), _end_of_line(stuck)
        for repair in repairs:
            self.trials += 1
            best = max(best, self._try(stuck, repair, next_line), key=_Trial.merit)
            if best.reached == stuck.at + HORIZON:
                break
        return best

    def _try(self, stuck: Stuck, repair: Repair, next_line: int) -> _Trial:
        stack, horizon, allows = stuck.stacks[repair.start], stuck.at + HORIZON, False
        tokens = [*repair.tokens, *stuck.tokens[repair.end : horizon]]
        for index, token in enumerate(tokens, repair.end - len(repair.tokens)):
            if index == next_line and not _braces_added(stuck, repair):
                type_word = token._replace(kind=self.lexicon.keywords["int"])
                allows = stuck.driver.read(stack, type_word) is not None
            if (after := stuck.driver.read(stack, token)) is None:
                return _Trial(repair, index, allows)
            stack = after
        return _Trial(repair, horizon)

    def _small_edits(self, stuck: Stuck) -> Iterator[Repair]:
        """Insert, delete or replace one token, nearest the error first."""
        for index in range(stuck.at, max(-1, stuck.at - _LOOK_BACK), -1):
            words = [Token(kind, text, stuck[index].span) for kind, text in self._words.items()]
            words = [word for word in words if stuck.driver.read(stuck.stacks[index], word)]
            yield from (Repair(None, index, index, [word]) for word in words)
            yield Repair(None, index, index + 1)
            yield from (Repair(None, index, index + 1, [word]) for word in words)

    def _cuts(self, stuck: Stuck) -> Iterator[Repair]:
        """Cut from the start of an unfinished phrase to a place on this line, and fill the gap."""
        entries = islice(lr.entries(stuck.stacks[-1]), _LOOK_BACK)
        first = stuck.at  # finished statements stay, as they decide what may follow them
        while first > max(0, stuck.at - 4 * HORIZON) and stuck[first - 1].text not in _ENDS:
            first -= 1
        starts = dict.fromkeys(entry.length for entry in entries if entry.length >= first)
        fillings = [
            (start, filling) for start in starts for filling in self._fillings(stuck, start)
        ]
        last = _end_of_line(stuck)
        for end in range(stuck.at, last + 1):
            for start, (tokens, stack) in fillings:
                is_whole = tokens[-1].text in _ENDS if tokens else start == first
                if end == last and stuck[last - 1].text in _ENDS and not is_whole:
                    continue  # it would run on into the next line, and might hide a mistake there
                if stuck[end].kind in stuck.driver.tables.action[stack.state]:
                    yield Repair(None, start, end, tokens)

    def _fillings(self, stuck: Stuck, start: int) -> list[tuple[list[Token], lr.Stack]]:
        """The shortest runs of likely tokens that can come at `start`, one for each state."""
        span = stuck[start].span
        words = [
            Token(kind, text, span) for kind, text in self._words.items() if text in _LIKELIEST
        ]
        found, seen = [(list[Token](), stuck.stacks[start])], set()
        for tokens, stack in found:
            if len(tokens) == _LONGEST_FILLING or len(found) >= _FILLINGS:
                break
            for word in words:
                after = stuck.driver.read(stack, word)
                if after and (key := (after.state, after.below.state)) not in seen:
                    seen.add(key)
                    found.append(([*tokens, word], after))
        return found

    def _balancing(self, stuck: Stuck, repairs: Iterable[Repair]) -> Iterator[Repair]:
        """A wrong brace shows only far away, so no repair may leave the braces less even."""
        for repair in repairs:
            if abs(self.unclosed + _braces_added(stuck, repair)) <= abs(self.unclosed):
                yield repair

    def _evens_out(self, stuck: Stuck, edit: Repair) -> bool:
        """Whether the edit supplies the missing brace, or removes the extra one, at the error."""
        at = stuck.at
        if edit.start != at or self.unclosed * _braces_added(stuck, edit) >= 0:
            return False
        if edit.end == at:
            return edit.tokens[0].text == "{" and stuck[at].starts_line
        if stuck[at].text == "{":  # in `while (a {`, the brace is not what is wrong
            return not stuck.could_read(self.lexicon.punctuators[")"], at)
        return stuck[at].text == "}" or stuck[at + 1].starts_line

    @cached_property
    def _words(self) -> dict[str, str]:
        """A spelling for each kind of token, the likeliest to be missing first."""
        kinds = {**self.lexicon.punctuators, **self.lexicon.keywords, "name": "ID"}
        if integers := [kind for kind in self.lexicon.patterns if kind.startswith("INT")]:
            kinds["1"] = integers[0]
        words: dict[str, str] = {}
        for text in (*_LIKELIEST, *kinds):
            if text in kinds:
                words.setdefault(kinds[text], text)
        return words

    def _describe(self, stuck: Stuck, repair: Repair) -> Diagnostic:
        at, found = stuck.at, stuck[stuck.at]
        possible = [text for kind, text in self._words.items() if stuck.could_read(kind, at)]
        if found.kind == END and self.unclosed > 0 and "}" in possible:
            return Diagnostic("the code ends while a `{` is still open: add a `}`", found.span)
        inserted = _inserted(stuck, repair)
        if inserted in ([";"], [")"], ["]"], ["}"]) and at > 0:
            is_above = found.starts_line and inserted != ["}"]
            notes = (Note(just_after(stuck[at - 1]), "it belongs here"),) if is_above else ()
            message = f"expected `{inserted[0]}` before {quoted(found)}"
            return Diagnostic(message, found.span, notes=notes)
        if "(" in possible and "name" in possible and "int" not in possible and ";" not in possible:
            wanted = "a statement" if "if" in possible else "an expression"
        elif 0 < len(possible) <= 4:
            phrases = {"name": "a name", "1": "an integer", "int": "a type"}
            if "int" in possible:
                phrases |= dict.fromkeys(("char", "float", "void"), "a type")
            wanted = " or ".join(dict.fromkeys(phrases.get(t, f"`{t}`") for t in possible))
        elif found.kind == END:
            return Diagnostic(f"the code ends too soon, after {quoted(stuck[at - 1])}", found.span)
        else:
            place = f"after {quoted(stuck[at - 1])}" if at else "first"
            return Diagnostic(f"{quoted(found)} cannot come {place} here", found.span)
        return Diagnostic(f"expected {wanted}, but found {quoted(found)}", found.span)


def open_braces(tokens: Sequence[Token]) -> int:
    return sum((token.text == "{") - (token.text == "}") for token in tokens)


def _braces_added(stuck: Stuck, repair: Repair) -> int:
    return open_braces(repair.tokens) - open_braces(stuck.tokens[repair.start : repair.end])


def _end_of_line(stuck: Stuck) -> int:
    """The index just past the faulty line, or past as much of it as one repair may cut."""
    end = stuck.at + 1
    while end < stuck.at + _LONGEST_CUT and stuck[end].kind != END and not stuck[end].starts_line:
        end += 1
    return end


def _inserted(stuck: Stuck, repair: Repair) -> list[str]:
    """What the repair puts in at the error, if that is all that it does."""
    return [token.text for token in repair.tokens] if repair.start == repair.end == stuck.at else []
