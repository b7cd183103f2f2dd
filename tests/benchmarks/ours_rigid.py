"""The scenes of bodies that rotate in ecsphys, through its public API."""

import functools

import esper

import ecsphys
from ecsphys import Body, Config, RevoluteJoint, Shape, Transform

from .ours import fresh_world
from .rigid_scenes import FRICTION, GRAVITY
from .scenes import DT
from .timing import measure_rigid


@functools.cache
def _shape(is_round, width, height):
    if is_round:
        return Shape.circle(width / 2, friction=FRICTION)
    return Shape.box(width, height, friction=FRICTION)


class World:
    def __init__(self, scene, grid, **settings):
        settings = {"substeps": scene.substeps} | settings
        self.physics = ecsphys.install(Config(grid=grid, gravity=(0, -GRAVITY), **settings))
        self.entities = [
            esper.create_entity(
                Transform(*at, scene.angle), _shape(is_round, *size), Body(mass=mass, rotates=True)
            )
            for at, is_round, size, mass in scene.bodies()
        ]
        if scene.walls:
            parts = [Shape.box(*size, offset=centre) for centre, size in scene.walls]
            driven = [Body(spin=scene.spin, kinematic=True)] if scene.spin else []
            esper.create_entity(Transform(), Shape.compound(*parts, friction=FRICTION), *driven)
        ends, limits = [*self.entities, None], scene.bend and (-scene.bend, scene.bend)
        for (a, b), anchor in zip(scene.hinges.tolist(), scene.anchors.tolist(), strict=True):
            esper.create_entity(RevoluteJoint(ends[a], ends[b], anchor, limits=limits))

    def step(self):
        esper.process(DT)

    def poses(self):
        bodies, count = self.physics.bodies(), len(self.entities)
        return bodies.position[:count], bodies.angle[:count]


def time_steps(scene, steps, grid, **settings):
    with fresh_world():
        return measure_rigid(World(scene, grid, **settings), scene, steps)
