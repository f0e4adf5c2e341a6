"""The flags that choose among targets, which C and three-address code share."""

import re

from glasscc_kernel.flags import SHOW, Refusal, Unknown
from glasscc_kernel.language import Flag, Request

# Spelt out, since importing `glasscc.targets` would slow the kernel's start.
PROCESSORS = ("mips", "riscv", "x86")
TARGETS = ("ir", *PROCESSORS, "llvm", "pcode")


def _pane_names(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(re.findall(r"[^\s,，、]+", text.lower())))
    if not names:
        raise Refusal("`--panes` needs the names of panes, such as `c,riscv,x86`")
    for name in names:
        if name not in (known := ("c", *TARGETS, "all")):
            raise Unknown(name, f"`stages` has no pane `{name}`", known)
    return names


PANES: Flag[tuple[str, ...]] = Flag(
    "--panes",
    "A,B",
    f"The panes of `stages`, from c, {', '.join(TARGETS)}; or `all`, with a switch for each.",
    _pane_names,
    ("c", "ir", "mips"),
)
EXPAND: Flag[str | None] = Flag(
    "--expand",
    "HOW",
    "In a picture of RISC-V, spell out `la`, `li` and `call`, as `static` or `pic` code.",
    str.lower,
    None,
    ("static", "pic"),
)


def check_expand(request: Request) -> None:
    """A flag that changed nothing would pass for one that had nothing to change."""
    is_drawn = "riscv" in request[SHOW] or {"riscv", "all"} & {*request[PANES]}
    if request[EXPAND] and not is_drawn:
        raise Refusal("`--expand` is for a picture of RISC-V: add `--show riscv`")
