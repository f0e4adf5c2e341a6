"""An LL(1) table as a recursive-descent parser in C: a function a row, and a `case` an entry.

Aho, Lam, Sethi and Ullman, *Compilers*, sections 2.4.2 and 4.4.1.
"""

from collections import defaultdict
from collections.abc import Iterator

from glasscc.automata.c_code import braced, comment, indented
from glasscc.diagnostics import CompileError, Diagnostic, Note
from glasscc.grammars.analysis import left_recursive
from glasscc.grammars.descent_text import (
    PROGRAM,
    WIDTH,
    distinct,
    filled,
    identifier,
    literal,
    printable,
)
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.ll import LLConflict, LLTable
from glasscc.grammars.rules import Production
from glasscc.grammars.sentences import tokens_of


def c_parser(grammar: Grammar) -> str:
    """Defines `int parse(const char *text)`. Raises CompileError unless the grammar is LL(1)."""
    table = grammar.table("ll1")
    if grammar.start not in grammar.rules.productive:
        message = f"`{grammar.start}` derives no sentence, so there is nothing to parse"
        raise CompileError(Diagnostic(message, grammar.rules.span))
    if table.conflicts:
        raise CompileError(_refusal(table))
    return _Writer(table).program()


class _Writer:
    def __init__(self, table: LLTable) -> None:
        self.table, self.rules = table, table.rules
        # The prefixes keep a symbol such as `int` or `main` clear of C's names, and of ours.
        # A terminal that only useless rules have still bears on how a word is split.
        terminals = table.written.terminals
        self.tokens = distinct((t, f"TOKEN_{identifier(t).upper()}") for t in terminals)
        self.tokens[self.rules.end] = "END"
        self.functions = distinct((head, f"parse_{identifier(head)}") for head in table.states)
        self.lookaheads: dict[Production, list[str]] = defaultdict(list)
        for (_, terminal), [entry] in table.entries.items():
            self.lookaheads[entry.production].append(terminal)

    def program(self) -> str:
        names = [f"{name}," for name in [*self.tokens.values(), "UNKNOWN"]]
        spellings = [f"{literal(self._typed(terminal))}," for terminal in self.tokens]
        table = "static const char *const spelling[] = {", *indented(filled(spellings)), "};"
        return PROGRAM.substitute(
            tokens="\n".join([*braced("enum token", names), *table]),
            prototypes="\n".join(f"static int {name}(void);" for name in self.functions.values()),
            functions="\n".join(line for head in self.functions for line in self._function(head)),
            start=self.functions[self.rules.start],
        )

    def _function(self, head: str) -> Iterator[str]:
        """The lookahead chooses a production."""
        productions = self.rules.by_head[head]
        wanted = [self._typed(terminal) for p in productions for terminal in self.lookaheads[p]]
        yield f"static int {self.functions[head]}(void) {{"
        yield "    switch (lookahead) {"
        for production in productions:
            cases = (f"case {self.tokens[terminal]}:" for terminal in self.lookaheads[production])
            yield from indented(filled(cases))
            yield f"        {comment(printable(str(production)))}"
            yield from indented(indented(self._body(production)))
        yield "    default:"
        yield f"        return expected({literal(' or '.join(wanted))});"
        yield "    }"
        yield "}"
        yield ""

    def _body(self, production: Production) -> list[str]:
        """Call each nonterminal's function, and match each terminal."""
        calls = [
            f"{self.functions[s]}()" if s in self.functions else f"match({self.tokens[s]})"
            for s in production.body
        ] or ["1"]
        words = [f"return {calls[0]}", *(f"&& {call}" for call in calls[1:])]
        first, *others = filled([*words[:-1], f"{words[-1]};"], WIDTH - 12)
        return [first, *indented(others)]

    def _typed(self, terminal: str) -> str:
        """As in a sentence: quotes hold blanks together, but `'S'` is typed without its own."""
        if any(character.isspace() for character in terminal):
            return f"'{terminal}'"
        bare = terminal[1:-1]
        is_quoted = terminal == f"'{bare}'" and tokens_of(self.table.written, bare) == (terminal,)
        return bare if is_quoted else terminal


def _refusal(table: LLTable) -> Diagnostic:
    """Left recursion comes first: removing it often removes the other conflicts too."""
    recursive = left_recursive(table.rules)
    conflict = next((c for c in table.conflicts if c.head in recursive), table.conflicts[0])
    first, second = (entry.production for entry in conflict.entries[:2])
    message = (
        f"recursive descent needs an LL(1) grammar, but with `{conflict.terminal}` next, "
        f"`{conflict.head}` could use `{first}` or `{second}`"
    )
    advice = _advice(conflict)
    if recursive:
        culprit = conflict.head if conflict.head in recursive else next(iter(recursive))
        advice = f"`{culprit}` is left-recursive: try `--transform left-recursion`"
    other = Note(second.span, "or this?")
    return Diagnostic(message, first.span, "this?", (other,), advice)


def _advice(conflict: LLConflict) -> str:
    beginnings = [entry.production.body[:1] for entry in conflict.entries]
    for beginning in beginnings:
        if beginning and beginnings.count(beginning) > 1:
            return f"two bodies begin with `{beginning[0]}`: try `--transform left-factor`"
    if all(entry.reason == "FIRST" for entry in conflict.entries):
        return (
            f"both can begin with `{conflict.terminal}`: write out the bodies of the nonterminals "
            "that they begin with, then try `--transform left-factor`"
        )
    return (
        f"`{conflict.head}` can vanish, and `{conflict.terminal}` can follow it. Neither removing "
        "left recursion nor left factoring cures that: `--show conflicts` looks for the cause"
    )
