"""The dependency graph as a game: the student picks what to evaluate next, and is answered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from glasscc.attributes.evaluation import Evaluator
from glasscc.attributes.model import Graph, Instance
from glasscc.diagnostics import CompileError, Diagnostic, RunError
from glasscc.source import Source, Span
from glasscc_widgets import svg
from glasscc_widgets.attributes import diagram, listings, ordering, summary
from glasscc_widgets.attributes.diagram import arrow_key, box_key, value_key
from glasscc_widgets.automata.wording import listed, quoted
from glasscc_widgets.figure import Colour
from glasscc_widgets.markup import Content, prose, tag
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.scene import Frame

# Far below a cell's limit: the work is done at every key, and typing waits for it.
LONGEST_INPUT = 200
BUTTONS = {"hint": "Hint", "undo": "Undo", "restart": "Restart"}
SMALLEST_SCALE = 0.72  # a tall graph shrinks this far to fit, and then scrolls


def check_size(text: str) -> None:
    if len(text) > LONGEST_INPUT:
        message = f"the input has more than {LONGEST_INPUT} characters, the limit in a workbench"
        span = Span(Source(text), LONGEST_INPUT, len(text))
        raise CompileError(Diagnostic(message, span, help="without `--live`, a cell goes on"))


@dataclass(frozen=True)
class Answer:
    verdict: str
    reason: str
    colour: Colour = "text"
    lit: Sequence[str] = ()
    near: Sequence[str] = ()


def picking(graph: Graph, picks: Sequence[str], cycle: Sequence[Instance] = ()) -> Picture:
    """The graph after `picks`, each of which is the number of a box or the name of a button."""
    if refusal := diagram.why_not_drawn(graph):
        return aside(f"{refusal}. Shorten the input to pick an order.")
    if not graph.instances:
        return aside("This tree has no attributes or effects, so there is nothing to evaluate.")
    game = Game(graph)
    for pick in picks:
        game.hear(pick)
    return _drawn(game, cycle)


class Game:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.evaluator = Evaluator(graph)
        self.answer = OPENING

    def hear(self, pick: str) -> None:
        done = [step.instance for step in self.evaluator.steps]
        if pick == "hint":
            self.answer = self._hint()
        elif pick in ("undo", "restart"):
            self._replay(done[:-1] if pick == "undo" else [])
            self.answer = OPENING
        elif pick.isdecimal() and int(pick) < len(self.graph.instances):
            instance = self.graph.instances[int(pick)]
            try:
                self.answer = self._judge(instance)
            except RunError as error:
                self._replay(done)  # its equation may have had an effect before it failed
                reason = f"Its equation fails: {error.diagnostics[0].message}."
                self.answer = Answer("✗ Ready, but it fails.", reason, "red", [box_key(instance)])

    def _replay(self, order: Sequence[Instance]) -> None:
        self.evaluator = Evaluator(self.graph)
        for instance in order:
            self.evaluator.step(instance)

    def _judge(self, instance: Instance) -> Answer:
        name, box = quoted(instance), box_key(instance)
        if instance in self.evaluator.values:
            return Answer("Done already.", f"You have evaluated this {name}.", lit=[box])
        waiting = self.evaluator.waits_for(instance)
        needs = waiting or self.graph.needs(instance)
        lit, near = [box, *(arrow_key(n, instance) for n in needs)], [*map(box_key, needs)]
        if not waiting:
            told = ordering.sentence(self.evaluator.step(instance))
            return Answer("✓ Ready.", told, "green", lit, near)
        assert instance.equation, "a token's attribute waits for nothing"
        # As the equation spells them, which tells `E1.val` from `E.val`.
        spellings = {need: spelling for spelling, need in self.graph.inputs[instance].items()}
        awaited = listed([quoted(spellings[need]) for need in waiting])
        reason = f"It waits for {awaited}, in {quoted(instance.equation.text, 120)}."
        return Answer("✗ Not ready.", reason, "red", lit, near)

    def _hint(self) -> Answer:
        if not (ready := self.evaluator.ready()):
            return Answer("Nothing is ready.", "")
        count = "One box is" if len(ready) == 1 else f"{len(ready)} boxes are"
        reason = f"{count} ready: no arrow comes in from a box that is still to be evaluated."
        return Answer("Hint.", reason, lit=[*map(box_key, ready)])

    def progress(self) -> str:
        done, total = len(self.evaluator.values), len(self.graph.instances)
        if self.evaluator.is_finished:
            return f"All {total} are evaluated: yours is a topological order."
        stuck = "" if self.evaluator.ready() else " The rest wait for a cycle, so none is ready."
        return f"{done} of {total} evaluated.{stuck}"


OPENING = Answer(
    "Your turn.", "Click the box to evaluate next. It is ready when all that it uses has a value."
)


def _drawn(game: Game, cycle: Sequence[Instance]) -> Picture:
    answer, steps = game.answer, game.evaluator.steps
    buttons = (
        tag("button", label, type="button", data_pick=name) for name, label in BUTTONS.items()
    )
    verdict = tag("b", answer.verdict, " ", class_=f"gc-{answer.colour}")
    lines = [listings.outcome(step) for step in steps]
    results = summary.results(game.evaluator.evaluation())
    panel = [
        tag("div", buttons, class_="gc-pick-buttons"),
        tag("div", verdict, prose(answer.reason), class_="gc-answer", role="status"),
        tag("div", game.progress(), class_="gc-quiet"),
        tag("pre", results.text) if results else None,
        tag("ol", (tag("li", tag("code", line)) for line in reversed(lines)), reversed=True),
    ]
    body = tag("div", _board(game, cycle), tag("div", panel), class_="gc-picking")
    text = [f"{answer.verdict} {answer.reason}", game.progress()]
    text += [f"{number}. {line}" for number, line in enumerate(lines, 1)]
    text += [results.text] if results else []
    return picture(body, "\n".join(text), styles=["attributes_bench.css"])


def _board(game: Game, cycle: Sequence[Instance]) -> Content:
    """Boxes are as wide as their values will be, so that nothing moves as they are filled."""
    graph, known = game.graph, diagram.results(game.evaluator.steps)
    figure = diagram.figure(graph, _foreseen(graph) | known, cycle)
    unknown = {value_key(i) for i in graph.instances if i not in known}
    parts = tuple(part for part in figure.parts if part.key not in unknown)
    figure, frame = replace(figure, parts=parts), Frame(lit=game.answer.lit, near=game.answer.near)
    boxes = {box_key(instance): instance for instance in graph.instances}

    def hooks(key: str) -> svg.Attributes:
        if not (instance := boxes.get(key)):
            return {"data_mark": frame.mark(key)}
        return {
            "data_mark": frame.mark(key),
            "data_pick": str(instance.number),
            "data_waiting": instance not in known,
            "role": "button",
            "tabindex": "0",
        }

    drawing = svg.embedded(figure, "Dependency graph", frame.applied_to(figure), hooks)
    heights = f"--least:{figure.height * SMALLEST_SCALE:.0f}px;--most:{figure.height:.0f}px"
    return tag("div", drawing, style=heights)


def _foreseen(graph: Graph) -> dict[Instance, str]:
    """The values of some order, as far as one can go."""
    evaluator = Evaluator(graph)
    try:
        while ready := evaluator.ready():
            for instance in ready:
                evaluator.step(instance)
    except RunError:
        pass
    return diagram.results(evaluator.steps)
