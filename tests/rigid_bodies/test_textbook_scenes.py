"""Bodies that rotate, in scenes whose results mechanics gives."""

import math

import pytest
from pytest import approx

from ecsphys import Body, Shape, Tile, TileMap
from tests.helpers import (
    DT,
    angle,
    block,
    energy,
    floor,
    get,
    hits,
    place,
    room,
    spawn,
    spin,
    start,
    step,
    tumbler,
    velocity,
)

G = 900


def test_a_stack_of_twenty_stands(grid):
    start(grid, gravity=(0, -G))
    floor(friction=0.5)
    boxes = [tumbler(Shape.box(32, 32), 0.3 * (n % 2), 16 + 32 * n) for n in range(20)]
    top = place(boxes[-1])
    step(3600)
    assert abs(place(boxes[-1]) - top) < 1.5
    assert max(abs(angle(box)) for box in boxes) < 0.01


def test_a_heavy_box_rests_on_a_light_one(grid):
    start(grid, gravity=(0, -G))
    floor(friction=0.5)
    light = tumbler(Shape.box(16, 16), 0, 8)
    heavy = tumbler(Shape.box(64, 64), 0, 148, mass=100)
    step(300)
    assert place(light) == approx((0, 8), abs=1)
    assert place(heavy) == approx((0, 48), abs=1)


@pytest.mark.parametrize("x", [-1, 1])
def test_a_plank_tips_only_if_its_centre_is_past_the_ledge(grid, x):
    start(grid, gravity=(0, -G))
    block(-200, 0, -50, 0, friction=0.5)
    plank = tumbler(Shape.box(60, 10), x, 5)
    step(120)
    if x < 0:
        assert (*place(plank), angle(plank)) == approx((x, 5, 0), abs=0.05)
    else:
        assert angle(plank) < -0.5 and place(plank).y < -50


def tiled_floor(left, columns):
    spawn(TileMap([[Tile.FULL] * columns], 16), left, -16)


def patchwork_floor():
    for number in range(24):
        left = 32 * number - 32
        if number % 3 == 0:
            tiled_floor(left, 2)
        else:
            block(left, left + 32, -16, 0, *[Body(kinematic=True)] * (number % 3 - 1), friction=0.5)


@pytest.mark.parametrize("build", [lambda: tiled_floor(-32, 48), patchwork_floor])
def test_a_disc_rolls_over_seams(grid, build):
    start(grid, gravity=(0, -G))
    build()
    disc = tumbler(Shape.circle(8), 0, 8, 300, spin=-37.5)
    for _ in range(130):
        step()
        assert place(disc).y == approx(8, abs=0.1)
        assert (velocity(disc).x, spin(disc)) == approx((300, -37.5), rel=1e-3)


@pytest.mark.parametrize("build", [lambda: tiled_floor(-32, 48), patchwork_floor])
def test_a_tumbling_box_meets_only_upward_normals(grid, build):
    start(grid, gravity=(0, -G))
    build()
    box = tumbler(Shape.box(24, 24), 0, 12, 400, spin=-10)
    normals = []
    for _ in range(180):
        step()
        normals += [hit.normal for hit in hits(box)]
    assert len(normals) > 60 and all(normal == approx((0, 1), abs=1e-3) for normal in normals)
    assert abs(velocity(box)) < 0.01 and place(box).y == approx(12, abs=0.1)


def climb_by_mechanics(friction, drop):
    """A disc on a path of radius 120, which skids wherever friction can't keep it rolling."""
    phase, speed, rim, h = -math.acos(1 - drop / 120), 0, 0, 1e-4
    while speed >= 0:
        most = friction * (G * math.cos(phase) + speed * speed / 120) * h
        speed -= G * math.sin(phase) * h
        grip = max(-most, min(most, (rim - speed) / 3))
        speed, rim = speed + grip, rim - 2 * grip
        phase += speed / 120 * h
    return 120 * (1 - math.cos(phase))


@pytest.mark.parametrize(("friction", "share"), [(0.5, 0.85), (1, 0.9)])
def test_a_disc_rolls_through_a_half_pipe_and_climbs_back(grid, friction, share):
    start(grid, gravity=(0, -G))
    spawn(TileMap([[Tile.CONCAVE_BL, Tile.CONCAVE_BR]], 128, friction=friction), 0, 0)
    disc = tumbler(Shape.circle(8, friction=friction), 128 - math.sqrt(120**2 - 10**2), 118)
    climb = 0
    for _ in range(120):
        step()
        climb = max(climb, (place(disc).y - 8) * (place(disc).x > 128))
    assert climb == approx(climb_by_mechanics(friction, 110), rel=0.005)
    assert climb > share * 110


