"""`Config` holds the settings of a world, given in code or read from a TOML file."""

import dataclasses
import difflib
import math
import os
import re
import tomllib
from typing import Any, Self

from . import checks
from .kernels.base.limits import MAX_COORDINATE, MAX_SUBSTEPS, MIN_DT
from .vector import Point, Vec2

_LARGEST_FILE = 1 << 20


@dataclasses.dataclass(frozen=True)
class Config:
    """The settings of one `Physics`.

    A `Config` can't be changed. To change a running world's settings, call `physics.configure`.
    """

    grid: str = "regular"
    """The broad phase's grid: "regular" or "loose". It affects speed only, never a result."""

    cell_size: float | None = None
    """The side of the broad phase's finest cell, in pixels, or None to fit it to the shapes.

    It affects speed only, never a result.
    """

    gravity: Point = Vec2(0.0, 0.0)  # noqa: RUF009
    """The acceleration of gravity as (x, y), in pixels a second squared."""

    dt: float = 1 / 60
    """The length of a step in seconds, used when `esper.process` is called without one."""

    max_dt: float = 0.1
    """The longest step, in seconds.

    A longer step is cut to this length, so that a stall slows the game instead of throwing bodies
    about.
    """

    iterations: int = 8
    """The number of solver passes, from 1 to 1,000. More make piles stiffer; fewer are faster."""

    max_pairs: int = 1_000_000
    """The most candidate pairs that one step may keep before it raises `LimitError`.

    This caps memory: a pair may take 500 bytes. Bodies that lie many deep on one spot keep only a
    few of their pairs with each other. A step may look at 64 times as many pairs as it may keep.
    """

    substeps: int | None = None
    """The number of substeps into which the solver for rotating bodies divides each step.

    It may be from 1 to 256. None takes one substep for each 1/480 s.
    """

    sleep: bool = False
    """Whether bodies that have come to rest are left alone until something disturbs them."""

    y_down: bool = False
    """Whether y grows down the screen, as in pygame.

    This decides which way tiles and shapes face. It can't change in a running world.
    """

    bounds: tuple[float, float, float, float] | None = None
    """The (min_x, min_y, max_x, max_y) within which bodies stay in play, or None for no bounds.

    A body whose position ends a step outside them is given `Disabled`, and the "out_of_bounds"
    event is sent. So is a body that reaches the edge of the world.
    """

    def __new__(cls, *args: Any, **settings: Any) -> Self:
        known = [field.name for field in dataclasses.fields(cls)]
        for key in settings:
            if key not in known:
                raise TypeError(checks.unknown("setting", key, known))
        return super().__new__(cls)

    def __getstate__(self) -> dict[str, Any]:
        """Return every setting by name, as plain data."""
        return vars(self) | {"gravity": tuple(self.gravity)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Check the pickled settings. Any that an older pickle lacks take their defaults."""
        Config.__init__(self, **state)

    def __post_init__(self) -> None:
        checked = {
            "grid": checks.choice("grid", self.grid, ("regular", "loose")),
            "cell_size": None
            if self.cell_size is None
            else checks.size("cell_size", self.cell_size),
            "gravity": checks.point("gravity", self.gravity, MAX_COORDINATE),
            "dt": checks.at_least_zero("dt", self.dt),
            "max_dt": checks.positive("max_dt", self.max_dt, MIN_DT, 3600),
            "iterations": checks.count("iterations", self.iterations, 1000),
            "max_pairs": checks.count("max_pairs", self.max_pairs, 100_000_000),
            "substeps": None
            if self.substeps is None
            else checks.count("substeps", self.substeps, MAX_SUBSTEPS),
            "sleep": checks.flag("sleep", self.sleep),
            "y_down": checks.flag("y_down", self.y_down),
            "bounds": None if self.bounds is None else _checked_bounds(self.bounds),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @classmethod
    def from_toml(cls, path: str | os.PathLike[str], *, base: "Config | None" = None) -> Self:
        """Read the settings at the top level of a TOML file, or in its `[ecsphys]` table.

        Settings that the file lacks come from `base`, if given, or else take their defaults. Other
        tables are ignored, so the file may be the game's own. The file must be UTF-8. A fault in it
        raises `ValueError`, with the file's name.
        """
        given = {} if base is None else vars(checks.instance("base", base, Config))
        with open(os.fspath(path), "rb") as file:
            content = file.read(_LARGEST_FILE + 1)
        try:
            if len(content) > _LARGEST_FILE:
                raise ValueError("it is over 1 MiB, too large for a config")
            text = content.decode("utf-8-sig")
            return cls(**given | cls._settings_in(tomllib.loads(text)))
        except UnicodeDecodeError as error:
            raise ValueError(f"{path}: {checks.not_utf8(error.object, error.start)}") from None
        except tomllib.TOMLDecodeError as error:
            raise ValueError(f"{path}: {_toml_problem(text, error)}") from None
        except RecursionError:
            raise ValueError(f"{path}: it is nested too deeply for a config") from None
        except (TypeError, ValueError) as error:
            raise ValueError(f"{path}: {error}") from None

    @classmethod
    def _settings_in(cls, document: dict[str, Any]) -> dict[str, Any]:
        known = {field.name for field in dataclasses.fields(cls)}
        if isinstance(table := document.get("ecsphys"), dict):
            if stray := sorted(known & document.keys()):
                raise ValueError(f"{stray[0]!r} is outside the [ecsphys] table; move it in")
            return table
        settings = {}
        for key, value in document.items():
            if key in known or not isinstance(value, dict):
                settings[key] = value
            elif difflib.get_close_matches(key.lower(), ["ecsphys"], 1, 0.8):
                raise ValueError(checks.unknown("table", key, ["ecsphys"]))
        return settings


# Pickles name the public path, as those of components do.
Config.__module__ = "ecsphys"


def _checked_bounds(bounds: Any) -> tuple[float, ...]:
    names = "min_x", "min_y", "max_x", "max_y"
    try:
        sides = dict(zip(names, bounds, strict=True))
    except (TypeError, ValueError):
        raise TypeError(
            f"bounds must be (min_x, min_y, max_x, max_y) or None, not {checks.shown(bounds)}"
        ) from None
    checked = tuple(
        side if side in (-math.inf, math.inf) else checks.number(f"bounds' {name}", side)
        for name, side in sides.items()
    )
    if checked[0] >= checked[2] or checked[1] >= checked[3]:
        raise ValueError(
            f"bounds is {checked}, which holds nothing; give (min_x, min_y, max_x, max_y), with "
            "each minimum under its maximum"
        )
    return tuple(map(float, checked))


def _toml_problem(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Word a syntax error. It quotes the place, where the fault may be an invisible character."""
    problem = f"the file is not valid TOML: {error}"
    if place := re.search(r"at line (\d+), column (\d+)\)$", problem):
        line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
        problem += f"; correct it near {line[max(0, column - 20) : column + 20]!r}"
    return problem
