"""A world with y down plays as the mirror image of its twin with y up."""

import random

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Character, Projectile, Shape, Tile, TileMap, Transform, Vec2
from tests.helpers import angle, asleep, block, get, hits, picture, place, spawn, start, step
from tests.reference import SOLID_TILES

SIZE, ROWS = 24, 10


def shape_for(rng, sign, **options):
    offset = rng.uniform(-2, 2), sign * rng.uniform(-2, 2)
    # A concave polygon's mirror image may be cut into other pieces, so these are cut already.
    outlines = [(-7, -5), (8, -4), (1, 0)], [(-7, -5), (1, 0), (3, 9), (-5, 4)]
    parts = [Shape.polygon([(x, y * sign) for x, y in outline]) for outline in outlines]
    return rng.choice(
        [
            Shape.circle(6, offset=offset, **options),
            Shape.box(14, 9, offset=offset, **options),
            Shape.capsule(4, 16, **options),
            Shape.compound(*parts, **options),
        ]
    )


def play(grid, seed, sign, rigid=False):
    """What a game could see, with y turned up again."""
    esper.switch_world(f"{seed} {sign}")
    rng, flip = random.Random(seed), np.array([1, sign])
    physics = start(grid, gravity=(0, -900 * sign), y_down=sign < 0)
    kinds = [*SOLID_TILES, Tile.ONE_WAY, Tile.ONE_WAY]
    cells = [[rng.choice(kinds) * (rng.random() < 0.25) for _ in range(12)] for _ in range(ROWS)]
    tiles = TileMap(cells, SIZE, outside=rng.choice(["solid", "wrap"]))
    spawn(tiles, 0, 0 if sign > 0 else -ROWS * SIZE)
    spawn(Shape.box(90, 5, one_way=True), 140, sign * 120, angle=sign * rng.uniform(-0.3, 0.3))
    free = [(x, y) for x in range(12) for y in range(ROWS) if not tiles[x, y]]
    for number, (x, y) in enumerate(rng.sample(free, 6)):
        body = Body(rng.uniform(-500, 500), sign * rng.uniform(-500, 500), align=number == 0)
        body.rotates, body.bullet = rigid and number in (1, 2), rigid and number == 2
        others = {3: [Character(step_height=3)], 4: [Projectile(delete_on_hit=False)]}
        shape = shape_for(rng, sign, bounce=rng.choice([0, 0.5]))
        at = SIZE * (x + 0.5) + rng.random(), sign * (SIZE * (y + 0.5) + rng.random())
        spawn(shape, *at, body, *others.get(number, []))
    numbers, names = [], []
    for _ in range(25):
        step()
        bodies = physics.bodies()
        numbers += [*(bodies.position * flip).flat, *(bodies.angle * sign)]
        names.append([(hit.entity, hit.other, hit.began) for hit in physics.hits])
        origin, end = ((rng.uniform(0, 288), sign * rng.uniform(0, 240)) for _ in range(2))
        found = [physics.raycast(origin, end), *physics.nearest(origin, 99, count=2)]
        for hit in filter(None, found):
            numbers += [hit.distance, hit.point.x, hit.point.y * sign]
            names.append((hit.entity, hit.tile))
    return numbers, names


@pytest.mark.parametrize("seed", range(60))
def test_a_random_scene_is_its_twin_mirrored(grid, seed):
    (numbers, names), (twin_numbers, twin_names) = (play(grid, seed, sign) for sign in (-1, 1))
    assert names == twin_names
    # Rounding can decide whether a contact starts warm, which shows in the solver's last digits.
    assert numbers == approx(twin_numbers, abs=0.05)
    assert np.percentile(np.abs(np.subtract(numbers, twin_numbers)), 95) < 1e-6


@pytest.mark.parametrize("seed", range(30))
def test_so_is_one_with_bodies_that_rotate(grid, seed):
    """A mirror reverses the order of corners, and the rigid solver feels that a little."""
    numbers, twin_numbers = (play(grid, seed, sign, True)[0] for sign in (-1, 1))
    assert numbers == approx(twin_numbers, abs=0.5)
    assert np.median(np.abs(np.subtract(numbers, twin_numbers))) < 1e-6


@pytest.fixture
def physics(grid):
    return start(grid, gravity=(0, 900), y_down=True, sleep=True)


def test_a_text_map_looks_as_it_is_written(physics):
    ground = picture("#...\n#../\n####", x=100, y=50)
    tiles = get(ground, TileMap)
    assert physics.at_point((110, 60)) == [ground] and physics.at_point((140, 60)) == []
    hit = physics.raycast((212, 0), (212, 200))
    assert (*hit.point, *hit.normal) == approx((212, 98, *Vec2(-1, -1).normalized()))
    assert hit.tile == tiles.cell_at(112, 48) == (3, 1) and tiles[hit.tile] == Tile.SLOPE_BR


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize(
    "ledge", [lambda: picture("--", x=-32), lambda: block(-32, 32, 0, 8, one_way=True)]
)
def test_a_character_jumps_up_through_a_one_way_floor_and_lands_on_it(physics, ledge, rate):
    ground = ledge()
    hero = spawn(Shape.box(8, 14), 0, 40, Body(0, -400), Character())
    step(rate, 1 / rate)
    assert place(hero) == approx((0, -7)) and get(hero, Character).floor_entity == ground
    assert hits(hero)[0].normal == (0, -1)


@pytest.mark.parametrize("rider", [Character, None])
def test_a_conveyor_still_moves_its_top_face_to_the_right(physics, rider):
    block(-500, 500, 0, 20, surface_speed=40, friction=1)
    entity = spawn(Shape.box(8, 8, friction=1), 0, -4, Body(), *([rider()] if rider else []))
    step(60)
    before = place(entity)[0]
    step(60)
    assert place(entity)[0] - before == approx(40)


def test_a_character_jumps_up_the_screen_from_the_tile_that_it_names(physics):
    ground = picture("..\n.#\n##")
    hero = spawn(Shape.box(8, 8), 48, 20, Body(), character := Character())
    step(30)
    assert character.floor_tile == get(ground, TileMap).cell_at(48, 40) == (1, 1)
    character.jump(300)
    step()
    assert get(hero, Body).vy == approx(-300 + 900 / 60)


def test_an_aligned_body_stands_upright(physics):
    spawn(Shape.box(400, 20, friction=1), 0, 20, angle=0.2)
    crate = spawn(Shape.box(10, 20), 0, -10, Body(align=True))
    step(60)
    assert angle(crate) == approx(0.2)


def test_clearing_a_tile_wakes_what_lies_on_it(physics):
    ground = picture("#\n.\n.\n.")
    crate = spawn(Shape.box(8, 8), 16, -4, Body())
    step(40)
    assert asleep(crate)
    get(ground, TileMap)[0, 3] = Tile.EMPTY
    step(10)
    assert get(crate, Transform).y > 5


def test_it_cannot_change_in_a_running_world(physics):
    with pytest.raises(ValueError, match="y_down can't change"):
        physics.configure(y_down=False, gravity=(0, 0))
    assert physics.config.gravity == (0, 900)
