"""The registry of kinds of exercise. To add one, write its module and list it here."""

from glasscc.homework.kinds import py, text, value

KINDS = {
    kind.name: kind
    for kind in (
        value.VALUE,
        text.TEXT,
        py.PY,
        # Keep one kind to a line.
    )
}
