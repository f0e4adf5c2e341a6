import pytest

from support.browser import NoBrowser, chromium, jupyter_lab


@pytest.fixture(scope="session")
def browser():
    try:
        with chromium() as launched:
            yield launched
    except NoBrowser as reason:
        pytest.skip(str(reason))


@pytest.fixture(scope="session")
def lab(browser):
    with jupyter_lab(browser) as started:
        yield started
