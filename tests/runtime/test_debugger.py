"""Every move of the debugger goes where it should, and can be undone exactly."""

import random

import pytest

import glasscc
from glasscc.machine import timeline
from glasscc.machine.console import Console
from glasscc.machine.forms import field_names
from glasscc.machine.instructions import INSTRUCTIONS
from glasscc.runtime import debugger as engine
from glasscc.runtime.debugger import Debugger, finish
from glasscc.runtime.launch import Rerun
from glasscc.source import Source
from glasscc_kernel.notebook import Notebook

FACT = """\
int calls;
int fact(int n) {
    calls++;
    if (n < 2)
        return 1;
    return n * fact(n - 1);
}
int main(void) {
    int result = fact(3);
    printf("%d\\n", result);
    return 0;
}"""

FAULTY = """\
int twice(int n) { return n + n; }
int main(void) {
    int n, unset, *p = malloc(8);
    while (scanf("%d", &n) == 1)
        printf("%d ", p[1] = twice(n));
    n = unset;
    free(p);
    return *p;
}"""

MIPS = """\
        .data
total:  .word 0
text:   .asciiz "hi!"
        .text
main:   li   $v0, 5
        syscall
        move $a0, $v0
        jal  sum
        sw   $v0, total
        move $a0, $v0
        li   $v0, 1
        syscall
        li   $a0, 8
        li   $v0, 9
        syscall
        lw   $t0, 0($zero)
sum:    addiu $sp, $sp, -8
        sw   $ra, 4($sp)
        sw   $a0, 0($sp)
        li   $v0, 0
        beqz $a0, done
        addi $a0, $a0, -1
        jal  sum
        lw   $s0, 0($sp)
        add  $v0, $v0, $s0
done:   lw   $ra, 4($sp)
        addiu $sp, $sp, 8
        jr   $ra"""


def of_c(text, stdin="", asks=False, **settings):
    source = Source.read(text)
    return Debugger.of_c(Rerun(source, glasscc.compile(source).launch(), stdin, **settings), asks)


def of_mips(text=MIPS, stdin="3\n", **settings):
    return Debugger.of_mips(glasscc.assemble(text), stdin, **settings)


def lines(debugger, count, *how, **settings):
    visited = []
    for _ in range(count):
        finish(debugger.step(*how, **settings))
        visited.append(debugger.line)
    return visited


def run_to(debugger, line):
    debugger.toggle_source_breakpoint(line)
    finish(debugger.run())
    debugger.toggle_source_breakpoint(line)
    return debugger


def state(debugger):
    machine = debugger.machine
    pages = {at: bytes(page) for at, page in machine.cpu.memory.pages.items() if any(page)}
    return (
        (debugger.time, machine.pc, debugger.line, debugger.calls.depth, debugger.is_over),
        ([register.value for register in debugger.registers()], pages, debugger.heap()),
        (debugger.output, debugger.input_read, debugger.records()),
        ([*map(str, debugger.warnings)], str(debugger.fault)),
    )


# Moves


def test_stepping_into_enters_the_students_functions_and_not_the_librarys():
    visited = lines(of_c(FACT), 21)
    assert visited == [9, 2, 3, 4, 6, 2, 3, 4, 6, 2, 3, 4, 5, 7, 6, 7, 6, 7, 9, 10, 11]


def test_stepping_over_stays_in_one_frame_both_ways():
    debugger = of_c(FACT)
    assert lines(debugger, 3, "statement", "over") == [9, 10, 11]
    assert debugger.output == "6\n"
    assert lines(debugger, 3, "statement", "over", backwards=True) == [10, 9, 8]
    assert (debugger.time, debugger.output) == (0, "")


def test_stepping_over_the_end_of_a_call_does_not_fall_into_the_next_call():
    debugger = run_to(of_c("int f(void) {\nreturn 1;\n}\nint main(void) {\nreturn f() + f(); }"), 2)
    assert lines(debugger, 2, "statement", "over") == [3, 5]


@pytest.mark.parametrize("by", ["statement", "instruction"])
def test_out_goes_to_just_after_the_call_and_backwards_to_the_call(by):
    debugger = run_to(of_c(FACT), 5)
    inside = debugger.time
    finish(debugger.step(by, "out", backwards=True))
    call = debugger.machine.pc
    assert (debugger.calls.depth, debugger.instruction().text) == (2, "jal fact")
    finish(debugger.seek(inside))
    finish(debugger.step(by, "out"))
    assert (debugger.calls.depth, debugger.machine.pc) == (2, call + 1)


