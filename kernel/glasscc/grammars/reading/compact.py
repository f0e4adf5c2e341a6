"""Cut words like `aSb` and `(expr)` into symbols, and leave words like `while` whole."""

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise

from glasscc.diagnostics import Report
from glasscc.grammars.reading.draft import Draft, Piece, check_size
from glasscc.grammars.reading.spellings import EMPTY_WORDS, LIKELY_EMPTY_WORDS, evened
from glasscc.source import Span

_VOCABULARY = """
    id num number digit letter ident identifier const int integer real float double char bool
    boolean string void var let if then else elif fi endif while do od for repeat until begin end
    case switch break return print read write call proc array record true false and or not xor
    div mod other expr exp stmt cond op relop addop mulop assign null nil sin cos atom type
"""
KEYWORDS = frozenset(_VOCABULARY.split())
TOKEN_NAMES = frozenset(map(str.upper, KEYWORDS)) | {"EOF", "LT", "GT", "LE", "GE", "EQ", "NE"}
LETTER_NAME = r"[A-Z](?:['\d₀-₉ₐ-ₜᵢⱼ]|_\w)*"

_OPERATOR = r"::=|:=|[<>=!]=|<>|&&|\+\+|--|\*\*|->|\.\.\.?|\\[A-Za-z]+"
_KEYWORD = re.compile("|".join(sorted(KEYWORDS, key=lambda word: (-len(word), word))))
_WORDS = re.compile(rf"\w+(?:[-.]\w+)*'*(?:\w+'*)?|{_OPERATOR}|.")
_DECORATION = r"(?:['₀-₉ₐ-ₜᵢⱼ]|_\w)*"
_APART = "put blanks between symbols, and quotes around a terminal of several letters"


def split_words(draft: Draft, whole_words: frozenset[str], report: Report) -> None:
    splitter = _Splitter(draft, whole_words, report)
    count = 0
    for rule in draft.rules:
        body = []
        for piece in rule.body:
            body += (parts := splitter.split(piece))
            check_size(piece.span, symbols=(count := count + len(parts)))
        rule.body = body
    splitter.warn_of_other_readings()


def _key(name: str) -> str:
    """`A₁`, `A_1` and `A1` are one name."""
    return re.sub(r"_(?=\d)", "", unicodedata.normalize("NFKC", name)).replace('"', "''")


