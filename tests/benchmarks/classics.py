"""The six scenes by which Box2D measures itself, as plain data in metres, and how they are judged.

Gravity is 10, and a scene is timed from its first step.
"""

import gc
import itertools
import math
import time
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Part:
    """A body. A form is some points and a radius."""

    at: tuple
    forms: tuple
    density: float = 1.0  # 0 if it is static
    friction: float = 0.6
    bounce: float = 0.0


@dataclass(frozen=True)
class Hinge:
    a: int | None
    b: int
    at: tuple
    speed: float = 0.0
    torque: float = 0.0


@dataclass(frozen=True)
class Classic:
    parts: tuple
    steps: int
    hinges: tuple = ()
    may_sleep: bool = False  # if the engine's default lets it
    bodies_meet: bool = True


def _box(width, height, x=0.0, y=0.0):
    signs = (-1, -1), (1, -1), (1, 1), (-1, 1)
    return tuple((x + i * width / 2, y + j * height / 2) for i, j in signs), 0.0


def _pyramid(base, x, y):
    return [
        Part((x + place + level / 2 - base / 2, y + level + 0.5), (_box(1, 1),))
        for level in range(base)
        for place in range(base - level)
    ]


def large_pyramid(base=100):
    return Classic((Part((0, -1), (_box(2 * base, 2),), 0), *_pyramid(base, 0, 0)), 500)


def many_pyramids(count=20):
    parts = []
    for floor in range(count):
        parts.append(Part((0, 11 * floor), ((((-12, 0), (12 * count, 0)), 0.0),), 0))
        parts += [box for n in range(count) for box in _pyramid(10, 12 * n, 11 * floor)]
    return Classic(tuple(parts), 200)


def joint_grid(side=100):
    parts, hinges = [], []
    for column, row in itertools.product(range(side), repeat=2):
        is_hung, number = row == 0 and abs(column - side // 2) <= 3, len(parts)
        parts.append(Part((column, -row), ((((0, 0),), 0.4),), 0 if is_hung else 1))
        if row:
            hinges.append(Hinge(number - 1, number, (column, 0.5 - row)))
        if column and (parts[number - side].density or not is_hung):
            hinges.append(Hinge(number - side, number, (column - 0.5, -row)))
    return Classic(tuple(parts), 500, tuple(hinges), bodies_meet=False)


def tumbler(side=45):
    walls = _box(1, 20, 10), _box(1, 20, -10), _box(20, 1, 0, 10), _box(20, 1, 0, -10)
    spots = [0.4 * (n - side / 2) for n in range(side)]
    boxes = [Part((x, y), (_box(0.25, 0.25),)) for y in spots for x in spots]
    motor = Hinge(None, 0, (0, 0), math.radians(25), 1e8)
    return Classic((Part((0, 0), walls, 50), *boxes), 750, (motor,), may_sleep=True)


def spinner(count=6076):
    """The hinge is 0.25 higher than in Box2D's, whose bar forces its tip through the ring."""
    turns = [math.tau * n / 360 for n in range(361)]
    ring = itertools.pairwise((40 * math.cos(turn), 40 * math.sin(turn)) for turn in turns)
    bar = Part((0, -19.75), ((_box(0.8, 40)[0], 0.2),), friction=0)
    forms = (((-0.25, 0), (0.25, 0)), 0.25), (((0, 0),), 0.35), _box(0.7, 0.7)
    small = [
        Part((-23 + n % 93 * 0.5, -30 + n // 93 * 0.5), (forms[n % 3],), 0.25, 0.1, 0.1)
        for n in range(count)
    ]
    wall = Part((0, 0), tuple((ends, 0.0) for ends in ring), 0, 0.1)
    return Classic((wall, bar, *small), 500, (Hinge(None, 1, (0, -19.75), 5, 1e9),), may_sleep=True)


def compounds(rows=150):
    blocks = [(x - 40, 0) for x in range(81)] + [(x, y) for x in (-40, 40) for y in range(100)]
    bin_ = [Part(at, (_box(1.1, 1) if n < 81 else _box(1, 1.1),), 0) for n, at in enumerate(blocks)]
    halves = (((-1, 0), (0.5, 1), (0, 2)), 0.0), (((1, 0), (0, 2), (-0.5, 1)), 0.0)
    darts = [
        Part((2 * column - 20 + (0.25 if row % 2 else -0.25), 2.25 * row + 1.575), halves, 1, 0.5)
        for row in range(rows)
        for column in range(20)
    ]
    return Classic((*bin_, *darts), 500, may_sleep=True)


CLASSICS = {
    each.__name__.replace("_", " "): each
    for each in (large_pyramid, many_pyramids, joint_grid, tumbler, spinner, compounds)
}


def play(world, scene):
    """The mean step, and each part's x, y and angle at the end."""
    gc.collect()
    started = time.perf_counter()
    for _ in range(scene.steps):
        world.step()
    return (time.perf_counter() - started) / scene.steps, world.poses()


def error_of(scene, poses):
    """The mean gap at a hinge if no bodies meet, or else the share of their area that overlaps."""
    import shapely

    places, turns = poses[:, 0] + 1j * poses[:, 1], np.exp(1j * poses[:, 2])
    if not scene.bodies_meet:
        starts = np.array([complex(*part.at) for part in scene.parts])
        anchors = np.array([complex(*hinge.at) for hinge in scene.hinges])
        ends = np.array([(hinge.a, hinge.b) for hinge in scene.hinges]).T
        a, b = (places[end] + (anchors - starts[end]) * turns[end] for end in ends)
        return float(abs(a - b).mean())
    solids = []
    for part, place, turn in zip(scene.parts, places, turns, strict=True):
        pieces = []
        for points, radius in part.forms if part.density else ():
            placed = [place + complex(*point) * turn for point in points]
            core = shapely.MultiPoint([(each.real, each.imag) for each in placed]).convex_hull
            pieces.append(core.buffer(radius) if radius else core)
        solids += [shapely.union_all(pieces)] if pieces else []
    solids = np.array(solids)
    a, b = shapely.STRtree(solids).query(solids)
    shared = shapely.intersection(solids[a[a < b]], solids[b[a < b]])
    return float(shapely.area(shared).sum() / shapely.area(solids).sum())
