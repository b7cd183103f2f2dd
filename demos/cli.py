"""Runs the `ecsphys-demo` command."""

import importlib.util
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from ecsphys import LevelError, LimitError

from .arguments import DEFAULT_FRAMES, options_for, parse
from .catalog import DEMOS
from .scene import Scene

if TYPE_CHECKING:
    from .player import Player
    from .pygame_window.player import PygamePlayer

_REQUIREMENTS = {"arcade": '"arcade>=3.3,<4"', "pygame": "pygame-ce"}
"""What to give pip for each library that a demo draws with."""


class CannotDrawError(Exception):
    """Raised when this machine can't show a demo. The message says why."""


def main(argv: list[str] | None = None) -> int:
    """Run a demo, and return the exit status.

    The status is 0 for success, 1 if the run couldn't do as asked, 2 for bad input, and 130 if the
    run was interrupted.
    """
    try:
        arguments = parse(argv)
        if arguments.list:
            for name, demo in DEMOS.items():
                print(f"{name:12}{demo.about}")
            return 0
        scene_type = DEMOS[arguments.name].load_scene()
        scene = scene_type(options_for(scene_type, arguments))
    except (ValueError, OSError) as error:
        _complain(error)
        return 2
    except KeyboardInterrupt:
        return 130
    try:
        return _run(scene, arguments)
    except (OSError, LevelError, LimitError) as error:
        _complain(error)
        return 1
    except KeyboardInterrupt:
        return 130


def _run(scene: Scene, arguments: Namespace) -> int:
    if arguments.screenshot or not arguments.headless:
        library = DEMOS[arguments.name].library
        try:
            _require_means_to_draw(library, arguments)
            (_run_in_pygame if library == "pygame" else _run_in_arcade)(scene, arguments)
        except CannotDrawError as error:
            loss = "and saving no screenshot" if arguments.screenshot else "instead"
            _say(f"{error}; running without drawing {loss}")
        else:
            return 0
    try:
        scene.play(_frames(arguments))
        _summarise(arguments.name, scene)
    finally:
        scene.close()
    return 1 if arguments.screenshot else 0


def _frames(arguments: Namespace) -> int:
    return DEFAULT_FRAMES if arguments.frames is None else int(arguments.frames)


def _has_no_display() -> bool:
    return sys.platform == "linux" and not os.environ.get("DISPLAY")


def _require_means_to_draw(library: str, arguments: Namespace) -> None:
    """Raise `CannotDrawError` if the library or a display is missing.

    A screenshot needs no display, so without one it switches the run to a hidden window.
    """
    if importlib.util.find_spec(library) is None:
        raise CannotDrawError(f"{library} is not installed (pip install {_REQUIREMENTS[library]})")
    # Unlike arcade, pygame can also open a window on Wayland, or with a driver that is named.
    others = ("WAYLAND_DISPLAY", "SDL_VIDEODRIVER") if library == "pygame" else ()
    if _has_no_display() and not any(map(os.environ.get, others)):
        if not arguments.screenshot:
            raise CannotDrawError("there is no display")
        arguments.headless = True


def _reason(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _last_frame(arguments: Namespace) -> int | None:
    """Return the number of frames to play, or None for a run that goes on until someone quits."""
    ends = arguments.headless or arguments.screenshot or arguments.frames is not None
    return _frames(arguments) if ends else None


def _run_in_arcade(scene: Scene, arguments: Namespace) -> None:
    if _has_no_display():
        # arcade reads this when it is first imported, and then draws through EGL.
        os.environ["ARCADE_HEADLESS"] = "True"
    try:
        from .player import Player, open_window

        window = open_window(arguments.name, visible=not arguments.headless)
    except Exception as error:  # each platform and driver has its own ways to fail
        raise CannotDrawError(f"there is no display with OpenGL 3.3 ({_reason(error)})") from error
    try:
        arguments.headless = arguments.headless or window.headless
        player = Player(arguments.name, scene, _last_frame(arguments))
        _play(player, lambda: window.run(player), arguments)
    finally:
        window.close()


def _run_in_pygame(scene: Scene, arguments: Namespace) -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        from .pygame_window.player import PygamePlayer, close_window, open_window

        screen = open_window(arguments.name, visible=not arguments.headless)
    except ImportError as error:
        raise CannotDrawError(_reason(error)) from error
    except RuntimeError as error:  # pygame.error is one
        raise CannotDrawError(f"pygame can't open a window ({_reason(error)})") from error
    try:
        player = PygamePlayer(arguments.name, scene, screen, _last_frame(arguments))
        _play(player, player.run, arguments)
    finally:
        close_window()


def _play(player: "Player | PygamePlayer", run: Callable[[], None], arguments: Namespace) -> None:
    try:
        if arguments.headless:
            for _ in range(_frames(arguments)):
                player.step()
        else:
            run()
        if arguments.screenshot:
            player.save_screenshot(arguments.screenshot)
        if _last_frame(arguments) is not None:
            _summarise(arguments.name, player.scene)
        if arguments.screenshot:
            print(f"saved {arguments.screenshot}")
    finally:
        player.scene.close()


def _summarise(name: str, scene: Scene) -> None:
    print(f"{name}, after {scene.frame:,} steps: {scene.status()}")
    print(scene.readout())


def _complain(error: Exception) -> None:
    if isinstance(error, OSError) and error.filename:
        _say(f"error: {error.filename}: {error.strerror}")
    else:
        _say(f"error: {error}")


def _say(message: str) -> None:
    print(f"ecsphys-demo: {message}", file=sys.stderr)
