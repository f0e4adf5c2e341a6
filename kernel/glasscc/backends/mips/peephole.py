"""Slide a small window over a function's assembly, and improve what is seen through it.

The rules are those of the dragon book's section on peephole optimisation. A label is a statement
too, so a window that control can enter in the middle matches no rule by accident.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from glasscc.backends.mips import spelling
from glasscc.backends.mips.repertoire import LINES_IN_REACH
from glasscc.listing import Line
from glasscc.tracing import Emit, ignore

MOST_SWEEPS = 10
FURTHEST_LOOK = 64  # statements: along a chain of jumps, or for the next use of a register

LABEL = ":"
MOVES = ("move", "mov.s", "mov.d")
MOVE_FOR = dict.fromkeys(("lw", "lh", "lhu", "lb", "lbu"), "move") | {
    "l.s": "mov.s",
    "l.d": "mov.d",
}
LOAD_FOR = {"sw": "lw", "s.s": "l.s", "s.d": "l.d"}  # `sb` and `sh` keep only part of a register
BITS_STORED = {"sb": 8, "sh": 16}
OPPOSITE = {
    f"b{one}{ending}": f"b{other}{ending}"
    for pair in (("eq", "ne"), ("lt", "ge"), ("gt", "le"), ("c1t", "c1f"))
    for one, other in (pair, pair[::-1])
    for ending in ("", "z", "u")
}
# These overwrite their first operand. Any other instruction is taken to read all of its own.
WRITERS = frozenset(
    "li la move lw lh lhu lb lbu addu addiu subu mul negu not and andi or ori xor xori "  # noqa: SIM905
    "sll sllv sra srav srl srlv slt sltu slti sltiu".split()
)


@dataclass(frozen=True)
class Tidied:
    before: tuple[Line, ...]
    after: tuple[Line, ...]
    rule: str


class Statement(NamedTuple):
    op: str  # a mnemonic, or LABEL
    operands: tuple[str, ...]
    place: int  # of its line

    @property
    def target(self) -> str | None:
        return self.operands[-1] if self.op == "j" or self.op in OPPOSITE else None

    def becomes(self, op: str, *operands: str) -> "Statement":
        return Statement(op, operands, self.place)


class Code:
    """A function's statements, without its comments."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.statements: list[Statement] = []
        for place, line in enumerate(lines):
            match line.text.partition("#")[0].replace(",", " ").split():
                case [label] if label.endswith(LABEL):
                    self.statements.append(Statement(LABEL, (label[:-1],), place))
                case [op, *operands]:
                    self.statements.append(Statement(op, tuple(operands), place))
        self.labels = {s.operands[0]: i for i, s in enumerate(self.statements) if s.op == LABEL}
        self.mentioned = {name for s in self.statements if s.op != LABEL for name in s.operands}

    def window(self, at: int, size: int) -> list[Statement]:
        return self.statements[at : at + size]

    def landing(self, at: int) -> int:
        """The first instruction from here on."""
        while at < len(self.statements) and self.statements[at].op == LABEL:
            at += 1
        return at

    def is_label_of(self, label: str, at: int) -> bool:
        return label in self.labels and self.landing(self.labels[label]) == self.landing(at)

    def reaches(self, branch: Statement, label: str) -> bool:
        if label not in self.labels:
            return False
        return abs(self.statements[self.labels[label]].place - branch.place) <= LINES_IN_REACH

    def is_dead(self, register: str, at: int) -> bool:
        """Whether it is certain that no path from here reads what `register` now holds."""
        pending, seen = [at], set()
        while pending:
            if (at := pending.pop()) in seen:
                continue
            seen.add(at)
            if len(seen) > FURTHEST_LOOK or at == len(self.statements):
                return False
            op, operands, _ = statement = self.statements[at]
            read = operands[1:] if op in WRITERS else operands
            if any(_mentions(operand, register) for operand in read) or op == "syscall":
                return False
            if op == "jal" and register.startswith("$a"):
                return False
            if op == "jr" and not register.startswith(("$t", "$a")):
                return False
            if statement.target:
                if statement.target not in self.labels:
                    return False
                pending.append(self.labels[statement.target])
            if op not in ("j", "jr") and not (op in WRITERS and operands[0] == register):
                pending.append(at + 1)
        return True


def _mentions(operand: str, register: str) -> bool:
    return operand == register or operand.endswith(f"({register})")


# A rule gives how many statements it has matched, and what is to stand in their place.
Rewrite = tuple[int, list[Statement]] | None


def _load_after_store(code: Code, at: int) -> Rewrite:
    match code.window(at, 2):
        case [Statement(op, (value, place)) as store, Statement(_, (to, same)) as load] if (
            LOAD_FOR.get(op) == load.op and place == same
        ):
            return 2, [store, *_move_for(load, to, value)]
    return None


def _repeated_load(code: Code, at: int) -> Rewrite:
    match code.window(at, 2):
        case [Statement(op, (value, place)) as first, Statement(_, (to, same)) as load] if (
            op == load.op and op in MOVE_FOR and place == same and not _mentions(place, value)
        ):
            return 2, [first, *_move_for(load, to, value)]
    return None


