"""Opens a window with whichever library can."""

import importlib.util
import os
import sys

from ..drawing.window import NoWindowError, Window

SIZE = 1280, 720
_REQUIREMENTS = {"arcade": '"arcade>=3.3,<4"', "pygame": "pygame-ce"}


def _open_with(library: str, title: str, visible: bool, resizable: bool) -> Window:
    # Unlike arcade, pygame can also open a window on Wayland, or with a driver that is named.
    displays = ("DISPLAY", *(("WAYLAND_DISPLAY", "SDL_VIDEODRIVER") if library == "pygame" else ()))
    is_blind = sys.platform == "linux" and not any(map(os.environ.get, displays))
    if is_blind and visible:
        raise NoWindowError("there is no display")
    try:
        if library == "pygame":
            os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
            from ..pygame.window import PygameWindow

            return PygameWindow(title, SIZE, visible, resizable)
        if is_blind:
            os.environ["ARCADE_HEADLESS"] = "True"  # arcade reads it when it is first imported
        from ..arcade.window import ArcadeWindow

        return ArcadeWindow.open(title, SIZE, visible, resizable)
    except Exception as error:  # each platform and driver has its own ways to fail
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        needs = " with OpenGL 3.3" * (library == "arcade")
        raise NoWindowError(f"{library} can't open a window{needs} ({reason})") from error


def open_window(
    title: str, *, library: str = "arcade", visible: bool = True, resizable: bool = False
) -> Window:
    """Open a window of 1280×720 with `library`, or else with the other, or raise `NoWindowError`.

    In a browser, the window is the page's canvas. One that isn't `visible` needs no display.
    """
    if library not in _REQUIREMENTS:
        raise ValueError(f'library must be "arcade" or "pygame", not {library!r}')
    if sys.platform == "emscripten":
        from ..web.window import CanvasWindow

        return CanvasWindow(title, SIZE)
    troubles = []
    for each in sorted(_REQUIREMENTS, key=library.__ne__):
        try:
            if importlib.util.find_spec(each) is not None:
                return _open_with(each, title, visible, resizable)
        except NoWindowError as error:
            troubles.append(error)
    if troubles:
        raise troubles[0]
    raise NoWindowError(
        f"neither arcade nor pygame is installed (pip install {_REQUIREMENTS[library]})"
    )
