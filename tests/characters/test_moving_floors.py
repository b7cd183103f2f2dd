"""What characters and the floors that move under them do to each other."""

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Character, Disabled, RevoluteJoint, Shape, WeldJoint
from tests.helpers import angle, block, floor, get, join, place, spawn, start, step, velocity

HERO = Shape.box(24, 40)


@pytest.fixture(autouse=True)
def physics(grid):
    return start(grid, gravity=(0, -2200))


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("height", [100, 103, 106, 109])
def test_a_landing_gives_a_loose_floor_its_momentum(hertz, rotates, height):
    raft = spawn(Shape.box(100, 20), 0, 0, Body(mass=3, rotates=rotates, gravity_scale=0))
    hero = spawn(HERO, 0, height, Body(0, -600), Character())
    step(hertz // 5, 1 / hertz)
    assert get(hero, Character).floor_entity == raft
    assert velocity(raft).y == approx(-(600 + 2200 / 5) / 4, rel=0.05)


def throw_of(hertz, jumper_walks, load_walks):
    """How high a load is thrown by one that lands on the other end of a seesaw."""
    esper.clear_database()
    floor(friction=0.5)
    plank = spawn(Shape.box(300, 10), 0, 40, Body(mass=2, rotates=True))
    join(RevoluteJoint(None, plank, (0, 40)))
    parts = (Body(), Character()) if load_walks else (Body(rotates=True),)
    load = spawn(Shape.box(32, 32), -120, 61, *parts)
    step(hertz, 1 / hertz)
    spawn(HERO, 120, 320, Body(mass=5), *[Character()] * jumper_walks)
    heights = []
    for _ in range(2 * hertz):
        step(1, 1 / hertz)
        heights.append(place(load).y)
    return max(heights) - heights[0]


@pytest.mark.parametrize("load_walks", [False, True])
def test_a_seesaw_throws_its_load_much_as_it_does_for_crates(hertz, load_walks):
    assert throw_of(hertz, True, load_walks) == approx(throw_of(240, False, False), rel=0.3)


def test_a_rider_does_not_pump_a_balance(hertz, physics):
    physics.configure(gravity=(0, -900))
    beam = spawn(Shape.box(300, 8), 0, 0, Body(mass=2, rotates=True))
    join(RevoluteJoint(None, beam, (0, 0)))
    join(WeldJoint(beam, spawn(Shape.circle(5), 0, -200, Body(mass=3, rotates=True)), (0, 0)))
    body, angles = Body(), []
    spawn(HERO, 100, 24, body, Character())
    for _ in range(12 * hertz):
        body.vx = 0
        step(1, 1 / hertz)
        angles.append(angle(beam))
    assert np.ptp(angles[8 * hertz :]) == approx(np.ptp(angles[: 4 * hertz]), rel=0.05)


def test_one_that_loses_ground_on_a_conveyor_still_pushes_a_crate(hertz):
    floor(friction=0.5, surface_speed=-200)
    spawn(Shape.box(32, 32), 28, 16, Body(mass=5))
    hero = spawn(HERO, 0, 20, body := Body(), Character(push_force=50_000))
    places = []
    for _ in range(2 * hertz):
        body.vx = 150
        step(1, 1 / hertz)
        places.append(place(hero).x)
    assert places[-1] - places[hertz - 1] == approx(-50, abs=1)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_lift_crushes_it_against_a_crate_under_a_ceiling(hertz, rotates):
    block(-200, 200, 120, 140)
    block(-100, 100, -20, 0, Body(0, 60, kinematic=True))
    spawn(HERO, 0, 20, Body(), character := Character())
    spawn(Shape.box(32, 40), 0, 60, Body(rotates=rotates))
    step(hertz // 2, 1 / hertz)
    assert not character.crushed
    step(round(0.3 * hertz), 1 / hertz)
    assert character.crushed


def test_a_floor_that_is_disabled_and_enabled_between_steps_still_carries(physics):
    platform = spawn(Shape.box(400, 20), 0, -10, Body(60, kinematic=True))
    hero = spawn(HERO, 0, 20, Body(), Character())
    step(5)
    esper.add_component(platform, Disabled())
    physics.at_point((0, 0))
    spawn(Shape.circle(1), 0, 500)  # it takes the platform's row
    physics.at_point((0, 0))
    esper.remove_component(platform, Disabled)
    before = place(hero).x
    step()
    assert place(hero).x - before == approx(1)


@pytest.mark.parametrize("ghost", [None, Shape.box(24, 40, sensor=True)])
def test_a_character_with_no_solid_shape_is_on_no_floor(ghost):
    floor()
    hero = spawn(HERO, 0, 20, Body(), character := Character())
    step(5)
    assert character.on_floor
    esper.remove_component(hero, Shape)
    if ghost:
        esper.add_component(hero, ghost)
    step(6)
    assert not character.on_floor and character.floor_entity is None
    assert character.air_time == approx(0.1)
