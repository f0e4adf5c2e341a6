"""The many ways to print an arrow, a prime or ε, and a pass that evens most of them out."""

import re
import unicodedata
from dataclasses import dataclass

from glasscc.source import Source, Span

# The last two characters are the arrows of Word's Symbol and Wingdings fonts.
ARROW = r"(?:[-—―─]{1,4}>|::?:=|∷=|={1,3}>|[→⟶⇒⟹➔➝➞➜⇾⭢↦\uf0ae\uf0e0])"
WEAK_ARROW = r"(?::=|≔|:|=)"  # everyday terminals, so arrows only where there is no other
NAME = r"(?!\d)\w+(?:[-.]\w+)*(?:'+(?:\w+'*)?)?"
ANGLED = r"[<⟨] ?(?!\d)\w[\w '/.-]{0,80}?[>⟩]"
QUOTED = (
    r"""(?:'''(?!')|\"\"\"(?!")|'\\'(?![^\s|;)])|"\\"(?![^\s|;)])"""
    r"""|'(?!\s)(?:\\.|[^'\\\n]){0,200}(?:(?<!\s)'|'(?!\w))"""
    r"""|"(?!\s)(?:\\.|[^"\\\n]){0,200}(?:(?<!\s)"|"(?!\w)))"""
)

# These are the empty string only as a whole alternative: λ may also begin a function.
EMPTY_WORDS = frozenset({"ε", "λ", "epsilon", "eps", "%empty"})
LIKELY_EMPTY_WORDS = frozenset({"empty", "lambda", "∈", "∊", "€", "空", "空串"})

