"""The contacts of each candidate pair. The test is chosen by the two kinds of shape."""

import math

from ..base.columns import lowest_bit
from ..base.decorators import inline, kernel, wide
from ..base.elementary import heading
from ..base.lanes import LANES, bits_of
from ..base.memory import Vec, lower, prefetch, upper
from ..base.tuning import LOOK_AHEAD, RUN_ROWS
from ..base.vectors import UP, ZERO, dot, is_zero, rotate
from ..broad.filtering import fetch_ahead
from ..broad.proxies import marks_of
from ..broad.static_pairs import add_pair
from ..geometry.convex_lanes import separations, witnesses
from ..geometry.piece_lanes import (
    FourRows,
    fits_a_lane,
    margins_between,
    place_four_pairs,
    tolerances_at,
)
from ..geometry.pieces import witness
from ..geometry.placement import is_better_probe, place_pair, probe_body, tolerance_at
from ..geometry.separation import separate_circles, separate_upright_boxes, separation
from ..search.filter import LOOK_BACK, TWO_WAY, pair_filter
from ..search.neighbourhood import gather_near
from ..state.bodies import DYNAMIC, ROTATES, SENSOR
from ..state.contacts import NEAR, REPORTED, SOLID
from ..state.grid import REDIRECTED
from ..state.pairs import Pair
from ..state.probe import from_y_up
from ..state.rows import (
    centre_of,
    detail_of,
    discs_meet,
    entity_of,
    flags_of,
    is_ignored,
    is_past_cache,
    margin_between,
    row_of,
)
from ..state.shapes import BOX, CIRCLE, TILES
from ..state.world import World
from .records import add_contact, add_plain_contact
from .unions import collide_gathered

PARTING_SHIFT = 2e-12
"""How many margins apart two shapes on one spot are taken to be, to give them a normal."""


_GOLDEN_ANGLE = math.pi * (3.0 - math.sqrt(5.0))


@inline
def _record(world: World, a: int, b: int, depth: float, normal: Vec, point: Vec) -> None:
    first, second = flags_of(world, a), flags_of(world, b)
    solid = SOLID if first & second & DYNAMIC else 0
    if depth > tolerance_at(point, margin_between(row_of(world, a), row_of(world, b))):
        add_contact(world, a, b, normal, point, depth, REPORTED | solid)
    elif not (first | second) & SENSOR:
        add_contact(world, a, b, normal, point, depth, NEAR | solid)


@kernel
def _parting(world: World, a: int, b: int) -> Vec:
    """A direction for two shapes on one spot: up for neighbouring ids, and spread for a crowd."""
    apart = entity_of(world, a) - entity_of(world, b)
    spread = rotate(UP, heading((abs(apart) - 1) * _GOLDEN_ANGLE))
    return from_y_up(world.probe, spread) * math.copysign(1.0, -apart)


@kernel
def _collide_circles(world: World, a: int, b: int) -> None:
    centre, radius = centre_of(world, b), row_of(world, b).shape.half.x
    between, radii = centre_of(world, a) - centre, row_of(world, a).shape.half.x + radius
    reach = radii + margin_between(row_of(world, a), row_of(world, b))
    if dot(between, between) <= reach * reach:
        depth, normal = separate_circles(between, radii)
        if is_zero(between):
            normal = _parting(world, a, b)
        _record(world, a, b, depth, normal, centre + normal * (radius - 0.5 * depth))


@kernel
def _collide_upright_boxes(world: World, a: int, b: int) -> None:
    centre_a, centre_b = centre_of(world, a), centre_of(world, b)
    half_a, half_b = row_of(world, a).shape.half, row_of(world, b).shape.half
    between = centre_a - centre_b
    margin = margin_between(row_of(world, a), row_of(world, b))
    depth, normal = separate_upright_boxes(
        _parting(world, a, b) * (PARTING_SHIFT * margin) if is_zero(between) else between,
        half_a + half_b,
    )
    shared = half_a + half_b - upper(between, -between)
    # Boxes that meet only corner to corner, as in a wall of crates, don't hold each other.
    if depth >= -margin and max(shared.x, shared.y) > tolerance_at(centre_a, margin):
        low = upper(centre_a - half_a, centre_b - half_b)
        high = lower(centre_a + half_a, centre_b + half_b)
        _record(world, a, b, depth, normal, (low + high) * 0.5)


@inline
def _coincide(world: World, a: int, b: int) -> bool:
    return is_zero(row_of(world, b).position - row_of(world, a).position)


@kernel
def _collide_convex(world: World, a: int, b: int) -> None:
    probe = world.probe
    own, other = place_pair(world, a, b)
    margin = probe.margin
    shift = _parting(world, a, b) * (PARTING_SHIFT * margin) if _coincide(world, a, b) else ZERO
    depth, normal, _ = separation(probe, own, other, 0, shift, margin)
    if depth >= -margin:
        point = witness(probe, own, other, ZERO, normal, 0.0) - normal * (0.5 * depth)
        _record(world, a, b, depth, normal, probe.origin + point)


@kernel
def _collide_unions(world: World, a: int, b: int) -> None:
    """The general case: several pieces, a tile map or a one-way shape."""
    first, second = row_of(world, a), row_of(world, b)
    swaps = second.shape.kind != TILES and is_better_probe(second.shape, first.shape)
    if first.shape.kind == TILES or swaps:
        a, b, first, second = b, a, second, first
    if first.shape.kind == TILES:
        return
    options = 0 if marks_of(world, a) & REDIRECTED else LOOK_BACK
    filter = pair_filter(b, options | TWO_WAY if first.flags & SENSOR else options)
    probe_body(world, a, first.position)
    solid = first.flags & second.flags & DYNAMIC != 0
    collide_gathered(world, filter, gather_near(world, filter, ZERO), solid, ZERO)


