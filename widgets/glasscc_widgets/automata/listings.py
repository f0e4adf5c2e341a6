"""A DFA as C, in both styles, side by side."""

from glasscc.automata.c_code import CodeStyle, as_c
from glasscc.automata.machines import DFA
from glasscc_widgets.automata.panels import is_small
from glasscc_widgets.c_listings import Listing, c_listings
from glasscc_widgets.picture import Picture

TITLES: dict[CodeStyle, str] = {"switch": "A switch on the state", "table": "Driven by a table"}
WHOLE = 'For them all, call `glasscc.automata.c_code.as_c(last.minimal_dfa(), "{}")` in `%%py`.'


def listings(dfa: DFA) -> Picture:
    both = [
        Listing(title, as_c(dfa, style), WHOLE.format(style), is_small(dfa))
        for style, title in TITLES.items()
    ]
    caption = 'The minimal DFA. Paste either into a C cell, and call `matches("…")`.'
    return c_listings(both, "C code", caption)
