"""From code to loops, step by step: leaders, blocks, edges, dominators and back edges."""

from collections.abc import Iterator

from glasscc.ir import code as ir
from glasscc.optimize.chart import Chart, Node
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.loops import Loops
from glasscc_widgets import exports
from glasscc_widgets.figure import Card, Figure, shortened
from glasscc_widgets.graphs import Edge, Graph, draw_graph
from glasscc_widgets.graphviz_worker import LayoutError
from glasscc_widgets.optimiser.analysis_picture import heading
from glasscc_widgets.optimiser.flow_column import LONGEST_LINE, edge_key, node_key
from glasscc_widgets.picture import Picture, cut_short, fitted, picture
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table
from glasscc_widgets.tables import html_table, text_table
from glasscc_widgets.tree_layout import Tree, draw_tree

MOST_BLOCKS = 60
RULES = {
    "first": "it is the first statement",
    "target": "it is the target of a jump",
    "after a jump": "it follows a jump or a return",
}
BRIEFLY = {"first": "first", "target": "target", "after a jump": "after jump"}
HEADINGS = ("block", "statements", "leader", "next", "idom", "loop that it heads")


def cfg_picture(chart: Chart, at: int | None = None) -> Picture:
    story = _Story(chart)
    reason = f"it has {len(chart.nodes):,} blocks, and {MOST_BLOCKS} are drawn"
    if len(chart.nodes) <= MOST_BLOCKS:
        try:
            return play(story.scene(), at)
        except (LayoutError, TooBig) as error:
            reason = str(error)

    def draw(count: int) -> Picture:
        rows = [story.summary(node) for node in chart.nodes[:count]]
        notes = [f"This graph is shown as a table: {reason}."]
        return picture(
            html_table(HEADINGS, rows),
            f"{story.title}\n{text_table([HEADINGS, *rows])}",
            title=story.title,
            notes=[*notes, *cut_short(count, len(chart.nodes), "blocks")],
            exports=exports.of_table(HEADINGS, rows),
        )

    return fitted(draw, len(chart.nodes))


