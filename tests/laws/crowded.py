"""Crowded scenes for the laws, which meet their rare cases some ten times as often."""

import random
from dataclasses import replace

from tests.laws.generator import (
    CONVEX,
    FLOOR,
    random_body,
    random_room,
    scatter,
    some,
    with_material,
)
from tests.laws.laws import some_roles
from tests.laws.scenes import Scene, Thing

HOOKED = ("concave", "compound", "concave", "polygon", "plank", "circle")


def at_a_wall(rng):
    """Bodies run at a thin wall from both sides."""
    half, roles, speed = 120, some_roles(rng), rng.choice([300, 900, 2500, 2500])
    bodies = [
        with_material(rng, random_body(rng, roles, speed, (4, 20)))
        for _ in range(rng.randint(4, 8))
    ]
    things, line = random_room(rng, half), ("segment", (0, -half), (0, half), 0)
    things.append(Thing(rng.choice([line, line, line, ("box", 1, 2 * half)]), 0, half))
    for first, way, xs in ((0, 1, (-70, -1)), (1, -1, (1, 70))):
        running = [
            replace(
                b, vx=way * abs(b.vx), walk=way * abs(b.walk), vy=b.vy * rng.choice([0, 0.3, 1])
            )
            for b in bodies[first::2]
        ]
        things += scatter(rng, running, xs, (30, 110))
    return Scene(tuple(things), rng.choice([0, 900, 900]), 0.35, room=half)


def in_a_column(rng):
    """Bodies with notches fall on each other."""
    roles = rng.choice([("plain",), ("plain",), ("plain", "rotating"), ("rotating",)])
    speed = rng.choice((0, 0, 300))
    bodies = [
        with_material(
            rng, random_body(rng, roles, speed, (6, 20), HOOKED), (0, 0.5, 0.9, 1), (0, 0.5, 1)
        )
        for _ in range(rng.randint(3, 6))
    ]
    walls = random_room(rng, 80, friction=0.5)
    return Scene((*walls, *scatter(rng, bodies, (-40, 40), (20, 160))), 900, 2, room=80)


def in_a_knot(rng):
    """Up to seven bodies spawn in each other and in the floor."""
    roles = rng.choice([("plain",), ("rotating",), ("rotating",), ("plain", "rotating")])
    bodies = [
        with_material(rng, random_body(rng, roles, 0, (8, 24), CONVEX))
        for _ in range(rng.randint(5, 7))
    ]
    placed = [replace(b, x=some(rng, -15, 15), y=some(rng, 0, 30)) for b in bodies]
    return Scene((FLOOR, *placed), 0, 1.5)


KINDS = {
    "wall": ("NothingCrosses", at_a_wall),
    "free": ("NoFreeEnergy", in_a_column),
    "part": ("PartingGivesNoSpeed", in_a_knot),
}


def crowded_scene(kind, seed):
    """A law's name, and a scene for it."""
    name, make = KINDS[kind]
    return name, make(random.Random(f"{kind}{seed}"))
