"""The records of `%%exercise` and `%%answer`. The work is in `glasscc_kernel.marks`."""

from glasscc_kernel.language import Language, lazily

EXERCISE_EXAMPLE = """\
%%exercise frame value --points 2
--- given
How many bytes does `int a[3]` take?
--- solution
12"""

EXERCISE = Language(
    "exercise",
    "Sets an exercise, `%%exercise NAME KIND --points N`, and checks its solution.",
    EXERCISE_EXAMPLE,
    perform=lazily("glasscc_kernel.marks:set_exercise"),
    arguments=lazily("glasscc_kernel.marks:exercise_words"),
    reference=lazily("glasscc_kernel.marks:exercise_reference"),
    complete=lazily("glasscc_kernel.marks:complete_heading"),
)
ANSWER = Language(
    "answer",
    "Marks your answer to an exercise, `%%answer NAME`, and says what is wrong.",
    "%%answer frame\n12",
    perform=lazily("glasscc_kernel.marks:mark_answer"),
    arguments=lazily("glasscc_kernel.marks:answer_words"),
    reference=lazily("glasscc_kernel.marks:answer_reference"),
)
