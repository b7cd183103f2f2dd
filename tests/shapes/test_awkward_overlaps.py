"""Overlaps that are easy to get wrong: either winding, one centre, containment, mere touches."""

import pytest
from pytest import approx

from ecsphys import Body, Shape, Transform, collide
from tests.helpers import Log, block, box, circle, hits, place, spawn, start, step, velocity

NOTCHED = [(-13.25, -7.51), (-13.25, 7.51), (0.77, 7.51), (-3, 0.41), (0.77, -7.51)]


@pytest.mark.parametrize("order", [1, -1])
def test_winding(order):
    triangle = Shape.polygon([(1, -70), (-60, 46), (60, 46)][::order])
    turned = Transform(750, 294, 2.7174)
    assert collide(circle(67), Transform(444, 571), triangle, turned) is None
    assert collide(circle(67), Transform(700, 330), triangle, turned) is not None


def test_same_centre(grid):
    start(grid)
    a, b = spawn(circle(10), 100, 100, Body()), spawn(circle(10), 100, 100, Body())
    step()
    [hit] = hits(a)
    alone = collide(circle(10), Transform(100, 100), circle(10), Transform(100, 100))
    assert hit.depth == alone.depth == 20
    assert hit.normal == alone.normal == (0, 1)
    assert (place(a) - place(b)).length == approx(20)
    assert (place(a) + place(b)) / 2 == approx((100, 100))


@pytest.mark.parametrize(("shape", "x", "push"), [(box(10, 10), 15, -20), (circle(4), 10, -14)])
def test_containment(grid, shape, x, push):
    overlap = collide(shape, Transform(x, 45), box(100, 100), Transform(50, 50))
    assert overlap.penetration == approx((push, 0))
    start(grid)
    block(0, 100, 0, 100)
    body = spawn(shape, x, 45, Body())
    step()
    assert [hit.penetration for hit in hits(body)] == [approx((push, 0))]
    assert place(body) == approx((x + push, 45))


def test_concave(grid):
    polygon = Shape.polygon(NOTCHED)
    overlap = collide(circle(1), Transform(-13.75, 0), polygon, Transform())
    assert overlap.penetration == approx((-0.5, 0))
    assert collide(circle(1), Transform(0, 0.41), polygon, Transform()) is None
    start(grid)
    spawn(polygon, 0, 0)
    behind, in_notch = spawn(circle(1), -13.75, 0, Body()), spawn(circle(1), 0, 0.41, Body())
    step()
    assert [hit.penetration for hit in hits(behind)] == [approx((-0.5, 0))]
    assert hits(in_notch) == []


def test_bad_outline():
    with pytest.raises(ValueError, match="height must be more than 0"):
        Shape.box(10, 0)
    with pytest.raises(ValueError, match="crosses itself"):
        Shape.polygon([(0, 0), (10, 10), (10, 0), (0, 10)])


def test_untidy_outline():
    untidy = Shape.polygon([(0, 0), (5, 0), (10, 0), (10, 10), (10, 10), (0, 10), (0, 0)])
    clean = Shape.polygon([(0, 0), (10, 0), (10, 10), (0, 10)])
    assert untidy == clean
    assert untidy.pieces == clean.pieces


@pytest.mark.parametrize("steps", [1, 60])
def test_touching(grid, steps):
    physics = start(grid)
    block(16, 48, 0, 32, friction=1)
    body = block(0, 16, 32, 48, Body(0, -40 * 60 / steps), friction=1)
    for _ in range(steps):
        step()
        assert physics.hits == []
    assert place(body) == approx((8, 0))
    assert velocity(body) == (0, -40 * 60 / steps)


@pytest.mark.parametrize("at", [64, 0, -64])
def test_duplicate_pairs(grid, at):
    physics, log = start(grid, cell_size=64), Log()
    spawn(circle(10), at, at, Body(1, 0))
    spawn(box(20, 20, sensor=True), at, at)
    step(3)
    assert (physics.stats.pairs, len(physics.hits), len(log.begins)) == (1, 1, 1)
