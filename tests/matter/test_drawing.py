"""The marks of a pixel map."""

import numpy as np
import pytest
import shapely
from pytest import approx

from ecsphys import Shape, Transform
from ecsphys.drawing import DebugMarks, FillMarks
from ecsphys.drawing.view import View
from tests.helpers import start
from tests.matter.helpers import flat, ground, region


def _points(marks, count):
    points = marks["points"][:, :count]
    return np.stack([points.real, points.imag], axis=-1) - (7, 9)


@pytest.mark.parametrize("y_down", [False, True])
def test_the_fill_and_the_outline_follow_an_edit(y_down):
    physics, view = start(y_down=y_down), View(300 + 100j, 900 + 900j, 1.0, ())
    _, made = ground(flat(), 7, 9, 0.7)
    fills, overlay = FillMarks(physics), DebugMarks(physics, cells=False)
    for x in (50, 200):
        made.carve(Shape.circle(60), Transform(x, 90))
        assert shapely.area(shapely.polygons(_points(fills.marks(view), 4))).sum() == approx(
            region(made).area
        )
        lines = shapely.linestrings(_points(overlay.marks(view), 2))
        assert shapely.length(lines).sum() == approx(region(made).length)


def test_only_the_part_in_view_is_drawn():
    physics = start()
    ground(flat(4000, width=4000, height=4000))
    assert 0 < len(FillMarks(physics).marks(View(2000 + 2000j, 100 + 100j, 1.0, ()))) < 200
    assert len(FillMarks(physics).marks(View(-2000 + 2000j, 100 + 100j, 1.0, ()))) == 0
