import math
import sys
from types import SimpleNamespace

import esper
import numpy as np
import pytest

import ecsphys
from ecsphys import Body, Shape, Tile, TileMap, Transform

from .gl import drawn, pixels

pytest.importorskip("arcade", exc_type=ImportError)

import arcade
import pyglet

from ecsphys.arcade import DebugOverlay, ShapeRenderer, Tint
from ecsphys.arcade.canvas import Canvas

BLACK, RED, GREEN, BLUE, WHITE = [0, 0, 0], [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
YELLOW = [255, 255, 0]


@pytest.fixture
def physics():
    return ecsphys.install()


@pytest.fixture
def renderer(physics, window):
    colors = {"color": RED, "static_color": GREEN, "sensor_color": BLUE, "tile_color": WHITE}
    return ShapeRenderer(physics, **colors)


def assert_shows_what_collides(physics, image, to_world=lambda x, y: (x, y)):
    """Pixels clear of an edge are lit just where the engine's own query finds something."""
    inside = outside = 0
    near = (-1.5, -0.3, 0.3, 1.5)  # the inner two find the thin tips of concave tiles
    for x in range(0, len(image), 5):
        for y in range(0, len(image), 5):
            around = ((x + 0.5 + i, y + 0.5 + j) for i in near for j in near)
            found = {bool(physics.at_point(to_world(*at))) for at in (*around, (x + 0.5, y + 0.5))}
            if len(found) == 1:
                assert found == {image[x, y].max() > 127}, (x, y)
                inside, outside = inside + (True in found), outside + (False in found)
    assert inside > 20 and outside > 20


STAR = [
    (math.cos(n * math.pi / 5) * r, math.sin(n * math.pi / 5) * r)
    for n, r in enumerate([90, 40] * 5)
]
SHAPES = {
    "circle": Shape.circle(60, offset=(30, 10)),
    "box": Shape.box(150, 60),
    "capsule": Shape.capsule(30, 180),
    "segment": Shape.segment((-70, -20), (60, 50), 15),
    "triangle": Shape.polygon([(-80, -50), (90, -20), (0, 80)]),
    "heptagon": Shape.polygon([(80 * math.cos(n * 0.9), 80 * math.sin(n * 0.9)) for n in range(7)]),
    "concave": Shape.polygon(STAR),
    "compound": Shape.compound(Shape.box(160, 30), Shape.circle(35, offset=(60, 40))),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_is_drawn_where_it_collides(window, physics, renderer, name):
    esper.create_entity(Transform(128, 120, 0.6), SHAPES[name])
    assert_shows_what_collides(physics, drawn(window, renderer))


@pytest.mark.parametrize("outside", ["empty", "solid", "wrap"])
def test_every_tile_is_drawn_where_it_collides(window, physics, renderer, outside):
    tiles = np.arange(36).reshape(6, 6) % len(Tile)
    esper.create_entity(Transform(31, 27), TileMap(tiles, 32, outside=outside))
    assert_shows_what_collides(physics, drawn(window, renderer))


def test_it_follows_a_turned_and_zoomed_camera(window, physics, renderer):
    camera = arcade.Camera2D(position=(5000, -3000), zoom=2)
    camera.angle = 30

    def to_world(x, y):
        return camera.unproject((x, y))[:2]

    esper.create_entity(Transform(*to_world(60, 190), 1), Shape.capsule(12, 60))
    esper.create_entity(Transform(*to_world(130, 30)), TileMap([[1, 7], [27, 31]], 24))
    camera.use()
    assert_shows_what_collides(physics, drawn(window, renderer), to_world)


def test_a_circle_has_its_area_and_a_smooth_edge(window, renderer):
    esper.create_entity(Transform(100.3, 100), Shape.circle(20))
    cover = drawn(window, renderer)[..., 1] / 255
    assert cover.sum() == pytest.approx(math.pi * 400, rel=0.005)
    assert np.count_nonzero((cover > 0.1) & (cover < 0.9)) > 60


def test_shapes_with_no_area_show_as_lines(window, renderer):
    esper.create_entity(Transform(0, 50), Shape.segment((20, 0), (80, 0)))
    esper.create_entity(Transform(100, 0), TileMap([[Tile.ONE_WAY]], 50))
    image = drawn(window, renderer)
    assert image[50, 50].tolist() == GREEN and image[125, 49].tolist() == WHITE
    assert not image[:, 53:].any() and not image[:, :47].any()


def test_small_shapes_stay_exact_far_from_the_origin(window, renderer):
    far = 2.0**24
    esper.create_entity(Transform(far + 101, far + 101), Shape.box(4, 4))
    arcade.Camera2D(position=(far + 640, far + 360)).use()
    xs, ys = np.nonzero(drawn(window, renderer)[..., 1])
    assert (xs.min(), xs.max(), ys.min(), ys.max()) == (99, 102, 99, 102)


def test_a_shape_whose_centre_is_out_of_view_shows(window, renderer):
    esper.create_entity(Transform(-900_000, 10), Shape.box(2_000_000, 20))
    esper.create_entity(Transform(-500, 100), Shape.circle(10, offset=(600, 0)))
    image = drawn(window, renderer)
    assert image[200, 10].tolist() == image[100, 100].tolist() == GREEN


def test_default_colours_and_order(window, renderer):
    dot = Shape.circle(8)
    esper.create_entity(Transform(20, 20), dot, Body())
    esper.create_entity(Transform(40, 20), Shape.box(80, 20))
    esper.create_entity(Transform(120, 20), dot.replace(sensor=True), Body())
    esper.create_entity(Transform(0, 0), TileMap([[1]], 200))
    image = drawn(window, renderer)
    assert [image[x, 20].tolist() for x in (20, 60, 120, 160)] == [RED, GREEN, BLUE, WHITE]


def test_tints_and_set_color(window, renderer):
    first, second = (
        esper.create_entity(Transform(x, 20), Shape.circle(8), Tint(*YELLOW)) for x in (20, 60)
    )
    tiles = esper.create_entity(Transform(90, 0), TileMap([[1]], 40), Tint(255, 0, 0, 51))

    def colors():
        image = drawn(window, renderer)
        return [image[x, 20].tolist() for x in (20, 60, 100)]

    assert colors() == [YELLOW, YELLOW, [51, 0, 0]]
    renderer.set_color(second, arcade.color.BLUE)
    renderer.set_color(tiles, (9, 9, 9, 0))
    assert colors() == [YELLOW, BLUE, BLACK]
    esper.delete_entity(first)
    assert colors() == [BLACK, BLUE, BLACK]
    renderer.set_color(second, None)
    assert colors() == [BLACK, YELLOW, BLACK]


def test_a_colour_waits_for_its_entitys_shape(window, renderer):
    entity = esper.create_entity(Transform(20, 20))
    renderer.set_color(entity, YELLOW)
    assert not drawn(window, renderer).any()
    esper.add_component(entity, Shape.circle(8))
    assert drawn(window, renderer)[20, 20].tolist() == YELLOW


def test_a_reused_id_inherits_no_colour(window, renderer):
    old = esper.create_entity(Transform(20, 20), Shape.circle(8), Tint(*YELLOW))
    renderer.draw()
    renderer.set_color(old, BLUE)
    esper.clear_database()
    assert esper.create_entity(Transform(20, 20), Shape.circle(8)) == old
    assert drawn(window, renderer)[20, 20].tolist() == GREEN


def test_it_reads_tints_from_its_own_world(window, renderer):
    esper.create_entity(Transform(20, 20), Shape.circle(8), Tint(*YELLOW))
    esper.switch_world("menu")
    esper.create_entity(Tint(*BLUE))
    assert drawn(window, renderer)[20, 20].tolist() == YELLOW
    assert esper.current_world == "menu"


def test_edits_and_moves_of_a_map_show(window, renderer):
    tilemap, place = TileMap([[1, 0]], 40), Transform()
    esper.create_entity(place, tilemap)

    def lit():
        return drawn(window, renderer)[[20, 60, 100], 20, 0].astype(bool).tolist()

    assert lit() == [True, False, False]
    tilemap[1, 0] = Tile.FULL
    assert lit() == [True, True, False]
    place.x = 40
    assert lit() == [False, True, True]


def test_shapes_that_come_and_go_keep_their_own_look(window, renderer):
    entity = esper.create_entity(Transform(100, 100))
    for step in range(1500):
        esper.add_component(entity, Shape.circle(5 + step / 100))
        renderer.draw()
    area = drawn(window, renderer)[..., 1].sum() / 255
    assert area == pytest.approx(math.pi * 19.99**2, rel=0.005)
    assert len(renderer._catalog._kept) < 1100


@pytest.mark.parametrize(("zoom", "most"), [(1, 2000), (1e-4, 300_000)])
def test_a_huge_map_costs_only_what_is_in_view(window, renderer, monkeypatch, zoom, most):
    tiles = np.random.default_rng(1).integers(0, 2, (2000, 2000))
    esper.create_entity(Transform(), TileMap(tiles, 32, outside="wrap"))
    counts, draw = [], Canvas.draw
    monkeypatch.setattr(Canvas, "draw", lambda c, m, v: (counts.append(len(m)), draw(c, m, v)))
    arcade.Camera2D(position=(-1e6, 1e6), zoom=zoom).use()
    assert 0.3 < drawn(window, renderer).mean() / 255 < 0.7
    assert counts[0] < most


def lines_run(action):
    lines = 0

    def trace(frame, event, argument):
        nonlocal lines
        lines += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(before)
    return lines


@pytest.mark.parametrize("kind", [ShapeRenderer, DebugOverlay])
def test_drawing_runs_no_python_for_each_body(window, physics, kind):
    drawer, shapes = kind(physics), [Shape.circle(2 + n / 300) for n in range(300)]
    alive = []

    def spawn(count):
        for number in range(len(alive), len(alive) + count):
            place = Transform(number % 200 * 5.5, number // 200 * 5.5)
            alive.append(esper.create_entity(place, shapes[number % 300], Body(), Tint(9, 9, 9)))

    def busy_frame():
        esper.process(0)
        drawer.draw()
        esper.delete_entity(alive.pop())
        spawn(1)
        esper.process(0)
        return lines_run(drawer.draw)

    spawn(600)
    few = busy_frame()
    spawn(9400)
    assert busy_frame() < few + 300
    assert pixels()[1000:1100, 200:260].any()


def test_it_leaves_the_blend_state_alone(window, renderer):
    esper.create_entity(Transform(), Shape.circle(5))
    window.ctx.blend_func = window.ctx.BLEND_ADDITIVE
    renderer.draw()
    assert window.ctx.blend_func == window.ctx.BLEND_ADDITIVE
    window.ctx.blend_func = window.ctx.BLEND_DEFAULT


def test_bad_input(physics):
    with pytest.raises(ValueError, match=r"Tint\.g must be from 0 to 255, not 300"):
        Tint(0, 300, 0)
    with pytest.raises(TypeError, match=r"Tint\.r must be a whole number, not 0\.5"):
        Tint(0.5, 0, 0)
    with pytest.raises(TypeError, match=r"tile_color must be \(r, g, b\)"):
        ShapeRenderer(physics, tile_color=(1, 2))
    with pytest.raises(TypeError, match="physics must be a Physics"):
        ShapeRenderer(None)
    with pytest.raises(ValueError, match="entity 99 doesn't exist"):
        ShapeRenderer(physics).set_color(99, RED)


def test_a_hole_is_neither_filled_nor_tied_to_the_rim(window):
    physics = ecsphys.install()
    rim, hole = [(0, 0), (100, 0), (100, 100), (0, 100)], [(30, 30), (30, 70), (70, 70), (70, 30)]
    esper.create_entity(Transform(20, 20), Shape.polygon([*rim, rim[0], *hole, hole[0]]))
    lit = drawn(window, ShapeRenderer(physics)).any(axis=2)
    assert (lit.sum(), lit[50:90, 50:90].sum()) == (8400, 0)
    traced = drawn(window, DebugOverlay(physics, cells=False)).any(axis=2)
    assert traced[[20, 50, 35], [70, 70, 35]].tolist() == [True, True, False]


def test_each_window_is_drawn_in_through_its_own_camera(window, renderer):
    def lit_in(target):
        target.switch_to()
        target.clear((0, 0, 0, 255))
        renderer.draw()
        data = target.ctx.screen.read(viewport=(0, 0, 120, 100), components=4)
        rows, columns = np.frombuffer(data, np.uint8).reshape(100, 120, 4)[..., 1].nonzero()
        return len(rows), columns.min(), rows.min()

    esper.create_entity(Transform(60, 50), Shape.box(40, 20))
    second = arcade.Window(120, 100, visible=False, antialiasing=False)
    try:
        arcade.Camera2D(position=(70, 55), window=second).use()
        for _ in range(2):
            assert lit_in(window) == (800, 40, 40)
            assert lit_in(second) == (800, 30, 35)
    finally:
        second.close()
    assert lit_in(window) == (800, 40, 40)


def test_it_draws_with_the_pyglet_of_arcade_4(window, renderer, monkeypatch):
    """pyglet 3 has no `pyglet.gl`, and keeps the current context in `pyglet.graphics.api`."""
    api = SimpleNamespace(core=SimpleNamespace(current_context=window.context))
    pyglet_3 = SimpleNamespace(
        version="3.0.dev11", app=pyglet.app, graphics=SimpleNamespace(api=api)
    )
    monkeypatch.setattr("ecsphys.arcade.canvas.pyglet", pyglet_3)
    esper.create_entity(Transform(60, 50), Shape.box(40, 20))
    assert np.count_nonzero(drawn(window, renderer)[..., 1]) == 800


def test_drawing_between_steps(window, renderer):
    esper.create_entity(Transform(50, 100), Shape.box(20, 20), Body(2400, 0))
    esper.process(1 / 60)
    for fraction, left in ((0, 40), (0.25, 50), (None, 80)):
        window.clear()
        renderer.draw(fraction)
        assert np.flatnonzero(pixels()[:, 100, 0] > 127)[0] == left
