"""A mutant of a theory cell, an exercise, an answer or a magic line is carried out or diagnosed."""

import re
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from glasscc.diagnostics import GlassError
from glasscc.homework import practice
from glasscc.homework.exercise import assigned_text, read_exercise
from glasscc.machine.console import Console
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.flags import SHOW
from glasscc_kernel.language import Session
from glasscc_kernel.languages import LANGUAGES
from glasscc_kernel.marks import MarkBook
from support.mutation import NUMBERS, cells_of, mutants

THEORY = ["regex", "automaton", "lexer", "grammar", "attributes", "types", "heap"]
COMMANDS = ["%help grammar --show", "%dialect cmm", "%forget a, b", "%marks", "%defined"]
JFLAP = """<?xml version="1.0" encoding="UTF-8" standalone="no"?><!--Two states-->
<structure><type>fa</type><automaton>
<state id="0" name="q0"><x>50.0</x><y>80.0</y><initial/></state>
<state id="1" name="q1"><label>odd</label><final/></state>
<transition><from>0</from><to>1</to><read>a</read></transition>
<transition><from>1</from><to>1</to><read>&lt;b</read></transition>
<transition><from>1</from><to>0</to><read/></transition>
</automaton></structure>"""
YACC = r"""%{
#include <stdio.h>
%}
%union { int n; char *s; }
%token <n> NUM 258 "number"
%token ID
%type <n> e
%left '+' '-'
%right UMINUS
%start lines
%expect 0
%%
lines : %empty | lines e '\n' { printf("%d}\n", $2); } | lines error '\n' ;
e : e[l] '+' e { $$ = $l + $3; } | '-' e %prec UMINUS /* sign */
  | ID { mark('}'); } '(' e ')' | "number" ;
%%
int main(void) { return yyparse(); }
"""


class Page:
    """A front end that keeps nothing, but insists on what a notebook could hold."""

    def show(self, picture):
        (picture.html + picture.text).encode()

    def open(self, widgets):
        shown = widgets._repr_mimebundle_()["text/plain"]
        widgets.close()
        assert "a bug in glasscc" not in shown, shown

    def console(self, stdin):
        return Console(stdin or "")


def check_places(error):
    assert error.diagnostics
    for diagnostic in error.diagnostics:
        assert diagnostic.message
        for span in (diagnostic.span, *(note.span for note in diagnostic.notes)):
            assert 0 <= span.start <= span.end <= len(span.source.text), f"{span} is outside"
    str(error).encode()


def is_carried_out(cells):
    """Run the cells in one notebook. False if one of them was refused."""
    session = Session()
    try:
        for cell in cells:
            run_cell(Source.read(cell, "mutant"), session, Page())
        for mark in session.state(MarkBook).marks.values():
            if mark.error:
                raise mark.error
    except GlassError as error:
        check_places(error)
        return False
    return True


def without_files(flags):
    return re.sub(r"--(save|file) +\S+|--live|--step", "", flags)


def pictures(magic, flags, random):
    """Mostly the cell's own flags; now and then they ask for any picture, at any step."""
    if random.random() < 0.5:
        flags += f" --show {random.choice(list(LANGUAGES[magic].pictures()))}"
    elif LANGUAGES[magic].workbench and random.random() < 0.3:
        flags += " --live"
    if random.random() < 0.1:
        flags += f" --at {random.choice([1, 2, 7, 1000])}"
    return flags


def bodies(magic, seed, examples=None):
    random = Random(seed)
    examples = examples or cells_of(magic)
    supplies = [
        (flags, mutants([text] * 3 * len(examples) + [e.text for e in examples], f"{seed}{text}"))
        for flags, text in examples
    ]
    while True:
        flags, supply = random.choice(supplies)
        yield [f"%%{magic} {pictures(magic, without_files(flags), random)}\n{next(supply)}"]


def yacc_files(seed):
    random = Random(seed)
    for text in mutants([YACC], seed):
        flags = random.choice(["", "--input 'NUM + NUM'", "--method lalr"])
        yield [f"%%grammar {pictures('grammar', flags, random)}\n{text}"]


