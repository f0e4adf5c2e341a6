"""A Pascal program, and the ways in which it can be run."""

import sys
from dataclasses import dataclass, field
from typing import Literal, get_args

from glasscc import limits
from glasscc.diagnostics import Diagnostic, RunError
from glasscc.models.pascal.console import Console, Input
from glasscc.models.pascal.declarations import Checked, check_program
from glasscc.models.pascal.evaluator import PARTS_PER_STEP
from glasscc.models.pascal.interpreter import Interpreter, Passing
from glasscc.models.pascal.reader import read_program
from glasscc.models.pascal.scopes import DynamicScope, StaticScope
from glasscc.models.pascal.tokens import refuse
from glasscc.source import Source
from glasscc.tracing import Emit, ignore

Scope = Literal["static", "dynamic"]
Environment = Literal["stack", "static"]
PASSINGS: tuple[Passing, ...] = get_args(Passing)
SCOPES: tuple[Scope, ...] = get_args(Scope)
ENVIRONMENTS: tuple[Environment, ...] = get_args(Environment)

PYTHON_FRAMES_PER_CALL = 40  # room for a call that is several statements and operators deep


@dataclass(frozen=True)
class Outcome:
    stdout: str
    steps: int
    warnings: tuple[Diagnostic, ...] = field(default=(), repr=False)


class Pascal:
    """A program in the core of Pascal.

    >>> text = '''program p; var a: integer;
    ...   procedure bump(x: integer); begin x := x + 1 end;
    ... begin a := 1; bump(a); write(a) end.'''
    >>> [Pascal(text).run(passing=passing).stdout for passing in ("value", "reference")]
    ['1', '2']
    """

    def __init__(self, text: str | Source) -> None:
        """Only the syntax is checked here: what names mean depends on the rule of scope."""
        self.source = Source.read(text)
        self.tree = read_program(self.source)

    def check(self, scope: Scope = "static") -> Checked:
        """Raise a `CompileError` with every mistake that can be known before a run."""
        _require("scope", scope, SCOPES)
        return check_program(self.tree, is_dynamic=scope == "dynamic")

    def run(
        self,
        stdin: Input = "",
        *,
        passing: Passing = "value",
        scope: Scope = "static",
        environment: Environment = "stack",
        limit: int | None = None,
        emit: Emit = ignore,
    ) -> Outcome:
        """Raise a `RunError`, which holds the output so far, at a fault or after `limit` steps."""
        _require("passing", passing, PASSINGS)
        _require("environment", environment, ENVIRONMENTS)
        if (scope, environment) == ("dynamic", "static"):
            message = "dynamic scope needs a stack of records, and a static environment has none"
            refuse(message, self.tree.heading.name.span, help="choose one of the two")
        checked, console = self.check(scope), Console(stdin, emit)
        rule = DynamicScope(checked) if scope == "dynamic" else StaticScope(checked)
        steps = limits.PASCAL_STEPS if limit is None else limit
        interpreter = Interpreter(checked, passing, rule, console, steps, emit)
        if problem := _fault_in(interpreter, is_static=environment == "static"):
            error = RunError(problem, *interpreter.warnings.diagnostics)
            error.stdout = "".join(console.written)
            raise error
        warnings = tuple(interpreter.warnings.diagnostics)
        return Outcome("".join(console.written), interpreter.work // PARTS_PER_STEP, warnings)


def _fault_in(interpreter: Interpreter, is_static: bool) -> Diagnostic | None:
    """Run with room for Pascal's deepest recursion, and drop Python's long traceback."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, PYTHON_FRAMES_PER_CALL * limits.PASCAL_DEPTH))
    try:
        interpreter.run(is_static)
    except RunError as error:
        return error.diagnostics[0]
    except RecursionError:
        message = f"runaway recursion: the stack is full after {len(interpreter.stack):,} calls"
        return Diagnostic(message, interpreter.place)
    finally:
        sys.setrecursionlimit(before)
    return None


def _require(option: str, choice: str, choices: tuple[str, ...]) -> None:
    if choice not in choices:
        raise ValueError(f"{option} is one of {', '.join(choices)}; not {choice!r}")
