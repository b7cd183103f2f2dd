"""Families in snapshots and saves."""

import io
import pickle
from pathlib import Path

import esper
import pytest

from ecsphys import Body, ChildOf, Disabled, Health, Shape
from tests.families.helpers import child, root
from tests.helpers import box, circle, floor, get, place, spawn, start, step

HERE = Path(__file__).parent


def _scene(**settings):
    physics = start(gravity=(0, -900), **settings)
    floor(friction=0.5)
    ship = spawn(box(20, 8), 0, 40, Body(50, spin=3, rotates=True, density=0.1, max_speed=300))
    parts = [child(ship, circle(4, bounce=0.3), x, -6, Health(5), mass=2) for x in (-9, 9)]
    parts.append(child(parts[0], Shape.box(9, 9, 2, sensor=True, angle=0.2, group=3), 0, 9))
    lift = root(60, 5, kinematic=True)
    child(lift, Shape.chain([(-9, 0), (0, 3), (9, 0)], radius=1))
    return physics, ship, parts, lift


def _play(physics, ship, parts, lift):
    found = []
    for frame in range(40):
        get(lift, Body).move_to((60 - frame, 5))
        if frame == 5:
            get(parts[1], ChildOf).offset = 12, -6
            get(ship, Body).center_of_mass = 1, -3
        elif frame == 20:
            esper.delete_entity(parts[0])
            child(ship, box(3, 9), 0, 9, mass=1)
        step()
        found.append((physics.checksum(), place(ship)))
    return found


@pytest.mark.parametrize("sleep", [False, True])
def test_a_restore_and_a_load_undo_changes_of_parts_to_the_bit(sleep):
    physics, *scene = _scene(sleep=sleep)
    step(25)
    get(scene[-1], Body).move_to((61, 5), 0.01)
    snapshot, file = physics.snapshot(), io.BytesIO()
    physics.save(file)
    first = _play(physics, *scene)
    physics.restore(snapshot)
    assert _play(physics, *scene) == first
    physics.load(io.BytesIO(file.getvalue()))
    assert _play(physics, *scene) == first


@pytest.mark.parametrize("change", ["pause", "adopt", "free"])
def test_a_part_that_changes_its_row_or_body_keeps_its_contacts_as_in_a_restore(change):
    physics = start(gravity=(0, -900))
    floor(friction=0.5)
    old, new = (spawn(box(20, 8), x, 4, Body(rotates=True)) for x in (0, 90))
    part = child(old, box(20, 8), 25, 0)
    step(10)
    if change == "pause":
        esper.add_component(old, Disabled())
    elif change == "adopt":
        esper.add_component(part, ChildOf(new, (25, 0)))
    else:
        esper.remove_component(part, ChildOf)
        esper.add_component(part, Body(rotates=True))
    snapshot = physics.snapshot()

    def play():
        if change == "pause":
            esper.remove_component(old, Disabled)
        step(3)
        return physics.checksum()

    first = play()
    physics.restore(snapshot)
    assert play() == first


def test_a_snapshot_of_a_root_holds_its_family():
    physics, ship, parts, lift = _scene()
    step(25)
    snapshot = physics.snapshot(entities=[ship, lift])
    first = [at for _, at in _play(physics, ship, parts, lift)]
    physics.restore(snapshot)
    assert all(map(esper.entity_exists, parts)) and len(esper.get_component(ChildOf)) == 4
    assert [at for _, at in _play(physics, ship, parts, lift)] == first


def test_the_stored_save_of_a_family_opens_whole():
    physics, ship, parts, _ = _scene()
    step(25)
    kept = [(entity, [get(entity, kind) for kind in (ChildOf, Shape)]) for entity in parts]
    physics.load(HERE / "format_2_family.save")
    assert [(entity, [get(entity, kind) for kind in (ChildOf, Shape)]) for entity in parts] == kept
    body = get(ship, Body)
    assert (body.density, body.max_speed, body.total_mass) == (0.1, 300, 20)


def test_the_stored_pickles_of_parts_open():
    assert pickle.loads((HERE / "format_2_parts.pickle").read_bytes()) == PICKLED


PICKLED = [
    ChildOf(3, (1, 2), 0.5, mass=4),
    Body(density=2, max_speed=9, center_of_mass=(1, 2)),
    Shape.box(9, 9, 2, angle=0.2, group=3),
    Shape.polygon([(0, 0), (9, 0), (0, 9)], 1),
    Shape.chain([(0, 0), (9, 0), (0, 9)], closed=True, radius=1),
]


def test_a_restore_has_the_checksum_of_its_snapshot_after_a_root_is_knocked_back():
    physics = start()
    fighter = spawn(box(16, 40), 0, 0, body := Body(rotates=True))
    child(fighter, box(10, 10, sensor=True), 0, 25)
    step()
    body.vx, body.spin = 90, 2
    snapshot = physics.snapshot()
    step(3)
    physics.restore(snapshot)
    assert physics.checksum() == snapshot.checksum()
