import pytest

from support.kernel import started


@pytest.fixture(scope="session")
def running_kernel():
    with started() as kernel:
        yield kernel


@pytest.fixture
def kernel(running_kernel):
    """The one real kernel, with nothing defined."""
    assert running_kernel.run("%forget").status == "ok"
    return running_kernel
