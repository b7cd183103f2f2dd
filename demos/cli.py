"""The `ecsphys-demo` command."""

import importlib.util
import os
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from ecsphys import LevelError, LimitError

from .arguments import DEFAULT_FRAMES, options_for, parse
from .catalog import DEMOS
from .scene import Scene

if TYPE_CHECKING:
    import arcade


class CannotDrawError(Exception):
    """This machine can't show a demo. The message says why."""


def main(argv: list[str] | None = None) -> int:
    """Run a demo. The result is 0, or 2 for bad input, or 1 if the run couldn't do as asked."""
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
        try:
            window = _open_window(arguments)
        except CannotDrawError as error:
            loss = "and saving no screenshot" if arguments.screenshot else "instead"
            _say(f"{error}; running without drawing {loss}")
        else:
            try:
                _run_drawn(scene, arguments, window)
            finally:
                window.close()
            return 0
    scene.play(_frames(arguments))
    _summarise(arguments.name, scene)
    scene.close()
    return 1 if arguments.screenshot else 0


def _frames(arguments: Namespace) -> int:
    return DEFAULT_FRAMES if arguments.frames is None else int(arguments.frames)


def _open_window(arguments: Namespace) -> "arcade.Window":
    """A window on the display. A screenshot needs none to be seen, so it may get a hidden one."""
    if importlib.util.find_spec("arcade") is None:
        raise CannotDrawError('arcade is not installed (pip install "ecsphys[arcade]")')
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        if not arguments.screenshot:
            raise CannotDrawError("there is no display")
        # arcade reads this when it is first imported, and then draws through EGL.
        os.environ["ARCADE_HEADLESS"] = "True"
        arguments.headless = True
    try:
        from .player import open_window

        return open_window(arguments.name, visible=not arguments.headless)
    except Exception as error:  # each platform and driver has its own ways to fail
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise CannotDrawError(f"there is no display with OpenGL 3.3 ({reason})") from error


def _run_drawn(scene: Scene, arguments: Namespace, window: "arcade.Window") -> None:
    from .player import Player

    unseen = arguments.headless or window.headless
    ends = unseen or arguments.screenshot or arguments.frames is not None
    player = Player(arguments.name, scene, _frames(arguments) if ends else None)
    if unseen:
        for _ in range(_frames(arguments)):
            player.step()
    else:
        window.run(player)
    if arguments.screenshot:
        player.save_screenshot(arguments.screenshot)
    if ends:
        _summarise(arguments.name, player.scene)
    if arguments.screenshot:
        print(f"saved {arguments.screenshot}")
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
