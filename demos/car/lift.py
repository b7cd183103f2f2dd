"""A deck on a pulley. A winch hauls the counterweight down, and the rope raises the deck."""

import esper

from ecsphys import DistanceJoint, Motor, PrismaticJoint, PulleyJoint, Shape, Vec2

from .course import PIT, PLAIN, PLATEAU, SHAFT
from .parts import PROP, Material, add_part
from .vehicle import Car

RISE, WIDTH = PLATEAU - PLAIN, SHAFT[1] - SHAFT[0] - 4
MIDDLE = sum(SHAFT) / 2
SHEAVES = Vec2(MIDDLE, PLATEAU + 180), Vec2(SHAFT[0] - 50, PLATEAU + 180)
"""Over the deck, and over the counterweight."""
DRUM = Vec2(SHEAVES[1].x, PLAIN + 18)
YOKE = 145
"""How far above the deck the rope is tied."""
DECK_MASS, COUNTERWEIGHT_MASS = 30, 20
SPEED, PULL = 90, 60_000


class Lift:
    def __init__(self) -> None:
        floor, yoke, hook = Vec2(MIDDLE, PLAIN), Vec2(MIDDLE, PLAIN + YOKE), SHEAVES[1] - (0, 25)
        plate = Shape.box(WIDTH, PIT, layer=PROP, friction=0.9)
        self.deck = add_part(floor - (0, PIT / 2), plate, DECK_MASS, Material.STEEL)
        block, centre = Shape.box(40, 36, layer=PROP), hook - (0, 18)
        self.counterweight = add_part(centre, block, COUNTERWEIGHT_MASS, Material.IRON)
        self.rails = PrismaticJoint(None, self.deck, floor, (0, 1), limits=(0, RISE))
        guide = PrismaticJoint(None, self.counterweight, centre, (0, 1))
        self.rope = PulleyJoint(self.deck, self.counterweight, yoke, hook, *SHEAVES)
        cable = 0, centre.y - DRUM.y + 1
        self.winch = DistanceJoint(None, self.counterweight, DRUM, centre, limits=cable)
        for joint in (self.rails, guide, self.rope, self.winch):
            esper.create_entity(joint)
        self.rising = False

    @property
    def at_top(self) -> bool:
        return self.rails.translation > RISE - 2

    def work(self, car: Car) -> None:
        """Go up once the car has stopped on the deck, and down once it has left."""
        aside, above = abs(car.at.x - MIDDLE), car.at.y - PLAIN - self.rails.translation
        if aside > WIDTH / 2 + 70 or above < 0:
            self.rising = False
        elif aside < WIDTH / 2 - 45 and above < 80 and abs(car.body.vx) < 30:
            self.rising = True
        self.winch.motor = Motor(-SPEED if self.rising else SPEED, PULL)
