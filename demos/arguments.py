"""Reads the command line and the config file that it names."""

import argparse
import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from ecsphys import Config

from .catalog import DEMOS
from .scene import Options, Scene

DEFAULT_FRAMES = 300
MAX_COUNT = 100_000
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp")


class _Parser(argparse.ArgumentParser):
    suggest_on_error: bool

    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def parse(arguments: list[str] | None) -> argparse.Namespace:
    """Return the checked command-line arguments. A bad one raises `ValueError`."""
    parser = _Parser(prog="ecsphys-demo", description="Run one of the ecsphys demos.")
    parser.suggest_on_error = True  # argparse reads this from Python 3.14
    add = parser.add_argument
    name = add(
        "name", nargs="?", default="circles", type=str.lower, metavar="NAME", help=", ".join(DEMOS)
    )
    add("--list", action="store_true", help="describe the demos")
    add("--grid", type=str.lower, choices=("regular", "loose"), help="the broad phase's grid")
    add("--config", metavar="FILE", help="a TOML file whose settings replace the demo's own")
    add(
        "--count",
        type=_whole(MAX_COUNT),
        metavar="N",
        help="how many circles, balls, asteroids or enemies",
    )
    add("--seed", type=int, default=0, metavar="N", help="for everything random (default 0)")
    add("--frames", type=_whole(10**9), metavar="N", help="play itself for N steps, then stop")
    add("--screenshot", type=_image, metavar="FILE", help="save the last frame")
    add("--headless", action="store_true", help="open no window, and print a summary")
    add("--map", type=Path, metavar="FILE", help="a Tiled map for the platformer")
    add("--library", type=str.lower, choices=("arcade", "pygame"), help="what to draw with")
    add(
        "--site", type=Path, metavar="FOLDER", help="write a site that plays the demos in a browser"
    )
    add("--wheel", type=Path, metavar="FILE", help="for --site: ecsphys's wheel for Pyodide")
    add("--pyodide", type=Path, metavar="FOLDER", help="for --site: a copy of Pyodide")
    # Check the options before the name, or the "red" of "--colour red" is blamed as a demo's name.
    parser.parse_args(arguments)
    name.choices = DEMOS
    return parser.parse_args(arguments)


def options_for(scene: type[Scene], arguments: argparse.Namespace) -> Options:
    """Return the options that the arguments give a scene. `--grid` wins over the config file."""
    if arguments.count is not None and scene.default_count is None:
        raise ValueError(f"the {arguments.name} demo has nothing for --count to set")
    if arguments.map is not None and not scene.takes_map:
        raise ValueError(f"the {arguments.name} demo takes no --map; the platformer does")
    settings: dict[str, Any] = {}
    if arguments.config is not None:
        own = DEMOS[arguments.name].scene.config
        settings = dataclasses.asdict(Config.from_toml(arguments.config, base=own))
    if arguments.grid:
        settings["grid"] = arguments.grid
    return Options(settings, arguments.count, arguments.seed, arguments.map)


def _whole(most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        digits = text.replace(",", "").replace("_", "")
        if not digits.isdecimal() or int(digits) > most:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {most:,}")
        return int(digits)

    return read


def _image(text: str) -> str:
    path = Path(text)
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        raise argparse.ArgumentTypeError(f"{text!r} must end in {' or '.join(IMAGE_SUFFIXES)}")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {str(path.parent)!r}")
    return text
