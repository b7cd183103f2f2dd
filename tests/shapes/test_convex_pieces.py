"""Convex pieces against shapely."""

import math
import pickle

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ecsphys import Shape, Transform, Vec2, collide
from ecsphys.components.outline import even_odd_pieces
from tests.helpers import regular_polygon

POINTS = st.tuples(st.integers(0, 5), st.integers(0, 5))
CELLS = st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=15)
RIM, HOLE = [(0, 0), (100, 0), (100, 100), (0, 100)], [(30, 30), (30, 70), (70, 70), (70, 30)]
KEYHOLE = [*RIM, RIM[0], *HOLE, HOLE[0]]


def sides(points):
    return [(a, b) for a, b in zip(points, [*points[1:], points[0]], strict=True) if a != b]


def faces(points):
    """The areas into which an outline cuts the plane, each with the times it is gone round."""
    lines = shapely.union_all([shapely.LineString(side) for side in sides(points)])
    for face in shapely.get_parts(shapely.polygonize(shapely.get_parts(lines))):
        if face.area > 1e-9:
            eye = complex(*face.representative_point().coords[0])
            turns = ((complex(*b) - eye) / (complex(*a) - eye) for a, b in sides(points))
            yield face, round(sum(math.atan2(t.imag, t.real) for t in turns) / math.tau)


def passes_through_itself(points):
    """Whether two edges cross, at a place where the outline doesn't bend."""
    ring = [a for a, _ in sides(points)]
    bends = [
        b
        for a, b, c in zip([ring[-1], *ring], ring, [*ring[1:], ring[0]], strict=False)
        if (ratio := (complex(*c) - complex(*b)) * (complex(*b) - complex(*a)).conjugate()).imag
        or ratio.real < 0
    ]
    lines = [shapely.LineString(side) for side in sides(bends)]
    return any(one.crosses(two) for one in lines for two in lines)


def check_pieces(points, whole=None, grid=None):
    pieces = [piece.points for piece in Shape.polygon(points).pieces]
    check_cover(pieces, shapely.Polygon(points) if whole is None else whole, grid)


def check_cover(pieces, whole, grid=None):
    pieces = [shapely.Polygon(piece) for piece in pieces]
    assert all(
        piece.exterior.is_ccw and piece.area == approx(piece.convex_hull.area) for piece in pieces
    )
    assert sum(piece.area for piece in pieces) == approx(whole.area)
    union = shapely.union_all(pieces, grid_size=grid)
    assert union.symmetric_difference(whole, grid_size=grid).area == approx(0, abs=1e-6)


@settings(max_examples=1500)
@given(st.lists(POINTS, min_size=3, max_size=8))
def test_an_outline_is_refused_or_covered_exactly(points):
    if shapely.Polygon(points).is_valid:
        check_pieces(points)
        return
    solid = [(face, turns) for face, turns in faces(points) if turns]
    if {turns for _, turns in solid} in ({1}, {-1}) and not passes_through_itself(points):
        check_pieces(points, shapely.union_all([face for face, _ in solid]))
    else:
        with pytest.raises(ValueError, match=r"flat|crosses"):
            Shape.polygon(points)


@settings(max_examples=150)
@given(CELLS)
def test_outlines_traced_from_pixels(cells):
    for region in shapely.get_parts(
        shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in cells])
    ):
        check_pieces(list(region.exterior.coords))


def test_a_star_with_the_most_points_allowed():
    rings = regular_polygon(1024, 900), regular_polygon(1024, 500)
    check_pieces([rings[number % 2][number] for number in range(1024)])


@pytest.mark.parametrize("winding", [1, -1])
def test_a_keyhole_is_a_polygon_with_a_hole(winding):
    shape = Shape.polygon(KEYHOLE[::winding])
    assert sum(shapely.Polygon(piece.points).area for piece in shape.pieces) == 8400
    assert shape == Shape.polygon(KEYHOLE[3:] + KEYHOLE[:3]) == pickle.loads(pickle.dumps(shape))
    ball = Shape.circle(5)
    assert collide(ball, Transform(50, 50), shape, Transform()) is None
    assert collide(ball, Transform(50, 33), shape, Transform()).penetration == approx((0, 2))


def test_a_hole_that_runs_the_way_of_its_rim_is_a_crossing():
    with pytest.raises(ValueError, match=r"crosses itself near \(30.0, 30.0\).*around a hole"):
        Shape.polygon([*RIM, RIM[0], HOLE[0], *HOLE[::-1]])


def test_two_lobes_may_touch_at_a_point():
    points = [(0, 0), (4, 0), (2, 2), (4, 4), (0, 4), (2, 2)]
    check_pieces(points, shapely.Polygon(points[:3]) | shapely.Polygon(points[2:5]))


def one_outline(region):
    """A region's rings as one, each hole tied by a level cut to whatever lies to its left."""
    region = shapely.geometry.polygon.orient(shapely.segmentize(region, 1))
    ring = [(round(x), round(y)) for x, y in region.exterior.coords[:-1]]
    holes = [[(round(x), round(y)) for x, y in hole.coords[:-1]] for hole in region.interiors]
    for hole in sorted(holes, key=min):
        start = hole.index(min(hole))
        tie = max(point for point in ring if point[1] == hole[start][1] and point <= hole[start])
        at = ring.index(tie)
        ring[at:at] = [tie, *hole[start:], *hole[: start + 1]]
    return ring


@settings(max_examples=200)
@given(CELLS, st.sampled_from([0, 0.3, math.pi / 2, 2, 1e-7]), st.sampled_from([0, 1234.56]))
def test_outlines_with_holes_traced_from_pixels(gaps, angle, shift):
    def placed(points):
        return [Vec2(*point).rotated(angle) * 1.1 + (shift, 0) for point in points]

    gaps = shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in gaps])
    for region in shapely.get_parts(shapely.box(-1, -1, 8, 8) - gaps):
        holes = [placed(hole.coords) for hole in region.interiors]
        whole = shapely.Polygon(placed(region.exterior.coords), holes)
        # Off a grid, shapely's overlay loses whole faces among edges that all but coincide.
        check_pieces(placed(one_outline(region)), shapely.make_valid(whole), grid=1e-10)


@settings(max_examples=500)
@given(st.lists(POINTS, min_size=3, max_size=12))
def test_any_outline_can_be_filled_by_the_even_odd_rule(points):
    whole = shapely.union_all([face for face, turns in faces(points) if turns % 2])
    check_cover(even_odd_pieces([Vec2(*point) for point in points]), whole)


@pytest.mark.parametrize("nudge", [0, 1e-15, -1e-15, 1e-12, -1e-12, 1e-10, -1e-10, 1e-7])
@pytest.mark.parametrize("x", [3, 5])
def test_corners_all_but_in_one_upright_line_lose_no_area(x, nudge):
    rim = [(0, 0), (x + nudge, -1), (10, 0), (10, 10), (0, 10), (0, 0)]
    hole = [(3, 3), (3 - nudge, 5), (5, 5), (5, 3), (3, 3)]
    assert Shape.polygon(rim + hole).area == approx(101)
