"""Pair up the braces before parsing, using indentation to tell where one was left out.

A parser notices a missing `}` only at the end of the file, far from the mistake, and by then it
has put every later function inside the wrong block. Code whose braces balance is never touched.
"""

from bisect import bisect_right
from dataclasses import dataclass

from glasscc import limits
from glasscc.diagnostics import Note, Report
from glasscc.frontend.nesting import too_deep
from glasscc.frontend.tokens import INVALID, TYPE_WORDS, Token, just_after, made_up, quoted

_STARTS_FUNCTION = TYPE_WORDS | {"ID", "STATIC", "STRUCT", "ENUM", "CONST", "INLINE"}
_LONGEST_HEAD = 100  # tokens


@dataclass
class _Open:
    index: int
    indent: int  # of the line that starts its statement
    is_list: bool  # of initialisers or enumerators, so it holds no `;`
    has_indented: bool = False
    dedent: int | None = None  # the first later line that is no further in than `indent`


def balance(tokens: list[Token], report: Report) -> list[Token]:
    """`tokens`, with a brace added or dropped for each one that has no partner."""
    kinds = [token.kind for token in tokens]
    mistyped = _mistyped(kinds) if kinds.count("RBRACE") > kinds.count("LBRACE") else set()
    unclosed, surplus = [], []
    for i, kind in enumerate(kinds):
        if kind == "LBRACE":
            unclosed.append(i)
            if len(unclosed) > 4 * limits.NESTING:
                raise too_deep(tokens[i].span)
        elif kind == "RBRACE" and i not in mistyped:
            if unclosed:
                unclosed.pop()
            else:
                surplus.append(i)
    if not unclosed and not surplus:
        return tokens
    if any(t.kind == INVALID and any(s in t.text for s in ("{", "}", "/*")) for t in tokens):
        report = Report()  # an unclosed quote or comment swallowed the brace, and has been reported
    return _Balancer(tokens, report, mistyped).repair(set(unclosed), surplus[::-1])


def _mistyped(kinds: list[str]) -> set[int]:
    """Each `}` that comes where a `)` or a `]` is owed. The parser deals with those."""
    found, owed = set(), 0
    for i, kind in enumerate(kinds):
        if kind == "RBRACE" and owed > 0:
            found.add(i)
        owed += (kind in ("LPAREN", "LBRACKET")) - (kind in ("RPAREN", "RBRACKET"))
        if kind in ("LBRACE", "RBRACE", "SEMICOLON"):
            owed = 0
    return found


