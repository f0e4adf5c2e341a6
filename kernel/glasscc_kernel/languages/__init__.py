"""The registry of cell languages. To add one, write its module and list it here."""

from glasscc_kernel.languages import automaton, c, mips, py, regex

LANGUAGES = {
    language.name: language
    for language in (c.C, mips.MIPS, regex.REGEX, automaton.AUTOMATON, py.PYTHON)
}
PLAIN = c.C  # the language of a cell that has no magic
