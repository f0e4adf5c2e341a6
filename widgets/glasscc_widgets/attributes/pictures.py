"""The pictures of an evaluation, by the names that `--show` gives them."""

from glasscc_widgets.attributes.annotated import tree
from glasscc_widgets.attributes.dependency_picture import dependencies
from glasscc_widgets.attributes.ordering import order

__all__ = ["dependencies", "order", "tree"]
