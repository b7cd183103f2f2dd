"""Box2D's six scenes in ecsphys, on its default settings."""

import functools

import esper
import numpy as np

import ecsphys
from ecsphys import Body, Config, Motor, RevoluteJoint, Shape, Transform

from .classics import play
from .ours import fresh_world
from .scenes import DT

METRE = 32


def _piece(points, radius):
    points, radius = [(x * METRE, y * METRE) for x, y in points], radius * METRE
    if len(points) > 2:
        return Shape.polygon(points, radius)
    return Shape.segment(*points, radius) if points[1:] else Shape.circle(radius, offset=points[0])


@functools.cache
def _shape(forms, **options):
    pieces = [_piece(*form) for form in forms]
    return (Shape.compound(*pieces) if pieces[1:] else pieces[0]).replace(**options)


class World:
    def __init__(self, scene, grid):
        self.physics, entities = ecsphys.install(Config(grid, gravity=(0, -10 * METRE))), []
        for part in scene.parts:
            options = {"friction": part.friction, "bounce": part.bounce}
            shape = _shape(part.forms, group=int(not scene.bodies_meet), **options)
            body = [Body(density=part.density / METRE**2, rotates=True)] if part.density else []
            place = Transform(part.at[0] * METRE, part.at[1] * METRE)
            entities.append(esper.create_entity(place, shape, *body))
        for hinge in scene.hinges:
            a, at = None if hinge.a is None else entities[hinge.a], np.multiply(hinge.at, METRE)
            motor = Motor(hinge.speed, hinge.torque * METRE**2) if hinge.torque else None
            esper.create_entity(RevoluteJoint(a, entities[hinge.b], at, motor=motor))
        self.physics.at_point((0, 0))  # so that building is not timed

    def step(self):
        esper.process(DT)

    def poses(self):
        shapes = self.physics.shapes()
        return np.column_stack([shapes.position / METRE, shapes.angle])


def time_classic(scene, grid):
    with fresh_world():
        return play(World(scene, grid), scene)
