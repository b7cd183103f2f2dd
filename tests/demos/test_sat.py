import itertools
import math

import pytest

from demos.sat.axes import voronoi_regions
from demos.sat.scene import CENTRE, REACH, SHAPES, SatScene
from ecsphys import Shape, Vec2


def test_the_drawn_axes_give_the_engines_answer_for_every_pair(start):
    scene, outcomes = start(SatScene), set()
    for kinds, _ in itertools.product(itertools.product(SHAPES, repeat=2), range(12)):
        for which, kind in enumerate(kinds):
            scene.set_kind(which, kind)
            scene.move(which, CENTRE + Vec2(*(scene.random.uniform(-100, 100) for _ in "xy")))
            scene.turn(which, scene.random.uniform(0, math.tau))
        scene.step()
        best, overlap = scene.analysis().best, scene.overlap()
        assert (best.overlap > 0) == (overlap is not None) == bool(scene.physics.hits)
        if overlap:
            assert best.overlap == pytest.approx(overlap.depth, abs=1e-6)
            assert abs(best.direction.dot(overlap.normal)) == pytest.approx(1)
        outcomes.add((overlap is not None, best.owner))
    assert len(outcomes) == 6


@pytest.mark.parametrize(
    ("first", "second", "angle", "axes"),
    [("box", "box", 0, 2), ("box", "box", 0.3, 4), ("circle", "circle", 0, 1)],
)
def test_parallel_axes_are_tried_once(start, first, second, angle, axes):
    scene = start(SatScene)
    scene.set_kind(0, first)
    scene.set_kind(1, second)
    scene.transforms[0].angle = angle
    assert len(scene.analysis().axes) == axes


@pytest.mark.parametrize(
    ("point", "corners"),
    [((3, 3), [{(1, 1)}]), ((0, -3), [{(-1, -1), (1, -1)}]), ((0.5, 0), [])],
)
def test_a_point_is_in_the_region_of_its_nearest_feature(point, corners):
    regions = voronoi_regions(Shape.box(2, 2).pieces[0])
    assert [{each.start, each.end} for each in regions if each.holds(Vec2(*point))] == corners


def test_pushing_apart_leaves_them_touching(start):
    scene = start(SatScene)
    assert scene.overlap().depth > 10
    scene.separate()
    assert scene.analysis().best.overlap == pytest.approx(0, abs=1e-6)


def test_shapes_are_picked_by_point_and_kept_in_sight(start):
    scene = start(SatScene)
    scene.move(1, Vec2(5000, CENTRE.y))
    assert scene.shape_at(CENTRE + Vec2(REACH, 0)) == 1
    assert scene.shape_at(CENTRE) == 0
    assert scene.shape_at(Vec2(0, 0)) is None
