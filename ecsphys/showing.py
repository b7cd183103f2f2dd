"""`show`, which loads the viewer only when it is called."""

import importlib

from .physics import Physics


def show(physics: Physics | None = None) -> None:
    """Open a window on a world, by default the current one, and run it until the window is closed.

    It draws with arcade or pygame, whichever is installed. With neither, or with no display, it
    warns, says what to do, and leaves the world as it is.
    """
    importlib.import_module("ecsphys.viewer.inspector").inspect(physics)
