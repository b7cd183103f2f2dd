"""A small game with something of everything that a save or a snapshot must keep."""

import dataclasses
import functools
import hashlib
from pathlib import Path

import esper

from ecsphys import (
    Body,
    Character,
    Contact,
    Damage,
    DistanceJoint,
    Health,
    Projectile,
    RevoluteJoint,
    Shape,
    Transform,
)
from tests.helpers import GRAVITY, block, get, picture, spawn, start, step

SAMPLES = Path(__file__).parent.parent / "levels/samples"
EVENTS = ("contact_begin", "contact_end", "damage", "death", "joint_break")
PLAYERS = (1, 2)


@dataclasses.dataclass(frozen=True)
class Score:
    points: int = 0


class Coin:
    pass


def build(grid="regular"):
    physics = start(grid, gravity=GRAVITY, sleep=True)
    for x in (60, 420):
        spawn(Shape.capsule(6, 24), x, 50, Body(), Character(), Health(40), Score())
    picture("#..............#\n#..............#\n################", friction=0.6)
    block(90, 130, 32, 34, Damage(base=1), sensor=True)
    crate, shared = Shape.box(14, 14, friction=0.6), Health(25)
    for number in range(6):
        x, y = 200 + 70 * (number % 2), 39 + 14 * (number // 2)
        spawn(crate, x, y, Body(rotates=number % 2 == 0), shared if number < 2 else Health(3))
    for x in range(75, 420, 30):
        spawn(Shape.circle(3, sensor=True), x, 45, Coin())
    pivot = esper.create_entity(Transform(330, 150))
    bob = spawn(Shape.circle(5), 370, 150, Body(rotates=True))
    esper.create_entity(DistanceJoint(pivot, bob, (330, 150), (370, 150)))
    sign = spawn(Shape.box(20, 6), 240, 45, Body(rotates=True), Health(2))
    esper.create_entity(RevoluteJoint(None, sign, (240, 45)))
    return physics


def scripted(frame, player):
    """A player's input: which way to run, and whether to fire."""
    return (1, 1, 0, 1, -1)[(frame // 11 + player) % 5], (frame * player) % 7 == 3


class Game:
    """Its handlers, and a log of all that it has seen."""

    def __init__(self, physics):
        self.physics, self.log = physics, []
        handlers = {name: functools.partial(self._told, name) for name in EVENTS}
        for name, handler in handlers.items():
            esper.set_handler(name, handler)
        # The world keeps them alive: esper complains of one that dies while another is current.
        esper.event_registry["the game's handlers"] = set(handlers.values())

    def _told(self, name, *given):
        self.log.append((name, *given))
        if name == "death" and given[0] not in PLAYERS and esper.entity_exists(given[0]):
            esper.delete_entity(given[0])

    def tick(self, inputs):
        for player, (run, fires) in zip(PLAYERS, inputs, strict=True):
            facing = 1 if player == 1 else -1
            get(player, Body).vx = 90 * run * facing
            for hit in get(player, Contact) if esper.has_component(player, Contact) else ():
                if hit.began and esper.entity_exists(hit.other):
                    self._collect(player, hit.other)
            if fires:
                projectile = Projectile(player, pierce=player - 1, lifetime=0.25)
                shot = Body(900 * facing, 0, mass=0.02), projectile, Damage(base=1)
                self.log.append(spawn(Shape.circle(1), *get(player, Transform).position, *shot))
        step()
        self.log.append(self.state())

    def _collect(self, player, other):
        if esper.has_component(other, Coin):
            esper.delete_entity(other)
            esper.add_component(player, Score(get(player, Score).points + 1))

    def play(self, first, last):
        """It gives the log of those frames."""
        self.log = []
        for frame in range(first, last):
            self.tick([scripted(frame, player) for player in PLAYERS])
        return self.log

    def state(self):
        physics = self.physics
        arrays = (*physics.bodies(), *physics.contacts(), physics.sleepers())
        values = [sorted(esper.get_component(kind)) for kind in (Score, Health)]
        values.append([(each, esper.entity_exists(each)) for each in esper.get_entities()])
        data = b"".join(each.tobytes() for each in arrays) + repr(values).encode()
        return hashlib.sha256(data).hexdigest()[:16]
