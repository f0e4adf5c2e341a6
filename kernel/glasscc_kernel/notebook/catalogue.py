"""Tell the student what the notebook holds, what a run borrowed, and what was dropped."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from glasscc.frontend import symbols, types
from glasscc.source import Span
from glasscc.wording import series
from glasscc_kernel.notebook.cell import Cell, Known, spoilt_variables
from glasscc_kernel.notebook.memos import Memo, difference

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


def asides(cell: Cell, before: Known, after: Known) -> list[str]:
    lines = [*_dropped(cell.dropped), *_left_behind(cell, before, after)]
    by_cell: dict[str, list[str]] = {}
    for title, source in cell.borrowed if cell.entry else ():
        by_cell.setdefault(source.name, []).append(title)
    if by_cell:
        parts = [f"{_listed(titles)} from {name}" for name, titles in by_cell.items()]
        lines.append(f"Uses {'; '.join(parts)}.")
    return lines


def _left_behind(cell: Cell, before: Known, after: Known) -> Iterator[str]:
    """Data stays as it was made, even if what it was made from has a new meaning."""
    kept = [memo for key, memo in after.memos.items() if memo is before.memos.get(key)]
    has_pointers = any(memo.kind == "variable" and "*" in _type_text(memo) for memo in kept)
    for name in _changed_constants(before, after):
        word = re.compile(rf"\b{re.escape(name)}\b")
        if stale := [memo.title for memo in kept if word.search(_type_text(memo))]:
            kept = [memo for memo in kept if memo.title not in stale]
            yield f"To use the new `{name}`, define {_listed(stale)} again."
    for memo in cell.memos if has_pointers else ():
        old = before.memos.get(memo.key, memo)
        if old.kind == memo.kind == "variable" and difference(old.symbol.type, memo.symbol.type):
            yield f"`{memo.key}` has a new type and place: older pointers lead to the old one."


def _changed_constants(before: Known, after: Known) -> Iterator[str]:
    for name, macro in after.macros.items():
        if name in before.macros and not macro.means_the_same_as(before.macros[name]):
            yield name
    for key, memo in after.memos.items():
        old = before.memos.get(key, memo)
        if getattr(old.symbol, "value", None) != getattr(memo.symbol, "value", None):
            yield key
        elif memo.kind == "enum" and memo.span.text.split() != old.span.text.split():
            yield memo.symbol.name


def _type_text(memo: Memo) -> str:
    """The source that spelt a variable's, a struct's or a typedef's type."""
    if memo.kind not in ("variable", "struct", "typedef") or memo.declaration is None:
        return ""
    derivations = [part for each in memo.declaration.declarators for part in each.derivations]
    return " ".join(part.span.text for part in [*memo.declaration.specifiers, *derivations])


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
    return series(quoted)
