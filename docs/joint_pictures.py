"""A picture of each joint, as ecsphys moves it. `pictures.py` runs this."""

import esper
from matplotlib.patches import Circle

import ecsphys
from ecsphys import Body, Config, Motor, Shape, Spring, Transform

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


def draw_marks(panel, joint, color):
    """Its anchors and the line between them. A joint with no anchors has a square and dashes."""
    points = list(joint.anchors)
    if isinstance(joint, ecsphys.MotorJoint | ecsphys.AngleJoint):
        panel.plot(*zip(*points, strict=True), color=color, lw=1.5, ls="--", zorder=5)
        panel.plot(*points[1], "s", color=color, ms=6, zorder=6)
        if isinstance(joint, ecsphys.MotorJoint):
            move = joint.velocity.normalized() * 16
            panel.arrow(*points[1], *move, color=color, width=0.5, head_width=4.5, zorder=6)
        return
    for anchor in points:
        panel.add_patch(Circle(anchor, 2.5, color=color, zorder=6))
    if isinstance(joint, ecsphys.PulleyJoint):
        points[1:1] = joint.ground_a, joint.ground_b
        for wheel in points[1:3]:
            panel.add_patch(Circle(wheel, 4, fc="white", ec=color, lw=1.5, zorder=6))
    panel.plot(*zip(*points, strict=True), color=color, lw=1.5, zorder=5)


def draw_joint(panel, scene, draw_shape, colors):
    """Its bodies at three times, the latest darkest, and its anchors at the last."""
    moving, fixed, marked = colors
    esper.clear_database()
    ecsphys.install(Config(gravity=(0, -900)))
    joint, *others = scene()
    for each in (joint, *others):
        esper.create_entity(each)
    for steps, alpha in ((0, 0.05), (13, 0.15), (13, 0.5)):
        for _ in range(steps):
            esper.process(1 / 60)
        for entity, (shape, at) in esper.get_components(Shape, Transform):
            color = moving if esper.has_component(entity, Body) else fixed
            draw_shape(panel, shape, at, color, alpha, lw=3 * alpha)
            if shape.kind == "circle":
                rim = at.to_world((shape.pieces[0].radius, 0))
                panel.plot(*zip(at.position, rim, strict=True), color=color, lw=3 * alpha)
    for each, color in ((joint, marked), *((other, fixed) for other in others)):
        draw_marks(panel, each, color)
    panel.set_title(type(joint).__name__ + (" as a winch" if scene is winch else ""), size=10)
