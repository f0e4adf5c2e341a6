"""The checks, the debugger, the frames and the call tree, on code from the optimiser."""

from collections import defaultdict

import pytest

import glasscc
from glasscc.diagnostics import RunError
from glasscc.optimize.schedule import O1
from glasscc.runtime.call_tree import call_tree
from glasscc.runtime.debugger import Debugger, finish
from glasscc.runtime.launch import Rerun
from glasscc.runtime.moments import OPTIMISED_OUT, UNASSIGNED
from glasscc.runtime.recording import record

FACT = """int fact(int n) {
  if (n < 2) return 1;
  return n * fact(n - 1);
}
int main(void) { return fact(4); }
"""
MIXED = """int seed = 7;
int gcd(int a, int b) {
  while (b != 0) { int r = a % b; a = b; b = r; }
  return a;
}
int swap(int p, int q, int left) {
  if (left == 0) return p - 2 * q;
  int got = swap(q, p, left - 1);
  return got + p * q;
}
double six(int u, int v, int w, int x, int y, double z) {
  y = y + u;
  double half = z / 2;
  char low = y * 37;
  int less = u < v;
  if (u > 100) half = half + six(u - 50, v + 1, w, x, y, half);
  return half + v + w + x + y + low + less;
}
int main(void) {
  int sum = seed * 1000;
  for (int i = seed + 20; i < 30; i++) {
    int k = gcd(i * 6, 84);
    sum = sum + k + swap(i + 500, k + 300, 2);
  }
  double d = six(seed + 150, 211, 223, 227, 229, 41.5);
  return (sum + (int)d) % 100;
}
"""
NO_INLINING = ["copies", "dead-code", "jumps", "peephole"]
SETTINGS = [{"optimize": 1}, {"registers": 2}, {"passes": NO_INLINING}, {"passes": ["peephole"]}]


def rerun(source, **settings):
    program = glasscc.compile(source, **settings)
    return Rerun(program.translation.source, program.launch())


def every_moment(source, **settings):
    debugger = Debugger.of_c(rerun(source, **settings))
    while not debugger.is_over:
        yield [record for record in debugger.records() if record.kind == "frame"]
        finish(debugger.step("instruction"))
    assert debugger.fault is None


def histories(source, **settings):
    """For each variable, the values that it is shown with, in each call of its function."""
    found, calls, count = defaultdict(list), [], defaultdict(int)
    for frames in every_moment(source, **settings):
        del calls[len(frames) :]
        for frame in frames[len(calls) :]:
            name = frame.title.partition("(")[0]
            count[name] += 1
            calls.append((name, count[name]))
        for call, frame in zip(calls, frames, strict=True):
            for slot in frame.slots:
                is_variable = slot.name and slot.role in ("argument", "local")
                if is_variable and slot.value not in (UNASSIGNED, OPTIMISED_OUT):
                    guest = slot.note.partition("of inlined ")[2]
                    values = found[(guest, None) if guest else call, slot.name]
                    values += [slot.value] * (values[-1:] != [slot.value])
    return found


@pytest.mark.parametrize("source", [FACT, MIXED], ids=["fact", "mixed"])
def test_a_variable_shows_only_values_that_it_takes_unoptimised_and_in_that_order(source):
    truth = histories(source)
    for settings in SETTINGS:
        shown = histories(source, **settings)
        assert len(shown) >= 4
        for ((function, number), name), values in shown.items():
            calls = [
                v
                for ((f, n), x), v in truth.items()
                if (f, x) == (function, name) and number in (n, None)
            ]
            real = iter([value for each in calls for value in each])
            assert all(value in real for value in values), (settings, function, name, values, calls)


def at_each_call(source, **settings):
    debugger = Debugger.of_c(rerun(source, **settings))
    while not debugger.is_over:
        if debugger.machine.pc in debugger.code.calls:
            frames = [record for record in debugger.records() if record.kind == "frame"]
            yield {
                (frame.key, slot.name, slot.value)
                for frame in frames
                for slot in frame.slots
                if slot.name and slot.role in ("argument", "local") and slot.value != OPTIMISED_OUT
            }
        finish(debugger.step("instruction"))


