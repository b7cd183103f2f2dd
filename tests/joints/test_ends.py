"""Joints with every kind of end: plain, rotating, kinematic, and characters."""

import itertools
import math

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    DistanceJoint,
    Projectile,
    RevoluteJoint,
    Shape,
    Spring,
    TargetJoint,
    Transform,
    WeldJoint,
)
from tests.helpers import (
    angle,
    block,
    floor,
    get,
    hits,
    join,
    place,
    spawn,
    start,
    step,
    tumbler,
)
from tests.joints.tangles import DISC, PLANK


@pytest.fixture
def physics(grid):
    return start(grid, gravity=(0, -900))


HANGERS = {
    "world": lambda: None,
    "place": lambda: esper.create_entity(Transform()),
    "static": lambda: spawn(DISC, 0, 0),
    "kinematic": lambda: spawn(DISC, 0, 0, Body(kinematic=True)),
    "bare kinematic": lambda: esper.create_entity(Transform(), Body(kinematic=True)),
}


LOADS = {
    "rotating": lambda: [DISC, Body(rotates=True)],
    "plain": lambda: [DISC, Body()],
    "character": lambda: [DISC, Body(), Character()],
    "bare": lambda: [Body()],
    "bare rotating": lambda: [Body(rotates=True, inertia=5)],
    "sensor": lambda: [DISC.replace(sensor=True), Body()],
    "projectile": lambda: [DISC, Body(), Projectile()],
}


@pytest.mark.parametrize("hanger", HANGERS)
@pytest.mark.parametrize("load", LOADS)
@pytest.mark.parametrize("swapped", [False, True])
def test_anything_hangs_from_anything(physics, hanger, load, swapped):
    ends = [HANGERS[hanger](), esper.create_entity(Transform(0, -50), *LOADS[load]())]
    order = slice(None, None, -1 if swapped else 1)
    rod = join(DistanceJoint(*ends[order], *[(0, 0), (0, -50)][order]))
    step(60)
    assert place(ends[1]) == approx((0, -50), abs=0.01)
    assert rod.reaction == approx((0, -900 if swapped else 900), abs=5)
    if ends[0]:
        assert place(ends[0]) == (0, 0)
        get(ends[0], Transform).y = 100
        step(30)
        assert place(ends[1]) == approx((0, 50), abs=0.01)


def test_a_kinematic_end_carries_and_turns_what_is_welded_to_it(physics):
    arm = spawn(PLANK, 0, 0, Body(60, 0, spin=math.pi / 2, kinematic=True))
    hand = tumbler(PLANK, 30, 0)
    join(WeldJoint(arm, hand, (15, 0)))
    step(60)
    assert (*place(hand), angle(hand)) == approx((60, 30, math.pi / 2), abs=0.02)


def test_a_joint_turns_no_body_that_does_not_rotate(physics):
    crate = spawn(PLANK, 50, 0, Body())
    join(RevoluteJoint(None, crate, (0, 0)))
    step(60)
    assert (*place(crate), angle(crate)) == approx((50, 0, 0), abs=0.01)


def test_a_joint_cannot_pull_a_body_through_a_wall(physics):
    block(20, 21, -500, 500)
    crate = tumbler(DISC, 0, 0)
    join(TargetJoint(crate, (0, 0), spring=Spring(30))).target = 5000, 0
    for _ in range(60):
        step()
        assert place(crate).x < 15.6


def test_a_character_reels_itself_up_off_the_floor(physics):
    floor()
    hero = spawn(Shape.box(10, 20), 0, 10, Body(), Character())
    rope = join(DistanceJoint(None, hero, (0, 200), (0, 10), limits=(0, 190)))
    step(10)
    assert get(hero, Character).on_floor
    for _ in range(60):
        rope.length -= 1
        step()
        assert place(hero).y == approx(200 - rope.length, abs=0.2)
    assert not get(hero, Character).on_floor


def test_a_rope_holds_back_a_character_that_walks(physics):
    floor()
    hero = spawn(Shape.box(10, 20), 0, 10, Body(), Character())
    join(DistanceJoint(None, hero, (0, 10), (0, 10), limits=(0, 80)))
    for _ in range(90):
        get(hero, Body).vx = 120
        step()
    assert place(hero) == approx((80, 10), abs=0.5) and get(hero, Character).on_floor


@pytest.mark.parametrize("mass", [1, 10])
def test_a_character_walks_over_a_hanging_bridge(physics, mass):
    block(-100, 0, -50, 3)
    block(300, 500, -50, 3)
    pins = [(30 * n, -40 * math.sin(math.pi * n / 10)) for n in range(11)]
    planks = [
        spawn(Shape.segment(a, b, 3), 0, 0, Body(rotates=True)) for a, b in itertools.pairwise(pins)
    ]
    for (a, b), pin in zip(itertools.pairwise([1, *planks, 2]), pins, strict=True):
        join(RevoluteJoint(a, b, pin))
    hero = spawn(Shape.box(10, 20), -40, 13, Body(mass=mass), Character(step_height=4))
    step(60)
    grounded = 0
    for _ in range(220):
        get(hero, Body).vx = 120
        step()
        grounded += get(hero, Character).on_floor
        assert place(hero).y > -60
    assert place(hero).x > 330 and grounded > 200


@pytest.mark.parametrize(
    "other", [list, lambda: [Body(gravity_scale=0)]], ids=["static", "dynamic"]
)
def test_the_ends_meet_only_if_they_are_to_collide(physics, other):
    base, bob = spawn(PLANK, 0, 0, *other()), tumbler(DISC, 0, 4, gravity_scale=0)
    rope = join(DistanceJoint(base, bob, (0, 0), (0, 4), limits=(0, 99)))
    step(5)
    assert not hits(bob) and place(bob) == approx((0, 4))
    rope.collide = True
    step()
    assert hits(bob) and place(bob).y > 4
