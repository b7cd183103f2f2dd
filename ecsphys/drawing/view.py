"""`View` describes the part of a world that a camera shows."""

import dataclasses
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .marks import Points

_MARGIN = 4
"""Screen pixels past the view's edge from which a stroke can still show."""


@dataclasses.dataclass(frozen=True)
class View:
    """The part of the world that a 2D camera shows. Points are complex numbers, x + yj."""

    centre: complex
    """The point at the centre of the view, as x + yj in world pixels."""
    half: complex
    """Half the width and height of the upright box round the view, as x + yj in world pixels."""
    pixel: float
    """The size of one screen pixel, in world pixels."""
    to_clip: tuple[float, ...]
    """The 2×2 matrix, by columns, that takes points relative to `centre` to clip space."""

    @classmethod
    def through(cls, matrix: NDArray[np.float64], width: int, height: int) -> Self:
        """Make a view from the 4×4 matrix that takes the world to clip space.

        `width` and `height` are the size of the viewport, in screen pixels.
        """
        to_world = np.linalg.inv(matrix[:2, :2])
        pixels = max(width, 1) * max(height, 1)
        pixel = float(np.sqrt(abs(np.linalg.det(to_world)) * 4 / pixels))
        return cls(
            complex(*(to_world @ -matrix[:2, 3])),
            complex(*(np.abs(to_world).sum(axis=1) + _MARGIN * pixel)),
            pixel,
            tuple(matrix[:2, :2].T.reshape(-1).tolist()),
        )

    def sees(self, places: Points, reach: Any) -> NDArray[np.bool_]:
        """Return whether each of `places` is within `reach` world pixels of the view.

        `reach` is one number, or an array with a number for each place.
        """
        apart = places - self.centre
        across, up = np.abs(apart.real) - self.half.real, np.abs(apart.imag) - self.half.imag
        seen: NDArray[np.bool_] = np.maximum(across, up) <= reach
        return seen
