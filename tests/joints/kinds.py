"""Joints with random settings."""

from ecsphys import (
    AngleJoint,
    DistanceJoint,
    GearJoint,
    Motor,
    MotorJoint,
    PrismaticJoint,
    PulleyJoint,
    RevoluteJoint,
    Spring,
    TargetJoint,
    WeldJoint,
    WheelJoint,
)

KINDS = (
    *(RevoluteJoint, PrismaticJoint, DistanceJoint, WeldJoint, WheelJoint, GearJoint, TargetJoint),
    *(PulleyJoint, MotorJoint, AngleJoint),
)


def random_joint(rng, kind, a, b, reach, driven=True, **options):
    """Unless it is `driven`, it starts at rest and can add no energy."""

    def point():
        return rng.uniform(-reach, reach), rng.uniform(-reach, reach)

    def maybe(value):
        return rng.choice([None, value])

    spring = maybe(Spring(rng.uniform(0.5, 8), rng.random(), max_force=maybe(5000)))
    motor = maybe(Motor(rng.uniform(-9, 9) * driven, rng.uniform(0, 1e5)))
    limits = maybe((-rng.random(), rng.random()))
    drives = {"spring": spring, "motor": motor, "limits": limits} | options
    if kind is RevoluteJoint:
        return kind(a, b, point(), **drives)
    if kind in (PrismaticJoint, WheelJoint):
        return kind(a, b, point(), point(), **drives)
    if kind is DistanceJoint:
        # With a motor, it is a winch if it has these limits and a ram if it has none.
        return kind(a, b, point(), point(), **drives | {"limits": maybe((0, 3 * reach))})
    if kind is WeldJoint:
        return kind(a, b, point(), spring=spring, **options)
    if kind is GearJoint:
        return kind(a, b, rng.uniform(-3, 3), **options)
    if kind is PulleyJoint:
        return kind(a, b, point(), point(), point(), point(), ratio=rng.uniform(0.3, 3), **options)
    if kind is MotorJoint:
        velocity = [each * driven for each in point()]
        caps = {"max_force": rng.uniform(0, 1e4), "max_torque": rng.uniform(0, 1e5)}
        return kind(a, b, velocity=velocity, spin=rng.uniform(-9, 9) * driven, **caps, **options)
    if kind is AngleJoint:
        return kind(a, b, **drives)
    return kind(b, point(), max_force=maybe(1e4), **options)
