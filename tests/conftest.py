"""Gives every test an esper world of its own, and makes property tests repeatable."""

import itertools
import os
import zlib
from importlib.util import find_spec

import esper
import pytest

from tests.manual.editions import EDITIONS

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

GRIDS = ("regular", "loose")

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


def pytest_generate_tests(metafunc):
    if "grid" in metafunc.fixturenames and metafunc.definition.get_closest_marker("both_grids"):
        metafunc.parametrize("grid", GRIDS)
    if "edition" in metafunc.fixturenames:
        metafunc.parametrize("edition", EDITIONS, ids=lambda folder: folder.name)


@pytest.fixture
def grid(request):
    """A test that isn't marked `both_grids` gets one of the two, and always the same one."""
    return GRIDS[zlib.crc32(request.node.name.encode()) % len(GRIDS)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With ECSPHYS_NO_SKIPS set, as in CI, a test that would be skipped fails."""
    report = yield
    if report.skipped and os.environ.get("ECSPHYS_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped, which CI forbids: {report.longrepr}"
    return report
