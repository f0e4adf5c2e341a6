"""The services that `syscall` asks for, by the number in $v0."""

import math
import re

from glasscc.arithmetic import Scalar, wrap
from glasscc.machine import java
from glasscc.machine.console import Console
from glasscc.machine.faults import Fault
from glasscc.machine.processor import Processor
from glasscc.machine.registers import A0, A1, V0
from glasscc.machine.semantics import unsigned

INSTRUCTIONS_PER_MILLISECOND = 1_000
SPIM_LINE = 255  # SPIM reads at most this many bytes when it wants a number

_FILES, _DIALOGS, _SOUND = "reaches no files", "opens no dialogs", "makes no sound"
REFUSED = {
    13: ("open a file", _FILES),
    14: ("read from a file", _FILES),
    15: ("write to a file", _FILES),
    16: ("close a file", _FILES),
    31: ("MIDI out", _SOUND),
    33: ("MIDI out, synchronous", _SOUND),
    50: ("confirm dialog", _DIALOGS),
    **dict.fromkeys(range(51, 55), ("input dialog", _DIALOGS)),
    **dict.fromkeys(range(55, 60), ("message dialog", _DIALOGS)),
}

_INTEGER = r"[-+]?[0-9]+"
_REAL = r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf(?:inity)?|nan)"


class System:
    """Nothing here depends on the host, so the same input always gives the same run."""

    def __init__(self, cpu: Processor, console: Console) -> None:
        self.cpu = cpu
        self.console = console
        self.is_mars = cpu.flavor == "mars"
        self.generators: dict[int, java.Random] = {}
        self.slept = 0  # milliseconds

    def call(self, executed: int) -> int | None:
        """Serve the call. Return the exit code if it ends the program."""
        cpu, r = self.cpu, self.cpu.registers
        match r[V0]:
            case 1:
                self.print(str(r[A0]))
            case 2:
                self.print_real(cpu.singles[12], Scalar.F32)
            case 3:
                self.print_real(cpu.doubles[6], Scalar.F64)
            case 4:
                self.console.write(cpu.memory.c_string(r[A0]))
            case 5:
                r[V0] = self.read_integer()
            case 6:
                cpu.singles[0] = self.read_real()
            case 7:
                cpu.doubles[0] = self.read_real()
            case 8:
                self.read_string(r[A0], r[A1])
            case 9:
                r[V0] = cpu.memory.sbrk(r[A0])
            case 10:
                return 0
            case 11:
                self.console.write(bytes([r[A0] & 0xFF]))
            case 12:
                r[V0] = self.read_character()
            case 17:
                return r[A0] & 0xFF
            case 30:
                now = executed // INSTRUCTIONS_PER_MILLISECOND + self.slept
                r[A0], r[A1] = wrap(now), wrap(now >> 32)
            case 32:
                self.slept += max(r[A0], 0)
            case 34:
                self.print(f"{unsigned(r[A0]):#010x}")
            case 35:
                self.print(f"{unsigned(r[A0]):032b}")
            case 36:
                self.print(str(unsigned(r[A0])))
            case 40:
                self.generators[r[A0]] = java.Random(r[A1])
            case 41:
                r[A0] = self.generator(r[A0]).integer()
            case 42:
                if r[A1] <= 0:
                    raise Fault(f"a random number's upper bound must be positive, not {r[A1]}")
                r[A0] = self.generator(r[A0]).below(r[A1])
            case 43:
                cpu.singles[0] = self.generator(r[A0]).single()
            case 44:
                cpu.doubles[0] = self.generator(r[A0]).double()
            case number if number in REFUSED:
                name, reason = REFUSED[number]
                raise Fault(f"system call {number} ({name}) is refused: a program here {reason}")
            case number:
                help = "put the number of the service in `$v0` before `syscall`"
                raise Fault(f"there is no system call {number}", help)
        return None

    def generator(self, number: int) -> java.Random:
        return self.generators.setdefault(number, java.Random(number))

    def print(self, text: str) -> None:
        self.console.write(text.encode("ascii"))

    def print_real(self, value: float, kind: Scalar) -> None:
        if self.is_mars:
            self.print(java.to_string(value, kind))
        elif math.isnan(value):
            self.print("-nan" if math.copysign(1, value) < 0 else "nan")
        else:
            self.print(f"{value:.8f}" if kind is Scalar.F32 else f"{value:.18g}")

    def read_integer(self) -> int:
        text = self.read_number(_INTEGER, "an integer")
        # No more digits than this are needed to see that a number is too big.
        digits = text.lstrip("+-0")[:20] or "0"
        value = -int(digits) if text.startswith("-") else int(digits)
        if self.is_mars and value != wrap(value):
            raise Fault("the integer in the input does not fit in 32 bits")
        return wrap(min(max(value, Scalar.I64.least), Scalar.I64.greatest))

    def read_real(self) -> float:
        return float(self.read_number(_REAL, "a number"))

    def read_number(self, pattern: str, wanted: str) -> str:
        """Both take a whole line. SPIM uses as much of it as makes sense, and MARS wants it all."""
        line = self.console.read_line(-1 if self.is_mars else SPIM_LINE)
        text = line.decode("utf-8", "replace").strip()
        number = re.match(pattern, text, re.IGNORECASE | re.ASCII)
        if not self.is_mars:
            return number[0] if number else "0"
        if not line:
            raise _input_ended(wanted)
        if number is None or number[0] != text:
            shown = f"`{text[:40]}`" if text else "an empty line"
            message = f"the program asked for {wanted}, but the input was {shown}"
            raise Fault(message, "give each number a line of its own")
        return text

    def read_string(self, buffer: int, size: int) -> None:
        """What does not fit waits for SPIM's next read; MARS throws it away."""
        room = max(size - 1, 0)
        if not self.is_mars:
            text = self.console.read_line(room)
        elif line := self.console.read_line():
            text = (line.removesuffix(b"\n") + b"\n")[:room]
        else:
            text = b""
        if size > 0:
            self.cpu.memory.write(buffer, text + b"\0")

    def read_character(self) -> int:
        """SPIM takes one byte; MARS takes a line and keeps its first."""
        if not self.is_mars:
            return wrap((self.console.read_line(1) or b"\n")[0], Scalar.I8)
        if line := self.console.read_line():
            return line[0]
        raise _input_ended("a character")


def _input_ended(wanted: str) -> Fault:
    return Fault(f"the program asked for {wanted}, but its input has ended")
