"""What each pass does, and a sentence for each fact that can justify a change."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from glasscc.ir import code as ir
from glasscc.ir.notation import Notation
from glasscc.optimize import reasons
from glasscc.optimize.editor import Changed

PURPOSES = {
    "loads": "spells out each use of a variable that has to live in memory",
    "inline": "puts the body of a small function in place of a call to it",
    "fold": "works out what it can at compile time, and applies algebraic identities",
    "local-cse": "looks in each basic block for a value that is computed twice",
    "global-cse": "looks for an expression that every path has already computed",
    "constants": "puts a constant in place of a variable that can hold nothing else",
    "copies": "uses the original in place of a copy, in the hope that the copy becomes dead",
    "dead-code": "removes assignments whose values nothing needs",
    "unreachable": "removes blocks that no path reaches, and labels that nothing jumps to",
    "jumps": "sends each jump straight to where control would end up",
    "invert": "copies a loop's test to the bottom, to save a jump on each trip",
    "hoist": "moves out of a loop what is the same on every trip",
    "strength": "keeps a value in step with a loop's counter, instead of computing it afresh",
    "counters": "simplifies the test that ends a loop, if possible so as to need no counter",
    "peephole": "looks at a few lines of the MIPS code at a time",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(items: Iterable[str]) -> str:
    *rest, last = items
    return f"{', '.join(rest)} and {last}" if rest else last


def sentence(change: Changed, notation: Notation) -> str:
    def code(instruction: ir.Instruction) -> str:
        return f"`{notation.text(instruction)}`"

    def name(operand: ir.Operand) -> str:
        return f"`{notation.operand(operand)}`"

    def label(text: str) -> str:
        return f"`{notation.label(text)}`"

    old, new = next(iter(change.edits.items()))
    match change.reason:
        case reasons.LivesInMemory(variables):
            return (
                f"A pointer or a call could reach {listed(map(name, variables))}, so each use "
                "becomes a load from memory, and each assignment a store."
            )
        case reasons.SmallFunction(callee):
            return (
                f"`{callee}` is small and does not call itself, so a copy of its body, with new "
                "names, takes the place of the call."
            )
        case reasons.Folded(value):
            return f"{code(old)} reads only constants, so its value is known now: {name(value)}."
        case reasons.Identity(law) if law.startswith("c "):
            return f"{code(old)} says the same as {code(new[0])}, which has its constant second."
        case reasons.Identity(law):
            return f"{code(old)} becomes {code(new[0])}, by the law `{law}`."
        case reasons.KnownOutcome(is_taken):
            outcome = "true, so it always jumps" if is_taken else "false, so it never jumps"
            return f"{code(old)} compares two constants. The test is {outcome}."
        case reasons.SameValue(holder, earlier):
            if isinstance(earlier, ir.Store):
                found = f"{code(old)} loads what {code(earlier)} stored, and nothing since can "
                found += "have changed that place."
            elif isinstance(earlier, ir.Load):
                found = f"{code(old)} loads from the same place as {code(earlier)}, and nothing "
                found += "since can have changed it."
            else:
                found = f"{code(old)} repeats the operation of {code(earlier)} on the same values."
            if not isinstance(holder, ir.Var):
                return f"{found} The value is {name(holder)}."
            ending = "a copy will do" if new else "there is nothing to do"
            return f"{found} {name(holder)} holds that value, so {ending}."
        case reasons.AvailableExpression(holder, every):
            places = listed(map(code, every)) if len(every) <= 3 else f"{len(every)} places"
            stable = "its operands"
            if isinstance(every[0], ir.Load):
                stable += " or the memory that it reads"
            kept = "is now saved in" if len(change.edits) > 1 else "is still in"
            return (
                f"The expression is available: every path to here has computed it, at {places}, "
                f"with no change since to {stable}. The value {kept} {name(holder)}."
            )
        case reasons.KnownConstants(values):
            facts = listed(f"{name(variable)} is {name(value)}" for variable, value in values)
            return f"On every path to {code(old)}, {facts}."
        case reasons.AvailableCopies(pairs):
            facts = listed(f"{name(copy)} is a copy of {name(source)}" for copy, source in pairs)
            none = "neither" if len(pairs) == 1 else "none of them"
            return f"On every path to {code(old)}, {facts}, and {none} has changed since."
        case reasons.OnlyCopied(middle, dest):
            return (
                f"{name(middle)} is copied to {name(dest)} at once, and is dead after that. So the "
                f"value can go straight to {name(dest)}."
            )
        case reasons.Dead(variable, is_read):
            readers = "only assignments that are dead themselves can read" if is_read else ""
            return (
                f"{name(variable)} is dead after {code(old)}: {readers or 'no path reads'} this "
                "value." + " The call stays, for whatever else it may do." * bool(new)
            )
        case reasons.Unreachable():
            return "No path from the entry reaches this block, so it can never run."
        case reasons.UnusedLabel(unused):
            return f"No jump that can run goes to {label(unused)}."
        case reasons.JumpToJump(via, target):
            return (
                f"Control that goes from here to {label(via)} does nothing there but go on to "
                f"{label(target)}, so it can jump straight there."
            )
        case reasons.JumpToNext(target):
            return f"{label(target)} comes next anyway, so {code(old)} makes no difference."
        case reasons.JumpOverJump(target):
            return (
                f"{code(old)} only skips a jump to {label(target)}. Turned round, the test can "
                "make that jump itself."
            )
        case reasons.TestAtTop(header):
            return (
                f"Each trip jumps back to {label(header)}, only to be tested there. With a copy of "
                "the test at the bottom, the one at the top runs only as the loop is entered."
            )
        case reasons.NeedsPreheader(header):
            return (
                f"The loop at {label(header)} needs a preheader: a place just above it that "
                "control passes on the way in, but not on the way round."
            )
        case reasons.Invariant(variable, header, can_fault):
            inputs = "the memory that it reads" if isinstance(old, ir.Load) else "its operands"
            return (
                f"{code(old)} is invariant: nothing in the loop at {label(header)} changes "
                f"{inputs}, and the loop reads no other value of {name(variable)}."
                + " It could fault, but the first trip would have run it anyway."
                * can_fault
            )
        case reasons.Induction(variable, counter, follower, step):
            updates = sum(
                i in now and not isinstance(i, ir.Label) for i, now in change.edits.items()
            )
            amount = name(step) if updates == 1 else "a fixed amount"
            return (
                f"{name(variable)} is a linear function of the induction variable {name(counter)}. "
                f"So {name(follower)} can keep that value: it is set before the loop, and moves by "
                f"{amount} at each step of {name(counter)}."
            )
        case reasons.CountsExactly(counter, limit):
            return (
                f"{name(counter)} starts short of {name(limit)} and cannot step over it, so `!=` "
                "is test enough."
            )
        case reasons.OnlyCounts(counter, follower, limit):
            return (
                f"{name(counter)} serves only to end the loop. {name(follower)} moves in step with "
                f"it, so the loop can end when {name(follower)} reaches {name(limit)}."
            )
        case _:
            assert_never(change.reason)


def tidying(rule: str, gone: Sequence[str], new: Sequence[str]) -> str:
    def quoted(lines: Sequence[str]) -> str:
        return listed(f"`{line.strip()}`" for line in lines)

    subject = quoted(gone) if len(gone) <= 3 else f"{len(gone)} lines"
    outcome = f"can become {quoted(new)}" if new else "can go"
    return f"The window shows {rule}, so {subject} {outcome}."
