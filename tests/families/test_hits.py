"""What each part touches, with its own layers, material and health."""

import math
from dataclasses import replace

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    ChildOf,
    Damage,
    Health,
    Projectile,
    RevoluteJoint,
    Shape,
    Transform,
)
from tests.families.helpers import child, root
from tests.helpers import (
    Between,
    Log,
    angle,
    block,
    box,
    circle,
    floor,
    get,
    hits,
    join,
    picture,
    place,
    spawn,
    start,
    step,
    velocity,
)
from tests.laws.scenes import Scene, Thing, playing

SHOTS, G = 2, 900
both_solvers = pytest.mark.parametrize("rotates", [False, True])


def shoot(x, y, speed=1500, **settings):
    shape = circle(2, layer=SHOTS)
    return spawn(shape, x, y, Body(speed, mass=0.01), Projectile(**settings), Damage(base=10))


@both_solvers
def test_each_leg_of_a_table_is_told_of_the_floor_and_all_its_weight_is_borne(grid, rotates):
    physics, ground = start(grid, gravity=(0, -G)), floor()
    top = spawn(box(60, 4), 0, 23, Body(mass=6, rotates=rotates))
    legs = [child(top, box(4, 20), x, -12) for x in (-28, 28)]
    step(60)
    assert place(top) == approx((0, 22), abs=0.02) and hits(top) == []
    assert [[hit.other for hit in hits(leg)] for leg in legs] == [[ground]] * 2
    loads = [physics.impulse(hits(leg)[0]).y for leg in legs]
    assert sum(loads) == approx(6 * G / 60, rel=1e-3)
    assert not rotates or loads[0] == approx(loads[1], rel=0.01)


@both_solvers
@pytest.mark.parametrize("speed", [100, 2000])
def test_a_hit_has_the_bounce_of_the_part_that_makes_it(grid, rotates, speed):
    start(grid)
    block(100, 110, -50, 50), block(-110, -100, -50, 50)
    ship = spawn(box(10, 10), 0, 0, Body(speed, rotates=rotates))
    child(ship, circle(5, bounce=1), 10, 0)
    step(round(60 * 100 / speed))
    assert velocity(ship) == approx((-speed, 0), abs=1e-3)
    step(round(60 * 200 / speed))
    assert velocity(ship) == approx((0, 0), abs=1e-3) and place(ship).x == approx(-95, abs=0.05)


@both_solvers
def test_a_sled_slides_with_the_friction_of_its_runner(rotates):
    start(gravity=(0, -G))
    floor(friction=1)
    sled = spawn(box(20, 4, friction=1), 0, 4, Body(300, rotates=rotates))
    child(sled, box(30, 2, friction=0.01), 0, -3)
    step(60)
    assert velocity(sled).x == approx(300 - 0.1 * G, rel=0.01)


@both_solvers
@pytest.mark.parametrize("tiles", [False, True])
def test_a_shield_that_meets_only_shots_stops_them_and_lets_its_ship_land(grid, rotates, tiles):
    start(grid, gravity=(0, -G))
    picture("####", x=-64, y=-32) if tiles else floor()
    ship = spawn(box(20, 20), 0, 60, Body(mass=99, rotates=rotates), hull := Health(100))
    child(ship, circle(25, mask=SHOTS), 0, 0, shield := Health(100))
    step(60)
    assert place(ship) == approx((0, 10), abs=0.02)
    shoot(-100, 15)
    step(10)
    assert (hull.points, shield.points) == (100, 90)


@pytest.mark.parametrize("hull_first", [False, True])
def test_a_shots_events_come_in_the_order_of_its_path(grid, hull_first):
    start(grid)
    log, ship = Log(), root()
    shapes = [circle(15), circle(24, sensor=True)][:: 1 if hull_first else -1]
    parts = {shape.sensor: child(ship, shape, 0, 0, Health(99)) for shape in shapes}
    shot = shoot(-105, 0)
    step(10)
    assert [hit.seen_from(shot).other for hit in log.begins] == [parts[True], parts[False]]
    assert [hit.entity for hit, _ in log.damages] == [parts[True], parts[False]]
    assert [hit.time for hit in log.begins] == approx([4 / 25, 13 / 25], abs=1e-4)


def test_a_slow_touch_has_its_time_and_a_lasting_one_has_none():
    physics = start()
    block(10.25, 20, -9, 9)
    ball = spawn(circle(10), 0, 0, Body(60))
    step()
    assert hits(ball)[0].time == approx(0.25, abs=1e-5) == physics.contacts().time[0]
    get(ball, Body).vx = 60
    step()
    assert hits(ball)[0].time == 0


def test_one_source_hurts_a_shared_health_once():
    start()
    health, other = Health(100), Health(100)
    ship = spawn(circle(5), 0, 0, Body(), health)
    child(ship, circle(5), 5, 0, health), child(ship, circle(5, sensor=False), -5, 0, other)
    spawn(circle(50, sensor=True), 0, 0, Damage(base=10))
    step(5)
    assert (health.points, other.points) == (90, 90)


