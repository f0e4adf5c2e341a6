"""Syntax errors that come of writing C in extended C0, each with its fix.

Each adviser looks for one family of mistakes. What none of them knows gets the general search.
"""

from itertools import islice

from glasscc.diagnostics import Diagnostic
from glasscc.frontend import lr
from glasscc.frontend.dialects.c0.place import STARTS_DECLARATION, TYPES, Place
from glasscc.frontend.recovery import Repair, Stuck
from glasscc.frontend.tokens import END, INVALID, LITERALS, Token, closer_of, quoted

_SIGNS = ("PLUS", "MINUS")
_RELATIONS = ("LT", "LE", "GT", "GE", "EQ", "NE")
_ORDER = "a program is its constants, then its variables, then its functions, then `main`"

# These are ordinary names in C0, so they are mistakes only where a name cannot stand.
_C_WORDS = {
    "break": "a `case` ends by itself, and a loop ends only through its condition",
    "continue": "put the rest of the loop's body under an `if`",
    "goto": "use a loop or an `if`",
    "sizeof": "write the size as a constant",
    "double": "use `float`",
    "enum": "use `const int` for each value",
    "typedef": "write the type itself",
    "static": "delete it; a variable that must outlive a call is global",
    **dict.fromkeys(("struct", "union"), "use a variable or an array for each field"),
    **dict.fromkeys(("long", "short", "signed", "unsigned", "bool", "_Bool"), "use `int`"),
    **dict.fromkeys(("auto", "extern", "inline", "register", "volatile"), "delete it"),
}


def advise(stuck: Stuck) -> Repair | None:
    place = Place(stuck)
    if place.kind() == INVALID:
        return place.abandon(None)  # the lexer has reported it
    advisers = (
        _main,
        _semicolon_after_do,
        _c_word,
        _function,
        _switch,
        _declaration,
        _increment,
        _statement,
        _operand,
    )
    return next(filter(None, (adviser(place) for adviser in advisers)), None)


def _fault(place: Place, message: str, help: str, token: Token | None = None) -> Diagnostic:
    return Diagnostic(message, (token or place.stuck[place.stuck.at]).span, help=help)


def _refuse(place: Place, message: str, help: str, token: Token | None = None) -> Repair:
    return place.abandon(_fault(place, message, help, token))


def _main(place: Place) -> Repair | None:
    stuck, at = place.stuck, place.stuck.at
    if place.kind() == END and place.expects("VOID"):
        fault = _fault(place, "a C0 program ends with `main`", "add `void main() { }`")
        return Repair(fault, at, at, place.words("void main ( ) { }"))
    if place.expects(END):
        if place.kind() not in STARTS_DECLARATION:
            fault = _fault(place, "in C0 nothing follows `main`", "check where its `}` is")
            return Repair(fault, at, len(stuck.tokens) - 1)
        # The rest is read as a program of its own, for the sake of its other mistakes.
        rest = stuck.tokens[at:-1]
        if not any(token.kind == "MAIN" for token in rest):
            rest += place.words("void main ( ) { }")
        fault = _fault(place, "in C0 nothing follows `main`", _ORDER)
        return Repair(fault, 0, len(stuck.tokens) - 1, rest)
    if place.parameters is not None and stuck[place.parameters - 1].kind == "MAIN":
        is_header = at < place.after_parentheses(place.parameters) and not place.is_in_function
        if is_header and place.kind() not in (END, "LBRACE"):
            return _refuse(
                place, "C0's `main` has no result and no parameters", "write `void main()`"
            )
    elif place.kind() == "MAIN" and place.expects("ID"):
        help = "it cannot be called, or name anything else"
        return _refuse(place, "`main` is a keyword in C0", help)
    return None


def _c_word(place: Place) -> Repair | None:
    stuck, at = place.stuck, place.stuck.at
    candidates = [stuck[at - 1], stuck[at]]
    if place.kind(-1) in ("LPAREN", "RPAREN"):
        candidates.append(stuck[at - 2])  # `sizeof(int)`, or a cast such as `(long) x`
    if word := next((token for token in candidates if token.text in _C_WORDS), None):
        if word is stuck[at] and place.expects("SEMICOLON") and word.starts_line:
            return None  # the line before lacks its `;`
        return _refuse(place, f"C0 has no {quoted(word)}", _C_WORDS[word.text], word)
    return None


