"""A parser's moves on one input. Each move is one entry, and a move left out costs only itself."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.ll import Expanded, Matched
from glasscc.grammars.lr import NAMES
from glasscc.grammars.parsing import Accepted, Stuck
from glasscc.grammars.rules import EMPTY
from glasscc.grammars.sentences import tokens_of
from glasscc.grammars.shift_reduce import Reduced, Shifted
from glasscc.homework.tables import layout
from glasscc.homework.tables.layout import Cell, Entry, Grid, Place, unreadable, verdict
from glasscc.homework.tables.notation import Act, Notation, state_named
from glasscc.source import Source

MOST_MOVES = 200
HEADINGS = {
    **dict.fromkeys(["step", "#", "no", "no.", "line"], "step"),
    **dict.fromkeys(["stack", "symbols"], "stack"),
    **dict.fromkeys(["input", "remaining input"], "input"),
    **dict.fromkeys(["move", "moves", "action", "output"], "move"),
    **dict.fromkeys(["matched", "states", "note", "notes"], "note"),
}
TOP_DOWN = (
    "Match a terminal on top of the stack; for a nonterminal, look up the next token in its row."
)
BOTTOM_UP = "Reduce when a handle is on top of the stack, and the next token allows it; else shift."


class Move(NamedTuple):
    act: Act  # also "read", with its token, and "error"
    stack: tuple[str, ...]  # before the move, bottom first
    rest: tuple[str, ...]


class Written(NamedTuple):
    label: str
    act: Act | None
    cells: dict[str, Cell]


class MovesQuestion:
    def __init__(self, grammar: Grammar, method: str, sentence: str) -> None:
        self.rules, self.notation = grammar.rules, Notation(grammar.rules)
        self.is_top_down = method == "ll1"
        tokens = tokens_of(self.rules, sentence)
        if strays := [token for token in tokens if token not in self.rules.terminals]:
            message = f"the input has `{strays[0]}`, which is not a terminal of this grammar"
            raise CompileError(Diagnostic(message, self.rules.span))
        events: list[object] = []
        if not isinstance(grammar.table(method).parse(tokens, events.append), Accepted | Stuck):
            message = f"the {NAMES[method]} table cannot decide its moves on this input"
            raise CompileError(Diagnostic(message, self.rules.span))
        if len(events) > MOST_MOVES:
            message = f"the parse has more than the limit of {MOST_MOVES} moves for an exercise"
            raise CompileError(Diagnostic(message, self.rules.span))
        self.moves = self._replay(events, tokens)
        steps = tuple(str(step) for step in range(1, len(self.moves) + 1))
        self.grid = Grid(("stack", "input", "move"), steps, "step")

    def _replay(self, events: list[object], rest: tuple[str, ...]) -> list[Move]:
        moves, stack = [], [self.rules.start] if self.is_top_down else []
        for event in events:
            before = tuple(s for s in stack if s != self.rules.end), rest
            match event:
                case Expanded(production):
                    act, stack[-1:] = Act("rule", str(production)), production.body[::-1]
                case Reduced(production):
                    act = Act("rule", str(production))
                    stack[len(stack) - len(production.body) :] = [production.head]
                case Matched():
                    act, rest = Act("read", stack.pop()), rest[1:]
                case Shifted(symbol):
                    act, rest, stack = Act("read", symbol), rest[1:], [*stack, symbol]
                case _:
                    act = Act("accept" if isinstance(event, Accepted) else "error")
            moves.append(Move(act, *before))
        return moves

    def solution(self) -> dict[Place, str]:
        words = (
            {"read": "match", "rule": ""}
            if self.is_top_down
            else {"read": "shift", "rule": "reduce"}
        )
        cells = {}
        for step, (act, stack, rest) in zip(self.grid.rows, self.moves, strict=True):
            cells[step, "stack"] = " ".join([self.rules.end, *stack])
            cells[step, "input"] = " ".join([*rest, self.rules.end])
            cells[step, "move"] = f"{words.get(act.kind, act.kind)} {act.what}".strip()
        return cells

    def mark(self, answer: Source) -> list[Entry]:
        rows = self._rows(answer)
        # Some books write each move beside the stack that it leaves, under a first row with none.
        is_late = bool(rows) and "move" not in rows[0] and "stack" in rows[0]
        written = [
            Written(row["step"].text if "step" in row else str(number), self._act(row["move"]), row)
            for number, row in enumerate(rows, 1)
            if "move" in row and not re.fullmatch(r"(?i)go ?to \w*\d+", row["move"].text)
        ]
        readings = [self._compare(written, lag) for lag in ((0, 1) if is_late else (0,))]
        return max(readings, key=lambda entries: sum(entry.check.passed for entry in entries))

    def _compare(self, written: list[Written], lag: int) -> list[Entry]:
        last = len(self.moves) - 1
        shown = [self.moves[min(index + lag, last)] for index in range(last + 1)]
        moves = [m._replace(act=move.act) for move, m in zip(self.moves, shown, strict=True)]
        faults = [self._faults(row, moves) for row in written]
        rule = TOP_DOWN if self.is_top_down else BOTTOM_UP
        entries, after = [], "at the start"
        for index, move in _aligned([[not f for f in row] for row in faults], len(moves)):
            if index is None:
                detail = f"A move is missing here. {rule}"
                entries.append(verdict(None, f"The move {after}", "missing move", detail))
                continue
            row, fault = written[index], "move" if move is None else faults[index][move]
            place, title = (row.label, fault or "move"), f"Step {row.label}"
            after = f"after step {row.label}"
            if row.act is None:
                verb = "`match`" if self.is_top_down else "`shift`"
                hint = f"write {verb}, one of the grammar's productions, `accept` or `error`."
                entries.append(unreadable(place, title, row.cells["move"], hint))
            elif fault:
                advice = rule if fault == "move" else "Write it as it is before the move."
                mistake = "spurious move" if move is None else f"wrong {fault}"
                entries.append(verdict(place, title, mistake, f"The {fault} is wrong. {advice}"))
            else:
                entries.append(verdict(place, title))
        return entries

    def _faults(self, row: Written, moves: list[Move]) -> list[str]:
        """For each move, the column that keeps `row` from being it, if any."""
        stacks, rests = (self._readings(row.cells.get(name)) for name in ("stack", "input"))
        if self.is_top_down:
            stacks += [stack[::-1] for stack in stacks]
        elif "stack" in row.cells:
            words = row.cells["stack"].text.removeprefix(self.rules.end).split()
            if words and all(map(state_named, words[::2])):
                stacks.append(tuple(self.notation.spellings.get(w, w) for w in words[1::2]))
            if words and all(map(state_named, words)):  # states alone, numbered any way
                stacks += [move.stack for move in moves if len(move.stack) == len(words) - 1]

        def fault(move: Move) -> str:
            if row.act != move.act and not (row.act == Act("read") and move.act.kind == "read"):
                return "move"
            if stacks and move.stack not in stacks:
                return "stack"
            return "input" if rests and move.rest not in rests else ""

        return [fault(move) for move in moves]

    def _readings(self, cell: Cell | None) -> list[tuple[str, ...]]:
        """Its symbols, without the end marker or the numbers of states."""
        if cell is None:
            return []
        known = {*self.rules.terminals, *self.rules.by_head}
        text = cell.text
        if not any(character.isdigit() for symbol in known for character in symbol):
            text = re.sub(r"\d+", " ", text)
        idle = {self.rules.end, EMPTY, ","} - known
        return [tuple(symbol for symbol in self.notation.symbols(text) if symbol not in idle)]

    def _act(self, cell: Cell) -> Act | None:
        text = re.sub(r"(?i)[,;]? (?:and |then )?go ?to \w*\d+$", "", cell.text)
        if re.fullmatch(r"(?i)(acc|accept|accepted)\.?", text):
            return Act("accept")
        if re.fullmatch(r"(?i)(err|error|reject)\.?", text):
            return Act("error")
        verb = "match" if self.is_top_down else r"shift|s(?=\s*\d|$)"
        if found := re.fullmatch(rf"(?i)(?:{verb})\s*(?:\((.+)\)|(.*))", text):
            what = found[1] or found[2]
            if not what or (not self.is_top_down and state_named(what.removeprefix("to "))):
                return Act("read")
            symbol = self.notation.spellings.get(what)
            if symbol == self.rules.end and self.is_top_down:
                return Act("accept")
            if symbol in self.rules.terminals:
                return Act("read", symbol)
        # No row names a head here, so give one that no production has.
        act, *others = self.notation.acts(text, EMPTY if self.is_top_down else "") or [None]
        return act if act and not others and act.kind != "go" else None

    def _rows(self, answer: Source) -> list[dict[str, Cell]]:
        """The cells that are filled in. With no headings, each line is a move."""
        if not (lines := layout.lines_of(answer)):
            return []
        top = layout.split(lines[:1], self.rules.terminals)[0]
        names = [HEADINGS.get(cell.text.lower()) for cell in top]
        if "move" not in names:
            cells = map(layout.cell_of, lines)
            return [{"move": c._replace(text=re.sub(r"^\d+[.):] ", "", c.text))} for c in cells]
        for cell, name in zip(top, names, strict=True):
            if cell.text and not name:
                raise CompileError(Diagnostic(f"the table has no column `{cell.text}`", cell.span))
        if names.count("stack") > 1:
            names[names.index("stack")] = "note"  # states, beside a column of symbols
        names[0] = names[0] or "step"
        rows = [layout.under_headings(names, r) for r in layout.split(lines, self.rules.terminals)]
        return [{name: cell for name, cell in row.items() if cell.text} for row in rows[1:]]


def _aligned(fits: Sequence[Sequence[bool]], moves: int) -> list[tuple[int | None, int | None]]:
    """Pair rows with moves, in order, for the fewest faults: the edit distance."""
    rows = len(fits)
    cost = [[rows - i + moves - j for j in range(moves + 1)] for i in range(rows + 1)]
    for i in reversed(range(rows)):
        for j in reversed(range(moves)):
            paired = cost[i + 1][j + 1] + (not fits[i][j])
            cost[i][j] = min(paired, cost[i + 1][j] + 1, cost[i][j + 1] + 1)
    pairs: list[tuple[int | None, int | None]] = []
    i = j = 0
    while i < rows or j < moves:
        if i < rows and j < moves and cost[i][j] == cost[i + 1][j + 1] + (not fits[i][j]):
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif j < moves and cost[i][j] == cost[i][j + 1] + 1:
            pairs.append((None, j))
            j += 1
        else:
            pairs.append((i, None))
            i += 1
    return pairs
