"""State elimination: each path through a state is written on an edge, and then the state goes."""

from collections import defaultdict

from glasscc.automata.elimination import Framed, Removed, Rerouted, eliminate
from glasscc.automata.machines import NFA
from glasscc.automata.patterns import Concatenation, Pattern, Repeat, Union
from glasscc.tracing import Recorder, TooLong
from glasscc_widgets.automata.diagram import edge_key, label_key, relabelled, state_key
from glasscc_widgets.automata.panels import MOST_EVENTS
from glasscc_widgets.automata.wording import counted, name, named, quoted, verb
from glasscc_widgets.figure import Card, Figure, shortened
from glasscc_widgets.graphs import Edge, Graph, draw_graph
from glasscc_widgets.graphviz_worker import LayoutError
from glasscc_widgets.scene import Panel, Passage, Piece, Row, Scene, Step, Table

TITLE = "State elimination"
PREFIX = "e"
MOST_EDGES = 45  # every edge that ever exists needs its own place in the drawing
LONGEST_LABEL, LONGEST_ENTRY = 22, 160
NOTE = (
    "Expressions are simplified as they are made, and the last step shows the machine again. "
    "Another order of removal gives another expression for the same language."
)

Pair = tuple[int, int]


def scene(nfa: NFA, caption: str) -> Scene:
    """Raises TooLong."""
    recorder = Recorder(MOST_EVENTS)
    result = str(eliminate(nfa, recorder))
    framed, *removals = recorder.events
    assert isinstance(framed, Framed)
    replay = _Replay(nfa, framed)
    for removal in removals:
        assert isinstance(removal, Removed)
        if len(replay.steps) + len(removal.changes) > MOST_EVENTS:
            raise TooLong
        replay.remove(removal)
    replay.finish(framed, result)

    notes = [NOTE]
    try:
        drawing, rows = [Panel("", replay.figure(framed))], replay.log
    except LayoutError as error:
        drawing, rows = [], replay.first_edges + replay.log
        notes.append(f"The machine is not drawn: {error}.")
    answer = Panel("Regular expression", Passage(Piece(result, "result")))
    working = Panel("Working", Table(["Removing", "Edge", "Expression"], rows))
    shelves = [[*drawing, working], [answer]]
    return Scene(TITLE, shelves, replay.steps, result, caption, notes)


