"""Read rules as books print them: a head, an arrow, and words, bars and quotes after it."""

import re
from dataclasses import replace

from glasscc.diagnostics import Report, nearest
from glasscc.grammars.reading.draft import Draft, Kind, Piece, Rule, check_size, refuse
from glasscc.grammars.reading.spellings import (
    ANGLED,
    ARROW,
    NAME,
    QUOTED,
    WEAK_ARROW,
    Tidy,
    unquoted,
)
from glasscc.grammars.reading.yacc import ASSOCIATIVITIES, action_at

_NUMBER = r"(?:[(\[][rRpP]?\d+(?:\.\d+)?[)\]][.:]?|[rRpP]\d+[.:)]|\d+[.:)、]?|[①-⒛❶-❿])"
_LABEL = rf"(?:(?:{_NUMBER}|[•·*-](?= ))[ \t]*)"
_TITLE = re.compile(
    r"(?:[^\W\d][\w ]{0,20}?)??G[\w']{0,3} ?[\[(] ?<?(?P<start>[\w'-]+)>? ?[\])] ?为? ?(?::|=|$)"
    r"|(?:(?:文法|[Gg]rammar) ?(?:G[\w']{0,3})?|G[\d']{0,2}|P|[Pp]roductions|产生式) ?:(?![:=])",
    re.M,
)
_PREAMBLE = re.compile(r"(?:parser )?grammar \w+ ?;|%%|```\w*|#.*|-- .*|% .*|; .*")
_IGNORED = ("%type", "%import", "%ignore", "%declare", "%expect", "%define")
_DIRECTIVES = (*ASSOCIATIVITIES, "%token", "%start", *_IGNORED)
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/|\(\*\s(?s:.{0,2000}?)\*\)")
_REMARK = re.compile(r"# ?[^\W\d]\w.*|\(\d+(?:\.\d+)?\)[ \t]*$", re.M)  # after a wide gap
_PART_LABEL = re.compile(r"[a-z]\w*\+?=(?=[\w('])|<assoc ?= ?\w+>")
_NEWLINES = re.compile(r"\n+")
_BLANKS = re.compile(r"[ \t]*")
_PATTERN = re.compile(r"[ \t]*/\S.*/|.*(?:\[\S*\w-\w\S*\]|\[[^]\n]*\\[a-z]|-> *skip|~[\['(])")


def read_arrows(tidy: Tidy, report: Report, ebnf: bool, actions: bool) -> Draft:
    return _Reader(tidy, report, ebnf, actions).read()


def _head_pattern(arrow: str) -> re.Pattern[str]:
    return re.compile(
        rf"{_LABEL}??(?:fragment |[?!])?(?P<head>{ANGLED}|(?![①-⒛❶-❿]){NAME})"
        rf"[ \t]*(?:\n\s*(?=:|=[^>]))?(?P<arrow>{arrow})"
    )


