def test_calls_and_profile_follow_a_run_into_earlier_cells(kernel):
    kernel.run("int twice(int n) {\n    return 2 * n;\n}")
    reply = kernel.run("%%c --show calls,profile\nint x = 4;\ntwice(x)")
    assert reply.value == "8"
    assert "this cell\n  twice(4) → 8\n1 call, with at most 1 in" in reply.shown
    assert "from cell" in reply.shown and "return 2 * n;" in reply.shown
    assert "starting and ending the run" in reply.shown


def test_a_cell_that_runs_nothing_says_so(kernel):
    reply = kernel.run("%%c --show calls,profile\nint one(void) { return 1; }")
    assert reply.status == "ok"
    assert "no calls to draw" in reply.shown and "nothing to profile" in reply.shown


def test_a_profile_of_mips_reads_the_same_input_as_the_run(kernel):
    loop = "li $v0, 5\nsyscall\nagain: addi $v0, $v0, -1\nbnez $v0, again"
    assert "22 instructions ran" in kernel.run(f"%%mips --show profile --input 10\n{loop}").shown


def test_symbols_gives_an_array_of_variable_length_no_fixed_place_or_size(kernel):
    shown = kernel.run("%%c --show symbols\nvoid f(int n) { double a[n]; }").shown
    assert "length × 8" in shown and "via -12($fp)" in shown
