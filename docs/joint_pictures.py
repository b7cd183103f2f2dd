"""A picture of each joint, as ecsphys moves it. `pictures.py` runs this."""

import esper

import ecsphys
from ecsphys import Body, Motor, Shape, Spring, Transform

BAR, DISC = Shape.box(60, 10), Shape.circle(14)


def body(shape, x, y, **settings):
    return esper.create_entity(Transform(x, y), shape, Body(rotates=True, **settings))


def revolute():
    return [ecsphys.RevoluteJoint(None, body(BAR, 10, 25), (-15, 25), limits=(-1.2, 0))]


def prismatic():
    crate = body(Shape.box(22, 22), -30, 25)
    return [ecsphys.PrismaticJoint(None, crate, (-30, 25), (3, -2), limits=(0, 75))]


def distance():
    return [ecsphys.DistanceJoint(None, body(DISC, 38, 12), (-10, 40), (38, 12))]


def weld():
    upright = body(Shape.box(10, 44), -20, 10)
    arm = body(Shape.box(44, 10), 7, -7)
    hinge = ecsphys.RevoluteJoint(None, upright, (-20, 28), limits=(-0.6, 0))
    return [ecsphys.WeldJoint(upright, arm, (-15, -7)), hinge]


def wheel():
    frame = esper.create_entity(Transform(0, 38), BAR)
    spring, motor = Spring(0.85), Motor(4, 1e4)
    return [ecsphys.WheelJoint(frame, body(DISC, 0, 8), (0, 8), (0, 1), spring=spring, motor=motor)]


def gear():
    large, small = body(Shape.circle(28), -16, 0), body(DISC, 26, 0)
    return [
        ecsphys.GearJoint(large, small, -2),
        ecsphys.RevoluteJoint(None, large, (-16, 0), motor=Motor(2, 1e6)),
        ecsphys.RevoluteJoint(None, small, (26, 0)),
    ]


def target():
    crate = body(Shape.box(24, 24), -30, -25, gravity_scale=0, spin_drag=9)
    joint = ecsphys.TargetJoint(crate, (-20, -15), spring=Spring(0.8))
    joint.target = 42, 38
    return [joint]


def winch():
    crate = body(Shape.box(22, 22), 0, -34)
    hauling = Motor(-115, 1e6)
    return [ecsphys.DistanceJoint(None, crate, (0, 42), (0, -23), limits=(0, 65), motor=hauling)]


def pulley():
    heavy, light = body(Shape.box(26, 26), -24, 12, mass=3), body(Shape.box(16, 16), 26, -34)
    return [ecsphys.PulleyJoint(heavy, light, (-24, 25), (26, -26), (-24, 42), (26, 42))]


def motor():
    crate = body(Shape.box(22, 22), -32, -24)
    limits = {"max_force": 1e6, "max_torque": 1e6}
    return [ecsphys.MotorJoint(None, crate, velocity=(150, 110), spin=2, **limits)]


def angle():
    bar = Shape.box(44, 8)
    leader, follower = body(bar, -26, 18), body(bar, 28, -18, gravity_scale=0)
    return [
        ecsphys.AngleJoint(leader, follower, limits=(0, 0)),
        ecsphys.RevoluteJoint(None, leader, (-26, 18), motor=Motor(2.4, 1e6)),
    ]


SCENES = (revolute, prismatic, weld, wheel, distance, winch, pulley, gear, target, motor, angle)
