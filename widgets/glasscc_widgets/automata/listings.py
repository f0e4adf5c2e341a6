"""A DFA as C, in both styles, side by side."""

from markupsafe import Markup

from glasscc.automata.c_code import CodeStyle, as_c
from glasscc.automata.machines import DFA
from glasscc_widgets.automata.panels import is_small
from glasscc_widgets.colouring import C, coloured
from glasscc_widgets.markup import tag
from glasscc_widgets.picture import Picture, picture

TITLES: dict[CodeStyle, str] = {"switch": "A switch on the state", "table": "Driven by a table"}
LONGEST_LISTING, WINDOW = 150_000, 2_000  # in characters


def listings(dfa: DFA) -> Picture:
    panes, texts, notes = [], [], []
    for style, title in TITLES.items():
        code = as_c(dfa, style).rstrip("\n")
        is_whole = is_small(dfa) and len(code) <= LONGEST_LISTING
        if not is_whole:
            lines, code = code.count("\n") + 1, code[:WINDOW].rpartition("\n")[0] + "\n…"
            notes.append(
                f"This is the start of {lines:,} lines. For them all, call "
                f'`glasscc.automata.c_code.as_c(last.minimal_dfa(), "{style}")` in a `%%py` cell.'
            )
        button = tag("span", tag("button", "Copy", type="button"), hidden=True)
        heading = tag("div", tag("b", title), button if is_whole else None, class_="gc-pane-title")
        listing = tag("pre", Markup("\n").join(coloured(code, C)), class_="gc-scroll", tabindex=0)
        panes.append(tag("div", heading, listing))
        texts.append(f"// {title}\n{code}")
    return picture(
        tag("div", panes, class_="gc-listings"),
        "\n\n".join(texts),
        title="C code",
        caption='The minimal DFA. Paste either into a C cell, and call `matches("…")`.',
        notes=notes,
        styles=["automata.css"],
        scripts=["copy.js"],
    )
