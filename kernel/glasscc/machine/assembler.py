"""Turn assembly text into object code, in one pass: labels stay as names until they are linked."""

from glasscc import limits
from glasscc.diagnostics import Note, Report
from glasscc.machine import mistakes
from glasscc.machine.directives import DIRECTIVES, IGNORED, LISTS, DataSegment, read_size
from glasscc.machine.forms import Operand
from glasscc.machine.instructions import INSTRUCTIONS
from glasscc.machine.macros import Expander, Line
from glasscc.machine.memory import DATA_BASE, SEGMENT_BASE, TEXT_BASE
from glasscc.machine.objects import HANDLER, ObjectCode, Statement
from glasscc.machine.operands import OperandReader
from glasscc.machine.processor import FLAVORS
from glasscc.machine.pseudo import FORMS, expand
from glasscc.machine.registers import V0
from glasscc.machine.tokens import Mistake, Token, read_lines, span_of, split_labels
from glasscc.source import Source, Span

HANDLER_ADDRESS = 0x8000_0180
MOST_MISTAKES = 100  # looking for the nearest name is slow, and nobody reads more than these


def assemble_object(source: Source, flavor: str = "spim") -> ObjectCode:
    """Assemble one part of a program."""
    report = Report()
    code = Assembler(source, flavor, report).assemble()
    report.raise_if_failed()
    return code


