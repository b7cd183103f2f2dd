import gc
import math
import subprocess
import sys

import esper
import numpy as np
import pytest

from ecsphys import Body, Shape, Tile, TileMap, Transform

pygame = pytest.importorskip("pygame")

from ecsphys.pygame import Camera, DebugOverlay, ShapeRenderer, Tint  # noqa: E402

BLACK, RED, GREEN, WHITE = (0, 0, 0), (255, 0, 0), (0, 255, 0), (255, 255, 255)
STAR = [
    (math.cos(n * math.pi / 5) * r, math.sin(n * math.pi / 5) * r)
    for n, r in enumerate([60, 25] * 5)
]


@pytest.fixture
def camera(physics):
    return Camera(physics, pygame.Surface((240, 200)))


@pytest.fixture
def renderer(physics):
    return ShapeRenderer(physics, color=RED, static_color=GREEN, tile_color=WHITE)


def drawn(drawer, camera, *fraction):
    camera.surface.fill(BLACK)
    drawer.draw(camera, *fraction)
    return pygame.surfarray.array3d(camera.surface)


def lit_box(image):
    xs, ys = np.nonzero(image.max(axis=2) > 127)
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def assert_shows_what_collides(physics, camera, image):
    """Pixels clear of an edge are lit just where the engine's own query finds something."""
    counts, near = [0, 0], (-1.5, 0, 1.5)
    for x in range(0, 240, 7):
        for y in range(0, 200, 7):
            around = ((x + 0.5 + i, y + 0.5 + j) for i in near for j in near)
            found = {bool(physics.at_point(camera.to_world(at))) for at in around}
            if len(found) == 1:
                assert found == {image[x, y].max() > 127}, (x, y)
                counts[found.pop()] += 1
    assert min(counts) > 10


@pytest.mark.parametrize("zoom", [0.7, 1.6])
@pytest.mark.parametrize(
    "shape",
    [
        Shape.circle(45, offset=(9, 4)),
        Shape.box(110, 60),
        Shape.capsule(35, 120),
        Shape.polygon(STAR),
    ],
    ids=lambda shape: shape.kind,
)
def test_shapes_are_drawn_where_they_collide(physics, renderer, camera, shape, zoom):
    esper.create_entity(Transform(5000, -300, 0.4), shape)
    camera.zoom = zoom
    camera.look_at((5010, -290))
    assert_shows_what_collides(physics, camera, drawn(renderer, camera))


@pytest.mark.parametrize(
    "shape", [Shape.circle(1e6), Shape.box(2e6, 2e6), Shape.capsule(1e6, 3e6)], ids=repr
)
def test_the_edge_of_a_huge_shape_is_drawn_true(physics, renderer, camera, shape):
    esper.create_entity(Transform(0, 0, 0.3), shape)
    camera.zoom = 5000
    camera.look_at((1e6 * math.cos(0.3), 1e6 * math.sin(0.3)))
    assert_shows_what_collides(physics, camera, drawn(renderer, camera))
    assert 100 < drawn(DebugOverlay(physics, cells=False), camera).any(axis=2).sum() < 700


@pytest.mark.parametrize("outside", ["empty", "wrap"])
def test_tile_maps_are_drawn_where_they_collide(physics, renderer, camera, outside):
    tilemap = TileMap.from_text("#..7\n.(_.\n/#^\\", 50, outside=outside)
    esper.create_entity(Transform(20, 30), tilemap)
    if outside == "wrap":
        camera.offset = (-930, 1210)
    assert_shows_what_collides(physics, camera, drawn(renderer, camera))


def test_a_text_map_looks_as_it_is_written(physics, renderer, camera):
    tilemap = TileMap.from_text("#.\n._", 100)
    esper.create_entity(Transform(), tilemap)
    image = drawn(renderer, camera)
    assert (image[:100, :100] == 255).all() and (image[100:200, 150:] == 255).all()
    assert image.any(axis=2).sum() == 100 * 100 + 100 * 50
    tilemap[0, 1] = Tile.EMPTY
    assert lit_box(drawn(renderer, camera)) == (100, 150, 200, 200)
    borders = drawn(DebugOverlay(physics, cells=False), camera)
    assert lit_box(borders) == pytest.approx((100, 100, 200, 200), abs=2), "the cell's borders"


@pytest.mark.parametrize("shape", [Shape.box(20, 20), Shape.circle(10)], ids=repr)
def test_offset_and_zoom_are_exact(physics, renderer, camera, shape):
    esper.create_entity(Transform(130, 70), shape)
    camera.offset, camera.zoom = (100, 50), 2
    top = 20 if physics.config.y_down else 140
    assert lit_box(drawn(renderer, camera)) == (40, top, 80, top + 40)
    assert camera.to_screen((130, 70)) == (60, top + 20)
    assert camera.to_world((60, top + 20)) == (130, 70)


