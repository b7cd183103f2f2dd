"""Which part takes a swing, and the manual's other recipes for fighters."""

import esper
import pytest

from ecsphys import Body, Character, ChildOf, Damage, Health, Transform, Vec2
from tests.families.helpers import child, root
from tests.helpers import Log, box, circle, floor, get, place, spawn, start, step


def guarded(turn=0, solid=False):
    """It faces left, behind a shield. It gives the torso's health and the shield's."""
    body, torso, guard = root(angle=turn), Health(100), Health(100)
    child(body, box(20, 38, sensor=True), 0, 19, torso)
    child(body, box(4, 36, sensor=not solid), -15, 35, guard)
    return torso, guard


def swing(x, reach, y, turn=0):
    attacker = root(*Vec2(x, 0).rotated(turn), angle=turn)
    child(attacker, box(abs(reach), 8, sensor=True), reach / 2, y, Damage(base=10, once=True))
    step(3)


@pytest.mark.parametrize("turn", [0, 1, 3.14])
@pytest.mark.parametrize("solid", [False, True])
@pytest.mark.parametrize(
    ("x", "reach", "y", "points"),
    [
        pytest.param(-40, 45, 24, (100, 90), id="through the shield"),
        pytest.param(-40, 70, 30, (100, 90), id="through the shield and out at the back"),
        pytest.param(-40, 45, 8, (90, 100), id="under the shield"),
        pytest.param(30, -55, 34, (90, 100), id="from behind, through to the shield"),
    ],
)
def test_the_part_in_front_takes_a_swing(x, reach, y, points, solid, turn):
    start()
    torso, guard = guarded(turn, solid)
    swing(x, reach, y, turn)
    assert (torso.points, guard.points) == points


@pytest.mark.parametrize(("side", "points"), [(-1, (100, 90)), (1, (90, 100))])
def test_a_swing_that_falls_on_a_head_and_a_shield_goes_by_its_side(side, points):
    start(gravity=(0, -900))
    body, head, guard = root(kinematic=True), Health(100), Health(100)
    child(body, circle(8, sensor=True), 0, 36, head)
    child(body, box(4, 38, sensor=True), -14, 19, guard)
    attacker = root(20 * side, 50, vy=-900)
    child(attacker, box(50, 6, sensor=True), -25 * side, 0, Damage(base=10, once=True))
    step()
    assert (head.points, guard.points) == points


def test_a_head_that_is_only_grazed_shields_no_chest():
    start()
    body, health = root(), Health(100)
    child(body, box(20, 38, sensor=True), 0, 19, health)
    esper.create_entity(ChildOf(body, (-6, 45), damage_scale=2), circle(8, sensor=True), health)
    swing(-40, 45, 34)
    assert health.points == 90


@pytest.mark.parametrize("once", [False, True])
def test_a_part_that_takes_no_damage_uses_the_blow_up(once):
    start()
    log, body = Log(), spawn(box(16, 40), 50, 0, Body(), health := Health(100))
    esper.create_entity(ChildOf(body, (-16, 0), damage_scale=0), box(4, 40, sensor=True), health)
    arm = ChildOf(root())
    esper.create_entity(arm, box(10, 10, sensor=True), Damage(base=10, once=once))
    for x in (30, 39, 45):
        arm.offset = x, 0
        step()
    assert health.points == 100 and not log.damages


@pytest.mark.parametrize("height", [20, 40])
def test_a_fighter_that_is_kinematic_for_a_while_is_hurt_but_not_moved(height):
    start(gravity=(0, -900))
    floor()
    walker = spawn(box(20, 40), -20, 20, Body(), Character())
    fighter = spawn(box(20, 40), 0, height, body := Body(), Character(), health := Health(100))
    step()
    where, kept, on_floor = place(fighter), body.velocity, get(fighter, Character).on_floor
    body.velocity, body.kinematic = (0, 0), True
    child(walker, box(30, 8, sensor=True), 15, 10, Damage(base=10, once=True))
    for _ in range(5):
        get(walker, Body).vx = 150
        step()
    assert place(fighter) == where and place(walker).x == pytest.approx(-20, abs=0.01)
    assert (health.points, get(fighter, Character).on_floor) == (90, on_floor)
    body.velocity, body.kinematic, get(walker, Body).vx = kept, False, 0
    step(30)
    assert place(fighter) == pytest.approx((0, 20), abs=0.01)


@pytest.mark.parametrize(("roof", "is_clear"), [(70, False), (90, True)])
def test_headroom_is_found_on_one_crate_and_against_another(roof, is_clear):
    physics = start(gravity=(0, -900))
    floor()
    spawn(box(200, 10), 0, roof + 5)
    spawn(box(40, 20, friction=1), 0, 10, Body(rotates=True, mass=50))
    spawn(box(20, 68, friction=1), 30, 34, Body(rotates=True, mass=1000))
    fighter = spawn(box(20, 36, offset=(0, 18)), 5, 20, Body(), Character())
    for _ in range(30):
        get(fighter, Body).vx = 100
        step()
    headroom, at = box(19, 24, offset=(0, 48)), get(fighter, Transform)
    assert at.position == pytest.approx((10, 20), abs=1)
    assert (not physics.overlapping(headroom, at, exclude=[fighter], one_way=False)) == is_clear
