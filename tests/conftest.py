import os

import pytest

SLOW = (
    "tests/browser/",
    "tests/limits/",
    "tests/homework/test_nbgrader.py",
    "tests/homework/test_sample_assignment.py",
    "tests/kernel/test_leaks.py",
    "tests/test_random_programs.py",
)


def pytest_itemcollected(item):
    if item.nodeid.startswith(SLOW):
        item.add_marker("slow")


def _refuse_skip(report):
    """CI installs every outside tool, so a skip there means that a check was silently lost."""
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"a skip is a failure when CI=true: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))
