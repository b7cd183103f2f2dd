"""A wrecking ball on a fine chain, and the winch that hauls it back."""

import itertools
import math

import esper

from ecsphys import Body, DistanceJoint, Motor, RevoluteJoint, Shape, Vec2

from .parts import CHAIN, Material, add_part

LINKS, LINK_LENGTH, LINK_MASS = 28, 8, 0.1
RADIUS, BALL_MASS = 32, 60
DRAWN_BACK = Vec2(0, -1).rotated(-1.2)
"""The way that the chain points while the ball is held."""
WINCH = Vec2(-330, -50)
"""From the tip of the jib."""
HAUL_SPEED, PULL, HOLD = 220, 200_000, Motor(0, math.inf)
SWING_SECONDS = 1.8


class Crane:
    def __init__(self, tip: Vec2) -> None:
        knots = [tip + DRAWN_BACK * (LINK_LENGTH * knot) for knot in range(LINKS + 1)]
        half = DRAWN_BACK * (LINK_LENGTH / 2)
        link = Shape.segment(-half, half, 1.5, layer=CHAIN, mask=~CHAIN)
        self.links = [add_part(knot + half, link, LINK_MASS, Material.IRON) for knot in knots[:-1]]
        centre = knots[-1] + DRAWN_BACK * RADIUS
        ball = Shape.circle(RADIUS, layer=CHAIN, mask=~CHAIN)
        self.ball = add_part(centre, ball, BALL_MASS, Material.IRON)
        esper.component_for_entity(self.ball, Body).spin_drag = 8
        ends = itertools.pairwise([None, *self.links, self.ball])
        self.hinges = [RevoluteJoint(a, b, knot) for (a, b), knot in zip(ends, knots, strict=True)]
        self.winch = DistanceJoint(
            None, self.ball, tip + WINCH, centre, limits=(0, 800), motor=HOLD
        )
        for joint in (*self.hinges, self.winch):
            esper.create_entity(joint)
        self._short = self.winch.distance
        self._swing_left = 0.0

    @property
    def ready(self) -> bool:
        """Whether the ball is drawn back, clear of the road."""
        return self.winch.motor == HOLD

    def release(self) -> None:
        if self.ready:
            self.winch.motor, self._swing_left = None, SWING_SECONDS

    def work(self, dt: float) -> None:
        """Haul the ball back once it has had its swing. Call this before a step."""
        self._swing_left -= dt
        if self._swing_left > 0 or self.ready:
            return
        # Slowing towards the end keeps the ball from being tossed past its place.
        to_go = self.winch.distance - self._short
        self.winch.motor = Motor(-min(HAUL_SPEED, 20 + 3 * to_go), PULL) if to_go > 0 else HOLD
