"""What a course language decides for itself. One checker reads this record for all four."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    title: str  # as messages name it
    built_ins: tuple[str, ...] = ()  # functions of `libc/courses.c` that need no declaration
    numbers_errors: bool = False  # the course grades each mistake by a number and a line

    # Types
    converts: bool = False  # `int`, `char` and `float` turn into one another silently
    assigns_blocks: bool = False  # `=` copies an array or a struct, up to the shorter side
    ignores_lengths: bool = False  # array types match if their elements and dimensions do
    structural: bool = False  # structs match by their fields, not by their names
    allows_empty_arrays: bool = False

    # Declarations
    needs_main: bool = False
    main_takes_nothing: bool = False  # and returns `int` or `void`
    functions_apart: bool = False  # a global may share its name with a function
    defines_all_declared: bool = False  # even a function that is never called
    needs_a_return: bool = False  # somewhere in each function that has a result
    flat_initialisers: bool = False  # `{1, 2, 3}` fills any array in row-major order

    # Expressions
    assigns_in_brackets: bool = False  # `(a) = 1`
    stops_at_negative_subscript: bool = False
    truth_by_jumps: bool = False  # the course's IR cannot keep a comparison in a variable
