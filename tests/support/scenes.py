"""A small scene that uses everything a player can do."""

from glasscc_widgets.figure import Card, Figure, Point
from glasscc_widgets.scene import Panel, Passage, Piece, Row, Scene, Step, Table

AWKWARD = """</script><!-- <b>"'\\&{|%#_^~$}"""


def sample_scene(rows=40):
    """Step 1 lights p; step 2 shows q and rewrites the total; the rest show a row each."""
    nodes = [
        Card(name, outline="circle").drawn_at(Point(x, 30), name)
        for name, x in [("p", 30), ("q", 90)]
    ]
    table = Table(
        ["row", "link"],
        [Row([f"row{n}", Piece("to p", points_at=["p"])], f"row{n}") for n in range(rows)],
        is_searchable=True,
        is_grid=True,
    )
    passage = Passage(["total ", Piece("none", "total"), Piece(" end", "end"), "\n", AWKWARD])
    steps = [
        Step("Begin at `p`.", lit=["p"]),
        Step(
            f"Write `{AWKWARD}`. " + "And so on. " * 20,
            show=["q"],
            write={"total": AWKWARD},
            lit=["q"],
            near=["p"],
        ),
        *(Step(f"Add row {n}.", show=[f"row{n}"], lit=[f"row{n}"]) for n in range(rows)),
        Step("Done.", hide=["end"], write={"total": "all"}, lit=["total"]),
    ]
    panels = [Panel("Nodes", Figure(120, 60, tuple(nodes))), Panel("Rows", table)]
    return Scene("Sample", [[Panel("Total", passage)], panels], steps, text="the result")
