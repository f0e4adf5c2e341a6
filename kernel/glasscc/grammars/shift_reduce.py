"""The LR parser: one loop serves all four tables.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithm 4.44, and section 4.9.4 on yacc's recovery.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from glasscc.grammars.parsing import Abandoned, Accepted, Ending, Endless, Skipped, Stuck, Undecided
from glasscc.grammars.rules import ERROR, Production
from glasscc.tracing import Emit

if TYPE_CHECKING:
    from glasscc.grammars.lr import Action, LRTable

QUIET_SHIFTS = 3  # yacc reports no new error until it has shifted this many tokens


@dataclass(frozen=True)
class Shifted:
    symbol: str  # the next token; or `error`, which reads nothing
    state: int
    reads: bool = True


@dataclass(frozen=True)
class Reduced:
    production: Production
    state: int  # where GOTO leads from the state that was uncovered


@dataclass(frozen=True)
class Unwound:
    """Recovery pops this many states, to reach one that can shift `error`."""

    count: int


def parse(table: LRTable, tokens: list[str], emit: Emit, recover: bool) -> Ending:
    """The stack holds states. The top one and the next token choose the action."""
    stack, position, since_error = [0], 0, QUIET_SHIFTS
    gotos: dict[tuple[int, int], int] = {}
    steps = 0
    while True:
        table.check_steps(steps := steps + 1)
        row, token = table.actions[stack[-1]], tokens[position]
        is_stray_marker = token == table.rules.end and position < len(tokens) - 1
        actions = () if is_stray_marker else row.get(token, ())
        if recover and not actions:
            actions = _reduction_by_default(table, stack[-1])
        match actions:
            case (("accept", _, _),):
                return Accepted()
            case (("shift", target, _),):
                stack.append(target)
                emit(Shifted(token, target))
                position, since_error = position + 1, since_error + 1
                gotos.clear()
            case (("reduce", _, Production() as production),):
                del stack[len(stack) - len(production.body) :]
                stack.append(table.states[stack[-1]].goto[production.head])
                emit(Reduced(production, stack[-1]))
                if _has_come_round(stack, gotos):
                    return Endless(position)
            case ():
                error = Stuck(position, tuple(t for t in table.columns if t in row and t != ERROR))
                if not recover:
                    return error
                gotos.clear()
                if since_error >= QUIET_SHIFTS:
                    emit(error)
                if since_error == 0:  # `error` was shifted just now, and this token is no help
                    if position == len(tokens) - 1:
                        return Abandoned(position)
                    emit(Skipped(position))
                    position += 1
                elif _shift_error(table, stack, emit):
                    since_error = 0
                else:
                    return Abandoned(position)
            case _:
                return Undecided(position, stack[-1])


def _has_come_round(stack: list[int], gotos: dict[tuple[int, int], int]) -> bool:
    """Whether the GOTO just taken was taken before, on this token, from a state not popped since.

    Then all that happened in between will happen again, for ever. `gotos` has their stack heights.
    """
    while gotos and next(reversed(gotos.values())) > len(stack):
        gotos.popitem()
    is_repeated = (stack[-2], stack[-1]) in gotos
    gotos[stack[-2], stack[-1]] = len(stack)
    return is_repeated


def _reduction_by_default(table: LRTable, state: int) -> tuple[Action, ...]:
    """Like yacc, finish a phrase that is surely complete, so that recovery does not discard it."""
    entries = set(table.actions[state].values())
    if len(entries) != 1 or any(ruling.state == state for ruling in table.rulings):
        return ()
    [actions] = entries
    return actions if len(actions) == 1 and actions[0].kind == "reduce" else ()


def _shift_error(table: LRTable, stack: list[int], emit: Emit) -> bool:
    for depth, state in enumerate(reversed(stack)):
        for action in table.actions[state].get(ERROR, ()):
            if action.kind == "shift":
                if depth:
                    emit(Unwound(depth))
                stack[len(stack) - depth :] = [action.target]
                emit(Shifted(ERROR, action.target, reads=False))
                return True
    return False
