"""Macros: reading a definition, and expanding its uses (C17, section 6.10.3)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic, Note, Report
from glasscc.frontend.lexer import tokenize
from glasscc.frontend.tokens import INVALID, WORDS, Token, quoted
from glasscc.source import Source, Span

BUILT_IN = {"__STDC__": "1", "__STDC_HOSTED__": "1", "__STDC_VERSION__": "201710L"}
_COST_OF_A_USE = 16  # in bytes of the limit: about as much work as copying that much text
PREDEFINED = frozenset({*BUILT_IN, "__LINE__", "__FILE__"})


@dataclass(frozen=True)
class Macro:
    name: str
    parameters: tuple[str, ...] | None  # None for a macro that is used without parentheses
    body: tuple[Token, ...]
    span: Span  # the whole `#define`

    @property
    def is_variadic(self) -> bool:
        return bool(self.parameters and self.parameters[-1] == "__VA_ARGS__")

    @cached_property
    def is_plain(self) -> bool:
        """Whether every use gives the body just as it stands."""
        return not self.parameters and all(token.kind != "PASTE" for token in self.body)

    @cached_property
    def size(self) -> int:
        return sum(len(token.text) + 1 for token in self.body)

    def means_the_same_as(self, other: "Macro") -> bool:
        texts, other_texts = ([token.text for token in m.body] for m in (self, other))
        return self.parameters == other.parameters and texts == other_texts


def read_definition(name: Token, rest: list[Token], span: Span, report: Report) -> Macro:
    """The macro of `#define name rest`. If that is wrong, one that stands for an INVALID token."""
    parameters, body = None, rest
    if rest and rest[0].kind == "LPAREN" and not rest[0].follows_space:
        close = next((i for i, token in enumerate(rest) if token.kind == "RPAREN"), 0)
        parameters, body = _parameters(rest[1:close]) if close else None, rest[close + 1 :]
        if parameters is None:
            message = f"the parameters of {quoted(name)} must be different names between commas"
            help = f"if the `(` starts the macro's value, put a space after {quoted(name)}"
            report.error(message, rest[0].span.to(rest[close].span), help=help)
            return Macro(name.text, ("__VA_ARGS__",), (name._replace(kind=INVALID),), span)

    for i, token in enumerate(body):
        following = body[i + 1].text if i + 1 < len(body) else ""
        if token.kind == "PASTE" and (i == 0 or not following):
            report.error("`##` needs something to join on each side", token.span)
        elif token.kind == "HASH" and parameters is not None and following not in parameters:
            report.error(f"`#` must be followed by a parameter of {quoted(name)}", token.span)
        else:
            continue
        return Macro(name.text, parameters, (token._replace(kind=INVALID),), span)
    return Macro(name.text, parameters, tuple(body), span)


def _parameters(tokens: list[Token]) -> tuple[str, ...] | None:
    names = tokens[::2]
    if tokens and tokens[-1].kind == "ELLIPSIS":
        names[-1] = names[-1]._replace(kind="ID", text="__VA_ARGS__")
    is_list = not tokens or (len(tokens) % 2 and all(t.kind == "COMMA" for t in tokens[1::2]))
    if is_list and len({name.text for name in names if name.kind in WORDS}) == len(names):
        return tuple(name.text for name in names)
    return None


# What is still to be read, last first. A bare name marks where that macro's expansion ends.
Pending = list[Token | str]


class Expander:
    """Replaces each use of a macro, and reads the replacement again for more uses.

    While its replacement is being read a macro is hidden: its name, met there, is painted and
    never expands. That is why `#define x x + 1` stops.
    """

    def __init__(
        self,
        macros: Mapping[str, Macro],
        whole: Span,
        report: Report,
        note_use: Callable[[Macro], None],
    ) -> None:
        self.macros = macros
        self.report = report
        self.note_use = note_use
        self._hidden: set[str] = set()
        self._use = whole  # the outermost use that is being expanded
        self._depth = 0  # of arguments within arguments
        self._owes_space = False  # one that came before something empty, which `#` would show
        self._room = limits.EXPANDED_SIZE

    def expand(self, tokens: list[Token], more: Callable[[], list[Token]] = list) -> list[Token]:
        """`more` gives the text after the next directive, should arguments run on that far."""
        pending: Pending = [*reversed(tokens)]
        output = []
        while pending:
            token = pending.pop()
            if isinstance(token, str):
                self._hidden.remove(token)
                continue
            if self._owes_space:
                token, self._owes_space = token._replace(follows_space=True), False
            is_written_here = not self._hidden and not self._depth
            if token.text in self.macros and not token.is_painted and token.kind != INVALID:
                if is_written_here:
                    self._use = token.span
                if token.text in self._hidden:
                    token = token._replace(is_painted=True)
                elif self._replace(token, pending, more):
                    continue
            elif token.text in PREDEFINED:
                token = _predefined(token, token.span if is_written_here else self._use)
            if not is_written_here and not self._depth:
                token = Token(token.kind, token.text, self._use, False, token.follows_space)
            output.append(token)
        return output

    def _replace(self, name: Token, pending: Pending, more: Callable[[], list[Token]]) -> bool:
        """Put the macro's replacement at the front of `pending`, if this is a use of it."""
        macro = self.macros[name.text]
        arguments: list[list[Token]] | None = []
        if macro.parameters is not None:
            while pending and isinstance(pending[-1], str):
                self._hidden.remove(str(pending.pop()))
            if not (pending and isinstance(pending[-1], Token) and pending[-1].kind == "LPAREN"):
                return False
            arguments = self._arguments(macro, pending, more)
        self.note_use(macro)
        self._spend(macro.size + _COST_OF_A_USE)
        if arguments is None:
            replacement = [name._replace(kind=INVALID)]
        else:
            replacement = [*macro.body] if macro.is_plain else self._substitute(macro, arguments)
        if not replacement:
            self._owes_space |= name.follows_space
        elif replacement[0].follows_space != name.follows_space:
            replacement[0] = _spaced_like(name, replacement[0])
        self._hidden.add(macro.name)
        pending.append(macro.name)
        pending += reversed(replacement)
        return True

    def _arguments(
        self, macro: Macro, pending: Pending, more: Callable[[], list[Token]]
    ) -> list[list[Token]] | None:
        wanted = len(macro.parameters or ())
        arguments: list[list[Token]] = [[]]
        definition = Note(macro.span, "defined here")
        notes = () if macro.span.source.is_library else (definition,)
        pending.pop()
        depth = 1
        while True:
            if not pending:
                pending += reversed(more())
            if not pending:
                message = f"the arguments of the macro `{macro.name}` have no closing `)`"
                self.report.error(message, self._use)
                return None
            token = pending.pop()
            if isinstance(token, str):
                self._hidden.remove(token)
                continue
            depth += (token.kind == "LPAREN") - (token.kind == "RPAREN")
            is_in_last = macro.is_variadic and len(arguments) == wanted
            if depth == 0:
                break
            if depth == 1 and token.kind == "COMMA" and not is_in_last:
                arguments.append([])
            elif token.text in self._hidden:
                arguments[-1].append(token._replace(is_painted=True))
            else:
                arguments[-1].append(token)

        if not self._hidden and not self._depth:
            self._use = self._use.to(token.span)
        self._spend(sum(map(len, arguments)))
        if macro.is_variadic and len(arguments) == wanted - 1:
            arguments.append([])
        given = 0 if arguments == [[]] and wanted != 1 else len(arguments)
        if given == wanted:
            return arguments[:wanted]
        least = wanted - macro.is_variadic
        count = f"{'at least ' * macro.is_variadic}{least} argument{'s' * (least != 1)}"
        message = f"the macro `{macro.name}` takes {count}, but is given {given}"
        self.report.error(message, self._use, "", *notes)
        return None

    def _substitute(self, macro: Macro, arguments: list[list[Token]]) -> list[Token]:
        """The body with its parameters replaced. Beside `#` or `##`, they are not expanded."""
        written = dict(zip(macro.parameters or (), arguments, strict=True))
        expanded: dict[str, list[Token]] = {}
        body, result = macro.body, list[Token]()
        left_is_empty = owes_space = False
        for i, token in enumerate(body):
            before = body[i - 1].kind if i else ""
            after = body[i + 1].kind if i + 1 < len(body) else ""
            if token.kind == "PASTE" or (token.kind == "HASH" and written):
                continue
            if token.text not in written:
                piece = [token]
            elif before == "HASH":
                token, before = body[i - 1], body[i - 2].kind if i > 1 else ""
                piece = [_stringize(written[body[i].text], token)]
            elif "PASTE" in (before, after):
                piece = written[token.text]
            else:
                if token.text not in expanded:
                    expanded[token.text] = self._expand_argument(written[token.text])
                piece = expanded[token.text]
            if owes_space:
                token = token._replace(follows_space=True)
            owes_space = not piece and token.follows_space and before != "PASTE"
            if piece and piece[0] is not token:
                self._spend(sum(len(t.text) + 1 for t in piece))
                piece = [_spaced_like(token, piece[0]), *piece[1:]]

            if before != "PASTE" or left_is_empty:
                result += piece
                left_is_empty = not piece
            elif token.text == "__VA_ARGS__" and result[-1].kind == "COMMA":
                # As in gcc, `, ## __VA_ARGS__` drops the comma when nothing follows it.
                result[-1:] = [result[-1], *piece] if piece else []
                left_is_empty = not piece
            elif piece:
                result[-1:] = [self._paste(result[-1], piece[0]), *piece[1:]]
        return result

    def _expand_argument(self, argument: list[Token]) -> list[Token]:
        if self._depth >= limits.NESTING:
            message = f"macro uses are nested deeper than the limit of {limits.NESTING:,} levels"
            raise CompileError(Diagnostic(message, self._use))
        self._depth += 1
        expanded = self.expand(argument)
        self._depth -= 1
        self._owes_space = False
        return expanded

    def _paste(self, left: Token, right: Token) -> Token:
        self._spend(len(left.text) + len(right.text))
        match tokenize(Source(left.text + right.text)):
            case [joined] if joined.text == left.text + right.text:
                return Token(joined.kind, joined.text, left.span, False, left.follows_space)
        message = f"`##` joins {quoted(left)} and {quoted(right)}, which do not make one token"
        self.report.error(message, self._use)
        return left._replace(kind=INVALID)

    def _spend(self, size: int) -> None:
        """Text that is replaced again counts too, or a macro could double up to nothing forever."""
        self._room -= size
        if self._room < 0:
            limit = limits.EXPANDED_SIZE // limits.MEGABYTE
            message = f"macros expand to more than the limit of {limit} MB"
            raise CompileError(Diagnostic(message, self._use, "while expanding this"))


def _spaced_like(model: Token, token: Token) -> Token:
    return Token(token.kind, token.text, token.span, False, model.follows_space, token.is_painted)


def _stringize(argument: list[Token], hash_sign: Token) -> Token:
    words = (
        " " * t.follows_space + (_escaped(t.text) if t.kind in ("STRING", "CHARACTER") else t.text)
        for t in argument
    )
    return hash_sign._replace(kind="STRING", text=f'"{"".join(words).lstrip(" ")}"')


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _predefined(token: Token, use: Span) -> Token:
    if token.text == "__FILE__":
        return token._replace(kind="STRING", text=f'"{_escaped(use.source.name)}"')
    # As in gcc, one that is written in an argument gives its own line.
    is_in_use = token.span.source is use.source and use.start <= token.span.start < use.end
    line = token.span.line if is_in_use else use.line
    return token._replace(kind="INTEGER", text=BUILT_IN.get(token.text, str(line)))
