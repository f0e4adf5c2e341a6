"""Read P-code, as we print it or as the textbook does."""

import re
from dataclasses import dataclass, field, replace

from glasscc import limits
from glasscc.arithmetic import Number, Scalar
from glasscc.backends.pcode import names
from glasscc.backends.pcode.code import Address, Code, Datum, Instruction, Procedure, Variable
from glasscc.backends.pcode.instructions import INSTRUCTIONS, TYPES
from glasscc.backends.pcode.tokens import Words, mistake, statements
from glasscc.diagnostics import CompileError, Report, nearest
from glasscc.source import Source, Span

WORD = 4
_WANTED = {"variable": "a variable", "label": "a label", "procedure": "a procedure's name"}
_LIKELY = {"add": "adi", "sub": "sbi", "mul": "mpi", "div": "dvi", "jmp": "ujp", "label": "lab"}
_LIKELY |= {"push": "ldc", "load": "lod", "store": "sto", "call": "cup", "halt": "stp"}


def read(source: Source, report: Report) -> Code:
    """Raises a CompileError that lists every mistake. Warnings are left in `report`."""
    if len(source.text) > limits.EXPANDED_SIZE:
        most = limits.EXPANDED_SIZE // limits.MEGABYTE
        raise mistake(f"this P-code is longer than the limit of {most} MB", Span(source, 0, 0))
    reader = _Reader(Span(source, 0, 0))
    for words in statements(source):
        try:
            reader.statement(words)
        except CompileError as error:
            report.add(error.diagnostics[0])
            if len(report.diagnostics) >= limits.BAD_STATEMENTS:
                message = f"reading stops here, at the limit of {limits.BAD_STATEMENTS} mistakes"
                report.error(message, error.diagnostics[0].span)
                break
    report.raise_if_failed()
    code = names.resolved(reader.code(), reader.given, report)
    report.raise_if_failed()
    return code


@dataclass
class _Draft:
    name: str
    span: Span
    parameters: list[Variable] = field(default_factory=list)
    locals: list[Variable] = field(default_factory=list)
    body: list[Instruction] = field(default_factory=list)


