"""What the pictures of FIRST and FOLLOW, the LL(1) table and the predictive parse share."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

from glasscc.grammars.rules import EMPTY, Production, Rules
from glasscc_widgets.automata.wording import counted, listed, quoted
from glasscc_widgets.figure import Colour
from glasscc_widgets.picture import Picture, cut_short
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Phrase, Piece, Row, Scene, Table

LONG_TABLE = 20  # rows; a longer table can be filtered

Item = TypeVar("Item")


def key(*parts: object) -> str:
    """Different parts give different keys, whatever characters the symbols hold."""
    return repr(parts)


def rule_key(production: Production) -> str:
    return key("rule", production.number)


def place_key(production: Production, position: int) -> str:
    return key("place", production.number, position)


def colour_of(rules: Rules, symbol: str) -> Colour:
    """As in a parse tree."""
    return "blue" if symbol in rules.by_head else "text" if symbol == EMPTY else "green"


def between(separator: str | Piece, pieces: Iterable[Piece]) -> list[str | Piece]:
    return [part for piece in pieces for part in (separator, piece)][1:]


def rule_cell(rules: Rules, production: Production) -> Phrase:
    """Its number, and the production with a key on each symbol of the body."""
    body = (
        Piece(symbol, place_key(production, position), colour_of(rules, symbol))
        for position, symbol in enumerate(production.body or [EMPTY])
    )
    number = f"({production.number})".rjust(len(f"({rules.productions[-1].number})"))
    head = Piece(production.head, colour="blue")
    return [Piece(f"{number}  ", colour="quiet"), head, " → ", *between(" ", body)]


def rule(production: Production) -> str:
    """For a sentence."""
    return f"({production.number}) {quoted(production, 80)}"


def symbols(members: Sequence[str], last: str = "and") -> str:
    return listed([quoted(member) for member in members], last)


def set_name(kind: str, of: str) -> str:
    return quoted(f"{kind}({of})", 80)


def ordering(rules: Rules) -> Callable[[Collection[str]], list[str]]:
    """Sorts a set as the terminals appear in the grammar, then the end marker, then ε."""
    rank = {member: n for n, member in enumerate([*rules.terminals, rules.end, EMPTY])}
    return lambda members: sorted(members, key=rank.__getitem__)


def separator(members: Sequence[str]) -> str:
    """Blanks, where a comma could be taken for a member."""
    return "  " if "," in members else ", "


def braced(members: Sequence[str]) -> str:
    return f"{{ {separator(members).join(members)} }}" if members else "∅"


def braced_pieces(members: Sequence[Piece]) -> Phrase:
    marks = "{ ", separator([member.text for member in members]), " }"
    opening, comma, closing = (Piece(text, colour="quiet") for text in marks)
    return [opening, *between(comma, members), closing] if members else Piece("∅", colour="quiet")


def left_out(rules: Rules) -> list[str]:
    """The note that a picture of the table owes its reader, if the table ignores some rules."""
    if rules.start not in rules.productive:
        return [f"{quoted(rules.start)} derives no sentence, so the table has no entries."]
    useful = set(rules.useful.productions)
    idle = [rule(production) for production in rules.productions if production not in useful]
    why = f"The table and its sets leave out {counted(len(idle), 'useless rule')}"
    return [f"{why}, which no sentence needs: {listed(idle)}."] if idle else []


def plain_listing(
    title: str,
    headings: Sequence[str],
    items: Sequence[Item],
    cells: Callable[[Item], Sequence[str]],
    text: Callable[[Sequence[Item]], str],
    notes: Sequence[str],
    at: int | None,
) -> Picture:
    """The last resort of a very large grammar: as many rows as fit, with no steps."""
    shown = min(len(items), 4_000)
    while True:
        table = Table(headings, [Row(cells(item)) for item in items[:shown]], is_searchable=True)
        said = ["There are too many steps to play, so this is the result.", *notes]
        said += cut_short(shown, len(items), "rows")
        try:
            return play(Scene(title, [[Panel("", table)]], (), text(items[:shown]), "", said), at)
        except TooBig:
            if not shown:
                raise
            shown //= 2
