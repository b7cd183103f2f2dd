"""When two dynamic bodies that both move and turn through the step first touch.

It works by conservative advancement, in the frame of the second body. No overlap can grow faster
than the pair closes along its normal, plus the speed at which the two outlines swing. So time can
be advanced to when the first overlap could reach the depth that is sought.
"""

import math
from typing import NamedTuple

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.limits import FAR, MAX_PIECES_MET
from ..base.memory import Vec
from ..base.tolerances import SAME_SURFACE
from ..base.vectors import UP, ZERO, cross, dot, length, rotate, unit, unrotate
from ..geometry.pieces import witness
from ..geometry.placement import probe_pivot
from ..state.bodies import ROTATES
from ..state.contacts import ContactRecord
from ..state.probe import own_part_of, part_of
from ..state.rows import (
    detail_of,
    margin_between,
    move_of,
    pivot_of,
    row_of,
    slow_move_between,
    swung_by,
    travel_between,
    turned_by,
)
from ..state.world import World
from .filter import pair_filter
from .neighbourhood import deepest_pair, gather

SKIN = 0.1
"""The share of their margin by which two bodies must sink into each other to have met."""

LEAST_SWING = 0.25
"""The share of a slow move by which a turn is always advanced, so that a graze ends quickly."""

FAR_PAST, LAST_SINKING = 3.0, 0.1
"""Two that are that many times as deep as the floor could sink through in stages. So discs may sink
no further, and other shapes by this share of the usual depth."""

ROUNDED = 1e-14
"""The share of a square that rounding may have added to it."""

MAX_ADVANCES = 256


class Touch(NamedTuple):
    fraction: float  # of the step, or FAR for a miss
    depth: float  # then
    normal: Vec  # from b towards a
    point: Vec
    closing: float  # how far the two would close along the normal in a whole step
    part_a: int
    part_b: int


@inline
def sinking_depth(depth: float, sink: float, floor: float) -> float:
    """The least at which `first_sinking` finds two that began so deep."""
    return max(depth, floor) + (0.0 if FAR_PAST * floor < depth else 0.5 * sink)


@inline
def _miss() -> Touch:
    return Touch(FAR, 0.0, UP, ZERO, 0.0, -1, -1)


@inline
def _entry(offset: Vec, move: Vec, radius: float) -> float:
    """When `offset + t × move` comes within a radius of zero, or FAR if it doesn't by t = 1."""
    outside, closing = dot(offset, offset) - radius * radius, -dot(offset, move)
    if outside <= ROUNDED * radius * radius:
        return 0.0
    room = closing * closing - dot(move, move) * outside
    if closing <= 0.0 or room < 0.0:
        return FAR
    fraction = outside / (closing + math.sqrt(room))
    return fraction if fraction <= 1.0 else FAR


@inline
def _discs_touch(world: World, a: int, b: int, move: Vec, sink: float, floor: float) -> Touch:
    first, second = row_of(world, a), row_of(world, b)
    offset, radii = (
        first.position - second.position - move,
        first.shape.half.x + second.shape.half.x,
    )
    if sink > 0.0 and dot(offset, move) >= 0.0:
        return _miss()
    distance = length(offset)
    sink = 0.0 if 0.0 < FAR_PAST * floor < radii - distance else sink
    apart = min(distance, radii - floor) - sink
    fraction = _entry(offset, move, apart) if apart > 0.0 else FAR
    if fraction == FAR:
        return _miss()
    # The normal is that of the first touch, which is exact.
    fraction = min(fraction, _entry(offset, move, radii))
    between = offset + move * fraction
    normal, depth = unit(between), radii - length(between)
    centre = second.position - move_of(world, b) * (1.0 - fraction)
    point = centre + normal * (second.shape.half.x - 0.5 * depth)
    return Touch(fraction, depth, normal, point, -dot(move, normal), a, b)


