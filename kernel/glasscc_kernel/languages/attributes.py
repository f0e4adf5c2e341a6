"""An attribute grammar: its class, and the evaluation of an input."""

from functools import partial

from glasscc_kernel.flags import AT, INPUT, LIVE, SAVE, SHOW
from glasscc_kernel.language import Drawing, Language, lazily
from glasscc_kernel.languages.scanning import FILE

EXAMPLE = """\
%%attributes --input "9 - 5 - 2"
E -> E1 - num    { E.val = E1.val - num.val }
E -> num         { E.val = num.val }"""

PICTURES = {
    "tree": "The parse tree of `--input`, with the value of every attribute.",
    "dependencies": "The dependency graph, over the parse tree.",
    "order": "Evaluation in a topological order, each equation with its values put in.",
    "stack": "The LR parse with its value stack, for an S-attributed grammar.",
}


def pictures() -> dict[str, Drawing]:
    draw = lazily("glasscc_kernel.languages.attribute_pictures:draw")
    return {name: Drawing(summary, partial(draw, name)) for name, summary in PICTURES.items()}


ATTRIBUTES = Language(
    "attributes",
    "An attribute grammar: annotated trees, dependency graphs and orders of evaluation.",
    EXAMPLE,
    lazily("glasscc_kernel.languages.attribute_trials:read"),
    flags=(SHOW, INPUT, AT, SAVE, LIVE, FILE),
    pictures=pictures,
    default_pictures=("tree", "dependencies"),
    echo=lazily("glasscc_kernel.languages.attribute_pictures:echo"),
    workbench=lazily("glasscc_kernel.languages.attribute_bench:bench"),
    suffixes=(".ag", ".sdd", ".attributes"),
)