def _function(place: Place) -> Repair | None:
    if place.parameters is None:
        return None
    stuck, end = place.stuck, place.after_parentheses(place.parameters)
    if stuck[end].kind == "SEMICOLON" and place.opening in STARTS_DECLARATION:
        if stuck[end + 1].kind == "LBRACE":
            return None
        help = "delete this, and define the function before its first call"
        return _refuse(place, "C0 has no prototypes", help, stuck[place.parameters - 1])
    if place.is_in_function:
        return _nested_function(place, end) if stuck[end].kind == "LBRACE" else None
    if place.kind() == "VOID" and place.kind(1) == "RPAREN":
        return _refuse(place, "C0 has no `(void)`", "for no parameters, write `()`")
    if place.kind() == "LBRACKET":
        return _refuse(place, "C0 has no array parameters", "make the array global")
    if place.kind() == "CONST":
        return _refuse(place, "C0 has no `const` parameters", "delete `const`")
    return None


def _nested_function(place: Place, body: int) -> Repair | None:
    kinds = [token.kind for token in place.stuck.tokens]
    if kinds.count("LBRACE") != kinds.count("RBRACE"):
        return None  # more likely, the function before lacks its `}`
    fault = _fault(place, "C0 has no functions inside functions", "move it above this one")
    return Repair(fault, place.start, closer_of(place.stuck.tokens, body) + 1)


def _switch(place: Place) -> Repair | None:
    stuck, at, kind = place.stuck, place.stuck.at, place.kind()
    if kind in ("CASE", "DEFAULT") and place.kind(-1) == "COLON":
        help = "give each label a statement of its own; `;` is one that does nothing"
        fault = _fault(place, "a `case` of C0 never falls through to the next", help)
        return Repair(fault, at, at, place.words(";"))
    if place.opening == "CASE" and place.start < at and kind != "COLON":
        ahead = [place.kind(offset) for offset in range(8)]
        if "COLON" not in ahead or "SEMICOLON" in ahead[: ahead.index("COLON")]:
            return None
        fault = _fault(place, "a `case` of C0 needs a number or a character", "write the value")
        return Repair(fault, place.start + 1, at + ahead.index("COLON"), place.words("0"))
    colon = place.unfinished("COLON")
    if colon is None or kind == END or not place.expects("RBRACE") or place.expects("RETURN"):
        return None
    if kind in ("CASE", "DEFAULT"):
        fault = _fault(place, "in C0 `default` comes last in a `switch`", "move it to the end")
        return Repair(fault, colon - 1, colon, place.words("case 0"))
    if kind == "ELSE" or place.unfinished("SWITCH") is None:
        return None
    depth, end = 0, at
    while stuck[end].kind != END and (
        depth or stuck[end].kind not in ("CASE", "DEFAULT", "RBRACE")
    ):
        depth += (stuck[end].kind == "LBRACE") - (stuck[end].kind == "RBRACE")
        end += 1
    help = "delete this `;`" if kind == "SEMICOLON" else "put `{ }` around its statements"
    braced = [*place.words("{"), *stuck.tokens[colon + 1 : end], *place.words("}")]
    return Repair(_fault(place, "a `case` of C0 holds one statement", help), colon + 1, end, braced)