def test_a_bare_surface_has_no_offset_or_zoom(renderer, camera):
    esper.create_entity(Transform(30, 40), Shape.box(10, 10))
    surface = pygame.Surface(camera.surface.size)
    renderer.draw(surface)
    assert np.array_equal(pygame.surfarray.array3d(surface), drawn(renderer, camera))
    assert surface.get_at(camera.to_screen((30, 40)))[:3] == GREEN


@pytest.mark.parametrize(
    "shape", [Shape.circle(30), Shape.circle(70), Shape.box(50, 50), Shape.polygon(STAR)], ids=repr
)
def test_translucent_shapes_blend_once_and_in_order(renderer, camera, shape):
    esper.create_entity(Transform(120, 100), Shape.box(400, 400))
    esper.create_entity(Transform(120, 100), shape, Tint(255, 0, 0, 128))
    esper.create_entity(Transform(120, 100), Shape.box(4, 4), Tint(*WHITE))
    for _ in range(2):
        image = drawn(renderer, camera)
        assert np.abs(image[106:117, 86:114] - np.array([128, 127, 0])).max() <= 2
        assert tuple(image[120, 100]) == WHITE and tuple(image[2, 2]) == GREEN


def test_pygame_colours_are_taken(renderer, camera):
    ball = esper.create_entity(Transform(120, 100), Shape.circle(9), Body())
    renderer.set_color(ball, pygame.Color(10, 120, 250))
    assert tuple(drawn(renderer, camera)[120, 100]) == (10, 120, 250)


def test_drawing_between_steps(physics, renderer, camera):
    esper.create_entity(Transform(50, 100), Shape.box(20, 20), Body(2400, 0))
    esper.process(1 / 60)
    for drawer, stroke in ((renderer, 0), (DebugOverlay(physics, cells=False), 1)):
        lefts = [lit_box(drawn(drawer, camera, share))[0] for share in (0, 0.25, None)]
        assert lefts == [40 - stroke, 50 - stroke, 80 - stroke]


def test_the_overlay_shows_outlines_and_contacts(physics, camera):
    esper.create_entity(Transform(120.5, 100), Shape.box(60, 60))
    esper.create_entity(Transform(175, 100), Shape.capsule(30, 90), Body())
    esper.process(1 / 60)
    image = drawn(DebugOverlay(physics, cells=False), camera)
    colors = set(map(tuple, image.reshape(-1, 3).tolist()))
    assert {DebugOverlay.COLORS[name][:3] for name in ("static", "body", "contact")} <= colors
    assert not image[120, 100].any() and not image[185, 100].any()


def test_a_shape_costs_no_python_function_call(renderer, camera):
    def calls(count):
        esper.clear_database()
        shapes = Shape.circle(3), Shape.box(4, 4), Shape.capsule(2, 9)
        for n in range(count):
            esper.create_entity(Transform(n % 200, n // 20, n % 2), shapes[n % 3])
        renderer.draw(camera)
        events = []
        gc.disable()  # hypothesis has a callback for each collection
        sys.setprofile(lambda frame, event, argument: events.append(event))
        renderer.draw(camera)
        sys.setprofile(None)
        gc.enable()
        return events.count("call")

    assert calls(3000) < calls(30) + 30


def test_bad_input(physics, renderer, camera):
    with pytest.raises(TypeError, match=r"target must be a pygame\.Surface or .*Camera, not None"):
        renderer.draw(None)
    with pytest.raises(ValueError, match=r"zoom .*not 0"):
        camera.zoom = 0
    with pytest.raises(ValueError, match=r"offset.*nan"):
        camera.offset = (math.nan, 0)
    with pytest.raises(ValueError, match=r"fraction.*-1"):
        renderer.draw(camera, -1)
    with pytest.raises(TypeError, match=r"surface must be a Surface, not \(640, 480\)"):
        Camera(physics, (640, 480))
    assert (camera.offset, camera.zoom) == ((0, 0), 1)


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ("sys.modules['pygame'] = None", "pip install pygame-ce"),
        ("import pygame; del pygame.IS_CE", "pip uninstall pygame"),
    ],
)
def test_without_pygame_ce_the_error_names_the_way_out(setup, words):
    code = f"import sys, ecsphys; print('pygame' in sys.modules); {setup}; import ecsphys.pygame"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.startswith("False\n")
    assert words in result.stderr.splitlines()[-1]