class _Splitter:
    def __init__(self, draft: Draft, whole_words: frozenset[str], report: Report) -> None:
        self.draft, self.report, self.heads = draft, report, draft.heads
        self.by_key = {_key(head): head for head in self.heads}
        self.whole = {*self.heads, *draft.tokens, *whole_words}
        self.has_letter_heads = all(
            head.kind == "word" and re.fullmatch(LETTER_NAME, head.text)
            for head in self.heads.values()
        )
        self.letters = re.compile(
            rf"{LETTER_NAME}\"?|[a-z]{{2,}}(?!['₀-₉_])|{_OPERATOR}|[^\W_]{_DECORATION}|."
        )
        words = [p.text for rule in draft.rules for p in rule.body if self.may_split(p)]
        check_size(draft.rules[0].head.span, symbols=sum(map(len, words)) // 8)
        # Is this a grammar whose writer puts blanks between symbols?
        spaced = sum(
            a.kind == b.kind == "word" and not a.touches(b)
            and not KEYWORDS.intersection((a.text, b.text))
            and (a.text.isalnum() or b.text.isalnum() or a.text in self.heads)
            and not (self.holds_letter_heads(a.text) or self.holds_letter_heads(b.text))
            for rule in draft.rules
            for a, b in pairwise(rule.body)
        )  # fmt: skip
        self.is_spaced = spaced > 0
        joined = sum(self.holds_letter_heads(w) and not self.is_token_name(w) for w in words)
        is_tight = all(rule.arrow.touches(rule.body[0]) for rule in draft.rules if rule.body)
        self.is_compact = self.has_letter_heads and (joined > spaced or (is_tight and not spaced))
        self.is_glued = any(not self.heads.keys().isdisjoint(self.by_words(w)) for w in words)
        # The words that touch a `<name>`, as `+a` does in `<sum>+a`.
        self.beside_names = {
            piece.span
            for rule in draft.rules
            for a, b in pairwise(rule.body)
            if {a.kind, b.kind} == {"word", "name"} and a.touches(b)
            for piece in (a, b)
        }
        self.kept: dict[str, Piece] = {}

    def may_split(self, piece: Piece) -> bool:
        text = piece.text
        if piece.kind != "word" or len(text) == 1 or text in self.whole:
            return False
        is_empty = text.lower() in EMPTY_WORDS | LIKELY_EMPTY_WORDS
        is_tag = re.fullmatch(r"</?[a-z][\w-]*/?>", text)
        return not (is_empty or is_tag or _key(text) in self.by_key)

    def holds_letter_heads(self, word: str) -> bool:
        if not self.has_letter_heads or word in self.whole:
            return False
        capitals = [part in self.heads for part in self.by_letters(word) if part[0].isupper()]
        is_shaped_as_name = re.fullmatch(r"[A-Z_]+\d*|([A-Z][a-z]+)+", word)
        return any(capitals) and (all(capitals) or not is_shaped_as_name)

    def is_token_name(self, word: str) -> bool:
        """`ID`, `Num` and `E1` among spaced symbols are names, whatever letters they have."""
        is_name = word in TOKEN_NAMES or re.fullmatch(
            rf"[A-Z][a-z]{{2,}}|Id|If|{LETTER_NAME}", word
        )
        return self.is_spaced and bool(is_name)

    def split(self, piece: Piece) -> list[Piece]:
        if not self.may_split(piece):
            is_respelt = piece.kind == "word" and piece.text not in self.whole
            name = self.by_key.get(_key(piece.text), piece.text) if is_respelt else piece.text
            return [replace(piece, text=name)]
        parts = self.parts_of(piece)
        if len(parts) == 1:
            self.kept.setdefault(piece.text, piece)
            return [piece]
        names = [
            part if part in self.whole else self.by_key.get(_key(part), part) for part in parts
        ]
        pieces = [Piece("word", *pair) for pair in zip(names, _spans(piece, parts), strict=True)]
        for part in pieces:
            self.kept.setdefault(part.text, part)
        return pieces

    def parts_of(self, piece: Piece) -> list[str]:
        word = piece.text
        has_heads = self.holds_letter_heads(word)
        if has_heads and self.is_token_name(word) and not self.is_compact:
            self.report.warn(f"`{word}` was read as one symbol", piece.span, help=_APART)
            return [word]
        parts = self.by_words(word)
        is_plain = all(p in self.heads or p in TOKEN_NAMES or not p[0].isalpha() for p in parts)
        if is_plain and not self.is_compact and not self.heads.keys().isdisjoint(parts):
            return parts
        if has_heads or (self.is_compact and word not in TOKEN_NAMES):
            letters = self.by_letters(word)
            is_doubtful = not self.is_compact and word.isalnum()
            if len(letters) > 1 and (is_doubtful or _hides_a_word(word, letters)):
                message = f"`{word[:60]}` was read as the symbols `{' '.join(letters[:60])}`"
                self.report.warn(message, piece.span, help=_APART)
            return letters
        names = [part for part in parts if part[0].isalnum()]
        has_brackets = re.search(r"[][(){},;]", word) and (names or self.is_glued)
        if piece.span in self.beside_names:
            return parts
        if has_brackets or len(names) > 1 or not self.heads.keys().isdisjoint(parts):
            return parts
        return self.by_heads(word) if not word.isascii() else [word]

    def by_heads(self, word: str) -> list[str]:
        """Chinese is written without blanks, so `主语谓语` may be two nonterminals."""
        parts, position = [], 0
        while position < len(word) <= 100:
            ends = range(len(word), position, -1)
            if not (end := next((e for e in ends if word[position:e] in self.heads), 0)):
                return [word]
            parts.append(word[position:end])
            position = end
        return parts or [word]

    def may_be_compact(self, word: str) -> bool:
        """Whether a word that was left whole could well be a row of symbols."""
        if self.has_letter_heads and re.fullmatch(r"[a-e]+|[01]+|[x-z]+|[a-z\d]+[A-Z]\w?", word):
            return True
        is_name = re.fullmatch(r"[A-Z_]{3,}\d*|[A-Z]?[a-z]{3,}\w*", word)
        is_known = word in KEYWORDS or word in TOKEN_NAMES
        has_head = any(c in self.heads for c in word if c.isupper() or not c.isascii())
        return (has_head and not is_name and not is_known) or len(self.by_heads(word)) > 1

    def by_words(self, word: str) -> list[str]:
        parts: list[str] = []
        for part in _WORDS.findall(word):
            inner = re.split(r"([-.])", part)
            is_sum = all(name in self.heads for name in inner[::2])  # as in `expr-term`
            parts += inner if is_sum and part not in self.whole else [part]
        return parts

    def by_letters(self, word: str) -> list[str]:
        parts: list[str] = []
        position = 0
        while match := self.letters.match(word, position):
            part = match[0]
            if "A" <= part[0] <= "Z":
                part = self.capital_at(word, position, part)
            position += len(part)
            if len(part) > 1 and part.isalpha() and part.islower() and part not in self.whole:
                keywords = _KEYWORD.findall(part)
                is_whole = "".join(keywords) == part or part in EMPTY_WORDS
                parts += (keywords if part not in EMPTY_WORDS else [part]) if is_whole else part
            else:
                parts.append(part)
        return parts

    def capital_at(self, word: str, position: int, name: str) -> str:
        """The longest head, as `S1` before `S`; else a token's name; else a capital with primes."""
        for token in ("NUM", "ID"):
            if word.startswith(token, position) and not self.heads.keys() >= set(token):
                return token
        plain = re.match(rf".{_DECORATION}", name)
        shortest = plain.end() if plain else 1
        lengths = range(min(len(name), shortest + 8), shortest, -1)
        return name[: next((n for n in lengths if _key(name[:n]) in self.by_key), shortest)]

    def warn_of_other_readings(self) -> None:
        symbols = {p.text for rule in self.draft.rules for p in rule.body if p.kind == "word"}
        for word, piece in self.kept.items():
            if len(word) == 1 or word in self.draft.tokens:
                continue
            is_spelt_by_others = symbols.issuperset(word)
            if word in self.heads:
                is_doubtful = is_spelt_by_others and word[-1].isdigit()
            elif self.is_compact:
                is_doubtful = is_spelt_by_others and (word.isalpha() or word[0] == word[1])
            else:
                is_brackets = word in ("()", "[]", "{}")
                parts = self.by_words(word)
                is_joined = any(
                    part in symbols and part.isalnum() for part in parts if part != word
                )
                is_doubtful = is_brackets or is_joined or self.may_be_compact(word)
            if is_doubtful:
                self.report.warn(f"`{word}` was read as one symbol", piece.span, help=_APART)


def _hides_a_word(word: str, parts: list[str]) -> bool:
    """Whether a run of letters that we cut up could be pronounced, as `foo` can and `abc` not."""
    return any(
        run not in "".join(part for part in parts if len(part) > 1)
        and re.search(r"[aeiou]", run)
        and re.search(r"[g-w]", run)
        for run in re.findall(r"[a-z]{3,}", word)
    )


def _spans(piece: Piece, parts: list[str]) -> list[Span]:
    """Each part's own place; or the whole word's, where LaTeX has changed its length."""
    if len(piece.span.text) != len(piece.text) or len(evened(piece.span.text)) != len(piece.text):
        return [piece.span] * len(parts)
    spans, start = [], piece.span.start
    for part in parts:
        spans.append(Span(piece.span.source, start, start := start + len(part)))
    return spans
