"""Convex pieces against shapely."""

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ecsphys import Shape
from tests.helpers import regular_polygon


def check_pieces(points):
    pieces = [shapely.Polygon(piece.points) for piece in Shape.polygon(points).pieces]
    whole = shapely.Polygon(points)
    assert all(
        piece.exterior.is_ccw and piece.area == approx(piece.convex_hull.area) for piece in pieces
    )
    assert sum(piece.area for piece in pieces) == approx(whole.area)
    assert (shapely.union_all(pieces) ^ whole).area == approx(0, abs=1e-6)


@settings(max_examples=1500)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=3, max_size=8))
def test_an_outline_is_refused_or_covered_exactly(points):
    if shapely.Polygon(points).is_valid:
        check_pieces(points)
    else:
        with pytest.raises(ValueError, match=r"flat|crosses"):
            Shape.polygon(points)


@settings(max_examples=150)
@given(st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=15))
def test_outlines_traced_from_pixels(cells):
    for region in shapely.get_parts(
        shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in cells])
    ):
        check_pieces(list(region.exterior.coords))


def test_a_star_with_the_most_points_allowed():
    rings = regular_polygon(1024, 900), regular_polygon(1024, 500)
    check_pieces([rings[number % 2][number] for number in range(1024)])
