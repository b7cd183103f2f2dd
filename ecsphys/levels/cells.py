"""The cells of one layer as they were loaded, which a `Level` keeps for `tile_at`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from .figures import Point
from .frame import Frame, frame_for
from .level_object import LevelObject
from .names import LayerPath, spelled
from .patches import Patch
from .shapes import Part

_FRAME = ("size", "scale", "offset", "y_down")
_STAMP = ("size", "shift", "tile", "class_name", "properties")


def exactly(kind: type, value: Any) -> Any:
    """Check a value from a save. A subclass won't do, since using it would run its code."""
    if type(value) is not kind:
        raise ValueError(f"a Level has a {type(value).__name__} in place of a {kind.__name__}")
    return value


@dataclass(frozen=True, slots=True, kw_only=True)
class Stamp:
    """What one cell value puts in the world. Lengths are the file's pixels."""

    parts: list[Part]
    """The tile's figures, relative to the centre of the box that the tile is drawn in."""
    size: Point
    shift: Point = (0.0, 0.0)
    """The offset from the cell's centre to the centre of the box that the tile is drawn in."""
    separate: bool
    tile: int
    class_name: str
    properties: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class GridLayer:
    """The cells of one layer, and what their values mean."""

    path: LayerPath
    frame: Frame
    origin: Point
    cell: Point
    patches: list[Patch]
    stamps: dict[int, Stamp] = field(default_factory=dict)

    def pixel(self, column: float, row: float, shift: Point = (0.0, 0.0)) -> Point:
        return (
            self.origin[0] + column * self.cell[0] + shift[0],
            self.origin[1] + row * self.cell[1] + shift[1],
        )

    def describe(self, column: int, row: int, stamp: Stamp) -> LevelObject:
        return LevelObject(
            class_name=stamp.class_name,
            properties=dict(stamp.properties),
            layer=spelled(self.path),
            position=self.frame.to_world(self.pixel(column + 0.5, row + 0.5)),
            center=self.frame.to_world(self.pixel(column + 0.5, row + 0.5, stamp.shift)),
            size=self.frame.scaled(stamp.size),
            tile=stamp.tile,
            cell=(column, row),
        )

    def tile_at(self, point: Point) -> LevelObject | None:
        x, y = self.frame.to_file(point)
        column, row = (x - self.origin[0]) // self.cell[0], (y - self.origin[1]) // self.cell[1]
        for patch in self.patches:
            if patch.column <= column < patch.end_column and patch.row <= row < patch.end_row:
                code = int(patch.codes[int(row) - patch.row, int(column) - patch.column])
                if code:
                    return self.describe(int(column), int(row), self.stamps[code])
        return None

    def state(self) -> dict[str, Any]:
        """All that `tile_at` needs, as plain data."""
        stamps = self.stamps.items()
        return {
            "path": self.path,
            "frame": {name: getattr(self.frame, name) for name in _FRAME},
            "origin": self.origin,
            "cell": self.cell,
            "patches": [tuple(patch) for patch in self.patches],
            "stamps": {
                code: {name: getattr(each, name) for name in _STAMP} for code, each in stamps
            },
        }

    @classmethod
    def from_state(cls, state: Any) -> Self:
        frame = exactly(dict, exactly(dict, state)["frame"])
        patches = [Patch(*exactly(tuple, each)) for each in exactly(list, state["patches"])]
        for patch in patches:
            exactly(np.ndarray, patch.codes)
        return cls(
            state["path"],
            frame_for(
                frame["size"], frame["scale"], frame["offset"], exactly(bool, frame["y_down"])
            ),
            state["origin"],
            state["cell"],
            patches,
            {
                exactly(int, code): Stamp(parts=[], separate=False, **exactly(dict, each))
                for code, each in exactly(dict, state["stamps"]).items()
            },
        )
