"""Gives every test an esper world of its own, and makes property tests repeatable."""

import itertools
import os
from importlib.util import find_spec

import esper
import pytest

# The wheels for other platforms are tried with pytest alone.
if find_spec("hypothesis"):
    from hypothesis import HealthCheck, settings

    settings.register_profile(
        "seeded",
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")

_numbers = itertools.count()


@pytest.fixture(autouse=True)
def fresh_world():
    esper.switch_world(f"test {next(_numbers)}")
    yield
    for name in esper.list_worlds():
        esper.switch_world(name)
        # esper complains of a handler that is collected while another world is current.
        esper.event_registry.clear()
        esper.switch_world("default")
        if name != "default":
            esper.delete_world(name)


@pytest.fixture(params=["regular", "loose"])
def grid(request):
    return request.param


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With ECSPHYS_NO_SKIPS set, as in CI, a test that would be skipped fails."""
    report = yield
    if report.skipped and os.environ.get("ECSPHYS_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped, which CI forbids: {report.longrepr}"
    return report
