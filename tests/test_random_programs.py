"""Three ways to run a random program must agree. To see one: `random_program(seed)`."""

import pytest

import glasscc
from support.gcc import run_with_gcc
from support.random_c import random_program

SEEDS = range(10)


@pytest.mark.parametrize("seed", SEEDS)
def test_gcc_the_ir_interpreter_and_the_emulator_agree_on_a_random_program(seed):
    source = random_program(seed)
    program = glasscc.compile(source)
    interpreted, emulated = program.run(on="ir"), program.run(on="mips")
    # These two are compared first, so that a machine without gcc still tests something.
    assert (emulated.stdout, emulated.exit_code) == (interpreted.stdout, interpreted.exit_code)
    assert (emulated.stdout, emulated.exit_code) == run_with_gcc(source)
