"""Ground and water for the tests of matter."""

import numpy as np
import shapely

from ecsphys import Fluid, PixelMap
from tests.helpers import block, spawn


def land(height_at, width=640, height=256, *, smooth=True):
    """An image of the ground below a function of x, with its top row first."""
    x, y = np.arange(width) + 0.5, np.arange(height)[::-1, None] + 0.5
    slope = (height_at(x + 0.01) - height_at(x - 0.01)) / 0.02
    depth = (height_at(x) - y) / np.sqrt(1 + slope * slope)
    return np.round(255 * np.clip(0.5 + depth, 0, 1)).astype(np.uint8) if smooth else depth > 0


def flat(level=100, **size):
    return land(lambda x: 0 * x + level, **size, smooth=False)


def ground(pixels, x=0, y=0, size=1, **options):
    made = PixelMap(pixels, size, **options)
    return spawn(made, x, y), made


def region(pixelmap):
    return shapely.union_all(shapely.make_valid(shapely.polygons(pixelmap.quads())), grid_size=1e-6)


def pool(density=1, level=0, **settings):
    return block(-3000, 3000, -2000, level, Fluid(density, **settings), sensor=True)
