"""Read a finite automaton from a file that JFLAP 6 or 7 has saved (`.jff`, which is XML)."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from glasscc.automata.characters import Characters
from glasscc.automata.draft import Draft
from glasscc.automata.escapes import refuse
from glasscc.automata.labels import Label
from glasscc.source import Source, Span

OTHER_TYPES = {
    "pda": "a pushdown automaton",
    "turing": "a Turing machine",
    "turingbb": "a Turing machine",
    "mealy": "a Mealy machine",
    "moore": "a Moore machine",
    "grammar": "a grammar",
    "re": "a regular expression",
    "lsystem": "an L-system",
}
RANGE = re.compile(r"\[(.)-(.)\]")


@dataclass
class Element:
    tag: str
    attributes: dict[str, str]
    span: Span  # of its opening tag
    text: str = ""
    children: list["Element"] = field(default_factory=list)

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "Element":
        if not (found := self.all(tag)):
            refuse(
                f"this `<{self.tag}>` has no `<{tag}>`, so it is not as JFLAP saves it", self.span
            )
        return found[0]


def read_jflap(source: Source, draft: Draft) -> None:
    root = _parse(source)
    kind = root.one("type")
    if (name := kind.text.strip()) != "fa":
        held = OTHER_TYPES.get(name, f"a `{name}`")
        refuse(f"this JFLAP file holds {held}, not a finite automaton", kind.span)
    machine = (root.all("automaton") or [root])[0]  # the oldest files have no such wrapper

    states: dict[str, int] = {}
    for element in machine.all("state"):
        number = element.attributes.get("id", "").strip()
        if not number or number in states:
            refuse("this state needs an `id` of its own", element.span)
        name = _unused(element.attributes.get("name", "").strip() or f"q{number}", draft)
        states[number] = draft.state(element.span, name)
        if element.all("initial"):
            draft.begin_at(states[number], element.span)
        if element.all("final"):
            draft.accept(states[number])

    def state_at(end: Element) -> int:
        if end.text.strip() not in states:
            refuse(f"no state has the id `{end.text.strip()}`", end.span)
        return states[end.text.strip()]

    names, links = list(draft.numbers), 0
    for transition in machine.all("transition"):
        here, target = state_at(transition.one("from")), state_at(transition.one("to"))
        *leading, last = _labels((transition.all("read") or [transition])[0], draft)
        origin = names[here]
        for label in leading:  # a string needs a state between each character and the next
            links += 1
            between = draft.state(transition.span, _unused(f"{origin}_{links}", draft))
            draft.join(here, [label], between)
            here = between
        draft.join(here, [last], target)


def _labels(read: Element, draft: Draft) -> list[Label]:
    """What one transition reads, in order."""
    text = read.text if read.tag == "read" else ""
    if ends := RANGE.fullmatch(text):
        if ends[1] > ends[2]:
            refuse(f"the range `{text}` does not run from a lower to a higher character", read.span)
        return [Characters.between(ends[1], ends[2])]
    if re.fullmatch(r"[^,]+(,[^,]+)+", text):
        message = f"JFLAP reads `{text}` as one string of {len(text)} characters, and so do we"
        draft.report.warn(message, read.span, help="for a choice, draw one transition a symbol")
    elif text in ("λ", "ε", "ϵ"):
        message = f"JFLAP reads a typed `{text}` as an ordinary character, and so do we"
        draft.report.warn(message, read.span, help="for the empty string, leave the label empty")
    return [Characters.of(character) for character in text] or [None]


def _unused(name: str, draft: Draft) -> str:
    """JFLAP tells states apart by id, so two of them may share a name."""
    while name in draft.numbers:
        name = f"{name}_{len(draft.numbers)}"
    return name


def _parse(source: Source) -> Element:
    """Expat gives positions, which ElementTree drops."""
    parser, text = expat.ParserCreate("utf-8"), source.text
    skipped = len(text) - len(text.lstrip())  # nothing may come before `<?xml`
    data = text[skipped:].encode("utf-8", "replace")
    open_elements = [Element("", {}, Span(source, 0, 0))]
    bytes_seen, offset = 0, skipped

    def place(index: int) -> Span:
        nonlocal bytes_seen, offset
        offset += len(data[bytes_seen:index].decode("utf-8", "ignore"))
        bytes_seen = max(index, bytes_seen)
        return Span(source, offset, max(offset, text.find(">", offset) + 1))

    def opened(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, place(parser.CurrentByteIndex))
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def written(characters: str) -> None:
        open_elements[-1].text += characters

    def declared(*_: object) -> None:
        # Entities are declared there, and a few of them can expand into gigabytes.
        start = text.find("<!DOCTYPE")
        refuse("a JFLAP file has no `<!DOCTYPE`", Span(source, start, start + len("<!DOCTYPE")))

    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = opened, written
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.StartDoctypeDeclHandler = declared
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        message = f"this JFLAP file is damaged: {expat.ErrorString(error.code)}"
        refuse(message, place(parser.ErrorByteIndex))
    return open_elements[0].children[0]
