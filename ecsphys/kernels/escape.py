"""The shortest move that frees a body from a union of pieces.

The shifts at which the body just touches a piece lie on a few lines and circles. So the nearest
free shift is the nearest point of one such curve, or a crossing of two. Trying those and keeping
the nearest that is free is exact, and a buried face can't be its answer: nothing free touches one.
"""

import math

from .pieces import CHORD, reach
from .runtime import Vec, inline, kernel
from .scene import gather
from .separation import INEXACT, separation
from .tolerances import (
    FAR,
    GATHER_MARGIN,
    MARGIN,
    MAX_COORDINATE,
    MAX_CURVES,
    MAX_MEETINGS,
    MAX_PIECES_MET,
    SENSOR_MEETINGS,
)
from .vectors import UP, ZERO, boxes_meet, cross, dot, heading, length, perpendicular, rotate, unit
from .world import BOWL, CONVEX, DOME, Curve, Meeting, Scene, World

_DIRECTIONS = 16


@kernel
def overlaps_at(scene: Scene, meeting: Meeting, shift: Vec) -> bool:
    a, b = scene.own[meeting.own], scene.others[meeting.other]
    if not boxes_meet(a.low + shift, a.high + shift, b.low, b.high):
        return False
    return separation(scene, a, b, meeting.corner, shift, 0.0).depth > scene.tolerance


@kernel
def is_free(scene: Scene, shift: Vec) -> bool:
    """Whether the shifted body overlaps none of the gathered pieces."""
    for meeting in scene.meetings:
        if overlaps_at(scene, meeting, shift):
            return False
    return True


@inline
def deepest_meeting(scene: Scene) -> tuple[float, int]:
    deepest, which = -FAR, -1
    for number in range(len(scene.meetings)):
        if scene.meetings[number].depth > deepest:
            deepest, which = scene.meetings[number].depth, number
    return deepest, which


@kernel
def cover(world: World, shift: Vec) -> None:
    """See that the meetings include all that the shifted body touches or nearly touches."""
    if length(shift - world.scene.gathered_at) + MARGIN > world.scene.margin:
        gather(world, shift, GATHER_MARGIN)


@kernel
def _add_curve(scene: Scene, axis: Vec, offset: float, radius: float) -> None:
    distance = abs(length(axis) - radius) if radius > 0.0 else abs(offset)
    if distance > scene.best_distance or len(scene.curves) > MAX_CURVES:
        return
    for curve in scene.curves:
        unlike = length(curve.axis - axis) + abs(curve.offset - offset) + abs(curve.radius - radius)
        if unlike < 0.01 * scene.tolerance:
            return
    curve = scene.curves.push()
    curve.axis, curve.offset, curve.radius, curve.distance = axis, offset, radius, distance


@kernel
def _add_curves(scene: Scene, meeting: Meeting) -> None:
    """List the lines and circles that bound one meeting's overlap."""
    a, b = scene.own[meeting.own], scene.others[meeting.other]
    radii = a.radius + b.radius
    if b.kind == BOWL:
        if b.arc > a.radius:
            corner = scene.vertices[a.first + meeting.corner].point
            _add_curve(scene, b.centre - corner, 0.0, b.arc - a.radius)
        return
    if b.hidden == (1 << b.count) - 1:
        return
    for edge in range(b.count):
        vertex = scene.vertices[b.first + edge]
        if b.count > 1 and not b.hidden >> edge & 1 and not (b.kind != CONVEX and edge == CHORD):
            offset = dot(vertex.point, vertex.normal) + reach(scene, a, -vertex.normal)
            _add_curve(scene, vertex.normal, offset + radii, 0.0)
        if radii > 0.0:
            for index in range(a.first, a.first + a.count):
                _add_curve(scene, vertex.point - scene.vertices[index].point, 0.0, radii)
    for index in range(a.first, a.first + a.count):
        vertex = scene.vertices[index]
        if a.count > 1:
            offset = dot(vertex.point, vertex.normal) + reach(scene, b, -vertex.normal)
            _add_curve(scene, -vertex.normal, offset + radii, 0.0)
        if b.kind == DOME:
            _add_curve(scene, b.centre - vertex.point, 0.0, b.arc + a.radius)


@kernel
def _consider(scene: Scene, shift: Vec) -> None:
    # Of two equal ways out, the one that leads up wins.
    distance = length(shift) - 0.01 * scene.tolerance * unit(shift).y
    if distance < scene.best_distance and is_free(scene, shift):
        scene.best, scene.best_distance = shift, distance


