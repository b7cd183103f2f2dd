"""Random and contradictory joints stay calm, and replay to the same bits."""

import copy
import math
import random

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import (
    Body,
    DistanceJoint,
    Motor,
    Transform,
)
from tests.helpers import (
    Log,
    get,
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
from tests.joints.tangles import DISC, PLANK


@pytest.fixture
def physics(grid):
    return start(grid, gravity=(0, -900))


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
        kind = KINDS[n % len(KINDS)]
        made.append(join(random_joint(rng, kind, rng.choice([a, a, None]), b, 99, **options)))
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
        joints = tangle(random.Random(seed), 20, 20, break_force=20_000)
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
@pytest.mark.parametrize("seed", [*range(30), 52, 64, 215])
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
