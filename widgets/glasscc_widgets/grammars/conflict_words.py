"""An explanation of a conflict, in words."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from glasscc import limits
from glasscc.grammars.approaches import Approach, Choice
from glasscc.grammars.explanations import Cure, Explainer, Explanation, Symptom
from glasscc.grammars.ll import LLConflict
from glasscc.grammars.lr import NAMES, Action, LRConflict, LRTable, Ruling
from glasscc.grammars.rules import Production, spelt
from glasscc_widgets.automata.wording import quoted
from glasscc_widgets.grammars.lr_names import state_names

MOST_SYMBOLS = 40  # of an input or a stack, before its beginning is left out
MOST_LISTED = 4

LABELS = {
    "ambiguous": "the grammar is ambiguous",
    "no lookahead": "LR(0) has no lookahead",
    "coarse FOLLOW": "FOLLOW is too coarse",
    "merging": "merging LR(1) states made it",
    "unknown": "no cause found within the bound",
    "left recursion": "left recursion",
    "common prefix": "a common prefix",
    "FIRST/FIRST": "FIRST sets overlap",
    "FIRST/FOLLOW": "FIRST overlaps FOLLOW",
    "two empty": "two bodies can vanish",
}


def code(text: str) -> str:
    return quoted(text, 600)


def listed(phrases: Sequence[str], most: int = MOST_LISTED) -> str:
    if len(phrases) > most:
        phrases = [*phrases[: most - 1], f"{len(phrases) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def ending_of(symbols: Sequence[str]) -> list[str]:
    return ["…"] * (len(symbols) > MOST_SYMBOLS) + list(symbols[-MOST_SYMBOLS:])


def beginning_of(symbols: Sequence[str]) -> list[str]:
    return list(symbols[:MOST_SYMBOLS]) + ["…"] * (len(symbols) > MOST_SYMBOLS)


def dotted(approach: Approach) -> str:
    return " ".join([*ending_of(approach.read), "•", approach.lookahead])


def doing(action: Action) -> str:
    return f"reduce by {code(str(action.production))}" if action.production else action.kind


class Words:
    def __init__(self, explainer: Explainer) -> None:
        self.explainer, self.grammar, self.method = explainer, explainer.grammar, explainer.method
        self.table = self.grammar.table(self.method)
        self._names = state_names(self.grammar, self.method)

    def entry(self, row: str | int, terminal: str) -> str:
        if isinstance(row, str):
            return code(f"M[{row}, {terminal}]")
        return f"I{self._names[row]} on {code(terminal)}"

    def place(self, conflict: LLConflict | LRConflict) -> str:
        row = conflict.head if isinstance(conflict, LLConflict) else conflict.state
        return self.entry(row, conflict.terminal)

    def kind(self, conflict: LLConflict | LRConflict) -> str:
        if isinstance(conflict, LRConflict):
            return conflict.kind
        return "/".join(sorted(entry.reason for entry in conflict.entries)[:2])

    def options(self, conflict: LLConflict | LRConflict) -> list[str]:
        if isinstance(conflict, LRConflict):
            return [doing(action) for action in conflict.actions]
        return [f"expand by {code(str(entry.production))}" for entry in conflict.entries]

    def at_odds(self, conflict: LLConflict | LRConflict) -> Iterator[tuple[int, str, str, str]]:
        """For each item or production: its side, its action, itself, and why it is in the entry."""
        terminal = code(conflict.terminal)
        if isinstance(conflict, LLConflict):
            for side, entry in enumerate(conflict.entries):
                why = f"its body can begin with {terminal}"
                if entry.reason == "FOLLOW":
                    why = f"its body can vanish, and {terminal} is in {_follow(conflict.head)}"
                yield side, f"expand ({entry.production.number})", str(entry.production), why
        elif isinstance(self.table, LRTable):
            for side, action in enumerate(conflict.actions):
                verb: str = action.kind
                why = (
                    f"{terminal} comes after the dot" if verb == "shift" else "the input has ended"
                )
                if action.production:
                    verb = f"reduce ({action.production.number})"
                    why = {
                        "lr0": "the dot is at the end",
                        "slr": f"{terminal} is in {_follow(action.production.head)}",
                    }.get(self.method, f"{terminal} is among its lookaheads")
                for item in self.table.items_behind(conflict.state, conflict.terminal, action):
                    yield side, verb, str(item), why

    def verdict(self, found: Explanation) -> str:
        """The cause, in a clause."""
        label = LABELS[found.cause]
        if found.cause == "merging":
            label = f"merging the LR(1) states {self._merged_states(found)} made it"
        elif found.cause == "coarse FOLLOW" and self.method == "lr0":
            label = f"{LABELS['no lookahead']}, {label}"
        if not found.cure:
            return label
        does = "would do" if found.cure.is_complete else "cures this one"
        return f"{label}, and {NAMES[found.cure.method]} {does}"

    def about_the_input(self, found: Explanation) -> str:
        if not found.approach:
            if found.is_unreachable:
                return "No input brings the parser to this state with this lookahead."
            return "None was found within the bounds of the search."
        proviso = [
            "",
            " with a lookahead that can really come next",
            " with two choices that could each be right" * (self.method != "lr1"),
        ][found.viable]
        sentences = [f"No shorter input gets here{proviso}."] * bool(found.approach.read)
        if choices := list(dict.fromkeys(found.approach.choices)):
            taken = listed([self._choice(choice) for choice in choices], 2)
            earlier = "an earlier conflict" if len(choices) == 1 else "earlier conflicts"
            sentences.append(f"The way here passes {earlier}, where the parser must {taken}.")
        return " ".join(sentences)

    def _choice(self, choice: Choice) -> str:
        verb = "expand" if isinstance(choice.row, str) else "reduce"
        move = "shift" if isinstance(choice.move, str) else f"{verb} by {code(str(choice.move))}"
        return f"{move} at {self.entry(choice.row, choice.terminal)}"

    def cause(self, found: Explanation) -> str:
        terminal = code(found.conflict.terminal)
        if ambiguity := found.ambiguity:
            read, rest = (
                ambiguity.sentence[: ambiguity.position],
                ambiguity.sentence[ambiguity.position :],
            )
            sentence = code(" ".join([*ending_of(read), "•", *beginning_of(rest)]))
            subject = f"The sentence {sentence}" if ambiguity.sentence else "The empty sentence"
            also = f" {self._symptom(found.symptom, terminal)}" if found.symptom else ""
            return f"{subject} has two trees, and their parses part at this conflict.{also}"
        if found.symptom:
            return self._symptom(found.symptom, terminal)
        if found.cure:
            return self._weakness(found, found.cure, terminal)
        stronger = "Even LR(1) has a conflict here, so one token of lookahead cannot settle it."
        if not self.explainer.can_build("lr1"):
            stronger = "The LR(1) table is too large to build, so merging may be to blame."
        allowed = ", and that precedence allows" * bool(self.table.rules.precedence)
        return (
            f"{stronger} A search of at most {limits.AMBIGUITY_STEPS:,} steps found no two trees "
            f"of one sentence that part here{allowed}. The grammar may need more lookahead, or be "
            "ambiguous in a way that the search missed."
        )

    def _weakness(self, found: Explanation, cure: Cure, terminal: str) -> str:
        heads = list(dict.fromkeys(production.head for production in cure.spurious))
        follows = listed([_follow(head) for head in heads])
        blind = "LR(0) reduces whatever comes next. " * (self.method == "lr0")
        if cure.method == "lr1":
            return (
                f"No LR(1) state with these items has a conflict on {terminal}. Each remembers "
                "which way the parser came, and one state for them all forgets it."
            )
        if not heads:
            return f"{blind}With the lookaheads of {NAMES[cure.method]}, precedence settles it."
        if cure.method == "slr":
            return f"{blind}But {terminal} is not in {follows}, so that would be a mistake here."
        slr = self.grammar.table("slr").sets.follow
        blamed = next((h for h in heads if found.conflict.terminal in slr[h]), None)
        origin = ""
        if blamed and (chain := self.explainer.why_follows(found.conflict.terminal, blamed)):
            rules = listed([code(str(production)) for production in chain])
            origin = f": {terminal} came into {_follow(blamed)} by way of {rules}"
        symbols = " or ".join(map(code, heads[:MOST_LISTED]))
        return (
            f"{blind}FOLLOW gathers what can come after a symbol anywhere in the grammar{origin}. "
            f"But in this state {terminal} can never come after {symbols}."
        )

    def _merged_states(self, found: Explanation) -> str:
        states = [merged.state for merged in found.merged]
        if len(states) < 2 and isinstance(found.conflict, LRConflict):  # precedence had a hand
            core = found.conflict.state
            states = [s.number for s in self.grammar.table("lr1").states if s.core == core]
        return listed([f"I{state}" for state in states])

    def _symptom(self, symptom: Symptom, terminal: str) -> str:
        head = symptom.productions[0].head
        productions = [code(str(production)) for production in symptom.productions]
        match symptom.kind:
            case "left recursion":
                return (
                    f"By {listed(productions)}, {code(head)} can begin with {code(head)}: it is "
                    "left-recursive, and the next token cannot say how often to go round."
                )
            case "common prefix":
                return (
                    f"{listed(productions)} both begin with {code(spelt(symptom.prefix))}, "
                    "and the parser must choose before it has seen where they differ."
                )
            case "FIRST/FIRST":
                return f"{listed(productions)} can both lead to {terminal} as the first token."
            case "FIRST/FOLLOW":
                return (
                    f"The {terminal} may begin this {code(head)}, or {code(head)} may vanish and "
                    f"leave it to what follows."
                )
            case "two empty":
                return f"{listed(productions)} can each derive ε, which is an ambiguity."
            case _:
                assert_never(symptom.kind)

    def cure(self, found: Explanation) -> str:
        if cure := found.cure:
            name = NAMES[cure.method]
            if cure.is_complete:
                return f"{name} would do: its table has no conflict."
            left = len(self.grammar.table(cure.method).conflicts)
            return f"{name} cures this conflict, but its table still has {left:,} elsewhere."
        if found.ambiguity:
            return f"No lookahead can help. {self._disambiguation(found)}"
        if not found.symptom:
            return "Rewrite the rules so that the choice can wait until the parser has read more."
        advice = {
            "left recursion": f"Remove it with {code('--transform left-recursion')}.",
            "common prefix": f"Put the choice off with {code('--transform left-factor')}.",
            "FIRST/FIRST": "Replace each leading nonterminal by its bodies, then left-factor.",
            "FIRST/FOLLOW": "Write this symbol's bodies out where it is used, then left-factor.",
            "two empty": "Let only one of them vanish.",
        }[found.symptom.kind]
        if self.explainer.is_unambiguous:
            return f"{advice} Or parse bottom-up: the LALR(1) table has no conflict."
        return advice

    def _disambiguation(self, found: Explanation) -> str:
        rewrite = "Rewrite the rules so that only one tree is left"
        match found.conflict:
            case LRConflict(_, terminal, (("shift", _, _), (_, _, Production() as reduced))):
                own = [symbol for symbol in reduced.body if symbol in self.table.rules.terminals]
                like = reduced.precedence_of or (own[-1] if own else None)
                if like == terminal:
                    how = f"{code('%left')} or {code('%right')}"
                    return f"{rewrite}, or declare {code(terminal)} to be {how}."
                if like:
                    pair = f"{code(terminal)} and {code(like)}"
                    return f"{rewrite}, or declare which of {pair} has the higher precedence."
        return f"{rewrite}."

    def ruling(self, ruling: Ruling) -> str:
        """Why precedence decided as it did."""
        terminal, like = code(ruling.terminal), code(ruling.like)
        if ruling.by == "precedence":
            higher, lower = (terminal, like) if ruling.winner == "shift" else (like, terminal)
            return f"{higher} binds tighter than {lower}"
        declared = code("%" + self.table.rules.precedence[ruling.terminal].associativity)
        if ruling.like == ruling.terminal:
            return f"{terminal} is {declared}"
        return f"{like} and {terminal} share a level, which is {declared}"


def _follow(head: str) -> str:
    return code(f"FOLLOW({head})")
