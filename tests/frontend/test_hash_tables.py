import random
from dataclasses import dataclass

import pytest

from glasscc.frontend.hash_tables import ChainedTable, Grown, OpenTable, Probed, hash_of

each_table = pytest.mark.parametrize("kind", [ChainedTable, OpenTable])


@dataclass(eq=False)
class Entry:
    name: str
    depth: int = 0
    space: str = "ordinary"


def test_anagrams_share_a_bucket():
    assert hash_of("stop", 7) == hash_of("pots", 7) == (115 + 116 + 111 + 112) % 7


def test_a_search_goes_on_past_a_tombstone():
    heard = []
    table = OpenTable(7, heard.append)
    parameter, function = Entry("a", depth=1), Entry("h")
    table.declare(parameter)
    table.declare(function)
    table.close_scope(1)
    heard.clear()
    assert table.find("h", "ordinary") is function
    assert heard[1:] == [Probed(6, None, is_tombstone=True), Probed(0, function)]


def test_an_open_table_grows_only_when_a_new_name_finds_it_full():
    heard = []
    table = OpenTable(2, heard.append)
    for entry in (Entry("a"), Entry("b"), Entry("a", depth=1)):
        table.declare(entry)
    assert table.find("c", "ordinary") is None
    assert len(table.buckets) == 2
    table.declare(Entry("c", depth=1))
    assert Grown(5) in heard


@each_table
@pytest.mark.parametrize("size", [1, 2, 7])
def test_one_table_answers_as_a_stack_of_dictionaries_does(kind, size):
    chance = random.Random(size)
    keys = [(name, space) for name in ["a", "h", "o", "ab", "ba", "é"] for space in ("tag", "")]
    table, scopes = kind(size), [{}]
    for _ in range(1500):
        roll, key = chance.random(), chance.choice(keys)
        if roll < 0.15:
            scopes.append({})
        elif roll < 0.35 and len(scopes) > 1:
            scopes.pop()
            table.close_scope(len(scopes))
        else:
            depth = 0 if roll > 0.99 else len(scopes) - 1
            if key not in scopes[depth]:
                scopes[depth][key] = Entry(key[0], depth, key[1])
                table.declare(scopes[depth][key])
        for key in keys:
            assert table.find(*key) is next((s[key] for s in reversed(scopes) if key in s), None)
