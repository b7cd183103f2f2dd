"""The passenger: six limbs on hinges with limits, belted to a seat."""

import esper

from ecsphys import Motor, RevoluteJoint, Shape, Spring, Vec2

from .parts import PASSENGER, Material, add_part

HIP, KNEE, FOOT = Vec2(0, 0), Vec2(20, 9), Vec2(38, -2)
SHOULDER, ELBOW, HAND = Vec2(0, 24), Vec2(10, 12), Vec2(24, 19)
NECK, HEAD = Vec2(0, 31), Vec2(1, 40)
STIFFNESS = Motor(0, 250)
"""A motor with no speed is friction in a hinge."""
BELT_STRENGTH = 70_000


class Ragdoll:
    def __init__(self, chassis: int, seat: Vec2) -> None:
        self._seat = seat
        self.entities: list[int] = []
        self.hinges: list[RevoluteJoint] = []
        self.torso = self._limb(HIP, SHOULDER, 7, 0.8, Material.SHIRT)
        self.head = self._limb(HEAD, HEAD, 10, 0.3, Material.SKIN)
        thigh = self._limb(HIP, KNEE, 5.5, 0.3, Material.DENIM)
        shin = self._limb(KNEE, FOOT, 4.5, 0.2, Material.DENIM)
        forearm = self._limb(ELBOW, HAND, 3.2, 0.15, Material.SKIN)
        arm = self._limb(SHOULDER, ELBOW, 4, 0.15, Material.SLEEVE)
        self._hinge(self.torso, self.head, NECK, (-0.6, 0.6)).spring = Spring(3, 0.3)
        self._hinge(self.torso, thigh, HIP, (-2.1, 0.7))
        self._hinge(thigh, shin, KNEE, (-1.3, 0.95))
        self._hinge(self.torso, arm, SHOULDER, (-1.5, 3.0))
        self._hinge(arm, forearm, ELBOW, (-1.3, 1.1))
        self.belt = RevoluteJoint(
            chassis,
            self.torso,
            seat,
            limits=(-0.8, 0.3),
            spring=Spring(3, 0.4, rest=0.1),
            break_force=BELT_STRENGTH,
        )
        self.entities.append(esper.create_entity(self.belt))

    def _limb(self, start: Vec2, end: Vec2, radius: float, mass: float, material: Material) -> int:
        half = (end - start) / 2
        shape = Shape.segment(-half, half, radius) if half.length else Shape.circle(radius)
        shape = shape.replace(layer=PASSENGER, mask=~PASSENGER)
        self.entities.append(add_part(self._seat + start + half, shape, mass, material))
        return self.entities[-1]

    def _hinge(self, a: int, b: int, at: Vec2, limits: tuple[float, float]) -> RevoluteJoint:
        hinge = RevoluteJoint(a, b, self._seat + at, limits=limits, motor=STIFFNESS)
        self.hinges.append(hinge)
        self.entities.append(esper.create_entity(hinge))
        return hinge