def test_statements_that_share_a_line_are_taken_one_at_a_time():
    debugger = of_c("int main(void) {\nint s = 0; for (int i = 0; i < 1; i++) s += i; }")
    texts = []
    while lines(debugger, 1) != [None]:
        texts.append(debugger.span.text)
    assert texts == ["s = 0", "i = 0", "i < 1", "s += i", "i++", "i < 1", "}"]


def test_by_instruction_the_library_is_entered_and_unfolded():
    debugger = run_to(of_c(FACT), 10)
    assert all(row.is_folded for row in debugger.listing() if row.routine)
    while not debugger.row.routine:
        finish(debugger.step("instruction"))
    assert (debugger.row.routine, debugger.line) == ("printf", 10)
    assert debugger.row in debugger.listing()
    assert lines(debugger, 1) == [11]


def test_a_statement_of_assembly_is_a_line_however_much_it_became():
    debugger = run_to(of_mips(), 9)
    before = debugger.time
    assert lines(debugger, 1) == [10]
    assert debugger.time == before + 2


def test_a_breakpoint_stops_every_visit_in_both_directions():
    debugger = of_c(FACT)
    assert debugger.toggle_source_breakpoint(3) == 3
    depths = []
    for backwards in [False] * 4 + [True] * 4:
        finish(debugger.run(backwards))
        depths.append(debugger.calls.depth)
    assert depths == [1, 2, 3, 0, 3, 2, 1, 0]
    assert debugger.time == 0


def test_a_breakpoint_moves_down_to_code_and_also_stops_a_step_over():
    debugger = of_c(FACT)
    label = next(row for row in debugger.listing() if row.text.startswith("fact:"))
    assert debugger.toggle_assembly_breakpoint(label.number) == label.number + 1
    assert debugger.toggle_source_breakpoint(99) is None
    assert lines(debugger, 2, "statement", "over") == [9, 2]
    assert debugger.sentence == "At a breakpoint."


def test_a_long_move_can_be_paused_and_ends_at_the_limit():
    debugger = of_mips("main: j main", limit=3 * engine.SLICE)
    next(debugger.run())
    assert (debugger.time, debugger.is_over) == (engine.SLICE, False)
    finish(debugger.run())
    assert "150,000" in debugger.sentence
    assert debugger.is_over


# Input, faults and warnings


def test_a_move_waits_for_input_and_goes_on_when_it_is_typed():
    debugger = of_mips(stdin="")
    debugger.toggle_source_breakpoint(13)
    finish(debugger.run())
    assert (debugger.is_waiting, debugger.line) == (True, 6)
    finish(debugger.last_change("$s7"))
    finish(debugger.type("4"))
    assert (debugger.line, debugger.output) == (13, "10")
    finish(debugger.seek(0))
    assert debugger.input_read == ""
    finish(debugger.run())
    assert (debugger.input_read, debugger.output) == ("4\n", "10")


def test_a_replay_does_not_join_typed_input_to_an_unfinished_line():
    debugger = of_mips("li $v0, 5\nsyscall\nmove $t0, $v0\nli $v0, 5\nsyscall", stdin="1")
    finish(debugger.run())
    finish(debugger.type("2"))
    first = state(debugger)
    finish(debugger.seek(0))
    finish(debugger.run())
    assert state(debugger) == first


def test_the_input_can_be_ended():
    debugger = of_c(FAULTY, "1\n", asks=True)
    finish(debugger.run())
    assert debugger.is_waiting
    finish(debugger.type(None))
    assert (debugger.is_over, debugger.output) == (True, "2 ")


def test_a_fault_is_a_step_that_can_be_undone_and_warnings_go_back_too():
    debugger = of_c(FAULTY, "1 2")
    finish(debugger.run())
    assert debugger.sentence.startswith("Stopped at line 8: use after")
    assert (debugger.time, [w.line for w in debugger.warnings]) == (debugger.end, [6])
    assert lines(debugger, 1, backwards=True) == [8]
    assert (debugger.fault, debugger.sentence) == (None, "")
    assert lines(debugger, 2, backwards=True) == [7, 6]
    assert debugger.warnings == []


