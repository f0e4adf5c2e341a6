"""What the optimiser's kinds are given: code, and numbers on the `%%exercise` line."""

import re

from glasscc.homework.exercise import Exercise, refuse
from glasscc.ir import code as ir
from glasscc.ir_program import IrProgram, read_ir

LIVE_OUT = "--live-out"
MOST_INSTRUCTIONS = 200  # in code that is to be analysed by hand


def program_of(exercise: Exercise) -> IrProgram:
    if exercise.given is None:
        refuse(f"`{exercise.name}` needs a `--- given` with three-address code", exercise.span)
    return read_ir(exercise.given, names_in(exercise, LIVE_OUT))


def function_of(exercise: Exercise) -> tuple[IrProgram, ir.Function]:
    """For a kind that is marked entry by entry."""
    forbid_tests(exercise)
    program = program_of(exercise)
    if len(functions := program.module.functions) != 1:
        refuse(f"a `{exercise.kind}` exercise is about one function, or a fragment", exercise.span)
    if len(functions[0].body) > MOST_INSTRUCTIONS:
        refuse(f"the code is past the limit of {MOST_INSTRUCTIONS} instructions", exercise.span)
    return program, functions[0]


def forbid_tests(exercise: Exercise) -> None:
    if exercise.tests:
        message = f"a `{exercise.kind}` exercise is marked by its entries, not by tests"
        refuse(message, exercise.span)


def names_in(exercise: Exercise, option: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"[^\s,{}]+", exercise.options.get(option, ""))))


def number_in(exercise: Exercise, option: str) -> int | None:
    if option not in exercise.options:
        return None
    if not re.fullmatch(r"[0-9]{1,9}", text := re.sub("[,_]", "", exercise.options[option])):
        refuse(f"`{option}` needs a whole number", exercise.span)
    return int(text)
