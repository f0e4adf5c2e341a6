"""A function that breaks the calling convention gets a warning, and correct code gets none."""

import pytest

import glasscc
from glasscc.diagnostics import RunError
from glasscc.machine import calls
from glasscc.machine.console import Console

EXIT = "li $v0, 10\nsyscall\n"
SAVE, RESTORE = "addiu $sp, $sp, -4\nsw $ra, 0($sp)\n", "lw $ra, 0($sp)\naddiu $sp, $sp, 4\n"


def warnings(functions, main="jal f\n"):
    return glasscc.assemble(f"main: {main}{EXIT}{functions}").run().warnings


def messages(*texts):
    return [warning.message for warning in warnings(*texts)]


def test_a_changed_s_register_is_reported_at_the_return_with_its_call():
    [warning] = warnings("f: li $s3, 7\njr $ra")
    assert (warning.severity, warning.line) == ("warning", 5)
    assert warning.message == "`f` returns with `$s3` changed"
    assert warning.label == "`$s3` was 0 and is now 7"
    assert [note.span.line for note in warning.notes] == [1]


@pytest.mark.parametrize(("change", "words"), [(-8, "8 bytes lower"), (4, "4 bytes higher")])
def test_a_stack_pointer_left_elsewhere_is_reported_with_the_distance(change, words):
    [warning] = warnings(f"f: addiu $sp, $sp, {change}\njr $ra")
    assert warning.message == "`f` returns with `$sp` changed"
    assert words in warning.label


def test_each_function_is_reported_once_with_all_that_it_changed():
    functions = "f: addi $s0, $s0, 1\naddi $s7, $s7, 1\njr $ra\ng: addi $s1, $s1, 1\njr $ra"
    assert messages(functions, "jal f\njal g\njal f\njal g\n") == [
        "`f` returns with `$s0` and `$s7` changed",
        "`g` returns with `$s1` changed",
    ]


def test_a_caller_is_blamed_only_for_what_it_changed_itself():
    functions = f"f: {SAVE}jal g\nli $s2, 1\n{RESTORE}jr $ra\ng: li $s0, 1\njr $ra"
    assert messages(functions) == [
        "`g` returns with `$s0` changed",
        "`f` returns with `$s2` changed",
    ]


@pytest.mark.parametrize("call", ["la $t0, f\njalr $t0\n", "bgezal $zero, f\n"])
def test_every_kind_of_call_is_watched(call):
    assert messages("f: li $s0, 1\njr $ra", call) == ["`f` returns with `$s0` changed"]


CORRECT = {
    "saved": "f: sw $s0, -4($sp)\nli $s0, 5\nlw $s0, -4($sp)\njr $ra",
    "temporaries": "f: li $t0, 1\nli $a0, 2\nli $v1, 3\njr $ra",
    "tail call": "f: j g\ng: jr $ra",
    "return through another register": "f: move $t9, $ra\njal g\njr $t9\ng: jr $ra",
    "jal as a jump": f"f: {SAVE}jal on\nnop\non: {RESTORE}jr $ra",
    "never returns": f"f: li $s0, 1\n{SAVE}{EXIT}",
    "branch not taken": f"f: {SAVE}bltzal $zero, f\n{RESTORE}jr $ra",
    "table that leads to a return address": (
        f"f: {SAVE}la $t0, on\nbnez $t1, jump\nli $t1, 1\njal f\non: {RESTORE}jr $ra\njump: jr $t0"
    ),
}


@pytest.mark.parametrize("functions", CORRECT.values(), ids=CORRECT)
def test_correct_code_raises_no_alarm(functions):
    assert messages(functions) == []


def test_main_may_use_the_s_registers_freely():
    assert glasscc.assemble("main: li $s0, 1\njr $ra").run().warnings == ()


def test_a_fault_comes_with_the_warning_that_explains_it():
    with pytest.raises(RunError) as caught:
        warnings(f"f: {SAVE}jal g\n{RESTORE}jr $ra\ng: addiu $sp, $sp, -4\njr $ra")
    fault, warning = caught.value.diagnostics
    assert "where there is no instruction" in fault.message
    assert warning.message == "`g` returns with `$sp` changed"


def test_calls_that_never_return_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(calls, "MOST_CALLS", 10)
    watcher = calls.Calls(glasscc.assemble("main: jal main").machine(Console()))
    watcher.machine.advance(1000)
    assert watcher.depth == 1000
    assert len(watcher.stack) <= 10
