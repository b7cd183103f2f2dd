"""The scenes in pymunk 7."""

import math
from dataclasses import replace

import numpy as np
import pymunk
import pymunk.batch

from . import walkers
from .pymunk_horde import Game
from .rigid_scenes import FRICTION, GRAVITY, SIZE
from .scenes import DT
from .timing import best_of, measure, measure_horde, measure_rigid

INDEXES = (None, 2, 4)
"""Its tree, and its spatial hash with cells of this many mean radii."""


def _box(body, centre, size):
    (x, y), (width, height) = centre, size
    corners = [(x + i * width / 2, y + j * height / 2) for i in (-1, 1) for j in (-1, 1)]
    return pymunk.Poly(body, corners)


class World:
    """Infinite moments, no sleeping, and pymunk's default of 10 iterations."""

    def __init__(self, scene, index):
        self.scene, self.space = scene, pymunk.Space()
        self.space.gravity = (0, -scene.gravity)
        if index:
            self.space.use_spatial_hash(
                index * float(scene.radius.mean()), 10 * len(scene.position)
            )
        boxes = [*scene.walls(), *((centre, (8, 8)) for centre in scene.idle.tolist())]
        for centre, size in boxes:
            wall = _box(self.space.static_body, centre, size)
            wall.elasticity = 1
            self.space.add(wall)
        self.members = [self._spawn(index) for index in range(len(scene.position))]

    def _spawn(self, index):
        scene, body = self.scene, pymunk.Body(self.scene.mass_of(index), math.inf)
        body.position, body.velocity = (
            scene.position[index].tolist(),
            scene.velocity[index].tolist(),
        )
        radius = float(scene.radius[index])
        if scene.parts:
            return self._assemble(body, float(scene.angle[index]))
        if scene.sides:
            body.angle = float(scene.angle[index])
        shape = (
            pymunk.Poly(body, scene.outline(radius)) if scene.sides else pymunk.Circle(body, radius)
        )
        shape.elasticity = scene.bounce
        self.space.add(body, shape)
        return body, shape

    def _assemble(self, body, angle):
        body.angle = angle
        shapes = [
            _box(body, at, size) if isinstance(size, tuple) else pymunk.Circle(body, size, at)
            for at, size in self.scene.parts
        ]
        area = sum(shape.area for shape in shapes)
        for shape in shapes:
            shape.elasticity = self.scene.bounce
            if self.scene.rotates:
                shape.density = 1 / area
        self.space.add(body, *shapes)
        return body, *shapes

    def replace(self, slot, source):
        self.space.remove(*self.members[slot])
        self.members[slot] = self._spawn(source)

    def step(self):
        self.space.step(DT)

    def read_positions(self):
        return [body.position for body, *_ in self.members]

    def state(self):
        return np.array(self.read_positions()), np.array(
            [body.velocity for body, *_ in self.members]
        )


def time_steps(scene, steps):
    """The timing with the index that wins a short trial."""
    trial = replace(scene, settle=min(scene.settle, 150))
    best = min(INDEXES, key=lambda index: measure(World(trial, index), trial, 30).median)
    return measure(World(scene, best), scene, steps)


class RigidWorld:
    def __init__(self, scene, index):
        self.space, self.bodies = pymunk.Space(), []
        self.space.gravity = (0, -GRAVITY)
        if index:
            self.space.use_spatial_hash(index * SIZE / 2, 10 * len(scene.position))
        for position, is_round in zip(scene.position.tolist(), scene.round, strict=True):
            body = pymunk.Body()
            body.position = position
            shape = pymunk.Circle(body, SIZE / 2) if is_round else _box(body, (0, 0), (SIZE, SIZE))
            shape.mass = 1
            self.space.add(body, shape)
            self.bodies.append(body)
        walls = pymunk.Body(body_type=pymunk.Body.KINEMATIC if scene.spin else pymunk.Body.STATIC)
        walls.angular_velocity = scene.spin
        self.space.add(walls, *(_box(walls, *wall) for wall in scene.walls))
        for shape in self.space.shapes:
            shape.friction = math.sqrt(FRICTION)  # pymunk multiplies a pair's two
        for ends, anchor in zip(scene.hinges.tolist(), scene.anchors.tolist(), strict=True):
            hinge = pymunk.PivotJoint(*(walls if e < 0 else self.bodies[e] for e in ends), anchor)
            hinge.collide_bodies = False
            self.space.add(hinge)

    def step(self):
        self.space.step(DT)

    def poses(self):
        position = np.array([body.position for body in self.bodies])
        return position, np.array([body.angle for body in self.bodies])


def time_rigid(scene, steps):
    """With the fastest index."""
    timings = (measure_rigid(RigidWorld(scene, index), scene, steps) for index in INDEXES)
    return min(timings, key=lambda timing: timing.median)


def time_rays(scene, starts, ends):
    """Seconds a ray with the better index, and the distances that the tree finds."""
    pairs = list(zip(map(tuple, starts.tolist()), map(tuple, ends.tolist()), strict=True))
    anything, seconds, distances = pymunk.ShapeFilter(), [], []
    for index in INDEXES:
        space = World(scene, index).space

        def cast_all(query=space.segment_query_first):
            return [query(start, end, 0, anything) for start, end in pairs]

        seconds.append(best_of(cast_all) / len(pairs))
        distances.append(
            [hit.alpha if hit else 1 for hit in cast_all()] * np.hypot(*(ends - starts).T)
        )
    return min(seconds), distances[0]


class Walkers:
    def __init__(self):
        self.space, self.motors = pymunk.Space(), []
        self.space.gravity, self.buffer = (0, -walkers.GRAVITY), pymunk.batch.Buffer()
        self.space.add(_box(self.space.static_body, (0, -50), (1e5, 100)))
        for number in range(walkers.COUNT):
            left, bodies = walkers.SPACING * number, []
            for (x, y), size, mass in walkers.PARTS:
                bodies.append(body := pymunk.Body())
                body.position, shape = (left + x, y), _box(body, (0, 0), size)
                shape.mass, shape.filter = mass, pymunk.ShapeFilter(group=1)
                self.space.add(body, shape)
            for a, b, (x, y) in walkers.HINGES:
                ends = bodies[a], bodies[b]
                self.motors.append(motor := pymunk.SimpleMotor(*ends, 0))
                motor.max_force = walkers.TORQUE
                limit = pymunk.RotaryLimitJoint(*ends, -walkers.BEND, walkers.BEND)
                self.space.add(pymunk.PivotJoint(*ends, (left + x, y)), limit, motor)
        for shape in self.space.shapes:
            shape.friction = math.sqrt(0.5)

    def turn(self, speeds):
        for motor, speed in zip(self.motors, speeds.tolist(), strict=True):
            motor.rate = -speed
        self.space.step(DT)
        fields = pymunk.batch.BodyFields
        wanted = fields.POSITION | fields.ANGLE | fields.VELOCITY | fields.ANGULAR_VELOCITY
        self.buffer.clear()
        pymunk.batch.get_space_bodies(self.space, wanted, self.buffer)
        heights = np.frombuffer(self.buffer.float_buf()).reshape(-1, 6)[:, 2]
        return heights[heights != 0]  # the static body is listed too


def time_walkers():
    return walkers.measure(Walkers())


def version():
    return pymunk.version


def time_horde(rules, frames):
    """With the fastest index. Its enemies' mean radius is 7."""
    timings = (measure_horde(Game(rules, index and 7 * index), frames) for index in INDEXES)
    return min(timings, key=lambda timing: timing.median)
