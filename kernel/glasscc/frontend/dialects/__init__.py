"""The languages of four university courses. Each is a package here, loaded when first used."""

from importlib import import_module

from glasscc.frontend.dialects.dialect import Dialect

NAMES = ("c", "cmm", "minidecaf", "cminus", "c0")


def named(name: str) -> Dialect:
    """A course language. C itself has a front end of its own, with a preprocessor."""
    if name not in NAMES[1:]:
        raise ValueError(f"there is no dialect {name!r}; choose from {', '.join(NAMES)}")
    dialect: Dialect = import_module(f"{__name__}.{name}").DIALECT
    return dialect
