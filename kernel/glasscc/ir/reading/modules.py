"""Gather statements into functions and globals, and check the names that they share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from glasscc import libc
from glasscc.arithmetic import Scalar
from glasscc.diagnostics import CompileError, Note, Report, nearest
from glasscc.ir import code as ir
from glasscc.ir.reading import statements as s
from glasscc.ir.reading.bodies import Body
from glasscc.ir.reading.variables import Variables, libc_may_define, library_variable, variable

FRAGMENT = "fragment"
Costs = dict[ir.Instruction, int]  # how many lines of the text each instruction counts for


@dataclass(frozen=True)
class _Section:
    name: s.Name
    lines: list[s.Executable] = field(default_factory=list)


@dataclass(frozen=True)
class Built:
    module: ir.Module
    costs: Costs
    hidden: frozenset[str]  # the names that were made up


def build_fragment(statements: Sequence[s.Statement], report: Report) -> Built:
    """One function, of lines that are in none."""
    lines: list[s.Executable] = [
        s.Arg(line.name, span=line.span, is_book=True) if isinstance(line, s.Param) else line
        for line in statements
        if not isinstance(line, s.Function | s.Global)
    ]
    start = lines[0].span._replace(end=lines[0].span.start)
    _check_labels([_Section(s.Name(FRAGMENT, start), lines)], report)
    names = Variables(lines, {}, report, is_fragment=True)
    report.raise_if_failed()
    head = ir.Function(FRAGMENT, (), (), Scalar.I32, (), start)
    body = Body(head, lines, names, lambda _: head)
    function = body.build(report)
    report.raise_if_failed()
    return Built(ir.Module((function,), ()), body.costs, frozenset(names.hidden))


def build(statements: Sequence[s.Statement], report: Report) -> Built:
    """Or raise a CompileError that lists the mistakes."""
    _check_definitions(statements, report)
    sections = _sections(statements, report)
    declared = [line for line in statements if isinstance(line, s.Global)]
    shared = {line.name.text: _global_variable(line) for line in declared}
    globals_ = tuple(
        ir.Global(shared[line.name.text], tuple(_data(line, shared, report)), line.is_literal)
        for line in declared
    )
    scopes = [Variables(section.lines, shared, report) for section in sections]
    heads = {
        section.name.text: _head(section, names)
        for section, names in zip(sections, scopes, strict=True)
    }
    _check_labels(sections, report)
    _link(sections, heads, report)
    report.raise_if_failed()

    functions, costs = [], {}
    for section, names in zip(sections, scopes, strict=True):
        try:
            body = Body(heads[section.name.text], section.lines, names, lambda f: heads[f.text])
        except CompileError as error:
            report.add(error.diagnostics[0])
            continue
        functions.append(body.build(report))
        costs.update(body.costs)
    report.raise_if_failed()
    hidden = frozenset(name for names in scopes for name in names.hidden)
    return Built(ir.Module(tuple(functions), globals_), costs, hidden)


def _check_definitions(statements: Sequence[s.Statement], report: Report) -> None:
    defined: dict[str, s.Name] = {}
    for name in (line.name for line in statements if isinstance(line, s.Function | s.Global)):
        if (first := defined.setdefault(name.text, name)) is not name:
            note = Note(first.span, "first defined here")
            report.error(f"`{name.text}` is defined twice", name.span, "", note)
        elif libc_may_define(name.text):
            report.error(f"the name `{name.text}` belongs to the library", name.span)


def _sections(statements: Sequence[s.Statement], report: Report) -> list[_Section]:
    sections: list[_Section] = []
    strays, has_begun = [], False
    for line in statements:
        if isinstance(line, s.Function):
            sections.append(_Section(line.name))
            has_begun = False
        elif isinstance(line, s.Global):
            continue
        elif not sections:
            strays.append(line)
        else:
            if isinstance(line, s.Param) and has_begun:
                fix = "move it up, to just after the `FUNCTION` line"
                report.error("a `PARAM` cannot follow a label, jump or call", line.span, help=fix)
            has_begun |= isinstance(line, s.Label | s.Goto | s.If | s.Arg | s.Call | s.Return)
            sections[-1].lines.append(line)
    if strays:
        fix = "put `FUNCTION main :` above it"
        report.error("this instruction is outside any function", strays[0].span, help=fix)
    return sections


def _head(section: _Section, names: Variables) -> ir.Function:
    """What a caller needs to know. The result has the widest type that any `RETURN` gives."""
    returned = [line.value for line in section.lines if isinstance(line, s.Return)]
    operands = [names[value] if isinstance(value, s.Name) else value for value in returned]
    kinds = [o.scalar if isinstance(o, ir.Var | ir.Const) else None for o in operands]
    distinct = list(dict.fromkeys(kind or Scalar.I32 for kind in kinds))
    result = max(distinct, key=lambda k: (k.is_float, k.size), default=Scalar.I32)
    if section.name.text == "main" or (len(distinct) > 1 and not result.is_float):
        result = Scalar.I32
    return ir.Function(section.name.text, names.parameters, (), result, (), section.name.span)


def _check_labels(sections: Sequence[_Section], report: Report) -> None:
    owners: dict[str, tuple[_Section, s.Name]] = {}
    by_section: list[set[str]] = []
    for section in sections:
        by_section.append(own := set())
        labels = [line for line in section.lines if isinstance(line, s.Label)]
        free = {label.name.text for label in labels if label.is_book}  # a book's are local
        for name in (label.name for label in labels):
            if name.text in own or (name.text in owners and name.text not in free):
                note = Note(owners[name.text][1].span, "also defined here")
                message = f"the label `{name.text}` is defined twice"
                say = report.error if name.text in own else report.warn
                say(message, name.span, "", note, help="a label belongs to the whole file")
            owners[name.text] = section, name
            own.add(name.text)

    for section, own in zip(sections, by_section, strict=True):
        targets = (line.target for line in section.lines if isinstance(line, s.Goto | s.If))
        for target in (target for target in targets if target.text not in own):
            if target.text in owners:
                owner, name = owners[target.text]
                message = f"a jump cannot leave `{section.name.text}` for `{owner.name.text}`"
                report.error(message, target.span, "", Note(name.span, "the label is here"))
            else:
                report.error(f"there is no label `{target.text}`", target.span)


def _link(sections: Sequence[_Section], heads: dict[str, ir.Function], report: Report) -> None:
    """Add the library's functions that are called."""
    calls = (line for section in sections for line in section.lines if isinstance(line, s.Call))
    for name in (call.function for call in calls if call.function.text not in heads):
        library = libc.reached([name.text]).functions if libc_may_define(name.text) else ()
        if found := next((f for f in library if f.name == name.text), None):
            heads[name.text] = found
            continue
        if name.text in ("read", "write"):
            fix = f"it is an instruction: `{name.text.upper()} x`"
        else:
            meant = nearest(name.text, heads) if report.count < 20 else None  # a slow search
            fix = f"did you mean `{meant}`?" if meant else ""
        report.error(f"there is no function `{name.text}`", name.span, help=fix)


def _global_variable(line: s.Global) -> ir.Var:
    found = variable(line.name, "global", line.size)
    return replace(found, alignment=1) if line.is_literal else found


def _data(line: s.Global, shared: Mapping[str, ir.Var], report: Report) -> Iterator[ir.Datum]:
    owner, here = shared[line.name.text], 0
    for initial in line.initials:
        value: ir.Const | ir.Address | bytes
        if not isinstance(initial.value, s.AddressOf):
            value = initial.value
        elif target := shared.get(name := initial.value.name.text) or library_variable(name):
            value = ir.Address(target)
        else:
            report.error(f"there is no global `{name}`", initial.span)
            return
        offset = here if initial.offset is None else initial.offset
        size = len(value) if isinstance(value, bytes) else value.scalar.size
        if offset < here or offset + size > owner.size:
            message = f"there is no room for this at byte {offset} of `{owner.name}`"
            report.error(message, initial.span, f"it takes {size} of the {owner.size} bytes")
            return
        if not isinstance(value, bytes) and offset % min(size, 4):
            report.error(f"this value is misaligned at byte {offset}", initial.span)
        here = offset + size
        yield ir.Datum(offset, value, initial.addend)
