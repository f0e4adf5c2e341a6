"""What effects change: fresh names, numbered code with its holes, output, and declared names."""

import re
from dataclasses import dataclass, field, replace

from glasscc import limits
from glasscc.attributes.operations import Refusal
from glasscc.attributes.values import Value

FIRST_INSTRUCTION = 100
HOLE = re.compile(r"(?<!\S)_(?!\S)")


@dataclass
class Workspace:
    temps: int = 0
    labels: int = 0
    code: list[str] = field(default_factory=list)  # code[0] is instruction 100
    printed: list[str] = field(default_factory=list)  # one for each call of `print`
    declared: dict[str, tuple[Value, ...]] = field(default_factory=dict)  # by `top.put`
    work: int = 0
    # The numbers of the instructions that the latest statement touched.
    added: tuple[int, ...] = ()
    patched: tuple[int, ...] = ()

    def copy(self) -> "Workspace":
        return replace(
            self, code=list(self.code), printed=list(self.printed), declared=dict(self.declared)
        )

    __copy__ = copy

    @property
    def nextinstr(self) -> int:
        return FIRST_INSTRUCTION + len(self.code)

    def listing(self) -> list[str]:
        """Lines such as `100: goto _`."""
        return [f"{number}: {text}" for number, text in enumerate(self.code, FIRST_INSTRUCTION)]

    def new_temp(self) -> str:
        self.temps += 1
        return f"t{self.temps}"

    def new_label(self) -> str:
        self.labels += 1
        return f"L{self.labels}"

    def emit(self, instruction: str) -> None:
        self.spend(len(instruction))
        self.added += (self.nextinstr,)
        self.code.append(instruction)

    def backpatch(self, numbers: list[int], target: str) -> None:
        """Fill the last hole of each instruction, or of none if one of them has no hole."""
        filled = {}
        for number in numbers:
            if not FIRST_INSTRUCTION <= number < self.nextinstr:
                raise Refusal(f"was given instruction {number}, which has not been generated")
            text = self.code[number - FIRST_INSTRUCTION]
            holes = [hole.start() for hole in HOLE.finditer(text)]
            if not holes:
                advice = "leave a hole with `gen('goto _')`, after `makelist(nextinstr)`"
                raise Refusal(f"finds no `_` to fill in `{number}: {text}`", advice)
            filled[number] = text[: holes[-1]] + target + text[holes[-1] + 1 :]
            self.spend(len(filled[number]))
        for number, text in filled.items():
            self.code[number - FIRST_INSTRUCTION] = text
        self.patched += tuple(filled)

    def spend(self, size: int) -> None:
        self.work += size
        if self.work > limits.VALUE_WORK:
            limit = f"the limit of {limits.VALUE_WORK:,} steps"
            raise Refusal(f"would take the work on large values past {limit}")
