"""An evaluation, one attribute at a time, in the order that it ran."""

from collections.abc import Iterator, Sequence

from glasscc.attributes import model
from glasscc.attributes.model import CodeLine, Evaluation, Instance
from glasscc.attributes.values import show
from glasscc_widgets.attributes import diagram, listings
from glasscc_widgets.attributes.diagram import arrow_key, box_key, value_key
from glasscc_widgets.attributes.listings import brief
from glasscc_widgets.panels import HIGHEST_CEILING
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Passage, Piece, Row, Scene, Step, Table


def order(evaluation: Evaluation, at: int | None = None) -> Picture:
    """A player with a step for each attribute and each effect."""
    return listings.within_size(lambda most: play(scene(evaluation, most), at))


def scene(evaluation: Evaluation, most: int = listings.MOST_ROWS) -> Scene:
    graph, events = evaluation.graph, evaluation.steps[:most]
    refusal = diagram.why_not_drawn(graph)
    notes = [f"{refusal}, so this is a table."] * bool(refusal)
    if len(events) < len(evaluation.steps):
        notes.append(f"Only the first {most:,} of {len(evaluation.steps):,} steps are shown.")
    if not events:
        notes.append("This tree has no attributes or effects, so there is nothing to evaluate.")
    listing = Panel("Order of evaluation", _listing(events))
    produced = list(_produced(events))
    if refusal:
        shelves = [[listing, *produced]]
    else:
        ceiling = HIGHEST_CEILING - 13  # with its padding, the panel would scroll past this
        drawing = Panel("", diagram.figure(graph, diagram.results(events), ceiling=ceiling))
        shelves = [[drawing, *produced], [listing] * bool(events)]
    results = [*listings.root_panels(evaluation, most), *listings.result_panels(evaluation, most)]
    return Scene(
        "Evaluation order",
        shelves,
        [_step(evaluation, event) for event in events],
        text=listings.in_words([listing, *results]),
        caption="Each attribute is evaluated after all that it uses: a topological order.",
        notes=notes,
    )


def _row_key(instance: Instance) -> str:
    return f"row {instance.number}"


def _printed_key(instance: Instance) -> str:
    return f"printed {instance.number}"


def _line_key(line: CodeLine) -> str:
    return f"line {line.number}"


def _text_key(line: CodeLine) -> str:
    return f"text {line.number}"


def _listing(events: Sequence[model.Step]) -> Table:
    rows = []
    for number, event in enumerate(events, 1):
        instance = event.instance
        equation = brief(instance.equation.text) if instance.equation else "from the input"
        name = Piece(
            brief(str(instance)),
            colour=diagram.COLOURS[instance.kind],
            tooltip=listings.located(instance),
            points_at=[box_key(instance)],
        )
        rows.append(Row([str(number), name, equation, listings.outcome(event)], _row_key(instance)))
    return Table(["step", "of", "equation", "with its values"], rows)


def _produced(events: Sequence[model.Step]) -> Iterator[Panel]:
    """Generated code, what was printed, and the other effects, each revealed by its step."""
    code = [
        Row([[f"{line.number}: ", Piece(brief(line.text), _text_key(line))]], _line_key(line))
        for event in events
        for line in event.added
    ]
    if code:
        yield Panel("Generated code", Table([], code))
    if printed := [
        Piece(listings.cut(e.printed, 5), _printed_key(e.instance)) for e in events if e.printed
    ]:
        yield Panel("Printed", Passage(printed))
    effects = [event for event in events if event.instance.kind == "effect"]
    # Where every effect shows in the code or the output, a list of them would say nothing new.
    if not all(event.added or event.patched or event.printed for event in effects):
        rows = [
            Row([f"{number}. {brief(event.substituted)}"], _row_key(event.instance))
            for number, event in enumerate(effects, 1)
        ]
        yield Panel("Effects, in the order they ran", Table([], rows))


def _step(evaluation: Evaluation, event: model.Step) -> Step:
    instance = event.instance
    needs = evaluation.graph.needs(instance)
    appearing = [_row_key(instance), _printed_key(instance), *map(_line_key, event.added)]
    arrows = [arrow_key(need, instance) for need in needs]
    return Step(
        sentence(event),
        show=[value_key(instance), *appearing],
        write={_text_key(line): brief(line.text) for line in event.patched},
        lit=[box_key(instance), *arrows, *appearing, *map(_line_key, event.patched)],
        near=[key(need) for need in needs for key in (box_key, _row_key)],
    )


def sentence(event: model.Step) -> str:
    """The equation, the same with its values put in, and what it did to the code."""
    instance = event.instance
    if instance.equation is None or instance.owner is None:
        return f"The input gives {_code(f'{instance} = {show(event.value)}')}."
    where = f"In {_code(str(instance.owner.rule))}: "
    written, outcome = brief(instance.equation.text), listings.outcome(event)
    is_same = written.replace(" ", "") == outcome.replace(" ", "")
    if instance.kind == "effect":
        told = f"{_code(written)} runs" + ("." if is_same else f" as {_code(outcome)}.")
    else:
        told = _code(written) + ("." if is_same else f" gives {_code(outcome)}.")
    return where + told + _lines("adds", event.added) + _lines("fills the hole in", event.patched)


def _lines(verb: str, lines: Sequence[CodeLine]) -> str:
    if not lines:
        return ""
    numbers = brief(", ".join(str(line.number) for line in lines))
    return f" It {verb} instruction{'s' * (len(lines) > 1)} {numbers}."


def _code(text: str) -> str:
    """A backquote of the user's would end the quotation, so it becomes a look-alike."""
    return "`" + text[: 3 * listings.LONGEST].replace("`", "\N{MODIFIER LETTER GRAVE ACCENT}") + "`"
