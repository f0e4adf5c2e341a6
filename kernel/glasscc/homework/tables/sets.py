"""FIRST and FOLLOW. Each set is one entry."""

import re

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.reading.spellings import evened
from glasscc.grammars.rules import EMPTY
from glasscc.homework.tables import layout
from glasscc.homework.tables.layout import Cell, Entry, Grid, Place, unreadable, verdict
from glasscc.homework.tables.notation import Notation
from glasscc.source import Source, Span

_EQUATION = re.compile(r"\s*(first|follow|nullable)\s*[(\[（](.+?)[)\]）]\s*[=:]", re.IGNORECASE)
_HEADING = re.compile(r"(first|follow|nullable)\??(?: sets?| ?\(\w*\))?", re.IGNORECASE)
_YES, _NO = ("yes", "y", "true", "t", "✓"), ("no", "n", "false", "f", "-", "✗")
RULES = {
    "FIRST": "For each body of `{0}`, take FIRST of its first symbol, and of the next one only "
    "while all before it can vanish.",
    "FOLLOW": "Find `{0}` in each body. Take FIRST of what comes after it and, if all of that can "
    "vanish, FOLLOW of the head. The end marker follows the start.",
}


class SetsQuestion:
    def __init__(self, grammar: Grammar) -> None:
        self.rules, self.notation = grammar.rules, Notation(grammar.rules)
        self.sets = {"FIRST": grammar.first, "FOLLOW": grammar.follow}
        self.grid = Grid(("FIRST", "FOLLOW"), grammar.nonterminals, "nonterminal")
        self._members = (*self.rules.terminals, self.rules.end, EMPTY)

    def solution(self) -> dict[Place, str]:
        def shown(members: set[str]) -> str:
            listed = [f"'{m}'" if m in ",{}" else m for m in self._members if m in members]
            return "{ " + ", ".join(listed) + " }"

        return {(h, name): shown(s) for name, sets in self.sets.items() for h, s in sets.items()}

    def mark(self, answer: Source) -> list[Entry]:
        table = self._read(answer)
        entries = [
            self._judge(head, name, table.get(head, {}))
            for name in self.grid.headings
            for head in self.grid.rows
        ]
        return [entry for entry in entries if entry]

    def _judge(self, head: str, name: str, row: dict[str, Cell]) -> Entry | None:
        place, title, wanted = (head, name), f"{name}({head})", self.sets[name][head]
        cell, rule = row.get(name), RULES[name].format(head)
        is_blank = layout.is_blank(cell, self._members)
        readings = self._readings(cell.text) if cell and not is_blank else [set()]
        if cell and (strays := sorted(readings[0] - set(self._members))):
            return unreadable(place, title, cell, f"`{strays[0]}` is not a terminal.")
        if name == "FIRST" and (said := row.get("NULLABLE")) and said.text:
            if said.text.lower() not in _YES + _NO:
                return unreadable(place, title, said, "write `yes` or `no`.")
            if (said.text.lower() in _YES) != (EMPTY in wanted):
                detail = "A nonterminal is nullable when all of one of its bodies can vanish."
                return verdict(place, title, "wrong about nullable", detail)
            readings = [members | (wanted & {EMPTY}) for members in readings]
        if wanted in readings:
            return verdict(place, title) if wanted else None
        members = readings[0]
        if not members:
            return verdict(place, title, "blank entry", f"It is empty. {rule}")
        if name == "FOLLOW" and EMPTY in members:
            return verdict(place, title, "ε in FOLLOW", "FOLLOW holds only what can be read next.")
        if members ^ wanted == {EMPTY}:
            detail = f"FIRST holds ε just when all of some body can vanish. Can one of `{head}`'s?"
            return verdict(place, title, "wrong about nullable", detail)
        fault = "too small" if members < wanted else "too large" if members > wanted else "wrong"
        return verdict(place, title, f"{name} {fault}", f"This set is {fault}. {rule}")

    def _readings(self, text: str) -> list[set[str]]:
        """Where the comma is a terminal, `a , b` may have two members or three."""
        has_comma = "," in self.rules.terminals
        if text[0] + text[-1] == "{}":
            inside = text[1:-1].strip()
            if has_comma or not (inside.startswith(",") and inside.endswith(",")):
                text = inside
        is_quoted = re.search(r"""(['"]),\1""", text)
        words = self.notation.symbols(text)
        others = {word for word in words if word != ","}
        if not has_comma or "," not in words:
            return [others]
        if is_quoted:
            return [others | {","}]
        if words.count(",") == 1 and " , " in text and words[-1] != ",":
            return [others | {","}, others] if len(words) == 3 else [others | {","}]
        is_member = words[0] == "," or words[-1] == "," or re.search(r",\s*,", text)
        return [others | {","} if is_member else others]

    def _read(self, answer: Source) -> dict[str, dict[str, Cell]]:
        lines = layout.lines_of(answer)
        if not (lines and _EQUATION.match(lines[0].text)):
            return layout.read_table(answer, self.rules.terminals, _heading, self._nonterminal)
        table: dict[str, dict[str, Cell]] = {}
        for line in lines:
            first = _EQUATION.match(line.text)
            if first and first[1].upper() == "FIRST" and first[2].strip() in self.rules.terminals:
                continue  # some books list the terminals too, which was not asked
            start, names = line.start, []
            while found := _EQUATION.match(answer.text, start, line.end):  # FIRST(A) = FIRST(B) =
                start = found.end()
                names.append((found[1].upper(), self._nonterminal(evened(found[2]).strip())))
            for name, head in names or [("", None)]:
                if head is None:
                    message = "expected a nonterminal's set, such as `FIRST(A) = { a, b }`"
                    raise CompileError(Diagnostic(message, line))
                if name in table.setdefault(head, {}):
                    raise CompileError(Diagnostic(f"{name}({head}) is given twice", line))
                table[head][name] = layout.cell_of(Span(answer, start, line.end))
        return table

    def _nonterminal(self, text: str) -> str | None:
        symbol = self.notation.spellings.get(text)
        return symbol if symbol in self.rules.by_head else None


def _heading(text: str) -> str | None:
    found = _HEADING.fullmatch(text)
    return found[1].upper() if found else None
