"""The overlay's marks for pulleys, winches and the joints that have no anchors."""

import math

import esper
import numpy as np
import pytest

import ecsphys
from ecsphys import AngleJoint, Body, DistanceJoint, Motor, MotorJoint, PulleyJoint, Transform
from ecsphys.drawing import DebugMarks, View
from ecsphys.drawing.colors import packed

VIEW = View.through(np.diag([1 / 400, 1 / 300, 1, 1]), 800, 600)


@pytest.fixture
def overlay():
    return DebugMarks(ecsphys.install(ecsphys.Config(gravity=(0, 0))))


def body(x, y):
    return esper.create_entity(Transform(x, y), Body(rotates=True, inertia=10))


def colored(overlay, name):
    marks = overlay.marks(VIEW)
    return marks[marks["color"] == packed(DebugMarks.COLORS[name])]


def lines(overlay, name="joint"):
    marks = colored(overlay, name)
    return {tuple(ends) for ends in marks["points"][marks["radius"] == 0, :2].round(6).tolist()}


def circles(overlay):
    marks = colored(overlay, "joint")
    return set(marks["points"][marks["radius"] > 0, 0].round(6).tolist())


def ticks(overlay):
    return {complex(np.round((start + end) / 2, 4)) for start, end in lines(overlay, "limit")}


def add_pulley(x=0):
    ends = (x, 0), (x + 50, 20)
    joint = PulleyJoint(*(body(*end) for end in ends), *ends, (x, 80), (x + 50, 90), ratio=2)
    esper.create_entity(joint)
    return joint


def test_a_pulley_is_two_strands_and_the_rope_between_its_fixed_points(overlay):
    add_pulley()
    esper.process()
    assert lines(overlay) == {(80j, 0), (80j, 50 + 90j), (50 + 90j, 50 + 20j)}
    assert circles(overlay) == {0, 80j, 50 + 90j, 50 + 20j}


def test_a_pulleys_ticks_show_how_far_each_end_can_fall(overlay):
    add_pulley(x=100)
    add_pulley().length += 30
    assert ticks(overlay) == {100, 150 + 20j, -30j, 50 + 5j}


def test_a_pulley_is_drawn_while_another_world_is_current(overlay):
    add_pulley()
    home = esper.current_world
    esper.switch_world("menu")
    drawn = lines(overlay)
    assert esper.current_world == "menu"
    esper.switch_world(home)
    assert (80j, 50 + 90j) in drawn


def test_a_winch_is_a_rope(overlay):
    winch = DistanceJoint(None, body(0, 0), (0, 60), (0, 0), limits=(0, 75), motor=Motor(0, 1e4))
    esper.create_entity(winch)
    esper.process()
    assert lines(overlay) == {(60j, 0)} and ticks(overlay) == {60j, -15j}


@pytest.mark.parametrize("kind", [MotorJoint, AngleJoint])
def test_a_joint_with_no_anchors_is_a_square_and_a_dashed_line(overlay, kind):
    esper.create_entity(kind(body(0, 0), body(0, 150)))
    esper.process()
    dashes = {(20j * dash, 20j * dash + 10j) for dash in range(8)}
    corners = [4 + 154j, -4 + 154j, -4 + 146j, 4 + 146j]
    square = {(corners[side], corners[side - 1]) for side in range(4)}
    ray = {(150j, 22 + 150j)} if kind is AngleJoint else set()
    assert lines(overlay) == dashes | square | ray
    assert not circles(overlay) and not lines(overlay, "limit")


def test_a_motor_joints_arrow_turns_with_its_first_end(overlay):
    carrier = body(0, 0)
    esper.create_entity(MotorJoint(carrier, body(100, 0), velocity=(0, 70)))
    esper.process()
    assert (100, 100 + 22j) in lines(overlay)
    esper.component_for_entity(carrier, Transform).angle = math.pi / 2
    assert (100, 78) in lines(overlay)


def test_an_angle_joint_shows_its_angle_and_limits_on_its_second_end(overlay):
    turned = body(100, 0)
    esper.create_entity(AngleJoint(body(0, 0), turned, limits=(0, math.pi)))
    esper.process()
    esper.component_for_entity(turned, Transform).angle = math.pi / 2
    assert (100, 100 + 22j) in lines(overlay)
    assert {(100, 122), (100, 78)} <= lines(overlay, "limit")


def test_a_limits_arc_scales_with_the_bodies():
    def reach(size):
        esper.clear_database()
        physics, limb = ecsphys.install(), ecsphys.Shape.box(size, size / 4)
        a, b = (
            esper.create_entity(ecsphys.Transform(x * size, 0), limb, ecsphys.Body())
            for x in (-0.5, 0.5)
        )
        esper.create_entity(ecsphys.RevoluteJoint(a, b, (0, 0), limits=(-1, 1)))
        esper.process(0)
        marks = DebugMarks(physics, cells=False, shapes=False, contacts=False).marks(VIEW)
        return abs(marks["points"]).max()

    assert reach(12) < 6 and reach(24) == pytest.approx(2 * reach(12))
    assert reach(4000) == pytest.approx(22 * VIEW.pixel)
