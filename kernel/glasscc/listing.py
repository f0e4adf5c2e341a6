"""Printed code in which each line remembers where it came from."""

from collections.abc import Iterable
from dataclasses import dataclass

from glasscc.ir.code import Instruction
from glasscc.source import Span


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    span: Span | None = None  # the source that it translates
    origin: Instruction | None = None  # the three-address instruction that it prints or carries out


def text_of(lines: Iterable[Line]) -> str:
    return "".join(line.text + "\n" for line in lines)
