"""How to write labels, numbers and comments so that SPIM reads what we mean."""

import math
import re

from glasscc.arithmetic import Scalar
from glasscc.ir.printer import real_text
from glasscc.machine.pseudo import FORMS

# SPIM takes any mnemonic for an instruction, even in front of a colon. These are the ones that it
# knows and our machine need not, and then the labels that its start-up code exports.
_SPIM_ONLY = """
    bc1fl bc1tl bc2f bc2fl bc2t bc2tl beql bgezall bgezl bgtzl blezl bltzall bltzl bnel cache
    cfc0 cfc1 cfc2 cop2 ctc0 ctc1 ctc2 deret di ehb ei ext ins ldc2 ldxc1 luxc1 lwc2 lwxc1 mfc2
    mfhc1 mfhc2 mtc2 mthc1 mthc2 pref prefx rdhwr rdpgpr rfe rotr rotrv sdbbp sdc2 sdxc1 seb seh
    suxc1 swc2 swxc1 sync synci tlbp tlbr tlbwi tlbwr wrpgpr wsbh
    __start __eoth
"""
_RESERVED = frozenset([*FORMS, *_SPIM_ONLY.split()])
# A name with a dot, such as a static variable's, may look like `add.s` or like our `f.L1`.
_RESERVED_ENDING = re.compile(r".+\.(s|d|w|l|ps|pl|pu|hb|end|(L|skip|at|before)\d+)")

COMMENT_COLUMN = 36
WIDEST_COMMENT = 100


def label_of(name: str) -> str:
    """A name that SPIM would misread gains an underscore: `add_`. So, then, must C's `add_`."""
    stem = name.rstrip("_")
    return name + "_" if stem.lower() in _RESERVED or _RESERVED_ENDING.fullmatch(stem) else name


def statement(mnemonic: str, *operands: object, note: str = "") -> str:
    text = f"    {mnemonic:<7} {', '.join(map(str, operands))}".rstrip()
    return f"{text:<{COMMENT_COLUMN - 1}} {comment(note)}" if note else text


def comment(text: str) -> str:
    """One short line of ASCII: SPIM hangs on any other byte, even in a comment."""
    if len(text) > WIDEST_COMMENT:
        text = text[: WIDEST_COMMENT - 3] + "..."
    return "# " + re.sub(r"[^ -~]", lambda odd: " " if odd[0].isspace() else "?", text).rstrip()


def real(value: float, scalar: Scalar) -> str | None:
    """SPIM wants a point in every real number, and has no way to write an infinity or a NaN."""
    if not math.isfinite(value):
        return None
    digits, e, exponent = real_text(value, scalar).partition("e")
    return f"{digits}{'' if '.' in digits else '.0'}{e}{exponent}"


def words_of(value: float, scalar: Scalar) -> list[str]:
    """The bits of a real number, low word first."""
    bits = scalar.format.pack(value)
    return [f"{word:#010x}" for (word,) in Scalar.U32.format.iter_unpack(bits)]
