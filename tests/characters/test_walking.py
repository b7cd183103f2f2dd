"""Characters and one-way shapes."""

import itertools
import math

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    Shape,
    Transform,
    Vec2,
)
from tests.helpers import (
    DT,
    GRAVITY,
    block,
    box,
    circle,
    floor,
    get,
    picture,
    place,
    room,
    spawn,
    start,
    step,
    velocity,
)

SHAPES = {"box": Shape.box(16, 16), "circle": Shape.circle(8), "capsule": Shape.capsule(6, 16)}


@pytest.fixture(params=SHAPES)
def hero(request, grid):
    """Makes a character 16 high, in a world with gravity, and lets it land."""
    start(grid, gravity=GRAVITY)

    def make(x, y, settle=30, **options):
        entity = spawn(SHAPES[request.param], x, y, Body(), Character(**options))
        step(settle)
        return entity

    return make


def walk(entity, speed, steps):
    """Hold a speed, and give the place and whether it is on the floor after each step."""
    path = []
    for _ in range(steps):
        get(entity, Body).vx = speed
        step()
        path.append((place(entity), get(entity, Character).on_floor))
    return path


def ramp(degrees, **options):
    """It rises to the right from (0, 0), above a floor."""
    floor()
    return spawn(
        Shape.polygon([(0, 0), (900, 0), (900, 900 * math.tan(math.radians(degrees)))], **options),
        0,
        0,
    )


@pytest.mark.parametrize("degrees", [10, 30, 49])
@pytest.mark.parametrize("one_way", [False, True])
def test_it_keeps_its_speed_up_and_down_slopes(hero, degrees, one_way):
    ramp(degrees, one_way=one_way)
    walker = hero(-50, 8)
    up = walk(walker, 240, 60)
    assert get(walker, Character).floor_normal == approx(Vec2(0, 1).rotated(math.radians(degrees)))
    standing = walk(walker, 0, 60)
    down = walk(walker, -240, 60)
    assert all(on_floor for _, on_floor in up + standing + down)
    assert [at.x for at, _ in up] == approx([-46 + 4 * n for n in range(60)])
    assert standing[-1][0] == approx(up[-1][0], abs=1e-4)
    assert place(walker) == approx((-50, 8))


@pytest.mark.parametrize("degrees", [52, 70, 89])
def test_it_cannot_climb_what_is_too_steep_and_does_not_shake(hero, degrees):
    ramp(degrees)
    walker = hero(-50, 8, step_height=6)
    path = walk(walker, 200, 90)
    assert all(at == approx(path[-1][0], abs=1e-4) and on_floor for at, on_floor in path[30:])
    assert place(walker).y == approx(8)
    assert get(walker, Character).on_wall


def test_it_slides_down_a_steep_slope_even_when_pushing_up_it(hero):
    ramp(60)
    walker = hero(50, 130, settle=0)
    heights = [at.y for at, _ in walk(walker, 300, 90)]
    assert all(later <= earlier + 1e-6 for earlier, later in itertools.pairwise(heights))
    assert heights[-1] == approx(8)


def test_it_rests_between_two_steep_slopes(hero):
    for side in (-1, 1):
        spawn(Shape.segment((0, 0), (side * 100, 300)), 0, 0)
    walker = hero(3, 100, settle=90)
    path = walk(walker, 0, 30)
    assert all(at == approx(path[0][0], abs=1e-4) and on_floor for at, on_floor in path)
    assert get(walker, Body).vy == 0


