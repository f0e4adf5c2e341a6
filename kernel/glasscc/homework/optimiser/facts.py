"""Read a set of data-flow facts as a student writes it, into the spelling that a `Study` has."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from glasscc.homework.optimiser.fragments import names_in
from glasscc.ir import code as ir
from glasscc.ir.operands import variables_of
from glasscc.ir.operators import COMMUTATIVE
from glasscc.optimize.study import NAC, UNDEF, Facts, Study, expression_text

EMPTY = ("", "∅", "ø", "φ", "ϕ", "-", "--", "—", "none", "empty", "nothing", r"\emptyset")
_GETS = r"(?::=|=|:|←|<-|->|→|↦)"
_PAIR = r"[(<⟨] ?([^\s,()]+) ?, ?([^\s,()]+?) ?[)>⟩]"
_LEVELS = {"nac": NAC, "notaconstant": NAC, "undef": UNDEF, "undefined": UNDEF}


class UnreadableError(Exception):
    """Its text says what to write instead, and tells nothing of the answer."""


def tidy(text: str) -> str:
    """Without the marks of typesetting, as in `d₁`, `d_1` and `4 × i`."""
    text = unicodedata.normalize("NFKC", text).replace("×", "*").replace("·", "*")
    return re.sub(r"\b([dDbB])_\{?(\d+)\}?", r"\1\2", re.sub(r"\\([{}])", r"\1", text))


class FactReader:
    def __init__(self, study: Study) -> None:
        self.study, chart = study, study.chart
        self.variables = {name: v for v, name in chart.variables.items() if v.scalar}
        self.arrays = {v.name for v in names_in(chart.function)} - self.variables.keys()
        self.known = frozenset[str]().union(*study.gen.values(), *study.kill.values())

    def facts(self, value: Iterable[str] | Mapping[str, object]) -> Facts:
        """One of the study's own values, as `read` would give it."""
        if isinstance(value, Mapping):
            return frozenset(f"{name} = {v}" for name, v in value.items() if v != UNDEF)
        return frozenset(value) - self.arrays

    def read(self, text: str) -> Facts:
        text = re.sub(r"(?<=\S)[ ,;.]+$", "", text.strip())
        if self.study.name != "liveness":
            text = tidy(text)
        if text[:1] + text[-1:] in ("{}", "[]"):
            text = text[1:-1].strip()
        if text.lower() in EMPTY and text not in self.variables:
            return frozenset()
        if re.search("[⊤⊥]", text):
            raise UnreadableError("books use `⊤` and `⊥` both ways round, so spell it out.")
        match self.study.name:
            case "liveness":
                words = re.findall(r"[^\s,;]+", text)
                return frozenset(self._variable(w) for w in words if w not in self.arrays)
            case "reaching":
                return self._definitions(text)
            case "available":
                return self._expressions(text)
            case "copies":
                return self._copies(text)
        return self._constants(text)

    def _variable(self, word: str) -> str:
        alike = [name for name in self.variables if name.lower() == tidy(word).lower()]
        if word not in self.variables and len(alike) != 1:
            raise UnreadableError(f"the code has no variable `{word}`.")
        return word if word in self.variables else alike[0]

    def _definitions(self, text: str) -> Facts:
        numbers = {name: s.number for name, s in self.study.definitions.items()}
        bits = text.replace(" ", "")
        if len(bits) == len(numbers) > 1 and set(bits) <= {"0", "1"}:
            return frozenset(name for name, bit in zip(numbers, bits, strict=True) if bit == "1")
        spellings = {name.lower(): name for name in (*numbers, *self.known)}
        spellings |= {f"({number})": name for name, number in numbers.items()}
        if all(name == f"d{number}" for name, number in numbers.items()):
            spellings |= {number: name for name, number in numbers.items()}
        words = re.findall(r"[^\s,;]+", text.lower())
        for word in words:
            if word.isdigit() and word not in spellings:
                advice = f"write `d{word}` for a definition, or `({word})` for a statement"
                raise UnreadableError(f"{advice}.")
            if word not in spellings:
                raise UnreadableError(f"`{word}` is not a definition; they are like `d1`.")
        return frozenset(spellings[word] for word in words)

    def _expressions(self, text: str) -> Facts:
        chart, exact, turned = self.study.chart, {}, {}
        for instruction in chart.function.body:
            if name := expression_text(chart, instruction):
                exact[_squeezed(name)] = name
                if isinstance(instruction, ir.Binary) and instruction.op in COMMUTATIVE:
                    left, right = map(chart.notation.operand, (instruction.left, instruction.right))
                    turned[_squeezed(right + instruction.op + left)] = name
        return _looked_up(text, turned | exact, "is not an expression that the code computes")

    def _copies(self, text: str) -> Facts:
        chart = self.study.chart
        spellings: dict[str, str] = {}
        for statement in chart.statements:
            for copy in statement.instructions:
                if isinstance(copy, ir.Copy) and set(variables_of(copy)) <= chart.variables.keys():
                    name = " = ".join(map(chart.notation.operand, (copy.dest, copy.source)))
                    if name in self.known:
                        spellings |= {_squeezed(name): name, statement.number: name}
        text = re.sub(_GETS, "=", re.sub(_PAIR, r"\1=\2", text))
        return _looked_up(text, spellings, "is not a copy of one name to another in the code")

    def _constants(self, text: str) -> Facts:
        text = re.sub(r"(?i)not a constant", NAC, re.sub(_PAIR, r"\1=\2", text))
        if grouped := re.search(rf"(?i)(?:^|; ?){NAC} ?: ?([^:=;]*)$", text):  # as in the picture
            names = re.findall(r"[^\s,]+", grouped[1])
            text = ", ".join([text[: grouped.start()], *(f"{name} = {NAC}" for name in names)])
        values: dict[str, object] = {}
        for item in re.findall(r"[^\s,;]+", re.sub(rf" ?{_GETS} ?", "=", text)):
            *names, level = item.split("=")
            if not names:
                raise UnreadableError("give each variable a value, as in `x = 3, y = NAC`.")
            for name in (self._variable(name) for name in names if name not in self.arrays):
                if name in values:
                    raise UnreadableError(f"`{name}` has two values.")
                values[name] = self._level(level, self.variables[name])
        return self.facts(values)

    def _level(self, text: str, variable: ir.Var) -> object:
        if text.lower() in _LEVELS:
            return _LEVELS[text.lower()]
        if not re.fullmatch(r"#?[-+]?[0-9]{1,40}(\.[0-9]*)?(e[-+]?[0-9]{1,2})?", text):
            raise UnreadableError(f"a value is a number, `{NAC}` or `{UNDEF}`.")
        number = float(text.removeprefix("#"))
        is_whole = number.is_integer() and not ir.scalar_of(variable).is_float
        return int(number) if is_whole else number


def _squeezed(text: str) -> str:
    text = re.sub(r"[\s#]", "", re.sub(r"\bminus\b", "-", text))
    return text[1:-1] if re.fullmatch(r"\([^()]*\)", text) else text


def _looked_up(text: str, spellings: Mapping[str, str], otherwise: str) -> Facts:
    """Commas part the items; so do spaces, if each item is written without any."""
    found = set()
    for item in filter(str.strip, re.split(r"[,;]", text)):
        for part in [item] if _squeezed(item) in spellings else item.split():
            if _squeezed(part) not in spellings:
                raise UnreadableError(f"`{item.strip()}` {otherwise}.")
            found.add(spellings[_squeezed(part)])
    return frozenset(found)
