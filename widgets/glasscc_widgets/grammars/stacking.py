"""Several pictures as one, for a name such as `slr` that stands for an automaton and a table."""

from collections.abc import Sequence

from glasscc import limits
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture, one_below_another


def stacked(parts: Sequence[Picture], saved: Picture | None = None) -> Picture:
    """A page holds them all. The other formats hold the one that is `saved`, or else the first."""
    saved, kept = saved or parts[0], list(parts)
    note = aside(
        f"A part is left out, as a picture is limited to {limits.PICTURE_SIZE // limits.MEGABYTE} "
        "MB. `--show automaton`, `--show table` and `--show conflicts` each draw one part."
    )
    while len(kept) > 1 and sum(part.size for part in (*kept, note)) > limits.PICTURE_SIZE:
        kept.remove(max((part for part in kept if part is not saved), key=lambda part: part.size))
    if len(kept) < len(parts):
        kept.append(note)
    text = "\n\n".join(part.text for part in kept if part.text)
    return Picture(one_below_another(*kept), text, saved.exports)
