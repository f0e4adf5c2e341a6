"""The registry of kinds of exercise. To add one, write its module and list it here."""

from glasscc.homework.kinds import (
    ambiguous,
    attributes,
    c,
    grammar,
    mips,
    output,
    py,
    regular,
    tables,
    text,
    value,
)

KINDS = {
    kind.name: kind
    for kind in (
        value.VALUE,
        text.TEXT,
        py.PY,
        regular.REGEX,
        regular.NFA_KIND,
        regular.DFA_KIND,
        grammar.GRAMMAR,
        ambiguous.AMBIGUOUS,
        attributes.ATTRIBUTES,
        c.C,
        mips.MIPS,
        output.OUTPUT,
        *tables.KINDS,
        # Keep one kind to a line.
    )
}
