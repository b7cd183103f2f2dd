"""Overlaps are cleared, and no body is pushed through terrain for it."""

import math

import esper
from pytest import approx

from ecsphys import Body, Shape, Transform, Vec2
from tests.helpers import (
    block,
    box,
    circle,
    get,
    place,
    spawn,
    start,
    step,
)
from tests.response.rows import row, stack, xs


def test_a_body_pushed_back_to_the_wall_that_it_left_stops_those_that_push(grid):
    start(grid, iterations=100)
    block(-50, -10, -50, 50)
    three = row([60, -180, -180])
    step()
    assert xs(three) == approx([0, 20, 40], abs=1e-4)


def test_the_constraint_of_that_wall_is_warm_started_too(grid):
    physics = start(grid, iterations=1000)
    block(-50, -10, -50, 50)
    speeds = [60, -120, -120, -120]
    four = row(speeds)
    for iterations in (1000, 1000, 1000, 1):
        physics.configure(iterations=iterations)
        physics.set_velocities(four, [(vx, 0) for vx in speeds])
        step()
    assert xs(four) == approx([0, 20, 40, 60], abs=1e-4)


def test_a_position_correction_does_not_push_a_body_through_a_wall(grid):
    start(grid)
    spawn(Shape.segment((0, -50), (0, 50)), -3, 0)
    small = spawn(box(4, 4), 0, 0, Body())
    spawn(box(40, 40), 10, 0, Body(mass=1000))
    step()
    assert place(small) == approx((-1, 0))


def star(overlap):
    """A circle that three others overlap, evenly spaced around it."""
    arms = [Vec2(20 - overlap, 0).rotated(math.tau * n / 3) for n in range(3)]
    return [spawn(circle(10), *at, Body()) for at in [(0, 0), *arms]]


def test_a_crowd_sheds_its_overlap_over_several_steps(grid):
    start(grid)
    hub, *others = star(overlap=4)
    step()
    assert all(16 < (place(other) - place(hub)).length < 18 for other in others)
    step(60)
    assert [(place(other) - place(hub)).length for other in others] == approx([20] * 3, abs=0.01)


def test_a_deep_crowd_spreads_out_by_warm_starting_its_position_impulses(grid):
    physics = start(grid)
    for cell in range(144):
        spawn(circle(10), 18 * (cell % 12), 18 * (cell // 12), Body())
    step(40)
    assert physics.contacts().depth.max(initial=0) < 0.05 * 2


def test_bodies_that_are_not_in_a_crowd_are_parted_no_further_than_touching(grid):
    start(grid)
    _, upper = stack(2)
    get(upper, Transform).y -= 12
    step(10)
    assert place(upper).y == approx(30)


def test_position_correction_starts_with_a_body_already_out_of_the_terrain(grid):
    start(grid)
    lower, upper = stack(2)
    for crate in (lower, upper):
        get(crate, Transform).y -= 8
    step()
    # The floor takes back the lower box's share, so each of three iterations halves the overlap.
    assert place(lower).y == approx(10)
    assert place(upper).y >= 30 - 8 / 2**3 - 1e-6


def test_a_crushed_box_is_not_pushed_deeper_into_the_kinematic_body(grid):
    start(grid)
    block(-500, 500, 15, 500, Body(kinematic=True))
    _, upper = stack(2)
    get(upper, Transform).y = 12
    step(10)
    assert place(upper).y == approx(12)


def test_a_pair_that_leaves_a_crowd_is_not_pulled_together(grid):
    start(grid)
    hub, kept, *others = star(overlap=4)
    step()
    for other in others:
        esper.delete_entity(other)
    get(hub, Transform).position, get(kept, Transform).position = (0, 0), (20.1, 0)
    step()
    assert xs([hub, kept]) == approx([0, 20.1])
