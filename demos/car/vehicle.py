"""A chassis on two sprung, driven wheels."""

import esper

from ecsphys import Body, Motor, Shape, Spring, Transform, Vec2, WheelJoint

from .parts import CAR, Material, add_part

RADIUS, TOP_SPEED = 20, 750
HUBS = (Vec2(-46, -20), Vec2(46, -20))
SEAT = Vec2(-20, 12)
ENGINE, BRAKES, COASTING, LEANING = 80_000, 130_000, 6_000, 260_000
"""Torques."""
SUSPENSION, TRAVEL = Spring(4.5, 0.7), (-10, 12)

CHASSIS = Shape.compound(
    Shape.polygon([(-62, -8), (60, -8), (68, 4), (-66, 4)]),
    Shape.polygon([(-66, 4), (-29, 4), (-37, 30), (-45, 30), (-48, 18), (-64, 16)]),
    Shape.polygon([(28, 4), (68, 4), (62, 13), (24, 22)]),
    layer=CAR,
    friction=0.4,
)
WHEEL = Shape.circle(RADIUS, layer=CAR, mask=~CAR, friction=1.6)


class Car:
    def __init__(self, place: Vec2) -> None:
        self.throttle = 0.0
        """A share of the top speed, from -1 to 1."""
        self.braking = False
        self.lean = 0.0
        """1 lifts the nose, and -1 dips it."""
        self.chassis = add_part(place, CHASSIS, 10, Material.PAINT)
        self.at = esper.component_for_entity(self.chassis, Transform)
        self.body = esper.component_for_entity(self.chassis, Body)
        self.wheels = [add_part(place + hub, WHEEL, 1.5, Material.RUBBER) for hub in HUBS]
        self.axles = [
            WheelJoint(self.chassis, wheel, place + hub, (0, 1), spring=SUSPENSION, limits=TRAVEL)
            for wheel, hub in zip(self.wheels, HUBS, strict=True)
        ]
        self.entities = [self.chassis, *self.wheels, *map(esper.create_entity, self.axles)]

    @property
    def flipped(self) -> bool:
        return Vec2(0, 1).rotated(self.at.angle).y < 0.1

    def drive(self) -> None:
        """Pass the controls on to the motors, before a step."""
        if self.braking:
            motor = Motor(0, BRAKES)
        elif self.throttle:
            # A wheel that rolls to the right turns clockwise.
            motor = Motor(-self.throttle * TOP_SPEED / RADIUS, ENGINE)
        else:
            motor = Motor(0, COASTING)
        for axle in self.axles:
            axle.motor = motor
        if self.lean * self.body.spin < 5:
            self.body.apply_torque(self.lean * LEANING)
