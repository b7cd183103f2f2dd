"""The player's body, and the systems that drive it."""

import dataclasses
import math

import esper

from ecsphys import Body, Contact, Shape, Transform, Vec2

from .course import BALL, GROUND, LOOP_CENTRE, LOOP_LEFT, LOOP_RIGHT, RADIUS, RIDER

SHAPES = {
    "circle": Shape.circle(9, layer=RIDER, mask=GROUND | BALL, friction=0),
    "box": Shape.box(20, 14, layer=RIDER, mask=GROUND | BALL, friction=0),
}
THRUST, AIR_THRUST, BRAKE = 1100, 500, 260
TOP_SPEED, JUMP_SPEED = 760, 350
GRIP = 500
"""A pull towards the ground while driving, which holds the rider to a wall or a crest."""


@dataclasses.dataclass
class Rider:
    kind: str = "circle"
    steer: float = 0
    """From -1 to 1. It is along the ground, so one key goes all the way round the loop."""
    wants_jump: bool = False
    ramp: int = LOOP_RIGHT
    """The layer of the ramp that is solid."""
    loops: int = 0

    @property
    def shape(self) -> Shape:
        return SHAPES[self.kind].replace(mask=GROUND | BALL | self.ramp)


class DriveSystem(esper.Processor):
    """Pushes a rider along whatever it stands on."""

    def process(self, dt: float) -> None:
        for _, (rider, body, at, contact) in esper.get_components(Rider, Body, Transform, Contact):
            up = Vec2(0, 1).rotated(at.angle)
            normal = max((hit.normal for hit in contact), key=up.dot, default=-up)
            if normal.dot(up) > 0.3:
                self._drive(rider, body, normal, dt)
            else:
                if body.vx * rider.steer < TOP_SPEED / 2:
                    body.vx += rider.steer * AIR_THRUST * dt
                # Right itself in the air, so that it lands on its feet.
                at.angle -= math.remainder(at.angle, math.tau) * min(1, 4 * dt)
            rider.wants_jump = False

    def _drive(self, rider: Rider, body: Body, normal: Vec2, dt: float) -> None:
        forward = -normal.perpendicular()
        speed = body.velocity.dot(forward)
        if not rider.steer:
            body.velocity -= forward * max(-BRAKE * dt, min(speed, BRAKE * dt))
        elif speed * rider.steer < TOP_SPEED:
            body.velocity += forward * (rider.steer * THRUST * dt)
        if rider.wants_jump:
            body.velocity += normal * JUMP_SPEED
        elif rider.steer:
            body.velocity -= normal * (GRIP * dt)


class LoopSystem(esper.Processor):
    """A flat loop crosses itself, so only the ramp that a rider is heading for may be solid.

    Outside the loop that is the far ramp. Under its roof, it is the one on the rider's own side.
    """

    def process(self, dt: float) -> None:
        for entity, (rider, at) in esper.get_components(Rider, Transform):
            offset = at.position - LOOP_CENTRE
            near, far = (LOOP_LEFT, LOOP_RIGHT) if offset.x < 0 else (LOOP_RIGHT, LOOP_LEFT)
            if abs(offset.x) > RADIUS + 12:
                ramp = far
            elif offset.y > RADIUS / 2 and offset.length < RADIUS:
                ramp = near
                rider.loops += ramp != rider.ramp
            else:
                continue
            if ramp != rider.ramp:
                rider.ramp = ramp
                esper.add_component(entity, rider.shape)
