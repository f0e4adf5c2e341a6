"""Read a student's basic blocks, or their leaders, and the edges between them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from glasscc.homework.exercise import refuse
from glasscc.homework.optimiser.facts import EMPTY, tidy
from glasscc.homework.tables.layout import cell_of, lines_of
from glasscc.source import Source, Span

USAGE = "write a block as `B1: 1-4`, an edge as `B1 -> B2`, or all the leaders as `leaders: 1, 5`"
_ARROW = r" ?(?:[-=]+>|[→⟶⇒]) ?"
_RANGE = r"(?<=\d) ?(?:[-—~…]+|\.{2,}|,? ?\.{3} ?,|to|through) ?(?=\d)"
_NAMED = re.compile(r"(?:block )?(?:(\w+) ?[:=]|([^\W\d]\w*) )? ?(.*)", re.IGNORECASE)
_ENDS = ("entry", "exit", "end", *EMPTY)


class TypedBlock(NamedTuple):
    name: str
    first: int  # the index of a statement
    last: int


TypedEdge = tuple[TypedBlock, TypedBlock]


def read_blocks(answer: Source, numbers: Sequence[str]) -> tuple[list[TypedBlock], list[TypedEdge]]:
    """`numbers` are those of the statements. Given blocks, a line of leaders is only working."""
    blocks: list[TypedBlock] = []
    leaders: set[int] = set()
    arrows: list[tuple[str, str, Span]] = []
    for text, line in _items(answer):
        if found := re.fullmatch(r"(?i)leaders?(?: are)? ?[:=]? ?(.*)", text):
            leaders.update(_index(word, numbers, line) for word in _words(found[1]))
            continue
        head, *targets = re.split(_ARROW, text)
        if not (targets and re.fullmatch(r"[^\W\d]\w*", head)):
            for block in _blocks_in(head, numbers, line, len(blocks)):
                _check_is_new(block, blocks, line)
                blocks.append(block)
                head = block.name
        for sources, ends in pairwise([head, *targets]):
            arrows += [(one, other, line) for one in _words(sources) for other in _words(ends)]
    if not blocks:
        bounds = enumerate(pairwise([*sorted(leaders), len(numbers)]), 1)
        blocks = [TypedBlock(f"B{n}", first, end - 1) for n, (first, end) in bounds]
    return blocks, _edges(arrows, blocks)


def _items(answer: Source) -> Iterator[tuple[str, Span]]:
    for line in lines_of(answer):
        text = tidy(cell_of(line._replace(end=line.start + len(line.text.split("//")[0]))).text)
        if re.fullmatch(r"(?i)[| ]*(blocks?|edges?|name)\b\D*", text) and "->" not in text:
            continue  # a heading
        text = re.sub(r"(?i)^(blocks|edges) ?:", "", text)
        if "|" in text:
            text = text.strip("| ").replace("|", ":", 1).replace("|", "->", 1)
        # A new item starts after `;`, at another pair of braces, or at a name with its own sign.
        for item in re.split(
            rf";|(?<=\}}) ?,? ?(?=\{{)|, ?(?=[^\W\d]\w*(?: ?[:=]|{_ARROW}))", text
        ):
            if item := " ".join(re.sub(r"[(){}\[\]]", " ", item).split()).rstrip(" ,."):
                yield item, line


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\s,]+", text) if word != "and"]


def _blocks_in(text: str, numbers: Sequence[str], line: Span, before: int) -> Iterator[TypedBlock]:
    named = _NAMED.fullmatch(text)
    assert named, "all of the pattern is optional"
    name, parts = named[1] or named[2], []
    for word in _words(re.sub(_RANGE, "-", re.sub(r"(?i)(statement|line)s? ", "", named[3]))):
        start, _, end = word.partition("-")
        parts.append((_index(start, numbers, line), _index(end or start, numbers, line)))
    if any(first > last for first, last in parts):
        refuse("a block runs from an earlier statement to a later one", line)
    if name or all(first == last for first, last in parts):  # `1-2, 3, 4-6` is three blocks
        if not parts or any(one[1] + 1 != other[0] for one, other in pairwise(sorted(parts))):
            refuse("a block is a run of statements, with no gaps", line, USAGE)
        parts = [(min(parts)[0], max(parts)[1])]
    for number, (first, last) in enumerate(parts, before + 1):
        yield TypedBlock(
            f"B{name}" if name and name.isdigit() else name or f"B{number}", first, last
        )


def _index(number: str, numbers: Sequence[str], line: Span) -> int:
    if number not in numbers:
        refuse(f"the code has no statement `{number}`", line, USAGE)
    return numbers.index(number)


def _check_is_new(block: TypedBlock, others: Sequence[TypedBlock], line: Span) -> None:
    for other in others:
        if other.name.lower() == block.name.lower():
            refuse(f"there are two blocks called `{block.name}`", line)
        if other.first <= block.last and block.first <= other.last:
            refuse(f"`{block.name}` overlaps `{other.name}`, but a statement has one block", line)


def _edges(
    arrows: Sequence[tuple[str, str, Span]], blocks: Sequence[TypedBlock]
) -> list[TypedEdge]:
    named = {block.name.lower(): block for block in blocks}
    edges = []
    for source, target, line in arrows:
        if ends := [end for end in (source, target) if end.lower() not in (*named, *_ENDS)]:
            refuse(f"you have no block called `{ends[0]}`", line, USAGE)
        if source.lower() in named and target.lower() in named:
            edges.append((named[source.lower()], named[target.lower()]))
    return list(dict.fromkeys(edges))
