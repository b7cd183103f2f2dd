"""The contacts of each candidate pair. The test is chosen by the two kinds of shape."""

import math

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.memory import Vec, lower, upper
from ..base.tolerances import EPSILON, MARGIN, PARTING_SHIFT
from ..base.vectors import UP, ZERO, dot, is_zero, rotate
from ..broad.filtering import fetch_ahead
from ..broad.proxies import marks_of
from ..geometry.pieces import witness
from ..geometry.placement import place_pair, probe_body, tolerance_at
from ..geometry.separation import separate_circles, separate_upright_boxes, separation
from ..search.filter import LOOK_BACK, TWO_WAY, pair_filter
from ..search.neighbourhood import gather_near
from ..state.bodies import DYNAMIC, SENSOR
from ..state.contacts import NEAR, REPORTED, SOLID
from ..state.grid import REDIRECTED
from ..state.probe import from_y_up
from ..state.rows import detail_of, entity_of, flags_of, is_ignored, row_of
from ..state.shapes import BOX, CIRCLE, TILES
from ..state.world import World
from .records import add_contact
from .unions import collide_gathered

_GOLDEN_ANGLE = math.pi * (3.0 - math.sqrt(5.0))


@inline
def _record(world: World, a: int, b: int, depth: float, normal: Vec, point: Vec) -> None:
    first, second = flags_of(world, a), flags_of(world, b)
    solid = SOLID if first & second & DYNAMIC else 0
    if depth > tolerance_at(point):
        add_contact(world, a, b, normal, point, depth, REPORTED | solid)
    elif not (first | second) & SENSOR:
        add_contact(world, a, b, normal, point, depth, NEAR | solid)


@kernel
def _parting(world: World, a: int, b: int) -> Vec:
    """A direction for two shapes on one spot: up for neighbouring ids, and spread for a crowd."""
    apart = entity_of(world, a) - entity_of(world, b)
    spread = rotate(UP, heading((abs(apart) - 1) * _GOLDEN_ANGLE))
    return from_y_up(world.probe, spread) * math.copysign(1.0, -apart)


@inline
def _centre(world: World, index: int) -> Vec:
    row = row_of(world, index)
    if is_zero(row.shape.centre):
        return row.position
    return row.position + rotate(row.shape.centre, detail_of(world, index).turn)


@inline
def _collide_circles(world: World, a: int, b: int) -> None:
    centre, radius = _centre(world, b), row_of(world, b).shape.half.x
    between, radii = _centre(world, a) - centre, row_of(world, a).shape.half.x + radius
    if dot(between, between) <= (radii + MARGIN) * (radii + MARGIN):
        depth, normal = separate_circles(between, radii)
        if is_zero(between):
            normal = _parting(world, a, b)
        _record(world, a, b, depth, normal, centre + normal * (radius - 0.5 * depth))


@kernel
def _collide_upright_boxes(world: World, a: int, b: int) -> None:
    centre_a, centre_b = _centre(world, a), _centre(world, b)
    half_a, half_b = row_of(world, a).shape.half, row_of(world, b).shape.half
    between = centre_a - centre_b
    depth, normal = separate_upright_boxes(
        _parting(world, a, b) * PARTING_SHIFT if is_zero(between) else between, half_a + half_b
    )
    shared = half_a + half_b - upper(between, -between)
    # Boxes that meet only corner to corner, as in a wall of crates, don't hold each other.
    if depth >= -MARGIN and max(shared.x, shared.y) > EPSILON:
        low = upper(centre_a - half_a, centre_b - half_b)
        high = lower(centre_a + half_a, centre_b + half_b)
        _record(world, a, b, depth, normal, (low + high) * 0.5)


@kernel
def _collide_convex(world: World, a: int, b: int) -> None:
    probe = world.probe
    own, other = place_pair(world, a, b)
    coincide = is_zero(row_of(world, b).position - probe.origin)
    shift = _parting(world, a, b) * PARTING_SHIFT if coincide else ZERO
    depth, normal, _ = separation(probe, own, other, 0, shift, MARGIN)
    if depth >= -MARGIN:
        point = witness(probe, own, other, ZERO, normal, 0.0) - normal * (0.5 * depth)
        _record(world, a, b, depth, normal, probe.origin + point)


@kernel
def _collide_unions(world: World, a: int, b: int) -> None:
    """The general case: several pieces, a tile map or a one-way shape."""
    first, second = row_of(world, a), row_of(world, b)
    # The probe's pieces are all placed, so of two plain shapes it is the simpler.
    intricate = len(first.shape.tree) > len(second.shape.tree)
    plain = not second.shape.one_way and second.shape.kind != TILES
    if first.shape.kind == TILES or (plain and (first.shape.one_way or intricate)):
        a, b, first, second = b, a, second, first
    if first.shape.kind == TILES:
        return
    options = 0 if (marks_of(world, a) | marks_of(world, b)) & REDIRECTED else LOOK_BACK
    filter = pair_filter(b, options | TWO_WAY if first.flags & SENSOR else options)
    probe_body(world, a, first.position)
    solid = first.flags & second.flags & DYNAMIC != 0
    collide_gathered(world, filter, gather_near(world, filter, ZERO), solid, ZERO)


@kernel
def collide_pairs(world: World) -> None:
    candidates = world.pairs.candidates
    for number in range(len(candidates)):
        fetch_ahead(world, number)
        a, b = candidates[number].a, candidates[number].b
        # Grids list a pair either way round. Rounding must not depend on which.
        swap = (a ^ b) * (entity_of(world, a) > entity_of(world, b))
        a, b = a ^ swap, b ^ swap
        if len(world.inputs.ignored) and is_ignored(
            world, entity_of(world, a), entity_of(world, b)
        ):
            continue
        first, second = row_of(world, a).shape, row_of(world, b).shape
        if first.one_way | second.one_way:
            _collide_unions(world, a, b)
        elif first.kind == CIRCLE and second.kind == CIRCLE:
            _collide_circles(world, a, b)
        elif len(first.pieces) != 1 or len(second.pieces) != 1:
            _collide_unions(world, a, b)
        elif (
            first.kind == BOX
            and second.kind == BOX
            and detail_of(world, a).angle == 0.0
            and detail_of(world, b).angle == 0.0
        ):
            _collide_upright_boxes(world, a, b)
        else:
            _collide_convex(world, a, b)
