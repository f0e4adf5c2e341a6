import pytest


@pytest.mark.parametrize(
    ("cell", "magic"),
    [
        ("main: li $t0, 6\nsyscall", "%%mips"),
        ("(1) s = 0\n(2) goto (1)", "%%ir"),
        ("E -> E + T | T\nT -> id", "%%grammar"),
        ("program p;\nbegin end.", "%%pascal"),
        ("ir --show cfg\nx = 1", "%%ir"),
    ],
)
def test_a_cell_that_lacks_its_magic_gets_one_error_that_names_it(kernel, cell, magic):
    error = kernel.run(cell).error
    assert f"`{magic}`" in error and error.count("error:") == 1


@pytest.mark.parametrize("cell", ["p->nxt", "/*\nE -> T\n*/ int x = y;", "c = 1;\nc"])
def test_a_mistake_in_c_is_not_blamed_on_a_magic(kernel, cell):
    error = kernel.run(cell).error
    assert "error:" in error and "%%" not in error
