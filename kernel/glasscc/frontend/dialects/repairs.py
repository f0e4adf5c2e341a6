"""The search for a way past a syntax error, knowing only a language's words and its tables."""

from dataclasses import dataclass

from glasscc.diagnostics import Diagnostic
from glasscc.frontend import lr
from glasscc.frontend.dialects.scanning import Lexicon
from glasscc.frontend.recovery import Repair, Stuck
from glasscc.frontend.tokens import Token, quoted


@dataclass
class Mender:
    lexicon: Lexicon
    driver: lr.Driver
    faulty_lines: set[int]

    def mend(self, stuck: Stuck, advice: Repair | Diagnostic | None) -> Repair:
        """A repair that takes away even the END token gives up."""
        if isinstance(advice, Repair):
            return advice
        at, found = stuck.at, stuck[stuck.at]
        words = {**self.lexicon.punctuators, "name": "ID"}
        edits = [
            Repair(None, at, end, [Token(kind, text, found.span)])
            for end in (at, at + 1)
            for text, kind in words.items()
        ]
        best = stuck.best(edits, 3) or Repair(None, at, at + 1)
        diagnostic = advice or Diagnostic(f"{quoted(found)} cannot come here", found.span)
        return Repair(diagnostic, best.start, best.end, best.tokens)
