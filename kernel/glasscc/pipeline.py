"""From source text to a program: the whole compiler on one screen."""

from collections.abc import Sequence
from dataclasses import replace

from glasscc import libc, limits
from glasscc.collector import seldom_collecting
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.frontend import checked, checker, dialects, parser, syntax
from glasscc.frontend.dialects import checking
from glasscc.frontend.parse_tree import ParseTree
from glasscc.frontend.preprocessor import preprocess
from glasscc.frontend.tokens import Token
from glasscc.frontend.types import ILP32, Layout
from glasscc.ir.lower import lower
from glasscc.optimize.schedule import O1, Options
from glasscc.program import Program, Translation, concrete_tree
from glasscc.source import Source
from glasscc.tracing import Emit, ignore


@seldom_collecting()
def translate(
    source: Source,
    emit: Emit = ignore,
    dialect: str = "c",
    structural: bool = False,
    layout: Layout = ILP32,
) -> Translation:
    """Take a file through the front end, keeping what each stage makes."""
    report = Report()
    tokens, tree = _parse(source, dialect, report)
    unit = _analyse(tree, dialect, structural, report, emit, layout)
    if dialect != "c" and not report.failed:
        checking.refuse_what_cannot_run(unit, report)
    report.raise_if_failed()

    def again(emit: Emit, layout: Layout = layout) -> Translation:
        return translate(source, emit, dialect, structural, layout)

    module, warnings = lower(unit), report.diagnostics
    return Translation(source, tokens, tree, unit, module, warnings, again, dialect=dialect)


def compile(
    source: str | Source,
    dialect: str = "c",
    optimize: int = 0,
    structural: bool = False,
    passes: Sequence[str] | None = None,
    registers: int | None = None,
) -> Program:
    """Compile a file, or raise a CompileError that lists every mistake in it.

    To name `passes`, or a number of `registers`, is to ask for the optimiser too.
    """
    if optimize not in (0, 1):
        raise ValueError(f"there is no optimisation level {optimize}; choose 0 or 1")
    program = Program(translate(Source.read(source), ignore, dialect, structural))
    if program.has_main:
        program.link()
    if optimize or passes is not None or registers is not None:
        options = Options(O1 if passes is None else tuple(passes), registers)
        return Program(program.translation.optimised(options))
    return program


def check(source: str | Source, dialect: str = "c", structural: bool = False) -> list[Diagnostic]:
    """The errors and warnings in a file, which needs no `main` unless its dialect says so."""
    report = Report()
    try:
        if dialect == "c":
            return compile(source).warnings
        _analyse(_parse(Source.read(source), dialect, report)[1], dialect, structural, report)
    except CompileError as error:
        return error.diagnostics
    return report.diagnostics


def parse_tree(source: str | Source, dialect: str = "c") -> ParseTree:
    """The concrete parse tree of a file. It needs only to be grammatical."""
    source, report = Source.read(source), Report()
    tokens, _ = _parse(source, dialect, report)
    report.raise_if_failed()
    return concrete_tree(source, tokens, dialect)


def _parse(source: Source, dialect: str, report: Report) -> tuple[Sequence[Token], syntax.Unit]:
    limits.allow_nesting()
    if dialect == "c":
        tokens = preprocess(source, report).tokens
        return tokens, parser.parse(source, tokens, report, libc.scope().is_type_name)
    language = dialects.named(dialect)
    words = language.tokenize(source, report)
    tree = language.parse(source, words, report)
    report.raise_if_failed()  # as the courses do: meaning is checked only in grammatical text
    return words, tree


def _analyse(
    tree: syntax.Unit,
    dialect: str,
    structural: bool,
    report: Report,
    emit: Emit = ignore,
    layout: Layout = ILP32,
) -> checked.Unit:
    if dialect == "c":
        return checker.check(tree, report, libc.scope(), layout, emit)
    rules = replace(dialects.named(dialect).rules, structural=structural)
    return checking.check(tree, report, rules, libc.course_scope(), layout=layout, emit=emit)
