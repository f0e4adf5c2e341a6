"""Read an automaton that is typed one fact to a line: `start q0`, `accept q2`, `q0 -a-> q1`."""

import re

from glasscc.automata.characters import Characters
from glasscc.automata.draft import Draft
from glasscc.automata.escapes import refuse
from glasscc.automata.labels import Labels
from glasscc.diagnostics import nearest
from glasscc.source import Span

STATE = r"\w[\w'′’]*+"
NOTHING = r"[∅Ø⌀]|\\emptyset|\{\s*\}"
STATES = rf"(?P<states>{NOTHING}|\{{[\w'′’,，\s]*\}}|{STATE}(?:\s*[,，]\s*{STATE})*+)"
DASHES = "-–—−─"
HEAD = rf"(?:[{DASHES}]>|[→⟶])"
ARROW = rf"(?:[{DASHES}]*+>|=>|[{DASHES}]*+[→⟶])"
SOURCE = rf"(?P<source>{STATE})"
LABEL = r"(?P<label>\S.{0,999}?)"

# `q0 -a-> q1`. Another link may follow: `-b-> q2`.
LINK = re.compile(
    rf"\s*+[{DASHES}](?P<label>.{{0,999}}?){HEAD}\s*+{STATES}(?=\s*+(?:$|[{DASHES}]))"
)
OTHER_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:\\?\w+\s*+)?\(\s*+{SOURCE}\s*+[,，]\s*+{LABEL}\s*+\)\s*+(?:{ARROW}|=)\s*+{STATES}",
        rf"{SOURCE}\s*+{ARROW}\s*+{STATES}(?:\s*+[:：]|\s++on\b)\s*+{LABEL}",
        rf"{SOURCE}(?:\s*+[,，:]\s*+|\s++(?:on\s++)?){LABEL}\s*+{ARROW}\s*+{STATES}",
    )
]
TRIPLES = [
    re.compile(rf"{SOURCE}\s++(?P<label>\[.{{1,999}}?\]|(?:[^\s,]++,\s*+)*+\S++)\s++{STATES}"),
    re.compile(
        rf"\(?{SOURCE}\s*+,\s*+(?P<label>\[.{{1,999}}?\]|\S)\s*+,\s*+(?P<states>{STATE})\)?"
    ),
]
DECLARATION = re.compile(
    r"(?i:(?P<start>start(?:ing)?|initial|init)|(?P<accept>accept(?:ing|s)?|finals?|(?-i:F(?=\s*=)))"
    r"|(?P<alphabet>alphabet|Σ)|(?P<all>states|(?-i:Q(?=\s*=))))(?i:[\s_]states?\b)?"
    rf"(?:\s*+(?:[:：=]|{ARROW})\s*+|\s++|$)"
)
MARKED = re.compile(rf"(?P<start>{ARROW})?\s*+(?P<accept>\*)?\s*+(?P<states>{STATE})")
UNLABELLED = re.compile(rf"{STATE}\s*+(?P<arrow>{ARROW})\s*+{STATES}")
NAME_OR_STRAY = re.compile(rf"{NOTHING}|({STATE})|([^\s,，{{}}])")
HOW_TO_LABEL = "write `-a->`; `-ε->` reads nothing, and `-\\-->` reads a minus sign"
DEFINITION = re.compile(r"(\w\w++)\s*+=\s*+(?=\S)")
KEYWORDS = ["start", "initial", "accept", "accepting", "final", "states", "alphabet"]


def read_line(line: Span, draft: Draft, labels: Labels) -> None:
    if _read_links(line, draft, labels):
        return
    unlabelled = match_any([UNLABELLED], line)
    edge = None if unlabelled else match_any(OTHER_FORMS, line)
    if not edge and read_declaration(line, draft, labels):
        return
    if unlabelled:
        refuse(
            "this arrow does not say what it reads",
            _group(line, unlabelled, "arrow"),
            help=HOW_TO_LABEL,
        )
    if (marked := match_any([MARKED], line)) and (marked["start"] or marked["accept"]):
        _declare(marked, _group(line, marked, "states"), draft)
    elif edge := edge or match_any(TRIPLES, line):
        source = draft.state(_group(line, edge, "source"))
        _join(source, _group(line, edge, "label"), _group(line, edge, "states"), draft, labels)
    else:
        guess = nearest(line.text.split()[0].rstrip(":")[:40], KEYWORDS)
        fix = "write an edge as `q0 -a-> q1`; the other lines are `start q0` and `accept q1, q2`"
        message = "this line is neither an edge nor a list of start or accepting states"
        refuse(message, line, help=f"did you mean `{guess}`?" if guess else fix)