def test_a_piercing_shot_counts_a_family_as_one_body():
    start()
    ships = [spawn(circle(5), x, 0, Body(mass=99), Health(99)) for x in (0, 100, 200)]
    parts = [child(ship, circle(5), 9, 0, Health(99)) for ship in ships]
    shoot(-50, 0, 600, pierce=1)
    step(40)
    assert [get(each, Health).points for each in ships + parts] == [89, 89, 99, 89, 99, 99]


def test_a_family_never_meets_itself_nor_its_own_shots(grid):
    physics = start(grid)
    ship = spawn(circle(9), 0, 0, Body(rotates=True, spin=3))
    gun = child(ship, box(30, 4), 9, 0)
    child(ship, circle(40, sensor=True)), child(gun, circle(5, sensor=True))
    shot = shoot(-60, 0, 300, owner=gun)
    child(shot, circle(6, sensor=True))
    for _ in range(30):
        step()
        assert physics.hits == []
    assert place(shot).x == approx(90)


def test_queries_name_the_part_and_exclude_the_family(grid):
    physics = start(grid)
    ship = spawn(circle(5), 0, 0, Body())
    nose, tail = child(ship, circle(5), -20, 0), child(ship, circle(5, layer=4), 20, 0)
    wall = block(50, 60, -9, 9)
    ray = (-99, 0), (99, 0)
    assert [hit.entity for hit in physics.raycast_all(*ray)] == [nose, ship, tail, wall]
    assert physics.raycast(*ray, mask=4).entity == tail
    assert physics.raycast(*ray, exclude=[tail]).entity == wall
    assert [hit.entity for hit in physics.nearest((18, 0), 99, count=3)] == [tail, ship, wall]
    assert physics.overlapping(box(30, 2), Transform(-15, 0)) == [ship, nose]
    found = physics.shapecast_all(box(2, 2), Transform(-99, 5.5), (99, 5.5), mask=1)
    assert [hit.entity for hit in found] == [nose, ship, wall]


def test_ignoring_one_parts_hit_lets_the_whole_family_through(grid):
    physics = start(grid)
    block(20, 22, -50, 50)
    ship = spawn(box(10, 10), 0, 0, Body(120))
    child(ship, box(10, 10), 0, 20)
    Between(lambda: [physics.ignore(hit) for hit in physics.hits[:1]])
    step(30)
    assert place(ship).x == approx(60)


@pytest.mark.parametrize("sensor", [False, True])
def test_a_sword_leaves_a_characters_jump_as_it_is(sensor):
    start(gravity=(0, -G))
    floor()
    bare, armed = (spawn(box(20, 40), x, 20, Body(), Character()) for x in (0, 200))
    child(armed, box(30, 4, sensor=sensor), 25, 0)
    step(5)
    for hero in (bare, armed):
        get(hero, Character).jump(480)
    for _ in range(80):
        step()
        assert place(armed).y == approx(place(bare).y, abs=1e-6)


def test_a_characters_solid_part_is_stopped_by_a_wall_and_its_sensor_stays_with_it(grid):
    start(grid, gravity=(0, -G))
    floor(), block(100, 101, 0, 99)
    hero = spawn(box(20, 40), 0, 20, Body(), Character())
    child(hero, box(30, 4), 25, 0), child(hero, box(20, 40, sensor=True), 28, 1, Damage(base=1))
    spawn(circle(3), 104.5, 3, Body(), beyond := Health(9))
    for _ in range(30):
        get(hero, Body).vx = 900
        step()
    assert place(hero).x == approx(60) and beyond.points == 9


@pytest.mark.parametrize("kind", ["plain", "rotating", "projectile"])
def test_a_sensor_child_never_hits_through_a_wall(grid, kind):
    start(grid)
    block(100, 101, -99, 99)
    extra = [Projectile()] * (kind == "projectile")
    ball = spawn(circle(5, bounce=1), 0, 0, Body(2500, rotates=kind == "rotating"), *extra)
    child(ball, circle(9, sensor=True), 0, 0, Damage(base=1))
    spawn(circle(5), 112, 0, Body(), beyond := Health(9))
    spawn(circle(1), 92, 8, before := Health(9), Body())
    step(10)
    assert (before.points, beyond.points) == (8, 9)


def test_a_sensor_child_finds_what_a_platform_carries_it_to(grid):
    start(grid, gravity=(0, -G))
    block(-50, 50, -9, 0, Body(600, kinematic=True))
    hero = spawn(box(20, 40), 0, 20, Body(), Character())
    tip = child(hero, circle(1, sensor=True), 0, 40)
    step(5)
    coin = spawn(circle(1), place(tip).x + 10, 60)
    step()
    assert [hit.other for hit in hits(tip)] == [coin]