def jflap_files(seed):
    for text in mutants([JFLAP], seed):
        Path("mutant.jff").write_bytes(text.encode())
        yield ["%%automaton --file mutant.jff --input ab"]


def any_flag(magic, random):
    """One of the language's flags, with a value that it takes, or that another flag does."""
    language = LANGUAGES[magic]
    flag = random.choice([f for f in language.flags if f.name not in ("--save", "--file")])
    given = (re.findall(rf"{flag.name} (.+?)(?= --|$)", cell.flags) for cell in cells_of(magic))
    values = [*flag.choices, *(value for found in given for value in found)]
    values = list(language.pictures()) if flag is SHOW else values
    if not values or random.random() < 0.2:
        values = [*NUMBERS, *"1238aES$", "a,b", "''", "x=1"]
    return f"{flag.name} {random.choice(values) if flag.placeholder else ''}"


def magic_lines(seed):
    random = Random(seed)
    while True:
        magic = random.choice(THEORY * 3 + ["c", "mips", "ir", "pcode", "pascal", "graph"])
        flags, text = random.choice(cells_of(magic))
        flags = without_files(flags)
        for flag in (any_flag(magic, random) for _ in range(random.randint(0, 2))):
            flags = re.sub(rf"{flag.split()[0]}( .+?)??(?= --|$)", "", flags) + f" {flag}"
        line = f"%%{magic} {flags}"
        if random.random() < 0.6:
            line = next(mutants([line], random.random()))
        # Some examples never end, on purpose.
        if magic not in (*THEORY, "graph"):
            line = re.sub(r"--limit \S+", "", line).replace("\n", " ").replace("\r", " ")
            line = line.replace("//", "") + " --limit 2000"
        if line.startswith("%%"):
            yield [f"{line}\n{text}"]


def commands(seed):
    lines = COMMANDS * 2 + [f"%practice {kind} --seed 7" for kind in practice.KINDS]
    return ([line] for line in mutants(lines, seed))


@cache
def exercises():
    """Those of the lessons and the docs, by kind, each with its answers. Python is not ours."""
    cells = [f"%%exercise {flags}\n{text}" for flags, text in cells_of("exercise")]
    problems = (practice.make_problem(kind, 1) for kind in practice.KINDS)
    cells += [problem.exercise.span.source.text for problem in problems]
    found = {}
    for cell in cells:
        exercise = read_exercise(Source(cell))
        answers = [text for name, text in cells_of("answer") if name == exercise.name]
        answers += [part.text for part in (exercise.solution, exercise.starter) if part]
        if exercise.kind != "py" and any(answers):
            found.setdefault(exercise.kind, []).append((exercise, answers))
    return found


def homework(seed, of_answers):
    random = Random(seed)
    while True:
        for cases in exercises().values():
            exercise, answers = random.choice(cases)
            cell, answer = exercise.span.source.text, random.choice(answers)
            if of_answers:
                cell = assigned_text(exercise, practice=True)
                answer = next(mutants(answers, random.random()))
            else:
                cell = next(mutants([cell], random.random()))
            if cell.startswith("%%exercise"):
                yield [cell, f"%%answer {exercise.name}\n{answer}", "%marks"]


SUPPLIES = {
    **{magic: lambda seed, magic=magic: bodies(magic, seed) for magic in THEORY},
    "yacc": yacc_files,
    "jflap": jflap_files,
    "flags": magic_lines,
    "commands": commands,
    "exercises": lambda seed: homework(seed, of_answers=False),
    "answers": lambda seed: homework(seed, of_answers=True),
}


@pytest.mark.parametrize("subject", SUPPLIES)
def test_a_mutant_gives_a_result_or_a_diagnostic_with_a_position(subject, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcomes = set()
    for cells in islice(SUPPLIES[subject](seed=1), 30):
        try:
            outcomes.add(is_carried_out(cells))
        except Exception as error:
            error.add_note(f"The cells were {cells!r}")
            raise
    assert outcomes == {True, False}, "some mutants should get past the reader, and some not"
