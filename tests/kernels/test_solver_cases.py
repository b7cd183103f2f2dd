"""One small scene for each special case of the contact solver, which fails without that case.

Each expects what mechanics gives. Nothing has friction or restitution unless it says so, and masses
are 1.
"""

import math

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Character, MotionSystem, Projectile, Shape, Transform, Vec2
from tests.helpers import (
    DT,
    GRAVITY,
    Between,
    block,
    box,
    circle,
    floor,
    get,
    picture,
    place,
    spawn,
    start,
    step,
    velocity,
)

G = -GRAVITY[1]


def row(speeds, gap=0, **options):
    """Boxes 20 wide along the x axis, the first at the origin."""
    shape = box(20, 20, **options)
    return [spawn(shape, (20 + gap) * n, 0, Body(vx)) for n, vx in enumerate(speeds)]


def stack(count, **options):
    """Boxes 20 high, flush with each other and with a floor."""
    floor(**options)
    return [spawn(box(20, 20, **options), 0, 10 + 20 * n, Body()) for n in range(count)]


def xs(entities):
    return [place(entity).x for entity in entities]


def vxs(entities):
    return [velocity(entity).x for entity in entities]


def top_speed(physics):
    return np.abs(physics.bodies().velocity).max()


# Speculative contacts: the part of a step before the touch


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


# Restitution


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


@pytest.mark.parametrize(("steps_of_gravity", "bounces"), [(2.5, False), (3.5, True)])
def test_only_a_hit_above_the_restitution_threshold_bounces(grid, steps_of_gravity, bounces):
    start(grid, gravity=GRAVITY)
    floor()
    ball = spawn(circle(10, bounce=1), 0, 10.3, Body(0, -(steps_of_gravity - 1) * G * DT))
    step()
    assert (velocity(ball).y > 1e-6) == bounces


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


# Convergence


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


# Terrain that a body is not touching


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


# Position correction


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


# Swept bodies


@pytest.mark.parametrize("bullet_first", [False, True])
def test_a_projectile_shares_its_momentum_with_its_target(grid, bullet_first):
    start(grid)
    first, second = esper.create_entity(Transform()), esper.create_entity(Transform())
    bullet, target = (first, second) if bullet_first else (second, first)
    for part in (Transform(-50, 0), circle(1), Body(6000, 0), Projectile()):
        esper.add_component(bullet, part)
    for part in (circle(10), Body(mass=9)):
        esper.add_component(target, part)
    step()
    assert velocity(target) == approx((6000 / (1 + 9), 0))


def test_a_velocity_set_after_detection_outlasts_the_sweep(grid):
    start(grid)
    block(50, 60, -50, 50)
    ball = spawn(circle(4), 0, 0, Body(6000, 0))
    Between(lambda: setattr(get(ball, Body), "velocity", (-30, 20)))
    step()
    assert (*place(ball), *velocity(ball)) == approx((46, 0, -30, 20))


# Characters


def character(x=0, y=10, vx=0, **options):
    return spawn(box(20, 20, **options), x, y, Body(vx), Character())


def steep_wedge(x, vx=0):
    """It has no gravity. Its right face rises at 63 degrees, through (x, 0)."""
    points = [(-60, -5), (2.5, -5), (-20, 40), (-60, 40)]
    return spawn(Shape.polygon(points, friction=0), x, 0, Body(vx, gravity_scale=0))


def character_and_wedge(character_first, x, vx=0):
    """The wedge is on the character's left, and passes through the floor."""
    block(-500, 500, -50, 0, layer=2, mask=4)
    makers = [lambda: character(layer=4), lambda: steep_wedge(x, vx)]
    if character_first:
        return [make() for make in makers]
    return [make() for make in reversed(makers)][::-1]


def test_a_load_does_not_push_a_character_down_a_slope(grid):
    start(grid, gravity=GRAVITY)
    spawn(Shape.polygon([(-210, -100), (190, -100), (190, 100)]), 20, 0)
    hero = character()
    spawn(box(200, 20), 0, 30, Body(mass=5))
    step(30)
    assert place(hero) == approx((0, 10), abs=0.01)


@pytest.mark.parametrize("character_first", [False, True])
def test_a_steep_face_pushes_a_standing_character_level(grid, character_first):
    start(grid, gravity=GRAVITY)
    hero, wedge = character_and_wedge(character_first, -15, vx=60)
    step(20)
    assert (*velocity(hero), *velocity(wedge)) == approx((30, 0, 30, 0), abs=1e-6)
    assert get(hero, Character).on_wall


def test_that_level_push_clears_the_whole_overlap(grid):
    start(grid, gravity=GRAVITY)
    hero, wedge = character_and_wedge(True, -30)
    step()
    get(wedge, Transform).x = -10 + 2
    step()
    assert (place(hero).x, place(wedge).x) == approx((1, -9))


def test_a_body_on_a_characters_head_is_a_ceiling_with_no_friction(grid):
    start(grid, gravity=GRAVITY)
    floor(friction=1)
    hero = character(vx=60, friction=1)
    plank = spawn(box(200, 20, friction=1), 0, 30, Body())
    step(30)
    assert vxs([hero, plank]) == approx([60, 0])
    assert get(hero, Character).on_ceiling


def test_nothing_bounces_off_a_character(grid):
    start(grid)
    pair = [spawn(circle(10, bounce=1), -21, 10, Body(120, 0)), character()]
    step(5)
    assert vxs(pair) == approx([60, 60])


def test_a_character_falls_freely_down_a_face_too_steep_to_stand_on(grid):
    start(grid, gravity=GRAVITY)
    spawn(Shape.polygon([(-100, 300), (-100, -300), (100, -300)]), -10, 0)
    hero, steps = character(), 20
    step(steps)
    drop = G * DT**2 * steps * (steps + 1) / 2
    assert place(hero) == approx((drop / 3, 10 - drop))
    assert velocity(hero) == approx((0, -G * DT * steps))


def test_terrain_that_squeezes_a_character_moves_it_but_gives_it_no_speed(grid):
    start(grid, gravity=GRAVITY)
    block(10, 90, 10, 30, Body(0, -120, kinematic=True))
    spawn(circle(20), -30, 5, Body(60, 0, kinematic=True))
    hero = spawn(circle(10), 0, 10, Body(), Character())
    step(2)
    assert place(hero).y > 10
    assert velocity(hero).x == 0 and -2 * G * DT <= velocity(hero).y <= 0


def test_a_character_and_a_crate_ride_one_platform_without_pushing_each_other(grid):
    start(grid, gravity=GRAVITY)
    floor(Body(60, 0, kinematic=True))
    hero = character()
    step()
    crate = spawn(box(20, 20), place(hero).x - 19.99, 10, Body(60, 0))
    step(10)
    assert vxs([hero, crate]) == approx([0, 60])  # a character's is relative to its floor


def test_a_character_on_a_sinking_raft_gains_no_vertical_speed_of_its_own(grid):
    start(grid, gravity=GRAVITY)
    block(-50, 50, -20, 0, Body(0, 30, gravity_scale=0))
    hero = character()
    step()
    assert get(hero, Character).on_floor
    assert velocity(hero).y == approx(0)
