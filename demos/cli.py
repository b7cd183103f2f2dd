"""Runs the `ecsphys-demo` command."""

import contextlib
import sys
from argparse import Namespace

from ecsphys import LevelError, LimitError
from ecsphys.viewer import NoWindowError, open_window

from .arguments import DEFAULT_FRAMES, options_for, parse
from .catalog import DEMOS
from .player import DemoPlayer
from .scene import Scene
from .site import write_demos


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
        if arguments.site:
            write_demos(arguments.site, arguments.wheel, arguments.pyodide)
            print(f"wrote {arguments.site}; to try it, run `python -m http.server` there")
            return 0
        scene_type = DEMOS[arguments.name].scene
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
            _run_in_window(scene, arguments)
        except NoWindowError as error:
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


def _last_frame(arguments: Namespace) -> int | None:
    """Return the number of frames to play, or None for a run that goes on until someone quits."""
    ends = arguments.headless or arguments.screenshot or arguments.frames is not None
    return _frames(arguments) if ends else None


def _run_in_window(scene: Scene, arguments: Namespace) -> None:
    """A screenshot needs no display, so without one it takes a hidden window."""
    library = arguments.library or DEMOS[arguments.name].library
    try:
        window = open_window("ecsphys demos", library=library, visible=not arguments.headless)
    except NoWindowError:
        if arguments.headless or not arguments.screenshot:
            raise
        window, arguments.headless = open_window("", library=library, visible=False), True
    with contextlib.closing(window):
        _play(DemoPlayer(arguments.name, scene, window, _last_frame(arguments)), arguments)


def _play(player: DemoPlayer, arguments: Namespace) -> None:
    try:
        if arguments.headless:
            for _ in range(_frames(arguments)):
                player.step()
        else:
            player.window.run(player)
        if arguments.screenshot:
            player.save_screenshot(arguments.screenshot)
        if _last_frame(arguments) is not None:
            _summarise(player.title, player.scene)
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
