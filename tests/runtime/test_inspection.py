"""The records of a moment say what is really in memory, at any instruction."""

import pytest

import glasscc
from glasscc.machine.console import Console
from glasscc.machine.registers import FP, SP
from glasscc.runtime import inspection
from glasscc.runtime.launch import Rerun
from glasscc.runtime.recording import record
from glasscc.source import Source
from support.random_c import random_program

NODE = "struct node { int n; struct node *next; };\n"


def opening(text, bits=False):
    source = Source.read(text)
    recording = record(Rerun(source, glasscc.compile(source).launch()), bits)
    return recording.moments[recording.opening].records


def in_main(statements, above="", bits=False):
    return opening(f"{above}int main(void) {{\n{statements}\n// here\nreturn 0; }}", bits)


def slot(records, name):
    return [s for r in records for s in r.slots if name in (s.name, s.role)][-1]


def target_of(records, name):
    key = slot(records, name).target
    return next(x for r in records for x in (r, *r.walk()) if x.key == key)


def every_instruction(text, most=3_000):
    watcher = glasscc.compile(text).launch().watched(Console(), tracks_every_local=True)
    while watcher.machine.exit_code is None and watcher.machine.executed < most:
        yield watcher, inspection.records(watcher)
        watcher.machine.advance(1)


def test_a_frame_lists_its_words_from_the_highest_address_down():
    records = opening(
        "int f(int a, int b, int c, int d, int e) { int x = a + e, y;\nreturn x; // here\n}\n"
        "int main(void) { return f(1, 2, 3, 4, 5); }"
    )
    frame = records[1]
    assert frame.title == "f(1, 2, 3, 4, 5)"
    assert [(s.offset, s.name or s.role) for s in frame.slots] == [
        (8, "e"), (4, "return address"), (0, "control link"),
        (-4, "a"), (-8, "b"), (-12, "c"), (-16, "d"), (-20, "x"), (-24, "y"),
    ]  # fmt: skip
    assert (slot(records, "x").value, slot(records, "y").value) == ("6", "?")
    assert slot(records, "return address").note == "line 4, in main"
    assert target_of(records, "control link").address == records[0].slots[1].address
    marks = {mark.register: mark.address for mark in frame.marks}
    assert marks == {"$fp": frame.slots[2].address, "$sp": frame.slots[-1].address}


def test_a_frame_fills_one_word_at_a_time_and_never_shows_what_an_earlier_call_left():
    text = "int f(int n) { int m = n + 1; return m; } int main(void) { f(70); return f(3); }"
    states = []
    for _, records in every_instruction(text):
        if len(records) > 1 and records[1].title == "f(3)":
            state = [s.value if s.name else s.value != "?" for s in records[1].slots]
            states += [state] * (state not in states)
    assert states == [
        [False, False], [True, False], [True, True],
        [True, True, "?", "?"], [True, True, "3", "?"], [True, True, "3", "4"],
    ]  # fmt: skip


@pytest.mark.parametrize("seed", range(2))
def test_at_every_instruction_keys_are_unique_and_arrows_and_marks_are_true(seed):
    for watcher, records in every_instruction(random_program(seed), most=100):
        slots = [s for r in records for s in r.walk()]
        keys = [r.key for r in records] + [s.key for s in slots]
        assert len(keys) == len(set(keys))
        assert {s.target for s in slots} <= {"", *keys}
        assert not any("overwritten" in s.note for s in slots)
        registers = watcher.machine.cpu.registers
        for mark in (mark for r in records for mark in r.marks):
            assert mark.address == registers[{"$sp": SP, "$fp": FP}[mark.register]]


def test_a_saved_register_holds_the_result_that_waits_for_the_next_call():
    records = opening(
        "int one(void) { return 41; }\nint two(void) { return 1; // here\n}\n"
        "int main(void) { return one() + two(); }"
    )
    saved = slot(records, "saved register")
    assert saved.value == "41" and "one()" in saved.note


def test_a_pointer_leads_to_the_part_that_has_its_type():
    records = in_main("struct node s[2], *whole = &s[1]; int *field = &s[1].n;", NODE)
    assert (target_of(records, "whole").name, target_of(records, "field").name) == ("[1]", ".n")


