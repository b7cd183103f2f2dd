"""The marks that show joints: their anchors, axes and limits."""

from typing import TypeVar

import esper
import numpy as np
from numpy.typing import NDArray

from .. import Joint, JointArrays, MotorJoint, Physics, PulleyJoint, Shape
from .marks import LINE_WIDTH, Marks, Points, as_points, capsules
from .view import View

_RING, _RAY, _TICK = 4.0, 22.0, 6.0
"""The radius of an anchor's ring, a ray's length and half a tick's length, in screen pixels."""
_WHEEL = 7.0
"""The radius of the ring at a pulley's fixed point, in screen pixels."""
_RAY_SHARE, _LEAST_RING = 0.7, 0.4
"""A ray is at most this share of the smaller end's reach. Rings shrink with it, to that share."""
_ARC_STEPS, _DASHES = 16, 8

_KINDS = {kind.__name__: kind for kind in Joint.__subclasses__()}

J = TypeVar("J", bound=Joint)
Mask = NDArray[np.bool_]
Sizes = NDArray[np.float64]


def _lines(starts: Points, ends: Points, color: int) -> Marks:
    return capsules(starts.reshape(-1), ends.reshape(-1), color, stroke=LINE_WIDTH)


def _hinge_marks(joints: JointArrays, pixel: Sizes, color: int, limit_color: int) -> list[Marks]:
    """Mark angle joints and limited hinges: a ray for the angle, a sector for any limits."""
    unhinged = joints.kind == "AngleJoint"
    hinges = (joints.kind == "RevoluteJoint") & np.isfinite(joints.limits).any(axis=1) | unhinged
    at = as_points(np.where(unhinged[:, None], joints.anchor_b, joints.anchor_a)[hinges])
    ray = as_points(joints.axis[hinges]) * _RAY * pixel[hinges]
    limits, angle = joints.limits[hinges], joints.value[hinges]
    limited = np.isfinite(limits).any(axis=1)
    ends = np.clip(limits, angle[:, None] - 2 * np.pi, angle[:, None] + 2 * np.pi)
    arc = at + ray * np.exp(1j * np.linspace(ends[:, 0], ends[:, 1], _ARC_STEPS + 1))
    return [
        _lines(arc[:-1, limited], arc[1:, limited], limit_color),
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


def _components(physics: Physics, entities: NDArray[np.int64], kind: type[J]) -> list[J]:
    with physics.visit():
        return [esper.component_for_entity(entity, kind) for entity in entities.tolist()]


def _pulley_marks(
    physics: Physics, joints: JointArrays, pixel: float, color: int, limit_color: int
) -> list[Marks]:
    """The rope over its two fixed points, and a tick where it would stop each end."""
    chosen = joints.kind == "PulleyJoint"
    if not chosen.any():
        return []
    pulleys = _components(physics, joints.entity[chosen], PulleyJoint)
    ends = np.array([as_points(joints.anchor_a[chosen]), as_points(joints.anchor_b[chosen])])
    over = np.array([(complex(*each.ground_a), complex(*each.ground_b)) for each in pulleys]).T
    slack = np.array([each.length for each in pulleys]) - joints.value[chosen]
    along = np.exp(1j * np.angle(ends - over))
    stops = ends + along * slack / np.array([(1, each.ratio) for each in pulleys]).T
    across, wheels = 1j * along * _TICK * pixel, over.reshape(-1)
    return [
        _lines(stops - across, stops + across, limit_color),
        _lines(over, ends, color),
        _lines(over[0], over[1], color),
        capsules(wheels, wheels, color, radius=_WHEEL * pixel, stroke=LINE_WIDTH),
    ]


def _arrow_marks(physics: Physics, joints: JointArrays, pixel: float, color: int) -> list[Marks]:
    """An arrow from the end `b` of each motor joint, the way that it is driven."""
    chosen = joints.kind == "MotorJoint"
    if not chosen.any():
        return []
    motors = _components(physics, joints.entity[chosen], MotorJoint)
    velocity = np.array([complex(*each.velocity) for each in motors])
    way = np.exp(1j * np.angle(velocity * as_points(joints.axis[chosen])))[velocity != 0] * pixel
    at = as_points(joints.anchor_b[chosen])[velocity != 0]
    tip = at + way * _RAY
    tails = at, tip - way * _TICK * (1 + 0.6j), tip - way * _TICK * (1 - 0.6j)
    return [_lines(tail, tip, color) for tail in tails]


def _unanchored_marks(joints: JointArrays, chosen: Mask, pixel: float, color: int) -> list[Marks]:
    """A square on the end `b`, and a dashed line to it from the end `a`."""
    a, b = as_points(joints.anchor_a[chosen]), as_points(joints.anchor_b[chosen])
    corners = b + np.array([[1 + 1j], [-1 + 1j], [-1 - 1j], [1 - 1j]]) * _RING * pixel
    dashes = np.linspace(a[a != b], b[a != b], 2 * _DASHES)
    return [
        _lines(dashes[::2], dashes[1::2], color),
        _lines(corners, np.roll(corners, 1, axis=0), color),
    ]


class JointSizes:
    """Keeps the reach of the smaller end of each joint, until the world gains or loses a part."""

    def __init__(self, physics: Physics) -> None:
        self._physics, self._revision, self._reaches = physics, -1, np.empty(0)

    def of(self, joints: JointArrays) -> Sizes:
        revision = self._physics.shapes().revision
        if revision != self._revision or len(self._reaches) != len(joints.entity):
            listed = zip(joints.entity.tolist(), joints.kind.tolist(), strict=True)
            with self._physics.visit():
                found = [esper.component_for_entity(e, _KINDS[kind]) for e, kind in listed]
                reaches = [min(_reach_of(each.a), _reach_of(each.b)) for each in found]
            self._reaches, self._revision = np.array(reaches), revision
        return self._reaches


def _reach_of(end: int | None) -> float:
    shape = (
        esper.try_component(end, Shape) if end is not None and esper.entity_exists(end) else None
    )
    if shape is None:
        return np.inf
    centre = shape.centroid
    return max((p - centre).length + radius for points, radius in shape.pieces for p in points)


def joint_marks(
    physics: Physics, sizes: JointSizes, view: View, color: int, limit_color: int
) -> list[Marks]:
    """Mark a joint with a ring at its first anchor, a dot at its second and a line between.

    A pulley's line goes over its fixed points. Motor joints and angle joints have no anchors.
    """
    joints = physics.joints()
    unanchored = np.isin(joints.kind, ["MotorJoint", "AngleJoint"])
    a, b = as_points(joints.anchor_a[~unanchored]), as_points(joints.anchor_b[~unanchored])
    straight = joints.kind[~unanchored] != "PulleyJoint"
    pixel = np.minimum(view.pixel, sizes.of(joints) * _RAY_SHARE / _RAY)
    ring = _RING * np.maximum(pixel, _LEAST_RING * view.pixel)[~unanchored]
    return [
        *_hinge_marks(joints, pixel, color, limit_color),
        *_slider_marks(joints, view.pixel, color, limit_color),
        *_pulley_marks(physics, joints, view.pixel, color, limit_color),
        *_arrow_marks(physics, joints, view.pixel, color),
        *_unanchored_marks(joints, unanchored, view.pixel, color),
        _lines(a[straight], b[straight], color),
        capsules(a, a, color, radius=ring, stroke=LINE_WIDTH),
        capsules(b, b, color, radius=ring / 2),
    ]
