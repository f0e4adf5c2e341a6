"""The files of a comparison, and the report on them."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from textwrap import indent

from glasscc_kernel.compare.behaviour import judge
from glasscc_kernel.compare.compiler import ask, words_of
from glasscc_kernel.files import text_of
from glasscc_kernel.flags import INPUT
from glasscc_kernel.language import Request
from glasscc_kernel.progress import on_terminal


def compare_all(command: str, requests: Mapping[Path, Request], seconds: float) -> bool:
    """Print a finding for each file. True if some were the same, and none differed."""
    words = words_of(command)
    tally: Counter[str] = Counter()
    for file, request in requests.items():
        with on_terminal(f"Comparing {file.name}"):
            finding = judge(request, ask(words, file, seconds), _input_for(file, request))
        tally[finding.verdict] += 1
        lines = [f"{file}: {finding.verdict}: {finding.headline}"]
        lines += [indent(detail, "    ") for detail in finding.details]
        print(*lines, sep="\n", flush=True)
    files = f"{len(requests)} file{'s' * (len(requests) > 1)}"
    rest = f", {tally['not compared']} not compared" * bool(tally["not compared"])
    print(f"\n{files}: {tally['same']} the same, {tally['differs']} different{rest}")
    return bool(tally["same"]) and not tally["differs"]


def _input_for(file: Path, request: Request) -> str:
    if (stdin := request[INPUT]) is not None:
        return stdin
    siblings = (file.with_suffix(".in"), file.with_name(f"{file.name}.in"))
    return next((text_of(sibling) for sibling in siblings if sibling.is_file()), "")
