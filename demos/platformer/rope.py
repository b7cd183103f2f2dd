"""A rope to swing on: a knot on a joint, to which a second joint ties the hero."""

import dataclasses

import esper

from ecsphys import Body, Character, DistanceJoint, Shape, Transform, Vec2

from .hero import HEIGHT, Hero
from .things import Role, Stage

REACH = 48.0
HANDS = Vec2(0, 0.3 * HEIGHT)


@dataclasses.dataclass
class Rope:
    """On the knot."""

    top: Vec2
    grip: int | None = None
    """The entity of the joint by which she holds it."""
    in_reach: bool = False


def add_rope(stage: Stage, top: Vec2, length: float) -> None:
    end = top - Vec2(0, length)
    knot = stage.add(Role.ROPE, end, Shape.circle(9, mask=0), Body(mass=0.2, drag=0.6), Rope(top))
    esper.create_entity(DistanceJoint(None, knot, top, end, limits=(0, length)))


class RopeSystem(esper.Processor):
    """She takes hold as she flies into reach, and lets go when she stops `swinging`."""

    def process(self, dt: float) -> None:
        for entity, (hero, place, character) in esper.get_components(Hero, Transform, Character):
            for knot, (rope, end) in esper.get_components(Rope, Transform):
                hands = place.position + HANDS
                arrived = not rope.in_reach
                rope.in_reach = (hands - end.position).length < REACH
                if rope.grip is not None and not hero.swinging:
                    esper.delete_entity(rope.grip, immediate=True)
                    rope.grip = None
                elif arrived and rope.in_reach and not (hero.swinging or character.on_floor):
                    joint = DistanceJoint(knot, entity, end.position, hands, limits=(0, 4))
                    rope.grip, hero.swinging = esper.create_entity(joint), True
