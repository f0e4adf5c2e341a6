"""Show a function in the way that it was written: as the C-- course prints it, or as a book."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import assert_never

from glasscc.ir import code as ir
from glasscc.ir import printer
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.listing import Line
from glasscc.source import Span


@dataclass(frozen=True)
class Statement:
    number: str  # no two in a function are the same
    text: str  # with its labels
    instructions: tuple[ir.Instruction, ...]  # never empty


@dataclass(frozen=True)
class Style:
    """The spellings in which the books differ."""

    assign: str = "="
    memory: str = ""  # the `M` of Appel's `M[p]`; without one, it is `*p`


@dataclass(frozen=True, eq=False)
class Notation:
    book: Style | None = None  # None for the course's style
    written: Mapping[Span, Statement] = field(default_factory=dict)  # as typed, less their labels
    numbered: Mapping[str, str] = field(default_factory=dict)  # the label made for `goto (3)`: "3"
    hidden: frozenset[str] = frozenset()

    def is_hidden(self, variable: Var) -> bool:
        """Whether the reader made it up, for a value that the text gives no name."""
        return variable.name in self.hidden

    def label(self, name: str) -> str:
        return f"({self.numbered[name]})" if name in self.numbered else name

    def operand(self, operand: Operand) -> str:
        text = printer.operand_text(operand)
        return text.removeprefix("#") if self.book else text

    def text(self, instruction: ir.Instruction) -> str:
        """On one line, even if it is a call with its arguments."""
        typed = self.written.get(instruction.span)
        if typed and typed.instructions == (instruction,):
            return typed.text
        if self.book:
            return self._as_in_books(instruction, self.book)
        return "; ".join(printer.instruction_lines(instruction))

    def statements(self, function: ir.Function) -> list[Statement]:
        """A line that a pass has changed keeps its number; its copies are `5a`, `5b` and so on."""
        found: list[Statement] = []
        labels: list[ir.Label] = []
        # A number that a jump names is kept for the statement where the jump lands.
        names = (i.name for i in function.body if isinstance(i, ir.Label))
        seen = Counter(self.numbered[name] for name in names if name in self.numbered)
        for group in self._groups(function.body):
            first = group[0]
            if isinstance(first, ir.Label):
                labels.append(first)
                continue
            if is_exit(first):
                continue
            typed = self.written.get(first.span)
            stem = typed.number if typed else "0" if self.written else str(len(found) + 1)
            if any(self.numbered.get(each.name) == stem for each in labels):
                number = stem
            else:
                number = stem + _letters(seen[stem])
                seen[stem] += 1
            shown = (each.name for each in labels if self.numbered.get(each.name) != number)
            prefix = "".join(f"{self.label(name)}: " for name in shown)
            text = typed.text if typed and len(group) > 1 else self.text(first)
            found.append(Statement(number, prefix + text, (*labels, *group)))
            labels = []
        return found

    def lines(self, function: ir.Function) -> list[Line]:
        """Its statements, each after its number."""
        statements = self.statements(function)
        width = max((len(statement.number) for statement in statements), default=0) + 2
        lasts = [statement.instructions[-1] for statement in statements]
        lines = [
            Line(f"{f'({each.number})':>{width}} {each.text}", last.span, last)
            for each, last in zip(statements, lasts, strict=True)
        ]
        ending = takewhile(lambda i: isinstance(i, ir.Label) or is_exit(i), reversed(function.body))
        labels = [i.name for i in ending if isinstance(i, ir.Label)]
        return lines + [Line(f"{self.label(name)}:") for name in reversed(labels)]

    def _groups(self, body: Sequence[ir.Instruction]) -> Iterator[tuple[ir.Instruction, ...]]:
        """The instructions of one typed line stay together until a pass changes any of them."""
        at = 0
        while at < len(body):
            typed = self.written.get(body[at].span)
            group = typed.instructions if typed else ()
            if not group or tuple(body[at : at + len(group)]) != group:
                group = (body[at],)
            yield group
            at += len(group)

    def _as_in_books(self, instruction: ir.Instruction, style: Style) -> str:
        show = self.operand

        def assign(dest: Var | None, value: str) -> str:
            return f"{dest.name} {style.assign} {value}" if dest else value

        match instruction:
            case ir.Copy(dest, source):
                return assign(dest, show(source))
            case ir.Convert(dest, source):
                return assign(dest, f"({printer.TYPE_NAMES[scalar_of(dest)]}) {show(source)}")
            case ir.Unary(dest, op, operand):
                return assign(dest, f"{'minus ' if op == '-' else op}{show(operand)}")
            case ir.Binary(dest, op, left, right):
                return assign(dest, f"{show(left)} {op} {show(right)}")
            case ir.Offset(dest, base, distance):
                return assign(dest, f"{show(base)} + {show(distance)}")
            case ir.Load(dest):
                return assign(dest, self.cell(instruction))
            case ir.Store(_, value):
                return f"{self.cell(instruction)} {style.assign} {show(value)}"
            case ir.Label(name):
                return f"{self.label(name)}:"
            case ir.Jump(target):
                return f"goto {self.label(target)}"
            case ir.Branch(op, left, right, target):
                return f"if {show(left)} {op} {show(right)} goto {self.label(target)}"
            case ir.Call(Var(name), ir.READ, ()):
                return f"read {name}"
            case ir.Call(None, ir.WRITE | printer.PASS as function, (value,)):
                return f"{function.removeprefix(ir.LIBRARY_PREFIX)} {show(value)}"
            case ir.Call(dest, function, ()):
                return assign(dest, f"call {function.removeprefix(ir.LIBRARY_PREFIX)}")
            case ir.Call(dest, function, arguments):
                return assign(dest, f"{function}({', '.join(map(show, arguments))})")
            case ir.Return(value):
                return f"return {show(value)}" if value else "return"
            case ir.Allocate():
                return "; ".join(printer.instruction_lines(instruction))
            case _:
                assert_never(instruction)

    def cell(self, access: ir.Load | ir.Store) -> str:
        """The place in memory that it reads or writes: `a[i]`, `*p` or `M[p + 4]`."""
        address, index = access.address, access.index
        memory = self.book.memory if self.book else ""
        if memory and not isinstance(address, Address):
            return f"{memory}[{' + '.join(self.operand(o) for o in (address, index) if o)}]"
        if self.book and isinstance(address, Address) and address.variable.scalar is None:
            index = index or Const(0)
        return printer.cell_text(address, index, self.operand)


def is_exit(instruction: ir.Instruction) -> bool:
    """Whether it is the `Return` that is added to a fragment, to stand for EXIT."""
    span = instruction.span
    return isinstance(instruction, ir.Return) and not instruction.value and span.start == span.end


def _letters(number: int) -> str:
    """Nothing for 0, then a, b, …, z, aa, ab, …"""
    rest, last = divmod(number - 1, 26)
    return _letters(rest) + chr(ord("a") + last) if number else ""