def _move_for(load: Statement, to: str, value: str) -> list[Statement]:
    return [] if to == value else [load.becomes(MOVE_FOR[load.op], to, value)]


def _move_back(code: Code, at: int) -> Rewrite:
    match code.window(at, 2):
        case [there, back] if (
            there.op in MOVES and back.op == there.op and back.operands == there.operands[::-1]
        ):
            return 2, [there]
    return None


def _move_to_itself(code: Code, at: int) -> Rewrite:
    op, operands, _ = code.statements[at]
    return (1, []) if op in MOVES and operands[0] == operands[1] else None


def _jump_to_next(code: Code, at: int) -> Rewrite:
    target = code.statements[at].target
    return (1, []) if target and code.is_label_of(target, at + 1) else None


def _branch_over_jump(code: Code, at: int) -> Rewrite:
    match code.window(at, 2):
        case [Statement(op, (*tested, over)) as branch, Statement("j", (target,))] if (
            op in OPPOSITE and code.is_label_of(over, at + 2) and code.reaches(branch, target)
        ):
            return 2, [branch.becomes(OPPOSITE[op], *tested, target)]
    return None


def _jump_to_jump(code: Code, at: int) -> Rewrite:
    jump = code.statements[at]
    target = jump.target
    for _ in range(FURTHEST_LOOK):  # an endless loop of jumps is left as it is
        if target not in code.labels:
            return None
        match code.window(code.landing(code.labels[target]), 1):
            case [Statement("j", (onward,))]:
                target = onward
            case _ if target != jump.target and (jump.op == "j" or code.reaches(jump, target)):
                return 1, [jump.becomes(jump.op, *jump.operands[:-1], target)]
            case _:
                return None
    return None


def _after_jump(code: Code, at: int) -> Rewrite:
    if (jump := code.statements[at]).op not in ("j", "jr"):
        return None
    following = range(at + 1, len(code.statements))
    unreached = list(takewhile(lambda i: code.statements[i].op != LABEL, following))
    return (1 + len(unreached), [jump]) if unreached else None


def _unused_label(code: Code, at: int) -> Rewrite:
    op, operands, _ = code.statements[at]
    is_inner = op == LABEL and at > 0  # the first is the function's name
    return (1, []) if is_inner and operands[0] not in code.mentioned else None


def _narrowing_before_store(code: Code, at: int) -> Rewrite:
    match code.window(at, 2):
        case [Statement("sll", (narrow, wide, shift)), Statement("sra", back)] if back == (
            narrow,
            narrow,
            shift,
        ):
            length, kept = 2, 32 - int(shift, 0)
        case [Statement("andi", (narrow, wide, "0xff" | "0xffff" as mask)), _]:
            length, kept = 1, int(mask, 0).bit_length()
        case _:
            return None
    match code.window(at + length, 1):
        case [Statement("sb" | "sh" as op, (value, place)) as store] if (
            value == narrow
            and BITS_STORED[op] <= kept
            and not _mentions(place, narrow)
            and code.is_dead(narrow, at + length + 1)
        ):
            return length + 1, [store.becomes(op, wide, place)]
    return None


RULES: dict[str, Callable[[Code, int], Rewrite]] = {
    "a load straight after a store to the same place": _load_after_store,
    "a repeated load": _repeated_load,
    "a move back": _move_back,
    "a move to itself": _move_to_itself,
    "a jump to the next line": _jump_to_next,
    "a branch over a jump": _branch_over_jump,
    "a jump to a jump": _jump_to_jump,
    "code after an unconditional jump": _after_jump,
    "a label that nothing jumps to": _unused_label,
    "a narrowing that only feeds a narrow store": _narrowing_before_store,
}


def tidy(lines: list[Line], emit: Emit = ignore) -> list[Line]:
    """One rewrite may make room for another, so sweep until nothing changes."""
    for _ in range(MOST_SWEEPS):
        before, lines = lines, _sweep(lines, emit)
        if lines == before:
            break
    return lines


def _sweep(lines: list[Line], emit: Emit) -> list[Line]:
    code, at = Code(lines), 0
    tidied = dict(enumerate(lines))
    while at < len(code.statements):
        length = 1
        for name, rule in RULES.items():
            if rewrite := rule(code, at):
                length, new = rewrite
                old = code.window(at, length)
                after = {s.place: lines[s.place] if s in old else _line(s, lines) for s in new}
                for statement in old:
                    del tidied[statement.place]
                tidied |= after
                emit(Tidied(tuple(lines[s.place] for s in old), tuple(after.values()), name))
                break
        at += length
    return [tidied[place] for place in sorted(tidied)]


def _line(statement: Statement, lines: Sequence[Line]) -> Line:
    """It keeps the span, the origin and the comment of the line that it replaces."""
    old = lines[statement.place]
    note = old.text.partition("# ")[2]
    return replace(old, text=spelling.statement(statement.op, *statement.operands, note=note))
