"""Rounded polygons, hulls, chains, turned and scaled shapes, and distances, held to shapely."""

import math
import random

import pytest
import shapely
from pytest import approx
from shapely import affinity

from ecsphys import Body, Shape, Transform, Vec2, distance
from tests.helpers import place, spawn, start, step, velocity

ELL = [(0, 0), (30, 0), (30, 10), (10, 10), (10, 25), (0, 25)]
SHAPES = {
    "circle": Shape.circle(7, offset=(3, 1)),
    "box": Shape.box(20, 8, offset=(3, 1)),
    "turned box": Shape.box(20, 8, angle=0.4, offset=(3, 1)),
    "rounded box": Shape.box(20, 8, 3),
    "capsule": Shape.capsule(4, 20, angle=1),
    "segment": Shape.segment((0, 0), (9, 5), 2),
    "concave": Shape.polygon(ELL, angle=-0.3),
    "rounded concave": Shape.polygon(ELL, 2),
    "hull": Shape.hull([*ELL, (5, 5)], 1),
    "chain": Shape.chain(ELL, radius=1.5),
    "compound": Shape.compound(Shape.box(9, 4, angle=0.5), Shape.circle(3, offset=(6, 0)), angle=1),
}
each_shape = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


def figure(shape, at=None):
    at = at or Transform()
    cores = ((shapely.MultiPoint([*map(at.to_world, p)]).convex_hull, r) for p, r in shape.pieces)
    return shapely.union_all([core.buffer(r, quad_segs=256) if r else core for core, r in cores])


def test_a_rounded_box_keeps_its_size_and_a_rounded_polygon_grows():
    assert figure(Shape.box(20, 8, 3)).bounds == approx((-10, -4, 10, 4))
    assert figure(Shape.polygon(ELL, 2)).bounds == approx((-2, -2, 32, 27))
    assert Shape.box(8, 8, 4).pieces == Shape.circle(4).pieces
    assert Shape.box(8, 20, 4).pieces == Shape.capsule(4, 20).pieces


@pytest.mark.parametrize("name", ["rounded box", "rounded concave", "hull", "turned box"])
def test_area_and_centroid_are_those_of_the_outline(name):
    shape = SHAPES[name]
    assert shape.area == approx(figure(shape).area, rel=1e-5)
    assert shape.centroid == approx(figure(shape).centroid.coords[0], abs=1e-4)


def test_a_hull_is_shapelys():
    rng = random.Random(1)
    for _ in range(30):
        points = [(rng.randint(0, 9), rng.randint(0, 9)) for _ in range(rng.randint(9, 30))]
        assert figure(Shape.hull(points)).equals(shapely.MultiPoint(points).convex_hull)


@each_shape
@pytest.mark.parametrize("scale", [(2, 2), (-1, 1), (1, -1), (-2, -2), (3, 1), (-1, 0.5)])
def test_a_scaled_shape_is_its_figure_scaled(shape, scale):
    wanted, found = affinity.scale(figure(shape), *scale, origin=(0, 0)), shape.scaled(*scale)
    allowed = 1e-5 if abs(scale[0]) == abs(scale[1]) else 0.01
    assert figure(found).symmetric_difference(wanted).area <= allowed * wanted.area


def test_scaling_keeps_the_options_and_a_mirror_turns_a_belt_round():
    flipped = Shape.box(4, 2, layer=4, sensor=True, surface_speed=9).scaled(-1, 1)
    assert flipped == Shape.box(4, 2, layer=4, sensor=True, surface_speed=-9)


@each_shape
def test_a_repr_makes_the_shape_again(shape):
    assert eval(repr(shape), {"Shape": Shape, "Vec2": Vec2}) == shape


@each_shape
def test_distances_are_shapelys(shape):
    rng = random.Random(repr(shape))
    for other in [*SHAPES.values(), Shape.segment((0, 0), (9, 0))] * 3:
        a, b = (Transform(*(rng.uniform(-30, 30) for _ in range(3))) for _ in range(2))
        gap, one, two = distance(shape, a, other, b), figure(shape, a), figure(other, b)
        assert gap.point_a - gap.point_b == approx(gap.normal * gap.distance, abs=1e-9)
        assert max(gap.distance, 0) == approx(one.distance(two), abs=1e-3)
        if gap.distance > 0:
            assert one.distance(shapely.Point(gap.point_a)) < 1e-3
            assert two.distance(shapely.Point(gap.point_b)) < 1e-3
        else:
            a.position -= gap.normal * gap.distance
            assert distance(shape, a, other, b).distance == approx(0, abs=1e-6)


def test_overlapping_circles_have_a_negative_distance_between_their_deepest_points():
    gap = distance(Shape.circle(5), Transform(8, 0), Shape.circle(5), Transform())
    assert gap == (-2, (3, 0), (5, 0), (1, 0))


@pytest.mark.parametrize("rotates", [False, True])
def test_a_rounded_box_slides_along_a_chain_and_rests_on_another(grid, rotates):
    start(grid, gravity=(0, -900))
    spawn(Shape.chain([(x, 0) for x in range(-50, 700, 7)], friction=0), 0, 0)
    slider = spawn(Shape.box(20, 10, 3), 0, 5, Body(300, rotates=rotates))
    pile = [spawn(Shape.box(20, 10, 3), -30, 5 + 11 * n, Body(rotates=rotates)) for n in range(3)]
    step(120)
    assert velocity(slider) == approx((300, 0), abs=0.01)
    assert place(pile[-1]) == approx((-30, 25), abs=0.1)


def test_a_turned_one_way_shape_blocks_from_its_own_top():
    start()
    spawn(Shape.box(99, 2, one_way=True, angle=math.pi / 2), 0, 0)
    blocked, free = (spawn(Shape.circle(3), -x, x, Body(3 * x)) for x in (20, -20))
    step(60)
    assert (place(blocked).x, place(free).x) == approx((-4, -40))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Shape.circle(1).scaled(0), "x is 0"),
        (lambda: Shape.circle(1).scaled(1, math.nan), "scale's y"),
        (lambda: Shape.box(8, 4, 3), "at most 2"),
        (lambda: Shape.hull([(0, 0), (1, 1), (2, 2)]), "one line"),
        (lambda: Shape.chain([(0, 0), (0, 0)]), "1 distinct points"),
        (lambda: Shape.chain([(x, 0) for x in range(2000)]), "1,999 segments"),
        (lambda: Shape.circle(1, group=2**70), "group"),
    ],
)
def test_bad_input_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
