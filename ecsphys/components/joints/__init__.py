"""The kinds of joint.

Anchors and axes are given in world coordinates, for the pose that the two ends start in.
"""

from .axles import PrismaticJoint, RevoluteJoint, WeldJoint, WheelJoint
from .driving import AngleJoint, GearJoint, MotorJoint, TargetJoint
from .ropes import DistanceJoint, PulleyJoint

JOINTS = (
    RevoluteJoint,
    PrismaticJoint,
    DistanceJoint,
    WeldJoint,
    WheelJoint,
    GearJoint,
    TargetJoint,
    PulleyJoint,
    MotorJoint,
    AngleJoint,
)
"""The joint classes, indexed by the kernels' number for each kind."""

__all__ = [
    "JOINTS",
    "AngleJoint",
    "DistanceJoint",
    "GearJoint",
    "MotorJoint",
    "PrismaticJoint",
    "PulleyJoint",
    "RevoluteJoint",
    "TargetJoint",
    "WeldJoint",
    "WheelJoint",
]
