"""Words for the mistakes that people make in assembly."""

from collections.abc import Iterable
from itertools import islice

from glasscc.diagnostics import nearest
from glasscc.machine.forms import Field, Operand
from glasscc.machine.operands import register_hint
from glasscc.machine.pseudo import FORMS, fields_of
from glasscc.machine.tokens import Mistake, Token
from glasscc.source import Span

MOST_CANDIDATES = 2_000  # comparing names is slow

_REGISTER_TWINS = {"li": "move", "subi": "sub", "subiu": "subu", "sltiu": "sltu", "addiu": "addu"}
_REGISTER_TWINS |= {f"{name}i": name for name in ("add", "slt", "and", "or", "xor")}


def did_you_mean(word: str, known: Iterable[str]) -> str:
    near = nearest(word, islice(known, MOST_CANDIDATES))
    return f"did you mean `{near}`?" if near else ""


def unknown_mnemonic(line: list[Token], macros: Iterable[str]) -> Mistake:
    word = line[0]
    if word.kind != "name":
        help = "a comment starts with `#`" if word.text == "/" else ""
        return Mistake(f"expected an instruction, but found `{word.text}`", word.span, help=help)
    if lacks_colon(line):
        help = f"if it is a label, write `{word.span.text}:`"
    else:
        help = did_you_mean(word.text, [*FORMS, *macros])
    return Mistake(f"there is no instruction or macro `{word.span.text}`", word.span, help=help)


def lacks_colon(line: list[Token]) -> bool:
    """Whether a line that starts with an unknown word looks as if that word is a label."""
    if len(line) == 1:
        return nearest(line[0].text, ("syscall", "nop", "break", "eret")) is None
    return line[1].text.startswith(".") or (line[1].text.lower() in FORMS and len(line) > 2)


def undefined_label(name: str, span: Span, known: Iterable[str]) -> Mistake:
    if name.startswith("%"):
        return Mistake(f"there is no macro parameter `{name}` here", span)
    if name.startswith("$") and name[1:2] != "L":  # compilers write labels such as `$L2`
        return Mistake(f"there is no register `{name}`", span, help=register_hint(name))
    help = register_hint(name) or did_you_mean(name, (k for k in known if "@" not in k))
    return Mistake(f"the label `{name}` is not defined", span, help=help)


def wrong_operands(name: Token, operands: list[Operand], spans: list[Span], line: Span) -> Mistake:
    """Blame the first operand that no form can get past, or else the number of operands."""
    mnemonic = name.text.lower()
    for operand, span in zip(operands, spans, strict=True):
        if operand.label.startswith(("$", "%")) or register_hint(operand.label):
            if operand.label[0] in "$%":
                return undefined_label(operand.label, span, ())
            return Mistake(
                f"`{operand.label}` is not a register", span, "", register_hint(span.text)
            )

    forms = [entry.form for entry in FORMS[mnemonic]]
    count = sum(operand.kind != "base" for operand in operands)
    fitting = [fields_of(form) for form in forms if _count(form) == count]
    usage = "write " + " or ".join(f"`{form}`" for form in spellings(mnemonic)[:3])
    if not fitting:
        counts = " or ".join(map(str, sorted({_count(form) for form in forms})))
        takes = f"{counts} operand{'' if counts == '1' else 's'}"
        return Mistake(f"`{mnemonic}` takes {takes}, not {count}", line, help=usage)

    place = max(_fit(fields, operands) for fields in fitting)
    wanted = [f[place].wanted for f in fitting if _fit(f, operands) == place and place < len(f)]
    if place == len(operands) or not wanted:
        return Mistake(f"`{mnemonic}` cannot take these operands", line, help=usage)
    if any(not w.startswith("a number from") and w != "a register" for w in wanted):
        wanted = [w for w in wanted if not w.startswith("a number from")]
    if place and operands[place].kind == "register" and mnemonic in _REGISTER_TWINS:
        usage = f"with a register, use `{_REGISTER_TWINS[mnemonic]}`"
    elif place and operands[place].kind == "integer" and mnemonic == "move":
        usage = "to set a register to a number use `li`, and to an address, `la`"
    expected = " or ".join(dict.fromkeys(wanted))
    message = f"`{mnemonic}` expects {expected} where it has `{spans[place].text}`"
    return Mistake(message, spans[place], help=usage)


def spellings(mnemonic: str) -> list[str]:
    """Its forms, leaving out those that are only a shorter way to load a small constant."""
    entries = FORMS[mnemonic]
    small = ("imm", "IMM", "VALUE")
    kept = [e for e in entries if e.description or not any(word in e.form for word in small)]
    return list(dict.fromkeys(f"{mnemonic} {entry.form.lower()}".strip() for entry in kept))


def _count(form: str) -> int:
    return form.count(",") + bool(form)


def _fit(fields: tuple[Field, ...], operands: list[Operand]) -> int:
    """How many operands, from the first, suit their fields."""
    suits = [*map(Field.accepts, fields, operands), False]
    return suits.index(False)
