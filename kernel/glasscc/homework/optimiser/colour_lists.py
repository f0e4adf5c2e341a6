"""Read a student's colouring, written node by node or colour by colour."""

import re
from collections.abc import Container, Iterator

from glasscc.homework.exercise import refuse
from glasscc.homework.tables.layout import cell_of, lines_of
from glasscc.source import Source, Span

SPILL = "spill"
USAGE = "write `a: r1`, `r1: a, b` or `a: spill`"
_SPILLS = ("spill", "spills", "spilled", "spilt", "memory", "mem", "stack")
_SIGN = r"(?::=|[-=]+>|<-|[:=|→←↦]| - )"
_WORD = r"[$%]?\w+(?:\.\w+)*'*"
_HEADING = r"(?i)\W*(node|variable|temp|temporary|vertex)s?\W+(register|colou?r)s?\W*"


def read_colours(
    answer: Source, nodes: Container[str], precoloured: Container[str]
) -> dict[str, tuple[str, Span]]:
    """Each node's colour, or SPILL, and the line that gives it. `nodes` are those to colour."""
    colours: dict[str, tuple[str, Span]] = {}
    for line in lines_of(answer):
        for left, right in _items(line, nodes):
            if len(right) <= 1 and all(name in nodes for name in left):
                members, given = left, right
            elif len(left) == 1:
                members, given = right, left
            else:
                members, given = left, right
            if len(given) > 1 or not left:
                refuse("this line gives no one colour to its nodes", line, USAGE)
            for node in members if given else ():
                colour = SPILL if given[0].lower() in _SPILLS else given[0]
                if node in precoloured and node.lower() == colour.lower():
                    continue
                if node not in nodes:
                    refuse(f"`{left[0]}: {', '.join(right)}` names no node to colour", line, USAGE)
                if colours.setdefault(node, (colour, line))[0] != colour:
                    refuse(f"`{node}` is given two colours", line)
    return colours


def _items(line: Span, nodes: Container[str]) -> Iterator[tuple[list[str], list[str]]]:
    text = cell_of(line).text.split("//")[0].strip("| ")
    if re.fullmatch(_HEADING, text):
        return
    for part in text.split(";"):
        signs = len(re.findall(_SIGN, part))
        if signs > 1:
            items = re.split(rf"(?<![\w$%.'])(?={_WORD} ?{_SIGN})", part)
        elif not signs and all(len(re.findall(_WORD, i)) == 2 for i in part.split(",")):
            items = part.split(",")
        else:
            items = [part]
        for item in items:
            sides = [_names(side, nodes) for side in re.split(_SIGN, item, maxsplit=1)]
            if len(sides) == 2:
                yield sides[0], sides[1]
            elif sides[0]:
                yield sides[0][:1], sides[0][1:]


def _names(text: str, nodes: Container[str]) -> list[str]:
    words = re.findall(_WORD, text)
    return [word for word in words if word in nodes or word.lower() not in ("none", "and", "is")]
