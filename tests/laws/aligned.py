"""Bodies whose corners meet seams exactly, as they do in a game that places things on a grid."""

import itertools
import random
from dataclasses import replace

from tests.laws.generator import slab
from tests.laws.scenes import Scene, Thing

CELL = 8
POINTED = (
    ((0, -8), (8, 0), (0, 8), (-8, 0)),
    ((0, -8), (2, 8), (-2, 8)),
    ((0, -8), (16, 0), (-16, 0)),
    ((0, -8), (0, 8), (-8, 8)),
    ((0, -8), (8, 8), (0, 8)),
    ((0, -8), (8, -4), (8, 4), (0, 8), (-8, 4), (-8, -4)),
)
FORMS = (
    *(("polygon", points) for points in POINTED),
    ("box", 16, 16),
    ("circle", 8),
    ("compound", (("polygon", POINTED[0]), (-8, 0)), (("polygon", POINTED[0]), (8, 0))),
)
"""Each reaches 8 below its origin."""


def _floor(rng):
    """Its top is the line y = 0, with a seam at each multiple of `CELL` near the origin."""
    kinds = rng.sample(["segment", "sliver", "slab", "triangle"], rng.randint(1, 2))
    ends = [slab("slab", (-1920, 0), (-128, 0)), slab("slab", (128, 0), (1920, 0))]
    if rng.random() < 0.25:
        return [*map(Thing, ends), Thing(("tiles", (("FULL",) * 32,), CELL), -128, -CELL)]
    cuts = itertools.pairwise(range(-128, 129, CELL))
    forms = ends + [slab(rng.choice(kinds), (a, 0), (b, 0)) for a, b in cuts]
    if rng.random() < 0.5:
        forms = [("compound", *((form, (0, 0)) for form in forms))]
    return list(map(Thing, forms))


def aligned_scene(seed):
    """For `SeamsDontExist`. The body drops on a seam, flies at one, or slides over several."""
    rng = random.Random(f"aligned {seed}")
    gravity, height = rng.choice([0, 900, 900]), rng.choice([0, 8, 16, 48])
    speed = rng.choice([60, 120, 480, 1920])
    across, down = rng.choice([(0, 0), (0, 1), (0, 1), (1, 0), (1, 1), (-1, 1), (0.5, 1), (1, 0.5)])
    role = rng.choice(["plain", "plain", "rotating", "character"])
    body = Thing(rng.choice(FORMS), CELL * rng.randint(-2, 2), 8 + height, role=role)
    body = replace(body, vx=across * speed, vy=-down * speed, walk=across * speed)
    body = replace(body, bounce=rng.choice([0, 0, 0.5]), friction=rng.choice([0, 0.5]))
    return Scene((Thing(slab("slab", (-1920, 0), (1920, 0))), *_floor(rng), body), gravity, 0.5)
