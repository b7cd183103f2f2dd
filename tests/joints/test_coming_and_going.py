"""When a joint is fixed, and what adding or removing one does."""

import copy

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    GearJoint,
    LimitError,
    RevoluteJoint,
    Transform,
)
from tests.helpers import (
    Between,
    Log,
    angle,
    get,
    join,
    place,
    spawn,
    start,
    step,
    tumbler,
    velocity,
)
from tests.joints.tangles import DISC, PLANK
from tests.step.test_past_a_limit import too_many_tiles_in_the_response


@pytest.fixture
def physics(grid):
    return start(grid, gravity=(0, -900))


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


def test_a_step_that_is_taken_back_leaves_a_joint_as_it_was(physics):
    log, bob = Log(), tumbler(DISC, 0, 0)
    hinge = join(RevoluteJoint(None, bob, (0, 9)))
    step(5)
    hinge.break_force = 1
    before = copy.copy(hinge)
    too_many_tiles_in_the_response()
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
