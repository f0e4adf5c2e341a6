"""What a word of assembly means, for Shift-Tab; and which words there are, for Tab."""

from glasscc.machine.directives import DIRECTIVES, IGNORED
from glasscc.machine.mistakes import spellings
from glasscc.machine.pseudo import FORMS, Pseudo
from glasscc.machine.registers import FLOAT_NUMBERS, NAMES, NUMBERS, ROLES


def words() -> list[str]:
    directives = [directive for directive in DIRECTIVES if directive not in IGNORED]
    return sorted([*FORMS, *directives, *NAMES, *FLOAT_NUMBERS])


def describe(word: str) -> str | None:
    """A few lines on a mnemonic, a directive or a register; None for any other word."""
    word = word.lower()
    if word in FORMS:
        return _describe_mnemonic(word)
    if word in DIRECTIVES:
        return f"{word}\n    {DIRECTIVES[word]}"
    if word in NUMBERS:
        name = NAMES[NUMBERS[word]]
        return f"{name}, register {NUMBERS[word]}, {ROLES[name]}."
    if word in FLOAT_NUMBERS:
        even = FLOAT_NUMBERS[word] & ~1
        role = {0: " Results go in $f0.", 12: " The number to print goes in $f12."}.get(even, "")
        return f"{word} holds a single; $f{even} and $f{even + 1} together hold a double.{role}"
    return None


def _describe_mnemonic(mnemonic: str) -> str:
    lines = []
    for entry in FORMS[mnemonic]:
        if entry.description:
            lines += [f"{mnemonic} {entry.form.lower()}".strip(), f"    {entry.description}"]
            if isinstance(entry, Pseudo):
                lines.append(f"    A pseudo-instruction, for: {entry.expansion.lower()}")
    if others := [spelling for spelling in spellings(mnemonic) if spelling not in lines]:
        lines.append("Also: " + "; ".join(others))
    return "\n".join(lines)
