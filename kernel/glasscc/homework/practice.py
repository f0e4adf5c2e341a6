"""A fresh problem for each kind and seed, marked by the kinds that mark homework."""

from dataclasses import dataclass
from random import Random

from glasscc.automata.elimination import eliminate
from glasscc.automata.machine_reader import read_automaton
from glasscc.automata.machines import NFA
from glasscc.automata.regex import Regex
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.lr import NAMES
from glasscc.homework import practice_code as code
from glasscc.homework import practice_grammars as grammars
from glasscc.homework import practice_languages as languages
from glasscc.homework.exercise import Exercise, read_exercise
from glasscc.homework.kinds import analyses, grids
from glasscc.homework.marking import Mark, mark
from glasscc.homework.practice_machines import DFASheet, MachineSheet, RegexSheet
from glasscc.homework.practice_sheets import Entries, Review, Sheet
from glasscc.homework.practice_tables import LRSheet, MovesSheet, TableSheet
from glasscc.source import Source

ANALYSES = {kind.name: kind for kind in analyses.KINDS}
KINDS = ("nfa", "dfa", "regex", "sets", "ll1", "lr0", "slr", "lalr", "lr1", "parse", *ANALYSES)
LR_ADVICE = (
    "Start in state 0, and number the rest any way. "
    "Write `s3` to shift, `r2` to reduce by production 2, `acc` to "
    "accept, and a bare state for a goto."
)
MOVES_ADVICE = "The stack and the input, as they are before the move, may be left blank."


@dataclass(frozen=True)
class Problem:
    seed: int
    exercise: Exercise
    question: str
    subject: str  # the expression, machine or grammar that it is about
    sheet: Sheet
    machine: NFA | None = None  # the subject, where it can be drawn

    @property
    def command(self) -> str:
        return f"%practice {self.exercise.kind} --seed {self.seed}"

    def cell(self, entries: Entries) -> str:
        """A cell that sets this problem again, and marks this answer to it."""
        answer = self.sheet.answer(entries)
        return f"{self.command}\n%%answer {self.exercise.name}\n{answer}".rstrip()

    def review(self, entries: Entries, with_blanks: bool = False) -> Review:
        """Only if asked does it show which blanks to fill in, since that is half of the problem."""
        filled = {place: text for place, text in entries.items() if text.strip()}
        if not filled and not with_blanks:
            return Review({}, [], "Each entry is marked as you type.")
        result = mark(self.exercise, Source.read(self.sheet.answer(filled), "your answer"))
        verdicts = self.sheet.verdicts(filled, result)
        shown = {
            place: v for place, v in sorted(verdicts.items()) if place in filled or with_blanks
        }
        faults = [verdict.remark for verdict in shown.values() if not verdict.is_right]
        remarks = list(filter(None, faults)) or self._about_the_whole(result)
        is_right = result.is_full and not faults
        if is_right:
            summary = "All right. Leave out `--seed` for another problem."
        elif faults or remarks:
            summary = "Not right yet."
        elif filled.keys() - verdicts.keys():
            summary = "There is more to fill in, and some entries cannot be marked until then."
        else:
            summary = "No mistakes so far, but there is more to fill in."
        marks = {
            place: v.is_right for place, v in shown.items() if place in filled or not v.is_right
        }
        return Review(marks, remarks, summary, is_right)

    def _about_the_whole(self, result: Mark) -> list[str]:
        if result.error:
            found = result.error.diagnostics
            return [f"{each.message}: {each.help}".removesuffix(": ") for each in found]
        return self.sheet.remarks(result)


def make_problem(kind: str, seed: int) -> Problem:
    # Seeded by a string, `Random` takes its SHA-512, which no hash seed affects.
    random = Random(f"{kind} {seed}")
    if kind in ANALYSES:
        return _about_code(kind, seed, random)
    make = _about_a_language if kind in ("nfa", "dfa", "regex") else _about_a_grammar
    return make(kind, seed, random)


def _about_a_language(kind: str, seed: int, random: Random) -> Problem:
    machine = None
    sheet: Sheet
    if kind == "nfa":
        subject = languages.expression(random)
        question = "Give an NFA for this regular expression."
        solution = languages.as_arrows(Regex(subject).minimal_dfa())
        sheet = MachineSheet(languages.ALPHABET + "ε")
    elif kind == "dfa":
        machine = read_automaton(subject := languages.nondeterministic_machine(random))
        question = "Give a DFA that accepts the same strings as this NFA."
        solution, sheet = languages.as_arrows(machine.dfa()), DFASheet(machine.minimal_dfa())
    else:
        machine = read_automaton(subject := languages.deterministic_machine(random))
        question = "Give a regular expression for the strings that this DFA accepts."
        solution, sheet = str(eliminate(machine)), RegexSheet()
    exercise = _exercise(kind, seed, f"--alphabet {languages.ALPHABET}\n--- solution\n{solution}")
    return Problem(seed, exercise, question, subject, sheet, machine)


def _about_a_grammar(kind: str, seed: int, random: Random) -> Problem:
    if kind == "parse":
        return _about_a_parse(seed, random)
    grammar = Grammar(text := grammars.grammar_for(kind, random))
    asked = grids.question(kind, grammar)
    if kind == "sets":
        question = "Find FIRST and FOLLOW of each nonterminal."
        advice = "Write a set as `a, b`. The end marker is `$`; for `ε` you may type `eps`."
        subject, sheet = text, TableSheet(asked, advice, width=24)
    else:
        question = f"Fill in the {NAMES[kind]} table of this grammar."
        advice = "Write a production or its number. Leave the errors blank."
        subject = _numbered(grammar)
        sheet = TableSheet(asked, advice, 16) if kind == "ll1" else LRSheet(asked, LR_ADVICE, 9)
    return Problem(seed, _exercise(kind, seed, f"\n--- given\n{text}"), question, subject, sheet)


def _about_a_parse(seed: int, random: Random) -> Problem:
    method = random.choice(["ll1", "slr"])
    text, sentence = grammars.grammar_and_sentence(method, random)
    grammar = Grammar(text)
    moves = (
        "`match`, a production" if method == "ll1" else "`shift`, `r2` to reduce by production 2"
    )
    advice = f"A move is {moves}, or `accept`. {MOVES_ADVICE}"
    sheet = MovesSheet(grids.question("parse", grammar, method, sentence), advice, width=24)
    exercise = _exercise("parse", seed, f"--method {method} --input {sentence}\n--- given\n{text}")
    question = f"List the moves of this grammar's {NAMES[method]} parser on `{sentence}`."
    return Problem(seed, exercise, question, _numbered(grammar), sheet)


def _about_code(kind: str, seed: int, random: Random) -> Problem:
    text = code.fragment_for(kind, random)
    exercise = _exercise(kind, seed, f"--live-out {code.LIVE_OUT}\n--- given\n{text}")
    asked = analyses.question(exercise)
    question = f"Find IN and OUT of each block, for {ANALYSES[kind].summary}."
    sheet = TableSheet(asked, f"Write {ANALYSES[kind].syntax}.", width=36)
    return Problem(seed, exercise, question, "\n".join([text, "", *asked.legend()]), sheet)


def _exercise(kind: str, seed: int, rest: str) -> Exercise:
    cell = f"%%exercise practice-{kind}-{seed} {kind} --points 0 {rest}"
    return read_exercise(Source.read(cell, "the problem"))


def _numbered(grammar: Grammar) -> str:
    return "\n".join(f"({each.number}) {each}" for each in grammar.productions)
