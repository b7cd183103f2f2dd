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


SCENES = (revolute, prismatic, distance, weld, wheel, gear, target)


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
        panel.plot(*zip(*each.anchors, strict=True), color=color, lw=1.5, zorder=5)
        for anchor in each.anchors:
            panel.add_patch(Circle(anchor, 2.5, color=color, zorder=6))
    panel.set_title(type(joint).__name__, size=10)
