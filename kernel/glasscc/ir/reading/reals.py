"""Which names hold real numbers. A book declares nothing, so literals such as `0.0` decide."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from glasscc.ir.code import Const
from glasscc.ir.reading import statements as s

ARITHMETIC = ("+", "-", "*", "/")


def real_names(body: Sequence[s.Executable], is_fragment: bool) -> set[str]:
    """`a[]` stands for the elements of `a`."""
    flows_to: dict[str, list[str]] = defaultdict(list)
    meets: dict[str, list[str]] = defaultdict(list)
    real: set[str] = set()
    whole: set[str] = set()
    for line in body:
        if not (line.is_book and isinstance(line, s.Copy | s.Unary | s.Binary)):
            continue
        values = (line.left, line.right) if isinstance(line, s.Binary) else (line.value,)
        whole |= {_key(v.index) for v in (line.place, *values) if isinstance(v, s.Indexed)}
        if line.casts if isinstance(line, s.Copy) else line.op not in ARITHMETIC:
            continue
        if not (dest := _key(line.place)):
            continue
        for value in values:
            if isinstance(value, Const):
                (real if value.scalar.is_float else whole).add(dest)
            elif source := _key(value):
                flows_to[source].append(dest)
                meets[source].append(dest)
                meets[dest].append(source)
    real = _spread(real, flows_to, lambda _: True)
    if is_fragment:
        # What comes from outside is taken to be real where it meets a real, unless it counts.
        whole = _spread(whole, flows_to, lambda _: True) - real
        real = _spread(real, meets, lambda name: name not in whole)
    return real


def _key(value: s.Value) -> str:
    if isinstance(value, s.Indexed):
        return "" if value.base.text in s.MEMORY else f"{value.base.text}[]"
    return value.text if isinstance(value, s.Name) else ""


def _spread(
    start: Iterable[str], edges: Mapping[str, list[str]], admits: Callable[[str], bool]
) -> set[str]:
    found = set(start)
    pending = list(found)
    while pending:
        for name in edges.get(pending.pop(), ()):
            if name not in found and admits(name):
                found.add(name)
                pending.append(name)
    return found
