"""Force fields and explosions."""

import math

import esper
import pytest
from pytest import approx

from ecsphys import Body, ChildOf, ForceField, LimitError, Projectile, Shape
from tests.helpers import (
    asleep,
    block,
    floor,
    get,
    place,
    spawn,
    spin,
    start,
    step,
    tumbler,
    velocity,
)
from tests.matter.helpers import flat, ground


@pytest.mark.parametrize("extra", [[], [Projectile()]])
@pytest.mark.parametrize("rotates", [False, True])
def test_a_wind_accelerates_any_mass_alike_from_the_first_step(grid, extra, rotates):
    start(grid)
    block(-500, 500, -500, 500, ForceField((120, 60)), sensor=True, mask=1)
    light, heavy, masked, outside = (
        spawn(Shape.circle(5, layer=layer), 0, y, Body(mass=mass, rotates=rotates), *extra)
        for y, mass, layer in ((0, 1, 1), (50, 99, 1), (100, 1, 2), (600, 1, 1))
    )
    step(30)
    assert [velocity(light), velocity(heavy)] == [approx((60, 30))] * 2
    assert velocity(masked) == velocity(outside) == (0, 0)


def test_many_fields_each_act_on_their_own_bodies_and_add_up():
    start()
    block(-10, 5000, -50, 50, ForceField((0, 60)), sensor=True)
    balls = [spawn(Shape.circle(3), 40 * n, 0, Body()) for n in range(100)]
    for n in range(100):
        spawn(Shape.circle(15, sensor=True), 40 * n, 0, ForceField((60 * n, 0)))
    step()
    assert [velocity(ball) for ball in balls] == [approx((n, 1)) for n in range(100)]


@pytest.mark.parametrize("rotates", [False, True])
def test_a_pull_holds_a_moon_in_its_orbit(rotates):
    start()
    spawn(Shape.circle(1000, sensor=True), 0, 0, ForceField(pull=100))
    moon = spawn(Shape.circle(5), 400, 0, Body(0, 200, rotates=rotates))
    step(round(60 * math.tau * 2))
    assert place(moon) == approx((400, 0), abs=25)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_bouncy_crate_comes_to_rest_under_a_field_as_under_gravity(rotates):
    start(sleep=True)
    floor(friction=0.5)
    zone = block(-500, 500, -500, 500, ForceField((0, -900)), sensor=True)
    crate = spawn(Shape.box(20, 20, bounce=0.5), 0, 100, Body(rotates=rotates))
    step(240)
    assert asleep(crate) and place(crate).y == approx(10, abs=0.05)
    get(zone, ForceField).acceleration = 0, 1
    step(120)
    assert place(crate).y == approx(12, abs=0.1)


def test_a_magnet_pulls_others_and_not_its_own_family():
    start()
    hero, coin = (spawn(Shape.circle(5), x, 0, Body()) for x in (0, 80))
    esper.create_entity(
        ChildOf(hero, (10, 0)), Shape.circle(100, sensor=True), ForceField(pull=600)
    )
    step()
    assert (velocity(hero), velocity(coin)) == ((0, 0), approx((-10, 0)))


def test_a_blast_falls_off_with_distance_and_moves_only_dynamic_bodies(grid):
    physics = start(grid)
    near, far, beyond, masked = (
        spawn(Shape.circle(10, layer=layer), *at, Body(mass=2))
        for at, layer in (((30, 0), 1), ((0, -85), 1), ((-111, 0), 1), ((0, 30), 2))
    )
    lift = spawn(Shape.circle(3), -20, 20, Body(kinematic=True))
    assert physics.explode((0, 0), 100, 1000, mask=1) == [near, far]
    assert [velocity(near), velocity(far)] == [approx((400, 0)), approx((0, -125))]
    assert {velocity(each) for each in (beyond, masked, lift)} == {(0, 0)}


def test_a_blast_spins_a_plank_that_it_strikes_off_centre_and_wakes_it():
    physics = start(sleep=True)
    plank = tumbler(shape := Shape.box(100, 10), 0, 0, mass=3)
    step(40)
    assert asleep(plank)
    physics.explode((30, -55), 100, 600)
    assert (*velocity(plank), spin(plank)) == approx((0, 100, 30 * 100 / shape.moment))
    assert not asleep(plank)


@pytest.mark.parametrize(
    ("height", "shielded", "struck"), [(60, True, False), (60, False, True), (8, True, True)]
)
def test_a_wall_shields_only_what_it_wholly_hides(grid, height, shielded, struck):
    physics = start(grid)
    block(20, 22, 0, height)
    crate = tumbler(Shape.box(20, 20), 40, 10)
    assert physics.explode((0, 2), 100, 100, shielded=shielded) == [crate] * struck


@pytest.mark.parametrize(("y", "struck"), [(100, True), (96, True), (40, False)])
def test_a_blast_just_in_the_ground_is_not_shielded_by_it(y, struck):
    physics = start(gravity=(0, -900))
    ground(flat())
    crate = tumbler(Shape.box(20, 20), 150, 110)
    step(20)
    assert physics.explode((100, y), 100, 100) == [crate] * struck


def test_a_blast_inside_a_family_throws_its_root_once():
    physics = start()
    ship = spawn(Shape.circle(10), 0, 0, Body())
    esper.create_entity(ChildOf(ship, (12, 0)), Shape.circle(5))
    assert physics.explode((0, 0), 50, 70) == [ship] and velocity(ship) == (0, 70)


def test_a_bad_blast_changes_nothing():
    physics = start()
    heavy, light = (spawn(Shape.circle(5), x, 0, Body(mass=m)) for x, m in ((-20, 1), (20, 1e-9)))
    with pytest.raises(LimitError, match=f"entity {light}"):
        physics.explode((0, 0), 100, 100)
    with pytest.raises(ValueError, match="radius"):
        physics.explode((0, 0), 0, 100)
    assert velocity(heavy) == (0, 0)
