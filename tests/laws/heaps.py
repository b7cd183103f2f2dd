"""Makes heaps of many bodies that are dropped, poured, stirred or ploughed."""

import math
from dataclasses import replace

from tests.laws.generator import (
    CONVEX,
    FLOOR,
    FORMS,
    UPRIGHT,
    random_body,
    some,
    with_material,
)
from tests.laws.scenes import Scene, Thing, radius_of


def _bodies(rng, count):
    """Of a few sorts, as a game's are."""
    roles = rng.choice([("plain",), ("rotating",), ("plain", "rotating")])
    kinds, ratio = rng.choice([("circle",), UPRIGHT, CONVEX, FORMS]), rng.choice([1, 1, 10, 300])
    bounces = rng.choice([(0,), (0,), (0, 0.3, 0.6)])
    sorts = [
        with_material(rng, random_body(rng, roles, 0, (6, 10), kinds, ratio), bounces)
        for _ in range(rng.randint(1, 4))
    ]
    return [rng.choice(sorts) for _ in range(count)]


def _stacked(rng, bodies, pitch, columns, left, bottom):
    return [
        replace(
            body,
            x=left + pitch * (number % columns + 0.5) + some(rng, -0.4, 0.4),
            y=bottom + pitch * (number // columns + 0.5),
        )
        for number, body in enumerate(bodies)
    ]


def _packing(bodies):
    """The pitch and the columns of a square stack, and half of its width."""
    pitch = 2 * max(radius_of(body.form) for body in set(bodies)) + 1
    columns = math.ceil(math.sqrt(len(bodies)))
    return pitch, columns, pitch * columns / 2


def _ploughed(rng, bodies, speed):
    pitch, columns, half = _packing(bodies)
    blade = Thing(("box", 20, 3 * half), -half - 40, 1.5 * half, role="kinematic", vx=speed)
    return Scene((FLOOR, blade, *_stacked(rng, bodies, pitch, columns, -half, 0)), 900, 1.5)


def bouncy_plough(rng):
    """A blade meets a few or many bouncy bodies, of which some have 300 times the others' mass."""
    roles = rng.choice([("plain",), ("plain",), ("plain", "rotating")])
    sorts = []
    for mass in (1, 300, 1)[: rng.randint(2, 3)]:
        body = random_body(rng, roles, 0, (6, 10), rng.choice([("circle",), FORMS]))
        sorts.append(replace(with_material(rng, body, (0, 0.3, 0.6, 0.6, 0.9)), mass=mass))
    count = rng.choice([rng.randint(4, 16), rng.randint(20, 200), rng.randint(20, 200)])
    return _ploughed(rng, [rng.choice(sorts) for _ in range(count)], some(rng, 200, 1000))


def random_heap(rng):
    """A scene of 20 to 200 bodies."""
    bodies = _bodies(rng, rng.randint(20, 200))
    (pitch, columns, half), kind = _packing(bodies), rng.choice(["drop", "pour", "stir", "plough"])
    if kind == "drop":
        walls = [Thing(("box", 20, 2000), side * (half + 12), 1000) for side in (-1, 1)]
        bodies = _stacked(rng, bodies, pitch, columns, -half, some(rng, 100, 600))
        return Scene((FLOOR, *walls, *bodies), 900, 2)
    if kind == "pour":
        mouth = some(rng, 2, 4) * pitch
        ends = [
            ((side * mouth, 300), (side * (mouth + 1.5 * half), 300 + 2 * half)) for side in (-1, 1)
        ]
        bodies = _stacked(rng, bodies, pitch, columns, -half, 300 + 2 * half)
        return Scene((FLOOR, *(Thing(("segment", *end, 0)) for end in ends), *bodies), 900, 2.5)
    speed = some(rng, 200, 1000)
    if kind == "plough":
        return _ploughed(rng, bodies, speed)
    radius = 2.4 * half + 2 * pitch
    rim = [
        (radius * math.cos(n * math.tau / 24), radius * math.sin(n * math.tau / 24))
        for n in range(25)
    ]
    drum = Thing(("compound", *((("segment", *rim[n : n + 2], 4), (0, 0)) for n in range(24))))
    reach = radius - 5 * pitch
    bar = Thing(("box", 2 * reach, 12), role="kinematic", spin=speed / reach)
    return Scene((drum, bar, *_stacked(rng, bodies, pitch, columns, -half, -2 * half - 7)), 900, 2)
