import pytest

from ecsphys.store import watch


@pytest.fixture(params=["hooked", "scanning"])
def either_watch(request, monkeypatch):
    """Runs a test with esper's private sets, and with the fallback to its public API."""
    assert watch.hooks_work()
    monkeypatch.setattr(watch, "hooks_work", lambda: request.param == "hooked")
