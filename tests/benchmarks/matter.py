"""Craters, and bodies on pixels and in water. No peer has these, so each is beside ourselves."""

import itertools
import time

import esper
import numpy as np

import ecsphys
from ecsphys import Body, Config, Fluid, PixelMap, Shape, Tile, TileMap, Transform

from .ours import fresh_world
from .scenes import DT

COUNT, CELL, PERIOD = 500, 16, 24


def _hills():
    """Tiles for ridges and valleys, each 24 cells long, between two walls."""
    heights = [2 + min(n % PERIOD, PERIOD - n % PERIOD, 4) for n in range(20 * PERIOD + 1)]
    tiles = np.zeros((32, len(heights) - 1), np.uint8)
    for column, (a, b) in enumerate(itertools.pairwise(heights)):
        tiles[: min(a, b), column] = Tile.FULL
        tiles[min(a, b), column] = Tile.SLOPE_BR if a < b else Tile.SLOPE_BL if a > b else 0
    tiles[:, [0, -1]] = Tile.FULL
    return tiles


def _as_pixels(tiles):
    y, x = np.mgrid[:CELL, :CELL]
    cells = np.zeros((len(Tile), CELL, CELL), np.uint8)
    cells[Tile.FULL], cells[Tile.SLOPE_BR] = 255, np.clip(128 + 180 * (x - y), 0, 255)
    cells[Tile.SLOPE_BL] = cells[Tile.SLOPE_BR][:, ::-1]
    return cells[tiles].transpose(0, 2, 1, 3).reshape(len(tiles) * CELL, -1)[::-1]


def time_bodies(ground, grid, steps=200):
    """The median step of boxes and circles that rotate, on "tiles", "pixels", "water" or "air"."""
    with fresh_world():
        ecsphys.install(Config(grid=grid, gravity=(0, -500)))
        spacing = 40 if ground in ("water", "air") else 15
        if ground == "water":
            sea = Shape.box(100_000, 1000, sensor=True)
            esper.create_entity(Transform(0, -400), sea, Fluid(1))
        elif ground != "air":
            solid = TileMap(_hills(), CELL) if ground == "tiles" else PixelMap(_as_pixels(_hills()))
            esper.create_entity(Transform(), solid)
        for n in range(COUNT):
            shape = Shape.box(12, 10) if n % 2 else Shape.circle(6)
            body = Body(density=0.5, rotates=True)
            esper.create_entity(Transform(60 + spacing * n, 110, n), shape, body)
        seconds = []
        for _ in range(2 * steps):
            started = time.perf_counter()
            esper.process(DT)
            seconds.append(time.perf_counter() - started)
        return float(np.median(seconds[steps:]))


def time_crater(width, height, count=300):
    """The median crater of radius 40, with the tracing of its new surface, in untouched ground."""
    ground, crater, seconds = PixelMap(np.full((height, width), True)), Shape.circle(40), []
    for number in range(count):
        at = Transform(60.3 + 100 * (number % 9), 60.6 + 100 * (number // 9 % 4))
        started = time.perf_counter()
        ground.carve(crater, at)
        seconds.append(time.perf_counter() - started)
        ground.fill(Shape.box(100, 100), at)
    return float(np.median(seconds))
