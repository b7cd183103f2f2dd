"""Drawing with no back end: the marks themselves."""

import ast
import pickle
import subprocess
import sys
from pathlib import Path

import esper
import numpy as np
import pytest
import shapely

import ecsphys
from ecsphys import Body, Shape, TileMap, Transform, drawing
from ecsphys.drawing import DebugMarks, FillMarks, Tint, View
from ecsphys.drawing.colors import packed
from ecsphys.drawing.marks import QUAD

VIEW = View.through(np.diag([1 / 200, 1 / 150, 1, 1]), 800, 600)


def covered(marks):
    quads = marks["points"][marks["radius"] == QUAD]
    return shapely.union_all([shapely.Polygon(np.c_[q.real, q.imag]).buffer(0) for q in quads])


def test_a_view_knows_its_place_and_its_pixel():
    matrix = np.diag([1 / 200, 1 / 150, 1, 1])
    matrix[:2, 3] = -1, 2
    view = View.through(matrix, 800, 600)
    assert (view.centre, view.pixel) == pytest.approx((200 - 300j, 0.5))
    assert view.sees(np.array([395 - 300j, 420 - 300j]), 5).tolist() == [True, False]


def test_fills_cover_the_shapes_and_tiles_in_view():
    fills = FillMarks(ecsphys.install())
    esper.create_entity(Transform(-50, 20), Shape.box(40, 20))
    esper.create_entity(Transform(5000, 0), Shape.box(40, 20))
    esper.create_entity(Transform(10, 0), TileMap([[1, 1, 0, 1]], 16))
    wanted = shapely.box(-70, 10, -30, 30) | shapely.box(10, 0, 42, 16) | shapely.box(58, 0, 74, 16)
    assert covered(fills.marks(VIEW)).equals(wanted)


def test_colours_follow_their_world_and_end_with_its_ids():
    home, fills = esper.current_world, FillMarks(ecsphys.install(), color=(9, 9, 9))
    esper.create_entity(Transform(), Shape.circle(4), Body(), Tint(1, 2, 3))
    other = esper.create_entity(Transform(), Shape.circle(4), Body())
    esper.switch_world("menu")
    fills.set_color(other, (4, 5, 6))
    assert fills.marks(VIEW)["color"].tolist() == [packed(Tint(1, 2, 3)), packed(Tint(4, 5, 6))]
    assert esper.current_world == "menu"
    esper.switch_world(home)
    esper.clear_database()
    for _ in range(2):
        esper.create_entity(Transform(), Shape.circle(4), Body())
    assert fills.marks(VIEW)["color"].tolist() == [packed(Tint(9, 9, 9))] * 2


def test_debug_marks_trace_solid_borders():
    debug = DebugMarks(ecsphys.install(), cells=False, shapes=False)
    esper.create_entity(Transform(), TileMap([[1, 1]], 16))
    marks = debug.marks(VIEW)
    lines = marks["points"][marks["color"] == packed(DebugMarks.COLORS["solid"]), :2].tolist()
    assert lines == [[0, 32], [16j, 32 + 16j], [0, 16j], [32, 32 + 16j]]


def test_a_tint_pickles_under_its_public_name():
    saved = pickle.dumps(Tint(1, 2, 3))
    assert b"colors" not in saved
    assert pickle.loads(saved) == Tint(1, 2, 3)


def test_marks_are_made_with_no_graphics_library():
    code = """if True:
        import sys, esper, ecsphys
        from ecsphys.drawing import DebugMarks, FillMarks, View
        physics, view = ecsphys.install(), View(0j, 99 + 99j, 1.0, (1, 0, 0, 1))
        esper.create_entity(ecsphys.Transform(), ecsphys.Shape.box(8, 8))
        makers = FillMarks(physics), DebugMarks(physics, cells=False)
        print(*(len(maker.marks(view)) for maker in makers))
        print(sorted({"arcade", "pyglet"} & sys.modules.keys()))
    """
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.splitlines() == ["1 4", "[]"], result.stderr


@pytest.mark.parametrize(
    "file", sorted(Path(drawing.__file__).parent.glob("*.py")), ids=lambda f: f.name
)
def test_drawing_uses_only_what_a_game_may(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == 2:
            names = {node.module or alias.name for alias in node.names}
            assert names <= {*ecsphys.__all__, "checks", "rounding", "runs"}
        elif isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            assert node.attr.startswith("__") or ast.unparse(node.value) == "self"


def test_spokes_show_the_turn_of_moving_circles_alone():
    physics = ecsphys.install()
    esper.create_entity(Transform(10, 20, np.pi / 2), Shape.circle(8), Body())
    esper.create_entity(Transform(50, 0), Shape.circle(8))
    esper.create_entity(Transform(-50, 0), Shape.box(8, 8), Body())
    plain = FillMarks(physics).marks(VIEW)
    (spoke,) = FillMarks(physics, color=(200, 100, 50), spokes=True).marks(VIEW)[len(plain) :]
    assert spoke["points"][:2] == pytest.approx([10 + 20j, 10 + 26j])
    assert spoke["color"] == packed((100, 50, 25, 255))


def test_sleepers_can_be_dimmed():
    physics = ecsphys.install(ecsphys.Config(sleep=True))
    for x in (0, 50):
        esper.create_entity(Transform(x, 0), Shape.circle(8), Body(can_sleep=x == 0))
    for _ in range(30):
        esper.process()
    dimmed, bright = FillMarks(physics, color=(64, 128, 0), dim_sleepers=True).marks(VIEW)["color"]
    assert (dimmed, bright) == (packed((42, 84, 0, 255)), packed((64, 128, 0, 255)))
    assert len(set(FillMarks(physics).marks(VIEW)["color"])) == 1


def test_the_overlay_shows_anchors_axes_and_limits():
    physics = ecsphys.install()
    end = esper.create_entity(Transform(30, 0), Body())
    esper.create_entity(ecsphys.PrismaticJoint(None, end, (10, 5), (0, 2), limits=(-7, 9)))
    esper.create_entity(ecsphys.RevoluteJoint(None, end, (20, 0), limits=(0, np.pi / 2)))
    esper.process()
    marks = DebugMarks(physics).marks(VIEW)
    own, limits = (
        marks[marks["color"] == packed(DebugMarks.COLORS[n])] for n in ("joint", "limit")
    )
    assert set(own["points"][own["radius"] > 0, 0]) == {10 + 5j, 20}
    assert [10 - 2j, 10 + 14j] in own["points"][:, :2].tolist()
    middles = np.round(limits["points"][:, :2].mean(axis=1), 6).tolist()
    assert {10 - 2j, 10 + 14j, 25.5, 20 + 5.5j} <= set(middles)
    assert len(DebugMarks(physics, joints=False).marks(VIEW)) == 0
