import random
from itertools import pairwise

import pytest

from glasscc import CompileError, Heap, RunError
from glasscc.models.heap import events
from glasscc.models.heap.cells import Header, Hole, Pointer
from glasscc.models.heap.refcount import cycle_that_keeps

TRACING = ["mark-sweep", "mark-compact", "copying"]


def moments_of(script, manager, size=20):
    heard = []
    Heap(script, manager, size).run(heard.append)
    return heard


def events_of(kind, script, manager, size=20):
    return [m.event for m in moments_of(script, manager, size) if isinstance(m.event, kind)]


class Model:
    """Writes a random script, and runs it on Python lists, where nothing moves or is reclaimed."""

    def __init__(self, seed, frees=False):
        self.random = random.Random(seed)
        self.roots, self.objects = dict.fromkeys("abcd"), {}
        self.lines = [f"{name} = null" for name in self.roots]
        for _ in range(60):
            text, holder, key = self.path()
            roll = self.random.random()
            if roll < 0.4 and len(self.reachable()) < 7:
                fields, name = self.random.randrange(4), f"#{len(self.objects) + 1}"
                self.objects[name], holder[key] = [None] * fields, name
                self.lines.append(f"{text} = new {fields}")
            elif roll < 0.8:
                source, other, index = self.path()
                holder[key] = other[index]
                self.lines.append(f"{text} = {source}")
            elif frees and isinstance(holder[key], str):
                self.lines.append(f"free {text}")
                self.forget(holder[key])
            else:
                holder[key] = self.random.choice([None, 3])
                self.lines.append(f"{text} = {holder[key] or 'null'}")

    def forget(self, name):
        self.roots.update({root: None for root, value in self.roots.items() if value == name})
        for fields in self.objects.values():
            fields[:] = [None if value == name else value for value in fields]

    def path(self):
        text = key = self.random.choice("abcd")
        holder = self.roots
        while self.objects.get(holder[key]) and self.random.random() < 0.6:
            holder = self.objects[holder[key]]
            key = self.random.randrange(len(holder))
            text += f".{key}"
        return text, holder, key

    def reachable(self):
        found, waiting = {}, list(self.roots.values())
        while waiting:
            if isinstance(name := waiting.pop(), str) and name not in found:
                found[name] = self.objects[name]
                waiting.extend(found[name])
        return found


def read_by_address(heap):
    """The roots and the objects, taking no notice of the pointers' tags."""

    def meaning(value):
        return f"#{heap.cells[value.address].number}" if isinstance(value, Pointer) else value

    objects = {
        f"#{cell.number}": [meaning(value) for value in heap.cells[at + 1 : at + cell.size]]
        for at, cell in enumerate(heap.cells)
        if isinstance(cell, Header)
    }
    return {name: meaning(value) for name, value in heap.roots.items()}, objects


@pytest.mark.parametrize(("manager", "size"), list(zip(TRACING, [40, 32, 64], strict=True)))
def test_every_collector_keeps_exactly_what_is_reachable_with_its_fields_intact(manager, size):
    forced = 0
    for seed in range(100):
        model = Model(seed)
        moments = moments_of("\n".join([*model.lines, "collect"]), manager, size)
        assert read_by_address(moments[-1].heap) == (model.roots, model.reachable()), seed
        assert not any(m.heap.garbage for m in moments if isinstance(m.event, events.Collected))
        forced += any(isinstance(m.event, events.NoRoom) for m in moments)
    assert forced > 50, "most scripts should also set off a collection by running out of room"


def test_reference_counting_keeps_what_is_reachable_and_beyond_that_only_what_a_cycle_holds():
    leaks = 0
    for seed in range(100):
        model = Model(seed)
        heap = Heap("\n".join(model.lines), "refcount", 128).run()
        roots, objects = read_by_address(heap)
        assert roots == model.roots
        assert objects.keys() >= model.reachable().keys()
        assert all(fields == model.objects[name] for name, fields in objects.items())
        values = [*roots.values(), *(value for fields in objects.values() for value in fields)]
        assert all(0 < heap.header(n).count == values.count(f"#{n}") for n in heap.addresses)
        for number in heap.garbage:
            cycle = cycle_that_keeps(number, heap)
            assert cycle[0] == cycle[-1]
            assert all(f"#{b}" in objects[f"#{a}"] for a, b in pairwise(cycle))
        leaks += bool(heap.garbage)
    assert leaks > 10


def test_the_free_list_is_a_ring_of_exactly_the_gaps_between_objects():
    for seed in range(100):
        lines = Model(seed, frees=True).lines
        heard = []
        try:
            Heap("\n".join(lines), "free-list", 60).run(heard.append)
        except RunError as error:
            assert "out of memory" in str(error) or "free:" in str(error)
        for heap in (m.heap for m in heard if isinstance(m.event, events.Stored)):
            holes = {at: cell for at, cell in enumerate(heap.cells) if isinstance(cell, Hole)}
            assert [hole.size for hole in holes.values()] == heap.holes
            assert [hole.next for hole in holes.values()] == [*holes][1:] + [*holes][:1]
            assert heap.cursors.get("rover") in (holes or [None])


