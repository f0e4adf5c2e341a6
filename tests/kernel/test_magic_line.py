from dataclasses import replace

import pytest

from glasscc.diagnostics import CompileError
from glasscc.source import Source
from glasscc_kernel.language import Flag
from glasscc_kernel.languages import LANGUAGES
from glasscc_kernel.magic_line import find_magic, read_flags


def flags_of(line, language=None):
    magic = find_magic(Source.read(line + "\nbody"))
    flags = read_flags(language or LANGUAGES[magic.name[2:]], magic.rest)
    return {flag.name: value for flag, value in flags.items()}


@pytest.mark.parametrize(
    "line",
    [
        "%%c --show ir,mips",
        "%%c --show ir, mips",
        "%%c --show ir mips,",
        "%%c --show=ir,mips",
        "%%c --show = ir,mips",
        "%%c –show ir，mips",
        "%%c —show “IR, mips”",
        "%%c -show 'ir', 'mips'",
        "%%c --show ir --show mips,ir",
        "%%c\u00a0--show\tir,mips  // it's a note",
        "\ufeff\r\n// a note\r\n  ％％C --show ir,mips\r",
    ],
)
def test_flags_are_read_as_people_type_them(line):
    assert flags_of(line) == {"--show": ("ir", "mips")}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("3 -4", "3 -4"),
        ('""', ""),
        ('"a  --b // c"', "a  --b // c"),
        ("‘it’s’", "it’s"),
        ('“a b"', "a b"),
        ("'say \"hi\" now'", 'say "hi" now'),
        (r'"say \"hi\" now"', 'say "hi" now'),
        (r"1\n2", "1\n2"),
        (r'"C:\temp\\new\"', "C:\\temp\\new\\"),
        ("$t0{x}", "$t0{x}"),
    ],
)
def test_input_arrives_as_it_was_meant(typed, meant):
    assert flags_of(f"%%c --input {typed} --limit 1e3") == {"--input": meant, "--limit": 1000}


@pytest.mark.parametrize(
    ("line", "blamed", "said"),
    [
        ("%%c --shwo ir", "--shwo", "did you mean `--show`?"),
        ("%%c --show ir, tokns", "tokns", "did you mean `tokens`?"),
        ("%%mips --show ast", "ast", "`listing`"),
        ("%%mips --flavour mars", "--flavour", "did you mean `--flavor`?"),
        ("%%mips --flavor marz", "marz", "did you mean `mars`?"),
        ("%%c --flavor mars", "--flavor", "`c` has no flag"),
        ("%%c --show", "--show", "needs a value"),
        ("%%c ast", "ast", "--show ast"),
        ("%%c int x;", "int", "next"),
        ("%%c --limit 0", "0", "above 0"),
        ("%%c --limit 1,5", "1,5", "whole number"),
        ("%%c --limit 1 --limit 2", "--limit", "twice"),
        ('%%c --input "1 2', '"1 2', "never closed"),
    ],
)
def test_a_mistake_in_the_flags_is_pointed_at(line, blamed, said):
    with pytest.raises(CompileError) as refusal:
        flags_of(line)
    assert refusal.value.diagnostics[0].span.text == blamed
    assert said in str(refusal.value)


def test_a_switch_takes_no_value():
    language = replace(LANGUAGES["c"], flags=(Flag("--loud", "", "", lambda _: True, False),))
    assert flags_of("%%c --loud", language) == {"--loud": True}
    with pytest.raises(CompileError, match="`very` is not a flag"):
        flags_of("%%c --loud very", language)


@pytest.mark.parametrize("cell", ["7\n% 2", "// %%mips\n1", "%:define N 1", ""])
def test_c_is_not_mistaken_for_a_magic(cell):
    assert find_magic(Source(cell)) is None
