"""The part of a step before two bodies touch."""

import esper
from pytest import approx

from ecsphys import Body, MotionSystem
from tests.helpers import (
    DT,
    block,
    box,
    circle,
    floor,
    place,
    spawn,
    start,
    step,
    velocity,
)
from tests.response.rows import row, vxs, xs


def test_a_body_closes_its_gap_in_the_step_of_the_hit(grid):
    start(grid)
    block(11, 50, -50, 50)
    crate = row([2 / DT])
    step()
    assert xs(crate) == approx([1])


def test_an_inelastic_hit_ends_at_a_common_velocity_in_its_own_step(grid):
    start(grid)
    pair = row([120, 0], gap=1)
    step()
    assert vxs(pair) == approx([60, 60])


def test_a_body_that_stops_just_short_keeps_its_speed(grid):
    start(grid)
    pair = row([120, 0], gap=120 * DT + 0.1)
    step()
    assert vxs(pair) == approx([120, 0])


def test_a_body_pushed_across_a_gap_shares_its_momentum_with_the_next(grid):
    start(grid, iterations=30)
    three = row([120, 0, 0], gap=0.1)
    step()
    assert vxs(three) == approx([40, 40, 40])


def test_friction_acts_only_from_the_moment_of_the_touch(grid):
    start(grid)
    floor(friction=1)
    crate = spawn(box(20, 20, friction=1), 0, 10 + 60 * DT / 2, Body(40, -60))
    step()
    # It lands half way through the step, and a normal impulse of 60 can stop a slide of 40.
    assert place(crate) == approx((40 * DT / 2, 10))
    assert velocity(crate) == approx((0, 0))


def test_touching_circles_push_along_the_line_of_centres_that_they_began_with(grid):
    start(grid)
    driven, idle = spawn(circle(10), 0, 0, Body(120, 120)), spawn(circle(10), 20, 0, Body())
    step()
    assert (*velocity(driven), *velocity(idle)) == approx((60, 120, 60, 0))


def test_a_body_that_the_step_did_not_move_is_not_moved_back(grid):
    start(grid)
    esper.remove_processor(MotionSystem)
    floor(friction=1)
    crate = spawn(box(20, 20, friction=1), 0, 9, Body(40, -60))
    step()
    assert (*place(crate), *velocity(crate)) == approx((0, 10, 0, 0))
