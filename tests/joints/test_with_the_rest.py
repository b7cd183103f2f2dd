"""Joints, with every kind of end and every other feature."""

import copy
import itertools
import math
import pickle
import random
from pathlib import Path

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    DistanceJoint,
    GearJoint,
    LimitError,
    Motor,
    PrismaticJoint,
    Projectile,
    RevoluteJoint,
    Shape,
    Spring,
    TargetJoint,
    Transform,
    WeldJoint,
    WheelJoint,
)
from tests.helpers import (
    Between,
    Log,
    angle,
    asleep,
    block,
    floor,
    get,
    hits,
    join,
    place,
    room,
    spawn,
    start,
    step,
    tumbler,
    velocity,
)
from tests.joints.kinds import KINDS, random_joint

DISC, PLANK = Shape.circle(5), Shape.box(30, 6)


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


def test_a_joint_is_fixed_as_its_ends_stand_at_its_first_step(physics):
    plank = tumbler(PLANK, 0, 0)
    hinge = join(RevoluteJoint(None, plank, (50, 0), limits=(0, 0)))
    assert (hinge.angle, hinge.anchors) == (0, ((50, 0), (50, 0)))
    get(plank, Transform).x, get(plank, Transform).angle = 60, 1
    step(30)
    assert (*place(plank), angle(plank), hinge.angle) == approx((60, 0, 1, 0), abs=0.01)


def test_a_joint_may_share_an_entity_with_its_end_and_another_joint(physics):
    wheel = tumbler(DISC, 0, 0)
    esper.add_component(wheel, RevoluteJoint(None, wheel, (0, 0)))
    esper.add_component(
        wheel, GearJoint(spawn(DISC, 50, 0, Body(spin=1, kinematic=True)), wheel, 2)
    )
    step(60)
    assert (*place(wheel), get(wheel, RevoluteJoint).angle) == approx((0, 0, 2), abs=0.01)
    assert physics.joints().kind.tolist() == ["RevoluteJoint", "GearJoint"]


def test_removing_or_replacing_a_joint_is_no_break(physics):
    log, bob = Log(), tumbler(DISC, 0, 0)
    holder = esper.create_entity(RevoluteJoint(None, bob, (0, 0)))
    step(5)
    esper.add_component(holder, RevoluteJoint(None, bob, (0, 50)))
    step(5)
    assert place(bob) == approx((0, 0), abs=0.01)
    esper.delete_entity(holder)
    step()
    assert velocity(bob).y == approx(-15, abs=0.01) and log.breaks == []


def test_an_end_that_goes_before_the_first_step_is_only_a_break(physics):
    log, bob = Log(), tumbler(DISC, 0, 0)
    hinge = join(RevoluteJoint(None, bob, (0, 0)))
    esper.delete_entity(bob)
    step(2)
    assert hinge.broken and log.breaks == [2] and len(physics.joints().entity) == 0


@pytest.fixture
def sleeping(physics):
    """A rod from a kinematic body to a disc, which is hinged to another. And a bystander."""
    physics.configure(sleep=True)
    hook = spawn(DISC, 0, 0, Body(kinematic=True))
    bodies = tumbler(DISC, 0, -50), tumbler(DISC, 0, -80), tumbler(DISC, 200, 0)
    joints = [
        DistanceJoint(hook, bodies[0], (0, 0), (0, -50)),
        RevoluteJoint(*bodies[:2], (0, -50)),
        RevoluteJoint(None, bodies[2], (200, 10)),
    ]
    holders = [esper.create_entity(joint) for joint in joints]
    step(40)
    assert all(map(asleep, bodies)) and joints[0].force == approx(1800, rel=1e-3)
    return hook, bodies, joints, holders


