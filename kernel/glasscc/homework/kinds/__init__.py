"""The registry of kinds of exercise. To add one, write its module and list it here."""

from glasscc.homework.kinds import (
    ambiguous,
    analyses,
    attributes,
    blocks,
    c,
    colouring,
    grammar,
    ir,
    mips,
    output,
    pcode,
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
        blocks.BLOCKS,
        *analyses.KINDS,
        colouring.COLOURING,
        ir.IR,
        pcode.PCODE,
        # Keep one kind to a line.
    )
}