def test_one_past_the_end_is_not_taken_for_the_neighbour():
    records = in_main("int neighbour = 1, a[2], *end = a + 2;")
    assert int(slot(records, "end").value, 16) == slot(records, "neighbour").address
    assert slot(records, "end").note == "one past the end of `a`"
    assert target_of(records, "end").name == "a"


def test_a_pointer_dangles_even_when_its_address_is_in_use_again():
    records = in_main(
        "int *old = malloc(4);\nfree(old);\nint *new = malloc(4), *gone = f();",
        "int *f(void) { int x = 1, *p = &x; return p; }",
    )
    assert slot(records, "old").value == slot(records, "new").value
    assert slot(records, "old").note == "dangling: freed at line 3"
    assert slot(records, "gone").is_dangling and not slot(records, "new").is_dangling


def test_blocks_take_the_widest_type_that_leads_to_them_and_keep_it_when_leaked():
    records = in_main(
        "int *first; struct node *a = malloc(8); first = &a->n; a->next = malloc(8);\n"
        "double *d = calloc(3, 8); d = 0; void *raw = malloc(8);",
        NODE,
    )
    heap = [r for r in records if r.kind == "heap"]
    assert [r.title for r in heap] == ["struct node", "struct node", "double[3]", "block"]
    assert ["no variable" in r.note for r in heap] == [False, False, True, False]
    assert [s.value for s in heap[1].slots] == ["?", "?"]


def test_a_long_list_shows_its_first_blocks_and_counts_the_rest():
    build = "struct node *p = malloc(8); p->n = i; p->next = head; head = p;"
    records = in_main(f"struct node *head = 0; for (int i = 0; i < 30; i++) {{ {build} }}", NODE)
    assert records[-1].title == "6 more blocks"
    assert any(s.target == records[-1].key for r in records for s in r.walk())


def test_a_long_array_is_shortened_but_keeps_the_element_that_is_pointed_at():
    records = in_main("int a[1000], *p = a + 500; *p = 7; a[700] = 1;")
    parts = {part.name: part.value for part in slot(records, "a").parts}
    assert (parts["[8…499]"], parts["[500]"], parts["[501…997]"]) == ("?", "7", "…")
    assert target_of(records, "p").name == "[500]"


def test_strings_are_spelt_only_when_they_have_been_ended():
    records = in_main('char s[40] = "a\\n", t[40], *p = "text"; t[0] = 65;')
    assert (slot(records, "s").value, slot(records, "p").note) == ('"a\\n"', '"text"')
    assert [part.value for part in slot(records, "t").parts[:2]] == ["65 'A'", "?"]


def test_an_array_of_variable_length_lies_below_the_fixed_part_until_another_takes_its_room():
    [frame] = in_main("int n = 3; { int old[n]; old[0] = 1; } int v[n]; v[1] = 5;")
    arrays = [s for s in frame.slots if s.parts]
    assert arrays == [frame.slots[-1]] and arrays[0].name == "v"
    assert [part.value for part in arrays[0].parts] == ["?", "5", "?"]


def test_a_struct_parameter_leads_to_a_copy_in_the_callers_frame():
    records = opening(
        "struct p { int x, y; };\nint f(struct p q) { q.x = 9;\nreturn 0; // here\n}\n"
        "int main(void) { struct p s = {1, 2}; return f(s); }"
    )
    assert [part.value for part in target_of(records, "q").parts] == ["9", "2"]
    assert [part.value for part in slot(records, "s").parts] == ["1", "2"]


def test_the_bits_of_a_float_are_shown_on_request():
    assert slot(in_main("float x = -0.75;"), "x").note == ""
    assert slot(in_main("float x = -0.75;", bits=True), "x").note == "1 01111110 1" + "0" * 22


def test_deep_recursion_folds_and_a_pointer_into_the_fold_leads_to_it():
    records = opening(
        "int f(int n, int *p) { return n ? f(n - 1, n == 50 ? &n : p) : 0; }\n"
        "int main(void) { return f(100, 0); }"
    )
    assert [r.title for r in records[2:4]] == ["95 more calls of f", "f(4, p)"]
    assert target_of(records, "p") is records[2]


def test_the_library_and_the_start_up_code_are_left_out():
    text = 'int g; int main(int argc, char **argv) { printf("%d", rand()); }'
    seen = {r.title for _, records in every_instruction(text, most=200) for r in records}
    assert seen == {"main(1, argv)", "globals"}
    assert [s.name for s in opening(text)[-1].slots] == ["g"]
