"""C that we have generated, coloured, with a button to copy it."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from glasscc_widgets.colouring import C, coloured
from glasscc_widgets.markup import tag
from glasscc_widgets.picture import Picture, picture

LONGEST_LISTING, WINDOW = 150_000, 2_000  # in characters


class Listing(NamedTuple):
    title: str
    code: str
    whole: str  # a sentence that says how to get all of it, if only its start is shown
    may_be_whole: bool = True


def c_listings(
    listings: Sequence[Listing], title: str, caption: str, notes: Sequence[str] = ()
) -> Picture:
    panes, texts, notes = [], [], list(notes)
    for listing in listings:
        code = listing.code.rstrip("\n")
        button = tag("span", tag("button", "Copy", type="button"), hidden=True)
        if not listing.may_be_whole or len(code) > LONGEST_LISTING:
            notes.append(f"This is the start of {len(code.splitlines()):,} lines. {listing.whole}")
            code, button = code[:WINDOW].rpartition("\n")[0] + "\n…", Markup()
        heading = tag("div", tag("b", listing.title), button, class_="gc-pane-title")
        lines = tag("pre", Markup("\n").join(coloured(code, C)), class_="gc-scroll", tabindex=0)
        panes.append(tag("div", heading, lines))
        texts.append(f"// {listing.title}\n{code}" if len(listings) > 1 else code)
    return picture(
        tag("div", panes, class_="gc-listings"),
        "\n\n".join(texts),
        title=title,
        caption=caption,
        notes=notes,
        styles=["automata.css"],
        scripts=["copy.js"],
    )
