"""How the library's objects draw themselves. Each kind registers its usual picture with `draw`."""

from functools import singledispatch

from glasscc.diagnostics import Diagnostic, GlassError
from glasscc_widgets import messages
from glasscc_widgets.picture import Picture


@singledispatch
def draw(thing: object) -> Picture:
    """The most useful picture of `thing`. The kinds that have one are in `draw.registry`."""
    raise TypeError(f"there is no picture of a {type(thing).__name__}")


@draw.register
def _diagnostic(diagnostic: Diagnostic) -> Picture:
    return messages.diagnostics([diagnostic])


@draw.register
def _error(error: GlassError) -> Picture:
    return messages.diagnostics(error.diagnostics)