@pytest.mark.parametrize("speed", [40, 300, 1200])
def test_it_stays_on_curved_and_joined_tiles(hero, speed):
    picture("......aABb....../\\....\n" + "#" * 22, x=-32)
    picture("##", x=22 * 32 - 32, y=0)
    walker = hero(0, 40)
    path = walk(walker, speed, 640 * 60 // speed)
    assert all(on_floor for _, on_floor in path)
    assert place(walker) == approx((640, 40))


def test_it_stops_without_shaking_where_a_bowl_gets_too_steep(hero):
    picture(".J\n##", size=96, y=-96)
    walker = hero(50, 8)
    path = walk(walker, 150, 150)
    assert all(on_floor for _, on_floor in path)
    assert all(at == approx(path[-1][0], abs=0.01) for at, _ in path[100:])
    assert math.degrees(get(walker, Character).floor_normal.angle) - 90 == approx(50, abs=2)


@pytest.mark.parametrize("speed", [20, 300])
@pytest.mark.parametrize(("height", "climbs"), [(2, True), (7, True), (10, True), (10.5, False)])
def test_step_height(hero, height, climbs, speed):
    floor()
    block(20, 500, 0, height)
    walker = hero(0, 8, step_height=10)
    path = walk(walker, speed, 3000 // speed)
    assert all(on_floor for _, on_floor in path)
    assert place(walker).y == approx(8 + height * climbs)
    assert (place(walker).x == approx(50)) == climbs


@pytest.mark.parametrize(("drop", "snaps"), [(7, True), (30, False)])
def test_snap(hero, drop, snaps):
    floor()
    block(-50, 20, 0, drop)
    walker = hero(0, 8 + drop)
    assert all(on_floor for _, on_floor in walk(walker, 200, 40)) == snaps
    assert place(walker).y == approx(8)


def test_jumping_ceilings_and_air_time(hero):
    ground = floor()
    block(-50, 50, 60, 70)
    walker = hero(0, 8)
    character, body = get(walker, Character), get(walker, Body)
    assert (character.floor_entity, character.air_time, body.vy) == (ground, 0, 0)
    body.vy = 600
    step(5)
    assert (character.on_ceiling, character.on_floor, character.floor_entity) == (True, False, None)
    assert (place(walker).y, body.vy, character.air_time) == approx((52, 0, 5 * DT))
    step(30)
    assert character.on_floor and not character.on_ceiling


@pytest.mark.parametrize("drift", [(90, 0), (0, 200), (0, -400), (-700, 900), (300, -900)])
@pytest.mark.parametrize("one_way", [False, True])
def test_it_rides_platforms_in_every_direction(hero, drift, one_way):
    platform = block(-60, 60, -10, 0, Body(kinematic=True), one_way=one_way)
    walker = hero(0, 8)
    for sign in (1, -1):
        get(platform, Body).velocity = Vec2(*drift) * sign
        assert all(on_floor for _, on_floor in walk(walker, 30, 30))
    assert place(walker) == approx((30, 8), abs=1e-4)


def test_a_rising_one_way_platform_picks_it_up(hero):
    floor()
    platform = block(-60, 60, -30, -20, Body(0, 120, kinematic=True), one_way=True)
    walker = hero(0, 8, settle=60)
    assert (place(walker).y, get(walker, Character).floor_entity) == approx((108, platform))


def test_a_moving_wall_pushes_it(hero):
    floor()
    block(-60, -40, 0, 50, Body(120, 0, kinematic=True))
    walker = hero(0, 8, settle=60)
    assert 85 < place(walker).x < 89
    assert not get(walker, Character).crushed


@pytest.mark.parametrize("speed", [30, 400])
def test_it_is_crushed_and_not_squeezed_through_the_floor(hero, speed):
    block(-500, 500, -2, 0)
    walker = hero(0, 8)
    press = block(-200, 200, 20, 120, Body(0, -speed, kinematic=True))
    while place(press).y > 52:
        step()
        assert place(walker) == approx((0, 8))
        assert get(walker, Character).crushed == (place(press).y < 66 - 1e-6)
    esper.delete_entity(press)
    step()
    assert not get(walker, Character).crushed


def test_it_pushes_a_crate_and_stands_on_one(hero):
    floor(friction=0.5)
    block(200, 220, 0, 100)
    crate = spawn(Shape.box(20, 20), 30, 10, Body())
    walker = hero(0, 8)
    walk(walker, 120, 240)
    assert place(crate) == approx((190, 10), abs=0.1)
    assert 171.5 < place(walker).x < 174.5
    assert get(walker, Character).on_wall
    get(walker, Transform).position = (190, 60)
    path = walk(walker, 0, 90)
    assert all(at == approx((190, 28), abs=0.05) and on_floor for at, on_floor in path[30:])
    assert get(walker, Character).floor_entity == crate


@pytest.mark.parametrize("kind", ["tile", "box", "slope", "lift"])
def test_drop_through(hero, kind):
    floor()
    if kind == "tile":
        picture("--", x=-32, y=68)
    else:
        spawn(
            box(200, 10, one_way=True),
            0,
            95,
            *([Body(0, 20, kinematic=True)] * (kind == "lift")),
            angle=0.3 * (kind == "slope"),
        )
    walker = hero(0, 130)
    assert get(walker, Character).on_floor and place(walker).y > 100
    for _ in range(2):
        get(walker, Character).drop_through()
        step(60)
        assert place(walker) == approx((0, 8))


def test_any_body_rests_on_and_slides_along_one_way_tiles(grid):
    start(grid, gravity=GRAVITY)
    picture("----##----")
    for number, shape in enumerate((box(16, 16), circle(8))):
        body = spawn(shape, 10, -20, Body(100, 500))
        step(150)
        assert (*place(body), velocity(body).x) == approx((260, 40, 100)), number
        esper.delete_entity(body)


def test_up_is_against_gravity(grid):
    start(grid, gravity=(1000, 0))
    block(0, 10, -500, 500)
    walker = spawn(circle(8), -50, 0, Body(0, 60), Character())
    step(60)
    assert (*place(walker), *get(walker, Character).floor_normal) == approx((-8, 60, -1, 0))


def test_with_no_gravity_it_slides_along_walls(grid):
    start(grid)
    picture("\n".join(["..#"] * 8))
    walker = spawn(Shape.box(16, 16), 20, 20, Body(), Character())
    for _ in range(60):
        get(walker, Body).velocity = (200, 120)
        step()
    assert place(walker) == approx((56, 140))
    assert get(walker, Character).on_wall and not get(walker, Character).on_floor


def test_many_characters_keep_apart(grid):
    physics = start(grid, gravity=GRAVITY)
    room(400, 20)
    crowd = [spawn(Shape.capsule(6, 24), 20 + 18 * n, 12, Body(), Character()) for n in range(20)]
    for _ in range(240):
        for walker in crowd:
            get(walker, Body).vx = -100
        step()
    assert physics.bodies().position[:, 0] == approx([6 + 12 * n for n in range(20)], abs=1.5)
    assert all(get(walker, Character).on_floor for walker in crowd)
