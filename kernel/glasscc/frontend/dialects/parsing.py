"""Tokens to trees, for any course language: its PLY grammar, our LR driver, and recovery."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import ModuleType

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.frontend import lr, recovery, syntax
from glasscc.frontend.dialects.repairs import Mender, open_braces
from glasscc.frontend.dialects.scanning import Lexicon
from glasscc.frontend.nesting import check_brackets, check_nesting
from glasscc.frontend.recovery import Repair, Stuck
from glasscc.frontend.tokens import END, Token, just_after
from glasscc.source import Source, Span

# A language's own words for a mistake, such as C that it lacks. With a Diagnostic alone, or with
# None, the way to carry on is searched for. A Repair must take the parser past the error.
Advise = Callable[[Stuck], Repair | Diagnostic | None]


class _NoContext:
    """These grammars are context-free: no name ever stands for a type."""

    ambiguous_kinds = scoping_symbols = frozenset[str]()

    def kind_of(self, token: Token, stack: lr.Stack) -> str:
        return token.kind

    def scope_after(self, stack: lr.Stack) -> int:
        return 0


@dataclass(frozen=True, eq=False)
class Parser:
    lexicon: Lexicon
    grammar: ModuleType  # for PLY, with no error rules; its start symbol's value is a syntax.Unit
    advise: Advise = lambda stuck: None
    course_code: str | None = None  # of a syntax error

    @cached_property
    def driver(self) -> lr.Driver:
        return lr.Driver(lr.Tables.of(self.grammar), _NoContext())

    def parse(self, source: Source, tokens: Sequence[Token], report: Report) -> syntax.Unit:
        """The AST; an empty one if `report` holds a lexical error, or gains a syntax error."""
        derivation = self.derive(source, tokens, report)
        if derivation is None or report.failed:
            return syntax.Unit((), span=Span(source, 0, 0))
        unit: syntax.Unit = lr.evaluate(derivation, Span(source, 0, 0), report)
        if len(tokens) > limits.NESTING:
            check_nesting(unit)
        return unit

    def derivation(self, source: Source, tokens: Sequence[Token]) -> lr.Derivation | Token:
        """Of tokens that `parse` accepts, for `parse_tree.record`."""
        report = Report()
        derivation = self.derive(source, tokens, report)
        if derivation is None or report.failed:
            raise CompileError(*report.diagnostics)
        return derivation

    def derive(
        self, source: Source, tokens: Sequence[Token], report: Report
    ) -> lr.Derivation | Token | None:
        """Report at most one error on a line, counting lexical ones. None if reading stopped."""
        check_brackets(tokens)
        ended = [*tokens, Token(END, "", just_after(tokens[-1]) if tokens else Span(source, 0, 0))]
        faulty_lines = {d.line for d in report.diagnostics if d.severity == "error"}
        mender = Mender(self.lexicon, open_braces(tokens))
        stacks, errors = [lr.EMPTY], 0
        while True:
            at = len(stacks) - 1
            if (stack := self.driver.read(stacks[at], ended[at])) is not None:
                if ended[at].kind == END:
                    return stack.top
                stacks.append(stack)
                continue
            errors += 1
            if errors > recovery.MOST_ERRORS:
                message = f"reading stops here, at the limit of {recovery.MOST_ERRORS} errors"
                report.add(Diagnostic(message, ended[at].span, course_code=self.course_code))
                return None
            stuck = Stuck(self.driver, ended, stacks, at)
            repair = mender.mend(stuck, self.advise(stuck))
            if repair.diagnostic and repair.diagnostic.line not in faulty_lines:
                faulty_lines.add(repair.diagnostic.line)
                report.add(replace(repair.diagnostic, course_code=self.course_code))
            if repair.end == len(ended):
                return None
            ended[repair.start : repair.end] = repair.tokens
            del stacks[repair.start + 1 :]
