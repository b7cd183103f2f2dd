"""When a moving piece first meets another."""

import math
from typing import NamedTuple

from .runtime import Vec, inline, kernel
from .separation import circle_gap, separation
from .tolerances import CAST_DEPTH, FAR, MAX_NEWTON_STEPS
from .vectors import UP, dot, unit
from .world import BOWL, Piece, Scene


class Cast(NamedTuple):
    order: float  # as in Strike; FAR for a miss
    when: float
    depth: float
    normal: Vec
    bend: float
    inside: bool


@inline
def _miss() -> Cast:
    return Cast(FAR, FAR, 0.0, UP, 0.0, False)


@inline
def _depths(scene: Scene, a: Piece) -> tuple[float, float]:
    """How deep a piece must go to hit, and how deep it is left.

    A ray or a bare segment has no depth to sink in, and could slip down a seam. So it hits just
    short of a surface, and a segment is left clear of it, to keep its side.
    """
    depth = CAST_DEPTH * scene.tolerance
    if a.radius > 0.0 or a.count > 2:
        return depth, 0.0
    return (-0.5 * depth, 0.0) if scene.ray else (-depth, -2.0 * depth)


@inline
def _touch_time(order: float, too_deep: float, normal: Vec, delta: Vec) -> float:
    closing = -dot(normal, delta)
    return min(max(order - too_deep / closing, 0.0), 1.0) if closing > 0.0 else order


@inline
def _crossings(offset: Vec, delta: Vec, radius: float) -> tuple[float, float]:
    """When `offset + t × delta` enters and leaves a circle about zero. FAR twice if it doesn't."""
    square = dot(delta, delta)
    if square == 0.0:
        return FAR, FAR
    middle = -dot(offset, delta) / square
    nearest = offset + delta * middle
    room = radius * radius - dot(nearest, nearest)
    if room < 0.0:
        return FAR, FAR
    half = math.sqrt(room / square)
    return middle - half, middle + half


@inline
def cast_circles(scene: Scene, a: Piece, offset: Vec, delta: Vec, radius: float) -> Cast:
    """A circle or a ray, `offset` from the centre of another circle."""
    target, rest = _depths(scene, a)
    radii = a.radius + radius
    if dot(offset, offset) <= (radii - target) ** 2:
        depth, normal = circle_gap(offset, radii)
        return Cast(0.0, 0.0, depth, normal, 0.0, True)
    order = _crossings(offset, delta, radii - target)[0]
    if not 0.0 <= order <= scene.limit:
        return _miss()
    when = _crossings(offset, delta, radii - rest)[0]
    when = order if when == FAR else min(max(when, 0.0), 1.0)
    return Cast(order, when, 0.0, unit(offset + delta * when), 0.0, False)


@inline
def _cast_bowl(scene: Scene, a: Piece, b: Piece, start: Vec, delta: Vec) -> Cast:
    """A bowl is met where a vertex leaves the arc's circle. Its sides are pieces of their own."""
    target, rest = _depths(scene, a)
    first, bend = _miss(), b.arc - a.radius
    for corner in range(a.count):
        gap = separation(scene, a, b, corner, start, 0.0 - min(target, 0.0))
        if gap.depth >= target:
            if dot(gap.normal, delta) < 0.0:
                return Cast(0.0, 0.0, gap.depth, gap.normal, gap.bend, True)
            first = Cast(0.0, 0.0, gap.depth, gap.normal, gap.bend, True) if scene.strict else first
        offset = scene.vertices[a.first + corner].point + start - b.centre
        order = _crossings(offset, delta, bend + target)[1] if bend > 0.0 else FAR
        if 0.0 <= order <= min(first.order, scene.limit):
            normal = -unit(offset + delta * order)
            # Sliding over the tile's back, a vertex grazes the circle without meeting the tile.
            there = separation(scene, a, b, corner, start + delta * order, FAR)
            if there.depth >= target - 2.0 * scene.tolerance:
                when = _touch_time(order, target - rest, normal, delta)
                first = Cast(order, when, 0.0, normal, bend, False)
    return first


@kernel
def cast(scene: Scene, a: Piece, b: Piece, start: Vec, delta: Vec) -> Cast:
    """Move a from the shift `start` by `delta`, no further than the scene's limit.

    The gap between two convex pieces is a convex function of time. So advancing to where the
    present separating axis closes never overshoots, and an axis that isn't closing means a miss.
    """
    if b.kind == BOWL:
        return _cast_bowl(scene, a, b, start, delta)
    target, rest = _depths(scene, a)
    # Paths in games often pass exactly through a seam, where two faces tie. This breaks the tie.
    nudge = Vec(0.31, 0.17) * scene.tolerance
    order = 0.0
    for step in range(MAX_NEWTON_STEPS):
        gap = separation(scene, a, b, 0, start + nudge + delta * order, FAR)
        short, closing = target - gap.depth, -dot(gap.normal, delta)
        depth = gap.depth + dot(gap.normal, nudge)
        if short <= 0.02 * scene.tolerance and step == 0:
            return Cast(0.0, 0.0, depth, gap.normal, 0.0, True)
        if short <= 0.02 * scene.tolerance or (closing > 0.0 and order + short / closing == order):
            when = _touch_time(order, depth - rest, gap.normal, delta)
            return Cast(order, when, 0.0, gap.normal, 0.0, False)
        if closing <= 0.0 or order + short / closing > scene.limit:
            break
        order += short / closing
    return _miss()
