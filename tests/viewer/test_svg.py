"""`to_svg`, read back as XML and as geometry."""

import re
from xml.etree import ElementTree

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, PixelMap, RevoluteJoint, Shape, Transform
from ecsphys.drawing import Tint
from tests.helpers import box, circle, picture, spawn, start, step


def read(text):
    """The picture's size, and the bounds of each colour's corners."""
    root, bounds = ElementTree.fromstring(text), {}
    for path in root.findall("{*}path"):
        points = np.array(re.findall(r"[ML](\S+?) ([-\d.e+]+)", path.get("d")), float)
        bounds[path.get("stroke", path.get("fill"))] = [*points.min(axis=0), *points.max(axis=0)]
    return (float(root.get("width")), float(root.get("height"))), bounds


@pytest.mark.parametrize("y_down", [False, True])
def test_a_view_is_drawn_upright_and_to_scale(y_down):
    physics = start(y_down=y_down)
    spawn(box(20, 10), 20, 10, Tint(1, 2, 3))
    spawn(box(20, 10), 9999, 10, Tint(4, 5, 6))
    size, bounds = read(physics.to_svg(view=(0, 0, 64, 32)))
    assert size == (640, 320)
    assert bounds == {"#010203": [100, 50, 300, 150] if y_down else [100, 170, 300, 270]}


def test_by_default_everything_is_in_view():
    physics = start()
    picture("##\n#.", Tint(1, 1, 1), x=-300)
    esper.create_entity(Transform(200, 50), PixelMap(np.ones((40, 60), bool)), Tint(2, 2, 2))
    bob = spawn(box(30, 10), 0, 0, Body(), Tint(3, 3, 3), angle=1)
    esper.create_entity(RevoluteJoint(None, bob, (0, 400)))
    (width, height), bounds = read(physics._repr_svg_())
    corners = np.reshape(list(bounds.values()), (-1, 2))
    assert {"#010101", "#020202", "#030303", "#286eff"} <= bounds.keys()
    assert corners.min(axis=0) == approx((16, 16), abs=5)
    assert corners.max(axis=0) == approx((width - 16, height - 16), abs=5)


def test_a_floor_that_goes_on_and_on_doesnt_hide_the_bodies():
    physics = start()
    spawn(box(1e6, 20), 0, -10)
    spawn(box(16, 16), 5000, 8, Body(), Tint(1, 1, 1))
    left, _, right, _ = read(physics.to_svg())[1]["#010101"]
    assert right - left > 8


def test_the_overlay_adds_outlines_and_contacts_and_nothing_changes():
    physics = start(gravity=(0, -900))
    spawn(box(100, 20), 0, -10)
    spawn(circle(8), 0, 8, Body())
    step(3)
    before, plain, overlaid = physics.checksum(), physics.to_svg(), physics.to_svg(overlay=True)
    assert {"#ff3246", "#6eff8c"} <= read(overlaid)[1].keys() - read(plain)[1].keys()
    assert physics.checksum() == before


def test_an_empty_world_is_an_empty_picture():
    assert read(start().to_svg())[1] == {}


@pytest.mark.parametrize("view", [5, (0, 0, 1), (0, 0, 0, 1), (0, 0, np.nan, 1), "abcd"])
def test_a_bad_view_is_named(view):
    with pytest.raises((TypeError, ValueError), match="view"):
        start().to_svg(view=view)


def test_a_slanted_line_keeps_its_length():
    physics = start()
    for number in range(20):
        spawn(Shape.segment((-9, 0), (9, 0)), 0, 0, Tint(number, 0, 0), angle=number + 0.1)
    for left, top, right, bottom in read(physics.to_svg(view=(-32, -32, 32, 32)))[1].values():
        assert np.hypot(right - left, bottom - top) == approx(180, abs=0.1)
