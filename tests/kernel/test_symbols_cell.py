import re


def test_earlier_cells_are_an_outer_scope_whose_own_insides_stay_out_of_it(kernel):
    kernel.run("struct p { int u, v; } g; int n = 1; int twice(int k) { return 2 * k; }")
    ran = kernel.run("%%c --show symbols\n{ int n = 4; g.v = twice(n); }\ng.v")
    assert ran.value == "8"
    assert re.search(r"earlier cells +n +global +int +4 +static data +cell \d+", ran.shown)
    assert re.search(r"2 +n +line 2 +cell \d+", ran.shown)
    assert not re.search(r"\bk\b", ran.shown)


def test_a_hidden_name_is_not_borrowed(kernel):
    kernel.run("int n = 1;")
    plain = kernel.run("{ int n = 2; }")
    drawn = kernel.run("%%c --show symbols\n{ int n = 2; }")
    assert len(drawn.displays) == len(plain.displays) + 1


def test_flags_choose_the_step_and_the_hash_table(kernel):
    ran = kernel.run("%%c --show symbols --hash open --buckets 5 --at 2\nint a, b;")
    assert "open addressing, 5 buckets" in ran.shown
    assert "Step 2 of 3: Enter `a` in this cell" in ran.shown


def test_a_table_needs_a_bucket(kernel):
    ran = kernel.run("%%c --show symbols --buckets 0\nint a;")
    assert ran.status == "error"
    assert "from 1 to 101" in "".join(ran.reply["traceback"])
