"""The registry of kinds of exercise. To add one, write its module and list it here."""

from glasscc.homework.kinds import text

KINDS = {
    kind.name: kind
    for kind in (
        text.TEXT,
        # Keep one kind to a line.
    )
}
