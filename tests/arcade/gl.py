"""One hidden window for every test that draws. Import this before arcade.

Another folder gets the fixture from `from tests.arcade.gl import window` in its conftest.
"""

import functools
import os
import sys

import numpy as np
import pytest

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    # arcade reads this when it is first imported, and then draws through EGL.
    os.environ.setdefault("ARCADE_HEADLESS", "True")

WIDTH, HEIGHT = 1280, 720


@functools.cache
def _open():
    try:
        import arcade

        return arcade.Window(WIDTH, HEIGHT, visible=False, antialiasing=False), None
    except Exception as error:  # each platform and driver has its own ways to fail
        return None, f"drawing needs arcade and OpenGL 3.3: {error!r}"


@pytest.fixture
def window():
    """The window: current, cleared to black, and with its default camera."""
    shared, trouble = _open()
    if shared is None:
        pytest.skip(trouble)
    import arcade

    shared.switch_to()
    arcade.set_window(shared)
    arcade.ArcadeContext.activate(shared.ctx)
    shared.ctx.screen.use()
    shared.default_camera.use()
    shared.clear((0, 0, 0, 255))
    yield shared
    shared.hide_view()


def pixels(width=WIDTH, height=HEIGHT):
    """The window's bottom left corner as `[x, y]`, with y up, and red, green and blue."""
    import arcade

    image = np.asarray(arcade.get_image(0, 0, width, height))
    return image[::-1, :, :3].transpose(1, 0, 2).astype(int)


def drawn(window, *drawers, size=(256, 256)):
    """The pixels of a frame that shows only these."""
    window.clear((0, 0, 0, 255))
    for drawer in drawers:
        drawer.draw()
    return pixels(*size)
