"""From source text to a program: the whole compiler on one screen."""

from functools import partial

from glasscc import libc, limits
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.frontend import checker, parser
from glasscc.frontend.parse_tree import ParseTree
from glasscc.frontend.preprocessor import preprocess
from glasscc.ir.lower import lower
from glasscc.program import Program, Translation
from glasscc.source import Source
from glasscc.tracing import Emit, ignore

DIALECTS = ("c",)


def translate(source: Source, emit: Emit = ignore) -> Translation:
    """Take a file through the front end, keeping what each stage makes."""
    limits.allow_nesting()
    report, library = Report(), libc.scope()
    tokens = preprocess(source, report).tokens
    tree = parser.parse(source, tokens, report, library.is_type_name)
    unit = checker.check(tree, report, library, emit=emit)
    report.raise_if_failed()
    again = partial(translate, source)
    return Translation(source, tokens, tree, unit, lower(unit), report.diagnostics, again)


def compile(source: str | Source, dialect: str = "c", optimize: int = 0) -> Program:
    """Compile a file, or raise a CompileError that lists every mistake in it."""
    if optimize != 0:
        raise ValueError(f"there is no optimisation level {optimize}; the only one is 0")
    program = Program(translate(_read(source, dialect)))
    if program.has_main:
        program.link()
    return program


def check(source: str | Source, dialect: str = "c") -> list[Diagnostic]:
    """The errors and warnings in a file, which need not have a `main`."""
    try:
        return compile(source, dialect).warnings
    except CompileError as error:
        return error.diagnostics


def parse_tree(source: str | Source, dialect: str = "c") -> ParseTree:
    """The concrete parse tree of a file. It needs only to be grammatical."""
    limits.allow_nesting()
    source, report, library = _read(source, dialect), Report(), libc.scope()
    tokens = preprocess(source, report).tokens
    parser.parse(source, tokens, report, library.is_type_name)
    report.raise_if_failed()
    return parser.parse_tree(source, tokens, library.is_type_name)


def _read(source: str | Source, dialect: str) -> Source:
    if dialect not in DIALECTS:
        raise ValueError(f"there is no dialect {dialect!r}; choose from {', '.join(DIALECTS)}")
    return Source.read(source)
