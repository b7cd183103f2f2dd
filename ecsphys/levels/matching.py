"""Which `Tile`, if any, a drawn shape stands for."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ..components import Tile
from ..kernels.base.tolerances import SAME_POINT
from .figures import Figure, Kind, Point
from .limits import snap_distance
from .shapes import Part

_Floats = NDArray[np.float64]
_MOST_POINTS = 128
"""An outline with more points than this is not compared with the tiles."""


def matching_tile(part: Part, cell: Point) -> Tile | None:
    """Return the tile that collides as `part` does, or None.

    The part's figures are centred on a cell whose width and height are `cell`.
    """
    if len(part.figures) != 1:
        return None
    (figure,) = part.figures
    if figure.kind is Kind.ROUND or len(figure.points) > _MOST_POINTS:
        return None
    if part.options.one_way:
        # A sensor is felt over its whole area, not only from above.
        return Tile.ONE_WAY if not part.options.sensor and _is_ledge(figure, cell) else None
    return _nearest_tile(figure, cell) if figure.kind is Kind.POLYGON else None


def _is_ledge(figure: Figure, cell: Point) -> bool:
    """Whether the figure is inside the cell and covers its top, where a one-way tile blocks."""
    points = np.array(figure.points)
    half = np.array(cell) / 2
    if (np.abs(points) > half + SAME_POINT).any():
        return False
    if figure.kind is Kind.POLYGON:
        points = np.vstack([points, points[:1]])
    on_top = np.abs(points[:, 1] + half[1]) <= SAME_POINT
    covered = np.abs(np.diff(points[:, 0]))[on_top[:-1] & on_top[1:]].sum()
    return bool(covered >= cell[0] - SAME_POINT)


@lru_cache(maxsize=1024)
def _nearest_tile(figure: Figure, cell: Point) -> Tile | None:
    drawn = np.array(figure.points)
    best, least = None, snap_distance(min(cell))
    for tile, unit in _outlines().items():
        outline = (unit - 0.5) * (cell[0], -cell[1])
        if (gap := _furthest(drawn, outline)) < least and (
            gap := max(gap, _furthest(outline, drawn))
        ) < least:
            best, least = tile, gap
    return best


@cache
def _outlines() -> dict[Tile, _Floats]:
    solid = (tile for tile in Tile if tile not in (Tile.EMPTY, Tile.ONE_WAY))
    return {tile: np.array(tile.outline(), dtype=np.float64) for tile in solid}


def _furthest(outline: _Floats, other: _Floats) -> float:
    """How far one outline strays from another.

    The middles of its sides count too: a slope's corners all lie on the full tile's outline.
    """
    points = np.vstack([outline, (outline + np.roll(outline, -1, axis=0)) / 2])
    sides = np.roll(other, -1, axis=0) - other
    spokes = points[:, None] - other
    along = (spokes * sides).sum(axis=2) / np.maximum(
        (sides * sides).sum(axis=1), SAME_POINT * SAME_POINT
    )
    gaps = spokes - np.clip(along, 0, 1)[:, :, None] * sides
    return float(np.sqrt((gaps * gaps).sum(axis=2)).min(axis=1).max())
