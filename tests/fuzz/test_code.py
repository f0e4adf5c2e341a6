"""A mutant of a program gives a result, or a diagnostic that points into its text."""

import ast
from contextlib import contextmanager
from itertools import islice
from random import Random

import pytest

import glasscc
from glasscc.diagnostics import GlassError
from glasscc.machine.console import Console
from glasscc.source import Source
from glasscc_kernel import dialects
from glasscc_kernel.language import Cursor, Request, Session
from glasscc_kernel.languages import LANGUAGES
from glasscc_kernel.magic_line import find_magic, read_flags
from support.mutation import ROOT, cells_of, mutants

RUN = "--limit 3000"
PASCAL_RULES = ["", "--passing all", "--scope dynamic", "--passing name", "--environment static"]
# The magic, the choices of flags, and the tests whose texts join those of the lessons and docs.
SUBJECTS = {
    "c": ("c", [RUN, f"{RUN} -O1"], ["frontend/test_checker.py", "ir/test_lowering.py"]),
    "preprocessor": ("c", [RUN], ["frontend/test_preprocessor.py", "frontend/test_lexer.py"]),
    **{
        dialect: (
            "c",
            [f"{RUN} --dialect {dialect}", f"{RUN} --dialect {dialect} -O1"],
            ["dialects/*.py"],
        )
        for dialect in ("cmm", "cminus", "minidecaf", "c0")
    },
    "mips": ("mips", [RUN, f"{RUN} --flavor mars"], ["machine/test_assembler.py"]),
    "ir": ("ir", [RUN, f"{RUN} -O1"], ["ir/test_reading.py", "ir/test_book_notation.py"]),
    "pcode": ("pcode", [RUN], ["backends/test_pcode_machine.py"]),
    "pascal": ("pascal", [f"{RUN} {rules}" for rules in PASCAL_RULES], ["models/pascal/*.py"]),
    "graph": ("graph", ["", "--registers 2", "--precoloured r1,r2"], []),
}


def strings_in(patterns):
    files = [file for pattern in patterns for file in sorted((ROOT / "tests").glob(pattern))]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return [text for text in constants if isinstance(text, str) and len(text) > 12]


def request_for(magic, flags, text, session=None):
    line = find_magic(Source(f"%%{magic} {flags}")).rest
    return Request(Source.read(text, "mutant"), read_flags(LANGUAGES[magic], line), session)


def is_read(magic, flags, text):
    try:
        LANGUAGES[magic].read(request_for(magic, flags, text, Session()))
    except GlassError:
        return False
    return True


def examples(subject):
    magic, (flags, *_), tests = SUBJECTS[subject]
    cells = [cell.text for cell in cells_of(magic) if subject != "preprocessor"]
    texts = dict.fromkeys([*cells, *strings_in(tests)])
    return (text for text in texts if is_read(magic, flags, text))


def check_places(diagnostics, source):
    for diagnostic in diagnostics:
        assert diagnostic.message
        assert diagnostic.span.source is source, f"{diagnostic} is not about the user's text"
        for span in (diagnostic.span, *(note.span for note in diagnostic.notes)):
            assert 0 <= span.start <= span.end <= len(span.source.text), f"{span} is outside"
        str(diagnostic).encode()


@contextmanager
def diagnosed(source):
    try:
        yield
    except GlassError as error:
        assert any(diagnostic.severity == "error" for diagnostic in error.diagnostics)
        check_places(error.diagnostics, source)


def take_onward(subject, text, random, drawn):
    """Read, emit and run a text, and with the chance `drawn` draw each picture. Was it read?"""
    magic, choices, _ = SUBJECTS[subject]
    language, reading = LANGUAGES[magic], None
    flags = random.choice(choices)
    request = request_for(magic, flags, text, random.choice([Session(), None]))
    cursor = Cursor(text, random.randint(0, len(text)), Session(), f"%%{magic} {flags}\n")
    if key := random.choice([language.complete, language.inspect, language.is_complete]):
        key(cursor)  # Tab, Shift-Tab and Enter read the text too
    with diagnosed(request.source):
        reading = language.read(request)
    if reading is None:
        return False
    check_places(reading.warnings, request.source)
    for target in language.targets if reading.emit else ():
        with diagnosed(request.source):
            if target == "tree":
                glasscc.parse_tree(request.source, dialects.chosen(request).name).dump()
            else:
                reading.emit(target).encode()
    if reading.run:
        with diagnosed(request.source):
            check_places(reading.run(Console("3 4\n5\n")).warnings, request.source)
    for drawing in language.pictures().values():
        if random.random() < drawn:
            with diagnosed(request.source):
                shown = reading.rerun("3 4\n5\n") if drawing.is_of_run else reading.drawn_from
                drawing.draw(shown, request).html.encode()
    return True


@pytest.mark.parametrize("subject", SUBJECTS)
def test_a_mutant_gives_a_result_or_a_diagnostic_inside_its_text(subject):
    random, read = Random(0), []
    count = 100 if SUBJECTS[subject][0] == "c" else 300
    for text in islice(mutants(list(examples(subject)), seed=0), count):
        try:
            read.append(take_onward(subject, text, random, drawn=0.02))
        except Exception as error:
            error.add_note(f"the mutant: {text!r}")
            raise
    assert any(read), "no mutant got past the parser"
    assert not all(read), "no mutant was refused"
