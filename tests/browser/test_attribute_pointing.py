import glasscc
from glasscc.attributes.examples import BINARY
from glasscc_widgets.attributes import pictures

BRIGHT = """things => things.filter(thing => getComputedStyle(thing).opacity == 1)
                            .map(thing => thing.dataset.box ?? "arrow")"""


def test_pointing_at_a_box_picks_out_what_it_uses_and_what_uses_it(browser):
    evaluation = glasscc.AttributeGrammar(BINARY.text).evaluate("11.1")
    graph = evaluation.graph
    chosen = next(i for i in graph.by_node[graph.tree.children[0]] if i.name == "val")
    edges = [edge for edge in graph.edges if chosen in edge]
    with browser.new_page() as page:
        page.set_content(pictures.dependencies(evaluation).html)
        page.hover(f'[data-box="{chosen.number}"] >> nth=1')
        found = page.eval_on_selector_all("[data-with]", BRIGHT)
    assert found.count("arrow") == len(edges) == 3
    assert set(found) - {"arrow"} == {str(end.number) for edge in edges for end in edge}
