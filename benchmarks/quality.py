"""Instructions executed by our -O1 code, and by gcc's, for the programs in `programs/`."""

import re
import subprocess
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from measuring import verdict

import glasscc

TOOLS = "mipsel-linux-gnu-"
FLAGS = "-O1 -mips32 -fno-pic -mno-abicalls -fno-delayed-branch -mno-check-zero-division"
START = ".globl __start\n__start: jal main\nmove $a0, $v0\nli $v0, 4001\nsyscall\n"


def by_gcc(file: Path) -> tuple[int, int]:
    """The exit code, and the instructions executed under QEMU, less `nop`s."""
    with TemporaryDirectory() as scratch:
        start, program, log = (Path(scratch, name) for name in ("start.s", "program", "log"))
        start.write_text(START, encoding="utf-8")
        build = [f"{TOOLS}gcc", *FLAGS.split(), "-nostdlib", "-static", start, file, "-o", program]
        subprocess.run(build, check=True)
        listing = subprocess.check_output([f"{TOOLS}objdump", "-dz", program], text=True)
        nops = {int(at, 16) for at in re.findall(r"(\w+):\s+0{8}\s+nop", listing)}
        trace = ["qemu-mipsel", "-singlestep", "-d", "exec,nochain", "-D", log, program]
        status = subprocess.run(trace).returncode
        with log.open(encoding="utf-8") as lines:
            return status, sum(int(line.split("/")[1], 16) not in nops for line in lines)


def measure() -> bool:
    print("quality, instructions executed at -O1")
    ratios = []
    for file in sorted((Path(__file__).parent / "programs").glob("*.c")):
        status, theirs = by_gcc(file)
        ours = glasscc.compile(file.read_text(encoding="utf-8"), optimize=1).run()
        assert ours.exit_code == status, file
        ratios.append(ours.instructions / theirs)
        print(f"  {file.stem:12} {ours.instructions:9,}  gcc {theirs:9,}  {ratios[-1]:.2f}")
    print(f"  geometric mean {geometric_mean(ratios):.2f}")
    return verdict("1.20 times gcc or less", geometric_mean(ratios) <= 1.2)