class _Balancer:
    def __init__(self, tokens: list[Token], report: Report, mistyped: set[int]) -> None:
        self.tokens = tokens
        self.report = report
        self.mistyped = mistyped
        self.indents = _indents(tokens)
        self.line_starts = list(self.indents)
        self.heads = [i for i in self.indents if self.is_function_head(i)]
        self.opens: list[_Open] = []
        self.owed = 0  # how many of `opens` will never be closed
        self.added: dict[int, list[Token]] = {}  # before the token at each index
        self.dropped: set[int] = set()

    def repair(self, unclosed: set[int], surplus: list[int]) -> list[Token]:
        indent, opens, heads = 0, self.opens, set(self.heads)
        for i, token in enumerate(self.tokens):
            indent = self.indents.get(i, indent)
            if i in self.indents and opens:
                self.note_line(i, indent, i in heads)
            while token.kind == "SEMICOLON" and self.owed and opens[-1].is_list:
                opens[-1].dedent = None
                self.close(i)
            if token.kind == "LBRACE":
                opens.append(_Open(i, indent, self.starts_list(i)))
                self.owed += i in unclosed
            elif token.kind == "RBRACE" and i not in self.mistyped:
                is_too_far_in = not opens or (i in self.indents and indent > opens[-1].indent)
                if surplus and (start := self.unopened_list(i)):
                    del surplus[-1:]
                    self.open(start, i)
                elif not opens or (
                    is_too_far_in and surplus and self.in_one_function(i, surplus[-1])
                ):
                    del surplus[-1:]
                    self.open_or_drop(i, indent)
                else:
                    opens.pop()
                    self.owed = min(self.owed, len(opens))
        while opens:
            self.close(len(self.tokens))

        repaired = []
        for i, token in enumerate(self.tokens):
            repaired += self.added.get(i, [])
            repaired += [] if i in self.dropped else [token]
        return repaired + self.added.get(len(self.tokens), [])

    def note_line(self, i: int, indent: int, is_function_head: bool) -> None:
        opens, kind = self.opens, self.tokens[i].kind
        if is_function_head and indent <= opens[0].indent:
            while self.owed:
                self.close(i)
        elif kind == "RBRACE":
            while self.owed and len(opens) > 1 and indent <= opens[-2].indent < opens[-1].indent:
                self.close(i)
        elif indent > opens[-1].indent:
            opens[-1].has_indented = True
        elif opens[-1].has_indented and kind not in ("CASE", "DEFAULT"):
            opens[-1].dedent = opens[-1].dedent or i

    def close(self, at_latest: int) -> None:
        opening = self.opens.pop()
        self.owed = max(0, self.owed - 1)
        index = max(opening.dedent or at_latest, opening.index + 1)
        place = just_after(self.tokens[index - 1])
        self.added.setdefault(index, []).append(made_up("}", place))
        note = Note(place, "its `}` seems to belong after this")
        self.report.error("this `{` is never closed", self.tokens[opening.index].span, "", note)

    def open_or_drop(self, i: int, indent: int) -> None:
        """A `}` that has no `{`: look above it for the line that should have ended in one."""
        line = bisect_right(self.line_starts, i) - 1
        above = line - 1
        while above >= 0 and self.indents[self.line_starts[above]] > indent:
            above -= 1
        if 0 <= above < line - 1 and self.indents[self.line_starts[above]] == indent:
            index = self.line_starts[above + 1]
            last = self.tokens[index - 1]
            if last.kind in ("RPAREN", "ELSE", "DO", "ID", "STRUCT", "ENUM", "ASSIGN"):
                self.open(index, i)
                return
        self.dropped.add(i)
        self.report.error("this `}` has no `{` to close", self.tokens[i].span)

    def open(self, index: int, closer: int) -> None:
        last = self.tokens[index - 1]
        self.added.setdefault(index, []).append(made_up("{", just_after(last)))
        note = Note(self.tokens[closer].span, "to match this")
        message = f"missing `{{` after {quoted(last)}"
        self.report.error(message, just_after(last), "add `{` here", note)

    def unopened_list(self, closer: int) -> int | None:
        """Where the `{` belongs in `= 1, 2};`."""
        if [token.kind for token in self.tokens[closer + 1 : closer + 2]] == ["SEMICOLON"]:
            for i in range(closer - 1, -1, -1):
                if self.tokens[i].kind in ("ASSIGN", "SEMICOLON", "LBRACE", "RBRACE"):
                    return i + 1 if self.tokens[i].kind == "ASSIGN" else None
        return None

    def starts_list(self, i: int) -> bool:
        before = [token.kind for token in self.tokens[max(0, i - 2) : i]]
        is_nested = bool(self.opens) and self.opens[-1].is_list
        return is_nested or "ENUM" in before or before[-1:] == ["ASSIGN"]

    def in_one_function(self, first: int, last: int) -> bool:
        return bisect_right(self.heads, first) == bisect_right(self.heads, last)

    def is_function_head(self, i: int) -> bool:
        head = [token.kind for token in self.tokens[i : i + _LONGEST_HEAD]]
        if head[0] not in _STARTS_FUNCTION or "LBRACE" not in head:
            return False
        head = head[: head.index("LBRACE")]
        return head[-1] == "RPAREN" and head[1] != "LPAREN" and "SEMICOLON" not in head


def _indents(tokens: list[Token]) -> dict[int, int]:
    """For each token that starts a line, and is not within parentheses, how far in it is."""
    indents, line, depth = {}, None, 0
    for i, token in enumerate(tokens):
        if token.span.line != line:
            line = token.span.line
            if depth <= 0 or tokens[i - 1].kind == "SEMICOLON" or token.kind == "RBRACE":
                text = token.span.source.line_text(line)
                indents[i], depth = len(text[: len(text) - len(text.lstrip())].expandtabs(4)), 0
        depth += (token.kind == "LPAREN") - (token.kind == "RPAREN")
    return indents
