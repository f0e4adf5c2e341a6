"""The registry of cell languages. To add one, write its module and list it here."""

from glasscc_kernel.languages import (
    attributes,
    automaton,
    c,
    exercises,
    grammar,
    graph,
    heap,
    ir,
    lexer,
    mips,
    pascal,
    pcode,
    py,
    regex,
    types,
)

LANGUAGES = {
    language.name: language
    for language in (
        c.C,
        mips.MIPS,
        ir.IR,
        pcode.PCODE,
        regex.REGEX,
        automaton.AUTOMATON,
        lexer.LEXER,
        grammar.GRAMMAR,
        attributes.ATTRIBUTES,
        types.TYPES,
        pascal.PASCAL,
        heap.HEAP,
        graph.GRAPH,
        py.PYTHON,
        exercises.EXERCISE,
        exercises.ANSWER,
    )
}
PLAIN = c.C  # the language of a cell that has no magic
