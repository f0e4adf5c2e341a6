"""What we say when the fault is ours."""

import traceback
from pathlib import Path


def describe_bug(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return (
        "error: this is a bug in glasscc, not a mistake of yours\n"
        f"  {type(error).__name__}: {error}\n"
        f"  in {frame.name}, {Path(frame.filename).name}, line {frame.lineno}\n"
        "help: please report it, with the text that you ran"
    )
