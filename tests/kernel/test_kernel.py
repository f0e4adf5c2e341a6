import re

import pytest

from glasscc_kernel.languages import LANGUAGES
from support.kernel import PATIENCE

SUM = 'int n, sum = 0; while (scanf("%d", &n) == 1) sum += n; printf("%d\\n", sum);'


def test_the_kernel_says_that_it_is_c_and_offers_no_subshells(kernel):
    info = kernel.client.kernel_info(reply=True, timeout=PATIENCE)["content"]
    assert info["language_info"]["mimetype"] == "text/x-csrc"
    assert info["supported_features"] == []


def test_a_program_prints_and_says_nothing_else(kernel):
    ran = kernel.run('#include <stdio.h>\nint main(void) { printf("héllo\\n"); }')
    assert (ran.status, ran.stdout, ran.stderr, ran.displays) == ("ok", "héllo\n", "", [])


def test_variables_live_on_and_a_last_expression_is_the_result(kernel):
    assert [kernel.run(cell).value for cell in ("int x = 5;", "x++;", "x")] == [None, None, "6"]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("!0", "1"),
        ("int n = 7\n% 4;\nn", "3"),
        ("int n =\n!5;\nn", "0"),
        ("1 ?\n2 : 3", "2"),
        ("int help = 4; // really?\nhelp // why?", "4"),
        ('strlen("a\\\n    b")', "6"),
        ('    strlen("a\\\n    b")', "6"),
        ('strlen("$HOME {1} \f")', "11"),
        ("/*\n>>> */ 1 +\n2", "3"),
    ],
)
def test_ipython_does_not_rewrite_c(kernel, cell, value):
    assert kernel.run(cell).value == value
    assert kernel.run("%%c\n" + cell).value == value


def test_exit_is_the_c_function_and_its_code_is_shown(kernel):
    ran = kernel.run("exit(3);")
    assert (ran.status, ran.reply["payload"]) == ("ok", [])
    assert "exit code 3" in ran.shown


def test_a_compile_error_is_our_diagnostic_on_the_editors_line(kernel):
    ran = kernel.run("\n// a note\n%%c --show ir\nint one = 1;\nint two = onne;")
    assert (ran.status, ran.reply["ename"]) == ("error", "CompileError")
    assert ran.error.startswith("error: ")
    assert f"cell {ran.reply['execution_count']}, line 5 |" in ran.error
    assert "Traceback" not in ran.error


def test_a_warning_is_display_data(kernel):
    ran = kernel.run("int x = 1;\nif (x = 2) x++;")
    assert (ran.status, ran.stderr) == ("ok", "")
    assert "warning: " in ran.shown


def test_pictures_and_output_survive_a_fault(kernel):
    ran = kernel.run('%%c --show ir, mips\nint main(void) { int z = 0; puts("a"); return 1 / z; }')
    assert (ran.status, ran.reply["ename"], ran.stdout) == ("error", "RunError", "a\n")
    assert len(ran.displays) == 2
    assert "zero" in ran.error


def test_scanf_reads_the_input_flag(kernel):
    assert kernel.run(f'%%c --input "1 2\\n3"\n{SUM}', typed=[]).stdout == "6\n"


def test_scanf_asks_until_the_stated_end_and_does_not_echo(kernel):
    ran = kernel.run(SUM, typed=["10 20", "", "30", "^D"])
    assert ran.stdout == "60\n"
    assert ran.shown.count("^D") == 1


def test_input_is_at_its_end_where_nobody_can_be_asked(kernel):
    ran = kernel.run(SUM)
    assert (ran.stdout, ran.displays) == ("0\n", [])


def test_output_streams_and_an_interrupt_keeps_the_definitions(kernel):
    def interrupt(kind, _):
        if kind == "stream":
            kernel.manager.interrupt_kernel()

    kernel.run("int kept = 1;")
    endless = '%%c --limit 1e15\nkept = 2; printf("started"); for (;;) {}'
    ran = kernel.run(endless, on_output=interrupt)
    assert (ran.status, ran.stdout) == ("error", "started")
    assert ran.error.startswith("Interrupted")
    assert kernel.run("kept").value == "1"