LOOKALIKES = {
    **dict.fromkeys("’‘′ʹʼ´", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("ϵɛƐєЄԑℇ\uf065", "ε"),
    **dict.fromkeys("∣│¦ǀ丨", "|"),
    **dict.fromkeys("−–‐‑", "-"),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad\ufe0f", ""),
    **dict.fromkeys("\u2028\u2029\x85", "\n"),
    **dict.fromkeys("\u2329\u3008", "⟨"),
    **dict.fromkeys("\u232a\u3009", "⟩"),
    **{"″": "''", "‴": "'''", "∗": "*", "￫": "→", "【": "[", "】": "]"},
}

LATEX = {
    **dict.fromkeys(["to", "rightarrow", "longrightarrow", "Rightarrow", "Longrightarrow"], "→"),
    **dict.fromkeys(["Coloneqq", "coloneqq", "mapsto"], "→"),
    **dict.fromkeys(["mid", "vert", "textbar"], "|"),
    **dict.fromkeys(["epsilon", "varepsilon"], "ε"),
    **dict.fromkeys(["dots", "ldots", "cdots"], "…"),
    **dict.fromkeys(["quad", "qquad"], "  "),
    **dict.fromkeys(["left", "right", "big", "Big", "nonumber", "notag", "displaystyle"], ""),
    **{"lambda": "λ", "Lambda": "Λ", "langle": "⟨", "rangle": "⟩", "prime": "'", "ast": "*"},
    **{"times": "×", "cdot": "·", "div": "÷", "lor": "∨", "vee": "∨", "land": "∧", "wedge": "∧"},
    **{"neg": "¬", "lnot": "¬", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "neq": "≠"},
    **{"alpha": "α", "beta": "β", "gamma": "γ", "uparrow": "↑", "cup": "∪", "emptyset": "∅"},
}
_FONT = r"\\(?:text|math)(?:bf|it|tt|rm|sf|sc|normal)?\s*\{(?P<inside>(?:\\.|[^{}\\\n]){0,200})\}"
_UNUSUAL = r"(?P<unusual>[^\t\n -~])"
_MARKUP = re.compile(
    rf"(?P<quoted>(?<![\w'}}]){QUOTED})|{_FONT}"
    r"|(?P<layout>\\(?:begin\{array\}\{[^}\n]{0,40}\}|(?:begin|end)\{\w+\*?\}|[][()!]))"
    r"|(?P<newline>\\\\(?:\[\w+\])?)|(?P<blank>\\[ ,;:]|~)|\\(?P<escaped>[{}$#&%_])"
    r"|\^(?P<primes>\\prime|\{(?:\\prime|')+\})|_\{(?P<subscript>\w+)\}"
    rf"|\\(?P<command>[A-Za-z]+)|(?P<mark>[$&])|\{{(?P<braced>\}})|{_UNUSUAL}"
)
_PLAIN = re.compile(rf"(?<=\w)_\{{(?P<subscript>\w+)\}}|{_UNUSUAL}")


@dataclass(frozen=True)
class Tidy:
    """A source in even spelling, and for each character where it came from."""

    source: Source
    text: str
    starts: list[int]
    ends: list[int]
    whole_words: frozenset[str]  # set in a font of their own, as in `\mathbf{id}`

    def span(self, start: int, end: int) -> Span:
        first = self.starts[start] if start < len(self.starts) else len(self.source.text)
        return Span(self.source, first, self.ends[end - 1] if end > start else first)


def evened(text: str) -> str:
    return text if text.isascii() else "".join(map(_even_character, text))


def _even_character(character: str) -> str:
    if character in LOOKALIKES:
        return LOOKALIKES[character]
    if character.isspace() and character not in "\n\t":
        return " "
    if unicodedata.decomposition(character).startswith(("<wide>", "<font>", "<small>")):
        return unicodedata.normalize("NFKC", character)
    return character


def unquoted(text: str) -> str:
    """A backslash protects a quote or a backslash. Any other escape, like `\\n`, stays as typed."""
    return re.sub(r"""\\(['"\\])""", r"\1", text[1:-1])


def tidied(source: Source) -> Tidy:
    original = source.text
    code = re.sub(rf"(?<![\w'}}]){QUOTED}|//.*", "", original)
    is_latex = any(name in LATEX for name in re.findall(r"\\([A-Za-z]+)", code))
    is_latex = is_latex or re.search(_FONT, code) is not None
    layout_marks = _layout_marks(code) if is_latex else ""
    parts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    whole_words, done = set(), 0

    def copy(end: int) -> None:
        parts.append(original[done:end])
        starts.extend(range(done, end))
        ends.extend(range(done + 1, end + 1))

    for match in (_MARKUP if is_latex else _PLAIN).finditer(original):
        if match.lastgroup == "quoted":
            continue
        copy(match.start())
        parts.append(replacement := _replacement(match, layout_marks))
        starts += [match.start()] * len(replacement)
        ends += [match.end()] * len(replacement)
        done = match.end()
        if match.lastgroup == "inside":
            whole_words.add(replacement.strip())
    copy(len(original))
    return Tidy(source, "".join(parts), starts, ends, frozenset(whole_words))


def _layout_marks(latex: str) -> str:
    """Which of `$` and `&` belong to LaTeX here, and not to the grammar."""
    is_maths = re.search(r"(?m)^\W{0,9}\$|\$\\[a-z]", latex)
    is_aligned = re.search(r"\\begin|& ?(\\(to|\w*arrow)|::=)|(\\to|arrow|::=) ?&", latex)
    return ("$" if is_maths else "") + ("&" if is_aligned else "")


def _replacement(match: re.Match[str], layout_marks: str) -> str:
    found = match[match.lastgroup or 0]
    match match.lastgroup:
        case "unusual":
            return _even_character(found)
        case "subscript":
            return "_" + found
        case "inside":
            word = evened(re.sub(r"\\([{}$#&%_ ])", r"\1", found))
            is_decorated = match.string.startswith(("'", "^", "_"), match.end())
            return word if len(word) == 1 else " " + word + ("" if is_decorated else " ")
        case "primes":
            return "'" * (found.count("prime") + found.count("'"))
        case "command":
            return LATEX.get(found, match[0])
        case "mark":
            return " " if found in layout_marks else found
        case "escaped":
            return found
        case "newline":
            return "\n"
        case "blank":
            return " "
    return ""
