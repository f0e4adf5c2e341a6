"""Our calling convention against LLVM's, and our expansions against the assembler's."""

import random
import re
import shutil
import subprocess

import pytest

import glasscc
from glasscc.listing import text_of

ASSEMBLE = "riscv64-linux-gnu-as -march=rv32imfd -mabi=ilp32d"
LINK = "riscv64-linux-gnu-ld -m elf32lriscv --no-relax"


@pytest.fixture
def tool(tmp_path):
    def run(command):
        if shutil.which(name := command.split()[0]) is None:
            pytest.skip(f"needs {name}")
        done = subprocess.run(command.split(), cwd=tmp_path, capture_output=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.decode()

    return run


# By C type: LLVM's type, how it is extended, how it becomes a double, and a value.
TYPES = {
    "int": ("i32", "", "sitofp", -70000),
    "signed char": ("i8", "signext", "sitofp", -100),
    "unsigned short": ("i16", "zeroext", "uitofp", 60000),
    "float": ("float", "", "fpext", 0.5),
    "double": ("double", "", "bitcast", 0.1),
}


def signatures():
    yield ["double"] * 8 + ["float", "double", "int"]
    yield ["double"] * 8 + ["int"] * 7 + ["double", "int", "double"]  # one is split
    yield ["int"] * 9 + ["float"] * 9 + ["double", "signed char", "double"]
    yield ["float"] * 8 + ["double"] * 5 + ["unsigned short"]
    chance = random.Random(1)
    for _ in range(4):
        yield chance.choices(list(TYPES), [2, 1, 1, 3, 5], k=chance.randrange(10, 24))


def both_sides(n, kinds):
    """Each side has a function that weighs its arguments, and calls the other side's."""
    values = [TYPES[kind][3] + i for i, kind in enumerate(kinds)]
    weight = 0.0
    for value in values:
        weight = weight * 2 + value
    names = [f"p{i}" for i in range(len(kinds))]
    declared = ", ".join(f"{kind} {name}" for kind, name in zip(kinds, names, strict=True))
    steps = "".join(f"w = w * 2 + {name};" for name in names)
    c = f"""
    double ours{n}({declared}) {{ double w = 0; {steps} return w; }}
    double theirs{n}({declared}) {{ return theirs{n}({", ".join(names)}) + 1; }}
    double back{n}(void) {{ return back{n}() + 1; }}
    double relay{n}({declared}) {{ return theirs{n}({", ".join(names)}); }}
    """
    test = f"""printf("%d%d", relay{n}({", ".join(map(repr, values))}) == {weight!r},
        back{n}() == {weight!r});"""
    types = [" ".join(TYPES[kind][:2]) for kind in kinds]
    ll = f"declare double @ours{n}({', '.join(types)})\n"
    parameters = ", ".join(f"{t} %p{i}" for i, t in enumerate(types))
    ll += f"define double @llvm_theirs{n}({parameters}) {{\n"
    ll += "%w0 = fadd double 0.0, 0.0\n"
    for i, kind in enumerate(kinds):
        ll += f"%d{i} = {TYPES[kind][2]} {TYPES[kind][0]} %p{i} to double\n"
        ll += f"%m{i} = fmul double %w{i}, 2.0\n%w{i + 1} = fadd double %m{i}, %d{i}\n"
    arguments = ", ".join(f"{t} {value!r}" for t, value in zip(types, values, strict=True))
    ll += f"ret double %w{len(kinds)}\n}}\ndefine double @llvm_back{n}() {{\n"
    ll += f"%r = call double @ours{n}({arguments})\nret double %r\n}}\n"
    return c, test, ll


@pytest.mark.parametrize("options", [{}, {"passes": []}, {"passes": [], "registers": 3}])
def test_our_functions_and_llvms_can_call_each_other(tool, tmp_path, options):
    c, tests, ll = zip(*(both_sides(*case) for case in enumerate(signatures())), strict=True)
    source = "".join(c) + f"int main(void) {{ {''.join(tests)} }}"
    text = glasscc.compile(source, **options).emit("riscv")
    # C wants a body for each function. Those of `theirs` and `back` are never reached.
    text = re.sub(r"call +(theirs|back)", r"call llvm_\1", text)
    (tmp_path / "p.s").write_text(text + "".join(f".globl ours{n}\n" for n in range(len(c))))
    (tmp_path / "q.ll").write_text("".join(ll))
    tool("llc -mtriple=riscv32 -mattr=+m,+f,+d -target-abi ilp32d -filetype=obj q.ll -o q.o")
    tool(f"{ASSEMBLE} p.s -o p.o")
    tool(f"{LINK} p.o q.o -o p")
    assert tool("qemu-riscv32 p") == "11" * len(c)


EXPANDED = """
int n, table[9]; double d; char c;
int twice(int x) { return x + x; }
int main(void) {
    n = 0; n = 2047; n = 2048; n = -2048; n = -2049; n = 4096; n = 0x12345fff; n = 0x7fffffff;
    n = -2147483647 - 1; n = 0x7ffff800; d = d + 0.1; c = c + 1;
    int *p = table;
    return twice(p[n]);
}
"""


@pytest.mark.parametrize(("expand", "flag"), [("static", "-fno-pic"), ("pic", "-fpic")])
def test_an_expansion_is_the_machine_code_that_the_assembler_makes(tool, tmp_path, expand, flag):
    def machine_code(lines):
        (tmp_path / "p.s").write_text(text_of(lines))
        tool(f"{ASSEMBLE} {flag} p.s -o p.o")
        tool(f"{LINK} -e main p.o -o p")
        return re.findall(r"(?m)^ +\w+:\t(\w{8})", tool("riscv64-linux-gnu-objdump -d p"))

    program = glasscc.compile(EXPANDED)
    spelt_out = program.translation.listing("riscv", expand)
    assert ("%got_pcrel_hi(table)" in text_of(spelt_out)) == (expand == "pic")
    words = machine_code(program.translation.listing("riscv"))
    assert machine_code(spelt_out) == words
    instructions = [line for line in spelt_out if re.match(r"(1:| ) +[a-z]", line.text)]
    assert len(instructions) == len(words), "each line should be one instruction"


def test_the_stack_pointer_only_moves_by_multiples_of_sixteen():
    source = "".join(both_sides(*case)[0] for case in enumerate(signatures()))
    text = glasscc.compile(source + "int main(void) {}").emit("riscv")
    steps = {int(step) for step in re.findall(r"addi +sp, sp, (-?\d+)", text)}
    assert {step % 16 for step in steps} == {0}