def test_the_limit_flag_stops_a_loop(kernel):
    ran = kernel.run("%%mips --limit 1,000\nagain: j again")
    assert ran.status == "error"
    assert "1,000" in ran.error


def test_the_flavor_decides_how_a_float_prints(kernel):
    body = ".data\nx: .float 1.5\n.text\nmain: l.s $f12, x\n// print it\nli $v0, 2\nsyscall"
    assert kernel.run(f"%%mips\n{body}").stdout == "1.50000000"
    assert kernel.run(f"%%mips --flavor MARS\n{body}").stdout == "1.5"


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_every_example_in_the_help_runs_with_every_picture(kernel, language):
    assert language.example in kernel.run("%help").shown
    assert kernel.run(language.example).status == "ok"
    body = language.example.partition("\n")[2]
    for picture in language.pictures():
        ran = kernel.run(f"%%{language.name} --show {picture}\n{body}")
        assert ran.status == "ok", ran.error
        assert ran.displays[0].keys() == {"text/html", "text/plain"}


def test_help_takes_a_topic(kernel):
    assert "--flavor" in kernel.run("%help %%mips").shown
    assert "standard input" in kernel.run("%help --input").shown
    assert "did you mean `stages`?" in kernel.run("%help stagse").error


def test_what_is_defined_can_be_listed_and_forgotten(kernel):
    kernel.run("int apples = 1, pears = 2;")
    assert "did you mean `apples`?" in kernel.run("%forget aples").error
    shown = kernel.run("%forget apples\n%defined").displays[-1]["text/plain"]
    assert "pears" in shown
    assert not re.search(r"(?m)^\W*apples", shown)
    assert kernel.run("%forget\npears").status == "error"


def test_python_sees_the_last_cells_object_which_draws_itself(kernel):
    kernel.run("%%mips\nli $a0, 7\nli $v0, 1\nsyscall")
    assert kernel.run("// why\n%%py\n// it's here\nlast.run().stdout").value == "'7'"
    assert "text/html" in kernel.run("%%py\nglasscc.check('int x = y;')[0]").result


def test_a_python_error_is_an_ordinary_traceback_on_the_editors_line(kernel):
    ran = kernel.run("\n%%py\nx = 1\nx / 0")
    assert (ran.status, ran.reply["ename"]) == ("error", "ZeroDivisionError")
    assert "line 4" in re.sub(r"\x1b\[[\d;]*m", "", ran.error)


def test_c_comments_in_a_python_string_are_kept(kernel):
    assert kernel.run('%%py\n"""\n// kept"""').value == repr("\n// kept")


def test_a_bug_of_ours_is_owned_up_to(kernel):
    kernel.run("%%py\nshell = get_ipython()\nshell.glasscc.console = None")
    ran = kernel.run("1")
    kernel.run("%%py\ndel shell.glasscc.console")
    assert ran.status == "error"
    assert ran.error.startswith("error: this is a bug in glasscc")


@pytest.mark.parametrize(
    ("cell", "advice"),
    [
        ("%%mip\nnop", "did you mean `%%mips`?"),
        ("%mips\nnop", "did you mean `%%mips`?"),
        ("%%help", "did you mean `%help`?"),
        ("%%python\n1", "did you mean `%%py`?"),
        ("%pip install x", "`%%c`, `%%mips`"),
        ("%%py --show ir\n1", "has no flag `--show`"),
    ],
)
def test_a_wrong_magic_is_an_error_that_names_the_nearest(kernel, cell, advice):
    ran = kernel.run(cell)
    assert ran.status == "error"
    assert advice in ran.error
    assert "^^^" in ran.error


def test_a_magic_with_an_empty_body_does_nothing(kernel):
    assert [kernel.run(cell).status for cell in ("%%c", "%%py", "// note")] == ["ok"] * 3
