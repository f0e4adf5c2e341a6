"""Where what a student's compiler made of a file first differs from what ours did."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import glasscc
from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic, GlassError, RunError
from glasscc.frontend import syntax
from glasscc.homework.code.cases import first_difference, quote
from glasscc.machine.calls import Calls
from glasscc.machine.console import Console
from glasscc.machine.registers import NUMBERS
from glasscc.machine.result import Result
from glasscc.machine.semantics import Step
from glasscc.program import Program
from glasscc.source import Source
from glasscc_kernel import course
from glasscc_kernel.compare.compiler import Reply
from glasscc_kernel.dialects import chosen
from glasscc_kernel.flags import LIMIT, UNCHECKED
from glasscc_kernel.language import Request
from glasscc_kernel.languages.optimiser import options_of

PROMPT = "Enter an integer:"  # of the C-- course's runtime; its graders remove it too
_SIGNS = {
    "ir": re.compile(r"^[^\S\n]*FUNCTION[^\S\n]+\S", re.MULTILINE),
    "mips": re.compile(r"^[^\S\n]*(\.text\b|\.globl\b|main[^\S\n]*:)", re.MULTILINE),
    "tree": re.compile(r"\A\s*Program ?\(\d+\)"),
}


@dataclass(frozen=True)
class Finding:
    verdict: Literal["same", "differs", "not compared"]
    headline: str
    details: tuple[str, ...] = ()


def judge(request: Request, reply: Reply, stdin: str) -> Finding:
    if reply.breakdown:
        return Finding("differs", f"your compiler {reply.breakdown}")
    dialect = chosen(request)
    form = next((form for form, sign in _SIGNS.items() if sign.search(reply.code)), None)
    has_errors = bool(course.graded_in(reply.said))
    try:
        if form == "tree" and dialect.name == "cmm" and not has_errors:
            return _trees(glasscc.parse_tree(request.source, "cmm").dump(), reply.code)
        ours = glasscc.compile(request.source, dialect.name, structural=dialect.structural)
    except CompileError as error:
        mistakes = [each for each in error.diagnostics if each.severity == "error"]
        if any(each.course_code for each in mistakes) and (has_errors or not form):
            return _error_lines(mistakes, reply)
        if reply.status or (reply.said and not form):
            return Finding("same", f"both refuse it; our first error is on line {error.line}")
        return Finding("differs", "yours accepts an invalid program", (str(mistakes[0]),))
    if reply.status or has_errors:
        status = f", with exit status {reply.status}" * bool(reply.status)
        return Finding("differs", f"yours refuses a valid program{status}", _words(reply))
    if form not in ("ir", "mips"):
        if reply.said or reply.code.strip():
            headline = "the program is valid, but yours gave neither MIPS nor IR"
            return Finding("differs", headline, _words(reply))
        advice = "if it writes its code to a file, put `{out}` in the command"
        return Finding("not compared", f"yours accepts it, but gave no code: {advice}")
    if not ours.has_main:
        return Finding("not compared", "both accept it, but it has no `main` to run")
    return _runs(request, ours, Source.read(reply.code, f"your {form.upper()}"), form, stdin)


def _words(reply: Reply) -> tuple[str, ...]:
    lines = [line for line in (reply.said or reply.code).split("\n") if line.strip()]
    ends = lines if len(lines) < 3 else [lines[0], lines[-1]]
    return tuple(f"it said {quote(line.strip())}" for line in ends)


def _trees(ours: str, theirs: str) -> Finding:
    if difference := _lines_differ("the tree", ours, theirs.lstrip("\n")):
        return Finding("differs", difference)
    return Finding("same", "the parse tree")


def _lines_differ(what: str, ours: str, theirs: str) -> str:
    if difference := first_difference(ours, theirs):
        number, expected, actual = difference
        return f"line {number} of {what}: ours is {quote(expected)}, yours is {quote(actual)}"
    return ""


def _error_lines(mistakes: list[Diagnostic], reply: Reply) -> Finding:
    ours = {(each.line, each.course_code): each for each in mistakes if each.course_code}
    theirs = course.graded_in(reply.said)
    details = tuple(
        f"missing: {course.error_lines([ours[line, kind]])[0]}"
        if (line, kind) in ours
        else f"extra: Error type {kind} at Line {line}"
        for line, kind in sorted(theirs ^ ours.keys())
    )
    if not details:
        return Finding("same", f"{len(ours)} error{'s' * (len(ours) > 1)}, by type and line")
    headline = "the errors, by type or line" if theirs else "yours reports no error line"
    return Finding("differs", headline, details)


def _runs(request: Request, ours: Program, code: Source, form: str, stdin: str) -> Finding:
    dialect, limit = chosen(request).name, request[LIMIT] or limits.INSTRUCTIONS
    try:
        expected = ours.run(stdin, limit=limit, checked=not request[UNCHECKED])
    except RunError as error:
        headline = "the program itself faults, so no behaviour is the right one"
        return Finding("not compared", headline, (str(error),))
    warnings = tuple(map(str, expected.warnings[:1]))  # an unset variable may be the cause

    def printed(text: str) -> str:
        return text.replace(PROMPT, "") if dialect == "cmm" else text

    try:
        actual = _run(code, form, stdin, limit)
    except CompileError as error:
        return Finding("differs", f"{code.name} cannot be read", (str(error.diagnostics[0]),))
    except RunError as error:
        so_far = printed(error.stdout)
        headline = f"{code.name} faults at its line {error.line}"
        if not expected.stdout.startswith(so_far):  # then it went wrong before the fault
            headline = _lines_differ("the output", expected.stdout, so_far) or headline
        return Finding("differs", headline, (str(error), *warnings))

    counts = f"{form.upper()} instructions: yours {actual.instructions:,}, ours "
    if options := options_of(request):  # only the count: at -O0, the checks on the run are fuller
        ours = Program(ours.translation.optimised(options))
    try:  # ours goes the same way as theirs, so that both are counted alike
        counts += f"{_run(Source(ours.emit(form)), form, stdin, limit).instructions:,}"
    except GlassError as error:
        counts += f"not counted, as {error.diagnostics[0].message}"
    difference = _lines_differ("the output", expected.stdout, printed(actual.stdout))
    if not difference and _has_status(ours, dialect) and actual.exit_code != expected.exit_code:
        difference = f"the exit status: ours is {expected.exit_code}, yours is {actual.exit_code}"
    if difference:
        return Finding("differs", difference, (counts, *warnings))
    return Finding("same", counts)


def _run(code: Source, form: str, stdin: str, limit: int) -> Result:
    if form == "ir":
        ran: Result = glasscc.read_ir(code).run(stdin, on="ir", limit=limit)
        return ran
    machine = glasscc.assemble(code).machine(Console(stdin))
    returned: list[int] = []

    # SPIM drops the value that `main` returns, but a compiler that leaves it in $v0 is right.
    def instrumented(index: int, step: Step) -> Step:
        def jump() -> int:
            if (target := step()) == machine.cpu.end:
                returned.append(machine.cpu.registers[NUMBERS["$v0"]])
            return target

        return jump if machine.image.statements[index].instruction.mnemonic == "jr" else step

    machine.instrument = instrumented
    result = Calls(machine).run(limit)
    return replace(result, exit_code=returned[0] % 256) if returned else result


def _has_status(program: Program, dialect: str) -> bool:
    """The C-- course does not grade the value of `main`, and a `void main` has none."""
    for item in program.translation.syntax.items:
        match item:
            case syntax.FunctionDefinition(
                (syntax.Keyword("void"),), syntax.Declarator(name=syntax.Name("main"))
            ):
                return False
    return dialect != "cmm"
