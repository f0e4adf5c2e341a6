"""A regular expression, and the machines that it leads to."""

from glasscc_kernel.flags import AT, INPUT, LIVE, SAVE, SHOW
from glasscc_kernel.language import Drawing, Flag, Language, Reading, Request
from glasscc_kernel.languages import regular, scanning
from glasscc_kernel.languages.regular import COMPARE, COMPARISON
from glasscc_kernel.languages.scanning import ALPHABET, FILE

EXAMPLE = """\
%%regex --show nfa,dfa,min
(a|b)*abb"""

PLUS_IS_UNION = Flag(
    "--plus-is-union", "", "Read `(0+1)*` as `(0|1)*`, as some books do.", lambda _: True, False
)
THOMPSON = Flag(
    "--thompson",
    "BOOK",
    "How to concatenate: `dragon` (the default) merges two states, and `louden` adds an ε-edge.",
    str.lower,
    "dragon",
    choices=("dragon", "louden"),
)


def read(request: Request) -> Reading:
    from glasscc.automata.regex import Regex

    regex = Regex(
        scanning.source_of(request),
        request[ALPHABET],
        plus_is_union=request[PLUS_IS_UNION],
        thompson="louden" if request[THOMPSON] == "louden" else "dragon",
    )
    return Reading(regex, regex.warnings, unasked=("run",) * (request[INPUT] is not None))


def pictures() -> dict[str, Drawing]:
    from glasscc_widgets.automata.growth import growth_of

    growth = Drawing(
        "A plot of the machines' sizes, as the last count, such as `{8}`, runs up from 0.",
        lambda regex, request: growth_of(regex, request[PLUS_IS_UNION]),
    )
    summary = "Thompson's construction, with each subexpression beside its fragment."
    return scanning.pictures(summary) | {"compare": COMPARISON, "growth": growth}


REGEX: Language = Language(
    "regex",
    "A regular expression, taken step by step to an NFA, a DFA and the minimal DFA.",
    EXAMPLE,
    read,
    flags=(SHOW, INPUT, LIVE, COMPARE, AT, SAVE, ALPHABET, PLUS_IS_UNION, THOMPSON, FILE),
    pictures=pictures,
    default_pictures=("nfa", "dfa", "min"),
    echo=scanning.echo,
    workbench=lambda request: regular.bench(REGEX, request, regular.FOR_EXPRESSIONS),
    suffixes=(".regex", ".re"),
)
