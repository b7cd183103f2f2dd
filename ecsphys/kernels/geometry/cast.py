"""When a moving piece first meets another."""

import math
from typing import NamedTuple

from ..base.decorators import inline, kernel
from ..base.limits import FAR, MAX_NEWTON_STEPS
from ..base.memory import Vec
from ..base.tolerances import CAST_DEPTH, ROUNDING
from ..base.vectors import UP, dot, unit
from ..state.probe import PlacedPiece, Probe, from_y_up
from ..state.shapes import CONCAVE_ARC
from .separation import separate_circles, separation

TIE_BREAK_X, TIE_BREAK_Y = 0.31, 0.17
"""Epsilons by which a cast is moved aside. Paths in games often run exactly through a seam."""

CAST_PRECISION = 0.02
"""Epsilons within which a cast counts as having reached `CAST_DEPTH`."""


class Cast(NamedTuple):
    order: float  # as in SweepHit; FAR for a miss
    fraction: float
    depth: float
    normal: Vec
    arc_radius: float
    inside: bool


@inline
def _miss() -> Cast:
    return Cast(FAR, FAR, 0.0, UP, 0.0, False)


@inline
def _depths(probe: Probe, a: PlacedPiece) -> tuple[float, float]:
    """How deep a piece must go to hit, and how deep it is left.

    A ray or a bare segment has no depth to sink in, and could slip down a seam. So it hits just
    short of a surface, and a segment is left clear of it, to keep its side.
    """
    depth = CAST_DEPTH * probe.tolerance
    if a.radius > 0.0 or a.count > 2:
        return depth, 0.0
    return (-0.5 * depth, 0.0) if probe.is_ray else (-depth, -2.0 * depth)


@inline
def _touch_fraction(order: float, too_deep: float, normal: Vec, delta: Vec) -> float:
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
def cast_circles(
    probe: Probe, a: PlacedPiece, offset: Vec, delta: Vec, radius: float, limit: float
) -> Cast:
    """A circle or a ray, `offset` from the centre of another circle."""
    target, rest = _depths(probe, a)
    radii = a.radius + radius
    if dot(offset, offset) <= (radii - target) * (radii - target):
        depth, normal = separate_circles(offset, radii)
        return Cast(0.0, 0.0, depth, normal, 0.0, True)
    order = _crossings(offset, delta, radii - target)[0]
    if not 0.0 <= order <= limit:
        return _miss()
    fraction = _crossings(offset, delta, radii - rest)[0]
    fraction = order if fraction == FAR else min(max(fraction, 0.0), 1.0)
    return Cast(order, fraction, 0.0, unit(offset + delta * fraction), 0.0, False)


@inline
def _cast_concave(
    probe: Probe, a: PlacedPiece, b: PlacedPiece, start: Vec, delta: Vec, limit: float, strict: bool
) -> Cast:
    """A concave arc is met where a vertex leaves its circle. Its sides are pieces of their own."""
    target, rest = _depths(probe, a)
    first, radius = _miss(), b.arc - a.radius
    for corner in range(a.count):
        now = separation(probe, a, b, corner, start, 0.0 - min(target, 0.0))
        if now.depth >= target:
            inside = Cast(0.0, 0.0, now.depth, now.normal, now.arc_radius, True)
            if dot(now.normal, delta) < 0.0:
                return inside
            first = inside if strict else first
        offset = probe.vertices[a.first + corner].point + start - b.centre
        order = _crossings(offset, delta, radius + target)[1] if radius > 0.0 else FAR
        if 0.0 <= order <= min(first.order, limit):
            normal = -unit(offset + delta * order)
            # Sliding over the tile's back, a vertex grazes the circle without meeting the tile.
            there = separation(probe, a, b, corner, start + delta * order, FAR)
            if there.depth >= target - ROUNDING * probe.tolerance:
                fraction = _touch_fraction(order, target - rest, normal, delta)
                first = Cast(order, fraction, 0.0, normal, radius, False)
    return first


@kernel
def cast(
    probe: Probe, a: PlacedPiece, b: PlacedPiece, start: Vec, delta: Vec, limit: float, strict: bool
) -> Cast:
    """Move a from the shift `start` by `delta`, no further than the fraction `limit`.

    The gap between two convex pieces is a convex function of time. So advancing to where the
    present separating axis closes never overshoots, and an axis that isn't closing means a miss.
    """
    if b.kind == CONCAVE_ARC:
        return _cast_concave(probe, a, b, start, delta, limit, strict)
    target, rest = _depths(probe, a)
    aside = from_y_up(probe, Vec(TIE_BREAK_X, TIE_BREAK_Y)) * probe.tolerance
    order = 0.0
    for step in range(MAX_NEWTON_STEPS):
        now = separation(probe, a, b, 0, start + aside + delta * order, FAR)
        short, closing = target - now.depth, -dot(now.normal, delta)
        depth, arrived = (
            now.depth + dot(now.normal, aside),
            short <= CAST_PRECISION * probe.tolerance,
        )
        if arrived and step == 0:
            return Cast(0.0, 0.0, depth, now.normal, 0.0, True)
        if arrived or (closing > 0.0 and order + short / closing == order):
            fraction = _touch_fraction(order, depth - rest, now.normal, delta)
            return Cast(order, fraction, 0.0, now.normal, 0.0, False)
        if closing <= 0.0 or order + short / closing > limit:
            break
        order += short / closing
    return _miss()
