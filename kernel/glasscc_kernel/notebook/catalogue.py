"""Tell the student what the notebook holds, what a run borrowed, and what was dropped."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from glasscc.frontend import symbols, types
from glasscc.source import Span
from glasscc_kernel.notebook.cell import Cell, Known, spoilt_variables
from glasscc_kernel.notebook.memos import Memo

MOST_NAMED = 8
COMMENT_ABOVE = re.compile(
    r"(?:^[ \t]*/\*(?:(?!\*/).)*\*/[ \t]*\n?|(?:^[ \t]*//[^\n]*\n)+)[ \t]*\Z", re.S | re.M
)
COMMENT_BESIDE = re.compile(r"[ \t,]*(//[^\n]*|/\*.*?\*/)")


@dataclass(frozen=True)
class Definition:
    name: str
    kind: str
    declaration: str
    comment: str
    cell: str


def definitions(known: Known) -> list[Definition]:
    entries: list[tuple[str, str, str, Span]]
    entries = [(m.symbol.name, m.kind, _declaration(m), m.span) for m in known.memos.values()]
    for name, macro in known.macros.items():
        if not macro.span.source.is_library:
            entries.append((name, "macro", " ".join(macro.span.text.split()), macro.span))
    return [
        Definition(name, kind, text, comment_on(span), span.source.name)
        for name, kind, text, span in entries
    ]


def _declaration(memo: Memo) -> str:
    symbol, type_ = memo.symbol, memo.symbol.type
    match symbol:
        case symbols.Constant():
            return f"{symbol.name} = {symbol.value}"
        case symbols.Variable():
            return types.spell(type_, symbol.name)
        case symbols.Function() if memo.definition:
            header = memo.span.source.text[memo.span.start : memo.definition.body.span.start]
            return " ".join(header.split())
    return " ".join(memo.span.text.split()).removesuffix(";")


def comment_on(span: Span) -> str:
    """The comment just above a definition, or else the one beside it, without its markers."""
    text = span.source.text
    found = COMMENT_ABOVE.search(text[max(0, span.start - 2_000) : span.start])
    comment = found[0] if found else ""
    if not comment and (beside := COMMENT_BESIDE.match(text, span.end)):
        comment = beside[1]
    lines = (
        re.sub(r"^\s*(//+|/?\*+/?)|\*+/\s*$", "", line).strip() for line in comment.split("\n")
    )
    return "\n".join(filter(None, lines))


def asides(cell: Cell) -> list[str]:
    lines = _dropped(cell.dropped)
    by_cell: dict[str, list[str]] = {}
    for title, source in cell.borrowed if cell.entry else ():
        by_cell.setdefault(source.name, []).append(title)
    if by_cell:
        parts = [f"{_listed(titles)} from {name}" for name, titles in by_cell.items()]
        lines.append(f"Uses {'; '.join(parts)}.")
    return lines


def without(known: Known, names: set[str]) -> tuple[Known, list[str]]:
    """Forget these names, and with them the variables whose types they spell."""
    memos = {key: memo for key, memo in known.memos.items() if memo.symbol.name not in names}
    macros = {name: macro for name, macro in known.macros.items() if name not in names}
    dropped = spoilt_variables(replace(known, memos=memos, macros=macros))
    dropped = {name: why.replace("changed", "was forgotten") for name, why in dropped.items()}
    memos = {key: memo for key, memo in memos.items() if key not in dropped}
    said = [f"Forgot {_listed(sorted(names))}.", *_dropped(dropped)]
    return Known(memos, macros, {**known.gone, **dropped}), said


def _dropped(reasons: dict[str, str]) -> list[str]:
    return [
        f"Dropped {_listed(name for name in reasons if reasons[name] == why)}, because {why}."
        for why in dict.fromkeys(reasons.values())
    ]


def _listed(names: Iterable[str]) -> str:
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > MOST_NAMED:
        quoted[MOST_NAMED - 1 :] = [f"{len(quoted) - MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
