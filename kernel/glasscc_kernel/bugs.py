"""What we say when the fault is ours."""

import traceback
from importlib.metadata import version
from pathlib import Path

LONGEST_REASON = 200


def describe_bug(error: Exception) -> str:
    return (
        "error: this is a bug in glasscc, not a mistake of yours\n"
        f"  {name_bug(error)}\n"
        f"help: {_how_to_report('the text that you ran')}"
    )


def left_unmarked(reason: str) -> str:
    """The status of an answer or a paper that a bug kept from being graded."""
    return f"not marked, because of a bug in glasscc ({reason}): {_how_to_report('the notebook')}"


def name_bug(error: Exception) -> str:
    """What was raised, and where."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"in {frame.name}, {Path(frame.filename).name}, line {frame.lineno}"
    return f"{type(error).__name__}: {str(error)[:LONGEST_REASON]}, {place}"


def _how_to_report(evidence: str) -> str:
    return (
        "please report it to glasscc's maintainers, or to whoever runs your course, "
        f"with this message, {evidence} and the version, {version('glasscc')}"
    )
