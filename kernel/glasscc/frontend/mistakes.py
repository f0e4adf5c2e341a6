"""The syntax errors that beginners make, and how to recognise each from where the parser stops."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from glasscc.diagnostics import Diagnostic, Note
from glasscc.frontend import guesses, lr
from glasscc.frontend.guesses import edit, skip, starts_line
from glasscc.frontend.recovery import HORIZON, Repair, Stuck
from glasscc.frontend.tokens import (
    END,
    INVALID,
    KEYWORDS,
    SKIPPED,
    TYPE_WORDS,
    Token,
    closer_of,
    made_up,
    quoted,
)
from glasscc.frontend.typedefs import TypeNames

_A_STRING = "a string is an array of `char`, such as `char name[50]`"
_TYPE_ADVICE = {
    "string": _A_STRING,
    "String": _A_STRING,
    "boolean": "write `bool`",
    **dict.fromkeys(("var", "let"), "name the variable's type, such as `int`"),
    **dict.fromkeys(("def", "function"), "start with the type that it returns, such as `int`"),
}
_REFUSED_TYPES = {
    "FILE": "files are not in this subset, so there is no `FILE`",
    "va_list": "variadic definitions are not in this subset, so there is no `va_list`",
    "wchar_t": "wide characters and strings are not in this subset",
    "int64_t": "`long long` is not in this subset, so there is no `int64_t`",
    "uint64_t": "`long long` is not in this subset, so there is no `uint64_t`",
}
_CPP = {
    ("cout", "<<"): "print with `printf`",
    ("cin", ">>"): "read with `scanf`",
    ("std", ":"): "print with `printf`, and read with `scanf`",
    ("using", "namespace"): "remove this line",
}
_OPERATORS = {
    ("=", "<"): "<=", ("=", ">"): ">=", ("<", ">"): "!=", ("==", "="): "==", ("!=", "="): "!=",
    (":", "="): "=", ("=", "/"): "/=", ("=", "%"): "%=", ("=", "="): "==", ("!", "="): "!=",
    ("<", "="): "<=", (">", "="): ">=", ("|", "|"): "||", ("-", ">"): "->", ("+", "="): "+=",
    ("-", "="): "-=", ("*", "="): "*=", ("/", "="): "/=",
}  # fmt: skip
_WORDS = {"and": "&&", "or": "||", "not": "!", "mod": "%", "elif": "else if", "elseif": "else if"}
_HAS_CONDITION = ("IF", "WHILE", "SWITCH")


def suspects(tokens: Sequence[Token]) -> set[Token]:
    """Names that start a statement which parses, but which is a mistake unless they are declared.

    `node *next;` multiplies, and `cout << x;` shifts.
    """
    found = set()
    types = {*_tags(tokens), *_REFUSED_TYPES, *_TYPE_ADVICE}
    has_statements = any(token.kind == "SEMICOLON" for token in tokens)
    for i, token in enumerate(tokens[:-2]):
        if token.kind != "ID" or (i and tokens[i - 1].text not in (";", "{", "}")):
            continue
        j = i + 1
        while tokens[j].kind == "STAR":
            j += 1
        if j > i + 1 and tokens[j].kind == "ID":
            after = tokens[j + 1].kind
            if after == "ASSIGN" or (token.text in types and after != END):
                found.add(token)
        elif (token.text, tokens[i + 1].text) in _CPP and has_statements:
            found.add(token)
    return found


def _tags(tokens: Sequence[Token]) -> dict[str, str]:
    pairs = zip(tokens, tokens[1:], strict=False)
    return {b.text: a.text for a, b in pairs if a.kind in ("STRUCT", "ENUM") and b.kind == "ID"}


class Adviser:
    """Chooses the repair for each syntax error in one unit."""

    def __init__(self, tokens: Sequence[Token], names: TypeNames) -> None:
        self.names = names
        self.tags = _tags(tokens)
        self.doubtful: set[str] = set()  # names in skipped text, which may be types

    def advise(self, stuck: Stuck) -> Repair:
        repair = self._recognise(stuck) or guesses.guess(stuck)
        if repair.tokens and repair.tokens[0].kind == SKIPPED:
            self.doubtful.update(repair.tokens[0].text.split())
        is_after_mistake = any(t.kind == INVALID for t in stuck.tokens[stuck.start : stuck.at + 1])
        if is_after_mistake or (stuck[stuck.at - 1].kind == SKIPPED and stuck.start < stuck.at):
            return replace(repair, diagnostic=None)
        return repair

    def _recognise(self, stuck: Stuck) -> Repair | None:
        mistakes: list[Callable[[Stuck], Repair | None]] = [
            _macro_like_statement, _directive_without_hash, _else_with_condition, _cpp,
            self._tag_without_struct, self._misspelt_word, _misspelt_operator,
            _else_without_if, _commas_in_for, _bare_condition, _implicit_int, _no_parameter_list,
            _semicolon_at_line_end, _untyped_parameter, self._unknown_type, _keyword_as_name,
            _another_language,
        ]  # fmt: skip
        return next(filter(None, (mistake(stuck) for mistake in mistakes)), None)

    def _undeclared_names(self, stuck: Stuck) -> list[int]:
        """The names, at or shortly before the error, that may have been meant as something else."""
        before = stuck.at - 1
        while stuck[before].kind == "STAR":
            before -= 1
        return [
            i
            for i in sorted({stuck.start, before, stuck.at})
            if i >= stuck.start
            and stuck[i].kind == "ID"
            and stuck[i].text not in self.names.declared
            and not self.names.is_type(stuck[i].text, stuck.stacks[i].scope)
        ]

    def _tag_without_struct(self, stuck: Stuck) -> Repair | None:
        for i in self._undeclared_names(stuck):
            name = stuck[i]
            if name.text in self.tags and name.text not in self.doubtful:
                meant = f"{self.tags[name.text]} {name.text}"
                message = f"`{name.text}` is not a type by itself"
                diagnostic = Diagnostic(message, name.span, help=f"write `{meant}`")
                if repair := _if_it_works(stuck, edit(stuck, diagnostic, i, i + 1, meant)):
                    return repair
        return None

    def _misspelt_word(self, stuck: Stuck) -> Repair | None:
        repairs = []
        known = [*KEYWORDS, "bool", "size_t", *sorted(self.names.typedefs)]
        for i in self._undeclared_names(stuck):
            name = stuck[i]
            if name.text in self.doubtful or stuck[i - 1].kind in ("DOT", "ARROW"):
                continue
            guessed = [word for word in known if _is_slip(name.text, word)]
            for meant in [_WORDS[name.text]] if name.text in _WORDS else guessed:
                is_type = KEYWORDS.get(meant) in (None, *TYPE_WORDS) and name.text not in _WORDS
                what = "a type" if is_type else "part of C"
                help = f"did you mean `{meant}`?"
                diagnostic = Diagnostic(f"{quoted(name)} is not {what}", name.span, help=help)
                repairs.append(edit(stuck, diagnostic, i, i + 1, meant))
        repair, rival = stuck.best(repairs, at_least=2), _semicolon_at_line_end(stuck)
        # In `int cont` at the end of a line, the name is right and the `;` is missing.
        if repair and rival and stuck[repair.start - 1].kind in TYPE_WORDS:
            return None
        return repair

    def _unknown_type(self, stuck: Stuck) -> Repair | None:
        for i in self._undeclared_names(stuck):
            name, j = stuck[i], i + 1
            while stuck[j].kind == "STAR":
                j += 1
            is_like_type = stuck[j].kind == "ID" or (j > i + 1 and stuck[j].kind == "RPAREN")
            if (
                not is_like_type
                or stuck[i - 1].kind in TYPE_WORDS
                or not stuck.could_read("INT", i)
            ):
                continue
            message = _REFUSED_TYPES.get(name.text, f"{quoted(name)} is not a type")
            help = _TYPE_ADVICE.get(name.text, "a type must be declared before it is used")
            diagnostic = Diagnostic(message, name.span, help="" if "subset" in message else help)
            return skip(stuck, None if name.text in self.doubtful else diagnostic)
        return None


def _is_slip(typed: str, word: str) -> bool:
    """Whether the two differ by case, by one letter, or by two letters that changed places."""
    a, b = typed.lower(), word.lower()
    if typed == word or len(a) < 2 or abs(len(a) - len(b)) > 1:
        return False
    same = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(a))
    a, b = a[min(same, len(b)) :], b[min(same, len(b)) :]
    is_swap = a[1::-1] + a[2:] == b
    return is_swap or (len(word) > 2 and (a[1:] == b[1:] or a[1:] == b or a == b[1:]))


def _if_it_works(stuck: Stuck, repair: Repair) -> Repair | None:
    return stuck.best([repair], at_least=1)


def _semicolon_at_line_end(stuck: Stuck) -> Repair | None:
    return stuck.best(guesses.semicolons_at_line_ends(stuck), at_least=1)


def _cpp(stuck: Stuck) -> Repair | None:
    for i in (stuck.start, stuck.at - 2):
        if help := _CPP.get((stuck[i].text, stuck[i + 1].text)):
            name = "using namespace" if stuck[i].text == "using" else stuck[i].text
            message = f"`{name}` is C++, which is not in this subset"
            return skip(stuck, Diagnostic(message, stuck[i].span, help=help))
    return None


def _macro_like_statement(stuck: Stuck) -> Repair | None:
    """`#define N 10;` and `#define N = 10` go wrong only where `N` is used."""
    at, token = stuck.at, stuck[stuck.at]
    macro = token.span.text.partition("(")[0].strip()
    if token.kind not in ("SEMICOLON", "ASSIGN") or not macro.isidentifier():
        return None
    if stuck[at + 1 if token.kind == "SEMICOLON" else at - 1].span == token.span:
        return None
    message = f"the macro `{macro}` puts a `{token.text}` here"
    help = f"remove the `{token.text}` from `#define {macro}`: a macro is replaced by all its text"
    return _if_it_works(stuck, edit(stuck, Diagnostic(message, token.span, help=help), at, at + 1))


def _directive_without_hash(stuck: Stuck) -> Repair | None:
    start, word = stuck.start, stuck[stuck.start]
    is_include = word.text == "include" and stuck[start + 1].kind in ("LT", "STRING")
    if not is_include and (word.text, stuck[start + 1].kind) != ("define", "ID"):
        return None
    end = start + 1
    while not starts_line(stuck, end):
        end += 1
    help = f"write `#{word.text}`"
    return skip(stuck, Diagnostic(f"missing `#` before `{word.text}`", word.span, help=help), end)


def _else_with_condition(stuck: Stuck) -> Repair | None:
    start = stuck.start
    if stuck[start - 1].kind != "ELSE" or stuck[start].kind != "LPAREN":
        return None
    help = "to test another condition, write `else if`"
    diagnostic = Diagnostic("`else` takes no condition", stuck[start].span, help=help)
    return _if_it_works(stuck, edit(stuck, diagnostic, start, start, "if"))


def _misspelt_operator(stuck: Stuck) -> Repair | None:
    for i in (stuck.at - 1, stuck.at):
        first, second = stuck[i], stuck[i + 1]
        if meant := _OPERATORS.get((first.text, second.text)):
            typed = first.text + " " * second.follows_space + second.text
            span = first.span.to(second.span)
            diagnostic = Diagnostic(f"`{typed}` is not an operator", span, help=f"write `{meant}`")
            if repair := _if_it_works(stuck, edit(stuck, diagnostic, i, i + 2, meant)):
                return repair
    return None


def _else_without_if(stuck: Stuck) -> Repair | None:
    at, message = stuck.at, "this `else` has no `if`"
    if stuck[at].kind != "ELSE" or stuck.start != at:
        return None
    depth, i = 0, at - 1
    while i >= 0 and depth >= 0 and (depth or stuck[i].kind not in ("IF", "ELSE")):
        depth += (stuck[i].kind == "RBRACE") - (stuck[i].kind == "LBRACE")
        i -= 1
    diagnostic = Diagnostic(message, stuck[at].span)
    if depth == 0 and stuck[i].kind == "IF":
        body = closer_of(stuck.tokens, i + 1) + 1
        for extra in (body, at - 1) if stuck[at - 2].kind == "RBRACE" else (body,):
            if stuck[extra].kind == "SEMICOLON":
                note = Note(stuck[extra].span, "this `;` ends the `if`")
                diagnostic = replace(diagnostic, notes=(note,), help="remove the `;`")
                repair = _if_it_works(stuck, edit(stuck, diagnostic, extra, extra + 1))
                return repair or edit(stuck, diagnostic, at, at + 1)
        note = Note(stuck[i].span, "this `if` has ended by then")
        help = "to give an `if` several statements, put them between `{` and `}`"
        diagnostic = replace(diagnostic, notes=(note,), help=help)
    return edit(stuck, diagnostic, at, at + 1)


def _commas_in_for(stuck: Stuck) -> Repair | None:
    start = stuck.start
    if stuck[start].kind != "FOR" or stuck[start + 1].kind != "LPAREN":
        return None
    end = closer_of(stuck.tokens, start + 1)
    header, depth, separators = stuck.tokens[start:end], 0, []
    for i, token in enumerate(header):
        depth += (token.kind == "LPAREN") - (token.kind == "RPAREN")
        if depth == 1 and token.kind in ("COMMA", "SEMICOLON"):
            separators.append(i)
    commas = [i for i in separators if header[i].kind == "COMMA"]
    if len(separators) - len(commas) >= 2 or stuck.at > end or stuck[end].kind == END:
        return None
    help = "for example, `for (i = 0; i < n; i++)`"
    if commas and len(separators) == 2:
        message = "the three parts of a `for` are separated by `;`, not by `,`"
        diagnostic = Diagnostic(message, header[commas[0]].span, help=help)
        for i in commas:
            header[i] = made_up(";", header[i].span)
        return _if_it_works(stuck, Repair(diagnostic, start, end, header)) or skip(
            stuck, diagnostic
        )
    if stuck.best([guesses.missing(stuck, ";", stuck.at)], at_least=3) and stuck.at < end:
        return guesses.missing(stuck, ";", stuck.at)
    message = "a `for` needs three parts, with two `;` between them"
    return skip(stuck, Diagnostic(message, stuck[start].span.to(stuck[end].span), help=help))


def _bare_condition(stuck: Stuck) -> Repair | None:
    at, before = stuck.at, stuck[stuck.at - 1]
    diagnostic = Diagnostic("the whole condition must be between `(` and `)`", stuck[at].span)
    if before.kind in _HAS_CONDITION:
        return stuck.best([guesses.missing(stuck, "(", at)], HORIZON) or skip(stuck, diagnostic)
    if stuck[at].kind in ("AND", "OR") and before.kind == "RPAREN" and at == stuck.start:
        if stuck[at + 1].kind == "LPAREN":
            joined = Repair(diagnostic, at - 1, at + 2, [stuck[at]])
            return _if_it_works(stuck, joined) or skip(stuck, diagnostic)
        return _if_it_works(stuck, Repair(diagnostic, at - 1, at)) or skip(stuck, diagnostic)
    return None


def _implicit_int(stuck: Stuck) -> Repair | None:
    start, name = stuck.start, stuck[stuck.start]
    if name.kind != "ID" or stuck[start + 1].kind != "LPAREN":
        return None
    is_inside = any(entry.top.kind == "LBRACE" for entry in lr.entries(stuck.stacks[start]))
    if is_inside or stuck[closer_of(stuck.tokens, start + 1) + 1].kind != "LBRACE":
        return None
    help = f"C no longer assumes `int`: write `int {name.text}`"
    diagnostic = Diagnostic(f"the function {quoted(name)} has no return type", name.span, help=help)
    repair = _if_it_works(stuck, edit(stuck, diagnostic, start, start + 1, f"int {name.text}"))
    return repair or skip(stuck, diagnostic)


def _no_parameter_list(stuck: Stuck) -> Repair | None:
    at, before = stuck.at, stuck[stuck.at - 1]
    if stuck[at].kind != "LBRACE" or not stuck.could_read("ASSIGN", at):
        return None
    if stuck[stuck.start].kind not in (*TYPE_WORDS, "STATIC", "CONST", "STRUCT"):
        return None
    close = closer_of(stuck.tokens, at)
    if not any(token.kind in ("SEMICOLON", "RETURN") for token in stuck.tokens[at:close]):
        return _if_it_works(stuck, guesses.missing(stuck, "=", at))
    message = f"the function {quoted(before)} has no parameter list"
    diagnostic = Diagnostic(message, before.span, help=f"write `{before.text}(void)`")
    return _if_it_works(stuck, edit(stuck, diagnostic, at, at, "( )"))


def _untyped_parameter(stuck: Stuck) -> Repair | None:
    at, name = stuck.at, stuck[stuck.at]
    is_alone = name.kind == "ID" and stuck[at + 1].kind in ("COMMA", "RPAREN")
    if not is_alone or stuck[at - 1].kind not in ("LPAREN", "COMMA"):
        return None
    if stuck[at - 1].kind == "COMMA":
        help = "each parameter needs its own type, as in `(int a, int b)`"
        diagnostic = Diagnostic(f"the parameter {quoted(name)} has no type", name.span, help=help)
        return _if_it_works(stuck, edit(stuck, diagnostic, at, at + 1, f"int {name.text}"))
    message = "K&R parameter lists, which give names without types, are not in this subset"
    diagnostic = Diagnostic(message, name.span, help=f"give each a type, as in `int {name.text}`")
    body = closer_of(stuck.tokens, at - 1) + 1
    if stuck[body].kind in ("SEMICOLON", "COMMA"):
        return skip(stuck, diagnostic)
    while stuck[body].kind not in ("LBRACE", "RBRACE", END):
        body += 1
    if stuck[body].kind != "LBRACE":
        return skip(stuck, diagnostic)
    return skip(stuck, diagnostic, min(closer_of(stuck.tokens, body) + 1, len(stuck.tokens) - 1))


def _keyword_as_name(stuck: Stuck) -> Repair | None:
    for i in (stuck.at, stuck.at - 1):
        is_declared = stuck[i - 1].kind in (*TYPE_WORDS, "STAR", "COMMA", "DOT", "ARROW")
        is_followed = stuck[i + 1].text in ("=", ";", ",", "[", ")")
        is_type = stuck[i].kind in TYPE_WORDS and stuck[i + 1].text in ("[", ")")
        if stuck[i].text in KEYWORDS and is_declared and is_followed and not is_type:
            message = f"{quoted(stuck[i])} is a keyword, so it cannot be used as a name"
            return skip(stuck, Diagnostic(message, stuck[i].span))
    return None


def _another_language(stuck: Stuck) -> Repair | None:
    """What would be right in Java, C++, Python, or a larger C."""
    at = stuck.at
    before, token = stuck[at - 1].kind, stuck[at].kind
    is_field = not stuck.could_read("RETURN", stuck.start)
    if token == "LBRACKET" and before in TYPE_WORDS:
        message, help = "the `[]` of an array goes after its name", "for example, `int marks[10]`"
    elif token == "AMPERSAND" and before in TYPE_WORDS:
        message, help = "references are not in this subset", "they are C++: use a pointer, `int *p`"
    elif token == "ASSIGN" and is_field:
        message, help = "a field cannot have an initial value", "give it one in each variable"
    elif token == "LBRACE" and before == "ASSIGN":
        message = "a list in braces can only give a variable its value where it is declared"
        help = "assign to the elements or fields one at a time"
    elif token == "COLON" and before == "QUESTION":
        message, help = "`?:` with no middle operand is not in this subset", ""
    elif before == "LBRACKET" and token in ("STATIC", "CONST", "RESTRICT", "VOLATILE"):
        message, help = f"`{stuck[at].text}` inside `[]` is not in this subset", "leave it out"
    elif stuck[at - 1].text == "new" and token in ("ID", "STRUCT", *TYPE_WORDS):
        message, help = "`new` is C++, which is not in this subset", "allocate with `malloc`"
    else:
        return None
    return skip(stuck, Diagnostic(message, stuck[at].span, help=help))