class Assembler:
    def __init__(self, source: Source, flavor: str, report: Report) -> None:
        if flavor not in FLAVORS:
            raise ValueError(f"there is no flavor {flavor!r}: choose {' or '.join(FLAVORS)}")
        self.source = source
        self.flavor = flavor
        self.report = report
        self.expander = Expander(report)

        self.segment = ".text"  # or ".ktext" or ".data"
        self.code: dict[str, list[Statement]] = {".text": [], ".ktext": []}
        self.code_labels: dict[str, dict[str, int]] = {".text": {}, ".ktext": {}}
        self.data = DataSegment()
        self.open_list = ""  # the directive that a line of bare values would continue
        self.reserved: dict[str, tuple[int, Span]] = {}  # by `.extern` and `.comm`

        self.constants: dict[str, int] = {}
        self.defined: dict[str, Span] = {}
        self.used: dict[str, Span] = {}

    def assemble(self) -> ObjectCode:
        limits.allow_nesting()
        lines = self.expander.expand(read_lines(self.source, self.report))
        found = set()
        # `NAME = 5` may come after its uses, and its size decides how they expand.
        for line in sorted(lines, key=lambda line: not _is_constant(line.tokens)):
            try:
                self.line(line)
            except Mistake as mistake:
                self.report.add(mistake.diagnostic)
                found.add(mistake.diagnostic)
                if len(found) == MOST_MISTAKES:
                    self.report.error(f"assembly stopped after {MOST_MISTAKES} mistakes", line.span)
                    self.report.raise_if_failed()
        return self.finish()

    def line(self, line: Line) -> None:
        if _is_constant(line.tokens):
            self.constant(line.tokens)
            return
        labels, rest = split_labels(line.tokens)
        for name in labels[::2]:
            self.label(name)
        if not rest:
            return
        word = rest[0].text.lower()
        if word.startswith(".") and rest[0].kind == "name":
            self.directive(word, rest)
        elif self.segment == ".data" and self.continues_list(rest):
            self.values(self.open_list, self.reader(rest, start=0))
        elif word in FORMS:
            self.instruction(word, rest, line.span)
        else:
            if mistakes.lacks_colon(rest):
                self.defined.setdefault(rest[0].text, rest[0].span)
            raise mistakes.unknown_mnemonic(rest, self.expander.macros)

    def reader(self, line: list[Token], start: int = 1) -> OperandReader:
        reader = OperandReader(line, self.constants, self.flavor)
        reader.position = start
        return reader

    def define(self, name: Token) -> bool:
        if first := self.defined.get(name.text):
            note = Note(first, "first defined here")
            self.report.error(f"`{name.span.text}` is defined twice", name.span, "", note)
            return False
        self.defined[name.text] = name.span
        return True

    def use(self, reader: OperandReader) -> None:
        for name in reader.labels:
            self.used.setdefault(name.text, name.span)

    def label(self, name: Token) -> None:
        if not self.define(name):
            return
        if self.segment == ".data":
            self.data.label(name.text)
        else:
            self.code_labels[self.segment][name.text] = len(self.code[self.segment])

    def constant(self, line: list[Token]) -> None:
        self.define(line[0])
        self.constants[line[0].text] = 0  # so that a mistake here is not repeated at each use
        reader = self.reader(line, start=2)
        value = reader.value(in_list=False)
        if value.kind != "integer" or value.label or reader.peek():
            raise Mistake(f"`{line[0].text}` can only stand for a whole number", span_of(line[2:]))
        self.constants[line[0].text] = value.number

    def instruction(self, mnemonic: str, line: list[Token], span: Span) -> None:
        if self.segment == ".data":
            self.segment = ".text"
            message = f"the instruction `{mnemonic}` is in the data segment"
            self.report.error(message, line[0].span, help="put `.text` before the code")
        reader = self.reader(line)
        operands, spans = reader.all()
        reals = expand(mnemonic, operands)
        if reals is None:
            raise mistakes.wrong_operands(line[0], operands, spans, span_of(line))
        self.use(reader)
        self.code[self.segment] += [Statement(*real, span, origin=span) for real in reals]

    def continues_list(self, line: list[Token]) -> bool:
        if line[0].kind != "name":
            return bool(self.open_list)
        is_code = line[0].text.lower() in FORMS and line[0].text not in self.defined
        can_follow = self.open_list == ".word" or line[0].text in self.constants
        has_directive = len(line) > 1 and line[1].text.lower() in DIRECTIVES
        return bool(self.open_list) and can_follow and not is_code and not has_directive

    def values(self, directive: str, reader: OperandReader) -> None:
        for span in self.data.read_list(directive, reader):
            message = f"`{span.text}` does not fit in a `{directive}`, which keeps its low bits"
            self.report.warn(message, span)
        for span in reader.odd_strings:
            message = "SPIM keeps this string's backslash as a character, where MARS sees an escape"
            self.report.warn(message, span, help="for MARS's reading, use `--flavor mars`")
        self.use(reader)

    def directive(self, word: str, line: list[Token]) -> None:
        reader, span = self.reader(line), span_of(line)
        if word in (*LISTS, ".space") and self.segment != ".data":
            self.data_in_code(word, line[0].span)
        self.open_list = word if word in LISTS else ""
        match word:
            case _ if word in LISTS:
                self.values(word, reader)
            case ".text" | ".ktext" | ".data" | ".rdata" | ".sdata" | ".kdata":
                self.change_segment(word, reader)
            case ".space":
                self.data.skip(read_size(reader), span)
            case ".align":
                power = read_size(reader)
                if power > 16:
                    raise Mistake("`.align` takes a power of two from 0 to 16", span)
                if self.segment == ".data":
                    self.data.aligns_itself &= power > 0
                    self.data.align(1 << power)
            case ".extern" | ".comm" | ".lcomm":
                name = reader.take("a name")
                self.reserved[name.text] = read_size(reader), span
            case ".lab":
                self.label(reader.take("a name"))
            case ".include":
                help = "paste that file's text here instead"
                raise Mistake("`.include` is refused: a program reaches no files", span, help=help)
            case ".err":
                raise Mistake("the assembler reached `.err`", span)
            case _ if word in (".globl", ".global", *IGNORED):
                return
            case _:
                self.unknown_directive(line[0])
                return
        if reader.peek():
            extra = reader.take()
            raise Mistake(f"`{word}` takes nothing more, but `{extra.text}` follows", extra.span)

    def data_in_code(self, directive: str, span: Span) -> None:
        self.segment = ".data"
        message = f"`{directive}` lays down data, but this is the text segment"
        self.report.error(message, span, help="put `.data` before the data, and `.text` after it")

    def unknown_directive(self, name: Token) -> None:
        message = f"there is no directive `{name.text}`"
        help = mistakes.did_you_mean(name.text, DIRECTIVES)
        if self.flavor == "mars":
            self.report.warn(f"{message}, so this line is ignored", name.span, help=help)
        else:
            self.report.error(message, name.span, help=help)

    def change_segment(self, word: str, reader: OperandReader) -> None:
        self.segment = word if word in self.code else ".data"
        self.data.aligns_itself = True
        if not reader.peek() or reader.tokens[1].kind != "integer":
            if reader.peek() and self.flavor == "mars":
                self.report.warn(f"what follows `{word}` is ignored", span_of(reader.tokens[1:]))
                reader.position = len(reader.tokens)
            return
        address, span = read_size(reader), reader.span_from(1)
        if word == ".ktext" and address == HANDLER_ADDRESS:
            self.code_labels[word][HANDLER] = len(self.code[word])
        elif word == ".text" and address != TEXT_BASE + 4 * len(self.code[word]):
            self.report.warn(f"code always follows on from {TEXT_BASE:#010x}", span, "ignored")
        elif self.segment == ".data" and word != ".kdata":
            if not SEGMENT_BASE <= address < SEGMENT_BASE + limits.DATA_SIZE:
                last = SEGMENT_BASE + limits.DATA_SIZE - 1
                raise Mistake(f"data lies between {SEGMENT_BASE:#x} and {last:#x}", span)
            self.data.move_to(address - DATA_BASE)

    def finish(self) -> ObjectCode:
        data = self.data
        data.move_to(data.size)
        for name, (size, span) in self.reserved.items():
            if self.defined.setdefault(name, span) is span:
                data.align(8)
                data.label(name)
                try:
                    data.skip(size, span)
                except Mistake as mistake:
                    self.report.add(mistake.diagnostic)

        statements, labels = self.code[".text"], self.code_labels[".text"]
        if kernel := self.code[".ktext"]:
            statements += _exit(statements[-1] if statements else kernel[0])
        labels |= {name: len(statements) + n for name, n in self.code_labels[".ktext"].items()}
        return ObjectCode(
            statements=(*statements, *kernel),
            code_labels=labels,
            data=tuple((offset, bytes(piece)) for offset, piece in data.pieces),
            pointers=tuple(data.pointers),
            data_labels=data.labels,
            data_size=data.size,
            alignment=data.alignment,
            needs={name: span for name, span in self.used.items() if name not in self.defined},
        )


def _is_constant(line: list[Token]) -> bool:
    return len(line) > 1 and line[1].text == "=" and line[0].kind == "name"


def _exit(beside: Statement) -> list[Statement]:
    """Keeps a program that runs off its end from running on into the kernel's code."""
    choose = (Operand("register", V0), Operand("register", 0), Operand("integer", 10))
    return [
        beside._replace(instruction=INSTRUCTIONS["addiu"], operands=choose),
        beside._replace(instruction=INSTRUCTIONS["syscall"], operands=()),
    ]