def _declaration(place: Place) -> Repair | None:
    stuck, kind = place.stuck, place.kind()
    if place.opening not in STARTS_DECLARATION:
        return None
    if kind == "STAR" and place.expects("ID"):
        return _refuse(place, "C0 has no pointers", "use a global variable or array")
    if place.parameters is not None or place.opening == "VOID":
        return None
    if stuck.at == place.start:
        if kind == "CONST" and place.expects("INT"):
            message = "in C0 constants come before variables and functions"
            return _refuse(place, message, "move this above them")
        if place.kind(-1) == "LBRACE":
            message = "C0 has no declarations in inner braces"
        else:
            message = "C0 has no declarations in or after a statement"
        return _refuse(place, message, "move this to the start of the function")
    is_variable = kind in ("SEMICOLON", "COMMA", "ASSIGN", "LBRACKET") and place.kind(-2) in TYPES
    if is_variable and place.expects("LPAREN"):
        return _refuse(place, "in C0 variables come before functions", _ORDER, stuck[stuck.at - 1])
    if kind == "LBRACKET" and place.opening == "CONST":
        return _refuse(place, "C0 has no constant arrays", "delete `const`")
    if place.kind(-1) == "LBRACKET" or (place.expects("RBRACKET") and kind in (*_SIGNS, "STAR")):
        return _refuse(place, "the length of a C0 array is a plain number", "write it in digits")
    if kind == "RBRACE" and place.kind(-1) in ("COMMA", "LBRACE"):
        help = "give every element, with no `,` after the last"
        return _refuse(place, "C0 needs a value before this `}`", help)
    is_operator = kind in (*_SIGNS, "STAR", "SLASH", *_RELATIONS) and place.expects("COMMA")
    is_operand = kind in ("ID", "LPAREN", "STRING") and place.expects("INTEGER")
    if is_operator or is_operand:
        help = "write the value itself, or assign to a variable in a statement"
        return _refuse(place, "a C0 initialiser holds only numbers and characters", help)
    return None


def _increment(place: Place) -> Repair | None:
    """`++` is two signs, so the parser may be past it before it is stuck."""
    stuck = place.stuck
    for index in range(max(place.start, stuck.at - 3), stuck.at + 1):
        first, second = stuck[index], stuck[index + 1]
        if first.kind not in _SIGNS or second.kind != first.kind or second.follows_space:
            continue
        before, after = stuck[index - 1].kind, stuck[index + 2].kind
        if after in ("INTEGER", "FLOATING") or (after != "ID" and before not in ("ID", "RBRACKET")):
            continue
        name = stuck[index - 1] if stuck[index - 1].kind == "ID" else stuck[index + 2]
        x = name.text if name.kind == "ID" else "x"
        both = first._replace(span=first.span.to(second.span))
        help = f"write `{x} = {x} {first.text} 1`"
        return _refuse(place, f"C0 has no `{first.text * 2}`", help, both)
    return None


def _statement(place: Place) -> Repair | None:
    stuck, at, kind = place.stuck, place.stuck.at, place.kind()
    if at == place.start and place.expects("RETURN") and kind in ("STAR", "LPAREN", *LITERALS):
        help = "start with the variable to assign to, or the function to call"
        return _refuse(place, f"no statement of C0 starts with {quoted(stuck[at])}", help)
    if place.opening == "RETURN" and place.is_in_function:
        is_bare = place.kind(-1) == "RETURN" and kind not in ("RBRACE", END)
        is_bare = is_bare and not stuck[at].starts_line  # or else a `;` is missing
        if is_bare or (place.expects("SEMICOLON") and kind in (*_SIGNS, "STAR", "SLASH")):
            value = stuck[place.start + 1].span.to(stuck[place.after_statement() - 2].span).text
            help = f"write `return ({value if len(value) < 40 else '…'});`"
            if place.unfinished("MAIN") is not None:
                help = "`main` returns nothing, so write `return;`"
            return _refuse(place, "C0's `return` needs parentheses around its whole value", help)
    if place.opening == "SCANF" and kind == "STRING":
        if any(token.text == "&" for token in stuck.tokens[at : place.after_statement()]):
            return place.abandon(None)  # the lexer's message about the `&` covers both
        return _refuse(
            place, "C0's `scanf` takes no format", "name the variables alone: `scanf(a, b);`"
        )
    if place.opening == "SCANF" and kind == "LBRACKET":
        help = "read into a variable, and then assign that to the element"
        return _refuse(place, "C0's `scanf` cannot read into an array", help)
    if kind == place.kind(-1) == "STRING":
        return _refuse(place, "C0 does not join neighbouring strings", "write them as one")
    if place.opening == "PRINTF" and kind == "COMMA":
        help = "there are no formats: write one `printf` for each value"
        return _refuse(place, "C0's `printf` takes at most a string and then one value", help)
    if place.opening == "FOR":
        if kind in TYPES:
            help = "declare the variable at the start of the function"
            return _refuse(place, "C0 has no declarations in a `for`", help)
        is_empty = kind in ("SEMICOLON", "RPAREN") and place.kind(-1) in ("LPAREN", "SEMICOLON")
        if (
            is_empty
            or kind == "COMMA"
            or (place.expects("ASSIGN") and kind in ("LBRACKET", "LPAREN"))
        ):
            message = (
                "a `for` of C0 has an assignment to a name, a condition, and another assignment"
            )
            return _refuse(place, message, "write it like `for (i = 0; i < n; i = i + 1)`")
    if place.opening == "ID" and place.is_in_function:
        if kind == "COLON" and at == place.start + 1:
            fault = _fault(place, "C0 has no labels", "use a loop or an `if`")
            return Repair(fault, at - 1, at + 1)
        is_unused = kind in ("SEMICOLON", *_SIGNS, "STAR", "SLASH") and place.expects("ASSIGN")
        if is_unused:
            return _refuse(
                place, "in C0 an expression is not a statement", "assign it, or print it"
            )
    return None


