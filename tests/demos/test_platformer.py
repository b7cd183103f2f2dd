import importlib.util
import sys
from collections import Counter

import esper
import pytest

from demos.cli import main
from demos.platformer.hero import HEIGHT, Controls
from demos.platformer.routes import playground
from demos.platformer.scene import PlatformerScene
from demos.platformer.things import TILE, Crate, Patrol, Picture, Role
from demos.platformer.tiled import role_named
from demos.player import DemoPlayer
from demos.scene import Options
from ecsphys import LevelError, Shape, Transform
from tests.arcade.gl import pixels, window  # noqa: F401
from tests.levels.maps import group, object_layer, properties, tile_layer, write_map

# ruff: noqa: F811


@pytest.fixture
def scene(grid):
    if importlib.util.find_spec("arcade") is None:
        pytest.skip("the map comes with arcade")
    return PlatformerScene(Options({"grid": grid}))


def hold(scene, steps, **controls):
    """Gives the highest that the hero's feet got, in cells."""
    scene.steer(Controls(**controls))
    heights = []
    for _ in range(steps):
        scene.step()
        heights.append(feet(scene))
    return max(heights)


def feet(scene):
    return (scene.place.y - HEIGHT / 2) / TILE


def stand(scene, column, row):
    scene.place.position = column * TILE, row * TILE + HEIGHT / 2 + 1
    hold(scene, 10)


def test_the_scripted_run_takes_every_coin_and_rides_both_platforms(scene):
    carried, climbed = Counter(), 0.0
    while not scene.won and scene.frame < 2500:
        before, floor = scene.place.position, scene.character.floor_entity
        scene.play(1)
        moved = (scene.place.position - before).length
        if scene.stage.roles.get(floor) is Role.MOVER and scene.body.velocity.length == 0:
            carried[floor] += moved
        climbed += moved * scene.state.climbing
    assert (scene.coins, scene.all_coins, scene.score, scene.falls) == (11, 11, 85, 0)
    assert len(carried) == 2 and min(carried.values()) > TILE
    assert climbed > 5 * TILE


def test_she_stays_on_the_ground_over_the_hill_and_stands_still_on_it(scene):
    stand(scene, 6, 1)
    for run in (1, -1):
        for _ in range(80):
            hold(scene, 1, run=run)
            assert scene.character.on_floor
    hold(scene, 35, run=1)
    hold(scene, 20)
    place = scene.place.position
    hold(scene, 60)
    assert scene.character.floor_normal.y < 0.8 and scene.place.position == pytest.approx(place)


def test_a_held_jump_is_higher_and_does_not_repeat(scene):
    stand(scene, 6.3, 1)
    assert hold(scene, 60, jump=True) == pytest.approx(3.8, abs=0.15)
    assert hold(scene, 30, jump=True) == pytest.approx(1, abs=0.01)
    hold(scene, 1)
    hold(scene, 1, jump=True)
    assert 1.5 < hold(scene, 60) < 2.3


@pytest.mark.parametrize(("late", "jumps"), [(3, True), (10, False)])
def test_a_press_just_after_a_ledge_jumps(scene, late, jumps):
    stand(scene, 15, 10)
    while scene.character.on_floor:
        hold(scene, 1, run=1)
    hold(scene, late, run=1)
    hold(scene, 1, jump=True)
    assert (scene.body.vy > 0) == jumps


def test_planks_hold_from_above_and_drop_on_request(scene):
    stand(scene, 0.3, 1)
    hold(scene, 70, jump=True)
    assert feet(scene) == pytest.approx(3.6, abs=0.01)
    hold(scene, 40, climb=-1)
    assert feet(scene) == pytest.approx(1, abs=0.01)


def test_she_rests_on_the_ladder_and_stops_at_its_top(scene):
    stand(scene, 13.5, 10)
    height = hold(scene, 30, climb=1)
    hold(scene, 30)
    assert feet(scene) == height > 11
    hold(scene, 200, climb=1)
    assert feet(scene) == pytest.approx(16, abs=0.1) and scene.body.vy == 0
    hold(scene, 200, climb=-1)
    assert scene.character.on_floor and not scene.state.climbing


def test_she_pushes_a_crate_off_its_ledge(scene):
    crate = max((it for _, (it, _) in esper.get_components(Transform, Crate)), key=lambda it: it.y)
    stand(scene, 12.8, 10)
    hold(scene, 120, run=-1)
    assert crate.x < 9 * TILE and crate.y < 9 * TILE


