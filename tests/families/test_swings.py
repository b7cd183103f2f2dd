"""`Damage(once=True)`."""

import copy
import io
import pickle
from pathlib import Path

import esper
import pytest

from ecsphys import Body, ChildOf, Damage, Health, Transform
from tests.helpers import box, circle, get, spawn, start, step


def fighter(x):
    """Its head has the same `Health`."""
    root = spawn(box(16, 40), x, 0, Body(), health := Health(100))
    esper.create_entity(ChildOf(root, (0, 24)), circle(8, sensor=True), health)
    return root, health


def slash(damage, *places):
    """Hit boxes that last for one step, and then a step with none."""
    boxes = [spawn(box(12, 12, sensor=True), *at, damage) for at in places]
    step()
    for each in boxes:
        esper.delete_entity(each)
    step()


def test_a_swing_hurts_each_family_once_whatever_its_boxes_do():
    start()
    (near, near_health), (far, far_health) = fighter(0), fighter(100)
    swing = Damage(base=15, once=True)
    slash(swing, (0, 0), (0, 5), (0, 30))
    slash(swing, (100, 30), (0, 0))
    slash(swing, (100, 0), (0, 30))
    assert (near_health.points, far_health.points) == (85, 85)
    assert swing.victims == (near, far)


def test_another_swing_hurts_again_and_so_does_one_that_starts_afresh():
    start()
    health, swing = fighter(0)[1], Damage(base=15, once=True)
    spawn(box(12, 12, sensor=True), 0, 0, swing)
    step(3)
    slash(Damage(base=1, once=True), (0, 0))
    assert health.points == 84
    swing.victims = ()
    step(3)
    assert health.points == 69


def test_a_touch_that_is_blocked_does_not_use_the_swing_up():
    start()
    health, swing = fighter(0)[1], Damage(base=15, once=True, mask=2)
    slash(swing, (0, 0))
    assert swing.victims == ()
    swing.mask = 1
    slash(swing, (0, 0))
    assert health.points == 85


def test_victims_are_rolled_back_and_saved():
    physics = start()
    root, holder = fighter(0)[0], esper.create_entity(Damage(base=15, once=True))
    before, checksum = physics.snapshot(), physics.checksum()
    slash(get(holder, Damage), (0, 0))
    physics.save(file := io.BytesIO())
    physics.restore(before)
    assert get(holder, Damage).victims == () and physics.checksum() == checksum
    physics.load(io.BytesIO(file.getvalue()))
    slash(get(holder, Damage), (0, 0))
    assert get(root, Health).points == 85


def test_copies_have_victims_of_their_own():
    physics = start()
    root, health = fighter(0)
    model = Damage(base=10, once=True, victims=[77])
    spawned = physics.spawn_many([(0, 0), (0, 5), (900, 0)], box(12, 12, sensor=True), model)
    copied = copy.deepcopy(model)
    model.victims = ()
    step(2)
    assert health.points == 80
    assert [get(int(each), Damage).victims for each in spawned] == [(root, 77)] * 2 + [(77,)]
    assert copied.victims == (77,)


def test_a_stored_pickle_opens():
    stored = pickle.loads((Path(__file__).parent / "format_2_swing.pickle").read_bytes())
    assert stored == Damage(base=15, once=True, victims=(3, 8))


@pytest.mark.parametrize("victims", [5, [-1], ["3"], [1.5]])
def test_bad_victims_are_refused_and_change_nothing(victims):
    swing = Damage(once=True, victims=[4])
    with pytest.raises((TypeError, ValueError), match=r"Damage\.victims"):
        swing.victims = victims
    assert swing.victims == (4,)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_a_swing_of_several_boxes_hurts_the_part_that_it_is_deepest_in(order, shared):
    start()
    root, health, hurt = esper.create_entity(Transform(), Body()), Health(100), []
    parts = {
        y: esper.create_entity(ChildOf(root, (0, y)), box(20, 20, sensor=True), own)
        for y, own in [(30, health), (-30, health if shared else Health(100))][::order]
    }
    esper.set_handler("damage", handler := lambda hit, *_: hurt.append(hit.entity))
    slash(Damage(base=15, once=True), (6, 30), (15, -30))
    assert hurt == [parts[30]] and health.points == 85
    esper.remove_handler("damage", handler)


def test_a_swing_passes_over_a_part_that_has_no_health_left():
    start()
    root, health = fighter(0)
    esper.create_entity(ChildOf(root, (14, 0)), box(20, 20, sensor=True), broken := Health(1))
    broken.points = 0
    slash(Damage(base=15, once=True), (12, 0))
    assert health.points == 85


def test_a_swing_whose_mask_is_cleared_hurts_no_later_fighter():
    start()
    (_, near), (_, far), swing = fighter(0), fighter(100), Damage(base=15, once=True)
    slash(swing, (0, 0), (0, 30))
    swing.mask = 0
    slash(swing, (100, 0), (100, 30))
    assert (near.points, far.points) == (85, 100)
