"""The scenes of bodies that rotate in ecsphys, through its public API."""

import functools

import esper
import numpy as np

import ecsphys
from ecsphys import Body, Config, Motor, RevoluteJoint, Shape, Transform

from . import walkers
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


class Walkers:
    def __init__(self, grid):
        self.physics, self.joints = ecsphys.install(Config(grid, gravity=(0, -walkers.GRAVITY))), []
        esper.create_entity(Transform(0, -50), Shape.box(1e5, 100))
        drives = {"limits": (-walkers.BEND, walkers.BEND), "motor": Motor(0, walkers.TORQUE)}
        for number in range(walkers.COUNT):
            left = walkers.SPACING * number
            parts = [
                esper.create_entity(
                    Transform(left + x, y), Shape.box(*size, group=1), Body(mass=mass, rotates=True)
                )
                for (x, y), size, mass in walkers.PARTS
            ]
            for a, b, (x, y) in walkers.HINGES:
                hinge = RevoluteJoint(parts[a], parts[b], (left + x, y), **drives)
                self.joints.append(esper.create_entity(hinge))
        self.joints = np.array(self.joints)

    def turn(self, speeds):
        self.physics.set_motor_speeds(self.joints, speeds)
        esper.process(DT)
        return self.physics.bodies().position[:, 1]


def time_walkers(grid):
    with fresh_world():
        return walkers.measure(Walkers(grid))


def time_steps(scene, steps, grid, **settings):
    with fresh_world():
        return measure_rigid(World(scene, grid, **settings), scene, steps)
