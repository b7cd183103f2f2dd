"""A body's mass, centroid and inertia, held to mechanics."""

import io
import math

import esper
import pytest
from pytest import approx

from ecsphys import Body, ChildOf, Health, Shape, Transform
from tests.families.helpers import child, root
from tests.helpers import angle, box, circle, floor, get, place, spawn, spin, start, step, velocity


def test_a_dumbbell_has_the_centroid_and_inertia_of_its_two_masses():
    start()
    bar = spawn(circle(2), 0, 0, body := Body(mass=1, rotates=True))
    child(bar, circle(4), 40, 0, mass=3)
    body.apply_impulse((0, 8), (0, 0))
    inertia = 1 * (2 + 30**2) + 3 * (8 + 10**2)
    assert (body.mass, body.total_mass) == (1, 4)
    assert (*body.velocity, body.spin) == approx((0, 2, -30 * 8 / inertia))
    step(60)
    assert get(bar, Transform).to_world((30, 0)) == approx((30, 2))


def test_a_part_with_no_mass_leaves_its_body_balanced_as_it_was():
    start()
    ship = spawn(circle(2), 0, 0, Body(spin=3, rotates=True))
    child(ship, box(30, 30), 40, 0)
    step(30)
    assert place(ship) == (0, 0)


def test_the_mass_of_a_root_with_no_shape_is_spread_over_its_parts():
    start()
    parts = Shape.box(10, 10), Shape.box(10, 30, offset=(20, 0))
    family, whole = (
        root(mass=8, rotates=True),
        spawn(Shape.compound(*parts), 0, 500, Body(mass=8, rotates=True)),
    )
    for part in parts:
        child(family, part)
    for entity in (family, whole):
        get(entity, Body).apply_impulse((3, 5), place(entity))
    assert spin(family) == approx(spin(whole)) != 0


def test_what_is_left_of_a_spinning_body_flies_off_as_it_was_moving():
    start()
    hub = spawn(circle(2), 0, 0, Body(spin=2, rotates=True))
    weight = child(hub, circle(2), 40, 0, mass=1)
    step(7)
    before = get(hub, Body).velocity_at(place(hub))
    esper.delete_entity(weight)
    step()
    assert abs(before) == approx(40) and velocity(hub) == approx(before) and spin(hub) == 2


def test_density_makes_the_mass_follow_the_area():
    start()
    crate = spawn(box(10, 20), 0, 0, body := Body(density=0.5))
    assert body.mass == 100
    esper.add_component(crate, box(10, 10))
    assert body.mass == 50
    child(crate, box(2, 2), 6, 0), child(crate, box(9, 9, sensor=True))
    weight = child(crate, box(2, 2), -6, 0, mass=7)
    assert (body.mass, body.total_mass) == (52, 59)
    get(weight, ChildOf).mass = 8
    body.mass = 2
    step()
    assert (body.density, body.mass, body.total_mass) == (None, 2, 10)


def test_a_ball_with_a_low_centre_of_mass_rights_itself(grid):
    start(grid, gravity=(0, -900))
    floor(friction=1)
    toy = spawn(
        circle(20, friction=1),
        0,
        20,
        Body(rotates=True, center_of_mass=(0, -10), spin_drag=9),
        angle=1,
    )
    step(600)
    assert angle(toy) == approx(0, abs=0.01) and place(toy) == approx((20, 20), abs=0.3)


def test_the_centre_of_mass_can_be_set_and_cleared_in_play():
    start()
    ball = spawn(circle(5), 0, 0, body := Body(rotates=True))
    step()
    body.center_of_mass = 10, 0
    step()
    body.spin = math.pi
    step(60)
    assert body.center_of_mass == (10, 0) and place(ball) == approx((20, 0))
    body.spin, body.center_of_mass = 0, None
    step()
    body.spin = 1
    step(60)
    assert body.center_of_mass is None and place(ball) == approx((20, 0))


@pytest.mark.parametrize("rotates", [False, True])
def test_no_fall_and_no_hit_takes_a_body_past_its_cap(rotates):
    start(gravity=(0, -900))
    drop = spawn(circle(5, bounce=1), 0, 0, Body(max_speed=100, rotates=rotates))
    for _ in range(60):
        before = place(drop)
        step()
        assert abs(velocity(drop)) <= 100 + 1e-9
    assert place(drop) - before == approx((0, -100 / 60), abs=0.05)
    spawn(circle(5), place(drop).x - 30, place(drop).y, Body(2000, mass=99))
    step()
    assert velocity(drop).x > 90 and abs(velocity(drop)) == approx(100)


@pytest.mark.parametrize("dt", [1 / 60, 1 / 25])
def test_move_to_arrives_in_the_next_step_and_pushes_what_is_in_the_way(dt):
    start()
    paddle = spawn(circle(10), 0, 0, body := Body(kinematic=True), angle=3)
    ball = spawn(circle(5), 20, 0, Body())
    body.move_to((30, 0), -3)
    assert body.velocity == approx((1800, 0))
    step(dt=dt)
    assert (*place(paddle), angle(paddle)) == approx((30, 0, math.tau - 3))
    assert place(ball).x >= 45 - 1e-6 and body.velocity == approx((30 / dt, 0))


def test_move_to_refuses_a_dynamic_body():
    start()
    spawn(circle(5), 0, 0, body := Body())
    with pytest.raises(ValueError, match="kinematic=True"):
        body.move_to((1, 1))


@pytest.mark.parametrize(("rotates", "wanted"), [(True, (1, 22)), (False, (1, 42))])
def test_a_points_velocity_is_about_the_point_that_the_body_turns_about(rotates, wanted):
    start()
    spawn(circle(5, offset=(10, 0)), 100, 0, body := Body(1, 2, spin=2, rotates=rotates))
    assert body.velocity_at((120, 0)) == approx(wanted)


@pytest.mark.parametrize(
    "settings", [{"density": 0}, {"max_speed": -1}, {"center_of_mass": (math.nan, 0)}]
)
def test_a_bad_setting_is_refused(settings):
    with pytest.raises(ValueError, match=f"Body.{next(iter(settings))}"):
        Body(**settings)


def test_a_body_that_has_lost_its_last_part_goes_on_and_can_be_saved():
    physics, ship = start(), root(vx=60, rotates=True)
    wing = child(ship, box(9, 9))
    step()
    esper.delete_entity(wing)
    esper.add_component(ship, Health(1))
    physics.save(file := io.BytesIO())
    physics.load(io.BytesIO(file.getvalue()))
    step(59)
    assert place(ship) == approx((60, 0))
