"""Going back in time gives exactly the state that was there."""

import random

import pytest

import glasscc
from glasscc.machine import timeline
from glasscc.machine.tape import Tape
from glasscc.machine.timeline import Timeline
from support.random_c import random_program

LIST = """
struct node { int n; struct node *next; } *head;
int main(void) {
    int n;
    while (scanf("%d", &n) == 1) {
        struct node *fresh = malloc(sizeof *fresh);
        fresh->n = n; fresh->next = head; head = fresh;
        printf("%.1f ", n / 2.0 + rand() % 2);
    }
    free(head);
    return head->n;
}"""


def start(source, tape):
    watcher = glasscc.compile(source).launch().watched(tape)
    return Timeline(watcher.machine, [watcher.shadow]), watcher.shadow


def state(line, shadow):
    machine, cpu = line.machine, line.machine.cpu
    pages = {at: bytes(page) for at, page in cpu.memory.pages.items() if any(page)}
    processor = cpu.registers[:], bytes(cpu.float_bytes), cpu.flags[:], machine.pc
    calls = [(call.function.name, call.frame_pointer) for call in shadow.stack]
    marks = sorted((region.start, bytes(marks)) for region, marks in shadow.live.items())
    console = line.tape.position, line.tape.output
    return processor, pages, cpu.memory.heap_end, calls, marks, console, machine.exit_code


@pytest.mark.parametrize("seed", range(4))
def test_stepping_back_restores_exactly_the_earlier_state(seed, monkeypatch):
    monkeypatch.setattr(timeline, "SPACING", 300)
    monkeypatch.setattr(timeline, "MOST_CHECKPOINTS", 8)
    chance = random.Random(seed)
    line, shadow = start(random_program(seed) if seed else LIST, Tape("1 2\n3\n"))
    seen = {0: state(line, shadow)}
    while line.time != line.end and len(seen) < 60:
        line.seek(line.time + chance.randint(1, 900))
        seen[line.time] = state(line, shadow)
    for time in chance.choices(list(seen), k=40):
        line.seek(time)
        assert (line.time, state(line, shadow)) == (time, seen[time])


def test_a_fault_is_the_end_of_the_line_and_can_be_met_again():
    line, _ = start(LIST, Tape("1"))
    line.seek(10**9)
    end = line.time
    assert "use after `free`" in str(line.fault) and line.end == end
    line.seek(0)
    assert line.tape.output == ""
    assert not line.forward_to(lambda: False, 10**9) and line.time == end


def test_a_read_waits_for_input_and_is_replayed_without_asking_again():
    line, _ = start('int main(void) { int n; scanf("%d", &n); return n; }', Tape(is_open=True))
    line.seek(10**9)
    assert line.is_waiting and line.end is None
    line.tape.type("7")
    for time in (10**9, 0, 10**9):
        line.seek(time)
    assert line.machine.exit_code == 7


def test_a_search_backwards_finds_the_last_such_moment(monkeypatch):
    monkeypatch.setattr(timeline, "SPACING", 100)
    line, _ = start(LIST, Tape("1 2 3"))
    line.seek(2_500)
    assert line.back_to(lambda: line.time % 1_000 == 7, 10**9) and line.time == 2_007
    assert not line.back_to(lambda: False, 10**9) and line.time == 0