@inline
def _record_lane(world: World, number: int, depth: float, normal: Vec, point: Vec) -> None:
    pair = world.contacts.convex[number]
    _record(world, pair.a, pair.b, depth, normal, point)


@wide
def _collide_in_lanes(world: World) -> None:
    """`_collide_convex`, four pairs at a time. Spare lanes repeat the last pair."""
    pairs, own, other = world.contacts.convex, world.probe.own_lanes, world.probe.other_lanes
    last = len(pairs) - 1
    for first in range(0, len(pairs), LANES):
        p, q = pairs[first], pairs[min(first + 1, last)]
        r, s = pairs[min(first + 2, last)], pairs[min(first + 3, last)]
        rows, others = FourRows(p.a, q.a, r.a, s.a), FourRows(p.b, q.b, r.b, s.b)
        origins, margins = (
            place_four_pairs(world, rows, others),
            margins_between(world, rows, others),
        )
        tolerance, flat = tolerances_at(origins, margins)
        depths, normals = separations(own, other, tolerance, margins)
        near = bits_of(depths >= -margins) & (1 << min(len(pairs) - first, LANES)) - 1
        if near:
            points = origins + (witnesses(own, other, normals, flat) - normals * (0.5 * depths))
            while near:
                lane, near = lowest_bit(near), near & near - 1
                _record_lane(world, first + lane, depths[lane], normals[lane], points[lane])


@inline
def _fetch_details(world: World, pair: Pair) -> None:
    prefetch(detail_of(world, pair.a))
    prefetch(detail_of(world, pair.b))


@inline
def _is_plain_circle(world: World, index: int) -> bool:
    shape, flags = row_of(world, index).shape, flags_of(world, index)
    return shape.is_disc & (not shape.one_way) & (flags & (DYNAMIC | ROTATES) == DYNAMIC)


@inline
def _list_close(world: World, start: int, stop: int) -> None:
    """Set the pairs of plain circles apart, and drop the others whose discs don't meet."""
    candidates, contacts = world.pairs.candidates, world.contacts
    close, circles = contacts.close, contacts.circles
    count, circle_count, quick = 0, 0, len(world.inputs.ignored) == 0
    close.resize(stop - start)
    circles.resize(stop - start)
    for number in range(start, stop):
        fetch_ahead(world, number, False)
        a, b = candidates[number].a, candidates[number].b
        if quick & _is_plain_circle(world, a) & _is_plain_circle(world, b):
            circles[circle_count].a, circles[circle_count].b, circle_count = a, b, circle_count + 1
        else:
            close[count].a, close[count].b = a, b
            count += discs_meet(row_of(world, a), row_of(world, b))
    close.resize(count)
    circles.resize(circle_count)


@inline
def _in_order(world: World, pair: Pair) -> tuple[int, int]:
    """Grids list a pair either way round. Rounding must not depend on which."""
    swap = (pair.a ^ pair.b) * (entity_of(world, pair.a) > entity_of(world, pair.b))
    return pair.a ^ swap, pair.b ^ swap


@inline
def _collide_plain_circles(world: World) -> None:
    """`_collide_circles`, in three loops that are short enough for the processor to overlap."""
    circles, gaps = world.contacts.circles, world.contacts.gaps
    gaps.resize(len(circles))
    for pair in circles:
        pair.a, pair.b = _in_order(world, pair)
    for number in range(len(circles)):
        a, b, gap = row_of(world, circles[number].a), row_of(world, circles[number].b), gaps[number]
        between, radii = a.position - b.position, a.shape.half.x + b.shape.half.x
        gap.square = dot(between, between)
        gap.depth, gap.normal = separate_circles(between, radii)
    for number in range(len(circles)):
        own, other, gap = circles[number].a, circles[number].b, gaps[number]
        a, b = row_of(world, own), row_of(world, other)
        reach = a.shape.half.x + b.shape.half.x + margin_between(a, b)
        if gap.square == 0.0:
            _collide_circles(world, own, other)
        elif gap.square <= reach * reach:
            point = b.position + gap.normal * (b.shape.half.x - 0.5 * gap.depth)
            flags = SOLID | (
                REPORTED if gap.depth > tolerance_at(point, margin_between(a, b)) else NEAR
            )
            add_plain_contact(world, own, other, gap.normal, point, gap.depth, flags)


@inline
def _collide_close(world: World) -> None:
    close = world.contacts.close
    world.contacts.convex.clear()
    fetching = is_past_cache(world)
    for number in range(min(len(close), LOOK_AHEAD) if fetching else 0):
        _fetch_details(world, close[number])
    for number in range(len(close)):
        if fetching:
            _fetch_details(world, close[min(number + LOOK_AHEAD, len(close) - 1)])
        a, b = _in_order(world, close[number])
        if len(world.inputs.ignored) and is_ignored(
            world, entity_of(world, a), entity_of(world, b)
        ):
            continue
        first, second = row_of(world, a).shape, row_of(world, b).shape
        if first.one_way | second.one_way | first.has_parts | second.has_parts:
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
        elif fits_a_lane(first) and fits_a_lane(second) and not _coincide(world, a, b):
            add_pair(world.contacts.convex, a, b)
        else:
            _collide_convex(world, a, b)
    _collide_in_lanes(world)


@wide
def collide_pairs(world: World) -> None:
    """A run at a time, so that its rows stay in the cache through all the loops."""
    count = len(world.pairs.candidates)
    for start in range(0, count, RUN_ROWS):
        _list_close(world, start, min(start + RUN_ROWS, count))
        _collide_plain_circles(world)
        _collide_close(world)
