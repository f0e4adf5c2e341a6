"""`--live`: a cell as a workbench, whose fields are the cell's body and some of its flags."""

import re
from functools import partial

from glasscc_kernel.bugs import describe_bug
from glasscc_kernel.flags import INPUT, SHOW
from glasscc_kernel.language import Language, Request
from glasscc_kernel.magic_line import Magic, refuse, words_of
from glasscc_widgets.live import BODY, Texts, Workbench


def open_workbench(language: Language, magic: Magic, request: Request) -> Workbench:
    assert language.workbench, "a language that takes `--live` has a workbench"
    bench = language.workbench(request)
    if missing := [name for name in request[SHOW] if name not in bench.pictures]:
        advice = "choose from " + ", ".join(f"`{name}`" for name in bench.pictures)
        refuse(f"the workbench has no picture `{missing[0]}`", magic.rest, advice)
    return Workbench(bench, partial(as_cell, magic), describe_bug)


def as_cell(magic: Magic, texts: Texts) -> str:
    """The cell that `magic` opens, with these texts in place of its body and of their flags."""
    line, is_kept = [magic.name], True
    for word in words_of(magic.rest):
        if word.is_flag:
            # Once it is in the editor, a file's text is the cell's own.
            is_kept = word.text not in (*texts, "--file")
        if is_kept:
            line.append(word.span.text)
    for flag, text in texts.items():
        if flag == INPUT.name:
            text = text.replace(r"\n", r"\\n").replace("\n", r"\n")
        if text and flag != BODY:
            line += flag, _quoted(text, "".join(texts.values()))
    return f"{' '.join(line)}\n{texts[BODY]}"


def _quoted(text: str, all_texts: str) -> str:
    if re.fullmatch(r"\w+", text):
        return text
    if not text.endswith("\\"):
        return '"' + re.sub('["“”„＂]', r"\\\g<0>", text) + '"'
    # A last backslash would hide its closing quote if the same kind of quote came later.
    quotes = min(("``", "«»", "「」"), key=lambda pair: sum(map(all_texts.count, pair)))
    return quotes[0] + text + quotes[1]
