"""`TileMap`, its borders and its text reader."""

import contextlib
import os
import warnings

import esper
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from ecsphys import (
    Body,
    Edge,
    LimitError,
    Projectile,
    Shape,
    Tile,
    TileMap,
    Transform,
)
from tests.helpers import (
    get,
    spawn,
    start,
    step,
)
from tests.reference import (
    SOLID_TILES,
    UNIT_TILES,
)


def test_outlines_are_the_stated_regions():
    assert len(SOLID_TILES) == 33
    for tile, region in UNIT_TILES.items():
        assert (shapely.Polygon(tile.outline(128)) ^ region).area < 1e-4


def test_every_border_has_its_stated_state():
    def covers(tile, line):
        return tile in UNIT_TILES and UNIT_TILES[tile].buffer(1e-9).covers(shapely.LineString(line))

    for first in Tile:
        for second in Tile:
            across, up = TileMap([[first, second]], 1), TileMap([[first], [second]], 1)
            for found, mine, theirs in (
                (
                    (across.edges(0, 0).right, across.edges(1, 0).left),
                    [(1, 0), (1, 1)],
                    [(0, 0), (0, 1)],
                ),
                ((up.edges(0, 0).top, up.edges(0, 1).bottom), [(0, 1), (1, 1)], [(0, 0), (1, 0)]),
            ):
                full, empty = (
                    covers(first, mine) + covers(second, theirs),
                    (not first) + (not second),
                )
                expected = (
                    Edge.EMPTY
                    if 2 in (full, empty)
                    else Edge.SOLID
                    if full and empty
                    else Edge.INTERESTING
                )
                assert found == (expected, expected)


@pytest.mark.parametrize(
    ("outside", "beyond"), [("empty", Tile.EMPTY), ("solid", Tile.FULL), ("wrap", Tile.SLOPE_BR)]
)
def test_neighbours_follow_outside(outside, beyond):
    tiles = TileMap.from_text(".#/", 8, outside=outside)
    assert tiles.neighbours(0, 0)[:2] == (beyond, Tile.FULL)


def test_an_edit_changes_the_neighbours_borders():
    tiles = TileMap.from_text("##", 8)
    assert tiles.edges(0, 0).right == Edge.EMPTY
    tiles[1, 0] = Tile.EMPTY
    assert tiles.edges(0, 0).right == Edge.SOLID
    assert (tiles.cell_at(8, 7.9), tiles.cell_at(-0.1, 0)) == ((1, 0), (-1, 0))


@pytest.mark.parametrize(
    "text",
    [
        "./\n###",
        "\n\n    ./.\n    ###\n    \n",
        "\ufeff./\r\n###\r\n",
        "\t /  \r\t###",
        "\xa0/\n###",
    ],
)
def test_text_as_people_type_it(text):
    assert TileMap.from_text(text, 8) == TileMap([[1, 1, 1], [0, Tile.SLOPE_BR, 0]], 8)


def test_text_is_read_without_a_warning_where_commonprefix_is_deprecated(monkeypatch):
    commonprefix = os.path.commonprefix

    def deprecated(paths):
        warnings.warn("as in Python 3.15", DeprecationWarning, stacklevel=2)
        return commonprefix(paths)

    with monkeypatch.context() as patch, warnings.catch_warnings(action="error"):
        patch.setattr(os.path, "commonprefix", deprecated)
        tiles = TileMap.from_text("\t  #\n\t ##", 8)
    assert tiles == TileMap([[1, 1], [0, 1]], 8)


def test_a_legend_adds_to_the_default():
    tiles = TileMap.from_text("x#\n\n#é", 8, {"x": Tile.HALF_TOP, "é": 2}, sensor=True)
    assert (tiles.tiles.tolist(), tiles.sensor) == ([[1, 2], [0, 0], [Tile.HALF_TOP, 1]], True)


@settings(max_examples=500)
@given(st.text("#./\\ \t\r\n\x00\ufeffé\u2028-") | st.text())
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(ValueError):
        assert np.count_nonzero(TileMap.from_text(text, 8).tiles == Tile.FULL) == text.count("#")


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: TileMap.from_text("\n  ##\n  #?", 8), ValueError, r"'\?' at line 3, column 4"),
        (lambda: TileMap.from_text("  #\n \t#", 8), ValueError, "line 2, column 2.*indent"),
        (lambda: TileMap.from_text(" \n", 8), ValueError, "blank"),
        (lambda: TileMap.from_text("#", 8, {"ab": 1}), ValueError, "one character"),
        (lambda: TileMap([[1, 35]], 8), ValueError, r"tiles\[0\]\[1\] is 35"),
        (lambda: TileMap([[1, 0.5]], 8), ValueError, "0.5, an unknown tile"),
        (lambda: TileMap([[1, 1], [1]], 8), ValueError, "ragged: row 1 has 1"),
        (lambda: TileMap([], 8), ValueError, "one or more rows"),
        (lambda: TileMap("##", 8), TypeError, "from_text"),
        (lambda: TileMap([[1]], 0), ValueError, "tile_size"),
        (lambda: TileMap([[1]], 8, outside="warp"), ValueError, "did you mean 'wrap'"),
        (
            lambda: TileMap(np.broadcast_to(np.uint8(1), (20_000, 20_000)), 8),
            LimitError,
            "split it",
        ),
    ],
)
def test_bad_maps(make, error, words):
    with pytest.raises(error, match=words):
        make()


@pytest.mark.parametrize(
    ("cell", "tile", "error"),
    [
        ((2, 0), 1, IndexError),
        ((-1, 0), 1, IndexError),
        ((0, 0), 99, ValueError),
        ((0.5, 0), 1, TypeError),
        (0, 1, TypeError),
    ],
)
def test_a_bad_edit_leaves_the_map_as_it_was(cell, tile, error):
    tiles = TileMap.from_text("/.", 8)
    with pytest.raises(error):
        tiles[cell] = tile
    assert tiles == TileMap.from_text("/.", 8)


def test_a_map_cannot_be_turned_or_pushed():
    physics = start()
    ground = spawn(TileMap([[1]], 8), 0, 0, angle=1)
    with pytest.raises(ValueError, match=f"entity {ground} is a TileMap, which can't be turned"):
        step()
    get(ground, Transform).angle = 0
    step()
    with pytest.raises(ValueError, match="can't be turned"):
        get(ground, Transform).angle = 1
    assert physics.at_point((7, 1)) == [ground]
    esper.add_component(ground, Body())
    with pytest.raises(ValueError, match=r"kinematic=True"):
        step()


@pytest.mark.parametrize("extra", [Projectile(), Shape.circle(1)])
def test_a_map_is_neither_a_shape_nor_a_projectile(extra):
    start()
    ground = spawn(TileMap([[1]], 8), 0, 0, Body(kinematic=True), extra)
    with pytest.raises(ValueError, match=f"entity {ground} .*{type(extra).__name__}"):
        step()


@pytest.mark.parametrize("segments", [0, -3, 2.5])
def test_an_outline_refuses_a_bad_number_of_segments(segments):
    with pytest.raises((TypeError, ValueError), match="segments"):
        Tile.CONVEX_BL.outline(segments)
