"""Loaded levels under the running engine."""

import esper
import pytest

import ecsphys
from ecsphys import Body, Config, Contact, Shape, Transform
from ecsphys.levels import load_tiled
from tests.levels.maps import SAMPLES, tile, tile_layer, write_map


@pytest.mark.parametrize("scale", [1, 0.3])
@pytest.mark.parametrize("cell", [(32, 32), (32, 24)])
def test_a_box_slides_over_seams_between_tile_maps_and_shapes(tmp_path, scale, cell):
    slab = {"x": 0.18, "y": -0.2, "width": 31.9, "height": 11}
    tiles = [tile(1, slab), tile(2, bounce=0.01)]
    path = write_map(tmp_path, tile_layer([[1, 2, 2, 1, 3, 2] * 3]), tiles=tiles, cell=cell)
    ecsphys.install(Config(gravity=(0, -900)))
    load_tiled(path, scale=scale, offset=(0.1, 0.7), friction=0)
    place, body = Transform(10 * scale, 0.7 + (cell[1] + 5) * scale), Body(vx=250 * scale)
    box = esper.create_entity(place, Shape.box(10 * scale, 10 * scale), body)
    for _ in range(120):
        esper.process(1 / 60)
        for hit in esper.component_for_entity(box, Contact):
            assert hit.normal == pytest.approx((0, 1))
    assert esper.component_for_entity(box, Contact)
    assert body.vx == pytest.approx(250 * scale)


def test_a_hit_leads_back_to_its_tile():
    ecsphys.install(Config(gravity=(0, -900)))
    level = load_tiled(SAMPLES / "cave.tmx", "Ground")
    ball = esper.create_entity(Transform(140, 50), Shape.circle(6), Body())
    for _ in range(30):
        esper.process(1 / 60)
    (hit,) = esper.component_for_entity(ball, Contact)
    assert level.tile_at(hit.point - hit.normal).class_name == "ice"