def test_water_sends_her_back_to_dry_land(scene):
    stand(scene, 13.5, 1)
    while not scene.falls and scene.frame < 200:
        hold(scene, 1, run=1)
    hold(scene, 60)
    assert scene.falls == 1 and scene.character.on_floor and scene.place.x < 15.5 * TILE


@pytest.fixture(params=["arcade", "built-in"])
def either(request, grid, monkeypatch):
    """Each of the two stages."""
    if request.param == "arcade":
        return request.getfixturevalue("scene")
    monkeypatch.setitem(sys.modules, "arcade", None)
    return PlatformerScene(Options({"grid": grid}))


def stand_in_playground(scene, column, row=1):
    stand(scene, scene.stage.playground.x / TILE + column, row)


def column_of(scene):
    return (scene.place.x - scene.stage.playground.x) / TILE


def test_the_script_crosses_the_playground_by_the_loop_the_shaft_and_the_rope(either):
    stand_in_playground(either, 1)
    seen, route = Counter(), playground(either)
    for _ in range(800):
        either.steer(next(route, Controls()))
        either.step()
        normal = either.character.floor_normal
        seen["upside down"] += normal is not None and normal.y < -0.9
        seen["wall jumps"] += either.state.since_kick == 0
        seen["swinging"] += either.state.swinging
    assert seen["upside down"] > 10 and seen["wall jumps"] >= 2 and seen["swinging"] > 5
    assert column_of(either) > 39 and feet(either) == pytest.approx(7, abs=0.01)


def test_the_loop_can_be_run_backwards(either):
    stand_in_playground(either, 23)
    assert hold(either, 260, run=-1) > 4.4
    assert column_of(either) < 16 and feet(either) == pytest.approx(1, abs=0.01)


def test_the_belt_carries_her_and_she_slides_on_ice(either):
    stand_in_playground(either, 3)
    before = either.place.x
    hold(either, 60)
    assert either.place.x - before == pytest.approx(140)
    slides = []
    for column in (9, 36):
        stand_in_playground(either, column)
        either.body.vx, before = 300, either.place.x
        hold(either, 90)
        slides.append(either.place.x - before)
    assert slides[0] > 2 * TILE and slides[1] < TILE / 4


def test_one_wall_gives_one_jump(either):
    stand_in_playground(either, 38.7)
    heights = [hold(either, 20 if n % 2 else 1, run=1, jump=n % 2 == 1) for n in range(30)]
    assert 4.5 < max(heights) < 7


def test_she_hangs_on_the_rope_until_she_jumps(either):
    stand_in_playground(either, 34.5, 7.6)
    hold(either, 120)
    assert either.state.swinging and feet(either) > 7
    hold(either, 20, jump=True, run=-1)
    hold(either, 90)
    assert not either.state.swinging and either.character.on_floor


@pytest.mark.parametrize("rise", range(4))
def test_she_does_not_bob_at_the_top_of_a_ladder(either, rise):
    stand_in_playground(either, 31.5)
    either.place.y += rise
    hold(either, 150, climb=1)
    heights = {hold(either, 1, climb=1) for _ in range(30)}
    assert len(heights) == 1 and heights.pop() == pytest.approx(7, abs=0.1)


def test_without_arcade_it_plays_a_built_in_level_and_says_so(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "arcade", None)
    assert main(["platformer", "--headless", "--frames", "600"]) == 0
    summary = capsys.readouterr().out
    assert "built-in level" in summary and "coins 0" not in summary


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("Tile Layer 1", None),
        ("Hitboxes", None),
        ("Ground", None),
        ("Background", Role.SCENERY),
        ("BG_2", Role.SCENERY),
        ("MovingPlatforms", Role.MOVER),
        ("one-way", Role.ONE_WAY),
        ("Don't Touch", Role.HAZARD),
        ("Dynamic Items", Role.CRATE),
        ("LADDERS", Role.LADDER),
    ],
)
def test_names_suggest_roles(name, role):
    assert role_named(name) is role


def room(name="Boden", **fields):
    return tile_layer([[0] * 12] * 5 + [[1] * 12], name, **fields)


def own_scene(folder, *layers, cell=16):
    return PlatformerScene(Options(map=write_map(folder, *layers, cell=(cell, cell))))


@pytest.mark.parametrize("cell", [8, 70])
@pytest.mark.parametrize("name", ["Boden", "Background"])
def test_a_users_map_plays_whatever_its_names_and_cells(tmp_path, name, cell):
    coins = tile_layer([[0] * 12] * 4 + [[0, 0, 0, 1] * 3, [0] * 12], "gems")
    scene = own_scene(tmp_path, coins, group("World", room(name)), cell=cell)
    hold(scene, 200, run=1)
    assert scene.won and scene.coins == 3
    assert feet(scene) == pytest.approx(1, abs=0.01) and 11 * TILE < scene.place.x < 12 * TILE


