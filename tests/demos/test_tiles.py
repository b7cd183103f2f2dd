import math

import esper
import numpy as np
import pytest

from demos.tiles.course import CELL, GEMS, LOOP_CENTRE, ORIGIN, PIPE_CENTRE, RADIUS, START
from demos.tiles.scene import FULL_HEALTH, TilesScene
from ecsphys import Tile, TileMap, Vec2

FLOOR = LOOP_CENTRE.y - RADIUS


@pytest.fixture(params=["circle", "box"])
def scene(start, request):
    scene = start(TilesScene, count=0)
    if request.param == "box":
        scene.swap_shape()
    return scene


def steps(scene, count):
    for _ in range(count):
        scene.step()
        yield scene.transform.position


def test_the_course_uses_every_tile_family(start):
    start(TilesScene)

    def family(tile):
        return tile.name if tile.name.startswith("HALF") else tile.name.rsplit("_", 1)[0]

    used = {Tile(n) for _, each in esper.get_component(TileMap) for n in np.unique(each.tiles)}
    assert set(map(family, used)) == set(map(family, Tile))


@pytest.mark.parametrize("way", [-1, 1])
def test_the_loop_can_be_driven_either_way(scene, way):
    scene.transform.position = LOOP_CENTRE.x - way * 300, FLOOR + 9
    scene.rider.steer, turned, last, upside_down = way, 0, None, False
    for place in steps(scene, 240):
        offset = place - LOOP_CENTRE
        if offset.length < RADIUS:
            turned += math.remainder(offset.angle - (last or offset).angle, math.tau)
            last = offset
        upside_down |= math.cos(scene.transform.angle) < -0.95
        if offset.x * way > RADIUS + 30:
            break
    assert offset.x * way > RADIUS + 30
    assert turned * way > math.tau and upside_down
    assert (scene.rider.loops, scene.health.points) == (1, FULL_HEALTH)


def test_the_half_pipe_carries_the_rider_up_its_far_side(start):
    scene = start(TilesScene, count=0)
    scene.transform.position = PIPE_CENTRE + Vec2(9 - RADIUS, 0)
    far_side = [at.y for at in steps(scene, 90) if at.x > PIPE_CENTRE.x]
    assert min(far_side) < PIPE_CENTRE.y - 0.85 * RADIUS
    assert max(far_side) > PIPE_CENTRE.y - 0.7 * RADIUS


def test_autoplay_laps_the_course_and_no_ball_is_lost(start):
    scene = start(TilesScene)
    scene.play(2000)  # balls get in its way, so two laps take from 1,000 to 1,700
    assert scene.rider.loops >= 2 and len(scene.balls) == 60
    for place in scene.physics.bodies().position:
        assert scene.tilemap[scene.cell_at(Vec2(*place))] != Tile.FULL


def test_a_jump_is_safe(scene):
    list(steps(scene, 30))
    ground, scene.rider.wants_jump = scene.transform.y, True
    assert max(at.y for at in steps(scene, 70)) > ground + 50
    assert (scene.transform.y, scene.health.points) == (pytest.approx(ground, abs=0.1), FULL_HEALTH)


def land(scene, depth):
    """Put the rider just over the floor, falling fast enough to go about so deep."""
    height = 9 if scene.rider.kind == "circle" else 7
    scene.transform.position, scene.body.velocity = (1000, FLOOR + height + 1), (0, -60 * depth)
    before = scene.health.points
    list(steps(scene, 3))
    return before - scene.health.points


def test_a_hard_landing_costs_health_by_depth(scene):
    assert land(scene, 5) == 0
    scene.transform.y += 50
    scene.step()
    assert land(scene, 15) == pytest.approx(2 * 14, abs=1)


def test_a_fatal_landing_goes_back_to_the_start(scene):
    land(scene, 60)
    assert (scene.crashes, scene.health.points) == (1, FULL_HEALTH)
    assert (scene.transform.position - START).length < 5


def test_painted_tiles_hold_the_rider_until_they_are_erased(scene):
    left, right = ORIGIN + Vec2(27.5, 8.5) * CELL, ORIGIN + Vec2(31.5, 8.5) * CELL
    scene.paint(left, right, Tile.FULL)
    scene.transform.position = (left + right) / 2 + Vec2(0, 30)
    assert min(at.y for at in steps(scene, 40)) > left.y
    scene.paint(left, right, Tile.EMPTY)
    assert min(at.y for at in steps(scene, 40)) < FLOOR + 10


def test_the_outer_wall_cannot_be_erased_or_poured_behind(start):
    scene = start(TilesScene)
    scene.paint(Vec2(-100, 300), Vec2(2000, 300), Tile.EMPTY)
    assert (scene.tilemap.tiles[:, [0, -1]] == Tile.FULL).all()
    assert not scene.pour(Vec2(-50, 300))


def test_some_laps_take_every_gem(start):
    scene = start(TilesScene)
    scene.play(100)
    assert 0 < len(scene.gems) < len(GEMS) and scene.finished_at is None
    scene.play(1700)
    assert scene.gems == {} and 100 < scene.finished_at < 1800
