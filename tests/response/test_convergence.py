"""Warm starts, over-relaxation and mass ratios in the projection solver."""

import numpy as np
import pytest
from pytest import approx

from ecsphys import Body
from tests.helpers import (
    DT,
    GRAVITY,
    block,
    box,
    place,
    spawn,
    start,
    step,
    velocity,
)
from tests.response.rows import G, row, stack


def top_speed(physics):
    return np.abs(physics.bodies().velocity).max()


def settled_stack(grid, count, **options):
    """A stack whose impulses have converged, with a solver now too weak to find them again."""
    physics = start(grid, gravity=GRAVITY, iterations=1000)
    boxes = stack(count, **options)
    step(5)
    physics.configure(iterations=1)
    return physics, boxes


def test_a_warm_start_holds_a_stack_up_with_one_iteration(grid):
    physics, _ = settled_stack(grid, 6)
    step()
    assert top_speed(physics) == approx(0, abs=1e-6)


def test_a_warm_start_keeps_the_friction_impulse(grid):
    physics, _ = settled_stack(grid, 6, friction=1)
    physics.configure(gravity=(G / 2, -G), iterations=1000)
    step(5)
    physics.configure(iterations=1)
    step()
    assert top_speed(physics) == approx(0, abs=1e-6)


@pytest.mark.parametrize("ratio", [0.25, 4])
def test_a_warm_start_scales_with_the_length_of_the_step(grid, ratio):
    physics, _ = settled_stack(grid, 6)
    step(dt=DT * ratio)
    assert top_speed(physics) == approx(0, abs=1e-6)


def test_an_impact_in_a_tiny_step_is_not_scaled_up_into_an_explosion(grid):
    physics = start(grid)
    block(-50, -9.99, -50, 50)
    row([-120] * 30, gap=-0.01)
    step(dt=1e-8)
    step()
    assert top_speed(physics) < 120


def test_the_impulse_of_a_bounce_is_not_used_as_a_warm_start(grid):
    physics = start(grid, gravity=GRAVITY, iterations=100)
    boxes = stack(2, bounce=0.05)
    physics.set_velocities(boxes, [(0, -120), (0, -240)])
    step()
    rebound = top_speed(physics)
    physics.configure(iterations=1)
    step()
    assert top_speed(physics) <= rebound


def test_over_relaxation_stills_a_tall_stack_within_a_second(grid):
    physics = start(grid, gravity=GRAVITY)
    stack(20)
    step(60)
    for _ in range(30):
        step()
        assert top_speed(physics) < 0.01 * G * DT


def test_the_last_iterations_do_not_overshoot(grid):
    """The two constraints of a corner are independent, so a plain iteration solves them exactly."""
    physics = start(grid, gravity=(-G, -G))
    block(-50, -10, 0, 100)
    stack(1)
    step(5)
    physics.configure(gravity=(-2 * G, -2 * G))
    step()
    assert top_speed(physics) == approx(0, abs=1e-9)


def test_a_high_mass_ratio_does_not_crush_the_light_body(grid):
    start(grid, gravity=GRAVITY)
    stack(1)
    heavy = spawn(box(20, 20), 0, 30, Body(0, -120, mass=1000))
    step()
    assert place(heavy).y == approx(30, abs=0.1)
    assert abs(velocity(heavy).y) < 0.05 * 120


def test_terrain_constraints_hold_even_if_the_solver_has_not_converged(grid):
    start(grid, iterations=1)
    block(-50, -10, -50, 50)
    nearest, *_ = row([-120] * 4)
    step()
    assert velocity(nearest).x == approx(0)
