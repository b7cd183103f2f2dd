"""`Config`: the settings of a world, from code or from TOML."""

import dataclasses
import difflib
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
    """Settings for one `Physics`. Change a running world with `physics.configure`."""

    grid: str = "regular"
    """"regular" or "loose". It changes speed only, never a result."""

    cell_size: float | None = None
    """The finest cell, in pixels. None fits it to the shapes. It changes speed only."""

    gravity: Point = Vec2(0.0, 0.0)  # noqa: RUF009
    """Pixels a second squared."""

    dt: float = 1 / 60
    """Seconds in a step, when `esper.process` is given none."""

    max_dt: float = 0.1
    """A longer step is cut to this, so that a stall slows the game and doesn't throw it."""

    iterations: int = 8
    """Passes of the solver. Raise it for stiffer piles and stacks, lower it for speed."""

    max_pairs: int = 1_000_000
    """A step with more candidate pairs raises `LimitError`. Each may take 500 bytes."""

    substeps: int | None = None
    """Of the solver for bodies that rotate. None takes one for each 1/480 s."""

    sleep: bool = False
    """Whether bodies that have come to rest are left alone until something disturbs them."""

    y_down: bool = False
    """Whether y grows down the screen, as in pygame. It says which way tiles and shapes face."""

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
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @classmethod
    def from_toml(cls, path: str | os.PathLike[str], *, base: "Config | None" = None) -> Self:
        """Read the settings at the top level of a TOML file, or in its `[ecsphys]` table.

        What it doesn't set comes from `base`, if given. Other tables are left alone, so the file
        may be the game's own. Faults in it are raised as `ValueError`, with the file's name.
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


def _toml_problem(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Word a syntax error. It quotes the place, where the fault may be an invisible character."""
    problem = f"the file is not valid TOML: {error}"
    if place := re.search(r"at line (\d+), column (\d+)\)$", problem):
        line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
        problem += f"; correct it near {line[max(0, column - 20) : column + 20]!r}"
    return problem