def test_a_users_objects_take_roles_from_their_names_and_properties(tmp_path):
    box = {"width": 16, "height": 16}
    lift = properties(change_y=-2, boundary_bottom=200, boundary_top=400)
    things = object_layer(
        {"name": "Player Start", "x": 32, "y": 64, **box},
        {"type": "coin", "x": 64, "y": 64, "properties": properties(Points=7), **box},
        {"x": 128, "y": 16, "properties": lift, **box},
    )
    scene = own_scene(tmp_path, room(), things)
    assert scene.place.position == (2.5 * TILE, TILE + HEIGHT / 2)
    ((_, (_, place)),) = esper.get_components(Patrol, Transform)
    heights = []
    for _ in range(300):
        hold(scene, 1, run=1)
        heights.append(place.y)
    assert scene.score == 7
    assert heights[10] < heights[0]
    assert (min(heights) - 32, max(heights) + 32) == pytest.approx((200, 400), abs=1)


def test_the_start_is_inside_a_walled_map_and_clear_of_hazards(tmp_path):
    walls = tile_layer([[1] * 5, [1, 0, 0, 0, 1], [1, 0, 0, 0, 1], [1] * 5])
    spikes = tile_layer([[0] * 5, [0] * 5, [0, 1, 0, 0, 0], [0] * 5], "spikes")
    scene = own_scene(tmp_path, walls, spikes)
    hold(scene, 20)
    assert (scene.place.x / TILE, feet(scene), scene.falls) == pytest.approx((2.5, 1, 0), abs=0.01)


def test_bad_maps_are_named_with_the_way_out(tmp_path, capsys):
    with pytest.raises(LevelError, match=r"map\.tmj: the map is empty; paint"):
        own_scene(tmp_path, tile_layer([[0]]))
    coin = {"type": "coin", "width": 8, "height": 8, "properties": properties(points="lots")}
    with pytest.raises(LevelError, match="'points' set to 'lots'; make it a number"):
        own_scene(tmp_path, room(), object_layer({"x": 0, "y": 0, **coin}))
    (tmp_path / "cut.tmx").write_text("<map orientation=")
    for name in ("cut.tmx", "missing.tmx"):
        assert main(["platformer", "--headless", "--map", str(tmp_path / name)]) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert name in line


def player_of(scene, window):
    from ecsphys.arcade.window import ArcadeWindow

    return DemoPlayer("platformer", scene, ArcadeWindow(window))


def pixel_at(view, point):
    x, down = view.camera.to_screen(point)
    return round(x), round(720 - down)


def test_keys_run_and_jump_and_the_camera_follows(window, scene):
    player = player_of(scene, window)
    player.on_key("d", True)
    for _ in range(125):
        player.step()
    player.on_key("space", True)
    player.on_key("space", False)
    player.step()
    assert scene.coins >= 3 and scene.body.vy > 0
    assert player.game.camera.center.x > 11 * TILE


def test_the_geometry_lies_on_the_sprites(window):
    from ecsphys.arcade import ShapeRenderer

    scene = PlatformerScene()
    view = player_of(scene, window).game
    view.art.camera.position, view.art.camera.zoom = view.camera.center, view.camera.zoom
    scene.step()
    renderer = ShapeRenderer(scene.physics, sensor_color=(0, 0, 0, 0))
    renderer.set_color(scene.hero, (0, 0, 0, 0))

    def mask(*drawers):
        window.clear((0, 0, 0, 255))
        with view.art.camera.activate():
            for drawer in drawers:
                drawer.draw()
        return pixels().any(axis=2)

    solid, painted = mask(renderer), mask(*view.art.behind[1:])
    assert (solid & painted).sum() > 0.98 * solid.sum() > 100_000
    for _, (_, place, shape) in esper.get_components(Picture, Transform, Shape):
        x, y = pixel_at(view, place.position + shape.offset)
        assert x + 20 >= len(painted) or y >= len(painted[0]) or painted[x + 20, y]


def test_a_map_that_arcade_refuses_is_drawn_as_shapes(window, tmp_path):
    from demos.style import STONE

    scene = own_scene(tmp_path, room())
    player = player_of(scene, window)
    player.draw()
    x, y = pixel_at(player.game, (6 * TILE, TILE / 2))
    assert tuple(pixels()[x, y]) == STONE and "drawn as shapes" in scene.status()