WAKERS = {
    "push": lambda hook, bodies, joints, holders: get(bodies[1], Body).apply_impulse((9, 0)),
    "length": lambda hook, bodies, joints, holders: setattr(joints[0], "length", 40),
    "motor": lambda hook, bodies, joints, holders: setattr(joints[1], "motor", Motor(1, 1e5)),
    "weaken": lambda hook, bodies, joints, holders: setattr(joints[0], "break_force", 1),
    "remove": lambda hook, bodies, joints, holders: esper.delete_entity(holders[0]),
    "add": lambda hook, bodies, joints, holders: join(TargetJoint(bodies[0], (0, -50))),
    "drive": lambda hook, bodies, joints, holders: setattr(get(hook, Body), "vx", 5),
    "teleport": lambda hook, bodies, joints, holders: setattr(get(hook, Transform), "x", 5),
    "delete": lambda hook, bodies, joints, holders: esper.delete_entity(hook),
}


@pytest.mark.parametrize("waker", WAKERS)
def test_joints_wake_with_their_island(physics, sleeping, waker):
    WAKERS[waker](*sleeping)
    step()
    assert physics.sleepers().tolist() == [sleeping[1][2]]


def test_a_setting_that_stays_the_same_wakes_nothing_and_a_slow_motor_never_sleeps(sleeping):
    _, bodies, joints, _ = sleeping
    joints[2].motor = Motor(0.001, 1e5)
    for _ in range(90):
        joints[0].length, joints[1].motor = 50, None
        step()
        assert list(map(asleep, bodies)) == [True, True, False]


def test_a_restore_wakes_what_has_lost_its_joint(physics, sleeping):
    snapshot = physics.snapshot()
    esper.delete_entity(sleeping[3][0])
    physics.restore(snapshot)
    assert physics.sleepers().tolist() == [sleeping[1][2]]