def test_a_search_starts_where_the_last_ended_and_goes_round():
    script = "a = new 3; b = new 1; free a; c = new 1; d = new 3"
    assert Heap(script, size=10).run().addresses == {4: 0, 2: 4, 3: 6}


def test_a_block_freed_between_two_free_blocks_coalesces_with_both():
    script = "a = new 1; b = new 2; c = new 3; d = new 0; free a; free c; free b"
    merges = events_of(events.Coalesced, script, "free-list")
    assert [merge.sizes for merge in merges] == [(3, 4), (2, 7)]


TREE = "x = new 1; a = new 2; a.1 = new 0; a.0 = new 1; a.0.0 = new 0; x = null; collect"


def test_marking_is_depth_first_copying_is_breadth_first_and_compaction_keeps_the_order():
    assert [e.number for e in events_of(events.Marked, TREE, "mark-sweep")] == [2, 4, 5, 3]
    assert Heap(TREE, "copying").run().addresses == {2: 10, 4: 13, 3: 15, 5: 16}
    assert Heap(TREE, "mark-compact").run().addresses == {2: 0, 3: 3, 4: 4, 5: 6}


def test_dropping_the_head_of_a_counted_list_frees_all_of_it():
    script = "a = new 1; a.0 = new 1; a.0.0 = new 1; a = a; a = null"
    assert [e.number for e in events_of(events.Released, script, "refcount")] == [1, 2, 3]


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeffa = new 2\r\n\tb\u00a0=\u00a0new 1\r\na.0 = b\r\nb = null",
        "a := new(2); b := NEW 1; a[0] := b; b := nil;",
        "// two\na=new 2 # one\n/* and\n another */ b=new 1;;a->0=b\n\nb=NULL // gone",
    ],
)
def test_a_script_means_the_same_however_it_is_typed(typed):
    assert Heap(typed).run() == Heap("a = new 2\nb = new 1\na.0 = b\nb = null").run()


@pytest.mark.parametrize(
    ("script", "marked", "said"),
    [
        ("// nothing", "", "no statements"),
        ("a = new", "new", "expected the number of fields after `new`"),
        ("a = new -1", "-", "expected the number of fields"),
        ("head = new 1; b = haed", "haed", "did you mean `head`?"),
        ("a.0 = null", "a", "used before anything is assigned"),
        ("a = new 1; a.next = a", "next", "fields are numbered from 0"),
        ("a = new 1; a[0 = a", "=", "expected `]`"),
        ("a = new 1 b = a", "b", "the end of the statement"),
        ("colect", "colect", "did you mean `collect`?"),
        ("new 2", "new", "somewhere to go"),
        ("free = new 1", "free", "keyword"),
        ("a = malloc(2)", "malloc", "write `new 2`"),
        ("a = new 1 /* oops", "/* oops", "never closed"),
        ("a = new 99999", "99999", "limited to 4 digits"),
        pytest.param("a = 1;" * 4000, "=", "limited to 10,000", id="long"),
        pytest.param("a" * 65 + "= 1", "a" * 65, "limited to 64", id="name"),
    ],
)
def test_a_script_that_cannot_be_read_gets_a_caret_and_a_sentence(script, marked, said):
    with pytest.raises(CompileError) as caught:
        Heap(script)
    [mistake] = caught.value.diagnostics
    assert mistake.span.text == marked
    assert said in str(mistake)


@pytest.mark.parametrize(
    ("manager", "script", "said"),
    [
        ("copying", "a = new 1\nb = a.0.1", "`a.0` is null, so there is no `a.0.1`"),
        ("copying", "a = 7\na[0] = a", "`a` is the number 7"),
        ("refcount", "a = new 2\na.2 = a", "points to #1, which has 2 fields"),
        ("free-list", "a = new 9; free a; b = new 9\na.0 = b", "use after free"),
        ("free-list", "a = new 1; b = a; free a\nfree(b)", "double free"),
        ("free-list", "a = new 3; b = new 1; free a\nc = new 5", "separate blocks of 4 and 4"),
        ("free-list", "a = new 5; a = null\na = new 5", "only 4 are free; 6 cells leaked, in #1"),
        ("mark-sweep", "a = new 5\na = new 5", "needs 6 cells with its header, and only 4"),
        ("copying", "a = new 4\nb = new 0", "none is free in the half that is in use"),
        *((name, "a = new 1\nfree a", "write `a = null`") for name in [*TRACING, "refcount"]),
    ],
)
def test_a_mistake_in_the_run_names_its_line_and_its_cause(manager, script, said):
    with pytest.raises(RunError) as caught:
        Heap(script, manager, size=10).run()
    assert caught.value.line == 2
    assert said in str(caught.value)


@pytest.mark.parametrize(
    ("manager", "size", "said"),
    [("best", 8, "no manager"), ("copying", 9, "even number"), ("refcount", 129, "2 to 128")],
)
def test_a_heap_that_cannot_be_made_is_refused(manager, size, said):
    with pytest.raises(CompileError, match=said):
        Heap("a = null", manager, size)


def test_a_script_that_takes_too_many_steps_is_stopped():
    with pytest.raises(RunError, match="limited to 20,000 steps"):
        Heap("a = new 1; b = new 1;" + "collect;" * 5000).run()
