"""The scenes in Box2D 3: in metres, on one thread, with its defaults."""

import importlib.metadata
import math

import numpy as np
import pyb2d3 as box2d

from .classics import play
from .rigid_scenes import FRICTION, GRAVITY, SIZE, SUBSTEPS
from .scenes import DT
from .timing import measure, measure_rigid


def _metres(pixels):
    return tuple(float(each) / SIZE for each in pixels)


def _material(area):
    return box2d.shape_def(density=1 / area, material=box2d.surface_material(friction=FRICTION))


class World:
    """Circles that bounce and don't rotate. Nothing is stacked, so one substep does."""

    def __init__(self, scene):
        self.world = world = box2d.World(gravity=_metres((0, -scene.gravity)))
        world.sleeping_enabled = False
        material = box2d.surface_material(friction=0, restitution=scene.bounce)
        kind, walls = box2d.shape_def(material=material), world.create_static_body()
        for centre, (width, height) in scene.walls():
            half = _metres((width / 2, height / 2))
            walls.create_shape(kind, box2d.box(*half, center=_metres(centre)))
        self.bodies = []
        for at, velocity, radius in zip(scene.position, scene.velocity, scene.radius, strict=True):
            body = world.create_dynamic_body(
                position=_metres(at), linear_velocity=_metres(velocity), fixed_rotation=True
            )
            body.create_shape(kind, box2d.circle(radius=float(radius) / SIZE))
            self.bodies.append(body)

    def step(self):
        self.world.step(DT, 1)

    def state(self):
        states = [(tuple(body.position), tuple(body.linear_velocity)) for body in self.bodies]
        return np.array(states).transpose(1, 0, 2) * SIZE


def time_steps(scene, steps):
    return measure(World(scene), scene, steps)


class RigidWorld:
    def __init__(self, scene):
        self.world = world = box2d.World(gravity=_metres((0, -GRAVITY)))
        world.sleeping_enabled = False
        self.bodies = []
        for position, is_round, size, mass in scene.bodies():
            body = world.create_dynamic_body(position=_metres(position), rotation=scene.angle)
            width, height = _metres(size)
            outline = (
                box2d.circle(radius=width / 2) if is_round else box2d.box(width / 2, height / 2)
            )
            area = width * height * (math.pi / 4 if is_round else 1)
            body.create_shape(_material(area / mass), outline)
            self.bodies.append(body)
        make = world.create_kinematic_body if scene.spin else world.create_static_body
        walls = make(angular_velocity=scene.spin)
        for centre, (width, height) in scene.walls:
            wall = box2d.box(*_metres((width / 2, height / 2)), center=_metres(centre))
            walls.create_shape(_material(1), wall)
        bend = scene.bend or 0.0
        limits = {"enable_limit": bend > 0, "lower_angle": -bend, "upper_angle": bend}
        for ends, anchor in zip(scene.hinges.tolist(), scene.anchors, strict=True):
            a, b = (walls if end < 0 else self.bodies[end] for end in ends)
            world.create_revolute_joint(
                body_a=a,
                body_b=b,
                local_anchor_a=a.local_point(_metres(anchor)),
                local_anchor_b=b.local_point(_metres(anchor)),
                **limits,
            )

    def step(self):
        self.world.step(DT, SUBSTEPS)

    def poses(self):
        position = np.array([tuple(body.position) for body in self.bodies]) * SIZE
        return position, np.array([body.angle for body in self.bodies])


def time_rigid(scene, steps):
    return measure_rigid(RigidWorld(scene), scene, steps)


class ClassicWorld:
    def __init__(self, scene):
        self.world = world = box2d.World(gravity=(0, -10))
        world.sleeping_enabled, self.bodies = scene.may_sleep, []
        apart = box2d.make_filter(group_index=0 if scene.bodies_meet else -1)
        for part in scene.parts:
            make = world.create_dynamic_body if part.density else world.create_static_body
            material = box2d.surface_material(friction=part.friction, restitution=part.bounce)
            kind = box2d.shape_def(density=part.density, material=material, filter=apart)
            self.bodies.append(body := make(position=part.at))
            for points, radius in part.forms:
                body.create_shape(kind, _form(points, radius))
        ground = world.create_static_body()
        for hinge in scene.hinges:
            a, b = ground if hinge.a is None else self.bodies[hinge.a], self.bodies[hinge.b]
            world.create_revolute_joint(
                body_a=a,
                body_b=b,
                local_anchor_a=a.local_point(hinge.at),
                local_anchor_b=b.local_point(hinge.at),
                enable_motor=hinge.torque > 0,
                motor_speed=hinge.speed,
                max_motor_torque=hinge.torque,
            )

    def step(self):
        self.world.step(DT, SUBSTEPS)

    def poses(self):
        return np.array([(*tuple(body.position), body.angle) for body in self.bodies])


def _form(points, radius):
    if len(points) > 2:
        return box2d.polygon(points=points, radius=radius)
    if len(points) == 1:
        return box2d.circle(center=points[0], radius=radius)
    return box2d.capsule(*points, radius) if radius else box2d.segment(*points)


def time_classic(scene):
    return play(ClassicWorld(scene), scene)


def version():
    return importlib.metadata.version("pyb2d3")
