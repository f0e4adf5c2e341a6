"""Run one program on the interpreter and with translation forced, and compare all that can be seen.

python tests/support/engines.py CORPUS.jsonl ...     # every program in these, at both levels
"""

import json
import sys
from multiprocessing import Pool
from pathlib import Path

import glasscc
from glasscc.machine.calls import Calls
from glasscc.machine.console import Console
from glasscc.machine.program import AssembledProgram


def _region(region):
    if region is None:
        return None
    described = region.kind, region.start, region.size, region.name, region.span, region.owner
    return *described, str(region.type), region.freed_at


def _shadow(shadow):
    def activation(active):
        tags = {home: _region(tag) for home, tag in active.tags.items() if tag}
        regions = {key: _region(region) for key, region in active.regions.items()}
        call = active.call, active.result_home, active.arguments
        return active.function, active.frame_pointer, call, tags, regions

    return {
        "stack": [*map(activation, shadow.stack)],
        "live": [(_region(region), marks) for region, marks in shadow.live.items()],
        "blocks": {at: _region(block) for at, block in shadow.blocks.items()},
        "freed": {at: _region(block) for at, block in shadow.freed.items()},
        "words": {at: (value, _region(tag)) for at, (value, tag) in shadow.words.items()},
        "has missed stores": shadow.has_missed_stores,
    }


def state_of(machine):
    cpu = machine.cpu
    return {
        "place": (machine.pc, machine.executed, machine.exit_code),
        "output": machine.console.output,
        "registers": cpu.registers[:34],
        "floats": (bytes(cpu.float_bytes), cpu.flags[:], cpu.coprocessor0[:]),
        "heap end": cpu.memory.heap_end,
        "memory": {at: bytes(page) for at, page in cpu.memory.pages.items() if any(page)},
    }


def observe(program, is_translated, stdin="", limit=None, checked=True):
    if isinstance(program, AssembledProgram):
        watcher = Calls(program.machine(Console(stdin)))
    else:
        watcher = program.launch().watched(Console(stdin), checked)
    booster = watcher.machine.booster
    booster.is_eager, booster.is_off, booster.wait = is_translated, not is_translated, 0
    try:
        said = [str(warning) for warning in watcher.run(limit).warnings]
    except glasscc.RunError as error:
        said = str(error)
    seen = {"said": said} | state_of(watcher.machine)
    if isinstance(watcher, Calls):
        return seen | {"calls": (watcher.stack, watcher.forgotten)}, booster.translated
    return seen | _shadow(watcher.shadow), booster.translated


def differences(program, **options):
    """The names of what differs, and the share of the run that was translated."""
    plain, _ = observe(program, False, **options)
    fast, translated = observe(program, True, **options)
    return [name for name in plain if plain[name] != fast[name]], translated / max(
        1, fast["place"][1]
    )


def _check(case):
    if "dialect" in case:
        programs = [glasscc.compile(case["source"], case["dialect"], level) for level in (0, 1)]
    else:
        flavor = "mars" if case["checked_with"] == "mars" else "spim"
        programs = [glasscc.assemble(case["source"], flavor=flavor)]
    found = [differences(program, stdin=case["runs"][0]["stdin"]) for program in programs]
    return case["name"], [name for names, _ in found for name in names], min(s for _, s in found)


if __name__ == "__main__":
    lines = (line for name in sys.argv[1:] for line in Path(name).read_bytes().splitlines())
    cases = [case for case in map(json.loads, lines) if "runs" in case]
    failures = shares = 0
    with Pool() as pool:
        for name, different, share in pool.imap(_check, cases):
            failures, shares = failures + bool(different), shares + share
            if different:
                print(f"{name}: the engines differ in {', '.join(different)}", flush=True)
    print(f"{len(cases)} programs, {failures} differ; {shares / len(cases):.0%} was translated")
    sys.exit(failures > 0 or shares < len(cases) / 2)
