"""`ChildOf.damage_scale` and `Projectile.sensor_mask`."""

import io
import pickle

import esper
import pytest

from ecsphys import Body, ChildOf, Damage, Health, Projectile
from tests.helpers import box, circle, get, spawn, start, step

HURTBOX, AURA = 2, 4


def fighter(x, **head):
    """Two hurtboxes, one behind the other, inside a wide sensor that has no `Health`."""
    root = spawn(box(10, 40), x, 0, Body(), health := Health(100))
    for offset in (-6, 6):
        link = ChildOf(root, (offset, 40), **head)
        esper.create_entity(link, circle(8, sensor=True, layer=HURTBOX), health)
    esper.create_entity(ChildOf(root), circle(48, sensor=True, layer=AURA))
    return root, health


def shoot(y, speed=600, **settings):
    shot = spawn(circle(1), -100, y, Body(speed), Projectile(**settings), Damage(base=10))
    for _ in range(60):
        step()
    return shot


@pytest.mark.parametrize(("y", "points"), [(40, 75), (0, 90)])
def test_a_part_scales_only_the_damage_that_it_takes(y, points):
    start()
    _, health = fighter(0, damage_scale=2.5)
    shoot(y, sensor_mask=HURTBOX)
    assert health.points == points


def test_a_new_scale_counts_at_once_and_covers_damage_by_time():
    start()
    root = spawn(box(10, 10), 0, 0, Body())
    esper.create_entity(link := ChildOf(root, (50, 0)), circle(8), health := Health(100))
    spawn(box(10, 10, sensor=True), 50, 0, Damage(per_second=60))
    for link.damage_scale in (1, 3, 0):
        step()
    assert health.points == pytest.approx(96)


@pytest.mark.parametrize("speed", [600, 30_000])
@pytest.mark.parametrize("pierce", [0, 1, 2])
def test_hurtboxes_stop_a_shot_as_one_solid_body_does(speed, pierce):
    start()
    fighters = [fighter(100 * number) for number in range(4)]
    shot = shoot(40, speed, sensor_mask=HURTBOX, pierce=pierce)
    assert [health.points for _, health in fighters] == [90] * (pierce + 1) + [100] * (3 - pierce)
    assert not esper.entity_exists(shot)
    assert all(get(root, Body).vx == 0 for root, _ in fighters)


def test_a_shot_passes_through_the_sensors_that_its_mask_lacks():
    start()
    fighters = [fighter(100 * number) for number in range(2)]
    assert esper.entity_exists(shoot(40))
    assert [health.points for _, health in fighters] == [90, 90]


def test_a_shot_passes_through_its_owners_hurtboxes():
    start()
    (owner, own), (_, other) = fighter(0), fighter(100)
    shoot(40, sensor_mask=HURTBOX, owner=owner)
    assert (own.points, other.points) == (100, 90)


def test_both_settings_are_pickled_and_saved():
    physics = start()
    root = spawn(box(10, 10), 0, 0, Body())
    part = esper.create_entity(link := ChildOf(root, damage_scale=2), circle(8))
    shot = spawn(circle(1), 99, 0, Body(), flight := Projectile(sensor_mask=HURTBOX))
    assert pickle.loads(pickle.dumps((link, flight))) == (link, flight)
    physics.save(file := io.BytesIO())
    esper.clear_database()
    physics.load(io.BytesIO(file.getvalue()))
    assert get(part, ChildOf).damage_scale == 2
    assert get(shot, Projectile).sensor_mask == HURTBOX


def test_bad_settings_are_refused_by_name():
    with pytest.raises(ValueError, match=r"ChildOf\.damage_scale"):
        ChildOf(1, damage_scale=-1)
    with pytest.raises(ValueError, match=r"Projectile\.sensor_mask"):
        Projectile(sensor_mask=1 << 70)
