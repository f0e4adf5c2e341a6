"""Every way to run a random program must agree. To see one: `random_program(seed)`."""

import functools
import random

import pytest

import glasscc
from glasscc import libc
from glasscc.ir.interpreter import interpret
from glasscc.ir.references import joined
from glasscc.machine.console import Console
from glasscc.optimize.schedule import NAMES, O1, Options, optimise, stages
from glasscc.runtime.launch import Launch
from glasscc.targets import BACKENDS
from support.gcc import run_with_gcc
from support.random_c import random_program
from support.random_loops import random_loops
from support.targets import run_on

SEEDS = range(10)


@pytest.mark.parametrize("seed", SEEDS)
def test_gcc_the_ir_interpreter_and_the_emulator_agree_on_a_random_program(seed):
    source = random_program(seed)
    program = glasscc.compile(source)
    interpreted, emulated = program.run(on="ir"), program.run(on="mips")
    # These two are compared first, so that a machine without gcc still tests something.
    assert (emulated.stdout, emulated.exit_code) == (interpreted.stdout, interpreted.exit_code)
    assert (emulated.stdout, emulated.exit_code) == run_with_gcc(source)


@pytest.mark.parametrize("target", BACKENDS)
@pytest.mark.parametrize("level", [0, 1])
@pytest.mark.parametrize("generate, seed", [(random_program, 20), (random_loops, 22)])
def test_every_target_agrees_with_the_ir_interpreter(generate, seed, level, target):
    expected = run_on(compiled(generate, seed, 0), "ir")
    assert run_on(compiled(generate, seed, level), target) == expected


@functools.cache
def compiled(generate, seed, level):
    return glasscc.compile(generate(seed), optimize=level)


def behaviour(module, on):
    library = libc.needed_by(module)
    if on == "ir":
        result = interpret(joined(module, library), Console(""))
    else:
        result = Launch(module, library).machine(Console("")).run()
    return result.stdout, result.exit_code


def check_every_pass(source, passes=O1):
    lowered = glasscc.compile(source).translation.module
    expected, previous = behaviour(lowered, "ir"), lowered
    for name, module in stages(lowered, Options(passes)):
        if module.functions != previous.functions:
            assert behaviour(module, "ir") == expected, name
        previous = module
    for registers in (None, 3):
        assert behaviour(optimise(lowered, Options(passes, registers)), "mips") == expected


@pytest.mark.parametrize("generate", [random_program, random_loops])
@pytest.mark.parametrize("seed", range(6))
def test_no_pass_changes_what_a_program_does_nor_do_three_registers(generate, seed):
    check_every_pass(generate(seed))


@pytest.mark.parametrize("seed", range(6, 12))
def test_the_passes_may_run_in_any_order(seed):
    check_every_pass(random_loops(seed), random.Random(seed).choices(NAMES, k=20))