@inline
def outer_radius(world: World, index: int) -> float:
    """Of a disc about a row's pivot that holds its shape."""
    row = row_of(world, index)
    pivot = row.shape.centroid if row.flags & ROTATES else ZERO
    return length(row.shape.centre - pivot) + length(row.shape.half)


@kernel
def _touch(world: World, a: int, b: int, fraction: float, which: int, frame: Vec) -> Touch:
    """From a piece pair in b's frame at the end of the step, which `frame` turns it to."""
    probe, pair, left = world.probe, world.neighbourhood.pairs[which], 1.0 - fraction
    at = witness(probe, probe.own[pair.own], probe.others[pair.other], ZERO, pair.normal, 0.0)
    arm = unrotate(probe.origin + at - pivot_of(world, b), frame)
    normal, point = (
        unrotate(pair.normal, frame),
        pivot_of(world, b) - move_of(world, b) * left + arm,
    )
    own_arm = point - (pivot_of(world, a) - move_of(world, a) * left)
    closing = dot(move_of(world, b) - move_of(world, a), normal)
    closing += turned_by(world, b) * cross(arm, normal) - turned_by(world, a) * cross(
        own_arm, normal
    )
    # It has sunk in by a little, so the touch was that much sooner.
    early = min(max(pair.depth / closing, 0.0), fraction) if closing > 0.0 else 0.0
    point -= move_of(world, b) * early
    own, other = own_part_of(probe, probe.own[pair.own]), part_of(probe.others[pair.other])
    return Touch(fraction - early, pair.depth - closing * early, normal, point, closing, own, other)


@kernel
def gather_back(world: World, a: int, b: int, back: Vec, turns: Vec, reach: float) -> Vec:
    """With a less a move past b, and each less a turn. It gives the turn to b's frame."""
    between, frame = pivot_of(world, a) - pivot_of(world, b) - back, heading(turns.y)
    pivot = pivot_of(world, b) + rotate(between, frame)
    probe_pivot(world, a, pivot, rotate(detail_of(world, a).turn, heading(turns.y - turns.x)))
    gather(world, pair_filter(b, 0), ZERO, reach, MAX_PIECES_MET)
    return frame


@kernel
def overlap_at_end(world: World, a: int, b: int) -> tuple[float, Vec]:
    """How deep two bodies are where they stand, or 0, and along which normal."""
    if row_of(world, a).shape.one_way or row_of(world, b).shape.one_way:
        return 0.0, ZERO
    gather_back(world, a, b, ZERO, ZERO, 0.0)
    depth, which = deepest_pair(world)
    return (depth, world.neighbourhood.pairs[which].normal) if depth > 0.0 else (0.0, ZERO)


@inline
def _gather_at(world: World, a: int, b: int, left: float, reach: float) -> Vec:
    """With the share `left` of the step to go."""
    move, turns = (
        move_of(world, a) - move_of(world, b),
        Vec(turned_by(world, a), turned_by(world, b)),
    )
    return gather_back(world, a, b, move * left, turns * left, reach)


@kernel
def overlap_at_start(world: World, a: int, b: int) -> tuple[float, Vec]:
    """How deep two bodies began the step, and along which normal if they have just one.

    A gap that is wider than they could close is given as that, with no normal.
    """
    first, second = row_of(world, a), row_of(world, b)
    if first.shape.is_disc & second.shape.is_disc:
        offset = first.position - second.position - move_of(world, a) + move_of(world, b)
        return first.shape.half.x + second.shape.half.x - length(offset), unit(offset)
    a, b, sign = (b, a, -1.0) if first.shape.one_way else (a, b, 1.0)
    reach = travel_between(world, a, b) + first.shape.slow_move + second.shape.slow_move
    frame = _gather_at(world, a, b, 1.0, reach)
    depth, which = deepest_pair(world)
    if which < 0:
        return 0.0 if first.shape.one_way | second.shape.one_way else -reach, ZERO
    is_single = len(first.shape.pieces) + len(second.shape.pieces) == 2
    return depth, unrotate(world.neighbourhood.pairs[which].normal, frame) * (sign * is_single)


