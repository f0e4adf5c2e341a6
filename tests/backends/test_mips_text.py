"""What the generated code looks like."""

import glasscc
from glasscc.backends import mips
from glasscc.ir import code as ir
from glasscc.machine.console import Console
from glasscc.machine.emulator import Machine
from glasscc.machine.memory import Memory

SQUARES = """\
int squares(int a, int b) {
    int sum = a * a + b * b;
    return sum;
}
"""


def module_of(source):
    return glasscc.compile(source).translation.module


def test_variables_are_in_the_frame_and_temporaries_in_registers():
    text = glasscc.compile(SQUARES).emit("mips")
    group = text[text.index("# 2:") : text.index("# 3:")]
    assert [" ".join(line.split()) for line in group.splitlines()] == [
        "# 2: int sum = a * a + b * b;",
        "lw $t0, -4($fp) # a",
        "lw $t1, -4($fp) # a",
        "mul $t0, $t0, $t1",
        "lw $t1, -8($fp) # b",
        "lw $t2, -8($fp) # b",
        "mul $t1, $t1, $t2",
        "addu $t0, $t0, $t1",
        "sw $t0, -12($fp) # sum",
    ]


def test_every_line_knows_its_source_and_every_instruction_has_lines():
    (function,) = module_of(SQUARES).functions
    lines = mips.function_lines(function)
    assert all(line.span for line in lines)
    assert {line.origin for line in lines} == {None, *function.body}
    assert all(line.span == line.origin.span for line in lines if line.origin)


def test_nothing_in_a_frame_overlaps():
    source = """
        int f(char a, double b, int c, int d, int e, short g) {
            char text[5]; double x = b; text[0] = a;
            return (c + 1) * f(a, x, c, d, e, g);
        }"""
    (function,) = module_of(source).functions
    frame = mips.frame_of(function)
    taken = [range(offset, offset + v.size) for v, offset in frame.variables.items()]
    taken += [range(offset, offset + 4) for offset in frame.saved_registers.values()]
    taken += [range(8), range(-frame.size, -frame.size + frame.outgoing)]
    offsets = [offset for part in taken for offset in part]
    assert frame.saved_registers and frame.outgoing == 4
    assert len(offsets) == len(set(offsets)) and min(offsets) >= -frame.size


def test_the_library_comes_last_and_only_what_is_reached():
    text = glasscc.compile("int main(void) { putchar('a'); }").emit("mips")
    own, library = text.split("the C library")
    assert "main:" in own and "libc.putchar:" in library and "sys.write_char:" in library
    assert "printf" not in text and "sys.sqrt" not in text
    assert "library" not in glasscc.compile("int main(void) {}").emit("mips")


def test_a_placed_global_keeps_its_value_and_any_function_may_be_the_entry():
    module, memory = module_of("int b = 1; int step(void) { return ++b; }"), Memory()
    placed = {"b": memory.sbrk(4)}
    memory.write(placed["b"], bytes([40]))
    for expected in (41, 42):
        image = mips.load(module, ir.Module((), ()), memory, placed, entry="step")
        assert Machine(image, memory, Console()).run().exit_code == expected
