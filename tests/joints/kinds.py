"""Joints with random settings."""

from ecsphys import (
    DistanceJoint,
    GearJoint,
    Motor,
    PrismaticJoint,
    RevoluteJoint,
    Spring,
    TargetJoint,
    WeldJoint,
    WheelJoint,
)

KINDS = RevoluteJoint, PrismaticJoint, DistanceJoint, WeldJoint, WheelJoint, GearJoint, TargetJoint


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
        return kind(a, b, point(), point(), spring=spring, limits=maybe((0, 3 * reach)), **options)
    if kind is WeldJoint:
        return kind(a, b, point(), spring=spring, **options)
    if kind is GearJoint:
        return kind(a, b, rng.uniform(-3, 3), **options)
    return kind(b, point(), max_force=maybe(1e4), **options)
