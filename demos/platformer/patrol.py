"""Drives the moving platforms."""

import math

import esper

from ecsphys import Body, Transform

from .things import Patrol

BRAKING = 260.0
"""Pixels a second squared. A platform that turned at once would jolt its rider."""


class PatrolSystem(esper.Processor):
    """Sets velocities, never places: a platform that was teleported would carry nothing."""

    def process(self, dt: float) -> None:
        for _, (patrol, place, body) in esper.get_components(Patrol, Transform, Body):
            if (patrol.ahead - place.position).length < 0.5:
                patrol.ahead, patrol.behind = patrol.behind, patrol.ahead
            way = patrol.ahead - place.position
            nearest_end = min(way.length, (patrol.behind - place.position).length)
            speed = min(patrol.speed, math.sqrt(2 * BRAKING * max(nearest_end, 0.5)))
            if dt > 0:
                body.velocity = way.normalized() * min(speed, way.length / dt)