@kernel
def _advance(world: World, a: int, b: int, move: Vec, sink: float, floor: float) -> Touch:
    first, second = row_of(world, a), row_of(world, b)
    between, swung = (
        pivot_of(world, a) - pivot_of(world, b),
        swung_by(world, a) + swung_by(world, b),
    )
    margin = margin_between(first, second)
    fraction = _entry(
        between - move, move, outer_radius(world, a) + outer_radius(world, b) + margin
    )
    least = max(LEAST_SWING * slow_move_between(first, second), margin)
    target = 0.0
    for step in range(MAX_ADVANCES):
        if fraction > 1.0:
            break
        left = 1.0 - fraction
        frame = _gather_at(world, a, b, left, (length(move) + swung) * left + margin)
        depth, which = deepest_pair(world)
        if step == 0:
            sink *= LAST_SINKING if 0.0 < FAR_PAST * floor < depth else 1.0
            target = max(depth, floor) + sink
        if depth >= target - 0.5 * sink:
            return _touch(world, a, b, fraction, which, frame)
        ahead, advance = rotate(move, frame), FAR
        for pair in world.neighbourhood.pairs:
            closing, short = -dot(pair.normal, ahead), target - pair.depth
            straight = short / closing if closing > 0.0 else FAR
            if closing + swung > 0.0:
                safe = short / (closing + swung)
                advance = min(advance, max(safe, min(least / swung, straight)) if swung else safe)
        fraction += advance
    return _miss()


@kernel
def first_sinking(world: World, a: int, b: int, sink: float, floor: float) -> Touch:
    """When two bodies get about `sink` deeper into each other than they were, or than `floor`."""
    first, second = row_of(world, a).shape, row_of(world, b).shape
    move = move_of(world, a) - move_of(world, b)
    if first.is_disc & second.is_disc & (not first.one_way) & (not second.one_way):
        return _discs_touch(world, a, b, move, sink, floor)
    if not first.one_way:
        return _advance(world, a, b, move, sink, floor)
    fraction, depth, normal, point, closing, part_b, part_a = _advance(
        world, b, a, -move, sink, floor
    )
    return Touch(fraction, depth, -normal, point, closing, part_a, part_b)


@inline
def touch_at_start(world: World, a: int, b: int) -> Touch:
    """Its fraction is 0 if two bodies began the step within their margin."""
    return first_sinking(world, a, b, 0.0, -margin_between(row_of(world, a), row_of(world, b)))


@kernel
def touch_again(world: World, old: ContactRecord) -> Touch:
    """The same for an old contact. Of a notch's two sides, it takes the one that this was on."""
    a, b = old.row, old.other_row
    touch, first = touch_at_start(world, a, b), row_of(world, a).shape
    if touch.fraction > 0.0 or first.one_way or (first.is_disc & row_of(world, b).shape.is_disc):
        return touch
    frame, pairs = heading(turned_by(world, b)), world.neighbourhood.pairs
    normal, margin = rotate(old.normal, frame), margin_between(row_of(world, a), row_of(world, b))
    which, alike = -1, SAME_SURFACE
    for number in range(len(pairs) if dot(touch.normal, old.normal) < SAME_SURFACE else 0):
        if pairs[number].depth >= -margin and dot(pairs[number].normal, normal) > alike:
            which, alike = number, dot(pairs[number].normal, normal)
    return touch if which < 0 else _touch(world, a, b, 0.0, which, frame)


@inline
def first_touch(world: World, a: int, b: int) -> Touch:
    """When two bodies meet or, if they began together, start to sink in."""
    return first_sinking(
        world, a, b, SKIN * margin_between(row_of(world, a), row_of(world, b)), 0.0
    )