def _semicolon_after_do(place: Place) -> Repair | None:
    """That `;` is an empty statement, which is harmless except where only one statement fits."""
    stuck = place.stuck
    index = stuck.at if place.kind() == "SEMICOLON" else stuck.at - 1
    if stuck[index].kind != "SEMICOLON" or stuck[index - 1].kind != "RPAREN":
        return None
    if _ends_do(stuck.stacks[index]) and stuck.could_read(stuck[index + 1].kind, index):
        help = f"delete it: as a second statement, it cuts off the {quoted(stuck[index + 1])}"
        fault = _fault(place, "C0's `do … while (…)` ends with no `;`", help, stuck[index])
        return Repair(fault, index, index + 1)
    return None


def _ends_do(stack: lr.Stack) -> bool:
    kinds = [entry.top.kind for entry in islice(lr.entries(stack), 6)]
    return kinds == ["RPAREN", "condition", "LPAREN", "WHILE", "statement", "DO"]


def _operand(place: Place) -> Repair | None:
    kind, previous = place.kind(), place.kind(-1)
    if kind == "LBRACKET" and previous == "RBRACKET":
        return _refuse(place, "C0 arrays have at most two dimensions", "fold two of them into one")
    if previous in _SIGNS and place.expects("INTEGER") and kind in ("ID", "LPAREN", "CHARACTER"):
        help = "put the sign and its operand in parentheses, as in `a * (-b)`"
        return _refuse(
            place,
            "inside a C0 expression only a number can have a sign",
            help,
            place.stuck[place.stuck.at - 1],
        )
    if place.expects("CHARACTER"):  # an operand should start here
        if kind in TYPES and previous == "LPAREN" and place.kind(1) == "RPAREN":
            return _refuse(place, "C0 has no casts", "assign the value to a variable of that type")
        if kind == "STRING":
            return _refuse(
                place, "C0 has no string values", "a string can only come first in `printf`"
            )
        if kind in ("PRINTF", "SCANF") and not place.stuck[place.stuck.at].starts_line:
            return _refuse(
                place, f"C0's `{kind.lower()}` has no value", "make it a statement of its own"
            )
    if place.expects("STAR"):  # an operand has just ended
        if kind == "ASSIGN":
            help = "assign in a statement of its own; to compare, write `==`"
            return _refuse(place, "C0 has no assignment inside an expression", help)
        if kind in _RELATIONS:
            help = "a comparison stands alone, as the condition of an `if` or a loop"
            return _refuse(place, "in C0 a comparison is not a value", help)
        if kind == "COMMA" and not place.stuck[place.stuck.at + 1].starts_line:
            return _refuse(place, "C0 has no comma operator", "write separate statements")
    return None
