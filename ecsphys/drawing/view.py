"""`View`."""

import dataclasses
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .marks import Points

_MARGIN = 4
"""Screen pixels past the view's edge from which a stroke can still show."""


@dataclasses.dataclass(frozen=True)
class View:
    """What a 2D camera shows of the world."""

    centre: complex
    half: complex
    """Half the width and height of the upright box that holds the view."""
    pixel: float
    """The size of a screen pixel, in the world."""
    to_clip: tuple[float, ...]
    """The matrix, by columns, from points relative to `centre` to clip space."""

    @classmethod
    def through(cls, matrix: NDArray[np.float64], width: int, height: int) -> Self:
        """From the 4×4 matrix that takes the world to clip space, and the viewport's size."""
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
        """Which places are within their reach of the view."""
        apart = places - self.centre
        across, up = np.abs(apart.real) - self.half.real, np.abs(apart.imag) - self.half.imag
        seen: NDArray[np.bool_] = np.maximum(across, up) <= reach
        return seen
