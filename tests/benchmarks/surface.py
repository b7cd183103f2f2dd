"""What a game's own Python pays to touch components, beside slotted dataclasses in plain esper."""

import gc
import time
from dataclasses import dataclass

import esper
import numpy as np

import ecsphys
from ecsphys import Body, Config, Contact, Health, Hit, Shape, Transform, Vec2

from . import scenes
from .ours import World, fresh_world
from .timing import best_of

COUNT = 1000


@dataclass(slots=True)
class Place:
    x: float
    y: float


@dataclass(slots=True)
class Motion:
    vx: float
    vy: float


@dataclass(slots=True)
class Disc:
    radius: float


def _read(places):
    for place in places:
        place.x  # noqa: B018


def _write(motions):
    for motion in motions:
        motion.vx = 1.5


def _iterate(contacts):
    for contact in contacts:
        for _ in contact:
            pass


def _make(contacts):
    for numbers in contacts:
        for _ in [
            Hit(entity, other, Vec2(nx, ny), depth, Vec2(x, y), speed, began, tile, when)
            for entity, other, nx, ny, depth, x, y, speed, began, tile, when in numbers
        ]:
            pass


def _seconds_each(job, things, repeats=20):
    def repeated():
        for _ in range(repeats):
            job(things)

    return best_of(repeated) / repeats / len(things)


def time_attributes(grid):
    """Seconds for a read and for a write, loop and all: ours, and then a dataclass's."""
    with fresh_world():
        World(scenes.circles(COUNT), grid).step()
        places, motions = zip(
            *(parts for _, parts in esper.get_components(Transform, Body)), strict=True
        )
        plain_places = [Place(*at.position) for at in places]
        plain_motions = [Motion(*body.velocity) for body in motions]
        return (
            (_seconds_each(_read, places), _seconds_each(_read, plain_places)),
            (_seconds_each(_write, motions), _seconds_each(_write, plain_motions)),
        )


def time_hits(grid):
    """Seconds for each hit in a loop over every `Contact` in a pile, and to make it in Python."""
    with fresh_world():
        world = World(scenes.pile(COUNT), grid)
        for _ in range(200):
            world.step()
        contacts = [contact for _, (contact, _) in esper.get_components(Contact, Body)]
        numbers = [
            [(*hit[:2], *hit.normal, hit.depth, *hit.point, *hit[5:]) for hit in contact]
            for contact in contacts
        ]
        share = len(contacts) / sum(map(len, contacts))
        ours, made = _seconds_each(_iterate, contacts, 3), _seconds_each(_make, numbers, 3)
        return ours * share, made * share


def _time_lives(parts):
    def live():
        entities = [esper.create_entity(*parts(20.0 * number)) for number in range(COUNT)]
        esper.process(scenes.DT)
        for entity in entities:
            esper.delete_entity(entity)
        esper.process(scenes.DT)

    return best_of(live) / COUNT


def time_lives(grid):
    """Seconds to make a body, step once and delete it: ours, and then plain esper's."""
    shape, disc = Shape.circle(4), Disc(4)
    with fresh_world():
        World(scenes.circles(1), grid)
        ours = _time_lives(lambda x: (Transform(x, -500.0), shape, Body(1.0, 0.0)))
    with fresh_world():
        return ours, _time_lives(lambda x: (Place(x, -500.0), disc, Motion(1.0, 0.0)))


def time_spawning(grid, count=10_000):
    """Seconds to make enemies with `Health` and take them in: in one call, and one by one."""
    positions, shape = np.random.default_rng(0).uniform(0, 5000, (count, 2)), Shape.circle(4)
    seconds = []
    for in_bulk in (True, False):
        with fresh_world():
            physics = ecsphys.install(Config(grid))
            gc.collect()
            started = time.perf_counter()
            if in_bulk:
                physics.spawn_many(positions, shape, Body(), Health(10))
            else:
                for x, y in positions.tolist():
                    esper.create_entity(Transform(x, y), shape, Body(), Health(10))
            physics.at_point((0, 0))
            seconds.append(time.perf_counter() - started)
    return seconds
