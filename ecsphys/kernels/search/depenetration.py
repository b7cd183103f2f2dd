"""The shortest move that frees the probe from a union of pieces.

The shifts at which the probe just touches a piece lie on a few lines and circles. So the nearest
free shift is the nearest point of one such curve, or a crossing of two. Trying those and keeping
the nearest that is free is exact, and a buried face can't be its answer: nothing free touches one.
"""

import math

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.limits import (
    FAR,
    MARCH_DIRECTIONS,
    MAX_COORDINATE,
    MAX_CURVES,
    MAX_PIECE_PAIRS,
    SENSOR_DIRECTIONS,
    SENSOR_PIECE_PAIRS,
)
from ..base.memory import Vec
from ..base.tolerances import EPSILON_PER_PIXEL, GATHER_MARGINS, SAME_ANGLE
from ..base.vectors import (
    UP,
    ZERO,
    boxes_meet,
    cross,
    dot,
    is_zero,
    length,
    perpendicular,
    rotate,
    unit,
)
from ..geometry.pieces import CHORD, is_all_hidden, is_hidden, support
from ..geometry.separation import INEXACT, separation
from ..state.bodies import SENSOR
from ..state.probe import Probe, from_y_up
from ..state.rows import row_of
from ..state.search import Curve, PiecePair
from ..state.shapes import CONCAVE_ARC, CONVEX, CONVEX_ARC, TILES
from ..state.world import World
from .filter import Filter
from .neighbourhood import FIRST_OVERLAP, cover, deepest_pair, gather

UPWARD_BIAS = 0.01
"""Epsilons by which an upward depenetration beats an equal one."""

SAME_CURVE = 0.01
"""Two curves of the depenetration search are one if they differ by fewer epsilons."""

MARCH_STRIDE = 4.0
"""The shortest stride of a march out of a deep overlap, in margins."""

MARCH_PRECISION = 0.25
"""Epsilons within which a march out of a deep overlap finds the surface."""


@kernel
def overlaps_at(probe: Probe, pair: PiecePair, shift: Vec) -> bool:
    a, b = probe.own[pair.own], probe.others[pair.other]
    if not boxes_meet(a.low + shift, a.high + shift, b.low, b.high):
        return False
    return separation(probe, a, b, pair.corner, shift, 0.0).depth > probe.tolerance


@kernel
def is_free(world: World, shift: Vec) -> bool:
    """Whether the shifted probe overlaps none of the gathered pieces."""
    for pair in world.neighbourhood.pairs:
        if overlaps_at(world.probe, pair, shift):
            return False
    return True


@kernel
def _add_curve(world: World, axis: Vec, offset: float, radius: float) -> None:
    search = world.depenetration
    distance = abs(length(axis) - radius) if radius > 0.0 else abs(offset)
    if distance > search.best_distance or len(search.curves) > MAX_CURVES:
        return
    for curve in search.curves:
        unlike = length(curve.axis - axis) + abs(curve.offset - offset) + abs(curve.radius - radius)
        if unlike < SAME_CURVE * world.probe.tolerance:
            return
    curve = search.curves.push()
    curve.axis, curve.offset, curve.radius, curve.distance = axis, offset, radius, distance


@kernel
def _add_curves(world: World, pair: PiecePair) -> None:
    """List the lines and circles that bound the overlap of one piece pair."""
    probe = world.probe
    a, b = probe.own[pair.own], probe.others[pair.other]
    radii = a.radius + b.radius
    if b.kind == CONCAVE_ARC:
        if b.arc > a.radius:
            corner = probe.vertices[a.first + pair.corner].point
            _add_curve(world, b.centre - corner, 0.0, b.arc - a.radius)
        return
    if is_all_hidden(b):
        return
    for edge in range(b.count):
        vertex = probe.vertices[b.first + edge]
        if b.count > 1 and not is_hidden(b, edge) and not (b.kind != CONVEX and edge == CHORD):
            offset = dot(vertex.point, vertex.normal) + support(probe, a, -vertex.normal)
            _add_curve(world, vertex.normal, offset + radii, 0.0)
        if radii > 0.0:
            for index in range(a.first, a.first + a.count):
                _add_curve(world, vertex.point - probe.vertices[index].point, 0.0, radii)
    for index in range(a.first, a.first + a.count):
        vertex = probe.vertices[index]
        if a.count > 1:
            offset = dot(vertex.point, vertex.normal) + support(probe, b, -vertex.normal)
            _add_curve(world, -vertex.normal, offset + radii, 0.0)
        if b.kind == CONVEX_ARC:
            _add_curve(world, b.centre - vertex.point, 0.0, b.arc + a.radius)


@kernel
def _consider(world: World, shift: Vec) -> None:
    search = world.depenetration
    distance = (
        length(shift) - UPWARD_BIAS * world.probe.tolerance * from_y_up(world.probe, unit(shift)).y
    )
    if distance < search.best_distance and is_free(world, shift):
        search.best, search.best_distance = shift, distance


