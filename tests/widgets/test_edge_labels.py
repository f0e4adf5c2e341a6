import pytest

from glasscc_widgets.edge_labels import beside_its_edge
from glasscc_widgets.figure import Point


@pytest.mark.parametrize("length", [40, 2000])
@pytest.mark.parametrize("height", [10, 60])
def test_a_label_ends_up_beside_its_edge_and_never_on_it(length, height):
    edge = [Point(length * third / 3, 0) for third in range(4)]
    place = beside_its_edge(Point(length / 2 + 1, height), (8, 16), edge)
    assert 8 < place.y < 11
