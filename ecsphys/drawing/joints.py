"""The marks that show joints: their anchors, axes and limits."""

import numpy as np

from .. import JointArrays
from .marks import LINE_WIDTH, Marks, Points, as_points, capsules
from .view import View

_RING, _RAY, _TICK = 4.0, 22.0, 6.0
"""The radius of an anchor's ring, a ray's length and half a tick's length, in screen pixels."""
_ARC_STEPS = 16


def _lines(starts: Points, ends: Points, color: int) -> Marks:
    return capsules(starts.reshape(-1), ends.reshape(-1), color, stroke=LINE_WIDTH)


def _hinge_marks(joints: JointArrays, pixel: float, color: int, limit_color: int) -> list[Marks]:
    """Mark each revolute joint that has a limit: a ray for its angle, a sector for its limits."""
    hinges = (joints.kind == "RevoluteJoint") & np.isfinite(joints.limits).any(axis=1)
    at, ray = as_points(joints.anchor_a[hinges]), as_points(joints.axis[hinges]) * _RAY * pixel
    limits, angle = joints.limits[hinges], joints.value[hinges]
    ends = np.clip(limits, angle[:, None] - 2 * np.pi, angle[:, None] + 2 * np.pi)
    arc = at + ray * np.exp(1j * np.linspace(ends[:, 0], ends[:, 1], _ARC_STEPS + 1))
    return [
        _lines(arc[:-1], arc[1:], limit_color),
        *(
            _lines(at[on], arc[side][on], limit_color)
            for side, on in zip((0, -1), (ends == limits).T, strict=True)
        ),
        _lines(at, at + ray * np.exp(1j * angle), color),
    ]


def _slider_marks(joints: JointArrays, pixel: float, color: int, limit_color: int) -> list[Marks]:
    """A line along the axis, and a tick across it at each limit."""
    slides = np.isin(joints.kind, ["PrismaticJoint", "WheelJoint"])
    at, axis = as_points(joints.anchor_a), as_points(joints.axis)
    limited = np.isfinite(joints.limits)
    free = joints.value[:, None] + np.array([-_RAY, _RAY]) * pixel
    ends = at[:, None] + axis[:, None] * np.where(limited, joints.limits, free)
    ticked = limited & (slides | (joints.kind == "DistanceJoint"))[:, None]
    across = np.broadcast_to(1j * axis[:, None] * _TICK * pixel, ends.shape)[ticked]
    return [
        _lines(ends[slides, 0], ends[slides, 1], color),
        _lines(ends[ticked] - across, ends[ticked] + across, limit_color),
    ]


def joint_marks(joints: JointArrays, view: View, color: int, limit_color: int) -> list[Marks]:
    """Mark each joint with a ring at its first anchor, a dot at its second and a line between."""
    a, b = as_points(joints.anchor_a), as_points(joints.anchor_b)
    return [
        *_hinge_marks(joints, view.pixel, color, limit_color),
        *_slider_marks(joints, view.pixel, color, limit_color),
        _lines(a, b, color),
        capsules(a, a, color, radius=_RING * view.pixel, stroke=LINE_WIDTH),
        capsules(b, b, color, radius=_RING / 2 * view.pixel),
    ]