def test_a_character_names_the_part_that_it_stands_on_and_rides_it(grid):
    start(grid, gravity=(0, -G))
    floor()
    cart = spawn(box(20, 20), 0, 10, Body(60, mass=500))
    deck = child(cart, box(60, 4), 0, 12)
    hero = spawn(box(10, 20), 20, 34, Body(), Character())
    step(5)
    behind = place(hero).x - place(cart).x
    step(60)
    assert get(hero, Character).floor_entity == deck
    assert place(hero).x - place(cart).x == approx(behind, abs=0.1)


def test_a_one_way_deck_on_a_dynamic_body_holds_only_from_above(grid):
    start(grid, gravity=(0, -G))
    floor()
    cart = spawn(box(20, 20), 0, 10, Body(mass=500))
    child(cart, Shape.segment((10, 0), (60, 0), one_way=True), 0, 30)
    ball = spawn(circle(5), 40, 5, Body(0, 400))
    step(90)
    assert place(ball).y == approx(45, abs=0.1)


def test_a_kinematic_family_swings_its_parts_into_bodies(grid):
    start(grid)
    hub = root(kinematic=True, spin=2)
    child(hub, box(100, 4), 50, 0)
    ball = spawn(circle(5), 0, 80, Body())
    step(48)
    assert abs(velocity(ball)) == approx(160, rel=0.03)


def test_a_joint_to_a_part_holds_the_body_there_and_covers_the_family(grid):
    physics = start(grid, gravity=(0, -G))
    post = spawn(circle(30), 0, 100)
    sign = spawn(box(20, 20), 40, 100, Body(rotates=True, drag=2, spin_drag=2))
    ring = child(sign, circle(3), -40, 0)
    join(RevoluteJoint(post, ring, (0, 100)))
    step(600)
    assert place(ring) == approx((0, 100), abs=0.01) and physics.hits == []
    assert place(sign) == approx((0, 60), abs=0.1) and angle(sign) == approx(-math.pi / 2, abs=0.01)
    get(ring, ChildOf).offset = -50, 0
    step(60)
    assert place(sign) == approx((0, 50), abs=0.1)


@both_solvers
def test_a_family_sleeps_with_its_hits_and_wakes_when_a_part_moves(grid, rotates):
    physics, log = start(grid, gravity=(0, -G), sleep=True), Log()
    floor()
    top = spawn(box(20, 4), 0, 22, Body(rotates=rotates))
    leg = child(top, box(20, 20), 0, -12)
    eye = child(top, circle(3, sensor=True), 0, 9)
    step(60)
    get(eye, ChildOf).offset = 1, 9
    step()
    assert get(top, Body).asleep and len(hits(leg)) == len(log.begins) == 1 and not log.ends
    get(leg, ChildOf).offset = 0, -8
    step(60)
    assert place(top).y == approx(18, abs=0.02) and physics.sleepers().tolist() == [top]


def test_a_hit_box_that_is_made_anew_in_every_frame_hits_at_once():
    start()
    hero, fist = spawn(box(20, 40), 0, 0, Body(), Character()), None
    spawn(box(20, 40), 50, 0, Body(), health := Health(9))
    for reach in range(0, 50, 10):
        if fist:
            esper.delete_entity(fist)
        fist = child(hero, circle(5, sensor=True), reach, 0, Damage(base=1))
        step()
        assert health.points == 9 - (reach == 40)


@pytest.mark.parametrize("walks", [False, True])
def test_a_part_that_does_not_meet_a_one_way_floor_may_reach_below_it(walks):
    start(gravity=(0, -900))
    block(-100, 100, -8, 0, one_way=True)
    fighter = spawn(box(16, 60), 0, 60, Body(), *[Character()] * walks)
    child(fighter, box(4, 70, mask=16), 18, 0)
    step(60)
    assert place(fighter).y == approx(30)


def test_a_part_that_would_end_its_step_through_a_body_is_told_of_the_near_side():
    """A wall stops a hook, and the three balls that are driving it would go on through its arm."""
    balls = ("circle", 3.86), ("circle", 6.15), ("circle", 6.27)
    driver = ("compound", *zip(balls, [(0, 0), (6.18, 0), (0, 6.18)], strict=True))
    corners = (-9.57, 9.57), (-9.57, -9.57), (9.57, -9.57), (9.57, -4.71), (-4.71, -4.71)
    things = (
        Thing(("box", 20, 160), -90, 80),
        Thing(driver, -5.82, 141.67, role="plain", vx=-684.07, vy=-894.09, mass=300),
        Thing(("polygon", (*corners, (-4.71, 9.57))), -62.22, 85.65, -0.8, "plain", vy=-72.28),
    )
    hook = replace(things[2], mass=13.29, friction=0)
    with playing(Scene((*things[:2], hook), families="nested")) as game:
        for _ in range(6):
            game.step()
        normals = [hit.normal for hit in game.hits_of(game.entities[0])]
    assert normals == [approx((math.sin(0.8), math.cos(0.8)))] * 3
