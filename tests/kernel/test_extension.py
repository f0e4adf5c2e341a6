import subprocess
import sys

import pytest

from support.kernel import started


@pytest.fixture(scope="module")
def python():
    with started("python3") as kernel:
        assert kernel.run("%load_ext glasscc_kernel").status == "ok"
        yield kernel


def test_a_python_notebook_gets_the_same_cells(python):
    python.run("// twice\n%%c\nint twice(int n) { return 2 * n; }")
    assert python.run("%%c\ntwice(21)").value == "42"
    assert "twice" in python.run("%defined").shown
    assert python.run("7 // 2").value == "3"
    assert "did you mean `ir`?" in python.run("%%c --show irr\n1").error


def test_registers_are_not_taken_for_python_variables(python):
    python.run("a0 = 'wrong'")
    body = "li $v0, 8\nmove $a0, $gp\nli $a1, 9\nsyscall\nli $v0, 4\nsyscall"
    assert python.run(f"%%mips --input $a0\n{body}").stdout == "$a0"
    call = f"get_ipython().run_cell_magic('mips', '--input $a0', {body!r})"
    assert python.run(call).stdout == "$a0"


def test_the_librarys_objects_draw_themselves(python):
    ran = python.run("import glasscc\nglasscc.compile('int main(void) { return 0; }')")
    assert "text/html" in ran.result


def test_the_extension_needs_no_ipykernel_and_loads_no_compiler():
    script = (
        "import sys, glasscc_kernel.extension\n"
        "print(*{'ipykernel', 'ply', 'matplotlib', 'pygraphviz'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