class _Reader:
    def __init__(self, start: Span) -> None:
        self.drafts = [_Draft("", start)]
        self.globals: list[Variable] = []
        self.data: dict[str, list[Datum]] = {}  # of each global that is declared
        self.sizes: dict[str, int] = {}
        self.given: list[names.Given] = []
        self.fields: dict[str, int] = {}

    def code(self) -> Code:
        if not self.drafts[0].body and all(draft.name != "main" for draft in self.drafts):
            self.drafts[0].body = _after_its_end(self.drafts[-1].body)
            del self.drafts[-1].body[len(self.drafts[-1].body) - len(self.drafts[0].body) :]
        procedures = tuple(
            Procedure(d.name, tuple(d.parameters), tuple(d.locals), tuple(d.body), span=d.span)
            for d in self.drafts
            if d.body or len(self.drafts) == 1
        )
        globals_ = (replace(v, data=tuple(self.data[v.name])) for v in self.globals)
        return Code(tuple(globals_), procedures)

    def statement(self, words: Words) -> None:
        if words.peek().kind != "name":
            first = words.peek()
            raise mistake(f"an instruction cannot start with `{first.text}`", first.span)
        first = words.take("name", "a name")
        op, draft = first.text.lower(), self.drafts[-1]
        if words.accept("="):
            self.given.append(names.Given(first.text, _first_value(words), words.span))
        elif op in ("par", "loc"):
            if not draft.name:
                raise mistake(f"`{op}` belongs after an `ent`", first.span, "`glb` makes a global")
            variable = _variable(words)
            if op == "par" and variable.length is not None:
                raise mistake("a parameter holds one value", words.span, "pass an address")
            (draft.parameters if op == "par" else draft.locals).append(variable)
        elif op == "glb":
            self.globals.append(variable := _variable(words))
            self.data[variable.name], self.sizes[variable.name] = [], variable.size
        elif op == "ini":
            self.datum(words)
        elif op in INSTRUCTIONS:
            instruction = self.instruction(op, words)
            if op == "ent":
                self.drafts.append(_Draft(str(instruction.operand), words.span))
            self.drafts[-1].body.append(instruction)
        else:
            likely = _LIKELY.get(op) or nearest(op, INSTRUCTIONS)
            help = f"did you mean `{likely}`?" if likely else ""
            if words.peek().text == ":":
                help = f"a label is written `lab {first.text}`"
            raise mistake(f"`{first.text}` is not a P-code instruction", first.span, help)
        words.finish()

    def instruction(self, op: str, words: Words) -> Instruction:
        form = INSTRUCTIONS[op]
        operand: Number | str | None = None
        if form.operand and words.peek(1).text == "(" and op != "ent":
            if op != "lod" and form.operand not in ("constant", "bytes"):
                raise words.lacks(_WANTED[form.operand])
            op, operand = "ldc" if op == "lod" else op, self.measure(words)  # the book has `lod`
        elif form.operand == "constant":
            if words.peek().kind == "name" and words.peek().text not in ("inf", "nan"):
                raise words.lacks("a number", "`lod` pushes the value of a variable")
            operand = words.number()
        elif form.operand == "bytes":
            least = -(2**31) if op in ("ind", "ixa") else 0
            operand = words.integer("a number of bytes", least)
        elif form.operand == "label" and words.peek().kind == "number":
            operand = words.take("number", "a label").text
        elif form.operand:
            if op == "lod" and words.peek().kind == "number":
                raise words.lacks("a variable", "`ldc` pushes a constant")
            operand = words.take("name", _WANTED[form.operand]).text
        scalar = None
        if op == "cvt" or words.peek().text.lower() in form.types:
            scalar = _type(words, form.types)
        if op in ("sto", "stn", "rdi") and words.peek().text.lower() not in INSTRUCTIONS:
            words.finish(f"`{op}` finds its address on the stack: push it first, with `lda`")
        if op == "ent" and words.peek().text == "(":
            words.finish("name each parameter after the `ent`, as in `ent f, par x, par y`")
        return Instruction(op, operand, scalar, span=words.span)

    def measure(self, words: Words) -> int:
        """The book's `elem_size(a)` and `field_offset(x, f)`. Every element and field is a word."""
        function = words.peek().text.lower()
        if function not in ("elem_size", "field_offset"):
            raise words.lacks("a number, `elem_size(a)` or `field_offset(x, f)`")
        words.take("name", "a name")
        words.expect("(")
        words.accept("*")
        name, size = words.take("name", "a variable").text, WORD
        if function == "field_offset":
            member = words.take("name", "the name of a field").text
            size = self.fields.setdefault(member, WORD * len(self.fields))
        else:
            draft = self.drafts[-1]
            known = (*draft.parameters, *draft.locals, *self.globals)
            array = next((variable for variable in known if variable.name == name), None)
            size = array.scalar.size if array and array.scalar and array.length else WORD
        words.expect(")")
        return size

    def datum(self, words: Words) -> None:
        name = words.take("name", "a global")
        if name.text not in self.data:
            raise mistake(f"`{name.text}` needs a `glb` before its `ini`", name.span)
        offset = words.integer("a number of bytes", least=0)
        if words.peek().kind == "text":
            datum = Datum(offset, _bytes(words.take("text", "a text").text))
        elif words.accept("&"):
            base = words.take("name", "a global").text
            datum = Datum(offset, Address(base, words.integer("bytes") if words.peek().kind else 0))
        else:
            value = words.number()
            usual = Scalar.F64 if isinstance(value, float) else Scalar.I32
            datum = Datum(offset, value, _type(words) if words.peek().kind else usual)
        size = len(datum.value) if isinstance(datum.value, bytes) else datum.scalar.size
        if offset + size > self.sizes[name.text]:
            raise mistake(f"this value does not fit in `{name.text}`", words.span)
        self.data[name.text].append(datum)


def _after_its_end(body: list[Instruction]) -> list[Instruction]:
    """The book writes a call straight after the procedure, past a `ret` that nothing jumps over."""
    seen, awaited = set(), set()
    for index, instruction in enumerate(body):
        if instruction.op == "lab":
            seen.add(instruction.operand)
            awaited.discard(instruction.operand)
        elif instruction.op in ("ujp", "fjp") and instruction.operand not in seen:
            awaited.add(instruction.operand)
        elif instruction.op == "ret" and not awaited:
            return body[index + 1 :]
    return []


def _type(words: Words, allowed: tuple[str, ...] = tuple(TYPES)) -> Scalar:
    if words.peek().text.lower() not in allowed:
        raise words.lacks("a type", f"choose from {', '.join(allowed)}")
    return TYPES[words.take("name", "a type").text.lower()]


def _variable(words: Words) -> Variable:
    name = words.take("name", "a name").text
    if words.peek().kind == "number":
        return Variable(name, None, words.integer("a number of bytes", least=0), span=words.span)
    scalar, length = _type(words) if words.peek().kind == "name" else Scalar.I32, None
    if words.accept("["):
        length = words.integer("a length", least=0)
        words.expect("]")
    return Variable(name, scalar, length, span=words.span)


def _first_value(words: Words) -> Number | list[Number]:
    if not words.accept("[", "{"):
        return words.number()
    values = []
    while not words.accept("]", "}"):
        values.append(words.number("a number or a closing bracket"))
    return values


def _bytes(quoted: str) -> bytes:
    def unescaped(escape: re.Match[bytes]) -> bytes:
        code = escape[1]
        return bytes([int(code, 16)]) if len(code) == 2 else code.replace(b"n", b"\n")

    return re.sub(rb"\\([0-9a-fA-F]{2}|.)", unescaped, quoted[1:-1].encode("utf-8", "replace"))
