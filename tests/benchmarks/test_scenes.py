"""The benchmark's scenes are what they say, and stay sound. Nothing here is timed."""

import itertools
import math

import numpy as np
import pytest
import shapely
from pytest import approx

from demos.survivors.scene import SurvivorsScene
from ecsphys import Shape, Transform, collide

from . import ours, ours_horde, ours_rigid, rigid_scenes, scenes, surface
from .comparisons import Line

SMALL = {
    "circles": scenes.circles(300),
    "hexagons": scenes.hexagons(300),
    "parts": scenes.ships(100),
    "churn": scenes.circles(300, churn=5, read_positions=True),
    "idle": scenes.among_idle_shapes(100, 500),
    "mixed": scenes.mixed_sizes(300),
    "clusters": scenes.clusters(300),
}


@pytest.mark.parametrize("name", SMALL)
def test_elastic_scenes_keep_their_bodies_and_speed(name, grid):
    timing = ours.time_steps(SMALL[name], 300, grid)
    assert (timing.escaped, timing.speed) == (0, approx(100, rel=0.1))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_pile_comes_to_rest(seed):
    """With no friction, stray circles may skate about on it for ever, and a row may slip."""
    scene = scenes.circles(1000, seed, bounce=0.0, gravity=500.0)
    world, speeds = ours.World(scene, "loose"), []
    for step in range(1, 601):
        world.step()
        position, velocity = world.state()
        speeds.append(np.median(np.hypot(*velocity.T)))
        if step in (250, 600):
            assert scene.escaped(position) == 0
            assert scenes.mean_overlap(position) < 0.1
    assert np.mean(speeds[250:]) < 1.5


def test_circles_cover_a_fifth_and_start_apart():
    scene = scenes.circles(1000)
    assert 1000 * math.pi * 16 / scene.rooms[0][2] ** 2 == approx(0.2)
    assert scenes.mean_overlap(scene.position) == 0
    assert scenes.mean_overlap(np.array([[0, 0], [3, 50], [5, 0], [3, 57]])) == 2
    assert scene.escaped(scene.position + scene.rooms[0][2]) == 1000


def test_a_piles_hits_can_be_made_again_in_python():
    assert min(surface.time_hits("regular")) > 0


def test_a_goal_must_hold_for_both_grids_and_be_sound():
    assert Line("", "", "", "", (4, 5), 4).holds
    assert not Line("", "", "", "", (3, 5), 4).holds
    assert not Line("", "", "", "", (3, 5), 4, at_most=True).holds
    assert not Line("", "", "", "", (4, 5), 4, faults=("lost one",)).holds


def test_the_drums_error_is_the_overlap_that_the_engine_would_find():
    scene, rng = rigid_scenes.drum(60), np.random.default_rng(1)
    position, angle = scene.position * 0.85, rng.uniform(0, math.tau, 60)
    shapes = [Shape.circle(8) if each else Shape.box(16, 16) for each in scene.round]
    placed = [(shapes[n], Transform(*position[n], angle[n])) for n in range(60)]
    found = [collide(*a, *b) for a, b in itertools.combinations(placed, 2)]
    total = sum(each.depth for each in found if each)
    assert scene.error(scene, position, angle) == approx(total / 60) and total > 60


@pytest.mark.parametrize("scene", [rigid_scenes.pyramid(10), rigid_scenes.drum(100)])
def test_rigid_scenes_keep_their_bodies_and_their_shape(scene, grid):
    timing = ours_rigid.time_steps(scene, 40, grid)
    assert timing.escaped == 0 and 0 < timing.error < 0.1


@pytest.mark.parametrize("scene", [rigid_scenes.chain(30), rigid_scenes.ragdolls(4, 2)])
def test_jointed_scenes_keep_their_bodies_and_their_joints(scene):
    timing = ours_rigid.time_steps(scene, 40, "regular")
    assert timing.escaped == 0 and timing.error < 0.004
    apart = scene.position + np.arange(len(scene.position))[:, None] * (3, 4)
    assert scene.error(scene, apart, np.full(len(apart), scene.angle)) > 4


def test_the_peer_is_given_the_walls_that_the_horde_has():
    rules, game = ours_horde.rules(50), SurvivorsScene()
    walls = shapely.union_all([shapely.Polygon(outline) for outline in rules.walls])
    points = np.random.default_rng(2).uniform((0, 0), rules.size, (3000, 2)).tolist()
    clear = [point for point in points if walls.boundary.distance(shapely.Point(point)) > 0.5]
    solid = [bool(game.physics.at_point(point, mask=rules.WALL)) for point in clear]
    game.close()
    assert solid == shapely.contains_xy(walls, clear).tolist() and sum(solid) > 50
    assert len(rules.enemies) == 50


@pytest.mark.slow
def test_a_pile_of_10000_overlaps_less_than_pymunks():
    """pymunk 7 has 0.43 px after as many steps. The benchmark compares the two in one run."""
    world = ours.World(scenes.pile(), "regular")
    for _ in range(300):
        world.step()
    assert scenes.mean_overlap(world.state()[0]) < 0.43