def test_a_skidding_disc_rolls_at_two_thirds_of_its_speed(grid):
    start(grid, gravity=(0, -G))
    floor(friction=0.5)
    disc = tumbler(Shape.circle(10), 0, 10, 300)
    step(13)
    assert velocity(disc).x == approx(300 - 0.5 * G * 13 * DT, rel=0.005)
    step(1)
    assert (velocity(disc).x, spin(disc)) == approx((200, -20), rel=0.005)


def test_rolling_friction_stops_a_disc_for_good(grid):
    start(grid, gravity=(0, -G))
    floor(friction=0.5)
    disc = tumbler(Shape.circle(10, rolling_friction=0.05), 0, 10, 200, spin=-20)
    for _ in range(500):
        step()
        assert velocity(disc).x > -0.01
    assert place(disc).x == approx(667, rel=0.02)
    assert (velocity(disc).x, spin(disc)) == approx((0, 0), abs=1e-6)


@pytest.mark.parametrize("thickness", [2, 60])
def test_rolling_friction_stops_a_disc_as_soon_on_a_loose_plank(thickness):
    start(gravity=(0, -G))
    floor(friction=1)
    tumbler(Shape.box(1600, thickness, friction=1), 300, thickness / 2, mass=100)
    disc = tumbler(Shape.circle(10, rolling_friction=0.05), 0, thickness + 10, 200, spin=-20)
    step(500)
    assert (place(disc).x, velocity(disc).x) == approx((667, 0), rel=0.02, abs=0.01)


def test_a_body_turns_about_its_centroid(grid):
    start(grid)
    box = tumbler(Shape.box(100, 100, offset=(150, 150)), 0, 0)
    get(box, Body).apply_impulse((0, 100), (200, 150))
    assert (*velocity(box), spin(box)) == approx((0, 100, 3))
    step(60)
    assert angle(box) == approx(3)
    assert place(box) + get(box, Shape).centroid.rotated(3) == approx((150, 250))


L = [(0, 0), (60, 0), (60, 20), (20, 20), (20, 60), (0, 60)]


@pytest.mark.parametrize(
    "shape",
    [
        Shape.polygon(L),
        Shape.polygon(L[::-1]),
        Shape.compound(Shape.box(60, 20, offset=(30, 10)), Shape.box(20, 40, offset=(10, 40))),
    ],
)
def test_the_inertia_of_an_l(shape):
    assert (shape.area, *shape.centroid, shape.moment) == approx((2000, 22, 22, 578.6667))


def test_a_slanted_bar_bounces_into_a_spin(grid):
    start(grid)
    floor()
    bar = tumbler(Shape.box(80, 8, bounce=1, friction=0), 0, 40, 0, -300, math.radians(30))
    for _ in range(10):
        step()
        if spin(bar):
            break
    assert (velocity(bar).y, spin(bar)) == approx((-98.5, -12.21), rel=0.05)


@pytest.mark.parametrize("height", [40.2, 40.5, 40.8, 41.1, 41.4])
def test_a_turning_rod_bounces_at_the_angle_that_it_has_when_it_touches(grid, height):
    start(grid)
    floor()
    shape = Shape.segment((-20, 0), (20, 0), 2, bounce=0.5, friction=0)
    rod = tumbler(shape, 0, height, 0, -600, 1.2)
    get(rod, Body).spin = 2
    time = 0
    for _ in range(20):
        time = (height - 2 - 20 * math.sin(1.2 + 2 * time)) / 600
    arm = -20 * math.cos(1.2 + 2 * time)
    impulse = 1.5 * (600 - 2 * arm) / (1 + arm**2 / shape.moment)
    step(3)
    assert velocity(rod).y == approx(impulse - 600, abs=0.3)


def test_a_bouncing_bar_gains_no_energy(grid):
    start(grid)
    room(300, 20)
    bar = tumbler(Shape.box(80, 8, bounce=1, friction=0), 150, 150, 100, -300, math.radians(30))
    first = before = energy(bar)
    for _ in range(3000):
        step()
        assert energy(bar) <= before * (1 + 1e-6)
        before = energy(bar)
    assert before > 0.5 * first


@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_a_flat_landing_gives_no_spin(grid, degrees):
    start(grid, gravity=(0, -G))
    floor()
    rest = 30 if degrees == 90 else 10
    box = tumbler(
        Shape.box(60, 20, bounce=0.8, friction=0), 0, rest + 100, angle=math.radians(degrees)
    )
    step(30)
    heights = []
    for _ in range(40):
        step()
        heights.append(place(box).y - rest)
    assert max(heights) == approx(64, rel=0.05)
    assert spin(box) == approx(0, abs=1e-6)