def test_the_exit_is_a_sentence():
    debugger = of_mips("li $a0, 3\nli $v0, 17\nsyscall")
    finish(debugger.run())
    assert debugger.sentence == "The program ended with exit code 3, after 3 instructions."
    assert (debugger.line, debugger.row, debugger.instruction()) == (None, None, None)


def test_a_broken_convention_is_reported_from_the_return_onwards():
    debugger = run_to(of_mips(), 9)
    assert [w.message for w in debugger.warnings] == ["`sum` returns with `$s0` changed"]
    finish(debugger.seek(10))
    assert debugger.warnings == []


# What there is to see


def test_the_last_change_is_the_instruction_that_made_the_value_differ():
    debugger = run_to(of_mips(), 16)
    end = debugger.time
    finish(debugger.last_change(debugger.machine.image.labels["total"]))
    change = debugger.change
    assert (change.row.number, change.before, change.after) == (9, 0, 6)
    assert debugger.instruction().text.startswith("sw $v0")
    finish(debugger.seek(end))
    finish(debugger.last_change("$s0"))
    assert "from 2 to 3, by `lw $s0, 0($sp)` (line 24)" in debugger.sentence


def test_asking_about_what_never_changed_goes_nowhere():
    debugger = of_mips()
    finish(debugger.run())
    before = state(debugger)
    finish(debugger.last_change("$f2"))
    assert (debugger.change.time, state(debugger)) == (None, before)


def test_the_registers_that_the_last_move_changed_are_marked():
    debugger = run_to(of_mips(), 8)
    for backwards in (False, True):
        finish(debugger.step(backwards=backwards))
        assert [register.name for register in debugger.registers() if register.is_changed] == [
            "$ra"
        ]


def test_an_instruction_is_shown_by_field_and_a_pseudo_instruction_by_what_it_became():
    real = run_to(of_mips(), 17).instruction()
    assert [(field.name, field.bits, field.meaning) for field in real.fields] == [
        ("opcode", "001001", "addiu"),
        ("rs", "11101", "$sp"),
        ("rt", "11101", "$sp"),
        ("immediate", "1111111111111000", "-8"),
    ]
    assert real.became == ()
    pseudo = of_mips("li $t0, 0x12345678").instruction()
    assert (pseudo.became, pseudo.position) == (("lui $at, 4660", "ori $t0, $at, 22136"), 0)


def test_the_fields_of_every_instruction_make_up_its_word_and_name_its_operands():
    samples = {"label": "main", "target": "main", "(rs)": "($t1)", "rs": "$t1", "rt": "$t2"}
    samples |= {"rd": "$t3", "fs": "$f2", "ft": "$f4", "fd": "$f6", "cs": "$f8"}
    for instruction in INSTRUCTIONS.values():
        operands = [samples.get(name.lower(), "3") for name in field_names(instruction.form)]
        text = ", ".join(operands).replace(", (", "(")
        shown = of_mips(f"main: {instruction.mnemonic} {text}").instruction()
        assert "".join(field.bits for field in shown.fields) == f"{shown.word:032b}"
        meanings = " ".join(field.meaning for field in shown.fields)
        assert instruction.mnemonic in meanings, shown
        assert all(o.strip("()") in meanings for o in operands if o != "$f8"), shown


def test_data_and_heap_are_words_with_their_labels():
    debugger = run_to(of_mips(), 16)
    (total, text), count = debugger.data()
    assert (count, total.value, total.labels) == (2, 6, ("total",))
    assert (text.labels, text.characters) == (("text",), "hi!·")
    assert debugger.data(first=1) == ([text], 2)
    assert debugger.heap()[1] == 2
    words, _ = run_to(of_c(FAULTY, "21"), 6).heap()
    assert (words[0].labels, words[1].value) == (("block 1, from line 3",), 42)


def test_frames_of_assembly_name_the_registers_that_were_stored():
    debugger = run_to(of_mips(), 23)
    lines(debugger, 2)
    main, outer, inner = debugger.records()
    assert (main.title, main.slots, outer.title) == ("main", (), "sum")
    link, argument = outer.slots
    assert (link.name, link.role, link.note) == ("$ra", "return address", "to line 9")
    assert (argument.name, argument.value, argument.offset) == ("$a0", "3", 0)
    assert [slot.name for slot in inner.slots] == ["", ""]
    assert inner.marks[0].address == inner.slots[-1].address


