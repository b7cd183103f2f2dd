"""Which hits bounce, and by how much."""

import pytest
from pytest import approx

from ecsphys import Body, Shape
from tests.helpers import (
    DT,
    GRAVITY,
    circle,
    floor,
    picture,
    place,
    spawn,
    start,
    step,
    velocity,
)
from tests.response.rows import G, row, vxs


def test_newtons_cradle_passes_all_the_speed_across_narrow_gaps(grid):
    start(grid)
    three = row([120, 0, 0], gap=0.1, bounce=1)
    step(10)
    assert vxs(three) == approx([0, 0, 120])


def test_an_elastic_cluster_with_a_parting_pair_keeps_its_energy(grid):
    start(grid, iterations=30)
    three = row([100, 0, 20], gap=-1, bounce=1)
    step()
    assert sum(vxs(three)) == approx(100 + 20)
    assert sum(vx**2 for vx in vxs(three)) == approx(100**2 + 20**2)


def test_an_elastic_ball_keeps_returning_to_its_height(grid):
    start(grid, gravity=GRAVITY)
    floor()
    ball = spawn(circle(30, bounce=1), 0, 30 + 50, Body())
    step(600)
    heights = []
    for _ in range(60):
        step()
        heights.append(place(ball).y - 30)
    assert max(heights) == approx(50, abs=0.5)


@pytest.mark.parametrize(
    ("bounce", "steps_of_gravity", "bounces"),
    [(0.9, 2.5, False), (0.9, 3.5, True), (1, 1.4, False), (1, 1.6, True)],
)
def test_only_a_hit_above_the_threshold_bounces(grid, bounce, steps_of_gravity, bounces):
    start(grid, gravity=GRAVITY)
    floor(friction=0.5)
    shape = circle(10, bounce=bounce, friction=0.5)
    ball = spawn(shape, 0, 10.3, Body(0, -(steps_of_gravity - 1) * G * DT))
    step()
    assert (velocity(ball).y > 1e-6) == bounces


@pytest.mark.parametrize(("height", "hops"), [(0, False), (0.3, True)])
def test_an_elastic_body_with_no_friction_keeps_a_hop_that_is_too_slow_to_bounce(
    grid, height, hops
):
    start(grid, gravity=GRAVITY, sleep=False)
    floor()
    ball = spawn(circle(10, bounce=1), 0, 10 + height, Body(0, -0.4 * G * DT * hops))
    step(600)
    speeds = []
    for _ in range(10):
        step()
        speeds.append(abs(velocity(ball).y))
    assert (max(speeds) > G * DT) == hops and max(speeds) < 2.5 * G * DT


def test_a_bounce_has_no_friction(grid):
    start(grid)
    floor(friction=1)
    ball = spawn(circle(10, friction=1, bounce=0.5), 0, 10.5, Body(100, -60))
    step()
    assert velocity(ball) == approx((100, 30))


def test_a_ball_keeps_its_speed_round_a_concave_arc(grid):
    start(grid)
    picture("PQ\nLJ", size=100, outside="solid")
    ball = spawn(circle(20), 100, 20, Body(300, 0))
    step(200)
    assert (place(ball) - (100, 100)).length == approx(80)
    assert velocity(ball).length == approx(300, rel=0.01)


@pytest.mark.parametrize("height", [5, 14, 15.2, 16])
def test_keeping_energy_never_changes_the_speed_along_a_smooth_floor(height):
    start(gravity=(0, -900))
    floor(friction=0)
    ball = spawn(circle(15, bounce=1, friction=0), 0, height, Body(40))
    step(120)
    assert velocity(ball).x == approx(40)


@pytest.mark.parametrize("slope", [0.03, 0.08])
def test_a_heavy_box_that_is_nudged_about_in_a_dip_drains_no_energy(slope):
    start(gravity=(0, -900))
    elastic = {"bounce": 1, "friction": 0}
    for side in (-100, 100):
        corners = [(0, 0), (side, 100 * slope), (side, -40), (0, -40)]
        spawn(Shape.polygon(corners, **elastic), 0, 0)
        spawn(Shape.box(20, 400, **elastic), 0.7 * side, 100)
    box = spawn(Shape.box(20, 20, **elastic), 0, 10 + 10 * slope, Body(mass=300))
    ball = spawn(circle(4, **elastic), -30, 60, Body(600))

    def energy():
        masses = (box, 300), (ball, 1)
        return sum(m * (velocity(e).length ** 2 / 2 + 900 * place(e).y) for e, m in masses)

    first = energy()
    step(3000)
    assert energy() == approx(first, rel=0.01)
