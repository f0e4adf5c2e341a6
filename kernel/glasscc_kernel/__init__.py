"""The ways in: cell languages, the kernel, the IPython extension and the command line."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """What `%load_ext glasscc_kernel` calls."""
    from glasscc_kernel import extension

    extension.load(shell)
