"""A random cave whose rock can be shot away."""

import itertools
import math
import random
from collections import defaultdict

import esper
import numpy as np
from numpy.typing import NDArray

from ecsphys import Tile, TileMap, Transform, Vec2

from .parts import ROCK, Role

COLUMNS, ROWS, CELL = 90, 54, 32
SIZE = Vec2(COLUMNS, ROWS) * CELL
CENTRE = SIZE / 2
TOUGHNESS = 70
"""The damage that breaks a tile."""

_CORNERS = {
    (-1, -1): (Tile.SLOPE_BL, Tile.CONVEX_BL),
    (1, -1): (Tile.SLOPE_BR, Tile.CONVEX_BR),
    (-1, 1): (Tile.SLOPE_TL, Tile.CONVEX_TL),
    (1, 1): (Tile.SLOPE_TR, Tile.CONVEX_TR),
}


def _dig(dice: random.Random) -> NDArray[np.bool_]:
    """Where the rock is: around a hall, a ring of chambers, and the tunnels that join them."""
    rows, columns = np.mgrid[:ROWS, :COLUMNS]
    rock = np.ones((ROWS, COLUMNS), bool)

    def hollow(centre: Vec2, radius: float) -> None:
        rock[np.hypot(columns - centre.x, rows - centre.y) < radius] = False

    def tunnel(start: Vec2, end: Vec2) -> None:
        bend = (end - start).perpendicular() * dice.uniform(-0.15, 0.15)
        for share in np.linspace(0, 1, 16).tolist():
            point = start + (end - start) * share + bend * math.sin(share * math.pi)
            hollow(point, dice.uniform(2.6, 3.6))

    hall = CENTRE / CELL
    bearings = [Vec2(1, 0).rotated((n + dice.uniform(-0.2, 0.2)) * math.tau / 6) for n in range(6)]
    chambers = [hall + Vec2(33 * x, 18 * y) for x, y in bearings]
    for side in (-7, 0, 7):
        hollow(hall + Vec2(side, dice.uniform(-1, 1)), dice.uniform(7, 8.5))
    for n, chamber in enumerate(chambers):
        for _ in range(3):
            hollow(chamber + Vec2(dice.uniform(-4, 4), dice.uniform(-2, 2)), dice.uniform(5, 7))
        tunnel(chamber, chambers[n - 1])
        if n % 2:
            tunnel(chamber, hall)
    rock[:2] = rock[-2:] = rock[:, :2] = rock[:, -2:] = True
    return rock


class Cave:
    def __init__(self, dice: random.Random) -> None:
        self._rock = _dig(dice)
        self._wear: defaultdict[tuple[int, int], float] = defaultdict(float)
        self.broken = 0
        """Tiles shot away."""
        self.tilemap = TileMap(self._rock, CELL, outside="solid", layer=ROCK, friction=0)
        for column, row in itertools.product(range(COLUMNS), range(ROWS)):
            self._reshape(column, row)
        self.entity = esper.create_entity(Transform(), self.tilemap, Role.CAVE)

    def _breakable(self, column: int, row: int) -> bool:
        """The outermost cells always stay, so that the edge of the world is seen."""
        return 0 < column < COLUMNS - 1 and 0 < row < ROWS - 1 and bool(self._rock[row, column])

    def _reshape(self, column: int, row: int) -> None:
        """Cut an exposed corner: round where two flat faces meet, and straight on a staircase."""
        if not self._breakable(column, row):
            return
        rock, tile = self._rock, Tile.FULL
        for (x, y), (slope, arc) in _CORNERS.items():
            backed = rock[row, column + x] and rock[row + y, column]
            if backed and not rock[row, column - x] and not rock[row - y, column]:
                tile = slope if rock[row - y, column + x] or rock[row + y, column - x] else arc
        self.tilemap[column, row] = tile

    def chip(self, cell: tuple[int, int], damage: float) -> bool:
        """Wear a tile down, and tell whether that broke it."""
        column, row = cell
        if not self._breakable(column, row):
            return False
        self._wear[cell] += damage
        if self._wear[cell] < TOUGHNESS:
            return False
        self._rock[row, column], self.tilemap[cell] = False, Tile.EMPTY
        self.broken += 1
        for x, y in itertools.product((-1, 0, 1), repeat=2):
            self._reshape(column + x, row + y)
        return True
