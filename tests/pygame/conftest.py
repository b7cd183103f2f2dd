import pytest

import ecsphys


@pytest.fixture(autouse=True)
def no_screen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame = pytest.importorskip("pygame")
    yield
    pygame.quit()


@pytest.fixture(params=[True, False], ids=["y down", "y up"])
def physics(request):
    return ecsphys.install(ecsphys.Config(y_down=request.param))
