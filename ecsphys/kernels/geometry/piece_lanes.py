"""Places four pairs of small convex shapes in lanes, as `place_pair` does one pair."""

from typing import NamedTuple

from ..base.decorators import inline
from ..base.lanes import Lanes, VecLanes, four, greatest, rotated, spread
from ..base.tolerances import EPSILON, EPSILON_PER_PIXEL, FLAT, MARGIN
from ..state.probe import PieceLanes
from ..state.rows import detail_of, margin_between, row_of
from ..state.shapes import ShapeRecord, Vertex
from ..state.world import World

LANE_VERTICES = 8
"""Convex pairs with no more vertices each are tested four at a time."""


class FourRows(NamedTuple):
    first: int
    second: int
    third: int
    fourth: int


@inline
def fits_a_lane(shape: ShapeRecord) -> bool:
    return len(shape.pieces) == 1 and shape.pieces[0].count <= LANE_VERTICES


@inline
def tolerances_at(points: VecLanes, margins: Lanes) -> tuple[Lanes, Lanes]:
    """The `tolerance` and the `flat` that a probe would have."""
    rounding = (abs(points.x) + abs(points.y)) * EPSILON_PER_PIXEL
    tolerances = greatest(margins * (EPSILON / MARGIN), rounding)
    return tolerances, margins * (FLAT / MARGIN) + tolerances


@inline
def margins_between(world: World, own: FourRows, others: FourRows) -> Lanes:
    return Lanes(
        margin_between(row_of(world, own.first), row_of(world, others.first)),
        margin_between(row_of(world, own.second), row_of(world, others.second)),
        margin_between(row_of(world, own.third), row_of(world, others.third)),
        margin_between(row_of(world, own.fourth), row_of(world, others.fourth)),
    )


@inline
def _positions(world: World, rows: FourRows) -> VecLanes:
    p, q, r, s = rows
    return four(
        row_of(world, p).position,
        row_of(world, q).position,
        row_of(world, r).position,
        row_of(world, s).position,
    )


@inline
def _vertex(shape: ShapeRecord, number: int) -> Vertex:
    return shape.vertices[min(number, shape.pieces[0].count - 1)]


@inline
def _place(world: World, lanes: PieceLanes, rows: FourRows, at: VecLanes) -> None:
    p, q, r, s = rows
    turn = four(
        detail_of(world, p).turn,
        detail_of(world, q).turn,
        detail_of(world, r).turn,
        detail_of(world, s).turn,
    )
    a, b, c, d = (
        row_of(world, p).shape,
        row_of(world, q).shape,
        row_of(world, r).shape,
        row_of(world, s).shape,
    )
    e, f, g, h = a.pieces[0], b.pieces[0], c.pieces[0], d.pieces[0]
    lanes.radius = Lanes(e.radius, f.radius, g.radius, h.radius)
    lanes.count = Lanes(e.count, f.count, g.count, h.count)
    lanes.vertices.resize(max(max(e.count, f.count), g.count, h.count))
    if (a is b) & (a is c) & (a is d):
        for number in range(e.count):
            point, normal, placed = (
                a.vertices[number].point,
                a.vertices[number].normal,
                lanes.vertices[number],
            )
            placed.point = rotated(VecLanes(spread(point.x), spread(point.y)), turn) + at
            placed.normal = rotated(VecLanes(spread(normal.x), spread(normal.y)), turn)
        return
    for number in range(len(lanes.vertices)):
        t, u, v, w = _vertex(a, number), _vertex(b, number), _vertex(c, number), _vertex(d, number)
        placed = lanes.vertices[number]
        placed.point = rotated(four(t.point, u.point, v.point, w.point), turn) + at
        placed.normal = rotated(four(t.normal, u.normal, v.normal, w.normal), turn)


@inline
def place_four_pairs(world: World, own: FourRows, others: FourRows) -> VecLanes:
    """Fill the probe's lanes, and give each pair's origin."""
    origins = _positions(world, own)
    _place(world, world.probe.own_lanes, own, VecLanes(spread(0.0), spread(0.0)))
    _place(world, world.probe.other_lanes, others, _positions(world, others) - origins)
    return origins
