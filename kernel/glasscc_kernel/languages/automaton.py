"""A finite automaton: arrows, a book's transition table, or a JFLAP file."""

from glasscc.diagnostics import Report
from glasscc_kernel.flags import AT, INPUT, LIVE, SAVE, SHOW
from glasscc_kernel.language import Drawing, Language, Reading, Request
from glasscc_kernel.languages import regular, scanning
from glasscc_kernel.languages.regular import COMPARE, COMPARISON
from glasscc_kernel.languages.scanning import ALPHABET, FILE

EXAMPLE = """\
%%automaton --show dfa,regex
start q0
accept q2
q0 -a,b-> q0
q0 -a-> q1
q1 -b-> q2"""


def read(request: Request) -> Reading:
    from glasscc.automata.machine_reader import read_automaton
    from glasscc_widgets.automata.panels import is_deterministic

    report = Report()
    machine = read_automaton(scanning.source_of(request), report, request[ALPHABET])
    unasked = ("run",) if request[INPUT] is not None else ("min",) * is_deterministic(machine)
    return Reading(machine, report.diagnostics, unasked=unasked)


def pictures() -> dict[str, Drawing]:
    summary = "The machine as you typed it, beside its table."
    return scanning.pictures(summary) | {"compare": COMPARISON}


AUTOMATON: Language = Language(
    "automaton",
    "A finite automaton, deterministic or not: as arrows, as a table, or from JFLAP.",
    EXAMPLE,
    read,
    flags=(SHOW, INPUT, LIVE, COMPARE, AT, SAVE, ALPHABET, FILE),
    pictures=pictures,
    default_pictures=("dfa", "min"),
    echo=scanning.echo,
    workbench=lambda request: regular.bench(AUTOMATON, request, regular.FOR_MACHINES),
    suffixes=(".automaton", ".fa", ".jff"),
)