@pytest.mark.parametrize("registers", [None, 2])
def test_at_each_call_every_frame_agrees_with_the_unoptimised_run(registers):
    passes = [name for name in O1 if name != "inline"]
    shown = [*at_each_call(MIXED, passes=passes, registers=registers)]
    assert sum(map(len, shown)) > 40
    for optimised, plain in zip(shown, at_each_call(MIXED), strict=True):
        assert optimised <= plain


def test_a_waiting_call_finds_its_variable_where_a_later_call_saved_it():
    deepest = [f for f in every_moment(FACT, optimize=1) if len(f) == 5]
    outer = {(s.value, s.note) for frames in deepest for s in frames[1].slots if s.name == "n"}
    assert outer == {("4", "in `$s0`, saved by fact")}
    assert {frames[3].title for frames in deepest} == {"fact(2)"}
    assert {frames[4].title for frames in deepest} == {"fact(1)", "fact(…)"}


def test_inlined_code_and_its_variables_are_labelled():
    mains = [frames[0] for frames in every_moment(MIXED, optimize=1) if frames]
    assert any(frame.note == "in gcd, inlined here" for frame in mains)
    assert any("of inlined gcd" in slot.note for frame in mains for slot in frame.slots)


LEAVES = """struct pair { int x, y; };
void nothing(void) {}
int down(int n) { do n = n - 2; while (n > 0); return n; }
struct pair make(int x, char c) { struct pair p = {x, c}; return p; }
int first(const char *s) { return s[0]; }
int main(void) {
  nothing();
  int n = 3;
  int a[n];
  a[0] = down(5);
  return make(a[0], 'a').y + first("hi");
}
"""


@pytest.mark.parametrize("source", [FACT, MIXED, LEAVES], ids=["fact", "mixed", "leaves"])
def test_without_inlining_the_call_tree_is_the_same(source):
    def calls(**settings):
        root = call_tree(rerun(source, **settings)).root
        return [(call.name, call.arguments, call.result, depth) for call, depth in root.walk()]

    assert calls(passes=NO_INLINING) == calls()


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_recording_goes_to_the_end_and_finds_nothing_overwritten(settings):
    for source in (FACT, LEAVES):
        moments = record(rerun(source, **settings)).moments
        assert moments[-1].sentence.count("exit code") == 1
        assert not any("overwritten" in s.note for m in moments for r in m.records for s in r.slots)


def test_a_leaf_is_shown_from_its_first_instruction_with_no_frame():
    moments = record(rerun(LEAVES, passes=NO_INLINING)).moments
    [entry] = [m for m in moments if "jumps to `down`" in m.sentence]
    assert "needs no frame" in entry.sentence
    assert [r.title for r in entry.records if r.kind == "frame"] == ["main()", "down(5)"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("int *p = n ? &n : 0; return *p;", "null pointer"),
        ("return *(int *)(0x20000000 + n);", "0x20000000"),
        ("return 10 / n;", "division by zero"),
        ("int a[n - 1]; a[0] = 1; return a[n];", "negative: -1"),
        ("char *p = malloc(8); free(p); free(p); return 0;", "double `free`"),
        ("char *p = malloc(8); free(p + 4); return 0;", "4 bytes from the start"),
        ("free(&n); return 0;", "invalid `free`"),
        ("return strlen((char *)n);", "null pointer"),
        ("int big[4000]; big[n] = 1; return f(n) + big[0];", "stack overflow"),
    ],
)
def test_a_fault_keeps_its_line_and_its_call_stack(body, message):
    source = f"""#include <stdlib.h>
    #include <string.h>
    int f(int n) {{ {body} }}
    int main(void) {{ return f(0); }}"""
    with pytest.raises(RunError) as caught:
        glasscc.compile(source, passes=NO_INLINING).run()
    fault = caught.value.diagnostics[0]
    assert message in fault.message
    assert fault.span.line == 3
    assert (fault.notes[-1].label, fault.notes[-1].span.line) == ("in this call of `f`", 4)


def test_a_block_that_is_handed_out_again_is_not_taken_for_the_freed_one():
    source = """#include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    int main(void) {
      for (int i = 0; i < 3; i++) {
        char *s = malloc(8); strcpy(s, "ab"); printf("%s", s); free(s);
      }
    }"""
    result = glasscc.compile(source, optimize=1).run()
    assert (result.stdout, result.warnings) == ("ababab", ())
