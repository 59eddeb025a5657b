import os

import pytest
from hypothesis import settings

from tests.needs import NO_DATA

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


def forbid_skip(report):
    """With BITLEX_NO_SKIPS set, only the data folder may be missing."""
    if report.skipped and os.environ.get("BITLEX_NO_SKIPS") and NO_DATA not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"skipped, which BITLEX_NO_SKIPS forbids: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return forbid_skip((yield))