class _Replay:
    def __init__(self, nfa: NFA, framed: Framed) -> None:
        self.nfa = nfa
        self.names = [name(nfa, state) for state in range(len(nfa.states))]
        for new in ("S", "F"):
            while new in self.names:
                new += "′"
            self.names.append(new)
        self.labels: dict[Pair, list[str]] = defaultdict(list)  # each edge's, one after another
        self.present = set(framed.edges)
        for pair, pattern in framed.edges.items():
            self.labels[pair].append(shortened(str(pattern), LONGEST_ENTRY))
        self.first_edges = [Row(self._cells("", pair)) for pair in framed.edges]
        self.log: list[Row] = []

        start, final = self._named(framed.start), self._named(framed.final)
        ends = f"an ε-edge from {named(nfa, *nfa.accepting)}" if nfa.accepting else "no edge"
        sentence = (
            f"Add a new start, {start}, with an ε-edge to {named(nfa, nfa.start)}, and a new final "
            f"state, {final}, with {ends}. Every edge now carries a regular expression."
        )
        frame = {framed.start, framed.final}
        lit = [key for pair in framed.edges if frame & {*pair} for key in self._keys(pair)]
        self.steps = [Step(sentence, lit=[*lit, *(state_key(PREFIX, s) for s in sorted(frame))])]

    def remove(self, removal: Removed) -> None:
        state = removal.state
        for change in removal.changes:
            self._reroute(state, removal.loop, change)
        gone = sorted(pair for pair in self.present if state in pair)
        self.present.difference_update(gone)
        if changes := removal.changes:
            paths = verb(changes, "The one path", f"Each of the {len(changes)} paths")
            why = f"{paths} through {self._named(state)} now has an edge that goes round it"
        else:
            why = f"{self._named(state)} lies on no path from the start to the final state"
        keys = [state_key(PREFIX, state), *(key for pair in gone for key in self._keys(pair))]
        edges = f", with its {counted(len(gone), 'edge')}" * bool(gone)
        self.steps.append(Step(f"{why}, so the state goes{edges}.", hide=keys))

    def _reroute(self, state: int, loop: Pattern | None, change: Rerouted) -> None:
        pair = change.source, change.target
        stale = self._keys(pair)[1:] if change.old else []
        self.labels[pair].append(shortened(str(change.new), LONGEST_ENTRY))
        self.present.add(pair)

        path = " → ".join(self._named(s) for s in (change.source, state, change.target))
        star = f"{_bracketed(loop, (Union, Concatenation, Repeat))}*" if loop else ""
        legs = [_bracketed(change.into, (Union,)), star, _bracketed(change.onward, (Union,))]
        reads = ", then ".join(quoted(leg) for leg in legs if leg)
        edge = f"{self._named(change.source)} → {self._named(change.target)}"
        by_hand = "".join(leg for leg in legs if leg != "ε") or "ε"
        if change.old:
            by_hand = f"{change.old}|{by_hand}"
            outcome = f"The edge {edge} said {quoted(change.old)}, so now it says"
        else:
            outcome = f"So a new edge {edge} says"
        if by_hand != str(change.new):
            outcome += f" {quoted(by_hand, 80)}, which is the same as"
        used = [(change.source, state), (state, change.target), *[(state, state)] * bool(loop)]
        keys, row = self._keys(pair), f"r{len(self.log)}"
        self.log.append(Row(self._cells(self.names[state], pair), row))
        self.steps.append(
            Step(
                f"To remove {self._named(state)}: the path {path} reads {reads}. "
                f"{outcome} {quoted(change.new, 80)}.",
                show=[row, *(keys[1:] if change.old else keys)],
                hide=stale,
                lit=[row, *keys],
                near=[state_key(PREFIX, state), *(key for p in used for key in self._keys(p))],
            )
        )

    def finish(self, framed: Framed, result: str) -> None:
        left = f"With all else gone, {self._named(framed.start)} and {self._named(framed.final)}"
        if (ends := (framed.start, framed.final)) in self.present:
            sentence = f"{left} are joined by the answer: {quoted(result, 80)}."
        else:
            sentence = f"{left} are not joined: no string is accepted, which is `∅`."
        # Bring the machine back, so that the last frame shows what the answer stands for.
        states = (state_key(PREFIX, state) for state in range(framed.start))
        edges = [edge_key(PREFIX, *pair) for pair in framed.edges]
        restored = [*states, *edges, *(label_key(edge, 0) for edge in edges)]
        answer = self._keys(ends) if ends in self.present else []
        self.steps.append(Step(sentence, show=["result", *restored], lit=answer))

    def _cells(self, removed: str, pair: Pair) -> list[str | Piece]:
        edge = " → ".join(self.names[state] for state in pair)
        return [removed, Piece(edge, colour="blue"), self.labels[pair][-1]]

    def figure(self, framed: Framed) -> Figure:
        if len(self.labels) > MOST_EDGES:
            count = len(self.labels)
            raise LayoutError(f"it has {count:,} edges in all, and at most {MOST_EDGES} are drawn")
        nodes = {
            state_key(PREFIX, s): Card(n, "", "blue", "circle") for s, n in enumerate(self.names)
        }
        nodes[state_key(PREFIX, framed.final)] = Card(self.names[-1], "", "green", "double circle")
        labels = {
            edge_key(PREFIX, *pair): [shortened(label, LONGEST_LABEL) for label in labels]
            for pair, labels in self.labels.items()
        }
        edges = [
            Edge(state_key(PREFIX, s), state_key(PREFIX, t), max(labels[key], key=len), key=key)
            for (s, t), key in zip(self.labels, labels, strict=True)
        ]
        figure = draw_graph(Graph(nodes, edges, starts=[state_key(PREFIX, framed.start)]))
        return relabelled(figure, labels)

    def _keys(self, pair: Pair) -> list[str]:
        """Of the edge, and of the label that it has now."""
        key = edge_key(PREFIX, *pair)
        return [key, label_key(key, len(self.labels[pair]) - 1)]

    def _named(self, state: int) -> str:
        return quoted(self.names[state])


def _bracketed(pattern: Pattern, loose: tuple[type, ...]) -> str:
    return f"({pattern})" if isinstance(pattern, loose) else str(pattern)
