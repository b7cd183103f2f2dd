import json
import math

import esper
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from ecsphys.components import Shape, Transform
from ecsphys.levels import load_tiled
from ecsphys.levels.trapezoids import trapezoids
from tests.levels.geometry import components, same, solid
from tests.levels.maps import (
    PROBES,
    object_layer,
    outline,
    properties,
    tile,
    write_map,
    write_xml_map,
)


def load_object(folder, fields, **keywords):
    """One object at the world's origin, unless it says otherwise."""
    return load_tiled(write_map(folder, object_layer({"x": 0, "y": 320, **fields}), **keywords))


def test_an_object_reports_its_place_in_the_world(tmp_path):
    fields = {"id": 7, "name": "gate", "type": "door", "x": 10, "y": 20, "width": 40, "height": 8}
    layer = object_layer({**fields, "rotation": 90}, offsetx=5)
    (gate,) = load_tiled(write_map(tmp_path, layer), scale=2, offset=(100, 0)).objects
    assert (gate.id, gate.name, gate.class_name, gate.layer) == (7, "gate", "door", "objects")
    assert (gate.position, gate.center, gate.size) == ((130, 600), (122, 560), (80, 16))
    assert esper.component_for_entity(gate.entity, Transform) == Transform(122, 560, -math.pi / 2)


@pytest.mark.parametrize(
    "fields",
    [
        {"point": True},
        {},
        {"text": {"text": "hello"}, "width": 50, "height": 20},
        outline([(3, 3), (3, 3)]),
        {"polygon": []},
        {"ellipse": True, "width": 1e-4, "height": 1e-4},
        outline([(0, 0), (1e-4, 0)], "polyline"),
    ],
)
def test_markers_are_objects_without_entities(tmp_path, fields):
    level = load_object(tmp_path, fields)
    assert level.entities == []
    assert [item.position for item in level.objects] == [(0, 0)]


def test_round_objects_stay_round(tmp_path):
    circle = {"ellipse": True, "width": 20, "height": 20, "rotation": 33}
    capsule = {"capsule": True, "width": 20, "height": 50}
    level = load_tiled(write_map(tmp_path, object_layer(circle, capsule)), scale=0.5)
    pieces = [piece for shape in components(level, Shape) for piece in shape.pieces]
    assert [(len(piece.points), piece.radius) for piece in pieces] == [(1, 5), (2, 5)]


def test_a_stretched_tile_object_stretches_its_capsule(tmp_path):
    tiles = [tile(0, {"capsule": True, "width": 32, "height": 16})]
    level = load_object(tmp_path, {"gid": 1, "width": 32, "height": 96}, tiles=tiles)
    assert solid(level.entities).bounds == pytest.approx((0, 48, 32, 96))
    assert solid(level.entities).area == pytest.approx(3 * (256 + math.pi * 64), rel=0.003)


def test_an_open_polyline_is_a_chain_and_a_closed_one_a_solid(tmp_path):
    points = [(0, 0), (40, 0), (40, -30)]
    chain = load_object(tmp_path, outline(points, "polyline"))
    assert solid(chain.entities).length == pytest.approx(70)
    assert chain.objects[0].points == ((0, 0), (40, 0), (40, 30))
    closed = load_object(tmp_path, outline([*points, (0.3, -0.2)], "polyline"))
    assert solid(closed.entities).area == pytest.approx(600)


@pytest.mark.parametrize("fields", [{"width": 90}, outline([(0, 0), (30, 0), (90, 0)])])
def test_a_flat_object_is_a_line(tmp_path, fields):
    assert solid(load_object(tmp_path, fields).entities).bounds == (0, 0, 90, 0)


@pytest.mark.parametrize(
    ("points", "area"),
    [
        ([(0, 0), (0, 0), (10, 0), (20, 0), (20, 20), (0, 20), (0, 0)], 400),
        ([(0, 0), (20, 20), (20, 0), (0, 20)], 200),
        ([(0, 0), (9, 0), (9, 9), (0, 9), (0, 0), (3, 3), (3, 6), (6, 6), (6, 3), (3, 3)], 72),
    ],
    ids=["repeats", "bow tie", "keyhole"],
)
def test_untidy_polygons(tmp_path, points, area):
    assert solid(load_object(tmp_path, outline(points)).entities).area == pytest.approx(area)


