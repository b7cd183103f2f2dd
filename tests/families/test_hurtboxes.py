"""`ChildOf.damage_scale` and `Projectile.sensor_mask`."""

import io
import pickle

import esper
import pytest

from ecsphys import Body, ChildOf, Damage, Health, Projectile, Tile, TileMap, Transform
from tests.families.helpers import child, root
from tests.helpers import box, circle, get, spawn, start, step

HURTBOX, AURA = 2, 4


def fighter(x, **head):
    """Two hurtboxes, one behind the other, inside a wide sensor that has no `Health`."""
    body = spawn(box(10, 40), x, 0, Body(), health := Health(100))
    for offset in (-6, 6):
        link = ChildOf(body, (offset, 40), **head)
        esper.create_entity(link, circle(8, sensor=True, layer=HURTBOX), health)
    esper.create_entity(ChildOf(body), circle(48, sensor=True, layer=AURA))
    return body, health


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
    body = spawn(box(10, 10), 0, 0, Body())
    esper.create_entity(link := ChildOf(body, (50, 0)), circle(8), health := Health(100))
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
    assert all(get(body, Body).vx == 0 for body, _ in fighters)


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
    body = spawn(box(10, 10), 0, 0, Body())
    part = esper.create_entity(link := ChildOf(body, damage_scale=2), circle(8))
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


@pytest.mark.parametrize("sensor", [True, False])
@pytest.mark.parametrize("remade", [True, False])
@pytest.mark.parametrize("speed", [300, 30_000])
def test_a_shot_pierces_a_family_once_across_gaps_and_new_parts(sensor, remade, speed):
    physics, health = start(), Health(100)
    body, torso = root(0, 0, mass=1e6), box(30, 30, sensor=sensor, layer=HURTBOX)
    child(body, box(10, 10, sensor=sensor, layer=HURTBOX), -40, 0, health)
    part, flight = child(body, torso, 0, 0, health), Projectile(pierce=1, sensor_mask=HURTBOX)
    shot = spawn(circle(3), -100, 0, Body(speed), flight, Damage(base=10))
    for _ in range(40):
        if remade:
            esper.delete_entity(part)
            part = child(body, torso, 0, 0, health)
        step()
        physics.save(file := io.BytesIO())
        physics.load(io.BytesIO(file.getvalue()))
        health = get(part, Health)
    assert health.points == 90
    assert esper.entity_exists(shot)


@pytest.mark.parametrize("speed", [300, 30_000])
def test_a_piercing_shot_hurts_each_health_of_a_family(speed):
    start()
    body = spawn(box(30, 30), 0, 0, Body(), hull := Health(100))
    child(body, box(4, 40), -50, 0, shield := Health(100))
    assert esper.entity_exists(shoot(0, speed, pierce=1))
    assert (shield.points, hull.points) == (90, 90)


@pytest.mark.parametrize("order", [1, -1])
def test_a_blow_that_is_as_deep_in_two_parts_hits_the_weaker(order):
    start()
    body, health = root(), Health(100)
    for y, scale in ((10, 2), (-10, 1))[::order]:
        link = ChildOf(body, (0, y), damage_scale=scale)
        esper.create_entity(link, box(20, 20, sensor=True), health)
    spawn(box(12, 12, sensor=True), -14, 0, Damage(base=10))
    step()
    assert health.points == 80


def test_a_fighter_finds_room_to_stand_under_one_way_floors():
    physics = start()
    floors = [
        spawn(box(60, 8, one_way=True), 0, 40),
        esper.create_entity(Transform(-16, 0), TileMap([[Tile.ONE_WAY] * 2], 16)),
    ]
    tall, place = box(16, 100), Transform(0, 20)
    assert physics.overlapping(tall, place) == floors
    assert physics.overlapping(tall, place, one_way=False) == []
    roof = spawn(box(60, 8), 0, 60)
    assert physics.overlapping(tall, place, one_way=False) == [roof]