def tangle(rng, count, joints, **options):
    """Joints at random, which is to say that they contradict each other."""
    for wall in room(300, 20, friction=0.5):
        get(wall, Transform).position -= (150, 150)
    bodies = [spawn(PLANK, 0, 0, Body(spin=1, kinematic=True))]
    for n in range(count):
        body = Body(rotates=n % 4 > 0, mass=rng.choice([0.1, 1, 1, 20]))
        bodies.append(spawn(PLANK, 40 * (n % 6) - 100, 30 * (n // 6) - 100, body))
    made = []
    for n in range(joints):
        a, b = rng.sample(bodies, 2)
        made.append(
            join(random_joint(rng, KINDS[n % 7], rng.choice([a, a, None]), b, 99, **options))
        )
    return made


def state(physics, joints):
    return [array.tobytes() for array in (*physics.bodies(), *physics.joints())], copy.deepcopy(
        joints
    )


@pytest.mark.filterwarnings("ignore:.*has a motor")
@pytest.mark.parametrize("seed", range(4))
def test_both_grids_and_a_rollback_give_the_same_bits(seed):
    states, logs = [], []
    for grid in ("regular", "loose"):
        esper.switch_world(grid)
        physics, log = start(grid, gravity=(0, -900), sleep=True), Log()
        logs.append(log)
        joints = tangle(random.Random(seed), 20, 14, break_force=20_000)
        step(3)
        snapshot = physics.snapshot()
        for _ in range(2):
            log.breaks.clear()
            step(90)
            states.append((state(physics, joints), log.breaks[:]))
            joints[0].motor, joints[6].target = Motor(5, 5), (0, 0)
            physics.restore(snapshot)
    assert states[0] == states[1] == states[2] == states[3] and states[0][1]


@pytest.mark.filterwarnings("ignore:.*has a motor")
@pytest.mark.parametrize("seed", range(30))
def test_joints_that_contradict_each_other_strain_but_never_explode(seed):
    physics, rng = start(gravity=(0, -900)), random.Random(seed)
    joints = tangle(rng, 10, rng.choice([10, 25, 60]))
    for _ in range(200):
        step(dt=rng.choice([1 / 60, 1 / 60, 1 / 20, 1 / 240]))
        bodies = physics.bodies()
        assert np.abs(bodies.position).max() < 150 and np.abs(bodies.velocity).max() < 20_000
    assert all(math.isfinite(joint.force + joint.torque) for joint in joints)


def test_two_rods_that_disagree_meet_half_way_and_lie_still(grid):
    start(grid)
    bob = tumbler(DISC, 0, 0)
    rods = [join(DistanceJoint(None, bob, (x, 0), (0, 0), length=45)) for x in (-50, 50)]
    step(120)
    assert (*place(bob), *velocity(bob)) == approx((0, 0, 0, 0), abs=1)
    assert rods[0].force == approx(rods[1].force, rel=0.1) and rods[0].force > 1e5


def test_a_step_that_is_taken_back_leaves_a_joint_as_it_was(physics):
    log, bob = Log(), tumbler(DISC, 0, 0)
    hinge = join(RevoluteJoint(None, bob, (0, 9)))
    step(5)
    hinge.break_force = 1
    before, light = copy.copy(hinge), tumbler(DISC, 500, 0)
    join(RevoluteJoint(None, light, (500, 0), motor=Motor(1e6, math.inf)))
    with pytest.raises(LimitError):
        step()
    assert hinge == before and log.breaks == []


@pytest.mark.parametrize("priority", [-15, -25, -35, -45, -55])
def test_a_joint_may_come_and_go_between_any_two_stages(physics, priority):
    bob, made = tumbler(DISC, 0, 0), []

    def meddle():
        if len(made) == 0:
            made.append(esper.create_entity(RevoluteJoint(None, bob, (0, 20))))
        elif len(made) == 30:
            esper.delete_entity(made[0], immediate=True)
        made.append(None)

    Between(meddle, priority)
    step(29)
    assert place(bob) == approx((0, -0.25), abs=0.01)
    step(10)
    assert velocity(bob).y < -130


def stored():
    """One of each, part of the way through a scene."""
    start(gravity=(0, -900))
    ends = [tumbler(PLANK, 100 * n, 0, angle=0.25) for n in range(7)]
    drives = {"limits": (-1, 2), "motor": Motor(1, 500), "spring": Spring(2, 0.5, rest=0.25)}
    joints = [
        RevoluteJoint(None, ends[0], (5, 5), **drives, break_force=1e6),
        PrismaticJoint(None, ends[1], (100, 5), (1, 1), **drives),
        DistanceJoint(ends[1], ends[2], (100, 0), (205, 0), limits=(10, 120), collide=True),
        WeldJoint(ends[2], ends[3], (250, 0), spring=Spring(3, max_force=1e5)),
        WheelJoint(None, ends[4], (400, 0), (0, 1), **drives),
        GearJoint(ends[4], ends[5], -2),
        TargetJoint(ends[6], (610, 0), max_force=5000),
    ]
    joints[6].target = 620, 30
    for joint in joints:
        join(joint)
    step(20)
    return [(get(end, Transform), get(end, Body)) for end in ends], joints


@pytest.mark.parametrize("source", ["sample", "pickle", "copy"])
def test_joints_pickle_with_their_rest_frames(source):
    saved = stored()
    sample = Path(__file__).parents[1] / "components" / "format_2_joints.pickle"
    data = sample.read_bytes() if source == "sample" else pickle.dumps(saved)
    bodies, joints = copy.deepcopy(saved) if source == "copy" else pickle.loads(data)
    assert list(map(repr, joints)) == list(map(repr, saved[1]))
    assert source == "sample" or joints == saved[1]
    step(40)
    wanted = [value for at, _ in saved[0] for value in (at.x, at.y, at.angle)]
    esper.switch_world("loaded")
    start(gravity=(0, -900))
    for parts in bodies:
        esper.create_entity(PLANK, *parts)
    for joint in joints:
        join(joint)
    step(40)
    found = [value for at, _ in bodies for value in (at.x, at.y, at.angle)]
    assert found == (approx(wanted, abs=0.5) if source == "sample" else wanted)


def test_a_transform_takes_points_to_the_world_and_back():
    at = Transform(10, 20, math.pi / 2)
    assert at.to_world((3, 1)) == approx((9, 23)) and at.to_local((9, 23)) == approx((3, 1))


def test_a_subclass_works_through_its_alias(physics):
    class Elbow(RevoluteJoint):
        def __init__(self, arm):
            super().__init__(None, arm, (0, 0))
            self.name = "left"

    arm = tumbler(PLANK, 15, 0)
    elbow = Elbow(arm)
    esper.add_component(esper.create_entity(), elbow, RevoluteJoint)
    step(10)
    assert elbow.angle < -0.3 and copy.copy(elbow) == elbow and copy.copy(elbow).name == "left"
