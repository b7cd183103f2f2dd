import esper
import pytest

from demos.missiles.cave import CELL, CENTRE, SIZE
from demos.missiles.parts import (
    ASTEROID_RADII,
    Role,
    Target,
    Turret,
    spawn_asteroid,
    spawn_missile,
    spawn_turret,
)
from demos.missiles.scene import SALVO, SWARM, TURRETS, MissilesScene
from ecsphys import Disabled, GridCell, Health, Projectile, Shape, Tile, Vec2


@pytest.fixture
def scene(start):
    """The cave, with only the ship in it."""
    scene = start(MissilesScene, count=0)
    while scene.turrets:
        esper.delete_entity(scene.turrets.pop())
    scene.step()
    return scene


def run(scene, steps, until=lambda: False):
    for _ in range(steps):
        scene.step()
        if until():
            break


def add_asteroid(scene, offset, velocity=(0, 0)):
    asteroid = spawn_asteroid(CENTRE + offset, Vec2(*velocity), ASTEROID_RADII[-1], scene.random)
    scene.asteroids.add(asteroid)
    return asteroid


@pytest.mark.parametrize("seed", range(3))
def test_a_new_cave_has_turrets_concave_asteroids_and_a_free_ship(start, seed):
    scene = start(MissilesScene, seed=seed)
    assert (len(scene.turrets), len(scene.asteroids)) == (TURRETS, 24)
    assert all(len(esper.component_for_entity(each, Shape).pieces) > 1 for each in scene.asteroids)
    assert scene.physics.overlapping(Shape.circle(100), scene.transform, exclude=[scene.ship]) == []


def test_the_swarm_adds_no_grid_entries_and_stays_in_the_cave(scene):
    entries = scene.physics.stats.grid_entries
    scene.unleash()
    run(scene, SWARM // SALVO)
    assert scene.physics.stats.projectiles == SWARM
    assert (scene.physics.stats.grid_entries, scene.missile_cells()) == (entries, 0)
    assert not any(cell.cells for _, (cell, _) in esper.get_components(GridCell, Projectile))
    scene.unleash()
    run(scene, 70)
    assert scene.physics.stats.projectiles < SWARM * 0.7
    places = scene.physics.bodies().position
    assert (places > 0).all() and (places < SIZE).all()
    assert scene.health.points == 100


def test_a_graze_does_less_damage_than_a_square_hit(scene):
    def damage(aside):
        turret = spawn_turret(CENTRE + Vec2(150, 0), 0)
        spawn_missile(Role.SWARM, scene.ship, CENTRE + Vec2(116, aside), Vec2(900, 0))
        run(scene, 4)
        lost = 90 - esper.component_for_entity(turret, Health).points
        esper.delete_entity(turret)
        return lost

    assert 0 < damage(16) < damage(0) / 2


def test_a_shot_asteroid_breaks_into_three_smaller_ones(scene):
    asteroid = add_asteroid(scene, (150, 0))
    scene.pilot.firing = True
    run(scene, 120, until=lambda: not esper.entity_exists(asteroid))
    radii = [esper.component_for_entity(each, Target).radius for each in scene.asteroids]
    assert radii == [ASTEROID_RADII[-2]] * 3


def test_an_asteroid_hurts_the_ship_that_it_hits(scene):
    add_asteroid(scene, (100, 0), (-600, 0))
    run(scene, 30)
    assert scene.health.points < 100


def test_tiles_are_shot_away_but_not_the_outermost(scene):
    def reach():
        return scene.physics.raycast(CENTRE, (CENTRE.x, -100), exclude=[scene.ship]).point.y

    assert reach() > 2 * CELL
    scene.pilot.heading, scene.pilot.firing = Vec2(0, -1).angle, True
    run(scene, 1800)
    assert reach() == pytest.approx(CELL) and scene.cave.broken > 0


def test_a_turret_fires_only_when_its_ray_reaches_the_ship(scene):
    turret = esper.component_for_entity(spawn_turret(CENTRE + Vec2(200, 0), 1), Turret)
    column, row = scene.cave.tilemap.cell_at(*CENTRE + Vec2(100, 0))
    turret.reload = 0
    for tile, seen in ((Tile.FULL, False), (Tile.EMPTY, True)):
        scene.cave.tilemap[column, row] = scene.cave.tilemap[column, row - 1] = tile
        run(scene, 150)
        assert (turret.aim != 1, turret.locked, scene.charge.points < 40) == (seen,) * 3


def fire_at_ship(scene, side):
    spawn_missile(Role.BOLT, scene.cave.entity, CENTRE + Vec2(60 * side, 0), Vec2(-900 * side, 0))
    run(scene, 5)


def test_the_shield_stops_bolts_until_it_is_down_and_then_recharges(scene):
    while not esper.has_component(scene.shield, Disabled):
        fire_at_ship(scene, 1)
        assert scene.health.points == 100 and scene.frame < 200
    fire_at_ship(scene, 1)
    assert scene.health.points < 100
    run(scene, 420)
    assert not esper.has_component(scene.shield, Disabled)


def test_the_ship_is_lost_with_its_reactor(scene):
    while not scene.lost and scene.frame < 200:
        fire_at_ship(scene, -1)
    assert scene.health.points == 100 and scene.lost
    assert not any(map(esper.entity_exists, (scene.ship, scene.shield, scene.reactor)))


def test_the_game_is_won_by_clearing_the_cave(scene):
    add_asteroid(scene, (150, 0))
    scene.turrets.add(spawn_turret(CENTRE + Vec2(-150, 0), 0))
    assert not scene.won
    while not scene.won and scene.frame < 1200:
        scene.play(1)
    assert scene.won


def test_the_game_is_lost_with_the_ship_and_runs_on(scene):
    scene.health.points = 1
    scene.turrets.add(spawn_turret(CENTRE + Vec2(0, -150), 0))
    run(scene, 300, until=lambda: scene.lost)
    assert scene.lost and not scene.won and not esper.entity_exists(scene.ship)
    scene.unleash()
    scene.play(30)
    assert scene.physics.stats.projectiles == 0