@kernel
def _consider_crossings(world: World, first: Curve, second: Curve) -> None:
    if first.radius > second.radius:
        first, second = second, first
    normal, offset = first.axis, first.offset
    if second.radius == 0.0:
        sine = cross(normal, second.axis)
        if abs(sine) > SAME_ANGLE:
            along = (second.offset - offset * dot(normal, second.axis)) / sine
            _consider(world, normal * offset + perpendicular(normal) * along)
        return
    if first.radius > 0.0:
        # Two circles cross where either crosses their radical line.
        apart = length(second.axis - first.axis)
        if apart < world.probe.tolerance:
            return
        normal = (second.axis - first.axis) / apart
        squares = first.radius * first.radius - second.radius * second.radius
        offset = dot(first.axis, normal) + 0.5 * (apart + squares / apart)
    height = offset - dot(normal, second.axis)
    if abs(height) <= second.radius + world.probe.tolerance:
        foot = second.axis + normal * height
        half_chord = math.sqrt(max(0.0, (second.radius - height) * (second.radius + height)))
        _consider(world, foot + perpendicular(normal) * half_chord)
        _consider(world, foot - perpendicular(normal) * half_chord)


@kernel
def _search_curves(world: World) -> None:
    curves = world.depenetration.curves
    for curve in curves:
        if curve.radius > 0.0:
            _consider(world, curve.axis - unit(curve.axis) * curve.radius)
        else:
            _consider(world, curve.axis * curve.offset)
    for number in range(len(curves)):
        for earlier in range(number):
            first, second = curves[earlier], curves[number]
            if max(first.distance, second.distance) < world.depenetration.best_distance:
                _consider_crossings(world, first, second)


@inline
def _is_rough(world: World, filter: Filter) -> bool:
    """Whether the probe meets a sensor map alone. That way out is only told, never taken."""
    if filter.only < 0:
        return False
    row = row_of(world, filter.only)
    return row.flags & SENSOR != 0 and row.shape.kind == TILES


@inline
def _is_clear(world: World, filter: Filter, shift: Vec) -> bool:
    """Like `is_free`, for a shift that may be far from what is gathered."""
    return gather(world, filter, shift, 0.0, FIRST_OVERLAP)


@kernel
def march(world: World, filter: Filter, limit: float, only: Vec) -> tuple[bool, Vec]:
    """Step outwards in growing strides, then close in on the surface.

    It goes in a few directions, unless `only` is one.
    """
    probe = world.probe
    size = probe.high - probe.low
    stride = max(0.5 * min(size.x, size.y), MARCH_STRIDE * probe.margin)
    directions = SENSOR_DIRECTIONS if _is_rough(world, filter) else MARCH_DIRECTIONS
    inside, best, best_distance = 0.0, ZERO, FAR
    while best_distance == FAR and inside < limit:
        outside = inside + max(stride, inside / 8.0)
        for number in range(directions if is_zero(only) else 1):
            direction = from_y_up(probe, rotate(UP, heading(number * math.tau / directions)))
            direction = direction if is_zero(only) else only
            blocked, clear = inside, min(outside, best_distance - probe.margin)
            if clear <= blocked or not _is_clear(world, filter, direction * clear):
                continue
            while clear - blocked > MARCH_PRECISION * probe.tolerance + EPSILON_PER_PIXEL * clear:
                middle = 0.5 * (blocked + clear)
                if _is_clear(world, filter, direction * middle):
                    clear = middle
                else:
                    blocked = middle
            best, best_distance = direction * clear, clear
        inside = outside
    return best_distance <= limit, best


@kernel
def find_way_out(world: World, filter: Filter, limit: float) -> tuple[bool, Vec]:
    """Whether a move of at most `limit` frees the probe, and the shortest that does.

    The piece pairs must be gathered where the probe stands. They may be changed.
    """
    near, search = world.neighbourhood, world.depenetration
    deepest, which = deepest_pair(world)
    if deepest <= world.probe.tolerance:
        return True, ZERO
    if near.pairs[which].arc_radius != INEXACT:
        # No shorter move leaves the deepest piece, so if this one frees the probe it is the best.
        guess = near.pairs[which].normal * deepest
        cover(world, filter, guess)
        if is_free(world, guess):
            return True, guess
    limit, margin = min(limit, MAX_COORDINATE), world.probe.margin
    within = min(max(2.0 * deepest, (GATHER_MARGINS - 1.0) * margin), limit)
    budget = SENSOR_PIECE_PAIRS if _is_rough(world, filter) else MAX_PIECE_PAIRS
    while True:
        covered = length(near.shift) == 0.0 and within + margin <= near.margin
        if not covered and not gather(world, filter, ZERO, within + margin, budget):
            return march(world, filter, limit, ZERO)
        search.curves.clear()
        search.best_distance = within
        for pair in near.pairs:
            _add_curves(world, pair)
        if len(search.curves) > MAX_CURVES:
            return march(world, filter, limit, ZERO)
        _search_curves(world)
        if search.best_distance < within:
            return True, search.best
        if within >= limit:
            return False, ZERO
        within = min(2.0 * within, limit)
