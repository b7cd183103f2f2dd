"""The flippers and the plunger.

They move by `Body.spin` and `Body.vy`, so they are swept and give the ball their speed. Writing to
their `Transform` would teleport them through it.
"""

import dataclasses

import esper

from ecsphys import Body, Transform

FLIP_SPIN, RETURN_SPIN = 21, 12
STROKE, PULL_SPEED = 36, 60
SOFTEST_LAUNCH, HARDEST_LAUNCH = 860, 1060


@dataclasses.dataclass
class Flipper:
    down: float
    up: float
    held: bool = False


@dataclasses.dataclass
class Plunger:
    rest: float
    held: bool = False
    pull: float = 0
    """How far it was drawn back when it was last held, from 0 to 1."""


def rate_to_cover(distance: float, fastest: float, dt: float) -> float:
    """Full speed, but for the last step, which lands on the mark."""
    return max(-fastest, min(distance / dt, fastest))


class Controls(esper.Processor):
    """Runs before the step."""

    def process(self, dt: float) -> None:
        if dt == 0:
            return
        for _, (flipper, at, body) in esper.get_components(Flipper, Transform, Body):
            goal, spin = (flipper.up, FLIP_SPIN) if flipper.held else (flipper.down, RETURN_SPIN)
            body.spin = rate_to_cover(goal - at.angle, spin, dt)
        for _, (plunger, at, body) in esper.get_components(Plunger, Transform, Body):
            if plunger.held:
                plunger.pull = (plunger.rest - at.y) / STROKE
                body.vy = rate_to_cover(plunger.rest - STROKE - at.y, PULL_SPEED, dt)
            else:
                speed = SOFTEST_LAUNCH + (HARDEST_LAUNCH - SOFTEST_LAUNCH) * plunger.pull
                body.vy = rate_to_cover(plunger.rest - at.y, speed, dt)