def read_declaration(line: Span, draft: Draft, labels: Labels) -> bool:
    """Read `start …`, `accept …`, `states …`, `alphabet …` or `digit = […]`, if this is one."""
    text = line.source.text
    found = DECLARATION.match(text, line.start, line.end)
    if not (found := found or DEFINITION.match(text, line.start, line.end)):
        return False
    rest = Span(line.source, found.end(), line.end)
    if found.re is DEFINITION:
        labels.names[found[1]] = _characters(rest, labels)
    elif found["alphabet"]:
        is_set = len(rest.text) > 2 and rest.text[0] + rest.text[-1] == "{}"
        labels.alphabet = _characters(
            Span(line.source, rest.start + is_set, rest.end - is_set), labels
        )
    elif found["start"] and not states_in(rest):
        refuse(f"`{found['start']}` needs the name of a state after it", line)
    else:
        _declare(found, rest, draft)
    return True


def states_in(span: Span) -> list[Span]:
    """The names in `q0`, `q0 q1`, `{q0, q1}` or `∅`."""
    names = []
    for found in NAME_OR_STRAY.finditer(span.source.text, span.start, span.end):
        if found[2]:
            place, fix = Span(span.source, *found.span()), "use letters, digits, `_` and `'`"
            refuse(f"`{found[2]}` cannot be part of a state's name", place, help=fix)
        if found[1]:
            names.append(Span(span.source, *found.span()))
    return names


def match_any(forms: list[re.Pattern[str]], line: Span) -> re.Match[str] | None:
    matches = (form.fullmatch(line.source.text, line.start, line.end) for form in forms)
    return next(filter(None, matches), None)


def first_link(line: Span) -> re.Match[str] | None:
    source = re.compile(STATE).match(line.source.text, line.start, line.end)
    return LINK.match(line.source.text, source.end(), line.end) if source else None


def trimmed(span: Span, junk: str | None = None) -> Span:
    start = span.end - len(span.text.lstrip(junk))
    return Span(span.source, start, start + len(span.text.strip(junk)))


def _read_links(line: Span, draft: Draft, labels: Labels) -> bool:
    link = first_link(line)
    if not link or not link["label"].strip(DASHES):  # `start --> q0`, or a label is missing
        return False
    name = Span(line.source, line.start, link.start())
    sources = [draft.state(name)]
    while link:
        label, targets = _on_shaft(_group(line, link, "label")), _group(line, link, "states")
        for source in sources:
            _join(source, label, targets, draft, labels)
        sources = [draft.numbers[target.text] for target in states_in(targets)]
        rest = trimmed(Span(line.source, link.end(), line.end))
        link = LINK.match(line.source.text, link.end(), line.end)
    if rest.text:
        refuse("this arrow is not finished", rest, help="write an edge as `q0 -a-> q1`")
    return True


def _on_shaft(shaft: Span) -> Span:
    """The label in `--a-->`. In `-+,-->` and `-\\-->`, one dash belongs to it."""
    source, start, end = label = trimmed(shaft, DASHES)
    if len(label.text.strip()) > 1:
        start -= label.text.startswith(",") and start > shaft.start
        end += label.text.rstrip().endswith(",") and end < shaft.end
    end += label.text.endswith("\\") and not label.text.endswith("\\\\") and end < shaft.end
    label = trimmed(Span(source, start, end))
    return label._replace(end=label.end + (label.text == "\\" and label.end < end))


def _join(source: int, label: Span, targets: Span, draft: Draft, labels: Labels) -> None:
    if not label.text:
        refuse("this arrow does not say what it reads", label, help=HOW_TO_LABEL)
    read = labels.read(label)
    for target in states_in(targets):
        draft.join(source, read, draft.state(target))


def _declare(kind: re.Match[str], states: Span, draft: Draft) -> None:
    for name in states_in(states):
        state = draft.state(name)
        if kind["start"]:
            draft.begin_at(state, name)
        if kind["accept"]:
            draft.accept(state)


def _characters(span: Span, labels: Labels) -> Characters:
    read = labels.read(span) if span.text else [None]
    if None in read:
        refuse("this needs characters, such as `a, b` or `[0-9]`, and ε is not one", span)
    return Characters.union(filter(None, read))


def _group(line: Span, found: re.Match[str], name: str) -> Span:
    return Span(line.source, *found.span(name))
