"""A hello-world cell, from request to reply, beside Python's in plain ipykernel."""

from statistics import median
from time import perf_counter

from measuring import kernel, verdict

# Each run has a different number in it, so that no cache of whole cells could help.
C = '#include <stdio.h>\nint main(void) {\n    printf("hello, world %d\\n", N);\n    return 0;\n}'
PYTHON = 'print("hello, world", N)'
RUNS = 100


def milliseconds(name: str, cell: str) -> list[float]:
    times = []
    with kernel(name) as client:
        for run in range(RUNS + 1):
            start = perf_counter()
            reply = client.execute(cell.replace("N", str(run)), reply=True, timeout=60)
            times.append(1000 * (perf_counter() - start))
            assert reply["content"]["status"] == "ok", reply["content"]
            printed = ""
            while not printed.endswith("\n"):
                printed += client.get_iopub_msg(timeout=60)["content"].get("text", "")
            assert printed == f"hello, world {run}\n", printed
    return times


def measure() -> bool:
    print(f"hello-world cell, request to reply (median of {RUNS} after the first)")
    ours, theirs = milliseconds("glasscc", C), milliseconds("python3", PYTHON)
    for name, (first, *warm) in (("glasscc", ours), ("ipykernel", theirs)):
        print(f"  {name:10} {median(warm):6.1f} ms warm; the first took {first:.0f} ms")
    return verdict("under 30 ms", median(ours[1:]) < 30)
