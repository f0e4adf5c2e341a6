"""Text as LaTeX that prints it, with only the fonts that every installation has."""

import re
import unicodedata

SYMBOLS = {
    **dict.fromkeys("εϵ", r"\varepsilon"),
    **dict.fromkeys("•●", r"\bullet"),
    **dict.fromkeys("✓✔", r"\checkmark"),
    **dict.fromkeys("×✗✘", r"\times"),
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("·⋅", r"\cdot"),
    **dict.fromkeys("‹⟨", r"\langle"),
    **dict.fromkeys("›⟩", r"\rangle"),
    "∅": r"\emptyset",
    "λ": r"\lambda",
    "→": r"\rightarrow",
    "←": r"\leftarrow",
    "↑": r"\uparrow",
    "↓": r"\downarrow",
    "↔": r"\leftrightarrow",
    "⇒": r"\Rightarrow",
    "↵": r"\hookleftarrow",
    "′": "{}'",
    "″": "{}''",
    "…": r"\ldots",
    "∗": r"\ast",
    "∘": r"\circ",
    "∈": r"\in",
    "∉": r"\notin",
    "∪": r"\cup",
    "∩": r"\cap",
    "⊂": r"\subset",
    "⊆": r"\subseteq",
    "≠": r"\neq",
    "≡": r"\equiv",
    "≤": r"\leq",
    "≥": r"\geq",
    "¬": r"\neg",
    "∧": r"\wedge",
    "∨": r"\vee",
    "⊢": r"\vdash",
    "⊣": r"\dashv",
    "⊤": r"\top",
    "⊥": r"\bot",
    "∞": r"\infty",
    "▶": r"\blacktriangleright",
}
GREEK = "αβγδζηθικμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"
WORDS = {
    **{special: "\\" + special for special in "#%&"},
    **dict.fromkeys("‘’", "{'}"),
    **dict.fromkeys("“”", r"\texttt{\symbol{34}}"),
    "␣": r"{\usefont{OT1}{cmtt}{m}{n}\symbol{32}}",
    "—": r"\textrm{---}",
}
ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"', "\u030c": "v"}
ONLY_IN_TYPEWRITER = '\\{}$^_~<>|"`'  # that font has each at its ASCII code


def as_code(text: str) -> str:
    """For use where the typewriter font is in force. Every blank is kept."""
    return _escaped(text, r"{\symbol{%d}}").replace(" ", "\\ ")


def as_prose(text: str) -> str:
    """A sentence in which `backquotes` mark code."""
    parts = re.split(r"`([^`]+)`", text)
    return "".join(
        rf"\texttt{{{as_code(part)}}}" if i % 2 else _escaped(part, r"\texttt{\symbol{%d}}")
        for i, part in enumerate(parts)
    )


def _escaped(text: str, by_code: str) -> str:
    spelt = "".join(by_code % ord(c) if c in ONLY_IN_TYPEWRITER else _spelling(c) for c in text)
    # Digits join up in one subscript, and doubled marks must not become ligatures.
    return re.sub(r"([-,'])(?=\1)(?!'}\$)", r"\1{}", spelt.replace("}}$${{}_{", ""))


def _spelling(character: str) -> str:
    """A character that LaTeX has no name for is left as it is."""
    kind, *codes = unicodedata.decomposition(character).split() or [""]
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if character in WORDS:
        return WORDS[character]
    if character in SYMBOLS:
        return f"${{{SYMBOLS[character]}}}$"
    if character in GREEK:
        name = unicodedata.name(character).split()[-1]
        return f"$\\{name.title() if character.isupper() else name.lower()}$"
    if kind in ("<sub>", "<super>") and len(codes) == 1:
        plain = chr(int(codes[0], 16))
        if (script := SYMBOLS.get(plain, plain)).isascii():
            return f"${{{{}}{'_' if kind == '<sub>' else '^'}{{{script}}}}}$"
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
    if character.isspace():
        return " "
    return character if character.isprintable() else "\N{REPLACEMENT CHARACTER}"
