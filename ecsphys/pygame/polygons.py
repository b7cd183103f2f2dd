"""Polygons, in the screen's pixels, that pygame can draw quickly and without overflow."""

import numpy as np
from numpy.typing import NDArray

from ..drawing.marks import Points

_SAG = 0.4
"""Pixels by which a side may fall short of its curve."""
_FINE = np.linspace(-1, 1, 97)


def small_capsules(a: Points, b: Points, radius: NDArray[np.float64]) -> Points:
    """Return a polygon for each capsule from `a` to `b`, as one row of corners."""
    sides = max(int(np.ceil(np.pi * np.sqrt(radius.max() / (8 * _SAG)))), 2)
    half_turn = np.linspace(-np.pi / 2, np.pi / 2, sides + 1)
    cap = radius[:, None] * np.exp(1j * (np.angle(b - a)[:, None] + half_turn))
    return np.hstack([b[:, None] + cap, a[:, None] - cap])


def large_capsule(a: complex, b: complex, radius: float, size: complex) -> Points:
    """Return a polygon for a capsule of any size, with extra corners where the surface shows it."""
    caps = []
    for end, way in ((b, np.exp(1j * np.angle(b - a))), (a, -np.exp(1j * np.angle(b - a)))):
        facing = np.angle((size / 2 - end) / way) + _FINE * min(abs(size) / radius, np.pi)
        angles = np.append(_FINE * np.pi / 2, facing[np.abs(facing) < np.pi / 2])
        caps.append(end + way * radius * np.exp(1j * np.sort(angles)))
    return np.concatenate(caps)


def clipped(corners: Points, low: complex, high: complex) -> Points:
    """The part of a polygon, or of a line, that is within a box."""
    for way, limit in ((1, high.real), (-1, -low.real), (-1j, high.imag), (1j, -low.imag)):
        beyond = (corners * way).real - limit
        if (beyond > 0).any():
            following, next_beyond = np.roll(corners, -1), np.roll(beyond, -1)
            crosses = (beyond > 0) != (next_beyond > 0)
            share = beyond / np.where(crosses, beyond - next_beyond, 1)
            both = np.column_stack([corners, corners + (following - corners) * share])
            corners = both[np.column_stack([beyond <= 0, crosses])]
    return corners


def pixels(corners: Points) -> NDArray[np.int64]:
    """The (x, y) of the pixel that holds each corner."""
    return np.floor(np.stack([corners.real, corners.imag], axis=-1)).astype(np.int64)


def bounds(corners: Points, size: complex) -> NDArray[np.int64]:
    """Return a pygame rectangle for each row of corners.

    It covers the pixels whose centres are within the corners' bounds, and at least one pixel.
    """
    pairs = np.stack([corners.real, corners.imag], axis=-1).clip(-2, [size.real + 1, size.imag + 1])
    whole = np.floor(pairs + 0.5).astype(np.int64)
    low = whole.min(axis=1)
    return np.hstack([low, np.maximum(whole.max(axis=1) - low, 1)])