@kernel
def _consider_crossings(scene: Scene, first: Curve, second: Curve) -> None:
    if first.radius > second.radius:
        first, second = second, first
    normal, offset = first.axis, first.offset
    if second.radius == 0.0:
        sine = cross(normal, second.axis)
        if abs(sine) > 1e-9:
            along = (second.offset - offset * dot(normal, second.axis)) / sine
            _consider(scene, normal * offset + perpendicular(normal) * along)
        return
    if first.radius > 0.0:
        # Two circles cross where either crosses their radical line.
        apart = length(second.axis - first.axis)
        if apart < scene.tolerance:
            return
        normal = (second.axis - first.axis) / apart
        squares = first.radius * first.radius - second.radius * second.radius
        offset = dot(first.axis, normal) + 0.5 * (apart + squares / apart)
    height = offset - dot(normal, second.axis)
    if abs(height) <= second.radius + scene.tolerance:
        foot = second.axis + normal * height
        half_chord = math.sqrt(max(0.0, (second.radius - height) * (second.radius + height)))
        _consider(scene, foot + perpendicular(normal) * half_chord)
        _consider(scene, foot - perpendicular(normal) * half_chord)


@kernel
def _search_curves(scene: Scene) -> None:
    for curve in scene.curves:
        if curve.radius > 0.0:
            _consider(scene, curve.axis - unit(curve.axis) * curve.radius)
        else:
            _consider(scene, curve.axis * curve.offset)
    for number in range(len(scene.curves)):
        for earlier in range(number):
            first, second = scene.curves[earlier], scene.curves[number]
            if max(first.distance, second.distance) < scene.best_distance:
                _consider_crossings(scene, first, second)


@kernel
def is_clear(world: World, shift: Vec) -> bool:
    """Like `is_free`, for a shift that may be far from what is gathered."""
    world.scene.probing = True
    clear = gather(world, shift, 0.0)
    world.scene.probing = False
    return clear


@kernel
def _march(world: World, limit: float) -> tuple[bool, Vec]:
    """Step outwards in a few directions, in growing strides, then close in on the surface."""
    scene = world.scene
    size = scene.high - scene.low
    stride = max(0.5 * min(size.x, size.y), 1.0)
    inside, best, best_distance = 0.0, ZERO, FAR
    while best_distance == FAR and inside < limit:
        outside = inside + max(stride, inside / 8.0)
        for number in range(0, _DIRECTIONS, _DIRECTIONS // 4 if scene.rough else 1):
            direction = rotate(UP, heading(number * math.tau / _DIRECTIONS))
            blocked, clear = inside, min(outside, best_distance - MARGIN)
            if clear <= blocked or not is_clear(world, direction * clear):
                continue
            while clear - blocked > 0.25 * scene.tolerance + 1e-15 * clear:
                middle = 0.5 * (blocked + clear)
                if is_clear(world, direction * middle):
                    clear = middle
                else:
                    blocked = middle
            best, best_distance = direction * clear, clear
        inside = outside
    return best_distance <= limit, best


@kernel
def find_escape(world: World, limit: float) -> tuple[bool, Vec]:
    """Whether a move of at most `limit` frees the body, and the shortest that does.

    The meetings must be gathered where the body stands. They may be changed.
    """
    scene = world.scene
    deepest, which = deepest_meeting(scene)
    if deepest <= scene.tolerance:
        return True, ZERO
    if scene.meetings[which].bend != INEXACT:
        # No shorter move leaves the deepest piece, so if this one frees the body it is the best.
        guess = scene.meetings[which].normal * deepest
        cover(world, guess)
        if is_free(scene, guess):
            return True, guess
    limit = min(limit, MAX_COORDINATE)
    within = min(max(2.0 * deepest, GATHER_MARGIN - MARGIN), limit)
    while True:
        if length(scene.gathered_at) > 0.0 or within + MARGIN > scene.margin:
            scene.budget = SENSOR_MEETINGS if scene.rough else MAX_MEETINGS
            complete = gather(world, ZERO, within + MARGIN)
            scene.budget = MAX_PIECES_MET
            if not complete:
                return _march(world, limit)
        scene.curves.clear()
        scene.best_distance = within
        for meeting in scene.meetings:
            _add_curves(scene, meeting)
        if len(scene.curves) > MAX_CURVES:
            return _march(world, limit)
        _search_curves(scene)
        if scene.best_distance < within:
            return True, scene.best
        if within >= limit:
            return False, ZERO
        within = min(2.0 * within, limit)
