"""From an input to its one parse tree."""

from collections.abc import Sequence
from functools import cached_property

from glasscc import limits
from glasscc.attributes.model import AmbiguityError, Definition, Node, Token
from glasscc.attributes.tokens import CLASSES, splittings
from glasscc.diagnostics import CompileError, Diagnostic, nearest
from glasscc.grammars.earley import Chart
from glasscc.grammars.lr import LRTable
from glasscc.grammars.parsing import Accepted, Stuck
from glasscc.grammars.reading.draft import refuse
from glasscc.grammars.reading.spellings import evened
from glasscc.grammars.shift_reduce import Reduced, Shifted
from glasscc.grammars.trees import Tree
from glasscc.source import Source, Span

MOST_LISTED = 12  # terminals, in a list of what was expected
WIDEST_TREE = 120


class InputParser:
    def __init__(self, definition: Definition) -> None:
        self.definition, self.rules = definition, definition.rules

    @cached_property
    def _table(self) -> LRTable:
        return LRTable(self.rules, "lalr")

    def parse(self, text: str | Source) -> Node:
        source = Source.read(text, "input")
        if len(source.text) > limits.ATTRIBUTE_INPUT:
            limit = f"the limit of {limits.ATTRIBUTE_INPUT:,} characters"
            refuse(f"this input is longer than {limit}", Span(source, 0, 1))
        source = Source(evened(source.text), source.name, source.first_line)
        if self.rules.start not in self.rules.productive:
            message = f"no input can be parsed, since `{self.rules.start}` derives no sentence"
            refuse(message, self.rules.span, "some rule must end the recursion")
        errors = []
        for tokens in splittings(self.rules, source):
            if isinstance(found := self._tree(tokens, source), Tree):
                return self._annotated(found, tokens, source)
            errors.append(found)
        raise CompileError(max(errors, key=lambda error: error.span.start))

    def _tree(self, tokens: Sequence[Token], source: Source) -> Tree | Diagnostic:
        symbols = [token.symbol for token in tokens]
        chosen = self._by_precedence(symbols) if self.rules.precedence else None
        if isinstance(chosen, Tree):
            return chosen
        chart = Chart(self.rules, symbols)
        trees = chart.trees()
        if not trees:
            return self._syntax_error(_span_at(chart.read, tokens, source), chart.expected)
        if len(trees) == 1:
            return trees[0]
        if chosen:
            message = (
                "this input is ambiguous, and the declared precedence allows none of its trees"
            )
            span = _span_at(chosen.position, tokens, source)
            return Diagnostic(message, span, "the parser stops here")
        raise _ambiguity(trees[0], trees[1], tokens, source)

    def _by_precedence(self, symbols: Sequence[str]) -> Tree | Stuck | None:
        """The tree that yacc would choose; None where a conflict is left."""
        stack: list[Tree] = []

        def build(event: object) -> None:
            match event:
                case Shifted(symbol):
                    stack.append(Tree(symbol))
                case Reduced(production):
                    base = len(stack) - len(production.body)
                    stack[base:] = [Tree(production.head, production, tuple(stack[base:]))]

        ending = self._table.parse(symbols, build)
        if not isinstance(ending, Accepted):
            return ending if isinstance(ending, Stuck) else None
        goal = self._table.rules.goal
        if goal not in self.definition.semantics:
            return stack[0]
        marker = [Tree(self.rules.end)] * self.rules.reads_end_marker
        return Tree(goal.head, goal, (*stack, *marker))

    def _syntax_error(self, span: Span, expected: list[str]) -> Diagnostic:
        names = ["the end of the input" if t == self.rules.end else f"`{t}`" for t in expected]
        if len(names) > MOST_LISTED:
            names[MOST_LISTED:] = [f"one of {len(names) - MOST_LISTED} more"]
        wanted = " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        found = f"has `{span.text[:40]}`" if span.text else "ends"
        message = f"the input {found} where the grammar expects {wanted}"
        return Diagnostic(message, span, help=_advice(span, expected, self.rules.terminals))

    def _annotated(self, tree: Tree, tokens: Sequence[Token], source: Source) -> Node:
        """Backwards through the nodes, so that children are built before their parent."""
        nodes = list(tree.nodes())
        if len(nodes) > limits.ATTRIBUTE_NODES:
            message = f"the parse tree has more than the limit of {limits.ATTRIBUTE_NODES:,} nodes"
            refuse(message, Span(source, 0, len(source.text)))
        unused = list(tokens)
        if self.rules.reads_end_marker:
            end = self.rules.end
            unused.append(Token(end, end, _span_at(len(tokens), tokens, source)))
        built: list[Node] = []
        for number, node in reversed(list(enumerate(nodes))):
            if node.production:
                children = tuple(built.pop() for _ in node.children)
                rule = self.definition.semantics[node.production]
                built.append(Node(number, node.symbol, rule, children))
            else:
                built.append(Node(number, node.symbol, token=unused.pop()))
        return built.pop()


def _span_at(position: int, tokens: Sequence[Token], source: Source) -> Span:
    end = tokens[-1].span.end if tokens else 0
    return tokens[position].span if position < len(tokens) else Span(source, end, end)


def _advice(span: Span, expected: list[str], terminals: Sequence[str]) -> str:
    follows_digit = span.source.text[span.start - 1 : span.start].isdecimal()
    if "digit" in terminals and span.text.isdecimal() and follows_digit:
        return "`digit` matches a single digit; `num` matches a whole number"
    if span.text in ("num", "digit") and span.text in expected:
        return f"`{span.text}` stands for a number, so write one, such as `7`"
    if "id" in expected and span.text.isidentifier() and span.text in terminals:
        return f"`{span.text}` is a keyword of this grammar, so it cannot be an `id`"
    for terminal in expected:
        if terminal not in CLASSES and terminal.lower().startswith(("num", "id", "digit")):
            return f"`{terminal}` matches only itself; `num`, `digit` and `id` match many texts"
    meant = nearest(span.text, [terminal for terminal in expected if terminal not in CLASSES])
    return f"did you mean `{meant}`?" if meant else ""


def _ambiguity(one: Tree, other: Tree, tokens: Sequence[Token], source: Source) -> AmbiguityError:
    shown = [repr(tree) for tree in (one, other)]
    shown = [text if len(text) <= WIDEST_TREE else text[:WIDEST_TREE] + "…" for text in shown]
    span = tokens[0].span.to(tokens[-1].span) if tokens else Span(source, 0, 0)
    advice = f"two of them are `{shown[0]}` and `{shown[1]}`. Rewrite the grammar, "
    advice += "or declare precedence with a line such as `%left +`"
    message = "this input is ambiguous: it has more than one parse tree"
    return AmbiguityError(Diagnostic(message, span, help=advice), (one, other))