def test_a_word_that_was_popped_loses_its_name():
    debugger = of_mips("addi $sp, $sp, -4\nsw $ra, ($sp)\naddi $sp, $sp, 4\naddi $sp, $sp, -4")
    finish(debugger.run())
    assert [slot.name for slot in debugger.records()[0].slots] == [""]


def test_a_deep_stack_and_a_large_frame_are_folded():
    debugger = of_mips("main: addiu $sp, $sp, -400\njal main")
    finish(debugger.seek(201))
    records = debugger.records()
    assert (len(records), records[3].title) == (24, "78 more calls")
    assert "52 more words" in [slot.note for slot in records[-1].slots]


# Going back is exact

PROGRAMS = {
    "recursion": lambda: of_c(FACT),
    "input, heap and a fault": lambda: of_c(FAULTY, "4 5 6"),
    "assembly": lambda: of_mips(stdin="9\n"),
}


@pytest.fixture(params=PROGRAMS.values(), ids=PROGRAMS)
def start(request, monkeypatch):
    monkeypatch.setattr(timeline, "SPACING", 40)
    monkeypatch.setattr(timeline, "MOST_CHECKPOINTS", 8)
    monkeypatch.setattr(timeline, "CLOSE_BEHIND", 7)
    monkeypatch.setattr(engine, "SLICE", 30)
    return request.param


@pytest.mark.parametrize("seed", range(3))
def test_stepping_back_n_restores_exactly_the_earlier_state(start, seed):
    chance, debugger = random.Random(seed), start()
    for _ in range(8):
        by, history = chance.choice(["statement", "statement", "instruction"]), []
        finish(debugger.step(by))  # so as to start where this kind of step stops
        while not debugger.is_over and len(history) < chance.randint(5, 40):
            history.append(state(debugger))
            finish(debugger.step(by))
        for earlier in reversed(history[chance.randrange(4) :]):
            finish(debugger.step(by, backwards=True))
            assert state(debugger) == earlier
        finish(debugger.seek(chance.randrange(debugger.furthest + 300)))


@pytest.mark.parametrize("seed", range(3))
def test_a_move_and_its_reverse_restore_exactly_the_earlier_state(start, seed):
    """A move that leaves its frame has no exact reverse, so it is undone by seeking."""
    chance, debugger = random.Random(seed), start()
    for _ in range(40):
        by, way = (
            chance.choice(["statement", "instruction"]),
            chance.choice(["into", "over", "out"]),
        )
        backwards = chance.random() < 0.4
        finish(debugger.step())
        if debugger.is_over:
            finish(debugger.seek(0))
            continue
        time, depth, earlier = debugger.time, debugger.calls.depth, state(debugger)
        is_at_a_start = debugger.machine.pc in debugger.code.starts
        finish(debugger.step(by, way, backwards))
        assert (debugger.time < time) == backwards
        if way == "into" or (way == "over" and is_at_a_start and debugger.calls.depth == depth):
            finish(debugger.step(by, way, not backwards))
        else:
            finish(debugger.seek(time))
        assert state(debugger) == earlier


def test_a_moment_reached_backwards_is_the_one_that_a_fresh_run_reaches(start):
    chance, debugger = random.Random(6), start()
    finish(debugger.run())
    for time in [debugger.end, *chance.sample(range(debugger.end), 4), 0]:
        fresh = start()
        finish(fresh.seek(time))
        finish(debugger.seek(time))
        assert state(debugger) == state(fresh)


def test_bare_statements_step_into_a_function_from_an_earlier_cell():
    notebook = Notebook()
    first = Source.read("int twice(int n) {\n    return n + n;\n}", "cell 1")
    notebook.run(notebook.compile(first), Console())
    second = Source.read("int x = 1;\nif (x) { x = twice(x); }\nx++;", "cell 2")
    debugger = Debugger.of_c(Rerun(second, notebook.launch(notebook.compile(second))))
    places = []
    while lines(debugger, 1) != [None]:
        places.append((debugger.span.source.name[-1], debugger.line))
    assert [line for cell, line in places if cell == "1"] == [1, 2, 3]
    assert places[-1] == ("2", 3)
