"""The scenes of bodies that rotate in ecsphys, through its public API."""

import esper

import ecsphys
from ecsphys import Body, Config, RevoluteJoint, Shape, Transform

from .ours import fresh_world
from .rigid_scenes import FRICTION, GRAVITY, SIZE, SUBSTEPS
from .scenes import DT
from .timing import measure_rigid


class World:
    def __init__(self, scene, grid, **settings):
        settings = {"substeps": SUBSTEPS} | settings
        self.physics = ecsphys.install(Config(grid=grid, gravity=(0, -GRAVITY), **settings))
        shapes = Shape.box(SIZE, SIZE, friction=FRICTION), Shape.circle(SIZE / 2, friction=FRICTION)
        self.entities = [
            esper.create_entity(Transform(*position), shapes[is_round], Body(rotates=True))
            for position, is_round in zip(
                scene.position.tolist(), scene.round.tolist(), strict=True
            )
        ]
        if scene.walls:
            parts = [Shape.box(*size, offset=centre) for centre, size in scene.walls]
            driven = [Body(spin=scene.spin, kinematic=True)] if scene.spin else []
            esper.create_entity(Transform(), Shape.compound(*parts, friction=FRICTION), *driven)
        ends = [*self.entities, None]
        for (a, b), anchor in zip(scene.hinges.tolist(), scene.anchors.tolist(), strict=True):
            esper.create_entity(RevoluteJoint(ends[a], ends[b], anchor))

    def step(self):
        esper.process(DT)

    def poses(self):
        bodies, count = self.physics.bodies(), len(self.entities)
        return bodies.position[:count], bodies.angle[:count]


def time_steps(scene, steps, grid, **settings):
    with fresh_world():
        return measure_rigid(World(scene, grid, **settings), scene, steps)
