"""The interpreter is the referee, so its faults are held against the emulator's too."""

import pytest

import glasscc
from glasscc.machine.console import Console


def fault_of(source, on, **options):
    with pytest.raises(glasscc.RunError) as caught:
        glasscc.compile(source).run(on=on, **options)
    return caught.value


@pytest.mark.parametrize("on", ["ir", "mips"])
@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("return *p;", "null pointer"),
        ("return 1 / zero;", "division by zero"),
        ("return 1u % zero;", "division by zero"),
        ("return strlen((char *)p);", "null pointer"),
        ("assert(zero);", "zero"),
        ("while (1) zero++;", "limit of 20,000 instructions"),
    ],
)
def test_a_fault_names_the_users_line_and_keeps_the_output(on, statement, words):
    source = f"int *p, zero;\nint f(void) {{\n{statement}\n}}\nint main() {{ putchar('a'); f(); }}"
    error = fault_of(source, on, limit=20_000)
    assert words in error.diagnostics[0].message
    assert (error.line, error.stdout) == (3, "a")


@pytest.mark.parametrize("on", ["ir", "mips"])
def test_endless_recursion_overflows_the_stack(on):
    error = fault_of("\nvoid f(void) { int a[100]; f(); }\nint main(void) { f(); }", on)
    assert "stack overflow" in str(error) and error.line == 2


@pytest.mark.parametrize("on", ["ir", "mips"])
def test_globals_that_leave_the_library_no_room_blame_the_largest(on):
    error = fault_of("char a[8];\nchar b[(256 << 20) - 16];\nint main(void) { getchar(); }", on)
    assert "256 MB" in str(error) and error.line == 2


def test_recursion_may_go_far_deeper_than_pythons():
    source = "int f(int n) { return n ? f(n - 1) + 1 : 0; } int main(void) { return f(50001); }"
    assert glasscc.compile(source).run(on="ir").exit_code == 50001 % 256


def test_a_variable_whose_address_is_taken_is_one_object_by_name_or_by_pointer():
    source = """
        int bump(int *p) { return ++*p; }
        int f(int n) { int m = n; m = bump(&n) + bump(&m); return m * 10 + n; }
        int main(void) { return f(1); }"""
    assert glasscc.compile(source).run(on="ir").exit_code == 42


def test_the_two_zeros_are_different_constants():
    source = "int main(void) { double a = 0.0, b = -0.0; return 1 / a > 1 / b; }"
    assert glasscc.compile(source).run(on="ir").exit_code == 1


def test_a_program_may_use_exactly_its_limit():
    source = "int main(void) { int n = 3; while (n) n--; return 7; }"
    needed = glasscc.compile(source).run(on="ir").instructions
    assert glasscc.compile(source).run(on="ir", limit=needed).exit_code == 7
    assert "limit" in str(fault_of(source, "ir", limit=needed - 1))


def test_a_prompt_is_shown_before_input_is_asked_for():
    events = []
    console = Console(ask=lambda: events.append("asked") or "21", show=events.append)
    source = 'int main(void) { int n; printf("n? "); scanf("%d", &n); printf("%d", 2 * n); }'
    glasscc.compile(source).run(console, on="ir")
    assert events == ["n? ", "asked", "42"]
