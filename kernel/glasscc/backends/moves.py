"""Move several registers at once, as a call and a prologue must, using only plain moves."""

from collections.abc import Callable, Iterator, Mapping


def in_sequence(
    sources: Mapping[str, str], spare: Callable[[str], str]
) -> Iterator[tuple[str, str]]:
    """Each move as (to, from). `spare(r)` names a free register of the same class as `r`."""
    pending = {to: source for to, source in sources.items() if to != source}
    while pending:
        if to := next((r for r in pending if r not in pending.values()), None):
            yield to, pending.pop(to)
        else:  # only cycles are left: break one
            blocked = next(iter(pending))
            yield spare(blocked), blocked
            pending = {to: spare(r) if r == blocked else r for to, r in pending.items()}