class _Story:
    def __init__(self, chart: Chart) -> None:
        self.chart, self.title = chart, heading("Flow graph", chart)
        self.loops = Loops(chart)
        self.parent = self.loops.dominators.immediate
        self.headed = {loop.header: loop for loop in self.loops.all}
        self.rules = dict(zip(chart.nodes, chart.leaders.values(), strict=True))

    def scene(self) -> Scene:
        chart = self.chart
        rows = [[*self.summary(node), self._dominators(node)] for node in chart.nodes]
        return Scene(
            self.title,
            [
                [
                    Panel("Leaders and blocks", self._listing()),
                    Panel("Flow graph", self._graph()),
                    Panel("Dominator tree", draw_tree(self._tree(chart.start))),
                ],
                [Panel("", self._facts())] if chart.nodes else [],
            ],
            [*self._leaders(), *self._edges(), *self._domination(), *self._loops(), self._end()],
            text=f"{self.title}\n{text_table([[*HEADINGS, 'dominators'], *rows])}",
        )

    def summary(self, node: Node) -> list[str]:
        return [
            node.name,
            _extent(node),
            ", ".join(BRIEFLY[rule] for rule in self.rules[node]),
            ", ".join(self.chart.names(node.successors)),
            self.chart.name_of(self.parent[node]) if node in self.parent else "unreachable",
            self._set(list(self.headed[node].blocks)) if node in self.headed else "",
        ]

    def _set(self, blocks: list[Block]) -> str:
        return "{" + ", ".join(self.chart.names(blocks)) + "}"

    def _dominators(self, node: Block) -> str:
        """Less ENTRY, which dominates everything."""
        chain = []
        while node in self.parent:
            chain.append(node)
            node = self.parent[node]
        return self._set(chain) if chain else "unreachable"

    def _is_back(self, tail: Block, head: Block) -> bool:
        return self.loops.dominators.dominates(head, tail)

    # The panels

    def _listing(self) -> Table:
        rows = []
        for node in self.chart.nodes:
            name = Piece(node.name, f"name {node.number}", "blue")
            rule = Piece(self.summary(node)[2], f"rule {node.number}", "purple")
            for index, statement in enumerate(node.statements):
                text = Piece(shortened(statement.text, LONGEST_LINE), tooltip=statement.text)
                cells = [Piece(statement.number, colour="quiet"), text]
                row = [Piece(""), *cells, Piece("")] if index else [name, *cells, rule]
                rows.append(Row(row, f"statement {statement.number}"))
        return Table((), rows)

    def _graph(self) -> Figure:
        chart = self.chart
        cards = {node_key(node): _card(node) for node in chart.all}
        edges = [
            Edge(
                node_key(tail),
                node_key(chart.all[head.number]),
                colour="purple" if self._is_back(tail, head) else "quiet",
                weight=4 if head.number == tail.number + 1 else 1,
                key=edge_key(tail.number, head.number),
            )
            for tail in chart.all
            for head in tail.successors
        ]
        return draw_graph(Graph(cards, edges, "down"))

    def _tree(self, node: Node) -> Tree:
        children = (self._tree(n) for n in self.chart.all if self.parent.get(n) is node)
        card = Card(node.name, colour="blue") if node.statements else _card(node)
        return Tree(card, tuple(children), key=f"tree {node.number}")

    def _facts(self) -> Table:
        rows = []
        for node in self.chart.nodes:
            loop, key = self.headed.get(node), f"loop {node.number}"
            latches = self.chart.names(loop.latches) if loop else []
            back = ", ".join(f"{latch} → {node.name}" for latch in latches)
            dominators = Piece(self._dominators(node), f"dominators {node.number}")
            found = [Piece(back, key, "purple"), Piece(self.summary(node)[5], key)] * bool(loop)
            name = Piece(node.name, f"name {node.number}", "blue")
            rows.append(Row([name, dominators, *(found or [Piece("")] * 2)]))
        return Table(("block", "dominators", "back edges to it", "loop that it heads"), rows)

    # The steps

    def _leaders(self) -> Iterator[Step]:
        for node, rules in self.rules.items():
            first, why = node.statements[0], ", and ".join(RULES[rule] for rule in rules)
            causes = [
                f"statement {source.statements[-1].number}"
                for source in self.chart.nodes
                if node in source.successors or source.number + 1 == node.number
                if isinstance(source.last, ir.Jump | ir.Branch | ir.Return)
            ]
            yield Step(
                f"Statement {first.number} is a leader: {why}.",
                show=[f"rule {node.number}"],
                lit=[f"statement {first.number}"],
                near=causes,
            )
        for node in self.chart.nodes:
            yield Step(
                f"A block runs from a leader to just before the next: {node.name} is statement"
                f"{'s' * (len(node.statements) > 1)} {_extent(node)}.",
                show=[f"name {node.number}", node_key(node)],
                lit=[node_key(node), *(f"statement {s.number}" for s in node.statements)],
            )

    def _edges(self) -> Iterator[Step]:
        chart = self.chart
        for node in chart.all[:-1]:
            last, following = node.last, chart.all[node.number + 1].name
            match last:
                case ir.Branch() if len(node.successors) == 2:
                    target = chart.labelled[last.target].number
                    how = f"jumps to {chart.all[target].name} or falls through to {following}"
                case ir.Return():
                    how = "returns, so it goes to EXIT"
                case ir.Jump() | ir.Branch():
                    how = f"jumps to {' or '.join(chart.names(node.successors))}"
                case _:
                    how = f"does not end in a jump, so it falls through to {following}"
            keys = [edge_key(node.number, head.number) for head in node.successors]
            if node.statements:
                near = [f"statement {node.statements[-1].number}", node_key(node)]
                yield Step(f"{node.name} {how}.", show=keys, lit=keys, near=near)
            else:
                keys += [node_key(chart.start), node_key(chart.exit)]
                yield Step(
                    f"Control comes from ENTRY to {following}, and leaves by EXIT.", keys, lit=keys
                )

    def _domination(self) -> Iterator[Step]:
        chart = self.chart
        for node in (chart.all[block.number] for block in chart.order[1:]):
            parent = chart.all[self.parent[node].number]
            keys = [f"tree {node.number}", f"dominators {node.number}"]
            sentence = f"Every path from ENTRY to {node.name} goes through {parent.name}, the last "
            sentence += "block of which that is so: its immediate dominator."
            if parent is chart.start:
                sentence = "A block dominates another if every path from ENTRY to the other goes "
                sentence += f"through it. {node.name} comes first, so no other block dominates it."
            near = [node_key(parent), f"tree {parent.number}"]
            yield Step(sentence, [*keys, "tree 0"], lit=[*keys, node_key(node)], near=near)
        if lost := [node for node in chart.nodes if node not in self.parent]:
            yield Step(
                f"No path from ENTRY reaches {self._set(list(lost))}: that code can never run.",
                show=[f"dominators {node.number}" for node in lost],
                lit=list(map(node_key, lost)),
            )

    def _loops(self) -> Iterator[Step]:
        chart = self.chart
        for loop in self.loops.all:
            header, latches = chart.name_of(loop.header), chart.names(loop.latches)
            edges = [edge_key(latch.number, loop.header.number) for latch in loop.latches]
            listed = " and ".join(f"{latch} → {header}" for latch in latches)
            yield Step(
                f"{listed} {'is a back edge' if len(edges) == 1 else 'are back edges'}, since "
                f"{header} dominates {' and '.join(latches)}.",
                lit=edges,
                near=[f"tree {block.number}" for block in (loop.header, *loop.latches)],
            )
            key, outer = f"loop {loop.header.number}", loop.outer
            inside = f" It lies inside the loop of {chart.name_of(outer.header)}." if outer else ""
            yield Step(
                f"The natural loop is {header}, with all that reaches {' or '.join(latches)} "
                f"without going through {header}: {self._set(list(loop.blocks))}.{inside}",
                show=[key],
                lit=[key, *(f"node {block.number}" for block in loop.blocks)],
                near=edges,
            )

    def _end(self) -> Step:
        chart, loops = self.chart, len(self.loops.all)
        blocks = len(chart.nodes)
        sentence = f"{blocks} block{'s' * (blocks != 1)} and {loops or 'no'} natural loop"
        sentence += "s" * (loops != 1) + "." + " Back edges are purple." * bool(loops)
        rank = {block: index for index, block in enumerate(chart.order)}
        odd = [
            (tail, head)
            for tail in chart.order
            for head in tail.successors
            if rank[head] <= rank[tail] and not self._is_back(tail, head)
        ]
        if odd:
            tail, head = map(chart.name_of, odd[0])
            sentence += f" {tail} → {head} closes a cycle, but {head} does not dominate {tail}: "
            sentence += "the cycle has two ways in, so the graph is not reducible."
        return Step(sentence, lit=[edge_key(tail.number, head.number) for tail, head in odd])


def _extent(node: Node) -> str:
    first, last = node.statements[0], node.statements[-1]
    return first.number if first is last else f"{first.number}–{last.number}"


def _card(node: Node) -> Card:
    if node.statements:
        return Card(f"{node.name} ({_extent(node)})", colour="blue")
    return Card(node.name, colour="quiet", outline="pill")
