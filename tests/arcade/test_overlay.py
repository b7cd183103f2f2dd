import esper
import numpy as np
import pytest

import ecsphys
from ecsphys import Body, Config, Edge, GridCell, Shape, Tile, TileMap, Transform

from .gl import drawn

pytest.importorskip("arcade", exc_type=ImportError)

import arcade

from ecsphys.arcade import DebugOverlay


def only(physics, part):
    parts = ("cells", "shapes", "contacts", "borders")
    return DebugOverlay(physics, **{name: name == part for name in parts})


def shows(image, x, y, name):
    """Whether the brightest pixel near a point has a colour's hue."""
    near = image[x - 1 : x + 1, y - 1 : y + 1].reshape(-1, 3)
    found, wanted = near[near.sum(axis=1).argmax()], np.array(DebugOverlay.COLORS[name][:3])
    return found.any() and np.allclose(found / found.max(), wanted / wanted.max(), atol=0.06)


def test_outlines_are_coloured_by_kind_and_hollow(window):
    physics, ring = ecsphys.install(), Shape.circle(20)
    esper.create_entity(Transform(30, 30), ring)
    esper.create_entity(Transform(90, 30), ring, Body())
    esper.create_entity(Transform(150, 30), ring.replace(sensor=True))
    esper.create_entity(Transform(210, 30), Shape.box(40, 40, one_way=True))
    image = drawn(window, only(physics, "shapes"))
    for x, name in zip((30, 90, 150, 210), ("static", "body", "sensor", "one_way"), strict=True):
        assert shows(image, x, 50, name)
        assert not image[x - 10 : x + 10, 20:40].any()


def test_a_concave_outline_has_no_inner_cuts(window):
    physics = ecsphys.install()
    corners = [(0, 0), (200, 0), (200, 50), (50, 50), (50, 200), (0, 200)]
    esper.create_entity(Transform(10, 10), Shape.polygon(corners))
    image = drawn(window, only(physics, "shapes"))
    assert shows(image, 100, 60, "static")
    assert not image[13:200, 13:57].any() and not image[13:57, 13:200].any()


def test_cells_are_those_of_the_grid(window, grid):
    physics = ecsphys.install(Config(grid=grid, cell_size=50))
    entity = esper.create_entity(Transform(97, 75), Shape.circle(8), Body())
    esper.process(0)
    filed, image = (
        esper.component_for_entity(entity, GridCell),
        drawn(window, only(physics, "cells")),
    )
    size = round(filed.size)
    for column in range(4):
        assert shows(image, column * size + size // 2, size, "cell") == ((column, 1) in filed.cells)


@pytest.mark.parametrize("floor_first", [True, False])
def test_the_vector_frees_the_body(window, floor_first):
    physics = ecsphys.install()
    parts = [
        (Transform(100, 50), Shape.box(200, 100)),
        (Transform(100, 110), Shape.circle(40), Body()),
    ]
    for components in parts if floor_first else reversed(parts):
        esper.create_entity(*components)
    esper.process(0)
    (hit,), image = physics.hits, drawn(window, only(physics, "contacts"))
    ys = np.nonzero(image.any(axis=(0, 2)))[0]
    assert shows(image, 100, round(hit.point.y) + 15, "contact")
    assert (ys.min(), ys.max()) == pytest.approx((hit.point.y - 2, hit.point.y + 30), abs=1.5)


@pytest.mark.parametrize("outside", ["empty", "solid", "wrap"])
def test_each_border_has_the_colour_of_its_state(window, outside):
    physics = ecsphys.install()
    tilemap = TileMap.from_text("#.-.\n##/#\n_###", 40, outside=outside)
    esper.create_entity(Transform(40, 40), tilemap)
    image, seen = drawn(window, only(physics, "borders")), set()
    for row, column in np.ndindex(tilemap.tiles.shape):
        middles = ((-20, 0), (20, 0), (0, -20), (0, 20))
        sides = zip(
            middles, tilemap.edges(column, row), tilemap.neighbours(column, row), strict=True
        )
        for (across, up), state, neighbour in sides:
            x, y = 60 + 40 * column + across, 60 + 40 * row + up
            if neighbour == tilemap[column, row] == Tile.EMPTY:
                assert not image[x, y].any()
            else:
                assert shows(image, x, y, state.name.lower()), (column, row, state)
                seen.add(state)
    assert seen == set(Edge)


def test_switches_work_while_it_runs(window):
    physics = ecsphys.install()
    esper.create_entity(Transform(40, 40), TileMap([[Tile.FULL, Tile.SLOPE_BL]], 40))
    overlay = only(physics, "borders")
    assert shows(drawn(window, overlay), 60, 80, "solid")
    overlay.borders, overlay.shapes = False, True
    image = drawn(window, overlay)
    assert shows(image, 60, 80, "static") and shows(image, 100, 60, "static")
    overlay.shapes = False
    assert not drawn(window, overlay).any()


def test_lines_keep_their_width_under_a_zoomed_camera(window):
    physics = ecsphys.install()
    esper.create_entity(Transform(1000, 1000), Shape.circle(10))
    arcade.Camera2D(position=(1000 + 540 / 8, 1000 + 260 / 8), zoom=8).use()
    image = drawn(window, only(physics, "shapes"))
    assert shows(image, 180, 100, "static")
    assert image[100:, 100, 0].sum() / 255 == pytest.approx(1.5, abs=0.1)


def test_an_empty_world_draws_nothing(window):
    assert not drawn(window, DebugOverlay(ecsphys.install())).any()