@pytest.mark.parametrize("kind", ["polygon", "polyline"])
def test_an_outline_too_long_for_one_shape(tmp_path, kind):
    hills = [(4 * step, 50 + 5 * (step % 2)) for step in range(1500)]
    points = [(0, 0), *hills, (hills[-1][0], 0)]
    level = load_object(tmp_path, outline([(x, -y) for x, y in points], kind))
    assert len(level.objects[0].entities) == 2
    if kind == "polygon":
        assert same(solid(level.entities), shapely.Polygon(points))
    else:
        assert solid(level.entities).length == pytest.approx(shapely.LineString(points).length)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=3, max_size=10))
def test_trapezoids_fill_by_the_even_odd_rule(points):
    x, y = np.random.default_rng(0).uniform(0, 8, (2, 300))
    inside = np.zeros(300, bool)
    for (ax, ay), (bx, by) in zip(points, [*points[1:], points[0]], strict=True):
        if ay != by:
            inside ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * (bx - ax) / (by - ay))
    covered = np.zeros(300, int)
    for corners in trapezoids([(float(px), float(py)) for px, py in points]):
        covered += shapely.contains_xy(shapely.MultiPoint(corners).convex_hull, x, y)
    assert (covered == inside).all()


def test_properties_and_class_come_through_tile_and_template(tmp_path):
    (tmp_path / "sub").mkdir()
    tiles = [{**tile(0, a=1, b=1, c=1), "type": "crate"}]
    sheet = {"type": "tileset", "tilewidth": 8, "tileheight": 8, "tiles": tiles}
    (tmp_path / "sub" / "sheet.tsj").write_text(json.dumps(sheet))
    template = {
        "tileset": {"firstgid": 5, "source": "sheet.tsj"},
        "object": {"gid": 5, "name": "box", "properties": properties(b=2, c=2)},
    }
    (tmp_path / "sub" / "box.tj").write_text(json.dumps(template))
    fields = {"template": "sub\\box.tj", "properties": properties(c=3)}
    (box,) = load_object(tmp_path, fields).objects
    assert (box.name, box.class_name, box.size) == ("box", "crate", (8, 8))
    assert box.properties == {"a": 1, "b": 2, "c": 3}


def test_an_instance_replaces_its_templates_shape(tmp_path):
    fields = outline([(0, 0), (50, 0)], "polyline", template=str(PROBES / "poly.tx"))
    assert solid(load_object(tmp_path, fields).entities).bounds == (0, 0, 50, 0)


def test_classes_from_tiled_1_9():
    level = load_tiled(PROBES / "class_1_9.tmx", separate=True)
    assert [item.class_name for item in level.objects] == ["spike", "wall"]


def test_xml_properties_have_their_types(tmp_path):
    body = """<objectgroup><object><properties>
        <property name="count" type="int" value="3"/>
        <property name="open" type="bool" value="false"/>
        <property name="target" type="object" value="12"/>
        <property name="tint" type="color" value=""/>
        <property name="sign">two&#10;lines</property>
        <property name="body" type="class"><properties>
            <property name="mass" type="float" value="2.5"/></properties></property>
        <property name="drops" type="list">
            <item type="int" value="1"/><item value="key"/></property>
    </properties></object></objectgroup>"""
    assert load_tiled(write_xml_map(tmp_path, body)).objects[0].properties == {
        "count": 3,
        "open": False,
        "target": 12,
        "tint": "",
        "sign": "two\nlines",
        "body": {"mass": 2.5},
        "drops": [1, "key"],
    }


def test_json_from_before_tiled_1_2(tmp_path):
    old = {"tiles": {"0": {"type": "ice"}}, "tileproperties": {"0": {"friction": "0.1"}}}
    fields = {"gid": 1, "properties": {"sensor": "true"}}
    level = load_object(tmp_path, fields, tileset=old, type=None)
    (shape,) = components(level, Shape)
    assert (level.objects[0].class_name, shape.friction, shape.sensor) == ("ice", 0.1, True)
