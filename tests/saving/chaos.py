"""A chaotic scene with every feature in it. As a program, it prints a digest of its end."""

import hashlib
import random
import sys

import esper

from ecsphys import Body, Character, Damage, Health, Projectile, TileMap
from tests.helpers import GRAVITY, block, get, picture, spawn, start, step
from tests.reference import random_shape


def build(grid, cell_size=None, seed=5):
    physics, rng = start(grid, gravity=GRAVITY, cell_size=cell_size), random.Random(seed)
    picture(
        "............\n" * 8 + "..--...()...\nL.aABb./\\..J",
        Damage(per_speed=0.01),
        size=48,
        outside="solid",
        friction=0.4,
    )
    block(200, 380, 250, 260, Body(spin=1.5, kinematic=True))
    block(20, 120, 200, 210, Body(15, 5, kinematic=True), one_way=True)
    block(400, 500, 100, 200, Damage(base=0.1, repeat=True), sensor=True)
    for number in range(300):
        shape = random_shape(rng, rng.choice([4, 10, 10, 25]), bounce=rng.choice([0, 0.9]))
        body = Body(
            rng.gauss(0, 600),
            rng.gauss(0, 600),
            mass=rng.uniform(1, 9),
            spin=rng.choice([0, 2]),
            align=number % 9 == 0,
        )
        extra = {
            0: [Character(step_height=5)],
            1: [Projectile(delete_on_hit=False), Damage(base=1)],
        }
        spawn(
            shape,
            rng.uniform(30, 540),
            rng.uniform(100, 450),
            body,
            Health(1000),
            *extra.get(number % 20, []),
        )
    return physics


def play(physics, steps):
    """Step, editing tiles on the way, and give a digest of all that could be seen."""
    digest = hashlib.sha256()
    for number in range(steps):
        if number % 25 == 20:
            get(1, TileMap)[number // 25 % 12, 0] = number % 35
        step()
        seen = (
            physics.begun,
            physics.ended,
            sorted((e, h.points) for e, h in esper.get_component(Health)),
        )
        digest.update(repr(seen).encode())
        for array in (*physics.bodies(), *physics.contacts()):
            digest.update(array.tobytes())
    return digest.hexdigest()


if __name__ == "__main__":
    print(play(build(sys.argv[1]), 100))
