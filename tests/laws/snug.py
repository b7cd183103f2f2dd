"""Bodies that are exactly as large as the tiles round them, as those of games often are."""

import random
from dataclasses import replace

from tests.laws.generator import RUBBLE, with_material
from tests.laws.scenes import Scene, Thing

SECONDS = {"NothingCrosses": 0.75, "NoFreeEnergy": 3, "ThingsComeToRest": 30}
WAYS = (0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1)


def _rows(rng):
    rows = [["FULL", *["EMPTY"] * 8, "FULL"] for _ in range(8)]
    kinds = rng.choice([("FULL",), RUBBLE, ("FULL",) * 20 + RUBBLE])
    for row in range(3):
        for column in range(1, 9):
            if rng.random() < 0.45 - 0.1 * row:
                rows[row][column] = rng.choice(kinds)
    return tuple(map(tuple, rows))


def _form(rng, cell):
    half = cell / 2
    boxes = ("box", cell, cell), ("box", cell, cell), ("box", cell, half), ("box", half, cell)
    return rng.choice([("circle", half), *boxes, ("capsule", half / 2, cell), ("circle", half / 2)])


def snug_scene(name, seed):
    """For one of the laws in `SECONDS`. Each body starts in the middle of a cell."""
    rng, rests = random.Random(f"snug {name} {seed}"), name == "ThingsComeToRest"
    half = 120 if name == "NothingCrosses" else 80
    cell, rows, wall = half / 4, _rows(rng), ("FULL",) * 10
    things = [Thing(("tiles", (wall, *rows, wall), cell), -half - cell, -cell)]
    free = [(r, c) for r in range(8) for c in range(1, 9) if rows[r][c] == "EMPTY"]
    roles = rng.choice([("plain",), ("rotating",), ("plain", "rotating")])
    speed = rng.choice([0, 0, 300, 1200])
    for row, column in rng.sample(free, rng.randint(1, 6)):
        x, y = rng.choice(WAYS)
        thing = Thing(_form(rng, cell), (column - 0.5) * cell - half, (row + 0.5) * cell)
        thing = replace(thing, role=rng.choice(roles), vx=x * speed, vy=y * speed)
        thing = replace(thing, mass=rng.choice([1, 1, 10, 300]), rolling=0.1 * rests)
        things.append(with_material(rng, thing, (0, 0, 0.5, 0.8), (0.3 * rests, 0.5)))
    return Scene(tuple(things), 900, SECONDS[name], room=half)
