"""Nullable, FIRST and FOLLOW as they grow, round by round, beside the productions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from glasscc import Grammar
from glasscc.grammars.rules import EMPTY, Production, spelt
from glasscc.grammars.sets import Added, Nullable, Sets, Settled
from glasscc.tracing import Recorder, TooLong
from glasscc_widgets.automata.wording import quoted, verb
from glasscc_widgets.grammars import top_down
from glasscc_widgets.grammars.top_down import key, place_key, rule, rule_key, set_name, symbols
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table
from glasscc_widgets.tables import text_table

TITLE = "Nullable, FIRST and FOLLOW"
CAPTION = "Point at a member to see the rule that put it there."
HEADINGS = ("", "nullable", "FIRST", "FOLLOW")
MOST_MEMBERS = 6_000  # with more, their reasons cannot fit in a picture


def sets(grammar: Grammar, at: int | None = None) -> Picture:
    in_order, heads = top_down.ordering(grammar.rules), grammar.nonterminals

    def cells(head: str) -> list[str]:
        both = (top_down.braced(in_order(s[head])) for s in (grammar.first, grammar.follow))
        return [head, "yes" if head in grammar.nullable else "no", *both]

    def text(shown: Sequence[str]) -> str:
        return f"{TITLE}\n{text_table([HEADINGS, *map(cells, shown)])}"

    notes = list(_notes(grammar))
    if sum(len(grammar.first[head]) + len(grammar.follow[head]) for head in heads) <= MOST_MEMBERS:
        with suppress(TooLong, TooBig):
            story = _Story(grammar)
            return play(
                Scene(TITLE, [story.panels()], story.steps, text(heads), CAPTION, notes), at
            )
    return top_down.plain_listing(TITLE, HEADINGS, heads, cells, text, notes, at)


def _notes(grammar: Grammar) -> Iterator[str]:
    rules = grammar.rules
    if unreached := [head for head in rules.by_head if head not in rules.reachable]:
        yield f"The start never reaches {symbols(unreached)}, whose rules add nothing to FOLLOW."
    if not rules.productive.issuperset(rules.by_head):
        yield (
            "These are the sets of the grammar as written. The parsing tables leave out the "
            "rules that no sentence needs, so theirs may be smaller."
        )


class _Story:
    """The steps, and the members of each set in the order in which they arrive."""

    def __init__(self, grammar: Grammar) -> None:
        self.rules, self.in_order = grammar.rules, top_down.ordering(grammar.rules)
        self.members: dict[tuple[str, str], list[Piece]] = defaultdict(list)
        self.vanishing: dict[str, Piece] = {}  # for each nullable symbol, its "yes"
        opening = (
            "At first no symbol is known to be nullable, and every set is empty. "
            "We go through the rules in order, again and again, until a round adds nothing."
        )
        self.steps = [Step(opening)]
        Sets(self.rules, recorder := Recorder())
        for event in recorder.events:
            match event:
                case Nullable():
                    self.steps.append(self._nullable(event))
                case Added(production=None):
                    self.steps.append(self._end_marker(event))
                case Added(set="FIRST", production=Production() as production):
                    self.steps.append(self._first(event, production))
                case Added(production=Production() as production):
                    self.steps.append(self._follow(event, production))
                case Settled():
                    self.steps.append(self._settled(event))

    def panels(self) -> list[Panel]:
        rules = self.rules
        listing = [Row([top_down.rule_cell(rules, p)], rule_key(p)) for p in rules.productions]
        rows = [
            Row(
                [
                    Piece(head, colour="blue"),
                    self.vanishing.get(head, Piece("no", key("solid"), "quiet")),
                    self._set("FIRST", head),
                    self._set("FOLLOW", head),
                ]
            )
            for head in rules.by_head
        ]
        is_long = len(rows) > top_down.LONG_TABLE
        table = Table([Piece(text, key(text)) for text in HEADINGS], rows, is_searchable=is_long)
        return [Panel("Productions", Table((), listing)), Panel("Sets", table)]

    def _set(self, kind: str, head: str) -> list[Piece]:
        return [Piece("∅", key("opening", kind, head), "quiet"), *self.members[kind, head]]

    def _nullable(self, event: Nullable) -> Step:
        production, head = event.production, event.production.head
        why = f"Every symbol in the body of {rule(production)} can vanish"
        why = why if production.body else f"{rule(production)} has an empty body"
        sentence = f"Nullable, round {event.round}. {why}, so {quoted(head)} is nullable."
        own, uses = key("nullable", head), _vanished(production.body)
        reasons = [rule_key(production), *uses]
        self.vanishing[head] = Piece("yes", own, tooltip=_plain(sentence), points_at=reasons)
        return Step(sentence, show=[own], lit=[own, rule_key(production)], near=uses)

    def _end_marker(self, event: Added) -> Step:
        sentence = (
            f"FOLLOW begins. The input ends after the start symbol, so "
            f"{set_name('FOLLOW', event.symbol)} gains the end marker {quoted(self.rules.end)}."
        )
        return self._gain(Step(sentence), "FOLLOW", event.symbol, [self.rules.end], [])

    def _first(self, event: Added, production: Production) -> Step:
        source = production.body[event.position]
        why = f"The body of {rule(production)} begins with {quoted(source)}"
        if before := production.body[: event.position]:
            why = f"In {rule(production)}, {quoted(spelt(before))} can vanish"
            why += f" and leave {quoted(source)} first"
        uses = [*_vanished(before), place_key(production, event.position)]
        return self._copied(event, production, why, ("FIRST", source), uses)

    def _follow(self, event: Added, production: Production) -> Step:
        owner, gap = quoted(event.symbol), production.body[event.owner + 1 : event.position]
        uses = _vanished(gap)
        if event.position < len(production.body):
            source = "FIRST", production.body[event.position]
            fact = f"{quoted(source[1])} comes right after {owner}"
            uses.append(place_key(production, event.position))
        else:
            source = "FOLLOW", production.head
            fact = f"{owner} comes last"
        why = f"In {rule(production)}, {fact}"
        why += f" when {quoted(spelt(gap))} vanishes" if gap else ""
        step = self._copied(event, production, why, source, uses)
        return replace(step, lit=[*step.lit, place_key(production, event.owner)])

    def _copied(
        self,
        event: Added,
        production: Production,
        why: str,
        source: tuple[str, str],
        uses: list[str],
    ) -> Step:
        """The event's members come from the set `source`, unless that is a terminal's FIRST."""
        members = self.in_order(event.members)
        gain = f"{set_name(event.set, event.symbol)} gains {symbols(members)}"
        origins = [key(*source, member) for member in members]
        if source[1] in self.rules.by_head:
            gain += f" from {set_name(*source)}"
        sentence = f"{event.set}, round {event.round}. {why}, so {gain}."
        step = Step(sentence, lit=[rule_key(production)], near=[*uses, *origins])
        return self._gain(step, event.set, event.symbol, members, uses, source)

    def _gain(
        self,
        step: Step,
        kind: str,
        head: str,
        members: Sequence[str],
        uses: Sequence[str],
        source: tuple[str, str] | None = None,
    ) -> Step:
        """Put `members` at the end of a set, where its closing brace was."""
        pieces, group = self.members[kind, head], key("commas", kind, head, members[0])
        comma = top_down.separator(self.rules.terminals)
        write = {pieces[-1].key: comma} if pieces else {key("opening", kind, head): "{ "}
        keys = [key(kind, head, member) for member in members]
        for member, own in zip(members, keys, strict=True):
            reasons = [*step.lit, *uses, *([key(*source, member)] if source else [])]
            colour = top_down.colour_of(self.rules, member)
            pieces.append(Piece(member, own, colour, _plain(step.sentence), reasons))
            pieces.append(Piece(comma, group, "quiet"))
        pieces[-1] = Piece(" }", key("closing", kind, head, members[-1]), "quiet")
        show = [*keys, group, pieces[-1].key]
        return replace(step, show=show, write=write, lit=[*step.lit, *keys])

    def _settled(self, event: Settled) -> Step:
        heading = [key(event.set)]
        vanishing = [head for head in self.rules.by_head if head in self.vanishing]
        if event.set == "nullable":
            found = f"Only {symbols(vanishing)} can" if vanishing else "No symbol can"
            sentence = f"Nullable, round {event.round}, finds nothing new. {found} derive ε."
            return Step(sentence, show=[key("solid")], lit=heading)
        sentence = (
            f"{event.set}, round {event.round}, adds nothing, and so no later round could: "
            f"the {event.set} sets are complete."
        )
        if event.set == "FOLLOW" or not vanishing:
            return Step(sentence, lit=heading)
        sentence = (
            f"FIRST, round {event.round}, adds nothing, and so no later round could. To finish, "
            f"`ε` joins FIRST of {symbols(vanishing)}, which {verb(vanishing, 'is', 'are')} "
            "nullable."
        )
        gains = [self._empty(head) for head in vanishing]
        return Step(
            sentence,
            show=[shown for gain in gains for shown in gain.show],
            write={piece: text for gain in gains for piece, text in gain.write.items()},
            lit=[key("FIRST", head, EMPTY) for head in vanishing],
            near=[key("nullable", head) for head in vanishing],
        )

    def _empty(self, head: str) -> Step:
        """ε is in FIRST for the reason that `head` is nullable."""
        yes = self.vanishing[head]
        return self._gain(Step(yes.tooltip), "FIRST", head, [EMPTY], [*yes.points_at])


def _vanished(symbols: Sequence[str]) -> list[str]:
    """The keys that show why these can vanish."""
    return [key("nullable", symbol) for symbol in symbols]


def _plain(sentence: str) -> str:
    """A tooltip has no code font."""
    return sentence.replace("`", "").replace("\\x60", "`")