class _Reader:
    def __init__(self, tidy: Tidy, report: Report, ebnf: bool, actions: bool) -> None:
        self.tidy, self.text, self.report = tidy, tidy.text, report
        self.ebnf, self.actions = ebnf, actions
        self.draft = Draft()
        self.position = self.count = self.indent = self.titles = 0
        self.wrapped: list[tuple[Rule, int]] = []  # where a line goes on with no bar

        self.is_weak = False
        self.head = _head_pattern(ARROW)
        if not (found := self.heads_of_lines()):
            self.is_weak, self.head = True, _head_pattern(WEAK_ARROW)
            found = self.heads_of_lines()
        self.heads = {self.name(match, "head").text for match in found}
        self.has_angles = any(match["head"][0] in "<⟨" for match in found)
        self.is_colon = self.is_weak and all(match["arrow"] == ":" for match in found)
        self.more = re.compile(rf"{_LABEL}?(?:(?=\|)|(?P<arrow>{ARROW}))")
        self.last_head = re.compile(
            rf"(?:(?P<mark>[;,.。、])[ \t]*|(?P<gap>[ \t]+))(?P<label>{_LABEL})?"
            rf"(?P<head>{ANGLED}|{NAME})[ \t]*\Z"
        )
        angled = ANGLED if self.has_angles else r"⟨[\w '-]{1,80}⟩"
        stops = [r"\\?\|", rf"(?<!<){ARROW}", rf"(?<![\w'])(?={QUOTED})", angled, r"%prec\b"]
        stops += [r"[][(){}*+?]"] * ebnf + [r"\{"] * actions + [";"] * self.is_weak
        # `" "` is a blank among quoted terminals; among bare ones it is two quotes.
        has_quotes = re.search(rf"(?<!\S){QUOTED}", self.text)
        quoted = QUOTED + """|' +'|" +\"""" if has_quotes else QUOTED
        self.token = re.compile(
            rf"(?P<quoted>{quoted})|(?P<name>{angled})|(?P<arrow>{ARROW})"
            r"|(?P<bars>\\\||\|\|(?!\|)|(?<!\S)\|=(?!\S))|(?P<operator>\||%prec\b"
            + (r"|[][(){}*+?]" * ebnf)
            + rf")|(?P<word>\S(?:(?!{'|'.join(stops)})\S)*)"
        )

    def heads_of_lines(self) -> list[re.Match[str]]:
        found = []
        for line in re.finditer(r"(?m)^[ \t]*(?=\S)", self.text):
            title = None if self.is_weak else _TITLE.match(self.text, line.end())
            start = self.after_blanks(title.end()) if title else line.end()
            if match := self.head.match(self.text, start):
                found.append(match)
                check_size(self.tidy.span(*match.span()), productions=len(found))
        return found

    def after_blanks(self, position: int) -> int:
        blanks = _BLANKS.match(self.text, position)
        return blanks.end() if blanks else position

    def rest_of_line(self) -> str:
        end = self.text.find("\n", self.position)
        return self.text[self.position : end if end >= 0 else None]

    def piece(self, kind: Kind, start: int, end: int) -> Piece:
        return Piece(kind, self.text[start:end], self.tidy.span(start, end))

    def name(self, match: re.Match[str], group: str) -> Piece:
        piece = self.piece("word", *match.span(group))
        if piece.text[0] in "<⟨":
            return Piece("name", "-".join(piece.text[1:-1].split()), piece.span)
        return piece

    def read(self) -> Draft:
        while self.position < len(self.text):
            self.line()
            empty_lines = _NEWLINES.match(self.text, self.position)
            self.position = empty_lines.end() if empty_lines else self.position + 1
        self.settle_wrapped_lines()
        return self.draft

    def line(self) -> None:
        line_start = self.position
        self.position = self.after_blanks(self.position)
        indent = self.position - line_start
        while comment := _COMMENT.match(self.text, self.position):
            self.position = self.after_blanks(comment.end())
        rest = self.rest_of_line()
        if not rest or _PREAMBLE.fullmatch(rest.rstrip()):
            self.position += len(rest)
        elif (title := _TITLE.match(self.text, self.position)) and self.is_title(title):
            if title["start"]:
                self.draft.start = self.piece("word", *title.span("start"))
            self.position, self.titles = title.end(), self.titles + 1
            self.line()
        elif directive := re.match(r"%(?!empty|prec\b)[a-z]+", rest):
            self.directive(directive[0], rest)
        elif head := self.head.match(self.text, self.position):
            self.indent = indent
            self.rule(head)
        elif self.draft.rules and (more := self.more.match(self.text, self.position)):
            if more["arrow"]:
                bar = Piece("operator", "|", self.tidy.span(*more.span("arrow")))
                self.draft.rules[-1].body.append(bar)
            self.position = more.end()
            self.body()
        elif self.may_continue(rest, indent):
            rule = self.draft.rules[-1]
            if rule.body and not rule.body[-1].is_operator("|") and rest.strip() not in ";.":
                self.wrapped.append((rule, len(rule.body)))
            self.body()
        else:
            self.complain_of(rest)

    def is_title(self, title: re.Match[str]) -> bool:
        return not self.draft.rules and self.titles < 2 and bool(title["start"] or not self.is_weak)

    def may_continue(self, rest: str, indent: int) -> bool:
        if not self.draft.rules or (not self.is_weak and re.match(rf"[^'\"|]*{ARROW}", rest)):
            return False
        body = self.draft.rules[-1].body
        return indent > self.indent or rest.strip() in ";." or bool(body and body[-1].text == "|")

    def complain_of(self, line: str) -> None:
        span = self.tidy.span(self.position, self.position + len(line.rstrip()))
        self.position += len(line)
        arrow = re.search(ARROW, line)
        if line.startswith("/*"):
            refuse("this comment is never closed", span, "end it with `*/`")
        if arrow and (left := line[: arrow.start()].strip()):
            message = f"the left side of a rule must be one nonterminal, but here it is `{left}`"
            self.report.error(message, span, help="a name has no blanks, unless it is in `< >`")
        elif arrow or line.startswith("|"):
            self.report.error("this rule has no nonterminal on its left side", span)
        else:
            advice = "write a rule as `S -> a S b | ε`; start a further alternative with `|`"
            advice += ", and a comment with `//`"
            if re.search(r"-\s+>", line):
                advice = "close up the arrow: `->`"
            elif re.match(r"\w+\s*[=＝]\s*[(<]", line):
                advice = "leave out the tuple: the symbols and the start are read off the rules"
            self.report.error("this line is not a rule: it has no arrow", span, help=advice)
        if self.report.count > 20:
            self.report.raise_if_failed()

    def directive(self, name: str, line: str) -> None:
        span = self.tidy.span(self.position, self.position + len(name))
        if name not in _DIRECTIVES:
            meant = nearest(name, _DIRECTIVES)
            advice = f"did you mean `{meant}`?" if meant else "a yacc file needs its `%%` line"
            self.report.error(f"there is no declaration `{name}`", span, help=advice)
        if name not in _DIRECTIVES or name in _IGNORED:
            self.position += len(line)
            return
        self.position += len(name)
        symbols: list[Piece] = []
        self.pieces(symbols, None)
        symbols = [replace(s, kind="word") if s.kind == "operator" else s for s in symbols]
        if not symbols:
            self.report.error(f"`{name}` needs a symbol after it", span)
        elif name == "%start":
            self.draft.start = symbols[0]
        else:
            self.draft.tokens |= {s.text: s for s in symbols if s.kind == "word"}
            if name != "%token":
                self.draft.levels.append((name[1:], symbols))

    def rule(self, match: re.Match[str]) -> None:
        head = self.name(match, "head")
        self.position = match.end()
        is_token = self.is_colon and head.text.isupper() and any(map(str.islower, self.heads))
        if is_token and _PATTERN.match(rest := self.rest_of_line()):
            message = f"`{head.text}` is defined by a scanner's pattern, so it stays a terminal"
            self.report.warn(message, head.span)
            self.draft.tokens[head.text] = head
            self.position += len(rest)
            return
        self.draft.rules.append(Rule(head, self.piece("operator", *match.span("arrow"))))
        self.body()

    def body(self) -> None:
        """To the end of the line, which may hold further rules."""
        while following := self.pieces(self.draft.rules[-1].body, self.draft.rules[-1]):
            self.draft.rules.append(following)

    def pieces(self, found: list[Piece], rule: Rule | None) -> Rule | None:
        """Stop at the end of the line, or after the arrow of another rule, and return that."""
        first = self.position
        while True:
            gap = self.text[self.position : (start := self.after_blanks(self.position))]
            self.position = start
            if self.skip_comment(gap, found) or self.skip_label():
                continue
            if not (match := self.token.match(self.text, start)):
                return None
            self.count += 1
            check_size(self.tidy.span(*match.span()), symbols=self.count)
            self.position = match.end()
            if self.actions and match[0].startswith("{"):
                action, self.position = action_at(self.tidy, start)
                found.append(action)
            elif rule and (following := self.next_rule(match, rule, first)):
                return following
            elif match.lastgroup == "arrow" and self.is_colon:
                self.position += len(self.rest_of_line().partition(";")[0])  # Lark's `-> alias`
            else:
                self.add(match, found)

    def skip_label(self) -> bool:
        """ANTLR names a part of a rule, as in `op=('+'|'-')`."""
        label = _PART_LABEL.match(self.text, self.position) if self.is_colon and self.ebnf else None
        if label:
            self.position = label.end()
        return label is not None

    def skip_comment(self, gap: str, found: list[Piece]) -> bool:
        is_wide = len(gap) > 1 or gap == "\t"
        comment = _COMMENT.match(self.text, self.position)
        if not comment and self.text.startswith("/*", self.position):
            span = self.tidy.span(self.position, self.position + 2)
            refuse("this comment is never closed", span, "for a terminal, write `'/*'`")
        if comment and comment[0].startswith("//") and not is_wide and found:
            words = comment[0][2:].partition("|")[0].split()
            if words and self.heads.issuperset(words):
                span = self.tidy.span(self.position, self.position + 2)
                advice = "put two blanks before a comment, or quotes around a terminal"
                self.report.warn("`//` was read as a terminal, not a comment", span, help=advice)
                return False
        if not comment and found and (is_wide or (gap and self.is_colon)):
            comment = _REMARK.match(self.text, self.position)
            if comment and self.heads.issuperset(re.findall(r"[^\W\d]\w*", comment[0]) or "?"):
                return False
        if comment:
            self.position = comment.end()
        return comment is not None

    def add(self, match: re.Match[str], found: list[Piece]) -> None:
        piece = self.piece("word", *match.span())
        if match.lastgroup == "quoted":
            is_as_typed = piece.span.text[0] != "\\"  # not inside LaTeX's `\texttt{…}`
            text = unquoted(piece.span.text if is_as_typed else piece.text)
            piece = Piece("quoted", text, piece.span)
        elif match.lastgroup == "name":
            piece = self.name(match, "name")
        elif match.lastgroup == "operator":
            piece = replace(piece, kind="operator")
        elif match.lastgroup == "bars":
            if piece.text == "||" and found and found[-1].touches(piece):
                advice = "write `'||'` for the terminal, or `| ε |` for an empty alternative"
                self.report.warn("`||` was read as one terminal", piece.span, help=advice)
            piece = Piece("quoted", piece.text.removeprefix("\\"), piece.span)
        elif re.match(r"""['"]\w[^'"]*$""", piece.text):
            advice = "put blanks round a quoted terminal, as in `R '|' R`, or round a lone quote"
            self.report.error("this quote is never closed", piece.span, help=advice)
        elif found and (last := found[-1]).kind == "word" and last.touches(piece):
            is_one_word = piece.text != ";" and len(last.text) < 200  # as `->*` is
            if is_one_word:
                piece = Piece("word", found.pop().text + piece.text, last.span.to(piece.span))
        found.append(piece)

    def next_rule(self, token: re.Match[str], rule: Rule, first: int) -> Rule | None:
        """An arrow inside a body is a terminal, as in C's `p -> x`, or else begins a rule."""
        if self.is_weak:
            head = self.head.match(self.text, self.after_blanks(token.start() + 1))
            if token[0][0] != ";" or not head or head["arrow"] != rule.arrow.text:
                return None
            rule.is_ended, self.position = True, head.end()
            return Rule(self.name(head, "head"), self.piece("operator", *head.span("arrow")))
        if token.lastgroup != "arrow":
            return None
        before = self.last_head.search(self.text, max(first, token.start() - 100), token.start())
        if not before or not self.begins_rule(before, token, rule):
            return None
        cut = self.tidy.span(before.start(), before.end()).start
        while rule.body and rule.body[-1].span.start >= cut:
            rule.body.pop()
        if rule.body and (last := rule.body[-1]).span.end > cut:
            text = last.text[: -len(before[0].split()[0])]
            rule.body[-1] = Piece(last.kind, text, last.span._replace(end=cut))
        rule.is_ended = bool(before["mark"])
        return Rule(self.name(before, "head"), self.piece("operator", *token.span()))

    def begins_rule(self, before: re.Match[str], arrow: re.Match[str], rule: Rule) -> bool:
        head = self.name(before, "head")
        is_same_arrow = arrow[0] == rule.arrow.text
        is_like_head = head.kind == "name" or bool(re.fullmatch(r"[A-Z][\d₀-₉']*", head.text))
        opens_alternative = len(rule.body) < 2 or rule.body[-2].is_operator("|")
        is_set_apart = before["gap"] not in (None, " ") or re.search(r"\d\S", before["label"] or "")
        if before["mark"]:
            # In `E -> fun x , y -> E`, nothing else speaks of a nonterminal `y`.
            is_used = len(re.findall(re.escape(head.text), self.text[: arrow.end()][-5000:])) > 1
            if (is_same_arrow and is_used) or is_like_head or head.text in self.heads:
                return True
        elif is_set_apart and is_same_arrow and (len(rule.body) > 1 or head.text not in self.heads):
            return True
        if not is_same_arrow or (opens_alternative and head.text in self.heads):
            return False
        begins = is_like_head and head.text not in self.heads and not opens_alternative
        reading = f"the arrow of a new rule for `{head.text}`" if begins else "a terminal"
        advice = "give each rule its own line, and put quotes around an arrow that is a terminal"
        span = self.tidy.span(*arrow.span())
        self.report.warn(f"this `{arrow[0]}` was read as {reading}", span, help=advice)
        return begins

    def settle_wrapped_lines(self) -> None:
        """A line with no bar goes on with the last, unless the rule is laid out as in K&R."""
        is_terminated = all(rule.body and rule.body[-1].text == ";" for rule in self.draft.rules)
        listed = {
            id(rule)
            for rule in self.draft.rules
            if rule.body and rule.body[0].span.line > rule.arrow.span.line
            if not any(piece.is_operator("|") for piece in rule.body)
        }
        for rule, index in reversed([] if is_terminated else self.wrapped):
            if index == len(rule.body) or rule.body[index].kind == "action":
                continue
            span = rule.body[index].span
            if id(rule) in listed:
                rule.body.insert(index, Piece("operator", "|", span._replace(end=span.start)))
                message = f"each line under `{rule.head.text}` was read as an alternative"
                self.report.warn(message, rule.head.span, help="to choose, put `|` between them")
            else:
                advice = "if it is another alternative, start it with `|`"
                message = "this line was read as more of the alternative above it"
                self.report.warn(message, span, help=advice)
